/** Finds resources and uniforms in reflection by the names that a caller uses. The runtimes and tools share this. */
import type { Binding, BufferBinding, Reflection, StorageTextureBinding } from './reflection.js';
import { findUniform } from './uniforms.js';

/** The names of a binding. These include a block's instance name, and the name of each atomic counter. */
export function namesOf(binding: Binding): string[] {
  if (binding.kind === 'atomic-counters') return [...binding.members.map(({ name }) => name), binding.name];
  return 'instance' in binding && binding.instance ? [binding.name, binding.instance] : [binding.name];
}

/**
 * The keys that find a binding: its names, `set:binding`, and in set 0 just `binding`. Loose uniforms and push
 * constants have only names, since the author does not know their numbers.
 */
export function keysOf(binding: Binding): string[] {
  if (binding.kind === 'uniforms' || binding.kind === 'push-constants') return namesOf(binding);
  const number = binding.declaredBinding ?? binding.binding;
  return [...namesOf(binding), `${binding.group}:${number}`, ...(binding.group === 0 ? [`${number}`] : [])];
}

/** Whether the binding is a uniform block, push constants, or the block of loose uniforms. */
export function holdsUniforms(binding: Binding): binding is BufferBinding {
  return 'buffer' in binding && binding.buffer.type === 'uniform';
}

/** Finds the blocks that contain the uniform `path`. Blocks without an instance name take precedence. */
export function blocksWith(bindings: readonly Binding[], path: string): BufferBinding[] {
  const all = bindings.filter(holdsUniforms).filter((block) => findUniform(block, path));
  const global = all.filter(({ instance }) => !instance);
  return global.length > 0 ? global : all;
}

/** Lays out the loose uniforms of all stages as one block, in which a runtime can keep their values. */
export function looseBlock(stages: readonly Reflection[]): BufferBinding {
  const declared = stages.flatMap(({ uniforms = [] }) => uniforms);
  const byName = new Map([...declared, ...declared.filter((one) => one.default)].map((one) => [one.name, one]));
  let size = 0;
  const members = [...byName.values()].map((member) => {
    size += member.size;
    return { ...member, offset: size - member.size };
  });
  const buffer = { type: 'uniform', minBindingSize: size } as const;
  return { kind: 'uniforms', name: '', group: 0, binding: 0, used: true, size, members, buffer };
}

/** The number of channels in a storage image's format. For example, `rg11b10ufloat` has three. */
export function channelsOf({ storageTexture }: StorageTextureBinding): number {
  return storageTexture.format.replace(/\d|[a-z]+$/g, '').length || 4;
}
