import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { shader, tepui } from './call.js';

const compute = (head: string, body: string) =>
  `#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : enable\nlayout(local_size_x = 2) in;\n${head}\nvoid main() {\n  uint i = gl_GlobalInvocationID.x;\n  ${body}\n}`;
const png = (width: number, ...texels: number[][]) =>
  PNG.sync.write(Object.assign(new PNG(), { width, height: texels.length / width, data: Buffer.from(texels.flat()) }));
const pixels = (bytes: Buffer) => [...PNG.sync.read(bytes).data];
const [RED, BLUE] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
];

describe('tepui run', () => {
  const files = {
    'a.comp': compute(
      'layout(binding = 0) readonly buffer In { float x[]; } source;\nlayout(binding = 1) buffer Out { float y[]; };\nuniform float scale = 1;\nuniform int unused;',
      'y[i] = source.x[i] * scale;',
    ),
    'b.comp': compute(
      'struct P { vec3 at; bool on; };\nlayout(binding = 0) buffer B { uint n; int64_t big; layout(row_major) mat3x2 m; P p[]; };',
      'if (i == 0) { n = p.length(); big -= 1; m[2][0] += 1; }\n  p[i].at.z /= p[i].at.x;',
    ),
    'x.txt': '\uFEFF0.1\r\n-2\r\n',
    'x.csv': '"0.1";"-2"\n;\n',
    'ends.csv': '0.1,\n-2,\n',
    'empty.txt': '',
    'x.JSON': '[0.1, -2]',
    '2.bin': new Uint8Array(Float32Array.of(0.1, -2).buffer),
    'odd.bin': new Uint8Array(7),
    'bad.json': '{',
    'a.frag': shader(''),
  };

  it.each([
    'In=0.1,-2',
    "source='[1e-1, -2.]'",
    '0=x.txt',
    '0=x.csv',
    '0=ends.csv',
    '0:0=x.JSON',
    'In=2.bin',
    'In={"x":[0.1,-2]}',
  ])('takes --buffer %s', async (buffer) => {
    expect(await tepui(`run a.comp --buffer ${buffer}`, files)).toMatchObject({
      stderr: '',
      stdout: 'Out.y = [0.1, -2.0]\n',
    });
  });

  it('gives an array an element for each invocation, unless told', async () => {
    const line = 'run a.comp --buffer In=1,2,3,4 --groups 2 --uniform scale=0.5';
    expect((await tepui(line, files)).stdout).toBe('Out.y = [0.5, 1.0, 1.5, 2.0]\n');
    expect((await tepui(`${line} --buffer Out=zeros:1 --engine interpreter`, files)).stdout).toBe('Out.y = [0.5]\n');
  });

  it('reads and prints by the declared types and layout', async () => {
    const line = 'run b.comp --buffer B=0,-9007199254740994,1,2,3,4,5,6,2,0,1,true,0,0,1,false';
    expect((await tepui(line, files)).stdout.split('\n')).toEqual([
      'B.n = 2',
      'B.big = -9007199254740995',
      'B.m = [[1.0, 2.0], [3.0, 4.0], [6.0, 6.0]]',
      'B.p[0] = {at: [2.0, 0.0, 0.5], on: true}',
      'B.p[1] = {at: [0.0, 0.0, Infinity], on: false}',
      '',
    ]);
    const saved = (await tepui(`${line} --save B=b.json`, files)).read('b.json');
    expect(
      JSON.parse((await tepui('run b.comp --buffer B=b.json --json', { ...files, 'b.json': saved })).stdout).B,
    ).toEqual({
      ...{
        n: 2,
        big: '-9007199254740996',
        m: [
          [1, 2],
          [3, 4],
          [7, 6],
        ],
      },
      p: [
        { at: [2, 0, 0.25], on: true },
        { at: [0, 0, 'Infinity'], on: false },
      ],
    });
  });

  it('saves bytes and images', async () => {
    const run = await tepui('run a.comp --buffer In=0.1,-2 --save Out=y.bin', files);
    expect([run.stdout, ...run.bytes('y.bin')]).toEqual(['', ...files['2.bin']]);
    const copy = compute(
      'layout(binding = 0, rgba8) uniform readonly image2D a;\nlayout(binding = 1, rgba32f) uniform writeonly image2D b;',
      'imageStore(b, ivec2(0, i), imageLoad(a, ivec2(i, 0)));',
    );
    const { bytes } = await tepui('run c.comp --texture a=a.png --texture b=1x2 --save b=b.png', {
      'c.comp': copy,
      'a.png': png(2, RED, BLUE),
    });
    expect(pixels(bytes('b.png'))).toEqual([...RED, ...BLUE]);
  });

  it('saves a list that it reads back', async () => {
    const saved = (await tepui('run a.comp --buffer In=0.1,-Infinity --save Out=y.csv', files)).read('y.csv');
    expect(saved).toBe('0.1\n-Infinity\n');
  });

  it("gives an image its format's channels, whatever its name", async () => {
    const source = compute(
      `layout(binding = 0, r32f) uniform image2D __proto__; layout(binding = 1, r32f) uniform image2D constructor;
      layout(binding = 2) buffer B { vec4 texel; };`,
      'if (i == 0) texel = imageLoad(__proto__, ivec2(1, 0));\n else imageStore(__proto__, ivec2(0), vec4(0.2));',
    );
    const line = 'run c.comp --texture __proto__=a.png --save';
    const place = { 'c.comp': source, 'a.png': png(2, RED, BLUE) };
    const { stdout, stderr, bytes } = await tepui(`${line} __proto__=b.png`, place);
    expect(stderr).toBe('');
    expect([stdout, pixels(bytes('b.png'))]).toEqual([
      'B.texel = [0.0, 0.0, 0.0, 1.0]\n',
      [51, 51, 51, 255, 0, 0, 0, 255],
    ]);
    expect((await tepui(`${line} constructor=b.png`, place)).stderr).toContain("no buffer or image 'constructor'");
  });

  it.each([
    ['a.comp', 2, 'pass --buffer In=VALUES'],
    ['a.frag', 2, 'takes a compute shader'],
    ['a.comp --buffer Inn=1', 2, "no buffer 'Inn'; it has"],
    ['a.comp --buffer In=1,x', 2, "value 2 of 'In': 'x' is not a number"],
    ['a.comp --buffer In=1e39', 2, 'which is no float'],
    ['a.comp --buffer In=1 --save Out=-', 2, '--save takes a file'],
    ['a.comp --buffer In=empty.txt', 1, 'it is empty'],
    ['a.comp --buffer In=bad.json', 1, 'error: it is not JSON'],
    ['a.comp --buffer In=odd.bin', 1, 'it has 7 bytes'],
    ['a.comp --buffer In=absent.bin', 1, 'no such file'],
    ['a.comp --buffer In=zeros:999999999', 2, 'limit of 1 GiB'],
    ['a.comp --buffer In=2.bin --save Out=2.bin', 2, 'would overwrite 2.bin'],
    ['a.comp --buffer In=1 --uniform scale=1,2', 2, "'scale' holds 1 values, not 2"],
    ['a.comp --buffer In=1 --uniform unused=1.5', 2, 'which is no int'],
    ['a.comp --buffer In=1 --uniform scal=1', 2, 'it has scale, unused'],
    ['a.comp --buffer In=1 --engine steam', 2, 'choices are simd, interpreter'],
    ['a.comp --buffer In=1 --groups 0', 2, 'whole number from 1'],
    ['a.comp --buffer In=1 --check', 1, 'a.comp:10:'],
    ['b.comp --buffer B=-1', 2, 'which is no uint'],
    ['b.comp --buffer B=1,2,3', 2, 'unfinished'],
    ['b.comp --buffer B={"q":1}', 2, "has no 'q'"],
  ])('%s fails with %i', async (line, status, message) => {
    expect(await tepui(`run ${line}`, files)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('tepui render', () => {
  const HEADER_SIZE = 33;
  const toy = (color: string, head = '') => `${head}void mainImage(out vec4 c, vec2 p) { c = ${color}; }`;
  const files = {
    'toy.glsl': toy('texture(iChannel0, p / iResolution.xy)'),
    'vulkan.frag': shader(
      'color = texture(t, uv);',
      'layout(binding = 0) uniform sampler2D t;\nlayout(location = 0) in vec2 uv;',
    ),
    'endless.glsl': toy('vec4(0); while (p.x > 0.) c++'),
    'a.png': png(1, RED, BLUE),
    'padded.PNG': Buffer.concat([png(1, RED, BLUE), Buffer.from('\n')]),
    'text.png': 'no picture',
    'cut.png': png(1, RED).subarray(0, 40),
    'few-rows.png': Buffer.concat([png(1, RED, BLUE).subarray(0, HEADER_SIZE), png(1, RED).subarray(HEADER_SIZE)]),
  };

  it.each(['toy.glsl --texture iChannel0=a.png', 'vulkan.frag --texture 0=padded.PNG,nearest,clamp --threads 1'])(
    'keeps a picture upright in %s',
    async (line) => {
      expect(pixels((await tepui(`render ${line} --size 1x2 -o b.png`, files)).bytes('b.png'))).toEqual([
        ...RED,
        ...BLUE,
      ]);
    },
  );

  it('makes mipmaps, and cubes of six squares', async () => {
    const faces = png(1, RED, RED, RED, BLUE, RED, RED);
    const source = toy(
      'p.x < 1. ? textureLod(iChannel0, vec2(0.25), 1.) : texture(iChannel1, vec3(0, -1, 0))',
      'uniform samplerCube iChannel1;',
    );
    const line = 'render a.frag --size 2x1 --texture iChannel0=a.png --texture iChannel1=c.png -o b.png';
    const { bytes } = await tepui(line, { ...files, 'a.frag': source, 'c.png': faces });
    expect(pixels(bytes('b.png'))).toEqual([128, 0, 128, 255, ...BLUE]);
  });

  it('keeps alpha, and makes the folder of its output', async () => {
    const { bytes } = await tepui('render a.frag --size 1 -o new/a.png', {
      'a.frag': shader('color = vec4(1, 0, 0, 0.2);'),
    });
    expect(pixels(bytes('new/a.png'))).toEqual([255, 0, 0, 51]);
  });

  it('numbers frames, and gives each its time', async () => {
    const source = toy('vec4(iTime, iFrame, iMouse.x + iResolution.x, 0) / 255.');
    const line = 'render a.frag --size 1 --frames 9..10 --fps 0.5 --time 100 --uniform iMouse=6,0,0,0 -o f%03d.png';
    const { bytes, names } = await tepui(line, { 'a.frag': source });
    expect(names).toEqual(['a.frag', 'f009.png', 'f010.png']);
    expect([pixels(bytes('f009.png')), pixels(bytes('f010.png'))]).toEqual([
      [118, 9, 7, 255],
      [120, 10, 7, 255],
    ]);
  });

  it("sets glslViewer's uniforms too", async () => {
    const source =
      'precision highp float;uniform vec2 u_resolution;uniform float u_time;void main() { gl_FragColor = vec4(u_resolution, u_time, 255) / 255.; }';
    const { bytes } = await tepui('render a.frag --size 1x2 --time 3 -o a.png', { 'a.frag': source });
    expect(pixels(bytes('a.png')).slice(0, 4)).toEqual([1, 2, 3, 255]);
  });

  it.each([
    ['toy.glsl -o b.png', 2, 'pass --texture iChannel0=FILE.png'],
    ['toy.glsl -o a.png --texture iChannel0=a.png', 2, 'would overwrite a.png'],
    ['toy.glsl -o b.png --texture iChannel0=text.png', 1, 'text.png: error: it is not a PNG or JPEG file'],
    ['toy.glsl -o b.png --texture iChannel0=cut.png', 1, 'cut.png: error: it is cut short'],
    ['toy.glsl -o b.png --texture iChannel0=few-rows.png', 1, 'few-rows.png: error: it is cut short'],
    ['toy.glsl -o b.jpg', 2, 'must end in .png'],
    ['toy.glsl -o b.png --frames 2', 2, 'need %d'],
    ['toy.glsl -o b.png --size 99999x1', 2, 'from 1 to 16384'],
    ['endless.glsl -o b.png --size 1 --max-steps 1000', 1, 'endless.glsl:1:'],
  ])('%s fails with %i, and writes nothing', async (line, status, message) => {
    const run = await tepui(`render ${line}`, files);
    expect(run).toMatchObject({ status, names: Object.keys(files).sort(), stderr: expect.stringContaining(message) });
  });
});
