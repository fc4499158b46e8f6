/**
 * Makes each entry point mention again what the optimizer has removed from its static use, so that `layout: 'auto'`
 * gives the layout that it gave for the source.
 *
 *   uses (@map, @linear, @lights) with the pair (@map, @linear), and no code left that does
 *   =>   mention @lights;  mention (sample (combine @map, @linear))
 *
 * A texture that is paired with a sampler must be filterable, so a lost pair comes back as a lookup whose result is
 * dropped. An override comes back only if a pipeline must then give it a value.
 */
import { findSamplings, type Sampling } from '../../../analysis/samplings.js';
import { overridesBehind } from '../../../interface/sizes.js';
import { Builder } from '../../../ir/builder.js';
import { startOf } from '../../../ir/cursor.js';
import type { EntryPoint, Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { coordinateCount } from '../../../ir/opcodes/images.js';
import type { StaticUse } from '../../../ir/signature.js';
import { F32, type Override, vectorOf, withUsage } from '../../../ir/types.js';
import { calleesFirst, globalsReachedBy, walk } from '../../../ir/walk.js';
import type { Pass } from '../../../pass/pass.js';

export function keepStaticUse(module: Module): boolean {
  const firstNew = module.idBound;
  const samples = module.entryPoints.some(({ staticUse }) => staticUse?.samplings.length);
  const samplings = samples ? findSamplings(module) : undefined;
  for (const entryPoint of module.entryPoints) {
    const { fn, staticUse } = entryPoint;
    if (!staticUse) continue;
    const b = new Builder(module, startOf(fn.body));
    b.span = fn.span;
    const mention = (value: Inst): void => void b.intrinsic('mention', [value]);
    for (const [texture, sampler] of lostPairs(staticUse, samplings?.get(fn) ?? []))
      mention(lookUp(b, texture, sampler));
    const reached = globalsReachedBy([fn]);
    for (const variable of staticUse.variables) if (!reached.has(variable)) mention(variable.pointer);
    for (const override of lostOverrides(entryPoint, staticUse, reached)) mention(module.override(override));
  }
  return module.idBound > firstNew;
}

function lostPairs({ samplings }: StaticUse, left: readonly Sampling[]): StaticUse['samplings'] {
  const keys = new Set(left.map(([texture, sampler]) => `${texture.id} ${sampler.id}`));
  return samplings.filter(([texture, sampler]) => !keys.has(`${texture.pointer.id} ${sampler.pointer.id}`));
}

/** Builds a lookup that every stage may make, in any control flow. */
function lookUp(b: Builder, texture: Variable, sampler: Variable): Inst {
  const handles = [b.load(texture.pointer), b.load(sampler.pointer)];
  const type = handles[0].imageType;
  const image = b.emit(Op.combine, withUsage(type, 'combined'), handles);
  const zero = b.number(F32, 0);
  const coord = b.number(vectorOf(F32, coordinateCount(type, true)), 0);
  const layer = type.arrayed ? zero : undefined;
  if (type.dim === 'external') return b.image(Op.sampleClamped, { image, coord });
  if (type.texel !== F32) return b.image(Op.gather, { image, coord, layer });
  const compare = sampler.type.kind === 'sampler' && sampler.type.comparison ? zero : undefined;
  return b.image(Op.sample, { image, coord, layer, compare, lod: zero });
}

function lostOverrides({ fn, modes }: EntryPoint, { overrides }: StaticUse, reached: Set<Variable>): Override[] {
  const required = [...overridesBehind(overrides)].some((override) => override.required);
  if (!required) return [];
  const mentioned = [...(modes.workgroupSize ?? []), modes.subgroupSize].filter((size) => typeof size === 'object');
  for (const { type } of reached) if (type.kind === 'array' && type.override) mentioned.push(type.override);
  for (const { body } of calleesFirst([fn])) {
    walk(body, ({ args }) => {
      for (const arg of args) if (arg.op === Op.override) mentioned.push(arg.override);
    });
  }
  const left = overridesBehind(mentioned);
  const isNeeded = (override: Override): boolean => [...overridesBehind([override])].some((one) => one.required);
  return overrides.filter((override) => !left.has(override) && isNeeded(override));
}

export const KEEP_STATIC_USE: Pass = { name: 'keep-static-use', run: keepStaticUse };
