import { type Bindings, loadShader, type RenderOptions, type Shader } from '../../src/cpu/index.js';
import type { Binding } from '../../src/reflect/reflection.js';
import { type Frame, PATTERN_SIZE, type Painter, pattern, type Subject, texturesOf } from './painter.js';

const SAMPLER = { magFilter: 'linear', minFilter: 'linear', wrap: 'repeat' } as const;

/** Binds the pattern to the textures of these names, and a sampler to each separate one. */
export function patternBindings(names: readonly string[], bindings: readonly Binding[]): Bindings {
  const texture = names.length > 0 && { width: PATTERN_SIZE, height: PATTERN_SIZE, data: pattern(), sampler: SAMPLER };
  const separate = bindings.filter(
    ({ kind, name }) => kind === 'sampler' && bindings.filter((other) => other.name === name).length === 1,
  );
  return {
    textures: texture ? Object.fromEntries(names.map((name) => [name, texture])) : {},
    samplers: Object.fromEntries(separate.map(({ name }) => [name, SAMPLER])),
  };
}

export function loadFragment({ source, entryPoint, optimize, reflection }: Subject): Shader {
  const bindings = patternBindings(texturesOf(reflection), reflection.bindings);
  return loadShader(source, { stage: 'fragment', entryPoint, optimize }).with(bindings);
}

/** In Vulkan's convention row 0 is where y starts, as painters have it. */
export function renderOptions({ width, height, values }: Frame): RenderOptions {
  return { width, height, uniforms: values, convention: 'vulkan' };
}

export function opaque(data: Uint8ClampedArray<ArrayBuffer>, width: number): ImageData {
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
  return new ImageData(data, width);
}

export function cpuPainter(subject: Subject): Painter {
  const shader = loadFragment(subject);
  return {
    async paint(frame) {
      const { data } = await shader.render(renderOptions(frame));
      return createImageBitmap(opaque(data as Uint8ClampedArray<ArrayBuffer>, frame.width));
    },
  };
}
