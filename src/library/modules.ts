/** Reading, making, copying, printing and validating modules, for users. */
import { checkChoice, checkOptions } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions, createContext } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import { requireValid } from '../driver/read-ir.js';
import { named } from '../driver/sources.js';
import { codeTargetFor } from '../driver/targets.js';
import { bindingKey } from '../interface/resources.js';
import * as clones from '../ir/clone.js';
import { endOf } from '../ir/cursor.js';
import { STAGES, type Stage } from '../ir/interface.js';
import { layoutOf } from '../ir/layout.js';
import { Module } from '../ir/module.js';
import { isIo, isTerminator } from '../ir/nodes.js';
import * as printing from '../ir/print.js';
import type * as Public from '../ir/public.js';
import { isHandle } from '../ir/type-queries.js';
import { innermostElement } from '../ir/types.js';
import { resolveAll } from '../ir/walk.js';
import { Diagnostics } from '../source/diagnostics.js';
import { IR_TARGET } from '../targets/ir/index.js';
import type { Target } from '../targets/target.js';
import { ownCallback, ownFunction, ownModule, ownValue, wrongArgument } from './arguments.js';
import { type Builder, UserBuilder, type Yield, yielded } from './builder.js';
import { settle } from './editing.js';
import { type TypeLike, typeOf } from './types.js';

/** Without the option `target`, the library works for the IR itself, which has every capability. */
export function targetOrNone(options: CompileOptions): Target {
  return options.target
    ? codeTargetFor(options)
    : { ...IR_TARGET, frontEnd: { ...IR_TARGET.frontEnd, keepsPrecision: true } };
}

/**
 * Reads GLSL, WGSL, SPIR-V or the IR's text form into a module, and runs no pass on it. Any target can take the module,
 * unless the option `target` has it read for one alone.
 *
 * @throws {CompileError} if the shader has errors.
 */
export function readModule(source: string | Uint32Array | Uint8Array, options: CompileOptions = {}): Public.Module {
  checkOptions('readModule', options, COMPILE_OPTIONS);
  const context = createContext(options, targetOrNone(options));
  const module = readAny([named(source, options.fileName ?? 'shader')], options, context);
  module.sources = context.diagnostics.sources;
  module.warnings.push(...context.diagnostics.list);
  return module;
}

/** Reads the text that `printModule` writes. It is short for `readModule` with `language: 'ir'`. */
export function parseModule(text: string): Public.Module {
  return readModule(text, { language: 'ir' });
}

/** Writes a module in the text form. That is for tests and debugging: another release may not read it. */
export function printModule(module: Public.Module): string {
  return printing.printModule(settle(module));
}

/** @throws {CompileError} if the module breaks a rule of the IR. The error names the instruction. */
export function validateModule(module: Public.Module): void {
  const own = settle(module);
  requireValid(own, new Diagnostics(own.sources));
}

/** Returns a copy that shares nothing that can change. */
export function cloneModule(module: Public.Module): Public.Module {
  validateModule(module);
  const own = ownModule(module);
  const copy = clones.cloneModule(own);
  copy.sources = own.sources;
  copy.warnings.push(...own.warnings);
  return copy;
}

/** Adds a copy of one of a module's functions to it. The copy uses the same globals, and calls the same functions. */
export function cloneFunction(module: Public.Module, fn: Public.Func): Public.Func {
  const [own, original] = [ownModule(module), ownFunction(fn)];
  if (!own.functions.includes(original)) throw new TypeError(`'${original.name}' is not a function of this module`);
  resolveAll(original.body);
  return new clones.Cloner(own).copyFunctions([original])[0];
}

/** Returns an empty module, with Vulkan's conventions. */
export function createModule(): Public.Module {
  return new Module();
}

const GLOBAL_SPACES = ['private', 'workgroup', 'input', 'output', 'uniform', 'push', 'storage'] as const;

export interface VariableDefinition extends Public.Decorations {
  readonly name: string;
  readonly space: (typeof GLOBAL_SPACES)[number];
  readonly type: TypeLike;
  /** The constant that a private variable or an output starts with. */
  readonly initializer?: Public.Inst;
}

/**
 * Adds a global variable. A struct in `uniform`, `push` or `storage` becomes a block, with the layout std140 in the first
 * and std430 in the others. An input or output joins the interface of every entry point.
 */
export function addVariable(module: Public.Module, definition: VariableDefinition): Public.Variable {
  const own = ownModule(module);
  const { name, space, type: given, initializer, ...decorations } = definition ?? {};
  if (typeof name !== 'string' || !/^[A-Za-z_]\w*$/.test(name)) throw wrongArgument('an identifier as the name', name);
  checkChoice('space', space, GLOBAL_SPACES);
  const type = typeOf(given);
  if (own.entryPoints.some(({ signature }) => signature)) checkAddition(own, definition);
  const variable = own.addVariable(name, space, type, { ...decorations, referenced: true });
  variable.initializer = initializer ? ownValue(initializer) : null;
  const block = innermostElement(type);
  if (space === 'push' || space === 'storage' || (space === 'uniform' && type.kind === 'struct')) {
    if (block.kind !== 'struct') throw wrongArgument(`a struct as the type of a variable in ${space}`, block.kind);
    variable.decorations.block ??= block.name;
    variable.decorations.layout = layoutOf(block, space === 'uniform' ? 'std140' : 'std430');
  }
  for (const entryPoint of own.entryPoints) {
    const { io, staticUse } = entryPoint;
    if (isIo(variable)) entryPoint.io = io && [...io, variable];
    else if (staticUse && space !== 'private' && space !== 'workgroup')
      entryPoint.staticUse = { ...staticUse, variables: [...staticUse.variables, variable] };
  }
  return variable;
}

/** WGSL that is compiled to WGSL has no linker to place a new variable, and its entry points take no globals as inputs. */
function checkAddition({ variables }: Module, { name, space, type, set = 0, binding }: VariableDefinition): void {
  const refuse = (reason: string): never => {
    throw new TypeError(`cannot add '${name}' to a module that keeps its WGSL interface: ${reason}`);
  };
  if (space === 'input' || space === 'output') refuse('its inputs and outputs are parameters and results');
  if (space !== 'uniform' && space !== 'storage') return;
  if (binding === undefined) refuse('give it a set and a binding');
  if (typeOf(type).kind !== 'struct' && !isHandle(typeOf(type))) refuse('put it in a struct');
  const other = variables.find(({ decorations }) => bindingKey(decorations) === bindingKey({ set, binding }));
  if (other) refuse(`'${other.name}' has that set and binding`);
}

export interface FunctionDefinition {
  readonly name: string;
  /** The types of the parameters, by name and in order. */
  readonly params?: Readonly<Record<string, TypeLike>>;
  readonly returnType?: TypeLike;
}

/** Adds a function. `body` builds its code, and returns its result if it has one. */
export function addFunction(
  module: Public.Module,
  definition: FunctionDefinition,
  body: (builder: Builder, params: readonly Public.Inst[]) => Yield,
): Public.Func {
  const own = ownModule(module);
  const { name, params = {}, returnType = 'void' } = definition ?? {};
  if (typeof name !== 'string') throw wrongArgument("the function's name", name);
  const fn = own.addFunction(name, typeOf(returnType));
  for (const [param, type] of Object.entries(params)) own.addParam(fn.body, typeOf(type), param);
  const builder = new UserBuilder(own).moveTo(endOf(fn.body));
  const [result] = yielded(ownCallback(body)(builder, [...fn.params]));
  if (!fn.body.last || !isTerminator(fn.body.last))
    builder.moveTo(endOf(fn.body)).return(fn.returnType.kind === 'void' ? undefined : result);
  return fn;
}

/** Makes a function that takes and returns nothing an entry point. A compute shader needs `workgroupSize`. */
export function addEntryPoint(
  module: Public.Module,
  fn: Public.Func,
  stage: Stage,
  modes: Public.Modes = {},
): Public.EntryPoint {
  checkChoice('stage', stage, STAGES);
  const entryPoint = ownModule(module).addEntryPoint(stage, { ...modes });
  entryPoint.fn = ownFunction(fn);
  return entryPoint;
}
