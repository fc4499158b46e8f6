/** Each image operation in software against the interpreter's own, on seeded textures, samplers and operands. */
import { describe, expect, it } from 'vitest';
import type { Resource } from '../../../src/cpu/engine.js';
import { interpreterEngine } from '../../../src/cpu/interpreter/engine.js';
import { packImages } from '../../../src/cpu/pack-images.js';
import { legalize } from '../../../src/driver/legalize.js';
import { type CompileOptions, createContext } from '../../../src/driver/options.js';
import { readAny } from '../../../src/driver/read-any.js';
import { named } from '../../../src/driver/sources.js';
import type { Module } from '../../../src/ir/module.js';
import { containsType, isHandle } from '../../../src/ir/type-queries.js';
import { INTERPRETER_TARGET } from '../../../src/targets/interpreter/index.js';
import { Draws, LANES } from '../../support/random-textures.js';
import { checkEachPass } from '../../support/run-ir.js';

const ROUNDS = 12;

/** `a`, `b` and `c` are floats around the unit square, near within a quad; `i` and `j` are small integers. */
function shaderOf(declarations: string, expressions: readonly string[]): string {
  return `#version 460
    #extension GL_EXT_samplerless_texture_functions : enable
    ${declarations}
    layout(binding = 20) buffer Operands { vec4 operands[][3]; };
    layout(binding = 21) buffer Results { vec4 results[][${expressions.length}]; };
    void main() {
      int lane = int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y);
      vec4 a = operands[lane][0], b = operands[lane][1], c = operands[lane][2];
      ivec4 i = ivec4(a * 2.0 + 0.5), j = ivec4(abs(b) * 1.5);
      ${expressions.map((expression, k) => `results[lane][${k}] = vec4(${expression});`).join('\n')}
    }`;
}

function compiled(source: string, options: CompileOptions): Module {
  const context = createContext({ afterPass: checkEachPass, ...options }, INTERPRETER_TARGET);
  const module = readAny([named(source, 'images.frag')], { stage: 'fragment' }, context);
  legalize([module], context);
  return module;
}

/** Gives the results, and then what the images hold. `native` says what each variable was declared as. */
function run(module: Module, native: Module, outputs: number): number[][] {
  const executable = interpreterEngine({}).load(module);
  return Array.from({ length: ROUNDS }, (_, round) => {
    const draws = new Draws(round);
    const results = new Float32Array(4 * LANES * outputs);
    const handles = native.variables.flatMap(({ name, type }) =>
      isHandle(type) ? [[name, draws.handle(type.kind === 'image' ? type : {})] as const] : [],
    );
    const buffers = { 20: draws.operands(round), 21: results };
    const resources = new Map<unknown, Resource>([
      ...handles,
      ...Object.entries(buffers).map(([binding, { buffer }]) => [Number(binding), new DataView(buffer)] as const),
    ]);
    const packed = packImages(
      [module],
      ({ name, decorations }) => resources.get(name) ?? resources.get(decorations.binding),
    );
    executable.bind(packed.resources);
    const pixel = (lane: number): number[] => [lane & 1, lane >> 1];
    executable.shade({
      size: LANES,
      helpers: new Uint8Array(LANES),
      pixel,
      describe: String,
      input: (_, lane) => [...pixel(lane).map((x) => x + 0.5), 0, 1],
    });
    packed.unpack();
    return [...results, ...handles.flatMap(([, { texture }]) => [...texture.levels[0].data])];
  });
}

function compare(declarations: string, expressions: readonly string[], options: CompileOptions = {}): void {
  const source = shaderOf(declarations, expressions);
  const [native, lowered] = [
    compiled(source, options),
    compiled(source, { ...options, lower: ['imageUnits', 'transcendentals'] }),
  ];
  expect(lowered.variables.filter(({ type }) => containsType(type, isHandle))).toEqual([]);
  const [expected, actual] = [native, lowered].map((module) => run(module, native, expressions.length));
  const faults = expected.flatMap((values, round) =>
    values.flatMap((value, i) => {
      const found = actual[round][i];
      const what = i < 4 * LANES * expressions.length ? expressions[(i >> 2) % expressions.length] : 'an image';
      return Object.is(found, value) || Math.abs(found - value) < 2e-5
        ? []
        : [`round ${round}, ${i}: ${what} gives ${found}, not ${value}`];
    }),
  );
  expect(faults.slice(0, 5)).toEqual([]);
  expect(new Set(expected.flatMap((values) => values.slice(0, 4 * LANES * expressions.length))).size).toBeGreaterThan(
    2,
  );
}

// biome-ignore format: a table
const SAMPLED: Record<string, string[]> = {
  sampler1D: ['texture(t, a.x)', 'textureOffset(t, a.x, -3)', 'textureProj(t, a.xy)', 'texelFetchOffset(t, i.x, j.x, 1)', 'textureSize(t, j.x)'],
  sampler1DArray: ['textureLod(t, a.xy, b.x)', 'texelFetch(t, i.xy, j.x)', 'textureSize(t, 0), 0, 0'],
  sampler2D: [
    'texture(t, a.xy)', 'texture(t, a.xy, b.x)', 'textureLod(t, a.xy, b.x)', 'textureGrad(t, a.xy, b.xy, c.xy)',
    'textureProjOffset(t, a.xyz, ivec2(-2, 3))', 'textureGather(t, a.xy, 2)', 'textureGatherOffset(t, a.xy, i.zw)',
    'texelFetch(t, i.xy, j.x)', 'textureQueryLod(t, a.xy), textureSize(t, i.x)', 'textureQueryLevels(t)',
    'textureLod(t, a.xy * 1000.0, 0.0)', 'textureLod(t, a.xy / 0.0, 0.0)',
  ],
  sampler2DRect: ['texture(t, a.xy * 4.0)', 'textureGather(t, a.xy * 4.0)', 'texelFetch(t, i.xy)'],
  sampler2DArray: ['texture(t, a.xyz)', 'textureGather(t, a.xyz, 3)', 'texelFetch(t, i.xyz, j.x)', 'textureSize(t, 0), 0'],
  sampler3D: ['texture(t, a.xyz)', 'textureLodOffset(t, a.xyz, b.x, ivec3(1, -1, 2))', 'texelFetch(t, i.xyz, j.x)', 'textureSize(t, j.x), 0'],
  samplerCube: ['texture(t, a.xyz)', 'textureLod(t, a.xyz, b.x)', 'textureGather(t, a.xyz, 1)', 'textureQueryLod(t, a.xyz), 0, 0'],
  samplerCubeArray: ['textureGrad(t, a, b.xyz, c.xyz)', 'textureSize(t, 0), 0'],
  samplerBuffer: ['texelFetch(t, i.x)', 'textureSize(t)'],
  sampler2DMSArray: ['texelFetch(t, j.xyz, i.x)', 'textureSize(t), textureSamples(t)'],
  sampler2DShadow: ['texture(t, a.xyz)', 'textureProjLod(t, a, b.x)', 'textureGather(t, a.xy, a.z)'],
  sampler2DArrayShadow: ['texture(t, a)'],
  samplerCubeArrayShadow: ['texture(t, a, b.x)', 'textureGather(t, a, b.x)'],
  isampler2D: ['texture(t, a.xy)', 'textureGather(t, a.xy, 1)', 'texelFetch(t, i.xy, j.x)'],
  usampler3D: ['textureLod(t, a.xyz, b.x)'],
  usamplerCube: ['textureLod(t, a.xyz, b.x)'],
};

describe('sampled images', () => {
  it.each(Object.entries(SAMPLED))('%s', (type, expressions) => compare(`uniform ${type} t;`, expressions));

  it.each([true, false])(
    'in arrays, structs and parameters, and apart from their samplers; optimize: %s',
    (optimize) => {
      const declarations = `struct Map { sampler2D image; float gain; };
      uniform Map map; uniform sampler2D maps[3]; uniform texture2D lone; uniform sampler one, other;
      vec4 twice(sampler2D image, vec2 at) { return textureLod(image, at, 0.0) - textureLod(image, at.yx, 1.0); }`;
      const separate = [
        'textureLod(sampler2D(lone, one), a.xy, b.x)',
        'texture(sampler2D(lone, other), a.xy)',
        'texelFetch(lone, j.xy, 0)',
      ];
      compare(declarations, ['twice(maps[j.x % 3], a.xy)', 'twice(map.image, b.xy)', ...separate], { optimize });
    },
  );

  it('input attachments', () => {
    compare('layout(input_attachment_index = 0) uniform subpassInput t;', ['subpassLoad(t)']);
  });

  it('has each routine once, however many images there are', () => {
    const source = shaderOf('uniform sampler2D t, u;', [
      'texture(t, a.xy)',
      'textureOffset(u, b.xy, ivec2(1))',
      'textureLod(t, c.xy, 1.0)',
    ]);
    const names = compiled(source, { lower: ['imageUnits'] }).functions.map(({ name }) => name);
    expect(names.sort()).toEqual(['filter_2d_f32', 'lod_2d_f32', 'main', 'sample_2d_f32', 'tap_2d_f32']);
  });
});

describe('storage images', () => {
  it.each([
    ['rgba8', 'image2D', 'i.xy', 'b'],
    ['rgba32f', 'image3D', 'i.xyz', 'b'],
    ['rgba16', 'imageCube', 'i.xyz', 'b'],
    ['rgba32i', 'iimage1DArray', 'i.xy', 'i'],
    ['rgba32ui', 'uimage2DMS', 'j.xy, j.z', 'uvec4(j)'],
  ])('%s %s', (format, type, place, value) => {
    compare(`layout(${format}) uniform ${type} t;`, [
      `imageLoad(t, ${place})`,
      `(imageStore(t, ${place}, ${value}), imageLoad(t, ${place}))`,
      'imageSize(t).x',
    ]);
  });

  it('atomics', () => {
    const declarations = 'layout(r32i) uniform iimage2D t; layout(r32ui) uniform uimageBuffer u;';
    compare(declarations, [
      'imageAtomicAdd(t, i.xy, i.z)',
      'imageAtomicMin(t, j.xy, i.w)',
      'imageAtomicExchange(u, i.x, j.y)',
      'imageAtomicCompSwap(u, i.y, 1u, 9u)',
    ]);
  });
});
