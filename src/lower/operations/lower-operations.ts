/**
 * Rewrites each operation that the target lacks into ones that it has, by the tables in this folder.
 *
 *   mod %a, %b   =>   sub %a, (mul %b, (floor (div %a, %b)))
 */

import type { Capabilities } from '../../features/capabilities.js';
import type { Module } from '../../ir/module.js';
import type { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import { BIT_LOWERINGS } from './bits.js';
import { EXPONENT_LOWERINGS } from './exponents.js';
import { FLOAT_LOWERINGS } from './floats.js';
import { IMAGE_LOWERINGS } from './images.js';
import { INTEGER_LOWERINGS, REMAINDER_LOWERINGS } from './integers.js';
import { type Expansion, expandOperations, type Lowering } from './lowering.js';
import { MATRIX_LOWERINGS } from './matrices.js';
import { NAN_LOWERINGS } from './nans.js';
import { PACKING_LOWERINGS } from './packing.js';
import { SUBGROUP_LOWERINGS } from './subgroups.js';

/** If two tables lower the same operation, the later one wins, so it must cover every case of the earlier one. */
const TABLES = [
  BIT_LOWERINGS,
  REMAINDER_LOWERINGS,
  INTEGER_LOWERINGS,
  FLOAT_LOWERINGS,
  NAN_LOWERINGS,
  EXPONENT_LOWERINGS,
  PACKING_LOWERINGS,
  MATRIX_LOWERINGS,
  SUBGROUP_LOWERINGS,
  IMAGE_LOWERINGS,
];

export function allLowerings(): [Op, Lowering][] {
  return TABLES.flatMap((table) =>
    Object.entries(table).map(([op, lowering]): [Op, Lowering] => [Number(op), lowering]),
  );
}

/** Caches the expansions that each set of capabilities needs, indexed by opcode. */
const chosen = new WeakMap<Capabilities, (Expansion | undefined)[]>();

export function lowerOperations(module: Module, capabilities: Capabilities): boolean {
  const expansions = chosen.get(capabilities) ?? choose(capabilities);
  return expansions.some((_, op) => module.mayHave(op)) && expandOperations(module, ({ op }) => expansions[op]);
}

function choose(capabilities: Capabilities): (Expansion | undefined)[] {
  const expansions: Expansion[] = [];
  for (const [op, { unless, expand }] of allLowerings()) if (!capabilities[unless]) expansions[op] = expand;
  chosen.set(capabilities, expansions);
  return expansions;
}

export const LOWER_OPERATIONS: Pass<Capabilities> = { name: 'lower-operations', run: lowerOperations };
