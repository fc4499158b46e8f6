/** Finds the handler for an instruction that neither branches nor calls. */

import { getOrInsert } from '../../ir/collections.js';
import { Spv } from '../../spirv/enums.generated.js';
import { SPARSE_FORMS } from '../../spirv/images.js';
import {
  ATOMIC_OPERATIONS,
  CORE_OPERATIONS,
  GROUP_ARITHMETIC,
  type OperationTable,
  type Reading,
  SUBGROUP_OPERATIONS,
} from '../../spirv/operations.js';
import { ADDRESS_CONVERSIONS } from './addresses.js';
import { ARITHMETIC, readOperation } from './arithmetic.js';
import { COMPOSITES } from './composites.js';
import { CONSTANTS } from './constants.js';
import { COOPERATIVE_MATRICES } from './cooperative-matrices.js';
import { readExtended } from './extended.js';
import { IMAGES } from './images.js';
import { groupArithmetic, INVOCATIONS, intrinsicHandler, subgroupOperation } from './invocations.js';
import { MEMORY } from './memory.js';
import type { Handler, Handlers } from './reader.js';
import { readAtomic, SYNCHRONIZATION } from './synchronization.js';

const ignore: Handler = () => {};

const OTHERS: Handlers = {
  [Spv.Nop]: ignore,
  [Spv.Line]: ignore,
  [Spv.NoLine]: ignore,
  [Spv.ExtInstWithForwardRefsKHR]: ignore,
  [Spv.ExtInst]: readExtended,
  [Spv.Undef]: CONSTANTS[Spv.Undef],
};

const BY_OPCODE = [
  OTHERS,
  ARITHMETIC,
  COMPOSITES,
  COOPERATIVE_MATRICES,
  MEMORY,
  ADDRESS_CONVERSIONS,
  IMAGES,
  SYNCHRONIZATION,
  INVOCATIONS,
];

const BY_TABLE: readonly (readonly [OperationTable, (reading: Reading) => Handler])[] = [
  [CORE_OPERATIONS, (reading) => (r) => readOperation(r, reading, 3)],
  [ATOMIC_OPERATIONS, (reading) => (r) => readAtomic(r, reading)],
  [SUBGROUP_OPERATIONS, subgroupOperation],
  [GROUP_ARITHMETIC, groupArithmetic],
];

/** Caches the handlers of the core opcodes. */
const found: (Handler | undefined)[] = [];
const foundInExtensions = new Map<Spv, Handler | undefined>();

function search(opcode: Spv): Handler | undefined {
  const plain = SPARSE_FORMS.fromSpirv(opcode);
  if (plain) return IMAGES[plain];
  for (const handlers of BY_OPCODE) if (handlers[opcode]) return handlers[opcode];
  for (const [table, handlerOf] of BY_TABLE) {
    const reading = table.fromSpirv(opcode);
    if (reading) return handlerOf(reading);
  }
  return intrinsicHandler(opcode);
}

export function handlerFor(opcode: Spv): Handler | undefined {
  if (opcode > Spv.PtrDiff) return getOrInsert(foundInExtensions, opcode, () => search(opcode));
  found[opcode] ??= search(opcode);
  return found[opcode];
}
