import { compile, type Reflection } from '../../src/index.js';
import { cellsOf } from '../../src/reflect/cells.js';
import { looseBlock } from '../../src/reflect/lookup.js';
import { defaultBytes, findUniform, writeUniform } from '../../src/reflect/uniforms.js';
import { type Frame, PATTERN_SIZE, type Painter, pattern, type Subject, texturesOf } from './painter.js';

type Gl = WebGL2RenderingContext;

let opened: Gl | undefined;

/** Every sampler stays at unit 0, which has the pattern. */
function open(): Gl {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', { alpha: false, antialias: false, depth: false });
  if (!gl) throw new Error('WebGL 2 cannot be started here.');
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, PATTERN_SIZE, PATTERN_SIZE, 0, gl.RGBA, gl.UNSIGNED_BYTE, pattern());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return gl;
}

/** One triangle that covers the picture. Varyings match by name here, so it declares what the fragment shader does. */
function vertexShaderFor(fragment: string): string {
  const inputs = [...fragment.matchAll(/^((?:flat |centroid )*)in (?:\w+p )?(\w+) (\w+)(?:\[(\d+)\])?;/gm)];
  const declarations = inputs.map(([line]) => line.replace(/\bin /, 'out '));
  const stores = inputs.map(([, , type, name, length]) => {
    const value = `${type}(${type.startsWith('mat') ? '1.0' : 'tepui_at'})`;
    return `${name} = ${length ? `${type}[](${Array(Number(length)).fill(value)})` : value};`;
  });
  return `#version 300 es
    ${declarations.join('\n')}
    void main() {
      vec4 tepui_at = vec4(2 * (gl_VertexID & 1), gl_VertexID & 2, 0, 1);
      gl_Position = vec4(2.0 * tepui_at.xy - 1.0, 0, 1);
      ${stores.join('\n')}
    }`;
}

function link(gl: Gl, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const stages = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, type === gl.VERTEX_SHADER ? vertexShaderFor(fragment) : fragment);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  const log = stages.map((shader) => gl.getShaderInfoLog(shader)).join('') || gl.getProgramInfoLog(program);
  for (const shader of stages) gl.deleteShader(shader);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL refuses the shader: ${log}`);
  return program;
}

const SUFFIXES = { FLOAT: 'f', INT: 'i', BOOL: 'i', UNSIGNED_INT: 'ui' };
const ARRAYS = { f: Float32Array, i: Int32Array, ui: Uint32Array };

/** WebGL has a function for each type, and names both by the same rule. */
function upload(gl: Gl, location: WebGLUniformLocation, type: number, words: Uint32Array<ArrayBuffer>): void {
  const constant = Object.keys(WebGL2RenderingContext).find((name) => gl[name as keyof Gl] === type) ?? '';
  const [, scalar, shape, size = 1] = /^(.*?)(?:_(VEC|MAT)(.*))?$/.exec(constant) ?? [];
  const suffix = SUFFIXES[scalar as keyof typeof SUFFIXES] as keyof typeof ARRAYS;
  const data = new ARRAYS[suffix](words.buffer);
  if (shape === 'MAT') gl[`uniformMatrix${size}fv` as 'uniformMatrix4fv'](location, false, data);
  else gl[`uniform${size}${suffix}v` as 'uniform1fv'](location, data as Float32Array);
}

function uniformSetter(gl: Gl, program: WebGLProgram, reflection: Reflection): (values: Frame['values']) => void {
  const block = looseBlock([reflection]);
  const bytes = defaultBytes(block);
  const original = (name: string): string => reflection.renamed?.find(({ to }) => to === name)?.name ?? name;
  const active = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
    const { name, type } = gl.getActiveUniform(program, i) as WebGLActiveInfo;
    const place = findUniform(block, name.replace(/\[0\]$/, '').replace(/^\w+/, original));
    const offsets = [...(place ? cellsOf(place) : [])].flatMap(({ at, type }) => (type.bits > 32 ? [at, at + 4] : at));
    return { location: gl.getUniformLocation(program, name), type, offsets };
  });
  return (values) => {
    // The members of push constants have become uniforms such as `draw_model`.
    for (const [path, value] of Object.entries(values))
      if (!writeUniform(bytes, block, path, value)) writeUniform(bytes, block, path.replace('.', '_'), value);
    for (const { location, type, offsets } of active) {
      const words = Uint32Array.from(offsets, (at) => bytes.getUint32(at, true));
      if (location && words.length > 0) upload(gl, location, type, words);
    }
  };
}

export function webGlPainter({ source, entryPoint, optimize, reflection: declared }: Subject): Painter {
  texturesOf(declared);
  const { code, reflection } = compile(source, {
    stage: 'fragment',
    entryPoint,
    target: 'glsl-es',
    optimize,
    flipY: false,
  });
  if (!opened || opened.isContextLost()) opened = open();
  const gl = opened;
  for (const extension of reflection.features) gl.getExtension(extension);
  const program = link(gl, code);
  const setUniforms = uniformSetter(gl, program, reflection);
  const blocks = reflection.bindings.flatMap((block) => {
    const named = reflection.webgl?.blocks.find(
      ({ group, binding }) => group === block.group && binding === block.binding,
    );
    const index = named ? gl.getUniformBlockIndex(program, named.name) : gl.INVALID_INDEX;
    if (!named || !('buffer' in block) || index === gl.INVALID_INDEX) return [];
    gl.uniformBlockBinding(program, index, index);
    return [
      {
        block,
        index,
        bytes: defaultBytes({ ...block, size: Math.max(block.size, named.size) }),
        buffer: gl.createBuffer(),
      },
    ];
  });
  gl.useProgram(program);
  return {
    async paint({ width, height, values }) {
      const canvas = gl.canvas as OffscreenCanvas;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      setUniforms({ ...values, gl_FramebufferHeight: [height] });
      for (const { block, index, bytes, buffer } of blocks) {
        for (const [path, value] of Object.entries(values)) writeUniform(bytes, block, path, value);
        gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
        gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
      }
      gl.viewport(0, 0, width, height);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      // Reading a pixel waits for the frame, so that a slow shader does not pile frames up.
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      const upright = canvas.transferToImageBitmap();
      return createImageBitmap(upright, { imageOrientation: 'flipY' }).finally(() => upright.close());
    },
    dispose() {
      gl.deleteProgram(program);
      for (const { buffer } of blocks) gl.deleteBuffer(buffer);
    },
  };
}
