import { describe, expect, it } from 'vitest';
import { compilers } from '../src/babylon/index.js';
import { loadShader } from '../src/cpu/index.js';
import { createContext } from '../src/driver/options.js';
import { compile, compileProgram } from '../src/index.js';
import plugins from '../src/plugin/index.js';
import { loadModule } from '../src/plugin/load.js';
import { IR_TARGET } from '../src/targets/ir/index.js';
import { createProgram } from '../src/webgpu/index.js';

const compute = '#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() { n = 7u; }';
const device = { createShaderModule() {} } as unknown as GPUDevice;

const ENTRIES: Record<string, (options: object) => unknown> = {
  compile: (options) => compile(compute, { stage: 'compute', ...options }),
  compileProgram: (options) => compileProgram({ compute }, options),
  loadShader: (options) => loadShader(compute, { stage: 'compute', ...options }),
  createProgram: (options) => createProgram(device, { compute }, options),
  compilers,
  'the tepui plugin': plugins.rollup,
};

describe.each(Object.entries(ENTRIES))('%s', (name, call) => {
  it('suggests the option that is nearest to a misspelled one', () => {
    expect(() => call({ optimise: false })).toThrow(TypeError);
    expect(() => call({ optimise: false })).toThrow(`${name} has no option 'optimise': did you mean 'optimize'?`);
  });

  it('lists the public options if none is near', () => {
    expect(() => call({ unrollGrowth: 9 })).toThrow(/'unrollGrowth': use (?!.*afterPass).*optimize, inline/);
  });

  it('refuses a value of the wrong type', () => {
    expect(() => call({ optimize: 'false' })).toThrow("optimize must be true or false, not the string 'false'");
  });
});

it.each([
  ['compile', { minfy: true }, "did you mean 'minify'?"],
  ['compile', { sourcemap: true }, "did you mean 'sourceMap'?"],
  ['compile', { entry: 'main' }, "did you mean 'entryPoint'?"],
  ['compile', { defines: ['FOG'] }, 'defines must be an object'],
  ['compile', { defines: new Map([['FOG', 1]]) }, 'defines must be an object'],
  ['compile', { defines: { FOG: undefined } }, 'each value is a string or a number or a boolean'],
  ['compile', { capabilities: { float64: 'false' } }, 'each value is a boolean'],
  ['compile', { lower: 'fma' }, "lower must be 'all' or an array"],
  ['compile', { drawBuffers: 1.5 }, 'drawBuffers must be a whole number, not 1.5'],
  ['compile', { vulkan: 1.2 }, 'use "1.0", "1.1", "1.2"'],
  ['loadShader', { checks: true }, "did you mean 'check'?"],
  ['createProgram', { flipY: true }, "unknown flipY 'true'"],
  ['the tepui plugin', { include: ['shaders'] }, "did you mean 'includePaths'?"],
  ['the tepui plugin', { includePaths: 'shaders' }, 'includePaths must be an array of strings'],
])('%s refuses %o', (name, options, message) => {
  expect(() => ENTRIES[name](options)).toThrow(message);
});

it('refuses a stage in place of the options', () => {
  expect(() => compile(compute, 'compute' as never)).toThrow("must be an object, not the string 'compute'");
});

it('loadShader takes the options of compile', async () => {
  const B = new Uint32Array(1);
  const options = { stage: 'compute', target: 'wgsl', minify: true, sourceMap: true, debug: undefined } as const;
  await loadShader(compute, options).dispatch([1], { buffers: { B } });
  expect(B[0]).toBe(7);
});

it.each([
  [{ uniform: {} }, 'uniforms'],
  [{ textures: { map: { width: 1, data: new Uint8Array(4), colorSpace: 'srgb', smapler: {} } } }, 'sampler'],
  [{ attributes: { uv: { data: [0, 0], perinstance: true } } }, 'perInstance'],
])('render refuses the misspelled field in %o', async (fields, nearest) => {
  const source = '#version 330\nuniform sampler2D map; in vec2 uv; out vec4 o; void main() { o = texture(map, uv); }';
  const textures = { map: { width: 1, data: new Uint8Array(4) } };
  const drawn = loadShader(source, { stage: 'fragment' }).render({ width: 1, height: 1, textures, ...fields });
  await expect(drawn).rejects.toThrow(TypeError);
  await expect(drawn).rejects.toThrow(`did you mean '${nearest}'?`);
});

it("the plugin refuses a misspelled key in an import's query, and leaves the bundler's keys alone", () => {
  const messages = (query: string): string[] =>
    loadModule(`examples/water.frag?${query}`, { types: false }).diagnostics.map(({ message }) => message);
  expect(messages('defines=FOG')).toEqual(["'defines' is unknown in the query: did you mean 'define'?"]);
  expect(messages('import&t=1&v=2&used&define=FOG')).toEqual([]);
});

it("the passes see none of the caller's other fields", () => {
  const context = createContext({ unrollGrowth: 9, keepLoops: true } as object, IR_TARGET);
  expect([Reflect.get(context, 'unrollGrowth'), context.keepLoops]).toEqual([undefined, undefined]);
});
