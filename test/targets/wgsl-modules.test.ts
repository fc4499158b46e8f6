/** WGSL to WGSL. Dawn checks each output, with and without optimization, and minified. */

import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';
import { checkEachPass } from '../support/run-ir.js';

async function optimized(source: string, given: CompileOptions<'wgsl'> = {}): Promise<string> {
  const options = { ...given, language: 'wgsl', afterPass: checkEachPass } as const;
  const outputs = [{}, { optimize: false }, { minify: true }].map((more) => compile(source, { ...options, ...more }));
  for (const { code } of outputs) expect(await wgslErrors(code), code).toEqual([]);
  return outputs[0].code;
}

const OUT = '@group(0) @binding(9) var<storage, read_write> o: array<u32>;';
const kernel = (head: string, body: string): string =>
  `${head}\n${OUT}\n@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;

const SCENE = `
  struct Camera { @size(80) view: mat4x4f, @align(32) gain: f32 }
  struct Varyings { @builtin(position) @invariant position: vec4f, @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) layer: u32 }
  struct Counts { total: atomic<u32>, bins: array<atomic<u32>> }
  @id(3) override exposure: f32 = 1.5;
  override side: u32;
  override area = side * side;
  @group(0) @binding(0) var<uniform> camera: Camera;
  @group(0) @binding(0) var<storage, read_write> counts: Counts;
  @group(0) @binding(1) var maps: texture_2d_array<f32>;
  @group(0) @binding(2) var linear: sampler;
  @group(1) @binding(0) var<storage> weights: array<vec3f>;
  @group(1) @binding(1) var video: texture_external;
  @group(1) @binding(2) var ramp: texture_storage_1d<rgba8unorm, write>;
  fn tone(c: vec4f) -> vec4f {
    var mapped = c * exposure;
    for (var i = 0; i < i32(camera.gain); i++) { mapped = mapped / (1.0 + mapped); }
    return mapped;
  }
  @vertex fn place(@location(0) corner: vec4f, @builtin(instance_index) instance: u32) -> Varyings {
    return Varyings(camera.view * tone(corner), corner.xy, instance);
  }
  @fragment fn shade(in: Varyings) -> @location(0) vec4f {
    return tone(textureSample(maps, linear, in.uv, in.layer) + textureSampleBaseClampToEdge(video, linear, in.uv));
  }
  @compute @workgroup_size(side, side) fn count(@builtin(global_invocation_id) id: vec3u) {
    atomicSub(&counts.bins[textureDimensions(maps).x % area], 1u);
    textureStore(ramp, id.x, textureLoad(maps, id.xy, id.z, 0));
  }`;

it('keeps every entry point, override and binding, and shares functions', async () => {
  await expect(await optimized(SCENE)).toMatchFileSnapshot('examples/scene.wgsl.wgsl');
});

it('keeps the names of the interface when it minifies, and maps the others to the source', () => {
  const { code, map } = compile(SCENE, { minify: true, sourceMap: true, fileName: 'scene.wgsl' });
  for (const name of ['place', 'corner', 'layer', 'exposure', 'area', 'weights', 'Camera', 'bins'])
    expect(code).toMatch(new RegExp(`\\b${name}\\b`));
  expect(code).not.toMatch(/tone|mapped|instance\b/);
  expect(map).toMatchObject({ sources: ['scene.wgsl'], names: expect.arrayContaining(['tone']) });
});

it('writes one entry point if it is asked to, and each stage of a program', async () => {
  expect((await optimized(SCENE, { entryPoint: 'shade' })).match(/@(vertex|fragment|compute)/g)).toEqual(['@fragment']);
  const { vertex, fragment } = compileProgram({ vertex: SCENE, fragment: SCENE }, { specialization: { exposure: 2 } });
  expect([vertex, fragment].map(({ reflection }) => reflection.entryPoint)).toEqual(['place', 'shade']);
  expect(vertex.code).not.toContain('exposure');
  const other = '@fragment fn main(@location(0) uv: vec3f) -> @location(0) vec3f { return uv; }';
  expect(() => compileProgram({ vertex: SCENE, fragment: other })).toThrow(/uv/);
});

it('takes empty lists of capabilities, which the command line passes, for none', () => {
  expect(compile(SCENE, { lower: [], capabilities: {} }).code).toBe(compile(SCENE).code);
});

it('keeps the functions of a module that has no entry point', async () => {
  const code = await optimized('fn twice(x: f32, p: ptr<storage, f32>) -> f32 { let two = 2.0; return two * *p; }');
  expect(code).toBe('fn twice(x: f32, p: ptr<storage, f32>) -> f32 {\n  return 2.0 * *p;\n}\n');
  expect(compile('', { language: 'wgsl' })).toMatchObject({ code: '', reflection: { entryPoints: [] } });
});

describe('static use survives', () => {
  const HEAD = `@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
    @group(0) @binding(2) var<storage> unread: array<f32>; @group(0) @binding(3) var n: texture_2d<u32>;
    override needed: u32; override spare = 1u; var<immediate> now: u32;
    fn look(a: texture_2d<f32>, b: sampler) -> vec4f { return textureSampleLevel(a, b, vec2f(), 0); }`;
  it.each([
    ['if false { o[i] = u32(unread[0]); }', ['_ = &unread;', '_ = &o;']],
    ['let a = look(t, s);', ['_ = textureSampleLevel(t, s, vec2f(0.0), 0.0);']],
    ['return; let alias_ = t; _ = look(alias_, s);', ['_ = textureSampleLevel(t, s, vec2f(0.0), 0.0);']],
    ['_ = false && look(t, s).x > 0;', ['_ = textureSampleLevel(t, s, vec2f(0.0), 0.0);']],
    ['_ = textureGather(1, n, s, vec2f());', ['_ = textureGather(0, n, s, vec2f(0.0));']],
    ['_ = t; _ = s; _ = now;', ['_ = t;', '_ = s;', '_ = now;']],
    ['o[i] = (needed + spare) * 0;', ['_ = needed;']],
    ['o[i] = u32(look(t, s).x) + needed;', []],
  ])('%s', async (body, mentions) => {
    expect((await optimized(kernel(HEAD, body))).match(/_ = .*/g) ?? []).toEqual(mentions);
  });
});

describe('nothing is added that the source did not need', () => {
  it.each([
    ['', 'o[i] = (o[o[0]] / o[1]) << o[2];', 'o[i] = (o[o[0]] / o[1]) << o[2];'],
    ['override n = 3u;', 'o[i / n] %= n;', '] %= n;'],
    ['override g = 3.0;', 'o[i] = u32(g * 2.0 + f32(i) / g);', 'u32(g * 2.0 + f32(i) / g)'],
    ['', 'o[i] = u32(smoothstep(2.0, 1.0, f32(i)) != -0.0);', 'smoothstep(2.0, 1.0, f32(i)) != '],
    ['', 'o[i] = u32(quantizeToF16(f32(i))) & 0xff00ff00;', 'u32(quantizeToF16(f32(i))) & 0xff00ff00u'],
    [
      '@group(0) @binding(0) var d: texture_depth_2d;',
      'o[i] = u32(textureLoad(d, vec2(i), 0));',
      'u32(textureLoad(d, vec2u(i), 0))',
    ],
    ['override n = 4u; var<workgroup> w: array<u32, (n >> 1)>;', 'o[i] = w[i];', 'array<u32, u32(n >> 1u)>;'],
    [
      'var<workgroup> w: u32;',
      'if workgroupUniformLoad(&w) > 0 { workgroupBarrier(); }',
      'if workgroupUniformLoad(&w) ',
    ],
  ])('%s %s', async (head, body, expected) => {
    const code = await optimized(kernel(head, body));
    expect(code).toContain(expected);
    expect(code).not.toMatch(/\bvar \w+ =|diagnostic|enable|min\(/);
  });
});

it('keeps a division at run time, if the source divides by a copy of an override', async () => {
  expect(await optimized(kernel('override n = 0u;', 'let d = n; if d > 0 { o[i] /= d; }'))).toMatch(/var (\w+) = n;/);
});

it('keeps a diagnostic filter only where the code still needs it', async () => {
  const shader = (condition: string): string => `diagnostic(off, derivative_uniformity);
    @group(0) @binding(0) var<uniform> k: f32;
    @fragment fn main(@location(0) x: f32) -> @location(0) f32 { if ${condition} > 0 { return dpdx(x); } return 0; }`;
  expect(await optimized(shader('x'))).toContain('diagnostic(off, derivative_uniformity);');
  expect(await optimized(shader('k'))).not.toContain('diagnostic');
});

it('reads a buffer again after a store through another view of it', async () => {
  const head = `var<workgroup> w: buffer<64>; @group(0) @binding(0) var<uniform> u: buffer<128>;
    fn size(p: ptr<uniform, buffer<32>>) -> u32 { return bufferLength(p); }`;
  const body = `let a = bufferView<u32>(&w, 4); let old = *a; *bufferView<vec2u>(&w, 0) = vec2(i);
    let odd = 3; o[i] = old + *a + size(&u) + *bufferView<u32>(&u, odd);`;
  const code = await optimized(kernel(head, body));
  expect(code).toMatch(/let old = \*bufferView<u32>\(&w, 4\);\n.*vec2u\(i\);\n.* = \*bufferView<u32>\(&w, 4\)/);
  expect(code).toContain('size(&u)');
  expect(() => compile(kernel(head, body), { target: 'spirv' })).toThrow('only WGSL output has buffer views');
});

it('takes the frexp of an f16 in 32 bits, since naga gives its exponent another type', async () => {
  const source = kernel('enable f16;', 'let parts = frexp(f16(o[0])); o[i] = u32(parts.fract * 8);');
  await optimized(source);
  expect(compile(source, { language: 'wgsl', optimize: false }).code).toMatch(/frexp\(f32\(\w+\)\)\.exp/);
});

describe('a name that hides a built-in', () => {
  const clamping = 'o[i] = u32(9 * clamp(f32(o[0]) - 3, 0, 1));';
  const warnings = (source: string): string[] => compile(source).diagnostics.map(({ message }) => message);

  it('stays if the code does not need the built-in', async () => {
    const source = kernel('@group(0) @binding(0) var<uniform> step: u32; override größe = 2u;', 'o[i] = step * größe;');
    expect(await optimized(source)).toContain('o[i] = step * größe;');
    expect(warnings(source)).toEqual([]);
  });

  it('is changed if it is that of a resource', async () => {
    const source = kernel('@group(0) @binding(0) var<uniform> saturate: u32;', clamping);
    expect(await optimized(source)).toContain('var<uniform> saturate_: u32');
    expect(warnings(source)).toEqual([expect.stringContaining('names that hide built-ins have been changed')]);
  });

  it('stops the optimizer if it is that of an export, which would be called in place of the built-in', () => {
    const source = 'fn saturate(x: f32) -> f32 { return x * 2; } fn f(x: f32) -> f32 { return clamp(x, 0, 1); }';
    for (const exports of ['all', undefined] as const) {
      const { code, diagnostics } = compile(source, { language: 'wgsl', exports });
      expect(loadShader(code, { language: 'wgsl' }).call('f', 3)).toBe(1);
      expect(diagnostics).toHaveLength(1);
    }
    expect(compile(source.replace('clamp(x, 0, 1)', 'saturate(x)'), { language: 'wgsl' }).diagnostics).toEqual([]);
  });

  it('is changed if it is that of a local, and inlining brings the built-in in', async () => {
    const head = 'fn zeros(x: u32) -> u32 { return countLeadingZeros(x); }';
    await optimized(
      kernel(head, 'let countLeadingZeros = o[0] + 1; o[i] = zeros(countLeadingZeros) * countLeadingZeros;'),
    );
  });

  it('stops the optimizer if a pipeline refers to it', async () => {
    const source = kernel('', clamping).replace('main', 'saturate');
    expect(await optimized(source)).toMatch(/fn saturate\(.*clamp/s);
    expect(warnings(source)).toEqual([expect.stringContaining('the module is not optimized')]);
  });
});

it('minifies a literal to an abstract number only where its place gives it its type', async () => {
  const body = 'let x = f32(i); o[2] = (1u << i) + 3u * i + u32(select(1.0, 2.0, i > 4u) / 4.0 + min(x, 7.0));';
  await optimized(kernel('', body));
  expect(compile(kernel('', body), { minify: true }).code).toMatch(
    /\(1u<<(\w)\)\+3\*\1\+u32\(select\(1\.,2\.,\1>4\).*,7\)/,
  );
});

describe('reflection', () => {
  const { entryPoints = [], ...first } = compile(SCENE).reflection;
  const [place, shade, count] = entryPoints;
  const used = ({ bindings }: typeof place): string[] => bindings.filter((one) => one.used).map(({ name }) => name);

  it('describes each entry point, and repeats the first', () => {
    expect(entryPoints.map(({ stage, entryPoint }) => `${stage} ${entryPoint}`)).toEqual([
      'vertex place',
      'fragment shade',
      'compute count',
    ]);
    expect(first).toEqual(place);
    expect(entryPoints.map(used)).toEqual([
      ['camera'],
      ['camera', 'maps', 'linear', 'video'],
      ['counts', 'maps', 'ramp'],
    ]);
    expect(shade.inputs).toEqual([
      { name: 'uv', type: 'vec2f', location: 0, used: true },
      { name: 'layer', type: 'u32', location: 1, interpolation: 'flat', sampling: 'either', used: true },
    ]);
  });

  it('gives the entries of a layout, and the types of WGSL', () => {
    expect(count.bindings).toMatchObject([
      {
        name: 'counts',
        type: 'Counts',
        buffer: { type: 'storage', minBindingSize: 8 },
        members: [{ type: 'atomic<u32>' }, {}],
      },
      { type: 'texture_2d_array<f32>', texture: { sampleType: 'unfilterable-float', viewDimension: '2d-array' } },
      { name: 'linear', used: false },
      { type: 'array<vec3f>', members: [{ name: 'weights', type: 'vec3f', array: [{ length: 0, stride: 16 }] }] },
      { kind: 'external-texture', externalTexture: {} },
      { type: 'texture_storage_1d<rgba8unorm, write>', storageTexture: { access: 'write-only', viewDimension: '1d' } },
    ]);
    expect(shade.bindings.slice(0, 2)).toMatchObject([
      { size: 128, members: [{ type: 'mat4x4f', offset: 0 }, { offset: 96 }] },
      { texture: { sampleType: 'float' } },
    ]);
  });

  it('gives the key of each override, and says which entry points need it', () => {
    expect(count.overrides).toMatchObject([
      { key: '3', default: 1.5, used: false },
      { key: 'side', required: true, used: true },
      { key: 'area', type: 'u32', used: true },
    ]);
  });
});
