/** Where the preview gets each uniform's value: from the clock, the picture or the pointer by its name, else from a slider. */

import { numericTypeNamed } from '../src/interface/type-names.js';
import { F32, type ScalarOrVector } from '../src/ir/types.js';
import { fewestDigits } from '../src/ir/values.js';
import type { BlockMember, Reflection } from '../src/reflect/reflection.js';
import { type SliderComment, sliderCommentsIn } from './slider-comments.js';
import { isWgsl } from './worker/painter.js';

export interface Moment {
  seconds: number;
  delta: number;
  frame: number;
  width: number;
  height: number;
  /** In pixels, as Shadertoy has it: where the pointer is dragged to, and where it went down, negative once it is up. */
  pointer: number[];
}

/** The names of Shadertoy, The Book of Shaders and their like. Components that a uniform lacks are left out. */
const AUTOMATIC: [name: RegExp, value: (now: Moment) => number[]][] = [
  [/^(i|u_?)?(global)?time$/i, ({ seconds }) => [seconds]],
  [/^(i|u_?)?resolution$/i, ({ width, height }) => [width, height, 1]],
  [/^(i|u_?)?mouse$/i, ({ pointer }) => pointer],
  [/^iTimeDelta$/, ({ delta }) => [delta]],
  [/^iFrameRate$/, ({ delta }) => [delta > 0 ? 1 / delta : 60]],
  [/^iFrame$/, ({ frame }) => [frame]],
  [/^iDate$/, () => today()],
  [/^iSampleRate$/, () => [44100]],
  [/^iChannelTime\[/, ({ seconds }) => [seconds]],
  [/^iChannelResolution\[/, () => [256, 256, 1]],
];

function today(now = new Date()): number[] {
  return [now.getFullYear(), now.getMonth(), now.getDate(), (+now - new Date(now).setHours(0, 0, 0, 0)) / 1000];
}

export interface Control {
  path: string;
  label: string;
  kind: 'float' | 'integer' | 'bool' | 'color';
  min: number;
  max: number;
  initial: number[];
  /** What is wrong with the uniform's comment. */
  problem?: string;
}

export interface Uniforms {
  controls: Control[];
  /** The values of all that has no control. */
  others(now: Moment): Record<string, number[]>;
}

/** Of each array only so many elements are set, and of the whole so many have controls. */
const MOST_ELEMENTS = 8;
const MOST_CONTROLS = 64;

interface Leaf {
  path: string;
  /** The name in the declaration, and the struct or block that it is a member of. */
  name: string;
  owner: string;
  type: string;
  hasInitializer: boolean;
  initial?: number[];
}

function* leavesOf(
  path: string,
  member: BlockMember,
  owner: string,
  hasInitializer = !!member.default,
): Generator<Leaf> {
  const { name, type, members, array: [outer, ...array] = [] } = member;
  if (outer) {
    for (let i = 0; i < Math.min(outer.length, MOST_ELEMENTS); i++)
      yield* leavesOf(`${path}[${i}]`, { ...member, array, default: undefined }, owner, hasInitializer);
  } else if (members) {
    for (const inner of members) yield* leavesOf(`${path}.${inner.name}`, inner, type, hasInitializer);
  } else yield { path, name, owner, type, hasInitializer, initial: member.default?.map(Number) };
}

interface Adjustable extends Omit<Leaf, 'type'> {
  type: ScalarOrVector;
  comment?: SliderComment;
}

/** A comment gives one value for all, one for each component, or one for each component of each name on its line. */
function valuesFor(own: Adjustable, line: readonly Adjustable[], values: number[]): number[] | undefined {
  if (values.length === 1 || values.length === own.type.length) return values;
  const names = line.flatMap(({ name, type }) => Array<string>(type.length).fill(name));
  return names.length === values.length ? values.filter((_, i) => names[i] === own.name) : undefined;
}

/** The range of a slider whose comment gives none leaves room on both sides of its values. */
function rangeAround(values: readonly number[], kind: Control['kind']): number[] {
  const isWithin = values.every((x) => x >= 0 && x <= 1);
  return [0, kind === 'integer' ? 16 : 1, ...(isWithin ? [] : values.map((x) => 2 * x))];
}

/** `line` has the uniforms that share this one's comment, with itself. */
function controlFor(own: Adjustable, line: readonly Adjustable[]): Control {
  const { path, name, type, initial } = own;
  const { range, values, label = '', problem } = own.comment ?? {};
  const scalar = type.scalar.class;
  const isColor = scalar === 'float' && type.length === 3 && /colou?r|tint/i.test(name) && !range;
  const kind = isColor ? 'color' : scalar === 'float' || scalar === 'bool' ? scalar : 'integer';
  const fit = (x: number): number =>
    kind === 'integer' ? Math.max(Math.round(x), scalar === 'uint' ? 0 : -Infinity) : x;

  const given = values && valuesFor(own, line, values);
  const [low, high] = range ?? [0, 1];
  const usual = isColor ? [0.05, 0.45, 0.5] : [Math.min(Math.max(kind === 'float' ? 0.5 : 1, low), high)];
  const start = (given ?? initial?.map((x) => (kind === 'float' ? fewestDigits(x, F32) : x)) ?? usual).map(fit);
  // A first value outside the range widens it, so that the thumb always shows what the shader gets.
  const ends = [...(range ?? rangeAround(start, kind)), ...start].map(fit);
  return {
    path,
    label: !label || path.includes('[') ? path : line.length > 1 ? `${label} (${name})` : label,
    kind,
    min: Math.min(...ends),
    max: Math.max(...ends),
    initial: Array.from({ length: type.length }, (_, component) => start[component] ?? start[0]),
    problem: values && !given ? `${values.length} values do not fit ${name}, which has ${type.length}.` : problem,
  };
}

function controlsFor(uniforms: readonly Adjustable[]): Control[] {
  return uniforms.map((own) => {
    const sharing = uniforms.filter(({ comment }) => comment && comment === own.comment);
    return controlFor(own, [...new Map(sharing.map((one) => [one.name, one])).values()]);
  });
}

export function uniformsOf({ bindings }: Reflection, source: string): Uniforms {
  const comments = sliderCommentsIn(source, isWgsl(source));
  const adjustable: Adjustable[] = [];
  const others: [path: string, value: (now: Moment) => number[]][] = [];
  for (const block of bindings) {
    if (!('buffer' in block) || block.buffer.type !== 'uniform' || block.count || block.name.includes('[')) continue;
    const members = block.members.filter(({ name }) => !name.startsWith('gl_'));
    const prefix = block.instance ? `${block.instance}.` : '';
    for (const leaf of members.flatMap((one) => [...leavesOf(prefix + one.name, one, block.type ?? block.name)])) {
      const type = numericTypeNamed(leaf.type);
      // What an array's or a matrix's initializer says stands.
      if (!type || (leaf.hasInitializer && (!leaf.initial || type.kind === 'matrix'))) continue;
      const automatic = AUTOMATIC.find(([name]) => name.test(leaf.path.slice(prefix.length)))?.[1];
      if (type.kind === 'matrix') {
        const rows = type.column.length;
        const identity = Array.from({ length: type.length * rows }, (_, i) => Number(i % (rows + 1) === 0));
        others.push([leaf.path, () => identity]);
      } else if (automatic) {
        const fit = type.scalar.class === 'float' ? Number : Math.floor;
        others.push([leaf.path, (now) => [...automatic(now), 0, 0, 0].slice(0, type.length).map(fit)]);
      } else if (adjustable.length < MOST_CONTROLS) {
        const member = `${leaf.owner}.${leaf.name}`;
        adjustable.push({ ...leaf, type, comment: comments.get(comments.has(member) ? member : leaf.name) });
      }
    }
  }
  return {
    controls: controlsFor(adjustable),
    others: (now) => Object.fromEntries(others.map(([path, value]) => [path, value(now)])),
  };
}
