/**
 * Holds the operands that have turned out to be constants to the rules that SPIR-V has for those. A mesh may not exceed
 * its declared sizes, and some ray flags need a capability, also where the author wrote them as numbers.
 */
import type { Module } from '../../ir/module.js';
import { type Inst, isIntrinsic } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

/** The flags that skip triangles and that skip boxes. */
const CULLING_FLAGS = 0x300;
const MICROMAP_FLAG = 0x400;

const numberOf = (value: Inst | undefined): number => (value?.op === Op.constant ? value.number : 0);

function rayFlagsOf(inst: Inst): Inst | undefined {
  if (isIntrinsic(inst, 'traceRay')) return inst.args[1];
  return isIntrinsic(inst, 'rayQueryInitialize') ? inst.args[2] : undefined;
}

function checkMeshCounts({ args, span }: Inst, { modes }: Module, { diagnostics }: Reporter): void {
  const limits = [modes.outputVertices ?? 0, modes.outputPrimitives ?? 0];
  for (const [i, what] of ['vertices', 'primitives'].entries()) {
    const count = numberOf(args[i]);
    if (count > limits[i]) diagnostics.error(span, `the mesh has ${count} ${what}, but max_${what} is ${limits[i]}`);
  }
}

export function checkRayAndMeshConstants(module: Module, _: unknown, report: Reporter): boolean {
  if (!module.mayUseExtensions || !module.mayHave(Op.intrinsic)) return false;
  let flags = 0;
  walkModule(module, (inst) => {
    flags |= numberOf(rayFlagsOf(inst));
    if (isIntrinsic(inst, 'setMeshOutputs')) checkMeshCounts(inst, module, report);
  });
  if (flags & CULLING_FLAGS) module.modes.primitiveCulling = true;
  if (flags & MICROMAP_FLAG) module.modes.opacityMicromaps = true;
  return (flags & (CULLING_FLAGS | MICROMAP_FLAG)) !== 0;
}

export const CHECK_RAY_AND_MESH_CONSTANTS: Pass = {
  name: 'check-ray-and-mesh-constants',
  run: checkRayAndMeshConstants,
};
