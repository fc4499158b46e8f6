/**
 * Turns push constants into loose uniforms, one for each member, so that two stages may declare different members.
 *
 *   layout(push_constant) uniform Draw { mat4 model; } draw;   =>   uniform mat4 draw_model;
 *
 * WebGPU's immediates stay together, since the application has them only as bytes, which a uniform block can take.
 */

import { Builder } from '../../ir/builder.js';
import { partLayout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { asStruct } from '../../ir/type-queries.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { retypePaths } from './retype.js';

export function scatterPushConstants(module: Module): boolean {
  if (module.rules.followsWebGpu) return false;
  const blocks = module.variables.filter(({ space }) => space === 'push');
  for (const block of blocks) scatter(block, module);
  return blocks.length > 0;
}

function scatter(block: Variable, module: Module): void {
  const taken = new Set(module.variables.map(({ name }) => name));
  let stem = block.decorations.anonymous ? '' : `${block.name}_`;
  while (stem && asStruct(block.type).members.some(({ name }) => taken.has(stem + name))) stem += 'push_';
  // The offset tells apart members of two stages that have the same name but are different.
  const members = asStruct(block.type).members.map(({ name, type, precision }, i) => {
    const { offset } = partLayout(block.layout, i);
    return module.addVariable(stem + name, 'uniform', type, { precision, offset }, block.span).pointer;
  });
  const b = new Builder(module);
  walkModule(module, (inst) => {
    if (inst.args[0] !== block.pointer) return;
    b.at(inst);
    const loadAll = (): Inst[] => members.map((member) => b.load(member));
    inst.replaceWith(inst.op === Op.access ? members[inst.args[1].number] : b.construct(block.type, loadAll()));
  });
  module.variables.splice(module.variables.indexOf(block), 1);
  retypePaths(module);
}

export const SCATTER_PUSH_CONSTANTS: Pass = {
  name: 'scatter-push-constants',
  requires: inlineRequired(takingPointersInto('push')),
  run: scatterPushConstants,
};
