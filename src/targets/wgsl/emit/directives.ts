/** The `enable` and `diagnostic` directives that a module needs, and no others. */

import { effectsOf } from '../../../analysis/effects.js';
import { possiblyDivergent, Uniformity } from '../../../analysis/uniformity.js';
import { mustGet } from '../../../ir/collections.js';
import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { Effect } from '../../../ir/opcodes/info.js';
import { isSubgroupOperation } from '../../../ir/opcodes/table.js';
import { someInst } from '../../../ir/walk.js';
import { call, type Expression, word } from '../../text/expression.js';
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

export function enables(features: readonly string[]): Directive[] {
  return features.flatMap((feature) => EXTENSIONS.get(feature) ?? []).map((name) => directive(['enable', name]));
}

/** Turns off the rules that some functions violate. `spelling` is `diagnostic` in a directive, or the attribute. */
export function turnOff(violations: readonly Violation[], spelling: string): Expression[] {
  const rules = [...new Set(violations.map(({ rule }) => rule))].sort();
  return rules.map((rule) => call(spelling, [word('off'), word(rule)]));
}

export interface Violation {
  readonly fn: Func;
  readonly rule: string;
}

/** Finds the derivatives and subgroup operations in divergent control flow, which GLSL allows. */
export function findViolations(module: Module, features: readonly string[]): Violation[] {
  const hasSubgroups = features.includes('subgroups');
  const mayDerive = module.exports.length > 0 || module.entryPoints.some(({ stage }) => stage === 'fragment');
  if (!hasSubgroups && !(mayDerive && DERIVATIVES.some((op) => module.mayHave(op)))) return [];
  const suspects = possiblyDivergent(module, needsNeighbours);
  if (suspects.length === 0 && !hasSubgroups) return [];
  const uniformity = Uniformity.of(module);
  const owners = new Map(module.functions.map((fn) => [fn.body, fn]));
  const ownerOf = ({ region }: Inst): Func => (region.owner ? ownerOf(region.owner) : mustGet(owners, region));
  const violations = suspects
    .filter((inst) => uniformity.isDivergent(inst))
    .map((inst) => ({
      fn: ownerOf(inst),
      rule: isSubgroupOperation(inst) ? 'subgroup_uniformity' : 'derivative_uniformity',
    }));
  const shufflesApart = ({ op, args }: Inst): boolean =>
    [Op.subgroupShuffleXor, Op.subgroupShuffleUp, Op.subgroupShuffleDown].includes(op) && uniformity.varies(args[1]);
  for (const fn of hasSubgroups ? module.functions : [])
    if (someInst(fn.body, shufflesApart)) violations.push({ fn, rule: 'subgroup_uniformity' });
  return violations;
}

function needsNeighbours(inst: Inst): boolean {
  return (effectsOf(inst) & Effect.convergent) !== 0 && inst.op !== Op.barrier && inst.op !== Op.uniformLoad;
}
