/** Where the preview gets each uniform's value: from the clock, the picture or the pointer by its name, else from a slider. */

import { numericTypeNamed } from '../src/interface/type-names.js';
import type { BlockMember, Reflection } from '../src/reflect/reflection.js';

export interface Moment {
  seconds: number;
  delta: number;
  frame: number;
  width: number;
  height: number;
  /** In pixels, as Shadertoy has it: where the pointer is dragged to, and where it went down, negative once it is up. */
  pointer: number[];
}

/** The names of Shadertoy, The Book of Shaders and their like. Lanes that a uniform lacks are left out. */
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
  type: string;
  hasInitializer: boolean;
  initial?: number[];
}

function* leavesOf(path: string, member: BlockMember, hasInitializer = !!member.default): Generator<Leaf> {
  const [outer, ...array] = member.array ?? [];
  if (outer) {
    for (let i = 0; i < Math.min(outer.length, MOST_ELEMENTS); i++)
      yield* leavesOf(`${path}[${i}]`, { ...member, array, default: undefined }, hasInitializer);
  } else if (member.members) {
    for (const inner of member.members) yield* leavesOf(`${path}.${inner.name}`, inner, hasInitializer);
  } else yield { path, type: member.type, hasInitializer, initial: member.default?.map(Number) };
}

const NUMBER = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)`;

/** `uniform float swell; // 0..2 = 0.5 Height of the waves`, in which each part of the comment may be left out. */
const NOTE = new RegExp(String.raw`^\s*(?:(${NUMBER})\.\.(${NUMBER}))?\s*(?:=\s*(${NUMBER}(?:,\s*${NUMBER})*))?(.*)`);

/** By name, the comment after each declaration in GLSL or WGSL. The first of a name counts. */
function commentsIn(source: string): Map<string, string> {
  const found = source.split('\n').flatMap((line): [string, string][] => {
    const end = line.indexOf('//');
    const code = line.slice(0, Math.max(0, end));
    const name = (/\b\w+[ \t]+(\w+)[ \t]*[;=[]/.exec(code) ?? /\b(\w+)[ \t]*:/.exec(code))?.[1];
    return name ? [[name, line.slice(end + 2)]] : [];
  });
  return new Map(found.reverse());
}

function controlFor({ path, type, initial }: Leaf, lanes: number, comments: Map<string, string>): Control {
  const scalar = numericTypeNamed(type)?.scalar.class;
  const name = path.replaceAll(/\[\d+\]/g, '').replace(/.*\./, '');
  const [, low, high, given, text = ''] = NOTE.exec(comments.get(name) ?? '') ?? [];
  const isColor = scalar === 'float' && lanes === 3 && /colou?r|tint/i.test(name) && low === undefined;
  const kind = isColor ? 'color' : scalar === 'float' || scalar === 'bool' ? scalar : 'integer';
  const start =
    given?.split(',').map(Number) ?? initial ?? (isColor ? [0.05, 0.45, 0.5] : [kind === 'float' ? 0.5 : 1]);
  const isWithin = start.every((x) => x >= 0 && x <= 1);
  const [min, max] = [
    Math.min(0, ...start.map((x) => 2 * x)),
    Math.max(kind === 'integer' ? 16 : 1, ...start.map((x) => (isWithin ? x : 2 * x))),
  ];
  return {
    path,
    label: text.trim() && !path.includes('[') ? text.trim() : path,
    kind,
    min: Number(low ?? min),
    max: Number(high ?? max),
    initial: Array.from({ length: lanes }, (_, lane) => start[lane] ?? start[0]),
  };
}

export function uniformsOf({ bindings }: Reflection, source: string): Uniforms {
  const comments = commentsIn(source);
  const controls: Control[] = [];
  const others: [path: string, value: (now: Moment) => number[]][] = [];
  for (const block of bindings) {
    if (!('buffer' in block) || block.buffer.type !== 'uniform' || block.count || block.name.includes('[')) continue;
    const members = block.members.filter(({ name }) => !name.startsWith('gl_'));
    const prefix = block.instance ? `${block.instance}.` : '';
    for (const leaf of members.flatMap((member) => [...leavesOf(prefix + member.name, member)])) {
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
      } else if (controls.length < MOST_CONTROLS) controls.push(controlFor(leaf, type.length, comments));
    }
  }
  return { controls, others: (now) => Object.fromEntries(others.map(([path, value]) => [path, value(now)])) };
}
