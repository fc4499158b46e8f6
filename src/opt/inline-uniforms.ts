/**
 * Gives uniforms the values that the caller has fixed them to, so that the optimizer can specialize an uber-shader.
 *
 *   uniforms: { 'Material.mode': 2 }        load (access @material, 0)   =>   2
 *
 * The variables stay as they are, so the application fills the same buffers for every specialization.
 */

import { glslTypeName } from '../interface/type-names.js';
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { constantIndex, type Inst, indicesOf, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { containsType, isHandle, partCount, partType } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import { type Value, wrapper } from '../ir/values.js';
import { rewriteModule } from '../ir/walk.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';

export type UniformValue = number | bigint | boolean | ArrayLike<number | bigint | boolean>;

export interface InlineUniformsOptions {
  /** The values, keyed by the name of a uniform or of one of its members. */
  readonly uniforms?: Readonly<Record<string, UniformValue>>;
}

/** A uniform, or a member of one, however deep. */
interface UniformPart {
  readonly variable: Variable;
  readonly path: readonly number[];
  readonly type: Type;
}

export function inlineUniforms(
  modules: readonly Module[],
  { uniforms = {} }: InlineUniformsOptions,
  { diagnostics }: Reporter,
): boolean {
  let changed = false;
  for (const [name, given] of Object.entries(uniforms)) {
    const found = modules.map((module) => module.variables.flatMap((variable) => partsNamed(name, variable)));
    const complain = (message: string, hint?: string): void => diagnostics.error(NO_SPAN, message, hint);
    if (found.every((parts) => parts.length === 0)) {
      const hint = name.includes('[') ? 'an array can only be fixed as a whole' : undefined;
      complain(`the shader has no uniform '${name}' to fix`, hint);
    } else if (found.some((parts) => parts.length > 1))
      complain(`several uniforms are called '${name}'`, "put the block's name before it");
    else {
      for (const [i, [part]] of found.entries()) {
        const value = part && asValue(part.type, given);
        if (value !== undefined) changed = substitute(modules[i], part, value) || changed;
        else if (part) complain(`the value given for '${name}' does not fit its type, ${glslTypeName(part.type)}`);
      }
    }
  }
  return changed;
}

/**
 * Finds the part of a variable that `name` refers to. A block's member may be named alone, or after its block or
 * instance.
 */
function partsNamed(name: string, variable: Variable): UniformPart[] {
  const { space, decorations } = variable;
  if (space !== 'uniform' && space !== 'push') return [];
  const [first, ...rest] = name.split('.');
  const isRoot = first === variable.name || first === decorations.block;
  const isBlock = decorations.block !== undefined;
  for (const members of [...(isRoot ? [rest] : []), ...(isBlock ? [[first, ...rest]] : [])]) {
    let type: Type | undefined = variable.type;
    const path = members.map((member) => {
      const index = type?.kind === 'struct' ? type.members.findIndex((one) => one.name === member) : -1;
      type = type && index >= 0 ? partType(type, index) : undefined;
      return index;
    });
    if (type && !containsType(type, isHandle)) return [{ variable, path, type }];
  }
  return [];
}

/**
 * Converts the caller's scalars to a value of `type`. Returns undefined if their number is wrong, or if one does not
 * fit.
 */
function asValue(type: Type, given: UniformValue): Value | undefined {
  const scalars = typeof given === 'object' && given ? Array.from(given) : [given];
  let next = 0;
  let fits = true;
  const take = (part: Type): Value => {
    if (part.kind !== 'scalar')
      return Array.from({ length: fits ? partCount(part) : 0 }, (_, i) => take(partType(part, i)));
    const x = scalars[next++];
    const isNumber =
      typeof x === 'bigint' || (typeof x === 'number' && (part.class === 'float' || Number.isInteger(x)));
    fits &&= isNumber || (typeof x === 'boolean' && part.class === 'bool');
    if (!fits || part.class === 'bool') return Boolean(x);
    const wrapped = wrapper(part)(part.bits === 64 && part.class !== 'float' ? BigInt(x) : Number(x));
    fits &&= part.class === 'float' || BigInt(wrapped) === BigInt(x);
    return wrapped;
  };
  const value = take(type);
  return fits && next === scalars.length ? value : undefined;
}

function substitute(module: Module, { variable, path, type }: UniformPart, given: Value): boolean {
  const value = module.constant(type, given);
  const b = new Builder(module);
  const within = (whole: Inst, steps: readonly number[]): Inst =>
    steps.length === 0 ? value : b.insert(whole, steps[0], within(b.extract(whole, steps[0]), steps.slice(1)));
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.load || rootOf(inst.args[0]) !== variable.pointer) return undefined;
    const indices = indicesOf(inst.args[0]);
    if (indices.some((index, i) => i < path.length && constantIndex(index) !== path[i])) return undefined;
    b.at(inst);
    if (indices.length < path.length) return within(b.load(inst.args[0]), path.slice(indices.length));
    return indices.slice(path.length).reduce((whole, index) => b.extract(whole, index), value);
  });
}

export const INLINE_UNIFORMS: ProgramPass<InlineUniformsOptions> = {
  name: 'inline-uniforms',
  runOnProgram: inlineUniforms,
};
