import { describe, expect, it } from 'vitest';
import { loadShader, type Trace } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { tepui } from '../cli/call.js';

const lines = ({ invocations }: Trace, which = 0): string[] =>
  invocations[which].entries.map(({ line, depth, text }) => `${line} ${'>'.repeat(depth)}${text}`);

const GLSL = `#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { vec2 points[]; };
float split(float x, out float whole) {
  whole = floor(x);
  return x - whole;
}
void main() {
  uint i = gl_GlobalInvocationID.x;
  float parts[2], rest = split(points[i].x, parts[1]);
  for (int n = 0; n < 1; n++)
    points[i].y = rest;
}`;

describe('the trace of an invocation', () => {
  it("leaves an image in Node's Buffer alone, and lets two images share their copy of it", async () => {
    const source = `#version 450
      layout(local_size_x = 1) in;
      layout(rgba8, binding = 0) uniform image2D written;
      layout(rgba8, binding = 1) uniform image2D read;
      void main() { imageStore(written, ivec2(0), vec4(1)); float red = imageLoad(read, ivec2(0)).r; }`;
    const image = { width: 1, data: Buffer.alloc(4) };
    const textures = { written: image, read: image };
    const trace = await loadShader(source, { stage: 'compute' }).trace({ invocation: [0], textures });
    expect([lines(trace).at(-1), ...image.data]).toEqual(['5 red = 1', 0, 0, 0, 0]);
  });

  it('lists the values of each line in order, and leaves the buffers alone', async () => {
    const points = Float32Array.of(0, 0, 0, 0, 0, 0, 2.5, 0);
    const trace = await loadShader(GLSL, { stage: 'compute' }).trace({ invocation: [3], buffers: { 0: points } });
    expect(lines(trace)).toEqual([
      '8 gl_GlobalInvocationID = (3, 0, 0)',
      '9 i = 3',
      '10 parts = (0, 0)',
      '4 >x = 2.5',
      '5 >whole = 2',
      '6 >return 0.5',
      '10 parts[1] = 2',
      '10 rest = 0.5',
      '11 n = 0',
      '11 condition true',
      '12 points[3].y = 0.5',
      '11 n = 1',
      '11 condition false',
    ]);
    expect(trace.invocations[0].entries[4]).toEqual({
      ...{ kind: 'assignment', file: 'shader', line: 5, column: 9, lineText: '  whole = floor(x);' },
      ...{ function: 'split', depth: 1, name: 'whole', type: 'float', value: 2, text: 'whole = 2' },
    });
    expect([trace.isCutShort, trace.errors, points[7]]).toEqual([false, [], 0]);
  });

  it("names each of WGSL's lets, and sees what other invocations and earlier workgroups did", async () => {
    const shader = loadShader(`struct Pair { a: u32, b: bool }
      @group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
      var<workgroup> tile: array<u32, 2>;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
        let one = 1u; let same = i; let slot = &tile[i];
        *slot = atomicAdd(&count, one);
        workgroupBarrier();
        let pair = Pair(tile[one - same], true);
      }`);
    const trace = await shader.trace({ invocation: [4], buffers: { count: new Uint32Array(1) }, operations: true });
    expect(lines(trace)).toEqual([
      '4 i = 0',
      '5 one = 1',
      '5 same = 0',
      '6 atomicAdd(count, 1) gives 4',
      '6 tile[0] = 4',
      '8 1 - 0 gives 1',
      '8 pair = { a: 5, b: true }',
    ]);
    expect(trace.invocations[0].entries.at(-1)).toMatchObject({ type: 'Pair', value: { a: 5, b: true } });
  });

  it('follows the names and lines of SPIR-V', async () => {
    const { code } = compile(GLSL, { stage: 'compute', target: 'spirv', optimize: false, debug: true });
    const trace = await loadShader(code).trace({ invocation: [0], buffers: { 0: Float32Array.of(2.5, 0) } });
    expect(lines(trace)).toEqual(expect.arrayContaining(['5 >whole = 2', '12 points[0].y = 0.5']));
  });

  it('shows how an endless loop starts', async () => {
    const source = '#version 450\nlayout(local_size_x = 1) in; void main() { for (int n = 0; ; n++); }';
    const full = await loadShader(source, { stage: 'compute' }).trace({ invocation: [0], maxEntries: 2 });
    expect([lines(full), full.isCutShort, full.errors]).toEqual([['2 n = 0', '2 n = 1'], true, []]);
    const stopped = await loadShader(source, { stage: 'compute', maxSteps: 99 }).trace({ invocation: [0] });
    expect([lines(stopped)[2], stopped.errors[0].message]).toEqual(['2 n = 2', expect.stringMatching(/still running/)]);
  });

  it.each([
    [{}, 'one of the options invocation, pixel and vertex'],
    [{ invocation: [4], groups: [2] }, "the invocation's x must be a whole number from 0 to 3, not 4"],
    [{ invocation: 4 }, 'must be a list'],
    [{ invocation: [0], operation: true }, "'operation' is unknown"],
    [{ pixel: [0, 0], width: 1, height: 1 }, 'needs a fragment shader'],
  ])('refuses %j', async (options, message) => {
    await expect(loadShader(GLSL, { stage: 'compute' }).trace(options as never)).rejects.toThrow(message);
  });
});

describe('the trace of a draw', () => {
  const TOY = `void mainImage(out vec4 color, vec2 p) {
    color = vec4(p / 4.0, dFdx(p.x * p.x), 1);
  }`;

  it.each([
    ['GLSL', TOY],
    [
      'WGSL',
      '@fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return vec4(p.xy, dpdx(p.x * p.x), 1); }',
    ],
  ])('gives each pixel of the picture in %s', async (_, source) => {
    const shader = loadShader(source, { stage: 'fragment' });
    const size = { width: 3, height: 3, format: 'float' } as const;
    const { data } = await shader.render(size);
    for (let i = 0; i < 9; i++) {
      const { invocations } = await shader.trace({ ...size, pixel: [i % 3, Math.floor(i / 3)] });
      expect(invocations[0].entries.at(-1)?.value).toEqual([...data.slice(4 * i, 4 * i + 4)]);
    }
  });

  const scene = loadShader({
    vertex: `#version 330
      in vec2 corner; flat out int layer;
      void main() { layer = gl_InstanceID; gl_Position = vec4(corner, 0.25 * gl_InstanceID, 1); }`,
    fragment: `#version 330
      flat in int layer; out vec4 color;
      void main() { if (layer == 0) discard; color = vec4(layer); }`,
  });
  const draw = { width: 4, height: 4, attributes: { corner: [-1, -1, 1, -1, -1, 1] }, instanceCount: 3 };

  it('lists each fragment of a pixel, and says which are drawn', async () => {
    const trace = await scene.trace({ ...draw, depthTest: 'less', pixel: [0, 3] });
    expect(trace.invocations.map(({ isDrawn }) => isDrawn)).toEqual([false, true, false]);
    expect(lines(trace)).toEqual(['3 layer = 0', '3 condition true', '3 discard']);
    expect((await scene.trace({ ...draw, pixel: [3, 0] })).invocations).toEqual([]);
  });

  it('follows a vertex', async () => {
    const trace = await scene.trace({ ...draw, vertex: 1, instance: 2 });
    expect([trace.invocations[0].name, lines(trace).at(-1)]).toEqual([
      'vertex 1 of instance 2',
      '3 gl_Position = (1, -1, 0.5, 1)',
    ]);
  });

  it('is printed by the command line', async () => {
    expect((await tepui('render a.glsl --size 2x2 --trace 1,0', { 'a.glsl': TOY })).stdout.split('\n')).toEqual([
      'the fragment at (1.5, 1.5):',
      '    gl_FragCoord = (1.5, 1.5, 0.5, 1)',
      '  a.glsl:1: void mainImage(out vec4 color, vec2 p) {',
      '      p = (1.5, 1.5)',
      '  a.glsl:2: color = vec4(p / 4.0, dFdx(p.x * p.x), 1);',
      '      color = (0.375, 0.375, 2, 1)',
      '',
    ]);
    const { stdout } = await tepui('run a.comp --buffer 0=2.5,0,0,0 --trace 0 --json', { 'a.comp': GLSL });
    expect(JSON.parse(stdout).invocations[0].entries[10]).toMatchObject({ name: 'points[0].y', value: 0.5 });
  });
});
