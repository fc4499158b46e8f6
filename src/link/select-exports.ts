/**
 * Makes a module a library of the chosen functions, with no entry point.
 *
 *   entry @main { call @f };  export @f;  export @g   =>   export @f
 *
 * No pipeline surrounds a library, so it has no inputs or outputs, and a function that uses one is an error. Resources
 * stay, used or not, so that their bindings do not depend on the choice.
 */
import { overloadNames } from '../interface/overload-names.js';
import type { Module } from '../ir/module.js';
import { type Func, isIo, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { calleesFirst, walkModule } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import type { Diagnostics } from '../source/diagnostics.js';
import { NO_SPAN } from '../source/files.js';
import { nearestName } from '../source/nearest-name.js';

export interface ExportOptions {
  /**
   * A name chooses all its overloads, and one like `noise_vec2f` chooses one. `all` chooses every function but the
   * entry points.
   */
  readonly exports?: 'all' | readonly string[];
  /** Narrows `all` to the functions of the first file, without those that it includes, unless it has none. */
  readonly ownExports?: boolean;
  /** The entry points and their interface stay, and the functions are exported beside them. */
  readonly keepsEntryPoints?: boolean;
}

export function selectExports(module: Module, options: ExportOptions, { diagnostics }: Reporter): boolean {
  const { exports, keepsEntryPoints } = options;
  if (!exports && module.entryPoints.length > 0) return false;
  if (keepsEntryPoints && exports === 'all') return false;
  // A front end that builds only what an entry point reaches, as SPIR-V's does, has marked no exports.
  const offered = module.exports.length > 0 ? module.roots : module.functions;
  module.overloadNames = overloadNames(offered);
  const all = choose(module, offered, exports ?? 'all', diagnostics);
  const chosen = options.ownExports ? ofFirstFile(all, diagnostics) : all;
  module.exports = keepsEntryPoints ? chosen.filter((fn) => !module.isEntry(fn)) : chosen;
  if (keepsEntryPoints) return true;
  if (chosen.length === 0) diagnostics.fatal(NO_SPAN, 'the shader has no function to export');
  module.entryPoints = [];
  const reached = new Set(calleesFirst(chosen));
  module.functions = module.functions.filter((fn) => reached.has(fn));
  refuseInterface(module, diagnostics);
  module.variables = module.variables.filter((variable) => !isIo(variable));
  return true;
}

function choose(module: Module, offered: Func[], wanted: 'all' | readonly string[], diagnostics: Diagnostics): Func[] {
  if (wanted === 'all') return offered.filter((fn) => !module.isEntry(fn));
  const namesOf = (fn: Func): string[] => [fn.name, module.overloadNames.get(fn) ?? fn.name];
  const names = offered.flatMap(namesOf);
  for (const name of wanted.filter((one) => !names.includes(one))) {
    const nearest = nearestName(name, names);
    diagnostics.error(NO_SPAN, `there is no function '${name}' to export`, nearest && `did you mean '${nearest}'?`);
  }
  diagnostics.throwIfFailed();
  return offered.filter((fn) => namesOf(fn).some((name) => wanted.includes(name)));
}

function ofFirstFile(functions: Func[], { sources }: Diagnostics): Func[] {
  const own = functions.filter(({ span }) => span < (sources.files[1]?.base ?? Infinity));
  return own.length > 0 ? own : functions;
}

export function refuseInterface(module: Module, diagnostics: Diagnostics): void {
  const reported = new Set<Variable>();
  walkModule(module, ({ args, span }, fn) => {
    for (const { variable } of args.filter(({ op }) => op === Op.global)) {
      if (!(isIo(variable) || variable.decorations.attachment !== undefined) || reported.has(variable)) continue;
      reported.add(variable);
      const message = `a library has no inputs or outputs, but '${fn.name}' uses '${variable.name}'`;
      diagnostics.error(span, message, 'make it a parameter, or export only other functions');
    }
  });
}

export const SELECT_EXPORTS: Pass<ExportOptions> = { name: 'select-exports', run: selectExports };
