import { describe, expect, it } from 'vitest';
import { compile } from '../../src/index.js';
import type { BufferBinding } from '../../src/reflect/reflection.js';
import { defaultBytes, writeUniform } from '../../src/reflect/uniforms.js';
import { lower } from '../link/lowered.js';

const [reflection] = lower({
  compute: `layout(local_size_x = 8, local_size_y_id = 3) in;
    layout(constant_id = 1) const float gain = 0.5;
    layout(constant_id = 2) const int taps = 3;
    struct Light { vec3 color; bool on; };
    uniform Light lights[2];
    uniform mat2 turn = mat2(1, 2, 3, 4);
    uniform float weights[3];
    layout(binding = 1, row_major) buffer Data { mat3x2 frame; vec2 points[]; } data;
    layout(binding = 2, rg16f) uniform image2D target;
    layout(binding = 3) uniform sampler1D table;
    void main() {
      float window[taps];
      window[gl_LocalInvocationIndex] = gain;
      imageStore(target, ivec2(data.points[0]), texelFetch(table, 0, 0) + window[gl_WorkGroupID.x]);
    }`,
}).reflections;
const [uniforms, data, target, table] = reflection.bindings as BufferBinding[];

describe('reflection', () => {
  it('is plain JSON', () => {
    expect(JSON.parse(JSON.stringify(reflection))).toStrictEqual(reflection);
    expect(reflection).toMatchObject({ version: 1, stage: 'compute', entryPoint: 'main', workgroupSize: [8, 1, 1] });
  });

  it("has the author's types, with offsets, strides and defaults", () => {
    expect(uniforms).toMatchObject({ kind: 'uniforms', used: false, size: 112 });
    expect(uniforms.members).toEqual([
      {
        name: 'lights',
        type: 'Light',
        offset: 0,
        size: 32,
        array: [{ length: 2, stride: 16 }],
        members: [
          { name: 'color', type: 'vec3', offset: 0, size: 12 },
          { name: 'on', type: 'bool', offset: 12, size: 4 },
        ],
      },
      { name: 'turn', type: 'mat2', offset: 32, size: 32, matrixStride: 16, rowMajor: false, default: [1, 2, 3, 4] },
      { name: 'weights', type: 'float', offset: 64, size: 48, array: [{ length: 3, stride: 16 }] },
    ]);
  });

  it('has what a layout entry needs, from what the source declares and the code does', () => {
    expect(data).toMatchObject({
      name: 'Data',
      instance: 'data',
      buffer: { type: 'storage', minBindingSize: 48 },
    });
    expect(target).toMatchObject({ type: 'image2D', storageTexture: { access: 'write-only', format: 'rg16float' } });
    expect(table).toMatchObject({
      type: 'sampler1D',
      texture: { sampleType: 'unfilterable-float', viewDimension: '2d' },
    });
    expect(reflection.features).toEqual(['texture-formats-tier1']);
  });

  it('says which specialization constants are still open', () => {
    const open = Object.fromEntries(reflection.overrides.map(({ id, overridable }) => [id, overridable]));
    expect(open).toEqual({ 1: true, 2: false, 3: true });
  });
});

describe('writeUniform', () => {
  const floats = (bytes: DataView<ArrayBuffer>, from: number, to: number): number[] => [
    ...new Float32Array(bytes.buffer.slice(from, to)),
  ];

  it('starts from the defaults', () => {
    expect(floats(defaultBytes(uniforms), 32, 64)).toEqual([1, 2, 0, 0, 3, 4, 0, 0]);
  });

  it('takes paths, objects, and runs of elements', () => {
    const bytes = defaultBytes(uniforms);
    writeUniform(bytes, uniforms, 'lights', [{ color: [1, 2, 3] }, { on: true }]);
    writeUniform(bytes, uniforms, 'lights[1].color', Float32Array.of(4, 5, 6));
    writeUniform(bytes, uniforms, 'weights[1]', [7, 8]);
    expect(floats(bytes, 0, 28)).toEqual([1, 2, 3, 0, 4, 5, 6]);
    expect([bytes.getUint32(28, true), bytes.getFloat32(80, true), bytes.getFloat32(96, true)]).toEqual([1, 7, 8]);
  });

  it('writes a row-major matrix from its columns', () => {
    const bytes = defaultBytes(data);
    writeUniform(bytes, data, 'data.frame', [1, 2, 3, 4, 5, 6]);
    expect(floats(bytes, 0, 28)).toEqual([1, 3, 5, 0, 2, 4, 6]);
  });

  it('refuses what does not fit', () => {
    const bytes = defaultBytes(uniforms);
    for (const path of ['lights[2].color', 'lights.color', 'turn.x', '__proto__', '']) {
      expect(writeUniform(bytes, uniforms, path, 0)).toBe(false);
    }
    expect(() => writeUniform(bytes, uniforms, 'lights[0].color', [1, 2])).toThrow(/vec3/);
    expect(() => writeUniform(bytes, uniforms, 'weights', [1, 2, 3, 4])).toThrow(RangeError);
  });
});

it.each(['wgsl', 'glsl-es', 'spirv'] as const)('takes the names that every object has, for %s', (target) => {
  const source = `#version 450
    in vec4 hasOwnProperty; out vec4 toLocaleString; uniform float __proto__, constructor;
    uniform prototype { float __defineGetter__; } isPrototypeOf;
    layout(constant_id = 0) const int valueOf = 3; layout(constant_id = 1) const int toString = 4;
    void main() { toLocaleString = hasOwnProperty * vec4(__proto__, constructor, isPrototypeOf.__defineGetter__, valueOf + toString); }`;
  const { reflection } = compile(source, { stage: 'fragment', target, specialization: { valueOf: 5 } });
  const blocks = reflection.bindings.flatMap((binding) => ('members' in binding ? binding.members : []));
  const names = [reflection.inputs, reflection.outputs, reflection.uniforms ?? [], blocks, reflection.overrides];
  expect(
    names
      .flat()
      .map(({ name }) => name)
      .join(' '),
  ).toBe('hasOwnProperty toLocaleString __proto__ constructor __defineGetter__ toString');
});
