import { describe, expect, it } from 'vitest';
import { errorOf, lower, type Settings, type Sources } from './lowered.js';

/** For each stage, its bindings as `kind name group:binding`. */
function bindingsOf(sources: Sources, settings: Settings = {}): string[][] {
  const [optimized, plain] = [true, false].map((optimize) =>
    lower(sources, { ...settings, optimize }).reflections.map(({ bindings }) =>
      bindings.map(({ kind, name, group, binding }) => `${kind} ${name} ${group}:${binding}`),
    ),
  );
  expect(optimized).toEqual(plain);
  return optimized;
}

const fragment = (declarations: string, color: string): string => `${declarations}
  layout(location = 0) out vec4 color; void main() { color = ${color}; }`;
const vertex = (declarations: string, position: string): string => `${declarations}
  void main() { gl_Position = ${position}; }`;

describe('bindings', () => {
  it('stay as written, and the rest take the lowest free', () => {
    const declarations = `uniform sampler2D free; layout(set = 2, binding = 7) uniform Far { vec4 far; };
      layout(binding = 1) uniform sampler2D fixedMap; uniform float gain; layout(push_constant) uniform Draw { vec4 tint; };`;
    expect(bindingsOf({ fragment: fragment(declarations, 'false ? texture(free, vec2(0)) : far') })[0]).toEqual([
      'uniforms gl_DefaultUniformBlock 0:0',
      'texture fixedMap 0:1',
      'texture free 0:2',
      'push-constants Draw 0:99',
      'sampler fixedMap 0:101',
      'sampler free 0:102',
      'uniform-block Far 2:7',
    ]);
  });

  it("of OpenGL's separate namespaces are moved apart, and say where they were", () => {
    const declarations = `layout(binding = 0) uniform A { vec4 a; }; layout(binding = 0) buffer B { vec4 b; };
      layout(binding = 0) uniform sampler2D c; layout(binding = 0) uniform atomic_uint d;`;
    const source = fragment(declarations, 'a + b + texture(c, vec2(0)) + float(atomicCounter(d))');
    const [{ bindings }] = lower({ fragment: source }).reflections;
    expect(bindings.map(({ binding }) => binding)).toEqual([0, 1, 2, 3, 102]);
    expect(bindings.map(({ declaredBinding }) => declaredBinding)).toEqual([0, 0, 0, 0, 0]);
  });

  it('of different kinds in one Vulkan set collide', () => {
    const declarations = `layout(set = 0, binding = 3) uniform A { vec4 a; };
      layout(set = 0, binding = 3) uniform sampler2D c;`;
    expect(errorOf({ fragment: fragment(declarations, 'a + texture(c, vec2(0))') })).toBe(
      "2: texture 'c' and uniform block 'A' both have binding 3",
    );
  });

  it('of array elements and samplers give way to written ones', () => {
    const declarations = `layout(binding = 0) uniform sampler2D maps[2]; layout(binding = 1) uniform A { vec4 a; };
      layout(binding = 100) uniform B { vec4 b; };`;
    expect(bindingsOf({ fragment: fragment(declarations, 'a + b') })[0]).toEqual([
      'texture maps[0] 0:0',
      'uniform-block A 0:1',
      'texture maps[1] 0:2',
      'sampler maps[0] 0:3',
      'uniform-block B 0:100',
      'sampler maps[1] 0:102',
    ]);
  });

  const sources = {
    vertex: vertex('uniform vec4 at; uniform sampler2D heights;', 'at + texture(heights, at.xy)'),
    fragment: fragment('uniform sampler2D paint, heights; uniform vec4 tint;', 'tint + texture(paint, tint.xy)'),
  };

  it('are shared by name within a program', () => {
    const shared = ['uniforms gl_DefaultUniformBlock 0:0', 'texture heights 0:1'];
    expect(bindingsOf(sources)).toEqual([
      [...shared, 'sampler heights 0:101'],
      [...shared, 'texture paint 0:2', 'sampler heights 0:101', 'sampler paint 0:102'],
    ]);
  });

  it('of stages compiled apart do not meet', () => {
    const all = Object.entries(sources).flatMap(([stage, source]) => bindingsOf({ [stage]: source })[0]);
    expect(new Set(all.map((binding) => binding.split(' ')[2])).size).toBe(all.length);
  });

  it('tell Vulkan blocks of one name apart', () => {
    const blocks = {
      vertex: vertex('layout(binding = 0) uniform UBO { vec4 at; };', 'at'),
      fragment: fragment('layout(binding = 1) uniform UBO { float gray; };', 'vec4(gray)'),
    };
    expect(bindingsOf(blocks)).toEqual([['uniform-block UBO 0:0'], ['uniform-block UBO 0:1']]);
    expect(errorOf(blocks, { dialect: 'opengl' })).toMatch(
      /disagree: 'UBO' has the members \(at\) in one and \(gray\)/,
    );
  });
});

it('takes the set as well as the binding from the stage that has them', () => {
  const { reflections } = lower({
    vertex: 'layout(set = 1, binding = 2) uniform sampler2D t; void main() { gl_Position = texture(t, vec2(0)); }',
    fragment: 'uniform sampler2D t; out vec4 color; void main() { color = texture(t, vec2(0)); }',
  });
  for (const { bindings } of reflections)
    expect(bindings.map(({ group, binding }) => `${group}:${binding}`)).toEqual(['1:2', '1:102']);
});

it('makes a depth texture in both stages of one that either compares with', () => {
  const shared = 'layout(binding = 0) uniform texture2D map; uniform sampler compare, read;';
  const { reflections } = lower({
    vertex: `${shared} void main() { gl_Position = texture(sampler2D(map, read), vec2(0)); }`,
    fragment: `${shared} out float shade; void main() { shade = texture(sampler2DShadow(map, compare), vec3(0)); }`,
  });
  for (const { bindings } of reflections) expect(bindings[0]).toMatchObject({ texture: { sampleType: 'depth' } });
  expect(reflections[0].bindings[2]).toMatchObject({ name: 'read', sampler: { type: 'non-filtering' } });
});

it('refuses a sampler that compares in one stage and not in the other', () => {
  const shared = 'uniform texture2D colors, depths; uniform sampler both;';
  const sources = {
    vertex: `${shared} void main() { gl_Position = texture(sampler2D(colors, both), vec2(0)); }`,
    fragment: `${shared} out float shade; void main() { shade = texture(sampler2DShadow(depths, both), vec3(0)); }`,
  };
  expect(errorOf(sources)).toBe("1: in WGSL, the sampler 'both' cannot both compare depths and sample colours");
});

it('lets a fragment shader measure the image that the vertex shader reads', () => {
  const shared = 'layout(rgba8) uniform image2D heights;';
  const { reflections } = lower({
    vertex: `${shared} void main() { gl_Position = imageLoad(heights, ivec2(0)); }`,
    fragment: `${shared} out vec2 size; void main() { size = vec2(imageSize(heights)); }`,
  });
  for (const { bindings } of reflections) expect(bindings).toMatchObject([{ storageTexture: { access: 'read-only' } }]);
});
