/**
 * Gives an override its default if a size is computed from it in a way that `OpSpecConstantOp` cannot express.
 *
 *   override radius = 2.5;  var<workgroup> tile: array<f32, u32(ceil(radius))>;   =>   array<f32, 3>
 *
 * Only WebGPU's rules allow such sizes. An override without a default stays, and the emitter reports it.
 */
import { overridesBehind } from '../../../interface/sizes.js';
import type { Module } from '../../../ir/module.js';
import { Op } from '../../../ir/op.js';
import { hasTrait } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import type { Override } from '../../../ir/types.js';
import { substituteDefaults } from '../../../lower/resources/substitute-overrides.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

const OTHER_SPECIALIZABLE: readonly Op[] = [Op.neg, Op.min, Op.max, Op.select, Op.convert];

function isSpecializable({ type, formula }: Override): boolean {
  if (type.class === 'float') return false;
  return (
    !formula ||
    hasTrait(formula.op, Trait.infix | Trait.comparison | Trait.logic) ||
    OTHER_SPECIALIZABLE.includes(formula.op)
  );
}

export function freezeComplexSizes(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.rules.followsWebGpu || module.overrides.size === 0) return false;
  const lengths = module.variables.map(({ type }) => (type.kind === 'array' ? type.override : undefined));
  const frozen = new Set<Override>();
  for (const size of [...lengths, ...(module.modes.workgroupSize ?? [])]) {
    const parts = typeof size === 'object' ? [...overridesBehind([size])] : [];
    if (parts.every(isSpecializable) || parts.some(({ required }) => required)) continue;
    for (const part of parts) if (module.overrides.has(part)) frozen.add(part);
  }
  for (const override of frozen) {
    diagnostics.warn(
      module.override(override).span,
      `'${override.name}' cannot be set in ${targetName}, which could not compute a size from it`,
      'it keeps its default, unless the option specialization gives it a value',
    );
  }
  substituteDefaults(module, frozen);
  return frozen.size > 0;
}

export const FREEZE_COMPLEX_SIZES: Pass = { name: 'freeze-complex-sizes', run: freezeComplexSizes };
