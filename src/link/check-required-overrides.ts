/** Reports the specialization constants that have no default and no value, for a target where none can be set later. */
import { overridesBehind } from '../interface/sizes.js';
import type { Module } from '../ir/module.js';
import type { Func } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import type { Override, Type } from '../ir/types.js';
import { calleesFirst, walk } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';

export const missingValue = ({ name }: Override): string => `the override '${name}' has no default`;
export const MISSING_VALUE_HINT = 'give it a value with the option specialization';

/** The constants without a default that `roots` and their callees read, directly or through sizes and defaults. */
export function requiredOverrides(module: Module, roots: readonly Func[]): Override[] {
  if (![...module.overrides.keys()].some(({ required }) => required)) return [];
  const read = module.entryPoints
    .filter(({ fn }) => roots.includes(fn))
    .flatMap(({ modes }) => modes.workgroupSize?.filter((size) => typeof size !== 'number') ?? []);
  const lengthOf = (type: Type): Override | undefined => (type.kind === 'array' ? type.override : undefined);
  for (const { body } of calleesFirst(roots)) {
    walk(body, ({ args }) => {
      for (const arg of args) {
        const override = arg.op === Op.override ? arg.override : arg.op === Op.global && lengthOf(arg.pointee);
        if (override) read.push(override);
      }
    });
  }
  return [...overridesBehind(read)].filter(({ required }) => required);
}

export function checkRequiredOverrides(module: Module, _: unknown, { diagnostics }: Reporter): boolean {
  if (module.overrides.size === 0) return false;
  // Exports beside an entry point are for `call`, which checks each function as it is called.
  const entries = module.isLibrary ? module.exports : module.entryPoints.map(({ fn }) => fn);
  for (const override of requiredOverrides(module, entries))
    diagnostics.error(module.override(override).span, missingValue(override), MISSING_VALUE_HINT);
  return false;
}

export const CHECK_REQUIRED_OVERRIDES: Pass = { name: 'check-required-overrides', run: checkRequiredOverrides };
