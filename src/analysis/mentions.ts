/** Quick tests for the opcodes, types and variables in a module, which let a pass return early. */
import { getOrInsert } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, OPCODES } from '../ir/opcodes/table.js';
import type { Trait } from '../ir/opcodes/traits.js';
import { F16, F64, I8, I16, I64, type ScalarType, type Space, type Type, U8, U16, U64 } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';

/** The scalar types that a target may lack. */
export const UNCOMMON: readonly ScalarType[] = [I8, I16, I64, U8, U16, U64, F16, F64];

const UNCOMMON_MASK = UNCOMMON.reduce((mask, { scalars }) => mask | scalars, 0);

export function hasUncommon({ scalars }: Pick<Type, 'scalars'>): boolean {
  return (scalars & UNCOMMON_MASK) !== 0;
}

export function uncommonIn({ scalars }: Type): ScalarType[] {
  return UNCOMMON.filter((scalar) => scalars & scalar.scalars);
}

const opcodesWith = new Map<Trait, Op[]>();

/** Like `module.mayHave`, for any opcode with the trait. Every intrinsic is assumed to have it. */
export function mayHaveAny(module: Module, trait: Trait): boolean {
  const ops = getOrInsert(opcodesWith, trait, () => [...OPCODES.keys()].filter((op) => hasTrait(op, trait)));
  return module.mayHave(Op.intrinsic) || ops.some((op) => module.mayHave(op));
}

export function mayMentionUncommon(module: Module): boolean {
  return module.mayMention({ scalars: UNCOMMON_MASK });
}

export function hasVariableIn({ variables }: Module, space: Space): boolean {
  return variables.some((variable) => variable.space === space);
}

/** Whether the code, a specialization constant or one of `variables` has one of the scalar types. */
export function mentions(
  module: Module,
  scalars: readonly ScalarType[],
  variables: readonly Variable[] = module.variables,
): boolean {
  if (scalars.length === 0) return false;
  let seen = 0;
  for (const { type } of [...variables, ...module.overrides.keys()]) seen |= type.scalars;
  for (const { params } of module.functions) for (const { type } of params) seen |= type.scalars;
  walkModule(module, ({ type, args }) => {
    seen |= type.scalars;
    for (let i = 0; i < args.length; i++) seen |= args[i].type.scalars;
  });
  return scalars.some((scalar) => seen & scalar.scalars);
}
