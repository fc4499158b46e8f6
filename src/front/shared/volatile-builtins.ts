/** The built-in inputs of ray tracing whose values may change while an invocation runs. */
import { type Builtin, isRayStage, type Stage } from '../../ir/interface.js';

/**
 * An accepted intersection shortens the ray. A device may also regroup its subgroups whenever one shader runs another,
 * which only an any-hit shader never does.
 */
export function isVolatileBuiltin(builtin: Builtin, stage: Stage): boolean {
  if (builtin === 'rayTmax') return stage === 'intersection';
  return builtin.startsWith('subgroup') && isRayStage(stage) && stage !== 'any_hit';
}
