/** Builds the module of a linked stage: all its interface, and the functions that are reached. */

import { CONVENTIONS } from '../../../ir/conventions.js';
import { endOf } from '../../../ir/cursor.js';
import { type Predeclared, sharesOutputs } from '../../../ir/interface.js';
import { Module } from '../../../ir/module.js';
import { Flag, type Func } from '../../../ir/nodes.js';
import { asStruct } from '../../../ir/type-queries.js';
import { imageWith, innermostElement, isHandedOver, pointerTo, type Type, U32, VOID } from '../../../ir/types.js';
import { startsAtZero } from '../../shared/unset-variables.js';
import { isVolatileBuiltin } from '../../shared/volatile-builtins.js';
import type { Program } from '../check/checker.js';
import { Holds, holds, withInnermostElement } from '../check/types.js';
import { sourceRulesOf } from '../language/source-rules.js';
import type { LinkedStage } from '../link/link.js';
import { blockLayout } from '../tree/block-layout.js';
import type { FunctionDefinition, FunctionSymbol, Parameter, VariableSymbol } from '../tree/tree.js';
import { Emitter } from './emitter.js';
import { afterInitializer, emitInitializer } from './exports.js';
import { allocate, emitStatements, storeZero } from './statements.js';

const PREDECLARED: Readonly<Record<string, Predeclared | undefined>> = {
  gl_Color: 'color',
  gl_FrontColor: 'frontColor',
  gl_BackColor: 'backColor',
  gl_SecondaryColor: 'secondaryColor',
  gl_FrontSecondaryColor: 'frontSecondaryColor',
  gl_BackSecondaryColor: 'backSecondaryColor',
  gl_TexCoord: 'texCoord',
  gl_FogFragCoord: 'fogFragCoord',
  gl_DepthRange: 'depthRange',
  gl_NumSamples: 'numSamples',
};

/** Converts a type to its IR form, in which images have formats and atomic counters are plain integers. */
function storedType(type: Type, format = ''): Type {
  const element = innermostElement(type);
  if (element.kind === 'atomic') return withInnermostElement(type, U32);
  return element.kind === 'image' && element.format !== format
    ? withInnermostElement(type, imageWith(element, { format }))
    : type;
}

function emitGlobal(e: Emitter, symbols: readonly VariableSymbol[]): void {
  const { module, zeroing } = e;
  const [{ name, space, type, span, uses, flags, asGlobal }] = symbols;
  const { block, format, initializer, decorations } = asGlobal;
  if (uses > 0) decorations.referenced = true;
  if (decorations.builtin && isVolatileBuiltin(decorations.builtin, module.stage)) decorations.volatile = true;
  if (!decorations.builtin && name.startsWith('gl_')) decorations.predeclared = PREDECLARED[name] ?? 'other';
  if (block && space !== 'input' && space !== 'output' && !isHandedOver(space))
    decorations.layout = blockLayout(asStruct(innermostElement(type)), block);
  const variable = module.addVariable(name, space, storedType(type, format), decorations, span);
  variable.pointer.flags = flags;
  e.b.span = span;
  // The invocations of a patch or a mesh share their outputs, so none may zero them. Unused built-ins stay unwritten too.
  const mayClear = space !== 'output' || (!sharesOutputs(module.stage) && (uses > 0 || !decorations.builtin));
  if (initializer) variable.initializer = e.constant(type, initializer.detail);
  else if (mayClear && startsAtZero(zeroing, type, space)) variable.initializer = e.constant(type);
  for (const symbol of symbols) symbol.emitted = variable.pointer;
}

function passedType({ type, direction }: Parameter): Type {
  return direction === 'in' ? type : pointerTo(holds(type, Holds.counter) ? 'counter' : 'function', storedType(type));
}

function emitBody(e: Emitter, symbol: FunctionSymbol, fn: Func): void {
  const { b } = e;
  const { parameters, body, span } = symbol.definition as FunctionDefinition;
  b.moveTo(endOf(fn.body));
  e.returnsPrecise = symbol.precise;
  for (let i = 0; i < parameters.length; i++) {
    const parameter = parameters[i];
    const { direction } = symbol.parameters[i];
    const param = fn.params[i];
    b.span = parameter.span;
    parameter.emitted = param;
    if (direction === 'out') storeZero(e, param);
    else if (direction === 'in' && parameter.written) {
      b.store(allocate(e, parameter), param);
      param.flags &= ~Flag.precise;
    }
  }
  emitStatements(e, body);
  b.span = span;
  if (b.terminated) return;
  if (fn.returnType === VOID) b.return();
  else b.return(startsAtZero(e.zeroing, fn.returnType) ? e.constant(fn.returnType) : e.module.undef(fn.returnType));
}

/** If a name is unknown, every function is built, so that the error can suggest the nearest. */
function exported({ functions, main }: LinkedStage, wanted: 'all' | readonly string[]): FunctionSymbol[] {
  const takesAll = wanted === 'all' || wanted.some((name) => functions.every((fn) => fn.name !== name));
  return functions.filter((fn) => fn !== main && (takesAll || wanted.includes(fn.name)));
}

export function emitModule(stage: LinkedStage, { options, diagnostics, relaxed }: Program): Module {
  const { language, main } = stage;
  const module = new Module();
  const entryPoint = module.addEntryPoint(language.stage, stage.modes);
  const tracksPrecision = !options.fullPrecision && (relaxed || language.es);
  const zeroing = language.es && options.zeroing !== 'none' ? 'all' : (options.zeroing ?? 'none');
  const e = new Emitter(
    module,
    zeroing,
    language.api === 'opengl',
    tracksPrecision,
    options.keepsLocals ?? false,
    diagnostics,
  );
  module.conventions = CONVENTIONS[language.api];
  module.rules = sourceRulesOf(language);
  module.apiChoice = language.apiChoice;
  for (const [override, span] of stage.overrides) module.override(override, span);
  for (const symbols of stage.globals) emitGlobal(e, symbols);

  entryPoint.fn = module.addFunction('main', VOID, main?.definition?.span);
  const exports = options.exports ? exported(stage, options.exports) : [];
  const hasStartup = exports.length > 0 && stage.startups.some(({ body }) => body.length > 0);
  const initializer = hasStartup && emitInitializer(e, stage.startups);
  e.b.moveTo(endOf(module.entry.body));
  if (initializer) e.b.call(initializer, []);
  else for (const { body } of stage.startups) emitStatements(e, body);
  if (main) emitBody(e, main, module.entry);
  else e.b.return();

  for (const symbol of exports) {
    const args = symbol.parameters.map((parameter) => ({ type: passedType(parameter) }));
    const fn = e.instance(symbol, args);
    module.exports.push(initializer ? afterInitializer(e, initializer, fn) : fn);
  }
  for (const { symbol, fn } of e.instances) emitBody(e, symbol, fn);
  module.functions.sort((a, b) => a.span - b.span);
  return module;
}
