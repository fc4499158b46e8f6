/**
 * A Shadertoy player on WebGL 2 that shares no code with tepui's. It runs in the page, so it refers to nothing outside
 * itself. The browser decodes and flips the pictures, makes the mipmaps, and stores the buffers.
 */

/** A channel and a pass as the site exports them. */
export interface SiteInput {
  channel: number;
  type: 'buffer' | 'texture' | 'cubemap' | 'volume' | 'keyboard';
  id: string;
  filepath: string;
  sampler: { filter: string; wrap: string; vflip: string };
}

export interface SitePass {
  type: 'common' | 'buffer' | 'cubemap' | 'image';
  code: string;
  inputs: SiteInput[];
  outputs: { id: string }[];
}

export interface Playback {
  /** In the order that they run. */
  passes: SitePass[];
  width: number;
  height: number;
  cubeSize: number;
  frames: number;
  /** `iMouse` and the set texels of the keyboard, from the frame that is their key on. */
  mouse: Record<number, number[]>;
  keyboard: Record<number, number[]>;
  /** The frames whose images are returned. */
  shots: number[];
}

export interface Recording {
  /** The bottom row comes first. */
  images: number[][];
  /** Each 2D buffer after the last frame, by its id. */
  buffers: Record<string, number[]>;
}

export async function play({ passes, width, height, cubeSize, frames, ...script }: Playback): Promise<Recording> {
  const canvas = new OffscreenCanvas(width, height);
  const context = { alpha: false, antialias: false, preserveDrawingBuffer: true };
  const gl = canvas.getContext('webgl2', context) as WebGL2RenderingContext;
  for (const name of ['EXT_color_buffer_float', 'OES_texture_float_linear'])
    if (!gl.getExtension(name)) throw new Error(`${name} is missing`);
  const targetOf = (type: string): number =>
    type === 'cubemap' ? gl.TEXTURE_CUBE_MAP : type === 'volume' ? gl.TEXTURE_3D : gl.TEXTURE_2D;
  const newTexture = (type: string): WebGLTexture => {
    const texture = gl.createTexture();
    gl.bindTexture(targetOf(type), texture);
    return texture;
  };

  const upload = async ({ type, filepath, sampler }: SiteInput): Promise<[WebGLTexture, number[]]> => {
    if (type === 'volume') {
      const bytes = await (await fetch(filepath)).arrayBuffer();
      const [, w, h, d] = new Uint32Array(bytes, 0, 4);
      const texture = newTexture(type);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
      gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, w, h, d, 0, gl.RED, gl.UNSIGNED_BYTE, new Uint8Array(bytes, 20));
      return [texture, [w, h, d]];
    }
    const flips = sampler.vflip === 'true';
    const files = type === 'texture' ? [0] : flips ? [0, 1, 3, 2, 4, 5] : [0, 1, 2, 3, 4, 5];
    const images = files.map((i) =>
      Object.assign(new Image(), { src: i ? filepath.replace('.', `_${i}.`) : filepath }),
    );
    await Promise.all(images.map((image) => image.decode()));
    const texture = newTexture(type);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flips);
    for (const [i, image] of images.entries()) {
      const face = type === 'texture' ? gl.TEXTURE_2D : gl.TEXTURE_CUBE_MAP_POSITIVE_X + i;
      gl.texImage2D(face, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    }
    return [texture, [images[0].width, images[0].height, 1]];
  };

  const programOf = ({ type, code, inputs }: SitePass): WebGLProgram => {
    const samplers: Record<string, string> = { cubemap: 'samplerCube', volume: 'sampler3D' };
    const fragment = `#version 300 es
      precision highp float; precision highp int;
      uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse;
      uniform float iTime, iTimeDelta; uniform int iFrame, face;
      ${inputs.map((one) => `uniform highp ${samplers[one.type] ?? 'sampler2D'} iChannel${one.channel};`).join('')}
      out vec4 result;
      ${passes.find((pass) => pass.type === 'common')?.code ?? ''}
      ${code}
      void main() {
        vec2 p = gl_FragCoord.xy, q = 2.0 * p / iResolution.xy - 1.0;
        vec3 rays[6] = vec3[](vec3(1, -q.y, -q.x), vec3(-1, -q.y, q.x), vec3(q.x, 1, q.y), vec3(q.x, -1, -q.y),
          vec3(q.x, -q.y, 1), vec3(-q.x, -q.y, -1));
        ${type === 'cubemap' ? 'mainCubemap(result, p, vec3(0), normalize(rays[face]));' : 'mainImage(result, p);'}
      }`;
    const vertex = `#version 300 es
      void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
    const program = gl.createProgram();
    for (const [stage, text] of [vertex, fragment].entries()) {
      const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER) as WebGLShader;
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
  };

  const drawn = passes.filter(({ type }) => type !== 'common');
  const programs = drawn.map(programOf);
  const sizeOf = (type: string): number[] => (type === 'cubemap' ? [cubeSize, cubeSize, 1] : [width, height, 1]);
  /** The texture that was drawn last comes first. */
  const buffers = new Map<string, WebGLTexture[]>();
  for (const { type, outputs } of drawn.filter((pass) => pass.type !== 'image')) {
    const [w, h] = sizeOf(type);
    const pair = [0, 1].map(() => {
      const texture = newTexture(type);
      const levels = 1 + Math.floor(Math.log2(Math.max(w, h)));
      gl.texStorage2D(targetOf(type), levels, type === 'cubemap' ? gl.RGBA16F : gl.RGBA32F, w, h);
      return texture;
    });
    buffers.set(outputs[0].id, pair);
  }
  const keyboard = newTexture('keyboard');
  const media = new Map<SiteInput, [WebGLTexture, number[]]>();
  for (const input of drawn.flatMap(({ inputs }) => inputs))
    if (!buffers.has(input.id))
      media.set(input, input.type === 'keyboard' ? [keyboard, [256, 3, 1]] : await upload(input));
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);

  const samplers = [0, 1, 2, 3].map(() => gl.createSampler());
  const bind = (program: WebGLProgram, input: SiteInput): void => {
    const { channel, type, id, sampler } = input;
    const [texture, size] = media.get(input) ?? [(buffers.get(id) as WebGLTexture[])[0], sizeOf(type)];
    gl.activeTexture(gl.TEXTURE0 + channel);
    gl.bindTexture(targetOf(type), texture);
    if (sampler.filter === 'mipmap') gl.generateMipmap(targetOf(type));
    const filter = sampler.filter === 'nearest' ? gl.NEAREST : gl.LINEAR;
    const set = (name: number, value: number): void => gl.samplerParameteri(samplers[channel], name, value);
    set(gl.TEXTURE_MAG_FILTER, filter);
    set(gl.TEXTURE_MIN_FILTER, sampler.filter === 'mipmap' ? gl.LINEAR_MIPMAP_LINEAR : filter);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
      set(axis, sampler.wrap === 'clamp' ? gl.CLAMP_TO_EDGE : gl.REPEAT);
    gl.bindSampler(channel, samplers[channel]);
    gl.uniform1i(gl.getUniformLocation(program, `iChannel${channel}`), channel);
    gl.uniform3fv(gl.getUniformLocation(program, `iChannelResolution[${channel}]`), size);
  };

  const framebuffer = gl.createFramebuffer();
  const drawTo = (target: number, texture: WebGLTexture | undefined): void => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, texture ? framebuffer : null);
    if (texture) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, target, texture, 0);
  };
  const read = (type: number, pixels: Uint8Array | Float32Array): number[] => {
    gl.readPixels(0, 0, width, height, gl.RGBA, type, pixels);
    return [...pixels];
  };

  const recording: Recording = { images: [], buffers: {} };
  let [mouse, keys]: number[][] = [[0, 0, 0, 0], []];
  for (let frame = 0; frame < frames; frame++) {
    [mouse, keys] = [script.mouse[frame] ?? mouse, script.keyboard[frame] ?? keys];
    gl.bindTexture(gl.TEXTURE_2D, keyboard);
    const texels = new Uint8Array(768).map((_, i) => (keys.includes(i) ? 255 : 0));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, 256, 3, 0, gl.RED, gl.UNSIGNED_BYTE, texels);
    for (const [i, { type, inputs, outputs }] of drawn.entries()) {
      const at = (name: string): WebGLUniformLocation | null => gl.getUniformLocation(programs[i], name);
      gl.useProgram(programs[i]);
      for (const input of inputs) bind(programs[i], input);
      const size = sizeOf(type);
      gl.viewport(0, 0, size[0], size[1]);
      gl.uniform3fv(at('iResolution'), size);
      gl.uniform4fv(at('iMouse'), mouse);
      gl.uniform1f(at('iTime'), frame / 60);
      gl.uniform1f(at('iTimeDelta'), 1 / 60);
      gl.uniform1i(at('iFrame'), frame);
      const pair = type === 'image' ? [] : (buffers.get(outputs[0].id) as WebGLTexture[]);
      for (let face = 0; face < (type === 'cubemap' ? 6 : 1); face++) {
        drawTo(type === 'cubemap' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D, pair[1]);
        gl.uniform1i(at('face'), face);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
      pair.reverse();
    }
    if (script.shots.includes(frame)) recording.images.push(read(gl.UNSIGNED_BYTE, new Uint8Array(4 * width * height)));
  }
  for (const { outputs } of drawn.filter(({ type }) => type === 'buffer')) {
    drawTo(gl.TEXTURE_2D, buffers.get(outputs[0].id)?.[0]);
    recording.buffers[outputs[0].id] = read(gl.FLOAT, new Float32Array(4 * width * height));
  }
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error}`);
  return recording;
}
