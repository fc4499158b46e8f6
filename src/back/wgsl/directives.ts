/** The `enable` and `diagnostic` directives that a module needs, and no others. */
import { effectsOf } from '../../analysis/effects.js';
import { Uniformity } from '../../analysis/uniformity.js';
import type { Module } from '../../ir/module.js';
import { enclosing, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { Effect } from '../../ir/opcodes/info.js';
import { isSubgroupOperation } from '../../ir/opcodes/table.js';
import { walkModule } from '../../ir/walk.js';
import { requiredFeatures } from '../../target/features.js';

/** WGSL's extension for each of WebGPU's features that has one. */
const EXTENSIONS = new Map([
  ['shader-f16', 'f16'],
  ['subgroups', 'subgroups'],
  ['clip-distances', 'clip_distances'],
  ['dual-source-blending', 'dual_source_blending'],
  ['primitive-index', 'primitive_index'],
]);

export function directives(module: Module): string[] {
  const extensions = requiredFeatures(module).flatMap((feature) => EXTENSIONS.get(feature) ?? []);
  return [
    ...extensions.map((name) => `enable ${name};`),
    ...violatedRules(module, extensions.includes('subgroups')).map((rule) => `diagnostic(off, ${rule});`),
  ];
}

/** GLSL lets derivatives and subgroup operations stand in divergent control flow, which WGSL refuses unless told not to. */
function violatedRules(module: Module, hasSubgroups: boolean): string[] {
  if (module.stage !== 'fragment' && !hasSubgroups) return [];
  const suspects: Inst[] = [];
  let mayHaveDiverged = false;
  walkModule(module, (inst, fn) => {
    mayHaveDiverged ||= inst.op === Op.return && enclosing(inst) !== null;
    if (!(effectsOf(inst) & Effect.convergent) || inst.op === Op.barrier || inst.op === Op.uniformLoad) return;
    if (mayHaveDiverged || fn !== module.entry || enclosing(inst) || isSubgroupOperation(inst.op)) suspects.push(inst);
  });
  if (suspects.length === 0) return [];
  const uniformity = new Uniformity(module);
  const needsUniformOperand = ({ op }: Inst): boolean => op >= Op.subgroupShuffleXor && op <= Op.subgroupShuffleDown;
  const violations = suspects.filter(
    (inst) => uniformity.isDivergent(inst) || (needsUniformOperand(inst) && uniformity.varies(inst.args[1])),
  );
  const rules = violations.map(({ op }) => (isSubgroupOperation(op) ? 'subgroup_uniformity' : 'derivative_uniformity'));
  return [...new Set(rules)].sort();
}
