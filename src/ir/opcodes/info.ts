/** The type of a row of the opcode table, and functions that build rows and their signatures. */
import type { Op } from '../op.js';
import { componentCount, isScalarOrVector, scalarOf, withScalar } from '../type-queries.js';
import { BOOL, type ScalarClass, type ScalarType, type Type } from '../types.js';
import { componentsOf, isInt64, type Scalar, type Value, wrapper } from '../values.js';
import type { Trait } from './traits.js';

export enum Effect {
  none = 0,
  /** The result depends on memory. */
  reads = 1,
  /** The operation changes memory or the state of the invocation, so it stays even if its result is unused. */
  writes = 2,
  /** The operation communicates with neighbouring invocations, so it must not move into or out of control flow. */
  convergent = 4,
  /** The result depends on which invocations are active. */
  activeSet = 8,
  /**
   * The operation is a construct, a terminator, a call or a `var`. It never moves, and any other effects are those of
   * the code that it runs.
   */
  control = 16,
}

export interface Typed {
  readonly type: Type;
}

/**
 * The fields of an instruction that the table reads. A front end that folds constants can supply them without an
 * `Inst`.
 */
export interface Operation extends Typed {
  readonly op: Op;
  readonly args: readonly Typed[];
  readonly imm: number;
}

export interface Signature {
  /** Whether the types of operands and result fit. */
  readonly accepts: (operands: readonly Type[], result: Type, imm: number) => boolean;
  /** The result's type, where the operands decide it. */
  readonly result?: (args: readonly Typed[], imm: number) => Type;
}

export type Evaluator<Result = Value> = (args: readonly Value[]) => Result;

export interface OpInfo extends Signature {
  readonly effects?: Effect;
  readonly traits?: Trait;
  /** Each component of the result depends on the same component of the operands alone. */
  readonly componentwise?: boolean;
  /** The first two operands may change places. Ask `commutes` of an instruction, since floats may be an exception. */
  readonly commutative?: boolean;
  /** The operation is associative: exactly on integers and bools, and up to rounding on floats. */
  readonly associative?: boolean;
  /**
   * Returns the function that computes a pure operation. Outside the domain, its results are WGSL's run-time results.
   */
  readonly evaluator?: (operation: Operation) => Evaluator;
  /**
   * Returns a test of whether the result is defined for given operands. If this is absent, the result is always
   * defined.
   */
  readonly domain?: (operation: Operation) => Evaluator<boolean>;
}

export type Classes = readonly ScalarClass[];

export const FLOATS: Classes = ['float'];
export const INTEGERS: Classes = ['int', 'uint'];
export const NUMBERS: Classes = ['int', 'uint', 'float'];
export const BITS: Classes = ['bool', 'int', 'uint'];
export const ANY: Classes = ['bool', 'int', 'uint', 'float'];

export function isOf(type: Type, classes: Classes): boolean {
  return isScalarOrVector(type) && classes.includes(type.scalar.class);
}

/** A signature in which the first operand's type decides that of all others, and of the result. */
export function following(
  accepts: (first: Type) => boolean,
  rest: (first: Type) => Type[],
  result: (first: Type) => Type = (first) => first,
): Signature {
  return {
    accepts: (operands, actual) =>
      operands.length > 0 &&
      accepts(operands[0]) &&
      sameTypes(operands, rest(operands[0]), 1) &&
      actual === result(operands[0]),
    result: (args) => result(args[0].type),
  };
}

/** A signature whose operands are `arity` scalars or vectors of the same type. */
export function uniform(classes: Classes, arity: number, result = (first: Type): Type => first): Signature {
  return {
    accepts: (operands, actual) => {
      for (let i = 1; i < operands.length; i++) if (operands[i] !== operands[0]) return false;
      return operands.length === arity && isOf(operands[0], classes) && actual === result(operands[0]);
    },
    result: (args) => result(args[0].type),
  };
}

/** The signature of an operation with one operand. */
export function single(accepts: (operand: Type) => boolean, result?: (operand: Type) => Type): Signature {
  return following(accepts, () => [], result);
}

export function fixed(operands: Type[], result: Type): Signature {
  return { accepts: (actual, type) => sameTypes(actual, operands) && type === result, result: () => result };
}

/** Whether `a`, from index `start` on, has the types of `b`. */
export function sameTypes(a: readonly Type[], b: readonly Type[], start = 0): boolean {
  for (let i = 0; i < b.length; i++) if (a[start + i] !== b[i]) return false;
  return a.length === start + b.length;
}

export function toBools(shape: Type): Type {
  return withScalar(shape, BOOL);
}

type Operands<T, Arity> = Arity extends 1 ? [T] : Arity extends 2 ? [T, T] : Arity extends 3 ? [T, T, T] : [T, T, T, T];

/** Computes one component from the operands and the first one's scalar type. The caller rounds or wraps the result. */
type Component<T, Arity, Result> = (...args: [...Operands<T, Arity>, ScalarType]) => Result;

/** The component function for each representation of the first operand. `any` is the fallback. */
export interface Components<Arity, Result = Scalar> {
  float?: Component<number, Arity, Result>;
  int?: Component<number, Arity, Result>;
  int64?: Component<bigint, Arity, Result>;
  bool?: Component<boolean, Arity, Result>;
  any?: Component<number, Arity, Result>;
}

type ComponentFunction<Result> = (...args: (Scalar | ScalarType)[]) => Result;

function componentFunction<Result>(
  components: Components<never, Result>,
  type: ScalarType,
): ComponentFunction<Result> | undefined {
  const held = type.class === 'float' || type.class === 'bool' ? type.class : isInt64(type) ? 'int64' : 'int';
  return (components[held] ?? components.any) as ComponentFunction<Result> | undefined;
}

/** Runs a component function over scalars or vectors. A scalar operand is broadcast to every component. */
function overComponents(
  operation: Operation,
  component: ComponentFunction<Scalar>,
  wrap: (x: Scalar) => Scalar,
): Evaluator {
  const type = scalarOf(operation.args[0].type);
  const at = (value: Value, i: number): Scalar => (typeof value === 'object' ? value[i] : value) as Scalar;
  const arity = operation.args.length;
  const one = (args: readonly Value[], i: number): Scalar => {
    if (arity === 1) return wrap(component(at(args[0], i), type));
    if (arity === 2) return wrap(component(at(args[0], i), at(args[1], i), type));
    if (arity === 3) return wrap(component(at(args[0], i), at(args[1], i), at(args[2], i), type));
    return wrap(component(at(args[0], i), at(args[1], i), at(args[2], i), at(args[3], i), type));
  };
  const count = componentCount(operation.type);
  if (count === 1) return (args) => one(args, 0);
  return (args) => {
    const result: Scalar[] = [];
    for (let i = 0; i < count; i++) result.push(one(args, i));
    return result;
  };
}

type Properties<Arity> = Pick<OpInfo, 'traits' | 'commutative' | 'associative'> & {
  defined?: Components<Arity, boolean>;
};

/** Builds the row of a componentwise operation. */
export function componentwise<Arity extends number>(
  signature: Signature,
  components: Components<Arity>,
  { defined, ...properties }: Properties<Arity> = {},
): OpInfo {
  const pick = <Result>(from: Components<Arity, Result>, operation: Operation): ComponentFunction<Result> | undefined =>
    componentFunction(from, scalarOf(operation.args[0].type));
  return {
    ...signature,
    ...properties,
    componentwise: true,
    evaluator: (operation) =>
      overComponents(
        operation,
        pick(components, operation) as ComponentFunction<Scalar>,
        wrapper(scalarOf(operation.type)),
      ),
    domain:
      defined &&
      ((operation) => {
        const test = overComponents(operation, pick(defined, operation) ?? (() => true), (x) => x);
        return (args) => componentsOf(test(args)).every(Boolean);
      }),
  };
}
