/** The uniforms and textures that the flags of `tepui run` and `tepui render` give a shader. */
import type { TextureData } from '../cpu/bindings.js';
import type { Bindings } from '../cpu/index.js';
import { OptionError } from '../driver/options.js';
import { blocksWith, holdsUniforms, keysOf } from '../reflect/lookup.js';
import type { Binding, Reflection } from '../reflect/reflection.js';
import { findUniform, type UniformLocation, type UniformValue } from '../reflect/uniforms.js';
import { fill } from './buffers.js';
import type { CpuFlags, CpuShader } from './cpu-shader.js';
import { loadTexture, SMOOTH } from './textures.js';

/** Finds a binding by its name in the shader, by its `binding`, or by `set:binding`. */
export function bindingNamed<Kind extends Binding>(candidates: readonly Kind[], key: string, what: string): Kind {
  const found = candidates.find((one) => keysOf(one).includes(key));
  if (found) return found;
  const known = candidates.map((one) => keysOf(one)[0]).join(', ') || 'none';
  throw new OptionError(`the shader has no ${what} '${key}'; it has ${known}`);
}

export function uniformPlace({ bindings }: Pick<Reflection, 'bindings'>, name: string): UniformLocation | undefined {
  const [block] = blocksWith(bindings, name);
  return block && findUniform(block, name);
}

export function uniformsFromFlags(
  reflection: Pick<Reflection, 'bindings'>,
  { uniform = [] }: CpuFlags,
): Record<string, UniformValue> {
  for (const [name, values] of uniform) {
    const place = uniformPlace(reflection, name);
    const members = reflection.bindings.filter(holdsUniforms).flatMap((block) => block.members);
    const known = [...new Set(members.map((member) => member.name))];
    if (!place) throw new OptionError(`the shader has no uniform '${name}'; it has ${known.join(', ') || 'none'}`);
    fill(place, values, name, () => {});
  }
  return Object.fromEntries(uniform);
}

/** Builds the bindings that `--uniform` and `--texture` describe. */
export async function bindingsFromFlags(
  { reflection, isUpward, inputs }: CpuShader,
  flags: CpuFlags,
): Promise<Required<Omit<Bindings<TextureData>, 'buffers'>>> {
  const uniforms = uniformsFromFlags(reflection, flags);
  const images = reflection.bindings.filter((one) => one.kind === 'texture' || one.kind === 'storage-texture');
  const textures = new Map<string, TextureData>();
  for (const [key, value] of flags.texture ?? []) {
    const image = bindingNamed(images, key, 'texture');
    textures.set(image.name, await loadTexture(image, value, isUpward, inputs));
  }
  const missing = images.find(({ name, used }) => used && !textures.has(name));
  if (missing) throw new OptionError(`the shader uses '${missing.name}': pass --texture ${missing.name}=FILE.png`);
  const samplers = reflection.bindings.flatMap(({ kind, name }) => (kind === 'sampler' ? [[name, SMOOTH]] : []));
  return {
    uniforms,
    textures: Object.fromEntries(textures),
    samplers: Object.fromEntries(samplers),
  };
}
