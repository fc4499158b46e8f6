/** The recipes that GLSL and WGSL have in common. A recipe builds the IR of an operator, a constructor or a built-in. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { IntrinsicRow } from '../../ir/opcodes/intrinsic-row.js';
import type { CoreIntrinsic } from '../../ir/opcodes/intrinsics.js';
import { componentCount, isScalarOrVector, scalarOf } from '../../ir/type-queries.js';
import { type Type, vectorOf } from '../../ir/types.js';

/** Builds the IR of an operation whose result has `type`. Constant folding runs the same recipe on constants. */
export type Recipe = (b: Builder, args: Inst[], type: Type) => Inst;

/** Makes one recipe for each operation, so that `===` compares recipes. */
export function byOp(make: (op: Op) => Recipe): (op: Op) => Recipe {
  const made: Recipe[] = [];
  return (op) => {
    made[op] ??= make(op);
    return made[op];
  };
}

/** Applies the operation to the operands unchanged. */
export const direct = byOp((op) => (b, args, type) => b.emit(op, type, args));

export function intrinsic(which: CoreIntrinsic | IntrinsicRow): Recipe {
  return (b, args, type) => b.intrinsic(which, args, 0, type);
}

/** Applies the operation after splatting scalar operands to the length of the result. */
export const componentwise = byOp((op) => (b, args, type) => {
  const length = componentCount(type);
  for (let i = 0; i < args.length; i++) args[i] = b.splat(args[i], length);
  return b.emit(op, type, args);
});

export function withImmediate(op: Op, imm: number): Recipe {
  return (b, args) => b.opWith(op, imm, args);
}

/** Makes a recipe for each function in `names`, which is the IR operation of the same name or the one after `=`. */
export function operations(names: string, make = direct): Record<string, Recipe> {
  const recipes: Record<string, Recipe> = {};
  for (const entry of names.split(' ')) {
    const [name, op = name] = entry.split('=');
    recipes[name] = make(Op[op as keyof typeof Op]);
  }
  return recipes;
}

export const identity: Recipe = (_, [value]) => value;

export const scaleMatrix: Recipe = (b, [left, right], type) =>
  b.emit(Op.matScale, type, left.type === type ? [left, right] : [right, left]);

/** Takes the value if false, the value if true, and then the condition. */
export const select: Recipe = (b, [x, y, condition]) => b.op(Op.select, condition, y, x);

/** Converts a scalar, vector or matrix to another of its shape. */
export const conversion: Recipe = (b, [value], type) => {
  if (value.type === type) return value;
  if (isScalarOrVector(type)) return b.convert(value, type.scalar);
  const columns = b.parts(value).map((column) => b.convert(column, scalarOf(type)));
  return b.construct(type, columns);
};

/** Unpacks the four bytes of a word, with sign extension if the word is signed. */
export function bytesOf(b: Builder, word: Inst): Inst {
  const bytes = [0, 8, 16, 24].map((offset) => b.op(Op.bitfieldExtract, word, b.uint(offset), b.uint(8)));
  return b.construct(vectorOf(scalarOf(word.type), 4), bytes);
}
