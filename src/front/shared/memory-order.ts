/** Turns the scopes and the semantics of GLSL and SPIR-V into the IR's barriers and atomics. */

import type { Builder } from '../../ir/builder.js';
import { type Decorations, hasWorkgroup } from '../../ir/interface.js';
import type { Inst } from '../../ir/nodes.js';
import { Barrier, Op, Reach, Sharing } from '../../ir/op.js';
import { VOID } from '../../ir/types.js';

/** The constants of GL_KHR_memory_scope_semantics, which are SPIR-V's. */
export const SCOPES = { Device: 1, Workgroup: 2, Subgroup: 3, Invocation: 4, QueueFamily: 5 };
export const STORAGE_SEMANTICS = { None: 0, Buffer: 0x40, Shared: 0x100, Image: 0x800, Output: 0x1000 };
export const SEMANTICS = {
  Relaxed: 0,
  Acquire: 2,
  Release: 4,
  AcquireRelease: 8,
  MakeAvailable: 0x2000,
  MakeVisible: 0x4000,
  Volatile: 0x8000,
};

/** These semantics are SPIR-V's alone. */
const SEQUENTIALLY_CONSISTENT = 0x10;
const COUNTER_MEMORY = 0x400;

const BOTH_WAYS = SEMANTICS.AcquireRelease | SEQUENTIALLY_CONSISTENT;

const BARRIER_BITS: readonly (readonly [semantics: number, bit: Barrier])[] = [
  [STORAGE_SEMANTICS.Shared, Barrier.workgroupMemory],
  [STORAGE_SEMANTICS.Buffer | COUNTER_MEMORY, Barrier.bufferMemory],
  [STORAGE_SEMANTICS.Image, Barrier.imageMemory],
  [STORAGE_SEMANTICS.Output, Barrier.outputMemory],
  [SEMANTICS.MakeAvailable, Barrier.makesAvailable],
  [SEMANTICS.MakeVisible, Barrier.makesVisible],
];

export const ALL_MEMORY = Barrier.workgroupMemory | Barrier.bufferMemory | Barrier.imageMemory;

/** The scope of a chain of shader calls lies within the queue family. */
export function reachOf(scope: number): Reach {
  return [Reach.device, Reach.device, Reach.workgroup, Reach.subgroup, Reach.invocation][scope] ?? Reach.queueFamily;
}

/** Shares a variable at least as widely as one use of it asks for. */
export function makeCoherent(decorations: Decorations, reach: Reach, isVolatile: boolean): void {
  decorations.reach = Math.max(reach, decorations.coherent ? (decorations.reach ?? Reach.queueFamily) : reach);
  decorations.coherent = true;
  if (isVolatile) decorations.volatile = true;
}

export function waitOf(scope: number): number {
  return scope === SCOPES.Invocation ? 0 : scope === SCOPES.Subgroup ? Barrier.waitSubgroup : Barrier.waitWorkgroup;
}

/** The `Barrier` bits that say which memory is ordered, how, and for which invocations. */
export function orderOf(scope: number, semantics: number): number {
  const order = semantics & (SEMANTICS.Acquire | SEMANTICS.Release | BOTH_WAYS);
  let bits =
    order === SEMANTICS.Acquire ? Barrier.onlyAcquires : order === SEMANTICS.Release ? Barrier.onlyReleases : 0;
  for (const [mask, bit] of BARRIER_BITS) if (semantics & mask) bits |= bit;
  return bits | (reachOf(scope) * Barrier.reach);
}

/** Emits a barrier, unless it would neither wait nor order memory. Not every stage has workgroup memory. */
export function barrier(b: Builder, bits: number): Inst {
  const kept = hasWorkgroup(b.module.stage) ? bits : bits & ~Barrier.workgroupMemory;
  const hasEffect = kept & (Barrier.waitWorkgroup | Barrier.waitSubgroup | ALL_MEMORY | Barrier.outputMemory);
  return hasEffect ? b.opWith(Op.barrier, kept, []) : b.module.undef(VOID);
}

/**
 * The IR's atomics are relaxed, so a release becomes a fence before, and an acquire a fence after. A fence synchronizes
 * through an atomic only if it orders that atomic's own kind of memory too. `build` gets the atomic's `Sharing`.
 */
export function orderedAtomic(
  b: Builder,
  { space }: Inst,
  scope: number,
  semantics: number,
  build: (sharing: number) => Inst,
): Inst {
  const own =
    space === 'workgroup' || space === 'taskPayload'
      ? Barrier.workgroupMemory
      : space === 'texel'
        ? Barrier.imageMemory
        : Barrier.bufferMemory;
  const stated = orderOf(scope, semantics) & ~(Barrier.onlyAcquires | Barrier.onlyReleases);
  const ordered = stated & ALL_MEMORY ? stated | own : stated;
  if (semantics & (SEMANTICS.Release | BOTH_WAYS)) barrier(b, ordered | Barrier.onlyReleases);
  const result = build(reachOf(scope) | (semantics & SEMANTICS.Volatile ? Sharing.volatile : 0));
  if (semantics & (SEMANTICS.Acquire | BOTH_WAYS)) barrier(b, ordered | Barrier.onlyAcquires);
  return result;
}
