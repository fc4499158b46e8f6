/** The recipes that build the IR of operators and constructors. */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import type { Intrinsic } from '../../../ir/opcodes/intrinsics.js';
import { asMatrix, componentCount, isScalarOrVector, partCount, scalarOf } from '../../../ir/type-queries.js';
import { type Type, U32 } from '../../../ir/types.js';
import type { Recipe } from './tree.js';

function byOp(make: (op: Op) => Recipe): (op: Op) => Recipe {
  const made: Recipe[] = [];
  return (op) => {
    made[op] ??= make(op);
    return made[op];
  };
}

/** Applies the operation to the operands unchanged. */
export const direct = byOp((op) => (b, args, type) => b.emit(op, type, args));

export function intrinsic(name: Intrinsic): Recipe {
  return (b, args, type) => b.intrinsic(name, args, 0, type);
}

/** Applies the operation after splatting scalar operands to the length of the result. */
export const componentwise = byOp((op) => (b, args, type) => {
  const length = componentCount(type);
  for (let i = 0; i < args.length; i++) args[i] = b.splat(args[i], length);
  return b.emit(op, type, args);
});

/** Applies the operation to each column of its matrix operands. A scalar operand is splatted to a column. */
export const columnwise = byOp((op) => (b, args, type) => {
  const { length, column } = asMatrix(type);
  const operands = args.map((arg) => (arg.type.kind === 'matrix' ? arg : b.splat(arg, column.length)));
  const columns = Array.from({ length }, (_, i) =>
    b.op(op, ...operands.map((arg) => (arg.type.kind === 'matrix' ? b.extract(arg, i) : arg))),
  );
  return b.construct(type, columns);
});

export const shift = byOp(
  (op) =>
    (b, [value, count], type) =>
      b.emit(op, type, [value, b.splat(b.convert(count, U32), componentCount(type))]),
);

export const identity: Recipe = (_, [value]) => value;

export const scaleMatrix: Recipe = (b, [left, right], type) =>
  b.emit(Op.matScale, type, left.type === type ? [left, right] : [right, left]);

/** Compares two values of any type, giving one bool. `op` is `Op.eq` or `Op.ne`. */
export const equality = byOp((op) => {
  const compare = (b: Builder, left: Inst, right: Inst): Inst => {
    if (left.type.kind === 'scalar') return b.op(op, left, right);
    if (left.type.kind === 'vector') return b.op(op === Op.eq ? Op.all : Op.any, b.op(op, left, right));
    let result = compare(b, b.extract(left, 0), b.extract(right, 0));
    for (let i = 1; i < partCount(left.type); i++) {
      result = b.op(op === Op.eq ? Op.and : Op.or, result, compare(b, b.extract(left, i), b.extract(right, i)));
    }
    return result;
  };
  return (b, [left, right]) => compare(b, left, right);
});

/** Converts a scalar, vector or matrix to another of its shape. */
export const conversion: Recipe = (b, [value], type) => {
  if (value.type === type) return value;
  if (isScalarOrVector(type)) return b.convert(value, type.scalar);
  const columns = b.parts(value).map((column) => b.convert(column, scalarOf(type)));
  return b.construct(type, columns);
};

/** Splits the components of the arguments, in order, into `count` groups of `length` components each. */
function regroup(b: Builder, args: readonly Inst[], type: Type, length: number, count: number): Inst[][] {
  const groups: Inst[][] = [];
  let room = 0;
  for (const arg of args) {
    const columns = arg.type.kind === 'matrix' ? arg.type.length : 1;
    for (let column = 0; column < columns && (room > 0 || groups.length < count); column++) {
      const source = arg.type.kind === 'matrix' ? b.extract(arg, column) : arg;
      const size = componentCount(source.type);
      for (let component = 0; component < size && (room > 0 || groups.length < count); ) {
        if (room === 0) {
          groups.push([]);
          room = length;
        }
        const taken = Math.min(room, size - component);
        const piece = taken === size ? source : b.swizzle(source, COMPONENTS.slice(component, component + taken));
        groups[groups.length - 1].push(b.convert(piece, scalarOf(type)));
        component += taken;
        room -= taken;
      }
    }
  }
  return groups;
}

const COMPONENTS = [0, 1, 2, 3];

/** Constructs a scalar or vector from the components of any numeric arguments. */
export const constructFromComponents: Recipe = (b, args, type) => {
  const length = componentCount(type);
  if (args.length === 1 && args[0].type.kind === 'scalar') return b.splat(b.convert(args[0], scalarOf(type)), length);
  let components = 0;
  for (let i = 0; i < args.length; i++)
    components += args[i].type.kind === 'matrix' ? Infinity : componentCount(args[i].type);
  if (components !== length) return b.construct(type, regroup(b, args, type, length, 1)[0]);
  for (let i = 0; i < args.length; i++) args[i] = b.convert(args[i], scalarOf(type));
  return b.construct(type, args);
};

/** Constructs a matrix. A scalar fills the diagonal. A matrix fills the top left corner of the identity matrix. */
export const constructMatrix: Recipe = (b, args, type) => {
  const { length, column, scalar } = asMatrix(type);
  const [first] = args;
  if (first.type === type) return first;
  const filler = (i: number, from: number, diagonal: Inst): Inst[] =>
    COMPONENTS.slice(from, column.length).map((row) => (row === i ? diagonal : b.number(scalar, 0)));
  let columns: Inst[][];
  if (args.length === 1 && first.type.kind === 'scalar') {
    const diagonal = b.convert(first, scalar);
    columns = COMPONENTS.slice(0, length).map((i) => filler(i, 0, diagonal));
  } else if (args.length === 1 && first.type.kind === 'matrix') {
    const rows = Math.min(column.length, first.type.column.length);
    const one = b.number(scalar, 1);
    columns = COMPONENTS.slice(0, length).map((i) => {
      if (i >= partCount(first.type)) return filler(i, 0, one);
      return [b.convert(b.swizzle(b.extract(first, i), COMPONENTS.slice(0, rows)), scalar), ...filler(i, rows, one)];
    });
  } else {
    columns = regroup(b, args, type, column.length, length);
  }
  const vectors = columns.map((parts) => b.construct(column, parts));
  return b.construct(type, vectors);
};
