/** A shader's interface by name. As the keys of objects, names are checked by TypeScript and completed by editors. */

import { SAMPLER_SUFFIX } from '../interface/resources.js';
import { holdsUniforms } from '../reflect/lookup.js';
import type { Binding, BlockMember, Reflection, SpecializationConstant, StageVariable } from '../reflect/reflection.js';

/** A uniform, with the `group` and `binding` of its block. In GLSL ES output, a uniform may have no block. */
export type Uniform = BlockMember & { group?: number; binding?: number };

export interface Tables {
  uniforms: Map<string, Uniform>;
  /** For a WGSL module, a binding also has the `visibility` of the stages that use it. */
  bindings: Map<string, Binding & { visibility?: number }>;
  inputs: Map<string, StageVariable>;
}

/** The values of `GPUShaderStage`. */
const VISIBILITY: Partial<Record<Reflection['stage'], number>> = { vertex: 1, fragment: 2, compute: 4 };

/** Lists a module's bindings, each marked with the use that all its entry points make of it. */
function bindingsOf({ bindings, entryPoints }: Reflection): (Binding & { visibility?: number })[] {
  if (!entryPoints?.length) return bindings;
  const merged = new Map<string, Binding & { visibility: number }>();
  for (const { stage, bindings: own } of entryPoints) {
    for (const binding of own) {
      const earlier = merged.get(binding.name);
      const visibility = (earlier?.visibility ?? 0) | (binding.used ? (VISIBILITY[stage] ?? 0) : 0);
      // A texture that any entry point samples must be filterable for all of them.
      const isWeaker = !binding.used || ('texture' in binding && binding.texture.sampleType === 'unfilterable-float');
      merged.set(binding.name, { ...(earlier?.visibility && isWeaker ? earlier : binding), visibility });
    }
  }
  return [...merged.values()];
}

/** Lists a WGSL shader's overrides. `used` is left out, since it differs between entry points. */
export function overridesOf({ overrides }: Reflection): Map<string, SpecializationConstant> {
  return new Map(overrides.map(({ used, ...override }) => [override.name, override]));
}

export function tablesOf(reflection: Reflection): Tables {
  const { uniforms = [], renamed = [], entryPoints } = reflection;
  const bindings = bindingsOf(reflection);
  // The inputs of a whole module are those that the application supplies, which are the attributes.
  const { inputs } = entryPoints?.find(({ stage }) => stage === 'vertex') ?? reflection;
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
