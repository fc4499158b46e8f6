/** Draws the reference: a shader's own source on llvmpipe. Which uniforms there are to set is OpenGL's word too. */
import type { Level } from '../../src/cpu/texture.js';
import { GL, type OpenGl } from './gl.js';
import { BACKGROUND, CORNERS, type Picture, type Scene, SIZE, type Uniform } from './scene.js';

const MAX_ATTACHMENTS = 8;
const MAX_BLOCKS = 12;
const BLOCK_SIZE = 2 ** 16;

/** GLSL's types by OpenGL's numbers: each run starts at the number given. */
const TYPES = new Map(
  (
    [
      [0x1404, 'int uint float'],
      [0x8b50, 'vec2 vec3 vec4 ivec2 ivec3 ivec4 bool bvec2 bvec3 bvec4 mat2 mat3 mat4'],
      [0x8b5e, 'sampler2D'],
      [0x8b60, 'samplerCube'],
      [0x8b62, 'sampler2DShadow'],
      [0x8dc6, 'uvec2 uvec3 uvec4'],
      [0x8dd2, 'usampler2D'],
    ] as const
  ).flatMap(([first, names]) => names.split(' ').map((name, i) => [first + i, name] as const)),
);

interface ActiveUniform extends Uniform {
  readonly index: number;
}

/** The number that a call leaves in the array that it is given. */
export function output(call: (result: Int32Array) => unknown): number {
  const result = new Int32Array(1);
  call(result);
  return result[0];
}

function outputText(call: (size: number, text: Buffer) => unknown): string {
  const text = Buffer.alloc(4096);
  call(text.length, text);
  return text.toString('utf8', 0, text.indexOf(0));
}

/** llvmpipe computes `mediump` in 16 bits, where desktop GPUs and WGSL use 32. */
function inHighPrecision(source: string): string {
  const defaults = ['int', 'sampler2D', 'samplerCube'].map((type) => `precision highp ${type};`).join(' ');
  return source.replace(/\b(medium|low)p\b/g, 'highp').replace(/^#version (100|3\d0 es).*\n/m, `$&${defaults}\n`);
}

function typedFor(type: string, scalars: readonly number[]): Float32Array | Int32Array {
  return /^(float|vec|mat)/.test(type) ? Float32Array.from(scalars) : Int32Array.from(scalars);
}

export class OpenGlPainter {
  private readonly blocks = new Uint32Array(MAX_BLOCKS);
  private program = 0;
  private active: ActiveUniform[] = [];

  constructor(private readonly gl: OpenGl) {
    const framebuffer = output((name) => gl.CreateFramebuffers(1, name));
    for (let i = 0; i < MAX_ATTACHMENTS; i++) {
      const texture = output((name) => gl.CreateTextures(GL.TEXTURE_2D, 1, name));
      gl.TextureStorage2D(texture, 1, GL.RGBA32F, SIZE, SIZE);
      gl.NamedFramebufferTexture(framebuffer, GL.COLOR_ATTACHMENT0 + i, texture, 0);
    }
    gl.BindFramebuffer(GL.FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, SIZE, SIZE);
    gl.Enable(GL.TEXTURE_CUBE_MAP_SEAMLESS);
    gl.PixelStorei(GL.UNPACK_ALIGNMENT, 1);

    const corners = output((name) => gl.CreateBuffers(1, name));
    gl.NamedBufferData(corners, CORNERS.byteLength, CORNERS, GL.STATIC_DRAW);
    gl.BindBuffer(GL.ARRAY_BUFFER, corners);
    gl.VertexAttribPointer(0, 2, GL.FLOAT, false, 0, null);
    gl.EnableVertexAttribArray(0);

    gl.CreateBuffers(MAX_BLOCKS, this.blocks);
    for (const [i, buffer] of this.blocks.entries()) {
      gl.NamedBufferData(buffer, BLOCK_SIZE, null, GL.STATIC_DRAW);
      gl.BindBufferBase(GL.UNIFORM_BUFFER, i, buffer);
    }
  }

  /** Makes this the program that `draw` uses, and lists its active uniforms. */
  load(vertex: string, fragment: string): readonly Uniform[] {
    const { gl } = this;
    gl.DeleteProgram(this.program);
    const program = gl.CreateProgram();
    this.program = program;
    const logs = [this.attach(GL.VERTEX_SHADER, vertex), this.attach(GL.FRAGMENT_SHADER, fragment)];
    gl.BindAttribLocation(program, 0, 'tepui_corner');
    gl.LinkProgram(program);
    if (!output((status) => gl.GetProgramiv(program, GL.LINK_STATUS, status))) {
      logs.push(outputText((size, text) => gl.GetProgramInfoLog(program, size, null, text)));
      throw new Error(`OpenGL refuses it: ${logs.join('')}`);
    }
    gl.UseProgram(program);
    const count = output((result) => gl.GetProgramiv(program, GL.ACTIVE_UNIFORMS, result));
    this.active = Array.from({ length: count }, (_, index) => this.describeUniform(index));
    return this.active;
  }

  draw({ uniforms, textures }: Scene, attachments: number): Picture {
    const { gl } = this;
    const made: number[] = [];
    for (const uniform of this.active) {
      const levels = textures.get(uniform.name);
      if (levels) {
        const unit = made.push(this.uploadTexture(uniform.type, levels)) - 1;
        gl.BindTextureUnit(unit, made[unit]);
        this.setUniform({ ...uniform, type: 'int' }, [unit]);
      } else this.setUniform(uniform, uniforms.get(uniform.name) as number[]);
    }
    const buffers = Uint32Array.from({ length: attachments }, (_, i) => GL.COLOR_ATTACHMENT0 + i);
    gl.DrawBuffers(attachments, buffers);
    for (const i of buffers.keys()) gl.ClearBufferfv(GL.COLOR, i, Float32Array.from(BACKGROUND));
    gl.DrawArrays(GL.TRIANGLE_STRIP, 0, 4);
    const picture = new Float32Array(4 * SIZE * SIZE * attachments);
    for (const [i, buffer] of buffers.entries()) {
      gl.ReadBuffer(buffer);
      gl.ReadPixels(0, 0, SIZE, SIZE, GL.RGBA, GL.FLOAT, picture.subarray(4 * SIZE * SIZE * i));
    }
    gl.DeleteTextures(made.length, Uint32Array.from(made));
    const error = gl.GetError();
    if (error) throw new Error(`OpenGL reports the error 0x${error.toString(16)}`);
    return picture;
  }

  /** Gives the compiler's log. */
  private attach(stage: number, source: string): string {
    const { gl } = this;
    const shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, [inHighPrecision(source)], null);
    gl.CompileShader(shader);
    gl.AttachShader(this.program, shader);
    gl.DeleteShader(shader);
    return outputText((size, text) => gl.GetShaderInfoLog(shader, size, null, text));
  }

  private describeUniform(index: number): ActiveUniform {
    const [length, number] = [new Int32Array(1), new Int32Array(1)];
    const name = outputText((size, text) =>
      this.gl.GetActiveUniform(this.program, index, size, null, length, number, text),
    );
    const type = TYPES.get(number[0]);
    if (!type) throw new Error(`the picture check has no values for '${name}', of type 0x${number[0].toString(16)}`);
    const [, kind, size = 1] = /(vec|mat)(\d)/.exec(type) ?? [];
    return { index, name, type, lanes: Number(size) ** (kind === 'mat' ? 2 : 1), length: length[0] };
  }

  private setUniform({ index, name, type, lanes, length }: ActiveUniform, scalars: readonly number[]): void {
    const { gl, program } = this;
    const query = (what: number): number =>
      output((result) => gl.GetActiveUniformsiv(program, 1, Uint32Array.of(index), what, result));
    const values = typedFor(type, scalars);
    const rows = type.startsWith('mat') ? Math.sqrt(lanes) : lanes;
    const block = query(GL.UNIFORM_BLOCK_INDEX);
    const location = gl.GetUniformLocation(program, name);
    if (block >= 0) {
      gl.UniformBlockBinding(program, block, block);
      const [offset, elementStride, columnStride] = [
        GL.UNIFORM_OFFSET,
        GL.UNIFORM_ARRAY_STRIDE,
        GL.UNIFORM_MATRIX_STRIDE,
      ].map(query);
      for (let i = 0; i < values.length; i += rows) {
        const at = offset + Math.floor(i / lanes) * elementStride + ((i % lanes) / rows) * columnStride;
        gl.NamedBufferSubData(this.blocks[block], at, 4 * rows, values.subarray(i));
      }
    } else if (rows < lanes) {
      gl.lookUp(`glUniformMatrix${rows}fv`, 'void (int, int, bool, void*)')(location, length, false, values);
    } else {
      const suffix = values instanceof Float32Array ? 'f' : type.startsWith('u') ? 'ui' : 'i';
      gl.lookUp(`glUniform${lanes}${suffix}v`, 'void (int, int, void*)')(location, length, values);
    }
  }

  /** Filtered and repeating, as `tepui/webgpu` samples by default. */
  private uploadTexture(type: string, levels: readonly Level[]): number {
    const { gl } = this;
    const [isCube, isDepth, isInteger] = [/Cube/, /Shadow/, /^u/].map((pattern) => pattern.test(type));
    const texture = output((name) => gl.CreateTextures(isCube ? GL.TEXTURE_CUBE_MAP : GL.TEXTURE_2D, 1, name));
    const stored = isDepth ? GL.DEPTH_COMPONENT16 : isInteger ? GL.RGBA8UI : GL.RGBA8;
    gl.TextureStorage2D(texture, levels.length, stored, levels[0].width, levels[0].height);
    for (const [level, { width, height, depth, data }] of levels.entries()) {
      const texels = isDepth
        ? [GL.DEPTH_COMPONENT, GL.UNSIGNED_BYTE, data.filter((_, i) => i % 4 === 0)]
        : [isInteger ? GL.RGBA_INTEGER : GL.RGBA, GL.UNSIGNED_BYTE, data];
      if (isCube) gl.TextureSubImage3D(texture, level, 0, 0, 0, width, height, depth, ...texels);
      else gl.TextureSubImage2D(texture, level, 0, 0, width, height, ...texels);
    }
    gl.TextureParameteri(texture, GL.TEXTURE_MAG_FILTER, isInteger ? GL.NEAREST : GL.LINEAR);
    gl.TextureParameteri(
      texture,
      GL.TEXTURE_MIN_FILTER,
      isInteger ? GL.NEAREST_MIPMAP_NEAREST : GL.LINEAR_MIPMAP_LINEAR,
    );
    if (isDepth) gl.TextureParameteri(texture, GL.TEXTURE_COMPARE_MODE, GL.COMPARE_REF_TO_TEXTURE);
    return texture;
  }
}
