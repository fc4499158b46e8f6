/** The GLSL ES 3.00 back end, for WebGL 2. It only prints: the pipeline has removed whatever that cannot say. */
import type { Module } from '../../../ir/module.js';
import { calleesFirst } from '../../../ir/walk.js';
import type { Context } from '../../../target/context.js';
import { LimitCheck, type Limits } from '../../text/limits.js';
import { joinSections } from '../../text/module-scope.js';
import { Placement } from '../../text/placement.js';
import type { Style } from '../../text/style.js';
import { Declarations } from './declarations.js';
import { declareModes, requiredExtensions, SHADER_NAMES } from './extensions.js';
import { GlslFunction } from './function.js';
import { declareGlobals } from './globals.js';
import { InterfaceNames } from './interface-names.js';

/** ANGLE takes 256 levels of statements and expressions together, and an expression is left a quarter of them. */
const LIMITS: Limits = { depth: 192, elseIf: 2, parameters: 255 };

export function printGlsl(module: Module, context: Context, style: Style = {}): string {
  const declarations = new Declarations(module, context, style);
  const placement = new Placement(module, style, true);
  const limits = new LimitCheck(module, LIMITS, context);
  const functions = calleesFirst([module.entry]).map((fn) =>
    new GlslFunction(fn, declarations, placement, limits).write(),
  );
  const globals = declareGlobals(declarations);
  const header = [
    '#version 300 es',
    ...requiredExtensions(module, context).map((name) => `#extension ${SHADER_NAMES[name]} : require`),
    ...declarations.precisionStatements(),
    ...declareModes(module, context),
  ];
  const { structs, forwarders, constants } = declarations;
  return joinSections([header, [...forwarders], ...structs, constants, globals, ...functions]);
}

/** What reflection has to say that only this back end knows. */
export function describe(
  module: Module,
  context: Context,
  style: Style = {},
): { features: string[]; renamed: InterfaceNames['renamed'] } {
  return {
    features: requiredExtensions(module, context),
    renamed: new InterfaceNames(module, context, style).renamed,
  };
}
