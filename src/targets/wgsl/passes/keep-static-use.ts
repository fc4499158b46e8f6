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

import { findMentions } from '../../../analysis/static-use.js';
import { overridesBehind } from '../../../interface/sizes.js';
import { Builder } from '../../../ir/builder.js';
import { mustGet } from '../../../ir/collections.js';
import { startOf } from '../../../ir/cursor.js';
import type { EntryPoint, Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { coordinateCount } from '../../../ir/opcodes/images.js';
import { WGSL_ROWS } from '../../../ir/opcodes/wgsl-intrinsics.js';
import type { StaticUse } from '../../../ir/signature.js';
import { F32, type Override, vectorOf, withUsage } from '../../../ir/types.js';
import type { Pass } from '../../../pass/pass.js';

export function keepStaticUse(module: Module): boolean {
  const firstNew = module.idBound;
  if (!module.entryPoints.some(({ staticUse }) => staticUse?.variables.length || staticUse?.overrides.length))
    return false;
  const mentions = findMentions(module);
  for (const entryPoint of module.entryPoints) {
    const { fn, staticUse } = entryPoint;
    if (!staticUse) continue;
    const left = mustGet(mentions, fn);
    const b = new Builder(module, startOf(fn.body));
    b.span = fn.span;
    const mention = (value: Inst): void => void b.intrinsic(WGSL_ROWS.mention, [value]);
    for (const [texture, sampler] of staticUse.samplings) {
      if (left.pairs(texture.pointer, sampler.pointer)) continue;
      mention(lookUp(b, texture, sampler));
      left.values.add(texture.pointer).add(sampler.pointer);
    }
    for (const { pointer } of staticUse.variables) if (!left.values.has(pointer)) mention(pointer);
    for (const override of lostOverrides(entryPoint, staticUse, left.values)) mention(module.override(override));
  }
  return module.idBound > firstNew;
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

function lostOverrides({ modes }: EntryPoint, { overrides }: StaticUse, values: ReadonlySet<Inst>): Override[] {
  const needed = overrides.filter((override) => [...overridesBehind([override])].some((one) => one.required));
  if (needed.length === 0) return [];
  const mentioned = [...(modes.workgroupSize ?? []), modes.subgroupSize].filter((size) => typeof size === 'object');
  for (const value of values) {
    if (value.op === Op.override) mentioned.push(value.override);
    else if (value.pointee.kind === 'array' && value.pointee.override) mentioned.push(value.pointee.override);
  }
  const left = overridesBehind(mentioned);
  return needed.filter((override) => !left.has(override));
}

export const KEEP_STATIC_USE: Pass = { name: 'keep-static-use', run: keepStaticUse };
