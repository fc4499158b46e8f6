/**
 * Helpers that change a shader's interface without rewriting its code. The variable that the code uses becomes a
 * private temporary, which is filled at the start of the entry point or copied out wherever that returns. The optimizer
 * then removes the temporary.
 *
 * A later pass wraps the work of an earlier one: its copies in come first, and its copies out last. So if two passes
 * adjust one variable, their order decides the meaning, and the schedule gives the reason for it.
 */

import { matchVaryings } from '../../interface/match-varyings.js';
import { varyingsOf } from '../../interface/slots.js';
import { Builder } from '../../ir/builder.js';
import { startOf } from '../../ir/cursor.js';
import type { Builtin, Decorations } from '../../ir/interface.js';
import type { EntryPoint, Module } from '../../ir/module.js';
import { Flag, type Inst, isIntrinsic, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BOOL, F32, I32, type Space, type Type, U32, vectorOf } from '../../ir/types.js';
import { findIn } from '../../ir/walk.js';
import type { Span } from '../../source/files.js';
import { retype } from '../resources/retype.js';

export const VEC4 = vectorOf(F32, 4);

/** The built-ins that lowerings may need though the shader does not mention them. */
const IMPLIED = {
  position: ['gl_Position', VEC4],
  fragCoord: ['gl_FragCoord', VEC4],
  frontFacing: ['gl_FrontFacing', BOOL],
  vertexIndex: ['gl_VertexID', I32],
  instanceIndex: ['gl_InstanceIndex', I32],
  instanceId: ['gl_InstanceID', I32],
  baseVertex: ['gl_BaseVertex', I32],
  baseInstance: ['gl_BaseInstance', I32],
  localInvocationIndex: ['gl_LocalInvocationIndex', U32],
  subgroupSize: ['gl_SubgroupSize', U32],
  subgroupInvocationId: ['gl_SubgroupInvocationID', U32],
} as const satisfies Partial<Record<Builtin, readonly [string, Type]>>;

export function findBuiltin(module: Module, space: Space, builtin: Builtin): Variable | undefined {
  return module.variables.find((variable) => variable.space === space && variable.decorations.builtin === builtin);
}

/** Finds the built-in, or declares it. */
export function builtinVariable(module: Module, space: Space, builtin: keyof typeof IMPLIED): Variable {
  const [name, type] = IMPLIED[builtin];
  return findBuiltin(module, space, builtin) ?? module.addVariable(name, space, type, { builtin }, module.span);
}

export function readBuiltin(b: Builder, builtin: keyof typeof IMPLIED): Inst {
  return b.load(builtinVariable(b.module, 'input', builtin).pointer);
}

export function pointerAt(b: Builder, whole: Variable, path: readonly number[]): Inst {
  return path.reduce((pointer, index) => b.access(pointer, index), whole.pointer);
}

/** Finds the loose uniform, or declares it. */
export function uniformVariable(module: Module, name: string, type: Type): Variable {
  const declared = module.variables.find((variable) => variable.space === 'uniform' && variable.name === name);
  return declared ?? module.addVariable(name, 'uniform', type, {}, module.span);
}

/** Removes a variable from the interface. If the code may have access paths into it, `retypePaths` must follow. */
export function makePrivate(variable: Variable): void {
  retype(variable.pointer, 'private');
  variable.decorations = {};
}

export function readAsZero(module: Module, input: Variable): void {
  makePrivate(input);
  input.initializer = module.number(input.type, 0);
}

/** Returns the two ends of each varying whose input passes `test`. Any other input becomes private, and reads zero. */
export function connectVaryings(
  vertex: Module,
  fragment: Module,
  test: (input: Variable) => boolean = () => true,
): [output: Variable, input: Variable][] {
  const outputs = matchVaryings(vertex, fragment);
  const varyings: [Variable, Variable][] = [];
  for (const input of varyingsOf(fragment, 'input')) {
    const output = outputs.get(input);
    if (output && test(input)) varyings.push([output, input]);
    else readAsZero(fragment, input);
  }
  return varyings;
}

/** Declares the variable that replaces `variable` in the interface: a copy, with the given type and changes. */
export function declareReplacement(
  module: Module,
  variable: Variable,
  type = variable.type,
  changes?: Decorations,
): Variable {
  const { name, space, decorations, span } = variable;
  const next = module.addVariable(name, space, type, Object.assign({ ...decorations }, changes), span);
  next.pointer.flags = variable.pointer.flags;
  return next;
}

export function onEntry(module: Module, span: Span): Builder {
  const b = new Builder(module, startOf(module.entry.body));
  b.span = span;
  return b;
}

/** Finds the places where outputs leave a shader: its returns, or in a geometry shader the emitted vertices. */
export function exitsOf({ functions }: Module, { stage, fn }: EntryPoint): Inst[] {
  if (stage !== 'geometry') return findIn(fn.body, Op.return);
  return functions.flatMap(({ body }) => findIn(body, Op.intrinsic)).filter((inst) => isIntrinsic(inst, 'emitVertex'));
}

export function onEachExit(module: Module, build: (b: Builder) => void): void {
  const b = new Builder(module);
  for (const exit of exitsOf(module, module.entryPoint)) build(b.at(exit));
}

/** Makes the input private, and initializes it with the value that `compute` builds. */
export function computeInput(module: Module, input: Variable, compute: (b: Builder) => Inst): void {
  makePrivate(input);
  const b = onEntry(module, input.span);
  b.store(input.pointer, compute(b));
}

/** Passes an input through `adjust` before the code sees it. The new input may have another type. */
export function adjustInput(
  module: Module,
  input: Variable,
  adjust: (b: Builder, value: Inst) => Inst,
  type = input.type,
): void {
  const real = declareReplacement(module, input, type);
  computeInput(module, input, (b) => adjust(b, b.load(real.pointer)));
}

/** Passes an output through `adjust` after the code has written it. */
export function adjustOutput(
  module: Module,
  output: Variable,
  adjust: (b: Builder, value: Inst) => Inst,
  type = output.type,
): void {
  const real = declareReplacement(module, output, type);
  makePrivate(output);
  onEachExit(module, (b) => {
    b.flags = output.pointer.flags & Flag.precise;
    b.store(real.pointer, adjust(b, b.load(output.pointer)));
  });
}
