/**
 * Inlines the functions that contain a workgroup barrier, for a target that can only suspend an invocation in its entry
 * point.
 *
 *   @f() { A;  barrier };  call @f   =>   A;  barrier
 */
import { functionsReaching, waitsForWorkgroup } from '../../analysis/effects.js';
import type { Module } from '../../ir/module.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import type { Pass, Reporter } from '../../pass/pass.js';

export function inlineBarriers(module: Module, _: unknown, report: Reporter): boolean {
  const waiting = functionsReaching(module, waitsForWorkgroup);
  return waiting.size > 1 && inlineCalls(module, (callee) => waiting.has(callee), report);
}

export const INLINE_BARRIERS: Pass = { name: 'inline-barriers', run: inlineBarriers };
