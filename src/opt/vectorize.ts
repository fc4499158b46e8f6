/**
 * Combines scalar operations into vector ones (SLP vectorization), and narrows vector operations to the components that
 * are used. `simplify` makes both rewrites, guided by use counts.
 *
 *   construct (mul %v.x, %s), (mul %v.y, %s)   =>   mul %v.xy, (splat %s)
 *   (add %v4, (splat %s)).xy                   =>   add %v4.xy, (splat %s)
 */
import type { Builder } from '../ir/builder.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { commutes, OPCODES } from '../ir/opcodes/table.js';
import { unpackSwizzle } from '../ir/swizzle.js';
import { componentCount, isNarrow, scalarOf } from '../ir/type-queries.js';
import { BOOL, vectorOf } from '../ir/types.js';

const MAX_DEPTH = 12;

/** Whether `value` is a componentwise operation that only `user` uses, so that rewriting `user` makes it dead. */
function isExpendable(value: Inst, user: Inst): boolean {
  const { uses, parent, op, type, args } = value;
  if (uses > 1 || parent !== user.parent || !OPCODES[op].componentwise) return false;
  return op !== Op.convert || !(isNarrow(type) || isNarrow(args[0].type));
}

/** Emits the same operation as `like` on other operands, with the given number of components. */
function rebuild(builder: Builder, like: Inst, args: Inst[], components: number): Inst {
  const { flags } = builder;
  builder.flags = like.flags;
  const built = builder.emit(like.op, vectorOf(scalarOf(like.type), components), args, like.imm);
  builder.flags = flags;
  return built;
}

// Narrowing

/** How many swizzles it takes to narrow a value, once they have been pushed as far down as pays. */
function narrowingCost(value: Inst, user: Inst, depth: number): number {
  const { op, type, args } = value;
  if (op === Op.constant || op === Op.undef || type.kind === 'scalar') return 0;
  if (op === Op.swizzle || op === Op.splat || op === Op.construct) return value.uses > 1 ? 1 : 0;
  if (depth === MAX_DEPTH || !isExpendable(value, user)) return 1;
  return Math.min(
    1,
    args.reduce((sum, arg) => sum + narrowingCost(arg, user, depth + 1), 0),
  );
}

export function narrow(builder: Builder, swizzle: Inst): Inst | undefined {
  const wide = swizzle.args[0];
  if (!isExpendable(wide, swizzle) || componentCount(swizzle.type) >= componentCount(wide.type)) return undefined;
  if (wide.args.reduce((sum, arg) => sum + narrowingCost(arg, swizzle, 0), 0) > 1) return undefined;
  const components = unpackSwizzle(swizzle);
  const args = wide.args.map((arg) => (arg.type.kind === 'scalar' ? arg : builder.swizzle(arg, components)));
  return rebuild(builder, wide, args, components.length);
}

// Widening

/**
 * Whether the scalars are isomorphic: the same operation on the same types. Logic stays scalar, since some targets lack
 * it on vectors.
 */
function areIsomorphic(scalars: readonly Inst[], user: Inst): boolean {
  const [{ op, imm, flags, args, type }] = scalars;
  // A field has one offset and one width for all components.
  if (op === Op.bitfieldExtract || op === Op.bitfieldInsert) return false;
  const isLike = (value: Inst): boolean =>
    value.op === op &&
    value.imm === imm &&
    value.flags === flags &&
    value.type === type &&
    isExpendable(value, user) &&
    value.args.every((arg, i) => arg.type === args[i].type && arg.type !== BOOL);
  return type.kind === 'scalar' && scalars.every(isLike);
}

/** Returns one operand of each scalar. Commutative operands are swapped, so that the constants line up. */
function operandsOf(scalars: readonly Inst[], position: number): Inst[] {
  const leadsWithConstant = ({ args }: Inst): boolean => args[0].op === Op.constant;
  const maySwap = position < 2 && commutes(scalars[0]);
  return scalars.map(
    (value) =>
      value.args[maySwap && leadsWithConstant(value) !== leadsWithConstant(scalars[0]) ? 1 - position : position],
  );
}

/** Returns how many instructions vectorizing the scalars saves. It is negative if they need a `construct`. */
function gainOf(scalars: readonly Inst[], user: Inst, depth: number): number {
  if (scalars.every(({ op }) => op === Op.constant)) return 0;
  const source = scalars[0].args[0];
  if (scalars.every(({ op, args }) => op === Op.swizzle && args[0] === source))
    return scalars.filter(({ uses }) => uses <= 1).length - 1;
  if (depth === MAX_DEPTH || !areIsomorphic(scalars, user)) return -1;
  const gains = scalars[0].args.map((_, i) => gainOf(operandsOf(scalars, i), user, depth + 1));
  return Math.max(
    -1,
    gains.reduce((sum, gain) => sum + gain, scalars.length - 1),
  );
}

function buildVector(builder: Builder, scalars: Inst[], user: Inst, depth: number): Inst {
  if (depth === MAX_DEPTH || !areIsomorphic(scalars, user) || gainOf(scalars, user, depth) < 0)
    return builder.construct(vectorOf(scalarOf(scalars[0].type), scalars.length), scalars);
  const args = scalars[0].args.map((_, i) => buildVector(builder, operandsOf(scalars, i), user, depth + 1));
  return rebuild(builder, scalars[0], args, scalars.length);
}

/** Vectorizes the longest run of a `construct`'s operands for which that is profitable. */
export function widen(builder: Builder, vector: Inst): Inst | undefined {
  const { args, type } = vector;
  for (let length = args.length; length >= 2; length--) {
    for (let start = 0; start + length <= args.length; start++) {
      if (args[start].op !== args[start + 1].op || !OPCODES[args[start].op].componentwise) continue;
      const run = args.slice(start, start + length);
      if (!areIsomorphic(run, vector) || gainOf(run, vector, 0) < (length === args.length ? 0 : 1)) continue;
      return builder.construct(type, args.toSpliced(start, length, buildVector(builder, run, vector, 0)));
    }
  }
  return undefined;
}
