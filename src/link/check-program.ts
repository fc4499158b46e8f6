/** Reports GLSL's link errors between stages. The front end reports those among the shaders of one stage. */
import { aShader, isRayStage, type Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';
import { checkUniforms } from './check-uniforms.js';
import { checkVaryings } from './check-varyings.js';
import type { LinkOptions } from './options.js';

/** The ray tracing stages are not listed, and so sort first. */
const STAGE_ORDER: readonly Stage[] = [
  'vertex',
  'tess_control',
  'tess_evaluation',
  'geometry',
  'task',
  'mesh',
  'fragment',
  'compute',
];

export function inStageOrder(modules: readonly Module[]): readonly Module[] {
  if (modules.length === 1) return modules;
  return modules.toSorted((a, b) => STAGE_ORDER.indexOf(a.stage) - STAGE_ORDER.indexOf(b.stage));
}

export function checkProgram(modules: readonly Module[], options: LinkOptions, { diagnostics }: Reporter): boolean {
  if (modules.length <= 1 && !options.program) return false;
  const [first] = modules;
  for (const [i, module] of modules.entries()) {
    const message = stageError(module, modules[i - 1], modules[i + 1]) ?? versionError(first, module);
    if (message) diagnostics.fatal(module.entry.span, message);
    if (i > 0) checkVaryings(modules[i - 1], module, diagnostics);
  }
  checkUniforms(modules, options, diagnostics);
  const hasPosition = first.variables.some(
    ({ decorations }) => decorations.builtin === 'position' && decorations.referenced,
  );
  if (first.stage === 'vertex' && first.rules.requiresPosition && !hasPosition) {
    diagnostics.error(first.entry.span, "before GLSL 1.40, a vertex shader must write 'gl_Position'");
  }
  return false;
}

function stageError({ stage }: Module, previous: Module | undefined, next: Module | undefined): string | undefined {
  if (previous?.stage === stage) return `a program has only one ${stage} stage`;
  if (previous && stage === 'compute') return 'a compute shader cannot be linked with other stages';
  if (next && isRayStage(stage)) return `${aShader(stage)} cannot be linked with other stages`;
  if (previous && (stage === 'task' || stage === 'mesh') && previous.stage !== 'task')
    return `${aShader(stage)} cannot be linked with ${aShader(previous.stage)}`;
  if (stage === 'task' && next?.stage !== 'mesh') return 'a task shader needs a mesh shader';
  if (!previous && (stage === 'geometry' || stage.startsWith('tess'))) return `${aShader(stage)} needs a vertex shader`;
  if (stage === 'tess_control' && next?.stage !== 'tess_evaluation')
    return `${aShader(stage)} needs a tess_evaluation shader`;
  return undefined;
}

function versionError(a: Module, b: Module): string | undefined {
  const [first, second] = [a.rules.family, b.rules.family];
  if (!first || !second) return undefined;
  if (first.name !== second.name) return `${[first.name, second.name].sort().join(' and ')} cannot be linked together`;
  if (first.version === second.version) return undefined;
  return `the ${a.stage} shader has #version ${first.version} and the ${b.stage} shader ${second.version}: in ${first.name} they must be the same`;
}

export const CHECK_PROGRAM: ProgramPass<LinkOptions> = { name: 'check-program', runOnProgram: checkProgram };
