/**
 * Interprets a program on seeded inputs, and records all that can be seen of it from outside. A compute shader runs one
 * workgroup. A vertex shader runs the corners of one triangle, and a fragment shader 4 by 4 pixels inside it.
 */
import type { Batch, Callable } from '../../../src/cpu/engine.js';
import { interpreterEngine } from '../../../src/cpu/interpreter/engine.js';
import { packImages } from '../../../src/cpu/pack-images.js';
import { assemble, scalarsOf } from '../../../src/cpu/scalars.js';
import { firstComponent, slotsOf, varyingName } from '../../../src/interface/slots.js';
import { cloneModule } from '../../../src/ir/clone.js';
import type { Stage } from '../../../src/ir/interface.js';
import type { Module } from '../../../src/ir/module.js';
import { isIntrinsic, type Variable } from '../../../src/ir/nodes.js';
import { F32, I32, type ScalarType, type Varying } from '../../../src/ir/types.js';
import { type Scalar, type Value, wrapper } from '../../../src/ir/values.js';
import { walkModule } from '../../../src/ir/walk.js';
import { selectEntryPoint } from '../../../src/link/select-entry-point.js';
import { signatureToGlobals } from '../../../src/lower/io/signature-to-globals.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';
import { fromWords, type Inputs, plainName, toWords, wordCount } from './inputs.js';
import { BoundResources } from './resources.js';

/** What a run did, by where it can be seen. An output that is zero counts as not written. */
export class Behaviour {
  readonly exact: Record<string, Scalar | string> = {};
  readonly floats: Record<string, number> = {};

  note(place: string, value: Scalar | string, type?: ScalarType): void {
    if (type?.class === 'float') this.floats[place] = value as number;
    else this.exact[place] = value;
  }
}

/** A scalar of an input or output. */
interface Component {
  readonly name: string;
  readonly index: number;
  readonly type: ScalarType;
  readonly interpolation: Varying['interpolation'];
  /** Where each of its words is, by location or built-in; undefined if it goes by its name. */
  readonly place: ((word: number) => string) | undefined;
}

const CORNERS = [0, 1, 2];
const PIXELS = 16;
/** Small, so that a small workgroup has several subgroups. */
const SUBGROUP_SIZE = 4;

/** The engine works these out itself. */
const OWN_INPUTS = ['helperInvocation', 'subgroupSize', 'subgroupInvocationId'];

function componentsOf(variable: Variable, stage: Stage): Component[] {
  const { builtin, index: blendSource = 0 } = variable.decorations;
  let words = 0;
  return slotsOf(variable, stage).flatMap((slot) => {
    const { scalar: type, length } = slot.type;
    const name = variable.name.startsWith('gl_') ? slot.name.replace(variable.name, varyingName(variable)) : slot.name;
    return Array.from({ length }, (_, index): Component => {
      const first = builtin ? words++ : firstComponent(slot) + index * wordCount(type);
      const place = (word: number): string => `${builtin ?? `location/${blendSource}`} ${first + word}`;
      const interpolation = type.class === 'float' && type.bits < 64 ? slot.interpolation : 'flat';
      return { name, index, type, interpolation, place: builtin || slot.location !== undefined ? place : undefined };
    });
  });
}

function keysOf({ name, index, type, place }: Component, word: number): string[] {
  return [...(place ? [place(word)] : []), `${plainName(name)} ${index * wordCount(type) + word}`];
}

/** The two ends of a varying meet by location if both have one, and else by name. */
function linkKeys(component: Component, word: number, end: 'input' | 'output'): string[] {
  const [first, name] = keysOf(component, word);
  if (name === undefined) return end === 'output' ? [first] : [first, `located ${first}`];
  return [first, end === 'output' ? `located ${name}` : name];
}

/** Four pixels in a row of the batch are a quad. */
function pixelOf(invocation: number): number[] {
  return [(invocation & 1) | ((invocation >> 1) & 2), ((invocation >> 1) & 1) | ((invocation >> 2) & 2)];
}

class Draw {
  /** By corner, the words that the vertex shader gave, under each of their keys. */
  private corners: Map<string, number>[] | undefined;

  constructor(
    private readonly inputs: Inputs,
    private readonly behaviour: Behaviour,
  ) {}

  shadeVertices(shader: Callable, isLast: boolean): void {
    this.shade(shader, CORNERS.length, (variable, vertex) => {
      const { builtin } = variable.decorations;
      const count = (name: string): number => this.inputs.scalar(name, 0, I32) as number;
      if (builtin === 'vertexIndex') return vertex + count('gl_BaseVertex');
      if (builtin === 'instanceIndex') return count('gl_InstanceID') + count('gl_BaseInstance');
      return this.read(variable, 'vertex', (component) => this.seeded(component, builtin ? 0 : vertex));
    });
    const outputs = shader.module.variables.filter(({ space }) => space === 'output');
    this.corners = CORNERS.map((vertex) => {
      const words = new Map<string, number>();
      for (const output of outputs) {
        const isSeen = isLast || output.decorations.builtin !== undefined;
        this.eachWord(shader, output, vertex, (component, word, bits) => {
          for (const key of linkKeys(component, word, 'output')) words.set(key, bits);
          if (isSeen) this.note(`vertex ${vertex}`, component, word, bits);
        });
      }
      return words;
    });
  }

  shadeFragments(shader: Callable): void {
    const { variables, modes } = shader.module;
    const w = CORNERS.map((corner) => {
      const bits = this.corners?.[corner].get('position 3');
      return (bits ? fromWords([bits], F32) : Math.abs(this.inputs.scalar('w', corner, F32) as number) + 0.5) as number;
    });
    const { helpers } = this.shade(shader, PIXELS, (variable, invocation, offset = [0, 0]) => {
      const [x, y] = pixelOf(invocation).map((at, axis) => at + 0.5 + offset[axis]);
      const linear = [1 - x / 16 - y / 8, x / 16, y / 8];
      const inverseW = linear.reduce((sum, weight, corner) => sum + weight / w[corner], 0);
      const { builtin } = variable.decorations;
      const shift = modes.pixelCenterInteger ? 0.5 : 0;
      if (builtin === 'fragCoord') return [x - shift, y - shift, linear[0], inverseW].map(Math.fround);
      return this.read(variable, 'fragment', (component) => {
        const isVarying = !builtin || builtin === 'clipDistance' || builtin === 'cullDistance';
        if (!isVarying) return this.seeded(component, 0);
        const values = CORNERS.map((corner) => this.atCorner(component, corner));
        if (component.interpolation === 'flat') return values[0];
        const weights = linear.map((weight, corner) =>
          component.interpolation === 'noperspective' ? weight : weight / w[corner] / inverseW,
        );
        if (values.every((value) => value === values[0])) return values[0];
        return wrapper(component.type)(weights.reduce((sum, weight, i) => sum + weight * (values[i] as number), 0));
      });
    });
    for (let invocation = 0; invocation < PIXELS; invocation++) {
      const where = `pixel ${pixelOf(invocation)}`;
      if (helpers[invocation]) this.behaviour.note(where, 'discarded');
      else {
        for (const output of variables.filter(({ space }) => space === 'output'))
          this.eachWord(shader, output, invocation, (...word) => this.note(where, ...word));
      }
    }
  }

  private shade(shader: Callable, size: number, input: Batch['input']): Batch {
    const batch: Batch = {
      size,
      helpers: new Uint8Array(size),
      pixel: pixelOf,
      describe: (invocation) => `invocation ${invocation}`,
      input: (variable, ...rest) =>
        OWN_INPUTS.includes(variable.decorations.builtin ?? '') ? undefined : input(variable, ...rest),
    };
    shader.shade(batch);
    return batch;
  }

  private read(input: Variable, stage: Stage, scalarAt: (component: Component) => Scalar): Value {
    const scalars = componentsOf(input, stage).map(scalarAt);
    return assemble(input.type, () => scalars.shift() as Scalar);
  }

  private seeded({ name, index, type, place }: Component, vertex: number): Scalar {
    return this.inputs.scalar(name, index, type, vertex, place);
  }

  /** A varying that the vertex shader lacks reads as zero. */
  private atCorner(component: Component, corner: number): Scalar {
    const given = this.corners?.[corner];
    if (!given) return this.seeded(component, corner);
    const words = Array.from({ length: wordCount(component.type) }, (_, word) => {
      const key = linkKeys(component, word, 'input').find((key) => given.has(key));
      return given.get(key ?? '') ?? 0;
    });
    return fromWords(words, component.type);
  }

  private eachWord(
    shader: Callable,
    output: Variable,
    invocation: number,
    visit: (component: Component, word: number, bits: number) => void,
  ): void {
    const scalars = scalarsOf(shader.output(output, invocation));
    for (const [i, component] of componentsOf(output, shader.module.stage).entries())
      for (const [word, bits] of toWords(scalars[i], component.type).entries()) visit(component, word, bits);
  }

  /** A word keeps the label and the type that it had in the first program to write it. */
  private note(where: string, component: Component, word: number, bits: number): void {
    const keys = keysOf(component, word);
    const { label, isFloat } = this.inputs.recall(
      keys.map((key) => `output ${where} ${key}`),
      () => ({ label: keys.at(-1), isFloat: component.type.class === 'float' && component.type.bits < 64 }),
    );
    if (bits === 0) return;
    if (isFloat) this.behaviour.note(`${where}: ${label}`, fromWords([bits], F32), F32);
    else this.behaviour.note(`${where}: ${label}`, bits);
  }
}

/** The interpreter takes one entry point at a time, with variables for its inputs and outputs. */
function asStages(module: Module): Module[] {
  if (!module.entryPoints.some(({ signature }) => signature)) return [module];
  return module.entryPoints.map(({ fn }) => {
    const stage = cloneModule(module);
    selectEntryPoint(stage, { entryPoint: fn.name }, { diagnostics: new Diagnostics(), targetName: 'the CPU' });
    signatureToGlobals(stage);
    walkModule(stage, (inst) => isIntrinsic(inst, 'mention') && inst.remove());
    return stage;
  });
}

/** `modules` are a compute shader, or a vertex shader, a fragment shader or both. */
export function observe(given: readonly Module[], inputs: Inputs): Behaviour {
  const modules = given.flatMap(asStages);
  const behaviour = new Behaviour();
  let lines = 0;
  const print = (line: string): void => behaviour.note(`line ${lines++}`, line);
  const engine = interpreterEngine({ subgroupSize: SUBGROUP_SIZE, maxSteps: 10_000_000, print });
  const bound = new BoundResources(
    inputs,
    modules.flatMap(({ variables }) => variables),
  );
  const images = packImages(modules, (variable) => bound.resourceFor(variable));
  const draw = new Draw(inputs, behaviour);
  for (const module of modules) {
    const shader = engine.load(module);
    shader.bind(images.resources);
    if (module.stage === 'compute') shader.dispatch([1, 1, 1]);
    else if (module.stage === 'vertex') draw.shadeVertices(shader, module === modules.at(-1));
    else if (module.stage === 'fragment') draw.shadeFragments(shader);
    else throw new Error(`a ${module.stage} shader cannot be interpreted`);
  }
  images.unpack();
  bound.noteWrites(behaviour);
  return behaviour;
}

/** The places at which two runs differ, each with what was expected and what was found. */
export function differences(expected: Behaviour, found: Behaviour, tolerance: number): string[] {
  const isClose = (a: number = 0, b: number = 0): boolean =>
    Object.is(a, b) || (tolerance > 0 && Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a)));
  const compare = <T>(a: Record<string, T>, b: Record<string, T>, agree: (a: T, b: T) => boolean): string[] =>
    Object.keys({ ...a, ...b })
      .filter((place) => !agree(a[place], b[place]))
      .map((place) => `${place}: expected ${a[place]}, found ${b[place]}`);
  return [...compare(expected.exact, found.exact, Object.is), ...compare(expected.floats, found.floats, isClose)];
}
