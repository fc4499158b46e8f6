import { describe, expect, it } from 'vitest';
import { compile } from '../../../src/index.js';
import { varyingsOf } from '../../../src/interface/slots.js';
import type { StageVariable } from '../../../src/reflect/reflection.js';
import { spirvTarget } from '../../../src/targets/spirv/index.js';
import { drawAlike, errorOf, lower, QUAD, type Sources } from '../../link/lowered.js';

function program(outputs: string, writes: string, inputs: string, color: string): Sources {
  return {
    vertex: `in vec4 position; ${outputs} void main() { gl_Position = position; ${writes} }`,
    fragment: `${inputs} out vec4 color; void main() { color = ${color}; }`,
  };
}

const colorOf = (sources: Sources): number[] => drawAlike(sources, { attributes: { position: QUAD } });
const places = (variables: StageVariable[]): string[] => variables.map(({ name, location }) => `${name}@${location}`);

describe('varyings', () => {
  it('pass matrices, arrays, structs and blocks part by part', () => {
    const declare = (way: string, instance: string): string => `struct S { float a; vec2 b[2]; };
      ${way} mat2 m; ${way} S s; ${way} Block { flat int n; vec3 v; } ${instance};`;
    const sources = program(
      declare('out', 'given'),
      'm = mat2(1, 2, 3, 4); for (int i = 0; i < 2; i++) s.b[i] = m[i] + 10.0; given.n = 1; given.v = vec3(5, 6, 7);',
      declare('in', 'taken'),
      'vec4(m[taken.n].x, s.b[taken.n], taken.v.z)',
    );
    expect(colorOf(sources)).toEqual([3, 13, 14, 7]);
    expect(places(lower(sources).reflections[1].inputs)).toEqual([
      'Block.n@0',
      'Block.v@1',
      'm[0]@2',
      'm[1]@3',
      's.a@4',
      's.b[0]@5',
      's.b[1]@6',
    ]);
  });

  it('can be read back, written in callees, and left by an early return', () => {
    const outputs = 'out vec4 v; void twice() { v *= 2.0; }';
    const writes = 'v = vec4(1); twice(); v.y = v.x + gl_Position.w; if (v.y > 0.0) return; v = vec4(9);';
    expect(colorOf(program(outputs, writes, 'in vec4 v;', 'v'))).toEqual([2, 3, 2, 2]);
  });

  it('share a location by component', () => {
    const sources = program(
      'layout(location = 2) out vec2 a; layout(location = 2, component = 3) out float b;',
      'a = vec2(1, 2); b = 3.0;',
      'layout(location = 2, component = 3) in float last;',
      'vec4(last)',
    );
    expect(colorOf(sources)).toEqual([3, 3, 3, 3]);
    expect(
      errorOf({ vertex: 'layout(location = 0) out mat2 a;\nlayout(location = 1) out float b; void main() {}' }),
    ).toMatch(/^2: .*location 1/);
  });

  it('are packed where there would be more than 16', () => {
    const declare = (way: string): string => `${way} vec3 v[17]; ${way} float f[5]; flat ${way} int n;`;
    const writes =
      'for (int i = 0; i < 17; i++) v[i] = vec3(i, 20 + i, 40 + i); f[4] = 0.5; n = min(gl_VertexID + 1, 1);';
    const sources = program(declare('out'), writes, declare('in'), 'vec4(v[n].xy, v[n + 15].z, f[n + 3])');
    expect(colorOf(sources)).toEqual([1, 21, 56, 0.5]);
    const { modules, warnings } = lower(sources);
    expect(varyingsOf(modules[0], 'output')).toHaveLength(15);
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining("takes the flat 'n'")]);
  });

  it('agree between stages compiled apart, in whatever order they are declared', () => {
    const { vertex, fragment } = program(
      'out vec2 uv; out mat2 m; out int id;',
      '',
      'flat in int id; in vec2 uv; in mat2 m;',
      'uv.xyxy',
    );
    const [{ outputs }] = lower({ vertex }).reflections;
    const [{ inputs }] = lower({ fragment }).reflections;
    expect(places(outputs)).toEqual(places(inputs));
    expect(outputs).toContainEqual(expect.objectContaining({ name: 'id', interpolation: 'flat' }));
    expect(inputs.filter(({ used }) => used).map(({ name }) => name)).toEqual(['uv']);
  });

  it('of the compatibility profile meet under their two names, clamped', () => {
    const sources = {
      vertex:
        '#version 120\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(2, 0.5, -1, 1); gl_TexCoord[1] = vec4(7); }',
      fragment: '#version 120\nvoid main() { gl_FragData[0] = vec4(gl_Color.xyz, gl_TexCoord[1].x); }',
    };
    expect(drawAlike(sources, { attributes: { gl_Vertex: QUAD } })).toEqual([1, 0.5, 0, 7]);
    expect(places(lower(sources).reflections[1].outputs)).toEqual(['gl_FragData[0]@0']);
  });

  it('are interpolated at an offset with perspective', () => {
    const sources = program(
      'out float v;',
      'v = position.x; gl_Position *= 2.0 + v;',
      'in float v;',
      'vec4(v, interpolateAtOffset(v, vec2(0.25, 0)), 0, 0)',
    );
    const [centre, offset] = drawAlike(sources, { width: 2, height: 2, attributes: { position: QUAD } });
    expect(offset).toBeGreaterThan(centre + 0.05);
  });
});

describe('varyings that share a location', () => {
  const at = (component: number, rest: string): string => `layout(location = 0, component = ${component}) ${rest};`;

  it('may be signed and unsigned, in any order', () => {
    const sources = program(
      at(0, 'flat out int a') + at(1, 'flat out uint b'),
      'a = gl_InstanceID - 3; b = uint(gl_InstanceID) + 4u;',
      at(1, 'flat in uint b') + at(0, 'flat in int a'),
      'vec4(a, b, 0, 0)',
    );
    expect(colorOf(sources)).toEqual([-3, 4, 0, 0]);
  });

  it.each(['flat in int b', 'flat in float b'])('are of one kind: %s', (second) => {
    const fragment = `${at(0, 'in float a') + at(1, second)} out vec4 color; void main() { color = vec4(a, b, 0, 0); }`;
    expect(errorOf({ fragment })).toBe("1: 'b' and 'a' share location 0, but not a type and an interpolation");
  });
});

it('reads attributes of different types at one location, if they are equally wide', () => {
  const vertex = (type: string): string => `#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(location = 0) in ivec2 a; layout(location = 0) in ${type} b;
    void main() { gl_Position.xy = gl_VertexID > 0 ? vec2(a) : b * 2.0; }`;
  expect(errorOf({ vertex: vertex('vec2') })).toBe('no error');
  expect(errorOf({ vertex: vertex('f16vec2') })).toBe("2: 'b' and 'a' share a location, but not a width");
});

it.each(['location = 1, index = 1', 'location = 1'])('refuses a colour with %s beside a second source', (layout) => {
  const fragment = `layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
    layout(${layout}) out vec4 c; void main() { a = b = c = vec4(1); }`;
  expect(errorOf({ fragment })).toBe(
    "2: WGSL blends two sources only if every colour is at location 0, and 'c' is not",
  );
});

it('refuses a second source with no first', () => {
  const fragment = 'layout(location = 0, index = 1) out vec4 b; void main() { b = vec4(1); }';
  expect(errorOf({ fragment })).toBe("1: WGSL needs a first source of blending beside 'b'");
});

it('refuses a block whose members have locations at one end only', () => {
  const outputs = 'out B { layout(location = 3) vec4 a; layout(location = 1) vec4 b; };';
  expect(errorOf(program(outputs, 'a = b = position;', 'in B { vec4 a, b; };', 'a + b'))).toContain(
    "'B.a' is at location 3 in one and at no location in the other",
  );
});

it('keeps clear of the locations of members in a block for each vertex', () => {
  const geometry = `layout(points) in; layout(points, max_vertices = 1) out; in vec4 A[];
    in B { layout(location = 0) vec4 b; } v[]; void main() { gl_Position = v[0].b + A[0]; EmitVertex(); }`;
  const vertex = 'out vec4 A; out B { layout(location = 0) vec4 b; }; void main() { A = b = vec4(1); }';
  expect(places(lower({ vertex, geometry }, { target: spirvTarget({}) }).reflections[1].inputs)).toEqual([
    'B.b@0',
    'A@1',
  ]);
});

it('warns if the varyings of a stage that is compiled alone do not fit, even packed', () => {
  const warningsFor = (type: string): string[] =>
    lower({ vertex: `out ${type} many[17]; void main() { many[gl_VertexID] = ${type}(1); }` }).warnings.map(
      ({ message }) => message,
    );
  expect(warningsFor('float')).toEqual([]);
  expect(warningsFor('vec4')).toEqual([expect.stringContaining('WGSL has room for 16')]);
});

it('interpolates at an offset where only some fragments of a quad do', () => {
  const sources = program(
    'out float v[2];',
    'v = float[](position.x, position.y * 2.0);',
    `in float v[2]; uniform int i;
    float moved() { return interpolateAtOffset(v[i], vec2(0.25)) - v[i]; }`,
    'vec4(gl_FragCoord.x < 1.0 && gl_FragCoord.y < 1.0 ? moved() + moved() : 0.0)',
  );
  const picture = drawAlike(sources, { width: 2, height: 2, attributes: { position: QUAD }, uniforms: { i: 1 } });
  expect(Math.max(...picture.map(Math.abs))).toBeCloseTo(1);
  expect(compile(`#version 450\n${sources.fragment}`, { stage: 'fragment' }).code).not.toContain('diagnostic(off');
});
