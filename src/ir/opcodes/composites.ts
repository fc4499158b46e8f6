/** Building composites, taking them apart, choosing between values and converting them. */
import { Op } from '../op.js';
import { unpackSwizzle } from '../swizzle.js';
import {
  componentCount,
  isComposite,
  isIndexable,
  isScalarOrVector,
  partCount,
  partType,
  scalarOf,
} from '../type-queries.js';
import { BOOL, I32, type ScalarType, type Type, U32 } from '../types.js';
import {
  asScalar,
  componentsOf,
  isInt64,
  partsOf,
  readScalar,
  type Scalar,
  type Value,
  wrapper,
  writeScalar,
} from '../values.js';
import { ANY, isOf, NUMBERS, type OpInfo, single, toBools } from './info.js';
import { Trait } from './traits.js';

export function isIndex(type: Type): boolean {
  return type === I32 || type === U32;
}

/** Whether `part` is the type of some part of `composite`. The validator checks which, from the index. */
export function hasPart(composite: Type, part: Type): boolean {
  if (composite.kind === 'struct') return composite.members.some((member) => member.type === part);
  return isIndexable(composite) && partType(composite, 0) === part;
}

function fillsComposite(parts: readonly Type[], type: Type): boolean {
  if (type.kind !== 'vector') {
    return (
      isComposite(type) && parts.length === partCount(type) && parts.every((part, i) => part === partType(type, i))
    );
  }
  const components = parts.reduce((sum, part) => sum + componentCount(part), 0);
  return parts.every((part) => isScalarOrVector(part) && part.scalar === type.scalar) && components === type.length;
}

/** Returns the half-open range of an integer type: its lowest value, and one more than its highest. */
function integerRange({ class: kind, bits }: ScalarType): [number, number] {
  return kind === 'int' ? [-(2 ** (bits - 1)), 2 ** (bits - 1)] : [0, 2 ** bits];
}

/** Truncates and saturates. A float that is too large becomes the largest float that the integer type can hold. */
function floatToInteger(x: number, from: ScalarType, to: ScalarType): Scalar {
  const [low, end] = integerRange(to);
  const precision = from.bits === 64 ? 53 : from.bits === 32 ? 24 : 11;
  const high = end - Math.max(1, end / 2 ** precision);
  return wrapper(to)(Number.isNaN(x) ? 0 : Math.trunc(Math.max(low, Math.min(x, high))));
}

/** Converts a 64-bit integer to a float. The low bits are folded into a sticky bit, which prevents double rounding. */
function int64ToFloat(x: bigint, to: ScalarType): number {
  const size = x < 0n ? -x : x;
  if (to.bits === 64 || size < 2n ** 53n) return Number(x);
  return (x < 0n ? -1 : 1) * Number((size & ~0xfffn) | (size & 0xfffn ? 0x800n : 0n));
}

export function convertScalar(x: Scalar, from: ScalarType, to: ScalarType): Scalar {
  if (to === BOOL) return Number(x) !== 0;
  if (from.class === 'float' && to.class !== 'float') return floatToInteger(Number(x), from, to);
  if (typeof x !== 'bigint') return wrapper(to)(Number(x));
  if (to.class === 'float') return wrapper(to)(int64ToFloat(x, to));
  return wrapper(to)(isInt64(to) ? x : Number(BigInt.asIntN(32, x)));
}

const bytes = new DataView(new ArrayBuffer(32));

export function reinterpret(value: Value, from: ScalarType, to: Type): Value {
  for (const [i, x] of componentsOf(value).entries()) writeScalar(bytes, (i * from.bits) / 8, from, x);
  const scalar = scalarOf(to);
  if (to.kind === 'scalar') return readScalar(bytes, 0, scalar);
  const components: Value[] = [];
  for (let i = 0; i < componentCount(to); i++) components.push(readScalar(bytes, (i * scalar.bits) / 8, scalar));
  return components;
}

function bitSize(type: Type): number {
  return scalarOf(type).bits * componentCount(type);
}

const REGROUP = Trait.move | Trait.regroup | Trait.exact;

export const COMPOSITES = {
  /** A vector concatenates scalars and vectors. Any other composite takes one operand for each part. */
  [Op.construct]: {
    traits: REGROUP,
    accepts: fillsComposite,
    evaluator: ({ type }) => (type.kind === 'vector' ? (args) => ([] as Value[]).concat(...args) : (args) => [...args]),
  },
  [Op.splat]: {
    traits: REGROUP,
    accepts: ([scalar, extra], result) => !extra && result.kind === 'vector' && result.scalar === scalar,
    evaluator:
      ({ type }) =>
      (args) =>
        new Array<Value>(componentCount(type)).fill(args[0]),
  },
  /** Operands: composite, index. The index into a struct must be a constant. */
  [Op.extract]: {
    traits: REGROUP,
    accepts: ([composite, index, extra], result) => !extra && isIndex(index) && hasPart(composite, result),
    evaluator:
      () =>
      ([composite, index]) =>
        partsOf(composite)[Number(index)] ?? partsOf(composite)[partsOf(composite).length - 1],
    domain:
      () =>
      ([composite, index]) =>
        Number(index) in partsOf(composite),
  },
  [Op.swizzle]: {
    traits: REGROUP,
    accepts: ([vector, extra], type, imm) =>
      !extra &&
      vector.kind === 'vector' &&
      isOf(type, ANY) &&
      type.scalar === vector.scalar &&
      unpackSwizzle({ imm, type }).every((component) => component < vector.length),
    evaluator: (swizzle) => {
      const components = unpackSwizzle(swizzle);
      if (components.length === 1) return (args) => partsOf(args[0])[components[0]];
      return (args) => components.map((component) => partsOf(args[0])[component]);
    },
  },
  /**
   * Operands: condition, value if true, value if false. The condition is one bool, or has a bool for each component.
   */
  [Op.select]: {
    traits: Trait.move | Trait.exact,
    accepts: ([condition, a, b, extra], result) =>
      !extra &&
      isScalarOrVector(result) &&
      a === result &&
      b === result &&
      (condition === BOOL || condition === toBools(a)),
    result: (args) => args[1].type,
    componentwise: true,
    evaluator:
      () =>
      ([condition, a, b]) => {
        if (typeof condition === 'object') return condition.map((truth, i) => partsOf(truth ? a : b)[i]);
        return condition ? a : b;
      },
  },
  /** Converts by value. A float is truncated, an integer wraps, and a bool becomes 0 or 1. */
  [Op.convert]: {
    accepts: ([from, extra], to) =>
      !extra && isScalarOrVector(from) && isScalarOrVector(to) && from.length === to.length,
    componentwise: true,
    evaluator: ({ args, type }) => {
      const convert = (x: Value): Value => convertScalar(asScalar(x), scalarOf(args[0].type), scalarOf(type));
      return ([value]) => (typeof value === 'object' ? value.map(convert) : convert(value));
    },
    domain: ({ args, type }) => {
      const to = scalarOf(type);
      if (scalarOf(args[0].type).class !== 'float' || to.class === 'float' || to === BOOL) return () => true;
      const [low, end] = integerRange(to);
      return ([value]) => (componentsOf(value) as number[]).every((x) => Math.trunc(x) >= low && x < end);
    },
  },
  /** Reinterprets the bits. The number of components may change; the first component has the lowest bits. */
  [Op.bitcast]: {
    accepts: ([from, extra], to) => !extra && isOf(from, NUMBERS) && isOf(to, NUMBERS) && bitSize(from) === bitSize(to),
    evaluator: (operation) => (args) => reinterpret(args[0], scalarOf(operation.args[0].type), operation.type),
  },
  /** Gives its operand, but hides from the target's compiler that it is a constant. */
  [Op.opaque]: { ...single(() => true), evaluator: () => (args) => args[0] },
} satisfies Partial<Record<Op, OpInfo>>;
