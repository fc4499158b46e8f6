/** How the caller of a program finds its resources and uniforms. The CPU and WebGPU runtimes and the tools share this. */
import type { Binding, BufferBinding, Reflection } from './reflection.js';
import { findUniform } from './uniforms.js';

/** A block has its instance name too, and counters go by their own. */
export function namesOf(binding: Binding): string[] {
  if (binding.kind === 'atomic-counters') return [...binding.members.map(({ name }) => name), binding.name];
  return 'instance' in binding && binding.instance ? [binding.name, binding.instance] : [binding.name];
}

/** Its names, `set:binding`, and in set 0 `binding`. Loose uniforms and push constants have no number that the author knows. */
export function keysOf(binding: Binding): string[] {
  if (binding.kind === 'uniforms' || binding.kind === 'push-constants') return namesOf(binding);
  const number = binding.declaredBinding ?? binding.binding;
  return [...namesOf(binding), `${binding.group}:${number}`, ...(binding.group === 0 ? [`${number}`] : [])];
}

/** A uniform block, push constants, or the block of loose uniforms. */
export function holdsUniforms(binding: Binding): binding is BufferBinding {
  return 'buffer' in binding && binding.buffer.type === 'uniform';
}

/** The blocks that `path` is in. Members of a block with an instance name go by their bare names only where no uniform does. */
export function blocksWith(bindings: readonly Binding[], path: string): BufferBinding[] {
  const all = bindings.filter(holdsUniforms).filter((block) => findUniform(block, path));
  const global = all.filter(({ instance }) => !instance);
  return global.length > 0 ? global : all;
}

/** GLSL ES keeps uniforms loose. Those of all stages are laid out here as one block, in which to keep their values. */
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
