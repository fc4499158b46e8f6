/** Names that tell overloads apart, for choosing one and for a language that has no overloading. */
import type { Func } from '../ir/nodes.js';
import type { Type } from '../ir/types.js';
import { glslTypeName } from './type-names.js';
import { wgslTypeName } from './wgsl-type-names.js';

function suffixOf(type: Type): string {
  if (type.kind === 'pointer') return suffixOf(type.pointee);
  if (type.kind === 'array') return `array${type.length}_${suffixOf(type.element)}`;
  return type.kind === 'image' ? glslTypeName(type) : wgslTypeName(type).replace(/<(\w+)>/, '_$1');
}

/**
 * Gives each function that shares its name the types of its parameters as suffixes, as in `noise_vec2f_f32`. The result
 * does not depend on the order of the functions.
 */
export function overloadNames(functions: readonly Func[]): Map<Func, string> {
  const counts = new Map<string, number>();
  for (const { name } of functions) counts.set(name, (counts.get(name) ?? 0) + 1);
  const overloads = functions.filter(({ name }) => counts.get(name) !== 1);
  return new Map(overloads.map((fn) => [fn, [fn.name, ...fn.params.map(({ type }) => suffixOf(type))].join('_')]));
}
