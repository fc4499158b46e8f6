/** Refuses a shader of a stage that the target lacks, before any pass works on it. */

import type { Module } from '../ir/module.js';
import type { Pass, Reporter } from '../pass/pass.js';
import type { Capabilities, Capability } from './capabilities.js';
import { stageNeed } from './needs.js';

export const STAGE_WORDS = {
  compute: 'compute shaders',
  geometry: 'geometry shaders',
  tessellation: 'tessellation shaders',
  meshShading: 'task and mesh shaders',
  rayTracing: 'ray tracing shaders',
} satisfies Partial<Record<Capability, string>>;

export function checkStage(
  { stage, span, isLibrary }: Module,
  has: Capabilities,
  { diagnostics, targetName }: Reporter,
): boolean {
  const capability = stage === 'compute' ? stage : stageNeed(stage);
  if (capability && !isLibrary && !has[capability])
    diagnostics.fatal(
      span,
      `${targetName} has no ${STAGE_WORDS[capability]}`,
      `they need the capability ${capability}`,
    );
  return false;
}

export const CHECK_STAGE: Pass<Capabilities> = { name: 'check-stage', run: checkStage };
