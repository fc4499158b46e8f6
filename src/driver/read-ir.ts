/** The front ends for what is IR already: its text form, and modules from `tepui/ir`. Neither is trusted to be valid. */
import { cloneModule } from '../ir/clone.js';
import { Module } from '../ir/module.js';
import { parseModule } from '../ir/parse.js';
import type * as Public from '../ir/public.js';
import { InvalidIr, validate } from '../ir/validate.js';
import { resolveAll } from '../ir/walk.js';
import { SELECT_ENTRY_POINT } from '../link/select-entry-point.js';
import { Diagnostics } from '../source/diagnostics.js';
import type { Context } from '../targets/target.js';
import { OptionError } from './options.js';
import { type FrontEnd, type FrontEndOptions, isText, type TextSource } from './sources.js';

export function moduleOfThisCopy(module: Public.Module): Module {
  if (module instanceof Module) return module;
  throw new OptionError('this module is from another copy of tepui: check that only one version is installed');
}

/** Reports invalid IR as an error in the shader, at the instruction's place in the source. */
export function requireValid(module: Module, diagnostics: Diagnostics): Module {
  try {
    validate(module);
  } catch (error) {
    if (error instanceof InvalidIr) diagnostics.fatal(error.span, `invalid IR: ${error.message}`);
    throw error;
  }
  return module;
}

export function parseValidModule({ name, text }: TextSource, diagnostics: Diagnostics): Module {
  return requireValid(parseModule(text, diagnostics, name), diagnostics);
}

export const readIrText: FrontEnd = ([source, ...others], options, context) => {
  if (!isText(source) || others.length > 0) throw new OptionError('an IR module must be the only shader of its stage');
  const entryPoint = source.entryPoint ?? options.entryPoint;
  return withOptions(parseValidModule(source, context.diagnostics), { ...options, entryPoint }, context);
};

/** Copies a user's module, which the compilation must not change, and takes over its source files. */
export function copyModule(given: Public.Module, options: FrontEndOptions, context: Context): Module {
  const original = moduleOfThisCopy(given);
  for (const { body } of original.functions) resolveAll(body);
  requireValid(original, new Diagnostics(original.sources));
  const shift = original.sources ? context.diagnostics.sources.append(original.sources) : 0;
  return withOptions(cloneModule(original, shift), options, context);
}

/** Does what the other front ends do for the options that choose an entry point and specialize it. */
function withOptions(module: Module, options: FrontEndOptions, context: Context): Module {
  const { stage, entryPoint, specialization = {}, exports } = options;
  const late = Object.keys(specialization).find((key) => !module.specialized.has(key));
  if (late !== undefined)
    throw new OptionError(`IR cannot be specialized, so give '${late}' its value when the source is read`);
  const isSole = module.entryPoints.length === 1 && module.stage === stage;
  if (stage && !isSole && !exports) SELECT_ENTRY_POINT.run(module, { stage, entryPoint }, context);
  return module;
}
