/**
 * Makes one parameter of each texture that an exported function takes and the sampler that it uses the texture with.
 *
 *   export @blur(texture2D day, sampler smooth) { texture(sampler2D(day, smooth), uv) }
 *   =>   export @blur(sampler2D day) { texture(day, uv) }
 */
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { imageWith } from '../../ir/types.js';
import { walk } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { functionsTaking, inlineRequired } from '../inline-required.js';
import { compares, isQuery, isSeparate } from './combine-samplers.js';

const isHandleParameter = ({ op, type }: Inst): boolean => op === Op.param && isSeparate(type);

function combineIn(fn: Func, { diagnostics, targetName }: Reporter): void {
  const samplers = new Map<Inst, Inst>();
  const shadows = new Map<Inst, boolean>();
  const spent = new Set<Inst>();
  walk(fn.body, (inst) => {
    const [image] = inst.args;
    const handles = image?.op === Op.combine ? image.args : inst.args.slice(0, 1);
    if (inst.op === Op.combine || !handles.some(isHandleParameter)) return;
    const [texture, sampler] = handles;
    const isShadow = compares(inst, image);
    const hasOtherSampler = sampler && (samplers.get(texture) ?? sampler) !== sampler;
    const hasOtherType = !isQuery(inst) && (shadows.get(texture) ?? isShadow) !== isShadow;
    if (!handles.every(isHandleParameter) || hasOtherSampler || hasOtherType) {
      const message = `in ${targetName} a texture has its own sampler, so '${fn.name}' must take both, and use them in one way`;
      diagnostics.fatal(inst.span, message, 'give each use a texture and a sampler of its own as parameters');
    }
    if (!isQuery(inst)) shadows.set(texture, isShadow);
    if (!sampler) return;
    samplers.set(texture, sampler);
    spent.add(image);
    inst.args[0] = texture;
  });
  for (const combine of spent) combine.remove();
  fn.body.params = fn.params.filter(({ type }) => type.kind !== 'sampler');
  for (const param of fn.params.filter(isHandleParameter))
    param.type = imageWith(param.imageType, { usage: 'combined', depth: shadows.get(param) ?? false });
}

export function combineParameters(module: Module, _: unknown, report: Reporter): boolean {
  const takers = module.exports.filter(({ params }) => params.some(isHandleParameter));
  for (const fn of takers) combineIn(fn, report);
  return takers.length > 0;
}

export const COMBINE_PARAMETERS: Pass = {
  name: 'combine-parameters',
  requires: inlineRequired((module) => (module.isLibrary ? functionsTaking(module, isSeparate) : [])),
  run: combineParameters,
};
