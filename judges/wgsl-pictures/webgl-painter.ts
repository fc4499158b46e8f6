/**
 * Draws a WGSL program on WebGL 2 in Chromium, with its stages compiled apart. It sets what `reflection.webgl` lists and
 * nothing else, and leaves WebGL's state for facing and depth as it is by default.
 */
import { DEFAULT_SAMPLER } from '../../src/cpu/texture.js';
import type { CompileOptions, CompileResult } from '../../src/index.js';
import { mustGet } from '../../src/ir/collections.js';
import type { WebGlInterface, WebGlParameter, WebGlTexture } from '../../src/reflect/webgl.js';
import { GL, type LinkedProgram, type RemoteGl, typed } from '../../src/shader-test/webgl/remote-gl.js';
import { bindTexture } from '../../src/shader-test/webgl/textures.js';
import { compile } from '../packed.js';
import type { Paint } from './dawn-painter.js';
import { constantsOf, type Program, type Shader, STAGES, typeOf } from './programs.js';
import { type Attachment, asPicture, attachmentsOf, placeKey, type Scene, SIZE, VERTEX_STRIDE } from './scene.js';

type Constant = Parameters<typeof GL>[0];
type Made = LinkedProgram['handle'];

const TEXTURE0 = 0x84c0;
const COLOR_ATTACHMENT0 = 0x8ce0;
const ROW_TEXELS = 2048;
const SAMPLER_KINDS = { float: '', 'unfilterable-float': '', depth: 'SHADOW_', sint: 'INT_', uint: 'UNSIGNED_' };
const FORMAT_SUFFIXES = { float: 'F', sint: 'I', uint: 'UI' };
const SAMPLER_PREFIXES = { float: '', sint: 'i', uint: 'u' };

export function toGlsl(shader: Shader, options: CompileOptions<never> = {}): CompileResult {
  const { entryPoint } = shader.reflection;
  const specialization = constantsOf(shader);
  return compile(shader.text, { ...options, language: 'wgsl', target: 'glsl-es', entryPoint, specialization });
}

function padded(bytes: Uint8Array, length: number): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(Math.max(length, bytes.length));
  all.set(bytes);
  return all;
}

function emptyTexture(gl: RemoteGl, format: string, width: number, height: number): Made {
  const texture = gl.make('createTexture');
  gl.call('bindTexture', GL('TEXTURE_2D'), texture);
  gl.call('texStorage2D', GL('TEXTURE_2D'), 1, GL(format as Constant), width, height);
  return texture;
}

function uploadBuffer(gl: RemoteGl, bytes: Uint8Array): void {
  const texels = Math.ceil(bytes.length / 16);
  const [width, height] = [Math.min(texels, ROW_TEXELS), Math.ceil(texels / ROW_TEXELS)];
  const words = typed(new Uint32Array(padded(bytes, 16 * width * height).buffer));
  emptyTexture(gl, 'RGBA32UI', width, height);
  gl.call('texSubImage2D', GL('TEXTURE_2D'), 0, 0, 0, width, height, GL('RGBA_INTEGER'), GL('UNSIGNED_INT'), words);
}

function bindSampler(gl: RemoteGl, unit: number, { filter = 'nearest', wrap = 'repeat', compares = false } = {}): void {
  const sampler = gl.make('createSampler');
  const set = (name: string, value: string): void =>
    gl.call('samplerParameteri', sampler, GL(`TEXTURE_${name}` as Constant), GL(value.toUpperCase() as Constant));
  set('MAG_FILTER', filter);
  set('MIN_FILTER', `${filter}_MIPMAP_${filter}`);
  for (const axis of 'STR') set(`WRAP_${axis}`, wrap.replaceAll('-', '_'));
  set('COMPARE_MODE', compares ? 'COMPARE_REF_TO_TEXTURE' : 'NONE');
  set('COMPARE_FUNC', 'LESS');
  gl.call('bindSampler', unit, sampler);
}

function bindUnit(gl: RemoteGl, unit: number, texture: WebGlTexture, scene: Scene): void {
  gl.call('activeTexture', TEXTURE0 + unit);
  if (texture.holdsBuffer) uploadBuffer(gl, mustGet(scene.buffers, placeKey(texture)));
  else {
    const { sampleType, levels } = mustGet(scene.textures, placeKey(texture));
    bindTexture(
      gl,
      unit,
      { name: '', type: SAMPLER_KINDS[sampleType] + texture.target, length: 1 },
      levels,
      DEFAULT_SAMPLER,
    );
  }
  bindSampler(gl, unit, texture.sampler && mustGet(scene.samplers, placeKey(texture.sampler)));
}

const PARAMETERS: Record<WebGlParameter['value'], (scene: Scene, key: string) => number> = {
  'base-vertex': ({ draw }) => draw.baseVertex,
  'base-instance': ({ draw }) => draw.firstInstance,
  'draw-index': () => 0,
  'framebuffer-height': () => SIZE,
  'buffer-size': ({ buffers }, key) => mustGet(buffers, key).length,
  'level-count': ({ textures }, key) => mustGet(textures, key).levels.length,
};

function bindResources(gl: RemoteGl, program: LinkedProgram, stages: readonly WebGlInterface[], scene: Scene): void {
  const locationOf = (name: string): Made => gl.make('getUniformLocation', program.handle, name);
  for (const [point, block] of stages.flatMap(({ blocks }) => blocks).entries()) {
    const bytes = padded(mustGet(scene.buffers, placeKey(block)), block.size);
    gl.call('uniformBlockBinding', program.handle, gl.make('getUniformBlockIndex', program.handle, block.name), point);
    gl.call('bindBufferBase', GL('UNIFORM_BUFFER'), point, gl.buffer('UNIFORM_BUFFER', bytes));
  }
  for (const [unit, texture] of stages.flatMap(({ textures }) => textures).entries()) {
    bindUnit(gl, unit, texture, scene);
    gl.call('uniform1i', locationOf(texture.name), unit);
  }
  for (const parameter of stages.flatMap(({ parameters }) => parameters))
    gl.call(parameter.setter, locationOf(parameter.name), PARAMETERS[parameter.value](scene, placeKey(parameter)));
}

/** Returns the textures of the colours, and then that of the depths. */
function openTargets(gl: RemoteGl, attachments: readonly Attachment[]): Made[] {
  gl.openWindow(SIZE, SIZE, []);
  const buffers: number[] = [];
  const attach = (point: number | ReturnType<typeof GL>, format: string): Made => {
    const texture = emptyTexture(gl, format, SIZE, SIZE);
    gl.call('framebufferTexture2D', GL('FRAMEBUFFER'), point, GL('TEXTURE_2D'), texture, 0);
    return texture;
  };
  const colors = attachments.map(({ location, kind, channels }) => {
    buffers[location] = COLOR_ATTACHMENT0 + location;
    return attach(buffers[location], `${'RGBA'.slice(0, channels)}32${FORMAT_SUFFIXES[kind]}`);
  });
  const depths = attach(GL('DEPTH_ATTACHMENT'), 'DEPTH_COMPONENT32F');
  gl.call(
    'drawBuffers',
    Array.from(buffers, (buffer) => buffer ?? 0),
  );
  gl.call('clearBufferfv', GL('DEPTH'), 0, [0]);
  gl.call('enable', GL('DEPTH_TEST'));
  gl.call('depthFunc', GL('ALWAYS'));
  gl.call('bindTexture', GL('TEXTURE_2D'), null);
  return [...colors, depths];
}

/** WebGL reads back neither depths nor every format, so a draw copies each texture into floats. */
async function readTarget(
  gl: RemoteGl,
  texture: Made,
  kind: Attachment['kind'],
  upright: boolean,
): Promise<Float32Array> {
  await gl.link({
    vertex:
      '#version 300 es\nvoid main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }',
    fragment: `#version 300 es
      uniform highp ${SAMPLER_PREFIXES[kind]}sampler2D map;
      out highp vec4 color;
      void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        color = vec4(texelFetch(map, ivec2(at.x, ${upright ? `${SIZE - 1} - at.y` : 'at.y'}), 0));
      }`,
  });
  gl.openWindow(SIZE, SIZE, ['RGBA32F']);
  gl.call('activeTexture', TEXTURE0);
  gl.call('bindTexture', GL('TEXTURE_2D'), texture);
  bindSampler(gl, 0);
  gl.call('drawArrays', GL('TRIANGLES'), 0, 3);
  return new Float32Array(await gl.readPixels(SIZE, SIZE, true));
}

function drawVertices(gl: RemoteGl, { vertex }: Program, { draw, vertexData }: Scene): void {
  gl.buffer('ARRAY_BUFFER', vertexData);
  for (const input of vertex.reflection.inputs) {
    const { location = 0 } = input;
    const offset = 16 * location + VERTEX_STRIDE * draw.baseVertex;
    const kind = typeOf(input).scalar.class;
    gl.call('enableVertexAttribArray', location);
    if (kind === 'float') gl.call('vertexAttribPointer', location, 4, GL('FLOAT'), false, VERTEX_STRIDE, offset);
    else
      gl.call('vertexAttribIPointer', location, 4, GL(kind === 'int' ? 'INT' : 'UNSIGNED_INT'), VERTEX_STRIDE, offset);
  }
  // Where there are flat varyings, each triangle's first vertex goes last, which is where WebGL takes them from.
  const turn = Number(vertex.reflection.outputs.some(({ interpolation }) => interpolation === 'flat'));
  const indices = Uint32Array.from({ length: draw.vertices }, (_, i) => i - (i % 3) + ((i + turn) % 3));
  gl.buffer('ELEMENT_ARRAY_BUFFER', indices);
  gl.call('drawElementsInstanced', GL('TRIANGLES'), draw.vertices, GL('UNSIGNED_INT'), 0, draw.instances);
}

/** With `flipY: 'fragCoord'` the picture is upright as WebGL sees it, and so is turned over when it is read. */
export async function loadOnWebGl(gl: RemoteGl, program: Program, options: CompileOptions<never> = {}): Promise<Paint> {
  const [vertex, fragment] = STAGES.map((stage) => toGlsl(program[stage], options));
  const stages = [vertex, fragment].map(({ reflection }) => reflection.webgl as WebGlInterface);
  const attachments = attachmentsOf(program);
  gl.reset();
  const linked = await gl.link({ vertex: vertex.code, fragment: fragment.code });
  return async (scene) => {
    gl.call('useProgram', linked.handle);
    const targets = openTargets(gl, attachments);
    bindResources(gl, linked, stages, scene);
    drawVertices(gl, program, scene);
    const pictures = [];
    for (const [i, { kind, channels }] of [...attachments, { kind: 'float', channels: 1 } as const].entries())
      pictures.push(asPicture(await readTarget(gl, targets[i], kind, options.flipY === 'fragCoord'), channels, 4));
    return pictures;
  };
}
