/** Calls a shader's function from JavaScript: picks the overload, and converts values on the way in and out. */

import { type TypeNamer, typeNamerFor } from '../interface/type-names.js';
import type { Func, Inst } from '../ir/nodes.js';
import { containsType, isHandle, partCount, partType } from '../ir/type-queries.js';
import { type ScalarType, type Type, VOID } from '../ir/types.js';
import { isInt64, partsOf, type Value, wrapper } from '../ir/values.js';
import { MISSING_VALUE_HINT, missingValue, requiredOverrides } from '../link/check-required-overrides.js';
import type { Callable } from './engine.js';

/** A vector or array is a list, a matrix a list of columns, and a struct an object. A 64-bit integer is a `bigint`. */
export type ShaderValue = number | bigint | boolean | ShaderValue[] | { [member: string]: ShaderValue };

/** Like `ShaderValue`, except that a list may be a typed array, and a matrix may be one flat column-major list. */
export type Argument = number | bigint | boolean | ArrayLike<Argument> | { readonly [member: string]: Argument };

/** A JavaScript number fits several scalar types. When several overloads match, this is the order of preference. */
const PREFERENCE = ['f32', 'i32', 'u32', 'f64'];

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);
const typeOf = (param: Inst): Type => (param.type.kind === 'pointer' ? param.pointee : param.type);

function signatureOf({ name, params }: Func, nameOf: TypeNamer): string {
  return `${name}(${params.map((param) => nameOf(typeOf(param))).join(', ')})`;
}

function toScalar(given: unknown, type: ScalarType): Value | undefined {
  if (type.class === 'bool') return typeof given === 'boolean' ? given : undefined;
  if (type.class === 'float') return typeof given === 'number' ? wrapper(type)(given) : undefined;
  if (typeof given !== 'number' && typeof given !== 'bigint') return undefined;
  if (typeof given === 'number' ? !Number.isInteger(given) : !isInt64(type)) return undefined;
  const value = wrapper(type)(given);
  return BigInt(value) === BigInt(given) ? value : undefined;
}

/** Converts a JavaScript argument to an IR value, or returns undefined if it does not fit `type`. */
function toValue(given: unknown, type: Type): Value | undefined {
  if (type.kind === 'scalar') return toScalar(given, type);
  if (typeof given !== 'object' || given === null) return undefined;
  let parts: unknown[] = isList(given) ? Array.from(given) : [];
  if (type.kind === 'struct') parts = type.members.map(({ name }) => (given as Record<string, unknown>)[name]);
  if (type.kind === 'matrix' && parts.length === type.length * type.column.length) {
    const flat = parts;
    parts = Array.from({ length: type.length }, () => flat.splice(0, type.column.length));
  }
  if (parts.length === 0 || parts.length !== partCount(type)) return undefined;
  const values = parts.map((part, i) => toValue(part, partType(type, i)));
  return values.every((value) => value !== undefined) ? values : undefined;
}

export function fromValue(value: Value, type: Type): ShaderValue {
  if (typeof value !== 'object') return value;
  const parts = partsOf(value).map((part, i) => fromValue(part, partType(type, i)));
  return type.kind === 'struct' ? Object.fromEntries(type.members.map(({ name }, i) => [name, parts[i]])) : parts;
}

function fits({ params }: Func, args: readonly unknown[]): boolean {
  const accepts = (param: Inst, i: number): boolean =>
    args[i] === undefined ? param.type.kind === 'pointer' : toValue(args[i], typeOf(param)) !== undefined;
  return args.length <= params.length && params.every(accepts);
}

/** Ranks a matching overload; the lowest cost wins. An omitted argument costs more than any choice of type. */
function cost({ params }: Func, args: readonly unknown[]): number {
  const rank = (type: Type): number => {
    if (type.kind !== 'scalar') return partCount(type) > 0 ? rank(partType(type, 0)) : 0;
    return PREFERENCE.includes(type.name) ? PREFERENCE.indexOf(type.name) : PREFERENCE.length;
  };
  return params.reduce((sum, param, i) => sum + (i < args.length ? rank(typeOf(param)) : 1000), 0);
}

function resolveOverload(
  overloads: readonly Func[],
  wanted: string,
  args: readonly unknown[],
  nameOf: TypeNamer,
): Func {
  const spell = (fn: Func): string => signatureOf(fn, nameOf);
  const compact = (text: string): string => text.replace(/\s/g, '');
  const named = overloads.filter((fn) => !wanted.includes('(') || compact(spell(fn)) === compact(wanted));
  const [best, next] = named.filter((fn) => fits(fn, args)).sort((a, b) => cost(a, args) - cost(b, args));
  if (best && !(next && cost(next, args) === cost(best, args))) return best;
  if (best) throw new TypeError(`the call fits '${spell(best)}' and '${spell(next)}' alike: name one of them`);
  const takesHandle = named.some(({ params }) => params.some(({ type }) => containsType(type, isHandle)));
  const hint = takesHandle ? '; to pass a texture, call a function that takes it from a uniform' : '';
  throw new TypeError(`the arguments do not fit ${overloads.map(spell).join(' or ')}${hint}`);
}

/** Calls the function that `wanted` names. If several stages define it, the last stage's is called. */
export function callFunction(
  stages: readonly Callable[],
  wanted: string,
  args: readonly unknown[],
): ShaderValue | undefined {
  const name = wanted.split('(')[0].trim();
  const shader = stages.findLast(({ module }) => module.roots.some((fn) => fn.name === name));
  if (!shader) throw new RangeError(`the shader has no function '${name}'`);
  const overloads = shader.module.roots.filter((candidate) => candidate.name === name);
  const fn = resolveOverload(overloads, wanted, args, typeNamerFor(shader.module));
  const [missing] = requiredOverrides(shader.module, [fn]);
  if (missing) throw new RangeError(`${missingValue(missing)}: ${MISSING_VALUE_HINT}`);
  const values = fn.params.map((param, i) => toValue(args[i], typeOf(param)));
  const { result, outputs } = shader.call(fn, values);
  const returned = result === undefined ? undefined : fromValue(result, fn.returnType);
  const entries = fn.params.flatMap((param, i) => {
    const output = outputs[i];
    return output === undefined ? [] : [[param.name || `${i}`, fromValue(output, param.pointee)]];
  });
  if (entries.length === 0) return returned;
  return Object.fromEntries(fn.returnType === VOID ? entries : [['return', returned], ...entries]);
}
