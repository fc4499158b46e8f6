import { loadShader, type RenderOptions } from '../../src/cpu/index.js';
import { PATTERN_SIZE, type Painter, pattern, type Subject, texturesOf } from './painter.js';

export function cpuPainter({ source, entryPoint, optimize, reflection }: Subject): Painter {
  const sampler = { magFilter: 'linear', minFilter: 'linear', wrap: 'repeat' } as const;
  const names = texturesOf(reflection);
  const texture = { width: PATTERN_SIZE, height: PATTERN_SIZE, data: pattern(), sampler };
  const separate = reflection.bindings.filter(
    ({ kind, name }, _, all) => kind === 'sampler' && all.filter((other) => other.name === name).length === 1,
  );
  const shader = loadShader(source, { stage: 'fragment', entryPoint, optimize }).with({
    textures: Object.fromEntries(names.map((name) => [name, texture])),
    samplers: Object.fromEntries(separate.map(({ name }) => [name, sampler])),
  });
  return {
    async paint({ width, height, values }) {
      const settings: RenderOptions = { width, height, uniforms: values, convention: 'vulkan' };
      const data = (await shader.render(settings)).data as Uint8ClampedArray<ArrayBuffer>;
      for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
      return createImageBitmap(new ImageData(data, width, height));
    },
  };
}
