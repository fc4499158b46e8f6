/** The WGSL emitter. It only prints: `legalize` has removed whatever core WGSL cannot express. */

import type { Module } from '../../../ir/module.js';
import type { Context, Emitted } from '../../target.js';
import { word } from '../../text/expression.js';
import { LimitCheck, type Limits } from '../../text/limits.js';
import { literal } from '../../text/literals.js';
import { Placement } from '../../text/placement.js';
import { Declaration } from '../../text/statements.js';
import { render, type Style } from '../../text/style.js';
import { sections } from '../../text/tree.js';
import { requiredFeatures } from '../required-features.js';
import { assemble } from './assemble.js';
import { attribute, Declarations } from './declarations.js';
import { WgslEntryPoint } from './entry-point.js';
import { WgslFunction } from './function.js';
import { WgslRenderer } from './render.js';

/**
 * Dawn's limits, which count depth more strictly than the specification does. The depth of types leaves its parser room
 * for the statements around them.
 */
export const LIMITS: Limits = {
  depth: 127,
  elseIf: 1,
  parameters: 255,
  arrayLength: 65535,
  members: 16383,
  values: 32767,
  typeDepth: 32,
};

export function printWgsl(module: Module, context: Context, style: Style): Emitted<string> {
  const limits = new LimitCheck(module, LIMITS, context);
  const declarations = new Declarations(module, limits, style);
  declarations.nameGlobals();
  const placement = new Placement(module, style);
  limits.inputs();
  const functions = module.functions.map((fn) =>
    new (module.isEntry(fn) ? WgslEntryPoint : WgslFunction)(fn, declarations, placement, limits).write(),
  );
  for (const { pointer } of declarations.used) limits.variable(pointer);
  const globals = module.variables
    .filter((variable) => declarations.used.has(variable))
    .map((variable) => declarations.global(variable));
  const overrides = [...module.overrides].map(([override, { span }]) => {
    const { specId = 0, type, value } = override;
    const qualifiers = [attribute('id', specId), word('override')];
    const name = declarations.nameOf(override);
    return new Declaration(qualifiers, name, declarations.type(type), literal(type, value), span);
  });
  const { constants, structs } = declarations;
  const declared = [[...overrides, ...constants], ...sections(structs), globals];
  const tree = assemble(declarations, requiredFeatures(module), declared, functions);
  return render(tree, WgslRenderer, style, context.diagnostics.sources, module.wording.texts);
}
