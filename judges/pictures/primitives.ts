/** Points, lines and blending: each scene is drawn by llvmpipe and by both engines of `tepui/cpu`. */
import assert from 'node:assert/strict';
import type { BlendOptions } from '../../src/cpu/blend-options.js';
import type { RenderOptions } from '../../src/cpu/index.js';
import type { BlendEquation, BlendFactor } from '../../src/interface/blending.js';
import { loadShader } from '../packed.js';
import { Score } from '../setup.js';
import { GL, openGl } from './gl.js';
import { OpenGlPainter, output } from './opengl-painter.js';
import { SIZE } from './scene.js';

/** The share of the pixels that may differ by more than 2/255. Drivers may differ in the last pixel of a line. */
const STRAY = 0.002;

/** OpenGL's numbers. */
const TOPOLOGIES = { 'point-list': 0, 'line-list': 1, 'line-loop': 2, 'line-strip': 3, 'triangle-list': 4 };
const OPERATIONS = { add: 0x8006, min: 0x8007, max: 0x8008, subtract: 0x800a, 'reverse-subtract': 0x800b };
const FACTORS: Record<BlendFactor, number> = {
  ...{ zero: 0, one: 1, 'src-alpha-saturated': 0x308 },
  ...{ src: 0x300, 'one-minus-src': 0x301, 'src-alpha': 0x302, 'one-minus-src-alpha': 0x303 },
  ...{ 'dst-alpha': 0x304, 'one-minus-dst-alpha': 0x305, dst: 0x306, 'one-minus-dst': 0x307 },
  ...{ constant: 0x8001, 'one-minus-constant': 0x8002, 'constant-alpha': 0x8003, 'one-minus-constant-alpha': 0x8004 },
  ...{ src1: 0x88f9, 'one-minus-src1': 0x88fa, 'src1-alpha': 0x8589, 'one-minus-src1-alpha': 0x88fb },
};
const [BLEND, DEPTH_TEST, DEPTH, DEPTH_ATTACHMENT, DEPTH_COMPONENT32F] = [0xbe2, 0xb71, 0x1801, 0x8d00, 0x8cac];
const [PROGRAM_POINT_SIZE, POINT_SPRITE] = [0x8642, 0x8861];

const CLEAR_COLOR = [0.2, 0.4, 0.6, 0.8];
const BLEND_CONSTANT = [0.9, 0.3, 0.5, 0.25];

interface Scene extends Pick<RenderOptions, 'format' | 'depthTest' | 'depthWrite'> {
  readonly topology: keyof typeof TOPOLOGIES;
  readonly vertices: number;
  /** The body of the fragment shader. */
  readonly body?: string;
  /** How far the vertices reach, where 1 is the edge of the view volume. */
  readonly reach?: number;
  readonly blend?: Required<Record<keyof BlendOptions, BlendEquation>>;
}

const VERTEX = `#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
out vec4 smoothTint;
flat out vec4 flatTint;
noperspective out vec4 linearTint;
void main() {
  gl_Position = position;
  gl_PointSize = 1.0 + 9.0 * abs(tint.a);
  smoothTint = flatTint = linearTint = tint;
}`;

const fragmentWith = (body: string): string => `#version 450
in vec4 smoothTint;
flat in vec4 flatTint;
noperspective in vec4 linearTint;
layout(location = 0) out vec4 color;
${body.includes('second') ? 'layout(location = 0, index = 1) out vec4 second;' : ''}
void main() { ${body} }`;

function scenes(): Map<string, Scene> {
  const all = new Map<string, Scene>();
  const points = { topology: 'point-list', vertices: 60 } as const;
  all.set('points', points);
  all.set('points with gl_PointCoord', { ...points, body: 'color = vec4(gl_PointCoord, gl_FragCoord.zw);' });
  all.set('round points with depth', {
    ...{ ...points, depthTest: 'less' },
    body: 'if (length(gl_PointCoord - 0.5) > 0.5) discard; color = flatTint + dFdy(gl_PointCoord.y);',
  });
  for (const topology of ['line-list', 'line-strip', 'line-loop'] as const) {
    const lines = { topology, vertices: 14 };
    all.set(`${topology}, flat`, {
      ...lines,
      body: 'color = vec4(flatTint.rg, gl_PrimitiveID / 16.0, gl_FrontFacing);',
    });
    all.set(`${topology}, smooth`, lines);
    all.set(`${topology}, with depth`, {
      ...lines,
      depthTest: 'less',
      body: 'color = vec4(linearTint.rg, gl_FragCoord.zw);',
    });
    all.set(`${topology}, clipped`, { ...lines, reach: 1.6, body: 'color = flatTint;' });
  }
  const equation = (srcFactor: BlendFactor, dstFactor: BlendFactor, operation = 'add'): BlendEquation =>
    ({ operation, srcFactor, dstFactor }) as BlendEquation;
  for (const format of ['rgba8', 'float'] as const) {
    const add = (name: string, color: BlendEquation, alpha: BlendEquation, extra?: Partial<Scene>): void => {
      const body = `color = smoothTint;${name.includes('src1') ? ' second = flatTint.gbar;' : ''}`;
      all.set(`${name}, ${format}`, {
        topology: 'triangle-list',
        vertices: 15,
        body,
        format,
        blend: { color, alpha },
        ...extra,
      });
    };
    for (const factor of Object.keys(FACTORS) as BlendFactor[]) {
      const [asSource, asDestination] = [equation(factor, 'src-alpha'), equation('constant', factor)];
      add(`${factor} for the source's colour`, asSource, asDestination);
      add(`${factor} for the destination's colour`, asDestination, asSource);
    }
    for (const operation of Object.keys(OPERATIONS))
      add(operation, equation('src-alpha', 'one', operation), equation('one', 'dst', operation));
    const over = equation('src-alpha', 'one-minus-src-alpha');
    add('blended points', over, over, points);
    add('a blended strip', over, over, { topology: 'line-strip', body: 'color = flatTint;' });
    add('blending without depth writes', over, over, { depthTest: 'less', depthWrite: false });
  }
  return all;
}

/** The tints go a little outside the range of a normalized attachment. */
function attributesOf({ vertices, reach = 0.97 }: Scene, seed: number): Record<'position' | 'tint', Float32Array> {
  let state = seed;
  const between = (low: number, high: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * state) / 2 ** 32;
  };
  const position = Array.from({ length: vertices }, () => between(1, 2)).flatMap((w) => [
    ...[0, 1, 2].map(() => w * between(-reach, reach)),
    w,
  ]);
  return { position: Float32Array.from(position), tint: Float32Array.from(position, () => between(-0.1, 1.1)) };
}

const gl = openGl();
const painter = new OpenGlPainter(gl);
const call = (name: string, types: string, ...args: unknown[]): number =>
  gl.lookUp(`gl${name}`, `void (${types})`)(...args);

function onLlvmpipe(scene: Scene, fragment: string, attributes: Record<string, Float32Array>): Float32Array {
  const { topology, vertices, format, blend, depthTest, depthWrite = true } = scene;
  const framebuffer = output((name) => gl.CreateFramebuffers(1, name));
  const formats = {
    [GL.COLOR_ATTACHMENT0]: format === 'float' ? GL.RGBA32F : GL.RGBA8,
    [DEPTH_ATTACHMENT]: DEPTH_COMPONENT32F,
  };
  for (const [attachment, stored] of Object.entries(formats)) {
    const texture = output((name) => gl.CreateTextures(GL.TEXTURE_2D, 1, name));
    gl.TextureStorage2D(texture, 1, stored, SIZE, SIZE);
    gl.NamedFramebufferTexture(framebuffer, Number(attachment), texture, 0);
  }
  gl.BindFramebuffer(GL.FRAMEBUFFER, framebuffer);
  call('DepthMask', 'bool', true);
  gl.ClearBufferfv(GL.COLOR, 0, Float32Array.from(CLEAR_COLOR));
  gl.ClearBufferfv(DEPTH, 0, Float32Array.of(1));
  for (const [location, data] of Object.values(attributes).entries()) {
    const buffer = output((name) => gl.CreateBuffers(1, name));
    gl.NamedBufferData(buffer, data.byteLength, data, GL.STATIC_DRAW);
    gl.BindBuffer(GL.ARRAY_BUFFER, buffer);
    gl.VertexAttribPointer(location, 4, GL.FLOAT, false, 0, null);
    gl.EnableVertexAttribArray(location);
  }
  const switches = { [PROGRAM_POINT_SIZE]: true, [POINT_SPRITE]: true, [BLEND]: blend, [DEPTH_TEST]: depthTest };
  for (const [what, isOn] of Object.entries(switches)) call(isOn ? 'Enable' : 'Disable', 'uint', Number(what));
  call('DepthMask', 'bool', depthWrite);
  call('BlendColor', 'float, float, float, float', ...BLEND_CONSTANT);
  if (blend) {
    const equations = [blend.color, blend.alpha];
    const factors = equations.flatMap(({ srcFactor, dstFactor }) => [FACTORS[srcFactor], FACTORS[dstFactor]]);
    call('BlendEquationSeparate', 'uint, uint', ...equations.map(({ operation }) => OPERATIONS[operation]));
    call('BlendFuncSeparate', 'uint, uint, uint, uint', ...factors);
  }
  painter.load(VERTEX, fragment);
  gl.DrawArrays(TOPOLOGIES[topology], 0, vertices);
  const picture = new Float32Array(4 * SIZE * SIZE);
  for (let y = 0; y < SIZE; y++)
    gl.ReadPixels(0, SIZE - 1 - y, SIZE, 1, GL.RGBA, GL.FLOAT, picture.subarray(4 * SIZE * y));
  assert.equal(gl.GetError(), 0);
  return picture;
}

function pixelsApart(a: ArrayLike<number>, b: (index: number) => number): number {
  let count = 0;
  for (let at = 0; at < a.length; at += 4)
    if ([0, 1, 2, 3].some((i) => !(Math.abs(a[at + i] - b(at + i)) <= 2.01 / 255))) count++;
  return count;
}

const score = new Score();
const isSlice = process.argv.includes('--slice');
for (const [seed, [name, scene]] of [...scenes()].entries()) {
  if (isSlice && seed % 5 > 0) continue;
  const { vertices, reach, body = 'color = smoothTint;', ...state } = scene;
  const [fragment, attributes] = [fragmentWith(body), attributesOf(scene, seed)];
  const expected = onLlvmpipe(scene, fragment, attributes);
  for (const engine of ['simd', 'interpreter'] as const) {
    await score.check(`${name}, on ${engine}`, async () => {
      const shader = loadShader({ vertex: VERTEX, fragment }, { engine, dialect: 'opengl' });
      const fixed = { width: SIZE, height: SIZE, clearColor: CLEAR_COLOR, blendConstant: BLEND_CONSTANT };
      const { data } = await shader.render({ ...fixed, ...state, attributes });
      const drawn = pixelsApart(expected, (index) => CLEAR_COLOR[index % 4]);
      const apart = pixelsApart(expected, (index) => data[index] / (scene.format === 'float' ? 1 : 255));
      assert(drawn > 10 * STRAY * SIZE ** 2, `llvmpipe draws only ${drawn} pixels`);
      assert(apart <= STRAY * SIZE ** 2, `${apart} pixels differ, of ${drawn} that are drawn`);
    });
  }
}
score.finish('pictures/primitives');
