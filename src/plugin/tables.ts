/** A shader's interface by name. As the keys of objects, names are checked by TypeScript and completed by editors. */

import { SAMPLER_SUFFIX } from '../interface/resources.js';
import { holdsUniforms } from '../reflect/lookup.js';
import type { Binding, BlockMember, Reflection, StageVariable } from '../reflect/reflection.js';

/** A uniform, with the `group` and `binding` of its block. In GLSL ES output, a uniform may have no block. */
export type Uniform = BlockMember & { group?: number; binding?: number };

export interface Tables {
  uniforms: Map<string, Uniform>;
  bindings: Map<string, Binding>;
  inputs: Map<string, StageVariable>;
}

export function tablesOf({ uniforms = [], bindings, inputs, renamed = [] }: Reflection): Tables {
  /** Builds an entry whose key is the name in the source, and whose `name` is the one to look up in WebGL. */
  const entry = <Part extends { name: string }>(part: Part, key = part.name): [string, Part] => [
    key,
    { ...part, name: renamed.find(({ name }) => name === part.name)?.to ?? part.name },
  ];
  const blocks = bindings.filter(holdsUniforms);
  const members = blocks.flatMap(({ members, instance, group, binding }) =>
    members.map((member) => entry({ ...member, group, binding }, instance && `${instance}.${member.name}`)),
  );
  return {
    uniforms: new Map<string, Uniform>([...uniforms.map((uniform) => entry(uniform)), ...members]),
    bindings: new Map(bindings.map((binding) => entry(binding, keyOf(binding, bindings)))),
    inputs: new Map(inputs.map((input) => entry(input))),
  };
}

function keyOf(binding: Binding, all: readonly Binding[]): string {
  const isTaken = (key: string): boolean => all.some((other) => other !== binding && other.name === key);
  if (binding.kind === 'uniforms' && !isTaken('uniforms')) return 'uniforms';
  return binding.kind === 'sampler' && isTaken(binding.name) ? binding.name + SAMPLER_SUFFIX : binding.name;
}
