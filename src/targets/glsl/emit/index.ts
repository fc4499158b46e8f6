/** The GLSL ES 3.00 emitter, for WebGL 2. It only prints: `legalize` has removed what the language cannot express. */

import type { Module } from '../../../ir/module.js';
import { calleesFirst } from '../../../ir/walk.js';
import type { Context, Emitted } from '../../target.js';
import { LimitCheck, type Limits } from '../../text/limits.js';
import { Placement } from '../../text/placement.js';
import { render, type Style } from '../../text/style.js';
import { preprocessorLine, sections } from '../../text/tree.js';
import { Declarations } from './declarations.js';
import { declareModes, requiredExtensions, SHADER_NAMES } from './extensions.js';
import { GlslFunction } from './function.js';
import { declareGlobals } from './globals.js';
import { GlslRenderer } from './render.js';

/** ANGLE takes 256 levels of statements and expressions together, and an expression is left a quarter of them. */
const LIMITS: Limits = { depth: 192, elseIf: 2, parameters: 255 };

export function printGlsl(module: Module, context: Context, style: Style): Emitted<string> {
  const declarations = new Declarations(module, context, style);
  const placement = new Placement(module, style, true);
  const limits = new LimitCheck(module, LIMITS, context);
  const functions = calleesFirst(module.roots).map((fn) =>
    new GlslFunction(fn, declarations, placement, limits).write(),
  );
  const globals = declareGlobals(declarations);
  const extensions = requiredExtensions(module, context).map((name) => `#extension ${SHADER_NAMES[name]} : require`);
  const lines = [...(module.isLibrary ? [] : ['#version 300 es']), ...extensions].map(preprocessorLine);
  const header = [...lines, ...declarations.precisionStatements(), ...declareModes(module, context)];
  const { structs, forwarders, constants } = declarations;
  const tree = [header, [...forwarders.values()], ...sections(structs), constants, globals, ...sections(functions)];
  return render(tree, GlslRenderer, style, context.diagnostics.sources, module.wording.texts);
}
