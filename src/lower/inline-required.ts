/**
 * Inlines the functions that a lowering cannot work across, such as those that take a pointer into a buffer whose type
 * is about to change. Afterwards each use of such a pointer shows which variable it leads to.
 *
 *   call @f @buffer   =>   the body of @f
 *
 * A lowering puts this pass in its `requires`, with a function that chooses the callees to inline.
 */
import type { Module } from '../ir/module.js';
import type { Func } from '../ir/nodes.js';
import type { Space, Type } from '../ir/types.js';
import { inlineCalls } from '../opt/inline-functions.js';
import type { ProgramPass } from '../pass/pass.js';

type Choice<Options> = (module: Module, options: Options, program: readonly Module[]) => Iterable<Func>;

export function inlineRequired<Options = unknown>(choose: Choice<Options>): ProgramPass<Options> {
  return {
    name: 'inline-required',
    runOnProgram(modules, options, report) {
      let changed = false;
      for (const module of modules) {
        if (module.functions.length === 1) continue;
        const callees = new Set(choose(module, options, modules));
        if (callees.size > 0) changed = inlineCalls(module, (callee) => callees.has(callee), report) || changed;
      }
      return changed;
    },
  };
}

export function functionsTaking({ functions }: Module, test: (type: Type) => boolean): Func[] {
  return functions.filter(({ params }) => params.some(({ type }) => test(type)));
}

export function takingPointersInto(...spaces: Space[]): (module: Module) => Func[] {
  return (module) => functionsTaking(module, (type) => type.kind === 'pointer' && spaces.includes(type.space));
}
