/** The recipes that build the IR of operators and constructors. */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { asMatrix, componentCount, partCount, scalarOf } from '../../../ir/type-queries.js';
import { type Type, U32 } from '../../../ir/types.js';
import { byOp, type Recipe } from '../../shared/recipes.js';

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
