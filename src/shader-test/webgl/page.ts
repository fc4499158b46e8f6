/**
 * The code that runs in the browser. A function is sent there as text, so it must not capture anything. It must not
 * name an inner function either, since a bundler would add a call to a helper for that.
 */

/** An argument of a WebGL call: a plain value, an earlier call's result, a WebGL constant, or a typed array. */
export type Operand =
  | number
  | boolean
  | string
  | null
  | readonly Operand[]
  | { readonly made: number }
  | { readonly constant: string }
  | { readonly base64: string; readonly view: string };

export type Call = readonly [method: string, args: readonly Operand[], makes?: number];

export interface Batch {
  readonly calls: readonly Call[];
  /** A program to describe afterwards. */
  readonly program?: number;
  /** The pixels to read afterwards. */
  readonly pixels?: { readonly width: number; readonly height: number; readonly float: boolean };
}

export interface ActiveUniform {
  readonly name: string;
  /** The name of the type's WebGL constant, such as `FLOAT_VEC3`. */
  readonly type: string;
  readonly length: number;
}

export interface Reply {
  error?: string;
  /** The active uniforms that are not in a block. */
  uniforms: ActiveUniform[];
  blocks: { name: string; size: number }[];
  attributes: { name: string; type: string; location: number }[];
  /** The pixels, run-length encoded as pairs of a 32-bit word and its count, in base64. */
  runs: string;
}

interface PageState {
  gl?: WebGL2RenderingContext;
  objects: Map<number, unknown>;
  constants: Map<unknown, string>;
}

export function runBatch(json: string): string {
  const { calls, program, pixels }: Batch = JSON.parse(json);
  const state = globalThis as unknown as PageState;
  const reply: Reply = { uniforms: [], blocks: [], attributes: [], runs: '' };
  if (!state.gl || state.gl.isContextLost()) {
    state.gl = new OffscreenCanvas(1, 1).getContext('webgl2') ?? undefined;
    state.objects = new Map();
    const entries = Object.entries(Object.getOwnPropertyDescriptors(WebGL2RenderingContext));
    state.constants = new Map(entries.map(([name, { value }]) => [value, name]));
    for (const name of state.gl?.getSupportedExtensions() ?? []) {
      const isForShaders = /clip_cull|multi_draw$|multiview|sample_variables|_interpolation|conservative|blend_func/;
      if (/color_buffer_float|float_linear/.test(name) || isForShaders.test(name)) state.gl?.getExtension(name);
    }
  }
  const { gl, objects, constants } = state;
  if (!gl) return JSON.stringify({ error: 'this Chromium has no WebGL 2' });
  const members = gl as unknown as Record<string, (...args: unknown[]) => unknown>;
  const views = globalThis as unknown as Record<string, new (buffer: ArrayBuffer) => unknown>;
  for (const [method, operands, makes] of calls) {
    const args = operands.map((operand) => {
      if (typeof operand !== 'object' || operand === null) return operand;
      if ('made' in operand) return objects.get(operand.made) ?? null;
      if ('constant' in operand) return members[operand.constant];
      if (!('view' in operand)) return operand;
      return new views[operand.view](Uint8Array.from(atob(operand.base64), (letter) => letter.charCodeAt(0)).buffer);
    });
    const result = members[method](...args);
    if (makes !== undefined) objects.set(makes, result);
  }

  if (program !== undefined) {
    const linked = objects.get(program) as WebGLProgram;
    const shaders = gl.getAttachedShaders(linked) ?? [];
    const isWhole = shaders.length === 2;
    const refused = shaders.filter((shader) => !gl.getShaderParameter(shader, gl.COMPILE_STATUS));
    if (refused.length > 0) reply.error = refused.map((shader) => gl.getShaderInfoLog(shader)).join('');
    else if (isWhole && !gl.getProgramParameter(linked, gl.LINK_STATUS))
      reply.error = `it does not link: ${gl.getProgramInfoLog(linked)}`;
    else if (isWhole) {
      for (let i = gl.getProgramParameter(linked, gl.ACTIVE_UNIFORMS); i-- > 0; ) {
        const { name, type, size } = gl.getActiveUniform(linked, i) as WebGLActiveInfo;
        if (gl.getUniformLocation(linked, name))
          reply.uniforms.push({ name, type: `${constants.get(type)}`, length: size });
      }
      for (let i = 0; i < gl.getProgramParameter(linked, gl.ACTIVE_UNIFORM_BLOCKS); i++) {
        const size = gl.getActiveUniformBlockParameter(linked, i, gl.UNIFORM_BLOCK_DATA_SIZE);
        reply.blocks.push({ name: `${gl.getActiveUniformBlockName(linked, i)}`, size });
      }
      for (let i = gl.getProgramParameter(linked, gl.ACTIVE_ATTRIBUTES); i-- > 0; ) {
        const { name, type } = gl.getActiveAttrib(linked, i) as WebGLActiveInfo;
        reply.attributes.push({ name, type: `${constants.get(type)}`, location: gl.getAttribLocation(linked, name) });
      }
    }
  }

  if (pixels) {
    const { width, height, float } = pixels;
    const data = new (float ? Float32Array : Uint8Array)(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, float ? gl.FLOAT : gl.UNSIGNED_BYTE, data);
    const runs: number[] = [];
    for (const word of new Uint32Array(data.buffer)) {
      if (runs[runs.length - 2] === word) runs[runs.length - 1]++;
      else runs.push(word, 1);
    }
    const bytes = new Uint8Array(Uint32Array.from(runs).buffer);
    let text = '';
    for (let i = 0; i < bytes.length; i += 4096) text += String.fromCharCode(...bytes.subarray(i, i + 4096));
    reply.runs = btoa(text);
  }
  for (let code = gl.getError(); code !== gl.NO_ERROR; code = gl.getError()) reply.error ??= constants.get(code);
  if (gl.isContextLost()) reply.error = 'the context is lost';
  return JSON.stringify(reply);
}
