/** Prints a module with any number of entry points, which share its functions. */

import type { Module } from '../../../ir/module.js';
import type { Context, Emitted } from '../../target.js';
import { LimitCheck } from '../../text/limits.js';
import { Placement } from '../../text/placement.js';
import { render } from '../../text/style.js';
import { sections } from '../../text/tree.js';
import { assemble } from '../emit/assemble.js';
import { LIMITS } from '../emit/index.js';
import { WgslRenderer } from '../emit/render.js';
import { isResource, ModuleDeclarations, type ModuleStyle } from './declarations.js';
import { ModuleFunction } from './function.js';

export interface PrintedModule {
  readonly emitted: Emitted<string>;
  /** A name of the interface is also that of a built-in, so the code is invalid if it needs that built-in. */
  readonly hidesBuiltins: boolean;
  /** A built-in that the code calls, and that an exported function hides. */
  readonly misdirected: string | undefined;
}

export function printModule(module: Module, features: string[], context: Context, style: ModuleStyle): PrintedModule {
  const limits = new LimitCheck(module, LIMITS, context);
  const declarations = new ModuleDeclarations(module, limits, style);
  declarations.nameGlobals();
  const placement = new Placement(module, style);
  const functions = module.functions.map((fn) => new ModuleFunction(fn, declarations, placement, limits).write());
  const globals = module.variables
    .filter((variable) => isResource(variable) || declarations.used.has(variable))
    .map((variable) => declarations.global(variable));
  const overrides = Array.from(module.overrides, ([override, value]) => declarations.override(override, value));
  overrides.sort((a, b) => a.span - b.span);
  const { constants, structs, hidesBuiltins, misdirected } = declarations;
  const declared = [overrides, constants, ...sections(structs), globals];
  const tree = assemble(declarations, features, declared, functions);
  return {
    emitted: render(tree, WgslRenderer, style, context.diagnostics.sources, module.wording.texts),
    hidesBuiltins,
    misdirected,
  };
}
