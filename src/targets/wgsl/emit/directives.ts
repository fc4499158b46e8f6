/** The `enable` and `diagnostic` directives that a module needs, and no others. */

import { effectsOf } from '../../../analysis/effects.js';
import { possiblyDivergent, Uniformity } from '../../../analysis/uniformity.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { Effect } from '../../../ir/opcodes/info.js';
import { isSubgroupOperation } from '../../../ir/opcodes/table.js';
import { someInst } from '../../../ir/walk.js';
import { call, word } from '../../text/expression.js';
import { type Directive, directive } from '../../text/tree.js';

/** WGSL's extension for each of WebGPU's features that has one. */
const EXTENSIONS = new Map([
  ['shader-f16', 'f16'],
  ['subgroups', 'subgroups'],
  ['clip-distances', 'clip_distances'],
  ['dual-source-blending', 'dual_source_blending'],
  ['atomic-vec2u-min-max', 'atomic_vec2u_min_max'],
  ['subgroup-size-control', 'subgroup_size_control'],
  ['primitive-index', 'primitive_index'],
]);

const DERIVATIVES = [Op.sample, Op.ddx, Op.ddy, Op.fwidth];

export function directives(module: Module, features: readonly string[]): Directive[] {
  const extensions = features.flatMap((feature) => EXTENSIONS.get(feature) ?? []);
  return [
    ...extensions.map((name) => directive(['enable', name])),
    ...violatedRules(module, extensions.includes('subgroups')).map((rule) =>
      directive([call('diagnostic', [word('off'), word(rule)])]),
    ),
  ];
}

/** The diagnostic rules to turn off. GLSL allows derivatives and subgroup operations in divergent control flow. */
function violatedRules(module: Module, hasSubgroups: boolean): string[] {
  const mayDerive = module.exports.length > 0 || module.entryPoints.some(({ stage }) => stage === 'fragment');
  if (!hasSubgroups && !(mayDerive && DERIVATIVES.some((op) => module.mayHave(op)))) return [];
  const suspects = possiblyDivergent(module, needsNeighbours);
  if (suspects.length === 0 && !hasSubgroups) return [];
  const uniformity = Uniformity.of(module);
  const violations = suspects.filter((inst) => uniformity.isDivergent(inst));
  const rules = violations.map((inst) => (isSubgroupOperation(inst) ? 'subgroup_uniformity' : 'derivative_uniformity'));
  const shufflesApart = ({ op, args }: Inst): boolean =>
    [Op.subgroupShuffleXor, Op.subgroupShuffleUp, Op.subgroupShuffleDown].includes(op) && uniformity.varies(args[1]);
  if (hasSubgroups && module.functions.some(({ body }) => someInst(body, shufflesApart)))
    rules.push('subgroup_uniformity');
  return [...new Set(rules)].sort();
}

function needsNeighbours(inst: Inst): boolean {
  return (effectsOf(inst) & Effect.convergent) !== 0 && inst.op !== Op.barrier && inst.op !== Op.uniformLoad;
}
