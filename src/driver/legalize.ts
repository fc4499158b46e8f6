/** Takes the front ends' modules, one shader or the stages of a program, through their target's passes. */

import { CHECK_INTRINSICS } from '../features/check-intrinsics.js';
import { CHECK_STAGE } from '../features/check-stage.js';
import { CHECK_SUPPORT } from '../features/check-support.js';
import type { Module } from '../ir/module.js';
import { CHECK_PROGRAM, inStageOrder } from '../link/check-program.js';
import { CHECK_SPECIALIZATION } from '../link/check-specialization.js';
import { SELECT_ENTRY_POINT } from '../link/select-entry-point.js';
import { SELECT_EXPORTS } from '../link/select-exports.js';
import { SIGNATURE_TO_GLOBALS } from '../lower/io/signature-to-globals.js';
import { checkForms } from '../pass/forms.js';
import { createRunner, type Runner } from '../pass/runner.js';
import { type DeclaredInterface, noteInterface, reflectProgram } from '../reflect/reflect.js';
import type { Reflection } from '../reflect/reflection.js';
import type { Context, SchedulePoint } from '../targets/target.js';

/** Leaves each module with the chosen exports, or with one entry point whose inputs and outputs are globals. */
export function selectCode(run: Runner, context: Context): void {
  run(SELECT_EXPORTS, context);
  run(SELECT_ENTRY_POINT, context);
  run(SIGNATURE_TO_GLOBALS);
}

export type Selection = typeof selectCode;

/** Rewrites the modules into a form that the target's emitter can print, and returns the reflection of each. */
export function legalize(modules: readonly Module[], context: Context): Reflection[] {
  return legalizeWith(modules, context, selectCode);
}

/** Like `legalize`. A GLSL shader with a `main` needs no `select`, so a bundle that compiles only those can lack it. */
export function legalizeWith(modules: readonly Module[], context: Context, select?: Selection): Reflection[] {
  const overrides = modules.map((module) => [...module.overrides.keys()]);
  let declared: DeclaredInterface[] = [];
  const onInterface = (): void => {
    declared = modules.map((module, i) => noteInterface(module, overrides[i]));
  };
  runAllPasses(createRunner(inStageOrder(modules), context, context.afterPass), context, onInterface, select);
  if (context.afterPass) checkForms(modules, context.target.needs ?? [], `the emitter for ${context.targetName}`);
  const reflections = reflectProgram(declared, (module) =>
    Object.assign({}, context.target.reflect?.(module, context), module.isLibrary ? reflectLibrary(module) : undefined),
  );
  for (const [i, reflection] of reflections.entries())
    context.target.completeReflection?.(reflection, modules[i], context);
  return reflections;
}

export function reflectLibrary({ exports }: Module): Partial<Reflection> {
  return { entryPoint: '', exports: exports.map(({ name }) => name), workgroupSize: undefined };
}

export function runAllPasses(run: Runner, context: Context, onInterface: () => void, select?: Selection): void {
  select?.(run, context);
  run(CHECK_PROGRAM, context);
  run(CHECK_SPECIALIZATION, context);
  const { target, capabilities } = context;
  run(CHECK_STAGE, capabilities);
  withUserPasses(run, context, (extended) => {
    target.legalize(run, extended, {
      noteInterface: () => {
        // A user's target need not call the optimizer.
        extended.onOptimized?.();
        onInterface();
      },
      check: () => run(CHECK_SUPPORT, { capabilities, table: target.check ?? {} }),
    });
    run(CHECK_INTRINSICS, target.intrinsics);
  });
}

/** Runs a schedule, and the user's passes for each point the first time that the schedule gets there. */
export function withUserPasses(run: Runner, context: Context, schedule: (context: Context) => void): void {
  let waiting = context.passes ?? [];
  const reach = (point: SchedulePoint): void => {
    for (const { at, descriptor } of waiting) if (at === point) run(descriptor, context);
    waiting = waiting.filter(({ at }) => at !== point);
  };
  reach('start');
  schedule(context.passes ? { ...context, onOptimized: () => reach('optimized') } : context);
  reach('end');
}
