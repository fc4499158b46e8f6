/** Prints the TypeScript types of the values that a shader's uniforms, blocks and resources take. */
import { numericTypeNamed } from '../interface/type-names.js';
import { isInt64 } from '../ir/values.js';
import { holdsUniforms, namesOf } from '../reflect/lookup.js';
import type { Binding, BlockMember, BufferBinding, Reflection } from '../reflect/reflection.js';
import { printKey, printObject } from './print-object.js';

const TYPED_ARRAYS = { float: 'Float32Array', int: 'Int32Array', uint: 'Uint32Array' };

/** A `partial` value may leave out members of structs. An `unpacked` one is made of plain arrays. */
type Form = 'whole' | 'partial' | 'unpacked';

const fromRuntime = (name: string): string => `import('tepui/runtime').${name}`;

function structType(members: readonly BlockMember[], form: Form): string {
  const mark = form === 'partial' ? '?' : '';
  return `{ ${members.map((member) => `${printKey(member.name)}${mark}: ${valueType(member, form)}`).join('; ')} }`;
}

/** Prints the type of a member's value. A vector is a tuple, but a matrix is any list, as in maths libraries. */
export function valueType({ type, array = [], members }: BlockMember, form: Form = 'whole'): string {
  const isPlain = form === 'unpacked';
  const listOf = (element: string, flat = ''): string =>
    array.reduce((inner) => (isPlain ? `${inner}[]` : `ArrayLike<${inner}>${flat}`), element);
  const numeric = numericTypeNamed(type);
  if (members || !numeric) return listOf(structType(members ?? [], form));
  const { scalar, kind, length } = numeric;
  const component = scalar.class === 'bool' ? 'boolean' : isInt64(scalar) ? 'bigint' : 'number';
  if (kind === 'scalar') return listOf(component);
  const tuple = `[${Array(length).fill(component).join(', ')}]`;
  if (isPlain) return listOf(kind === 'matrix' ? 'number[]' : tuple);
  const typedArray = scalar.class !== 'bool' && scalar.bits === 32 ? ` | ${TYPED_ARRAYS[scalar.class]}` : '';
  return listOf(
    kind === 'matrix' ? 'ArrayLike<number>' : `readonly ${tuple}${typedArray}`,
    ` | ArrayLike<${component}>`,
  );
}

/** Prints the field through which `pack` and `unpack` learn a block's types. It has no value at run time. */
export function contentsType({ members }: BufferBinding): string {
  return `{ contents?: { packed: ${structType(members, 'partial')}; unpacked: ${structType(members, 'unpacked')} } }`;
}

function resourceTypes(binding: Binding, all: readonly Binding[]): string[] {
  const [texture, sampler] = [fromRuntime('TextureValue'), fromRuntime('SamplerValue')];
  if ('members' in binding) {
    // In WGSL, a uniform that is no struct is its own only member.
    const isBlock = holdsUniforms(binding) && !binding.members.some(({ name }) => name === binding.name);
    return [fromRuntime('BufferValue'), ...(isBlock ? [structType(binding.members, 'partial')] : [])];
  }
  if (binding.kind === 'sampler') return [sampler];
  const isCombined = all.some(({ kind, name }) => kind === 'sampler' && name === binding.name);
  return isCombined ? [texture, `{ texture: ${texture}; sampler?: ${sampler} }`] : [texture];
}

/** Prints the type that `set` takes: every name that it knows, with that name's values. */
export function valuesType(reflections: readonly Reflection[]): string {
  const bindings = reflections.flatMap((one) => one.entryPoints ?? [one]).flatMap((one) => one.bindings);
  const types = new Map<string, Set<string>>();
  const add = (name: string, type: string): void => void types.set(name, (types.get(name) ?? new Set()).add(type));
  /** The starts of the paths that lead into arrays and structs. What follows is checked only at run time. */
  const starts = new Set<string>();
  for (const binding of bindings) {
    const names = binding.kind === 'uniforms' ? [] : namesOf(binding);
    for (const name of names) {
      for (const type of resourceTypes(binding, bindings)) add(name, type);
      // An array or struct of resources can be set as a whole.
      const [root] = name.split(/[.[]/);
      if (root !== name) add(root, fromRuntime('Value'));
    }
    for (const member of holdsUniforms(binding) ? binding.members : []) {
      const prefixes = names.filter((name) => name !== member.name).map((name) => `${name}.`);
      for (const path of ['', ...prefixes].map((prefix) => prefix + member.name)) {
        add(path, valueType(member, 'partial'));
        if (member.array || member.members) starts.add(path + (member.array ? '[' : '.'));
      }
    }
  }
  return printObject([
    ...Array.from(types, ([name, all]): [string, string] => [`${printKey(name)}?`, [...all].join(' | ')]),
    ...Array.from(starts, (start): [string, string] => [
      `[path: \`\${${JSON.stringify(start)}}\${string}\`]`,
      'unknown',
    ]),
  ]);
}
