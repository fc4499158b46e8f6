/**
 * The operands that say how an access or a barrier is shared. In GLSL's memory model, a variable is decorated as
 * coherent or volatile. In the Vulkan memory model those decorations are banned, and each access says so itself.
 */

import { declaredSharing, referentOf } from '../../../ir/addresses.js';
import { hasWorkgroup, sharesOutputs } from '../../../ir/interface.js';
import { type Inst, rootOf } from '../../../ir/nodes.js';
import { AccessHint, Barrier, Op, Reach, Sharing } from '../../../ir/op.js';
import { isSharedSpace } from '../../../ir/types.js';
import {
  ImageOperandBit,
  MemoryAccess,
  MemorySemantics,
  Scope,
  Spv,
  SpvCapability,
} from '../../../spirv/enums.generated.js';
import { alignmentOf } from './addresses.js';
import type { Code } from './code.js';
import type { Instruction } from './words.js';

export type Direction = 'read' | 'write';

/** The image operand `Nontemporal` came with SPIR-V 1.6. */
const FIRST_WITH_NONTEMPORAL_TEXELS = 6;

const SCOPES: Record<Reach, Scope> = {
  [Reach.unstated]: Scope.QueueFamily,
  [Reach.invocation]: Scope.Invocation,
  [Reach.subgroup]: Scope.Subgroup,
  [Reach.workgroup]: Scope.Workgroup,
  [Reach.queueFamily]: Scope.QueueFamily,
  [Reach.device]: Scope.Device,
};

/** How the memory that a pointer, a texel pointer or an image leads to is shared, as a `Sharing`. */
function sharingOf(value: Inst): number {
  const root = rootOf(value);
  if (root.op === Op.dereference) return root.imm % Sharing.restrict;
  if (root.op === Op.texelPointer || root.op === Op.load) return sharingOf(root.args[0]);
  const declared = root.op === Op.global ? declaredSharing(root.variable.decorations) : 0;
  const isWorkgroup = root.type.kind === 'pointer' && root.space === 'workgroup';
  return isWorkgroup ? Reach.workgroup | (declared & Sharing.volatile) : declared;
}

function scopeId({ module, sections, types }: Code, wanted: Reach): number {
  // Subgroups come with SPIR-V 1.3, and a wider scope is always right.
  const reach = wanted === Reach.subgroup && sections.minor < 3 ? Reach.workgroup : wanted;
  const hasGroup = hasWorkgroup(module.stage) || (module.stage === 'tess_control' && sections.hasVulkanModel);
  let scope = SCOPES[reach === Reach.workgroup && !hasGroup ? Reach.queueFamily : reach];
  if (!sections.hasVulkanModel) scope = scope === Scope.QueueFamily ? Scope.Device : scope;
  else if (scope === Scope.Device) sections.require(SpvCapability.VulkanMemoryModelDeviceScope);
  if (scope === Scope.Subgroup) sections.require(SpvCapability.GroupNonUniform);
  return types.uint(scope);
}

function isInNontemporalMember(pointer: Inst): boolean {
  for (let step = pointer; step.op === Op.access; step = step.args[0]) {
    const { pointee } = step.args[0];
    if (pointee.kind === 'struct' && pointee.members[step.args[1].number].nontemporal) return true;
  }
  return false;
}

/** The memory operands of an instruction that reads or writes through a pointer. `hints` is an `AccessHint`. */
export function memoryOperands(code: Code, pointer: Inst, direction: Direction, hints = 0): number[] {
  const { space } = pointer;
  const words = [hints & AccessHint.nontemporal || isInNontemporalMember(pointer) ? MemoryAccess.Nontemporal : 0];
  if (space === 'physical') {
    words[0] |= MemoryAccess.Aligned;
    words.push(Math.max(alignmentOf(pointer), hints & AccessHint.alignment));
  }
  if (code.sections.hasVulkanModel) {
    const sharing = sharingOf(pointer);
    const reach = isSharedSpace(space) && space !== 'taskPayload' ? sharing & Sharing.reach : Reach.unstated;
    if (sharing & Sharing.volatile) words[0] |= MemoryAccess.Volatile;
    if (reach >= Reach.invocation) words[0] |= MemoryAccess.NonPrivatePointer;
    if (reach > Reach.invocation) {
      words[0] |= direction === 'read' ? MemoryAccess.MakePointerVisible : MemoryAccess.MakePointerAvailable;
      words.push(scopeId(code, reach));
    }
  } else if (needsVolatileOperand(pointer)) words[0] |= MemoryAccess.Volatile;
  return words[0] ? words : [];
}

/**
 * Whether an access in GLSL's memory model asks for more than any decoration says. Workgroup memory has none. Of a
 * buffer reference only the type can be coherent, so any other coherent access through one must be volatile.
 */
function needsVolatileOperand(pointer: Inst): boolean {
  const { space } = pointer;
  if (space !== 'physical') return space === 'workgroup' && (sharingOf(pointer) & Sharing.volatile) !== 0;
  const sharing = sharingOf(pointer);
  const { coherent, volatile } = referentOf(rootOf(pointer).args[0].type).decorations;
  return sharing & Sharing.volatile ? !volatile : sharing !== 0 && !coherent;
}

/** The image operands that say how a storage image is accessed: their mask, and then the scope if there is one. */
export function texelOperands(code: Code, image: Inst, direction: Direction): number[] {
  const { sections } = code;
  const root = image.op === Op.load ? rootOf(image.args[0]) : image;
  const isNontemporal = root.op === Op.global && root.variable.decorations.nontemporal;
  let mask = isNontemporal && sections.minor >= FIRST_WITH_NONTEMPORAL_TEXELS ? ImageOperandBit.Nontemporal : 0;
  if (!sections.hasVulkanModel || image.imageType.usage !== 'storage') return [mask];
  const sharing = sharingOf(image);
  const reach = sharing & Sharing.reach;
  if (sharing & Sharing.volatile) mask |= ImageOperandBit.VolatileTexel;
  if (reach >= Reach.invocation) mask |= ImageOperandBit.NonPrivateTexel;
  if (reach <= Reach.invocation) return [mask];
  mask |= direction === 'read' ? ImageOperandBit.MakeTexelVisible : ImageOperandBit.MakeTexelAvailable;
  return [mask, scopeId(code, reach)];
}

/** The scope and the semantics of an atomic. The IR's atomics order nothing but themselves. */
export function atomicOrdering(code: Code, { imm, args: [pointer] }: Inst): [scope: number, semantics: number] {
  const reach =
    imm & Sharing.reach ||
    (pointer.space === 'workgroup' || pointer.space === 'taskPayload' ? Reach.workgroup : Reach.queueFamily);
  const isVolatile = code.sections.hasVulkanModel && (imm | sharingOf(pointer)) & Sharing.volatile;
  return [scopeId(code, reach), code.types.uint(isVolatile ? MemorySemantics.Volatile : MemorySemantics.Relaxed)];
}

function orderedMemory({ module: { stage }, sections }: Code, bits: number): number {
  const ordersOutputs = bits & Barrier.outputMemory || (sharesOutputs(stage) && bits & Barrier.waitWorkgroup);
  return (
    (bits & Barrier.workgroupMemory && hasWorkgroup(stage) ? MemorySemantics.WorkgroupMemory : 0) |
    (bits & Barrier.bufferMemory ? MemorySemantics.UniformMemory : 0) |
    (bits & Barrier.imageMemory ? MemorySemantics.ImageMemory : 0) |
    (ordersOutputs && sections.hasVulkanModel ? MemorySemantics.OutputMemory : 0)
  );
}

function orderOf({ sections }: Code, bits: number): number {
  if (!sections.hasVulkanModel) return MemorySemantics.AcquireRelease;
  const releases = bits & Barrier.onlyAcquires ? 0 : MemorySemantics.Release;
  const acquires = bits & Barrier.onlyReleases ? 0 : MemorySemantics.Acquire;
  return (
    (releases && acquires ? MemorySemantics.AcquireRelease : releases | acquires) |
    (releases && bits & Barrier.makesAvailable ? MemorySemantics.MakeAvailable : 0) |
    (acquires && bits & Barrier.makesVisible ? MemorySemantics.MakeVisible : 0)
  );
}

/** The instruction for a set of `Barrier` bits, or 0 if they ask for nothing in this stage. */
export function barrier(code: Code, bits: number): Instruction | number {
  const { types, sections } = code;
  const stated: Reach = Math.floor(bits / Barrier.reach);
  // An invocation sees its own accesses in order anyway.
  const memory = stated === Reach.invocation ? 0 : orderedMemory(code, bits);
  const waiting = bits & Barrier.waitWorkgroup ? Scope.Workgroup : bits & Barrier.waitSubgroup ? Scope.Subgroup : 0;
  if (!waiting && !memory) return 0;
  if (waiting === Scope.Subgroup) sections.require(SpvCapability.GroupNonUniform);
  const isWide = memory & (MemorySemantics.UniformMemory | MemorySemantics.ImageMemory);
  const implied = waiting === Scope.Subgroup ? Reach.subgroup : isWide ? Reach.queueFamily : Reach.workgroup;
  const scope = scopeId(code, memory ? stated || implied : Reach.invocation);
  const ordering = [scope, types.uint(memory && memory | orderOf(code, bits))];
  return waiting ? [Spv.ControlBarrier, types.uint(waiting), ...ordering] : [Spv.MemoryBarrier, ...ordering];
}
