/**
 * The passes that leave the WebAssembly emitter only 32-bit numbers in plain buffers, and few operations on them. The
 * last of them wait, in a module with images, until it is known what those are bound to.
 */

import { CHECK_SUPPORT } from '../../features/check-support.js';
import { holdsHandles } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import { INLINE_BARRIERS } from '../../lower/control/inline-barriers.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../../lower/control/leave-loops-after-discard.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../../lower/resources/inline-resource-arguments.js';
import type { HandleStates } from '../../lower/software/lower-images.js';
import { createRunner, type Runner } from '../../pass/runner.js';
import { finishForCpu, lowerForCpu } from '../cpu-schedule.js';
import type { Context, Milestones } from '../target.js';

export const hasImages = ({ variables }: Module): boolean => variables.some(({ type }) => holdsHandles(type));

export function legalize(run: Runner, context: Context, milestones: Milestones): void {
  lowerForCpu(run, context, milestones, { early: INLINE_RESOURCE_ARGUMENTS, late: LEAVE_LOOPS_AFTER_DISCARD });
  run.perModule(
    (run) => finishForCpu(run, context),
    (module) => !hasImages(module),
  );
  const capabilities = { ...context.capabilities, imageUnits: true, transcendentals: true, pack2x16: true };
  run(CHECK_SUPPORT, { capabilities, table: {} });
  // A kernel suspends its invocations at a barrier, which it can do only in the entry point.
  run(INLINE_BARRIERS);
}

/** Finishes a legalized module that has images, for one state of those. */
export function specialize(module: Module, states: HandleStates, context: Context): void {
  finishForCpu(createRunner([module], context, context.afterPass), context, states);
}
