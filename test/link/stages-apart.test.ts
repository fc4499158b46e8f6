/** A vertex and a fragment shader that are compiled apart agree, or WebGPU refuses their pipeline. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type CompileOptions, type CompileResult, compile } from '../../src/index.js';
import { openDevice } from '../support/dawn.js';

const device = await openDevice(['backend=null']);

type Varying = readonly [type: string, name: string];

const declare = (way: string, varyings: readonly Varying[]): string =>
  varyings.map(([type, name]) => `${type.startsWith('i') ? 'flat ' : ''}${way} ${type} ${name};`).join('\n');

function vertexText(varyings: readonly Varying[]): string {
  const writes = varyings.map(([type, name]) => `${name} = ${type}(gl_VertexID);`).join('');
  return `#version 330\n${declare('out', varyings)} void main() { gl_Position = vec4(1); ${writes} }`;
}

function fragmentText(varyings: readonly Varying[]): string {
  const reads = varyings.map(([, name]) => `color.x += float(${name});`).join('');
  return `#version 330\n${declare('in', varyings)} out vec4 color; void main() { color = vec4(0); ${reads} }`;
}

function compileApart(vertex: string, fragment: string, isPaired = false, options: CompileOptions<'wgsl'> = {}) {
  const vertexShader = isPaired ? () => ({ source: { name: 'v', text: vertex }, include: () => undefined }) : undefined;
  return [
    compile(vertex, { ...options, stage: 'vertex' }),
    compile(fragment, { ...options, stage: 'fragment', vertexShader }),
  ];
}

async function outcomeOf([vertex, fragment]: CompileResult[]): Promise<'agree' | 'refused' | 'crossed'> {
  const [vertexModule, module] = [vertex, fragment].map(({ code }) => device.createShaderModule({ code }));
  for (const one of [vertexModule, module]) expect((await one.getCompilationInfo()).messages).toEqual([]);
  device.pushErrorScope('validation');
  device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: vertexModule },
    fragment: { module, targets: [{ format: 'rgba8unorm' }] },
  });
  // The device may have more locations than the default.
  if ((await device.popErrorScope()) || vertex.diagnostics.some(({ message }) => message.includes('locations')))
    return 'refused';
  const isFed = ({ name, location, component }: CompileResult['reflection']['inputs'][number]): boolean =>
    vertex.reflection.outputs.some(
      (one) => one.name === name && one.location === location && one.component === component,
    );
  return fragment.reflection.inputs.filter(({ used }) => used).every(isFed) ? 'agree' : 'crossed';
}

/** Some varyings, and those of them that a fragment shader declares. */
function pairs(types: string[], most: number): fc.Arbitrary<[Varying[], Varying[]]> {
  const varying = fc.tuple(fc.constantFrom(...types), fc.stringMatching(/^v[A-Z][a-z]{1,5}$/));
  return fc
    .uniqueArray(varying, { selector: ([, name]) => name, minLength: 1, maxLength: most, size: 'max' })
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: 1 })));
}

const MIXED = ['float', 'vec2', 'vec3', 'vec3', 'vec4', 'int'];
const RUNS = { seed: 13, numRuns: Number(process.env.TEPUI_SEEDS ?? 40) };

describe('varyings', () => {
  it.each([
    [['vec4'], 12],
    [['vec2'], 28],
    [MIXED, 18],
    [['vec4', 'mat2'], 8],
  ])('of the types %j never cross, if the fragment shader declares only some', (types, most) =>
    fc.assert(
      fc.asyncProperty(pairs(types, most), async ([all, some]) => {
        expect(await outcomeOf(compileApart(vertexText(all), fragmentText(some)))).not.toBe('crossed');
      }),
      RUNS,
    ),
  );

  it.each([
    [['vec4'], 10],
    [['vec2'], 28],
    [MIXED, 12],
  ])('of the types %j agree, if both declare the same or the vertex shader is known', (types, most) =>
    fc.assert(
      fc.asyncProperty(pairs(types, most), async ([all, some]) => {
        expect(await outcomeOf(compileApart(vertexText(all), fragmentText(all.toReversed())))).toBe('agree');
        expect(await outcomeOf(compileApart(vertexText(all), fragmentText(some), true))).toBe('agree');
      }),
      RUNS,
    ),
  );

  it('find each other by name', async () => {
    const [normal, uv]: Varying[] = [
      ['vec2', 'vNormal'],
      ['vec2', 'vUv'],
    ];
    expect(await outcomeOf(compileApart(vertexText([normal, uv]), fragmentText([uv])))).toBe('agree');
  });

  it('fill all 16 locations as one array', async () => {
    const vertex = '#version 330\nout vec4 v[16]; void main() { gl_Position = v[gl_VertexID] = vec4(1); }';
    const fragment = '#version 330\nin vec4 v[16]; out vec4 c; void main() { c = v[int(gl_FragCoord.x)]; }';
    expect(await outcomeOf(compileApart(vertex, fragment))).toBe('agree');
  });

  it('that the source places are not crossed by packing', async () => {
    const placed = Array.from({ length: 18 }, (_, i) => i);
    const declared = (way: string, all: number[]) =>
      all.map((i) => `layout(location = ${i}) ${way} vec2 v${i};`).join('');
    const vertex = `#version 450\n${declared('out', placed)} void main() { gl_Position = vec4(1); }`;
    const reading = (all: number[]) =>
      `#version 450\n${declared('in', all)} layout(location = 0) out vec2 c; void main() { c = v1; }`;
    expect(await outcomeOf(compileApart(vertex, reading(placed)))).toBe('agree');
    expect(await outcomeOf(compileApart(vertex, reading(placed.slice(1))))).toBe('refused');
    expect(await outcomeOf(compileApart(vertex, reading([1])))).toBe('refused');
  });

  it('of a known vertex shader stay out of reflection', () => {
    const all = ['vA', 'vB', 'vC'].map((name): Varying => ['vec3', name]);
    const [, fragment] = compileApart(vertexText(all), fragmentText(all.slice(2)), true);
    expect(fragment.reflection.inputs.map(({ name }) => name)).toEqual(['vC']);
  });

  it('have the same guard at both ends in SPIR-V', () => {
    const all = Array.from({ length: 9 }, (_, i): Varying => ['vec4', `v${i * 37}`]);
    const { outputs } = compile(vertexText(all), { stage: 'vertex', target: 'spirv' }).reflection;
    const { code } = compile(fragmentText(all), { stage: 'fragment', target: 'spirv', debug: 'names' });
    const { inputs } = compile(code, { target: 'spirv' }).reflection;
    const places = (variables: typeof inputs) =>
      variables.map(({ name, type, location }) => `${type} ${name}@${location}`);
    expect(places(inputs)).toEqual(places(outputs));
    expect(places(inputs).join()).toContain('tepui_guard');
  });
});

describe("a fragment shader's resources avoid those of a known vertex shader", () => {
  const vertex = (binding: number): string =>
    `#version 420\nlayout(binding = ${binding}) uniform Camera { vec4 p; }; void main() { gl_Position = p; }`;
  const fragment = (declarations: string, color: string): string =>
    `#version 420\n${declarations} out vec4 color; void main() { color = ${color}; }`;
  const SAMPLE = 'texture(map, vec2(0))';

  it.each([
    [100, 'uniform sampler2D map;', SAMPLE, ['map 0', 'map 1']],
    [0, 'layout(binding = 0) uniform sampler2D map;', SAMPLE, ['map 1', 'map 101']],
    [0, 'uniform vec4 tint;', 'tint', ['uniforms 1']],
    [0, 'uniform Material { vec4 tint; };', 'tint', ['Material 1']],
    [3, 'layout(binding = 3) uniform Camera { vec4 p; };', 'p', ['Camera 3']],
  ])('with a block at %i: %s', async (binding, declarations, color, expected) => {
    const stages = compileApart(vertex(binding), fragment(declarations, color), true);
    const bound = stages[1].reflection.bindings.map(
      (one) => `${one.kind === 'uniforms' ? one.kind : one.name} ${one.binding}`,
    );
    expect(bound).toEqual(expected);
    expect(await outcomeOf(stages)).toBe('agree');
  });
});
