/**
 * SPIR-V has no constant of a physical pointer type, not even null. So each function builds the constants with addresses
 * in them that it uses, and the entry point stores those that are initializers.
 *
 *   store %p, $Pair(0, 7)   =>   %a = castAddress vec2<u32>(0, 0);  %c = construct %a, 7;  store %p, %c
 */
import { castAddress, holdsAddress } from '../../../ir/addresses.js';
import { Builder } from '../../../ir/builder.js';
import { getOrInsert } from '../../../ir/collections.js';
import { startOf } from '../../../ir/cursor.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { reinterpret } from '../../../ir/opcodes/composites.js';
import { partType } from '../../../ir/type-queries.js';
import { ADDRESSES, U32, U64, vectorOf } from '../../../ir/types.js';
import { partsOf } from '../../../ir/values.js';
import { globalsReachedBy, walk } from '../../../ir/walk.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

/** A pair of words takes no capability, as a 64-bit integer would. */
const HALVES = vectorOf(U32, 2);

const isAddressConstant = ({ op, type }: Inst): boolean => op === Op.constant && holdsAddress(type);

function build(b: Builder, value: Inst, built: Map<Inst, Inst>): Inst {
  if (!isAddressConstant(value)) return value;
  const { type } = value;
  return getOrInsert(built, value, () => {
    if (type.kind === 'address')
      return castAddress(b, b.module.constant(HALVES, reinterpret(value.value, U64, HALVES)), type);
    const parts = partsOf(value.value).map((part, i) => build(b, b.module.constant(partType(type, i), part), built));
    return b.emit(Op.construct, type, parts);
  });
}

function storeInitializers(b: Builder): void {
  const { module } = b;
  // Workgroup memory cannot be cleared by a store, which would race with the other invocations.
  const initialized = module.variables.filter(
    ({ space, initializer }) => space === 'private' && initializer && isAddressConstant(initializer),
  );
  if (initialized.length === 0) return;
  const used = globalsReachedBy([module.entry]);
  b.moveTo(startOf(module.entry.body));
  for (const variable of initialized) {
    if (used.has(variable)) b.store(variable.pointer, variable.initializer as Inst);
    variable.initializer = null;
  }
}

export function buildAddressConstants(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.mayMention({ scalars: ADDRESSES })) return false;
  const b = new Builder(module);
  const firstNew = module.idBound;
  storeInitializers(b);
  for (const { name, span, initializer } of module.variables)
    if (initializer && isAddressConstant(initializer))
      diagnostics.error(span, `${targetName} cannot initialize '${name}', which holds a buffer reference`);
  for (const { body } of module.functions) {
    const built = new Map<Inst, Inst>();
    b.moveTo(startOf(body));
    walk(body, (inst) => {
      if (inst.args.some(isAddressConstant)) inst.args = inst.args.map((arg) => build(b, arg, built));
    });
  }
  return module.idBound > firstNew;
}

export const BUILD_ADDRESS_CONSTANTS: Pass = { name: 'build-address-constants', run: buildAddressConstants };
