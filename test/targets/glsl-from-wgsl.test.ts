/** WGSL to WebGL 2. The output is read back as strict GLSL ES, and its stages are linked by WebGL's rules. */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { codeBlocks, PROJECT_PAGES } from '../support/manual.js';
import { checkEachPass } from '../support/run-ir.js';

function toGlsl(source: string, options: CompileOptions = {}): ReturnType<typeof compile<'glsl-es'>> {
  const result = compile(source, { afterPass: checkEachPass, ...options, language: 'wgsl', target: 'glsl-es' });
  compile(result.code, { stage: result.reflection.stage, dialect: 'es', target: 'ir' });
  return result;
}

const fragment = (declarations: string, color: string, parameters = ''): string =>
  `${declarations}\n@fragment fn main(${parameters}) -> @location(0) vec4f { return ${color}; }`;

describe('reflection', () => {
  it("names what the guide's application binds", () => {
    const [{ code: text }] = codeBlocks(PROJECT_PAGES.fallback);
    const [vertex, fragment] = (['vertex', 'fragment'] as const).map(
      (stage) => toGlsl(text, { stage, flipY: 'fragCoord' }).reflection.webgl,
    );
    expect(vertex).toEqual({
      blocks: [{ name: 'frame_vs', group: 0, binding: 0, size: 32 }],
      textures: [{ name: 'tiles_vs', group: 0, binding: 1, target: 'TEXTURE_2D', holdsBuffer: true }],
      parameters: [
        { name: 'tepui_BaseVertex', value: 'base-vertex', setter: 'uniform1i' },
        { name: 'tepui_BaseInstance', value: 'base-instance', setter: 'uniform1i' },
        { name: 'tepui_SizeOf_tiles_vs', value: 'buffer-size', setter: 'uniform1ui', group: 0, binding: 1 },
      ],
      attributes: [],
    });
    expect(fragment).toEqual({
      blocks: [{ name: 'frame_fs', group: 0, binding: 0, size: 32 }],
      textures: [
        { name: 'pattern_soft_fs', group: 1, binding: 0, target: 'TEXTURE_2D', sampler: { group: 1, binding: 1 } },
      ],
      parameters: [{ name: 'tepui_FramebufferHeight', value: 'framebuffer-height', setter: 'uniform1f' }],
      attributes: [],
    });
  });

  it('has a unit for each way that a depth texture is read, and none for its size', () => {
    const declarations = `@group(0) @binding(3) var map: texture_depth_2d_array;
      @group(1) @binding(0) var compare: sampler_comparison;
      @group(2) @binding(0) var plain: sampler;`;
    const color = `vec4(f32(textureDimensions(map).x + textureNumLevels(map)), textureLoad(map, vec2(1), 2, 1),
      textureSample(map, plain, vec2(0.5), 1), textureSampleCompare(map, compare, vec2(0.5), 1, 0.5))`;
    const { textures, parameters } = toGlsl(fragment(declarations, color)).reflection.webgl ?? {};
    expect(textures?.map(({ name, binding, target, sampler }) => [name, binding, target, sampler?.group])).toEqual([
      ['map_fs', 3, 'TEXTURE_2D_ARRAY', undefined],
      ['map_plain_fs', 3, 'TEXTURE_2D_ARRAY', 2],
      ['map_compare_fs', 3, 'TEXTURE_2D_ARRAY', 1],
    ]);
    expect(parameters).toEqual([
      { name: 'tepui_LevelsOf_map_fs', value: 'level-count', setter: 'uniform1i', group: 0, binding: 3 },
    ]);
  });

  it.each([
    ['flat', 'first', 1],
    ['flat, either', undefined, 0],
  ])('says whether @interpolate(%s) needs the first vertex', (how, vertex, warnings) => {
    const { reflection, diagnostics } = toGlsl(fragment('', 'vec4(id)', `@location(0) @interpolate(${how}) id: f32`));
    expect([reflection.webgl?.provokingVertex, diagnostics.length]).toEqual([vertex, warnings]);
  });

  it('gives immediates a block that takes their bytes', () => {
    const source = fragment(
      'struct Draw { gain: f32, turn: mat2x2f } var<immediate> draw: Draw;',
      'vec4(draw.turn[1], 0, draw.gain)',
    );
    const { code, reflection } = toGlsl(source);
    const [{ kind, group, binding }] = reflection.bindings;
    expect(kind).toBe('push-constants');
    expect(reflection.webgl?.blocks).toEqual([{ name: 'draw_fs', group, binding, size: 32 }]);
    expect(code).toContain('uintBitsToFloat(draw.words[1].xy)');
  });

  it('keeps a storage buffer among the bindings, with its members', () => {
    const source = fragment(
      'struct B { a: f32, all: array<vec4f> } @group(1) @binding(2) var<storage> b: B;',
      'b.all[1]',
    );
    expect(toGlsl(source).reflection.bindings).toMatchObject([
      { kind: 'storage-block', used: true, buffer: { type: 'read-only-storage' }, members: [{}, { offset: 16 }] },
    ]);
  });
});

it('links stages from two files that use one name for different things', () => {
  const vertex = toGlsl(`struct Data { at: vec4f }
    @group(0) @binding(0) var<uniform> data: Data;
    @group(0) @binding(1) var<uniform> gain: f32;
    struct Out { @builtin(position) at: vec4f, @location(1) first: vec2f }
    @vertex fn main(@location(0) map: vec2f, @location(1) map_fs: f32) -> Out { return Out(data.at * gain * map_fs, map); }`);
  const declarations = `struct Data { level: i32 }
    @group(1) @binding(0) var<uniform> data: Data;
    @group(1) @binding(1) var<uniform> gain: vec4f;
    @group(1) @binding(2) var map: texture_2d<f32>;`;
  const { code } = toGlsl(
    fragment(declarations, 'gain * textureLoad(map, vec2i(uv), data.level)', '@location(1) uv: vec2f'),
  );
  expect(() => compileProgram({ vertex: vertex.code, fragment: code }, { dialect: 'es' })).not.toThrow();
  expect(vertex.reflection.webgl?.attributes).toEqual([
    { name: 'map', location: 0 },
    { name: 'map_fs_vs', location: 1 },
  ]);
});

it.each([
  [
    '@group(0) @binding(0) var<storage, read_write> b: atomic<u32>;',
    'vec4(f32(atomicAdd(&b, 1)))',
    'cannot write to storage buffers',
  ],
  [
    '@group(0) @binding(0) var t: texture_multisampled_2d<f32>;',
    'textureLoad(t, vec2(0), 0)',
    'cannot read multisampled',
  ],
  [
    '@group(0) @binding(0) var t: texture_cube_array<f32>;',
    'vec4(f32(textureNumLayers(t)))',
    'has no arrays of cube maps',
  ],
])('refuses %s at its use', (declarations, color, message) => {
  expect(() => toGlsl(fragment(declarations, color))).toThrow(new RegExp(`:2:\\d+: error: WebGL 2 ${message}`));
});

it('writes a select that computes as mix, of which ANGLE makes no branch', () => {
  const { code } = toGlsl(fragment('', 'select(v, -v, v.x > v.y)', '@location(0) v: vec4f'));
  expect(code).toContain('mix(v_location0, -v_location0, bvec4(v_location0.x > v_location0.y))');
});
