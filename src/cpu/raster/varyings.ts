/** Varyings, scalar by scalar: which output of the vertex stage feeds which input, and its value inside a triangle. */
import type { Variable } from '../../ir/nodes.js';
import { partCount, partType, type ScalarType, type Type, type Varying } from '../../ir/types.js';
import { filledWith, type Scalar, type Value, wrapper } from '../../ir/values.js';
import type { Vector } from './triangle.js';

/** A scalar of an input or output. Two with the same address are connected. */
interface Slot {
  readonly address: string;
  readonly type: ScalarType;
  readonly interpolation: Varying['interpolation'];
}

type Tree<Leaf> = Leaf | readonly Tree<Leaf>[];

/** A scalar of an input: where it lies among the scalars of a vertex, or -1 if no output feeds it. */
interface Source extends Slot {
  readonly index: number;
}

/** The scalars of the three corners of a triangle. Flat varyings come from the first. */
export type CornerValues = readonly (readonly Scalar[])[];

/** How much each corner counts at a point. */
export interface Weights {
  readonly smooth: Vector;
  readonly noperspective: Vector;
}

function leavesOf<Leaf>(tree: Tree<Leaf>): Leaf[] {
  return Array.isArray(tree) ? tree.flatMap(leavesOf<Leaf>) : [tree as Leaf];
}

function mapLeaves<From, To>(tree: Tree<From>, map: (leaf: From) => To): Tree<To> {
  return Array.isArray(tree) ? tree.map((part) => mapLeaves(part, map)) : map(tree as From);
}

/** Counts in components of 32 bits, of which a location has four. Each vector starts a location of its own. */
function slotsOf({ type, decorations, name }: Variable): Tree<Slot> {
  const space = decorations.builtin ?? (decorations.location === undefined ? (decorations.block ?? name) : '');
  let next = decorations.location ?? 0;
  const visit = (part: Type, varying: Varying): Tree<Slot> => {
    if (part.kind === 'struct') {
      return part.members.map((member) => {
        next = member.location ?? next;
        return visit(member.type, { ...varying, ...member });
      });
    }
    if (part.kind !== 'scalar' && part.kind !== 'vector') {
      return Array.from({ length: partCount(part) }, (_, i) => visit(partType(part, i), varying));
    }
    const { scalar, length } = part;
    const width = scalar.bits === 64 ? 2 : 1;
    const start = 4 * next + (varying.component ?? 0);
    const interpolation = scalar.class === 'float' && width === 1 ? varying.interpolation : 'flat';
    const slots = Array.from({ length }, (_, i) => ({
      address: `${space} ${start + i * width}`,
      type: scalar,
      interpolation,
    }));
    next += Math.ceil((length * width) / 4);
    return part.kind === 'scalar' ? slots[0] : slots;
  };
  return visit(type, decorations);
}

/** The links between the outputs of a vertex shader and the inputs that a fragment shader reads. */
export class Varyings {
  /** The outputs that are needed. Their scalars, end to end, are those of a vertex. */
  readonly outputs: readonly Variable[];
  private readonly sources = new Map<Variable, Tree<Source>>();

  constructor(outputs: readonly Variable[], inputs: readonly Variable[]) {
    const addressesOf = (variable: Variable): string[] => leavesOf(slotsOf(variable)).map(({ address }) => address);
    const wanted = new Set(inputs.flatMap(addressesOf));
    this.outputs = outputs.filter((output) => addressesOf(output).some((address) => wanted.has(address)));
    const indices = new Map(this.outputs.flatMap(addressesOf).map((address, i) => [address, i]));
    for (const input of inputs) {
      const sources = mapLeaves<Slot, Source>(slotsOf(input), (slot) => ({
        ...slot,
        index: indices.get(slot.address) ?? -1,
      }));
      if (leavesOf(sources).some(({ index }) => index >= 0)) this.sources.set(input, sources);
    }
  }

  /** The scalars of a vertex, from the values of its `outputs`. */
  pack(values: readonly Value[]): Scalar[] {
    return leavesOf<Scalar>(values);
  }

  /** Whether every input is the same all over the triangle. */
  areConstant([a, b, c]: CornerValues): boolean {
    const isConstant = ({ index, interpolation }: Source): boolean =>
      interpolation === 'flat' || (Object.is(a[index], b[index]) && Object.is(a[index], c[index]));
    return [...this.sources.values()].every((sources) => leavesOf(sources).every(isConstant));
  }

  /** Undefined if nothing feeds the input. */
  interpolate(input: Variable, values: CornerValues, weights: Weights): Value | undefined {
    const sources = this.sources.get(input);
    return sources && mapLeaves<Source, Value>(sources, (source) => interpolateScalar(source, values, weights));
  }
}

function interpolateScalar(source: Source, corners: CornerValues, weights: Weights): Value {
  const { index, type, interpolation = 'smooth' } = source;
  if (index < 0) return filledWith(type, 0);
  if (interpolation === 'flat') return corners[0][index];
  const [a, b, c] = [corners[0][index], corners[1][index], corners[2][index]];
  // An engine may mark what was never set with something other than a number, and that passes through.
  if (typeof a !== 'number' || (a === b && a === c)) return a;
  if (typeof b !== 'number') return b;
  if (typeof c !== 'number') return c;
  const [u, v, w] = weights[interpolation];
  return wrapper(type)(a * u + b * v + c * w);
}
