/**
 * Clamps the level, the coordinates, the layer and the sample of each texel that is read without a sampler.
 *
 *   fetch[coord, lod] %image, %p, %n
 *   =>   %m = min %n, levels - 1;  fetch[coord, lod] %image, (min %p, size at %m - 1), %m
 *
 * The minimum is unsigned, so a negative number counts as a large one. Stores stay, since Vulkan drops a stray one.
 */
import { Builder } from '../../ir/builder.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isConstantWhere } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { I32, U32 } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { Term } from '../operations/term.js';

export interface TexelOptions {
  /** Whether the target itself makes a level that does not exist harmless. */
  readonly checksLevels?: boolean;
}

export function guardTexels(module: Module, { checksLevels }: TexelOptions): boolean {
  if (!module.rules.guarantees || !module.mayHave(Op.fetch)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) =>
    inst.op === Op.fetch ? guardedFetch(b.at(inst), inst, checksLevels) : undefined,
  );
}

function guardedFetch(b: Builder, fetch: Inst, checksLevels = false): Inst | undefined {
  const operands = imageOperands(fetch);
  const { image } = operands;
  let isClamped = false;
  const clamp = (name: 'lod' | 'coord' | 'layer' | 'sample', query: Op, lod?: Inst): void => {
    const value = operands[name];
    if (!value || isConstantWhere(value, (x) => x === 0)) return;
    const last = new Term(b, b.image(query, { image, lod })).to(U32).sub(1);
    operands[name] = new Term(b, value).to(U32).min(last).to(I32).inst;
    isClamped = true;
  };
  if (!checksLevels) clamp('lod', Op.imageLevels);
  clamp('coord', Op.imageSize, operands.lod);
  clamp('layer', Op.imageLayers);
  clamp('sample', Op.imageSamples);
  return isClamped ? b.image(Op.fetch, operands) : undefined;
}

export const GUARD_TEXELS: Pass<TexelOptions> = { name: 'guard-texels', run: guardTexels };
