/** Runs in the browser, where it is sent as text. So it uses nothing from around it, and names no inner function. */

export interface Scene {
  readonly vertex: string;
  readonly fragment: string;
  /** The only extensions that are enabled. */
  readonly features: readonly string[];
  readonly setup?: 'multi-draw' | 'multiview' | 'multisample' | 'depth' | 'dual-source';
}

/** Gives the pixels of each view. A string is WebGL's complaint, and null says that an extension is missing. */
export function drawScene({ vertex, fragment, features, setup }: Scene): number[] | string | null {
  const side = 8;
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const gl = canvas.getContext('webgl2', { antialias: setup === 'multisample' });
  if (!gl) return null;
  try {
    if (!features.every((name) => gl.getExtension(name))) return null;
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ] as const) {
      const shader = gl.createShader(type) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return `${gl.getShaderInfoLog(shader)}\n${source}`;
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return `${gl.getProgramInfoLog(program)}`;
    gl.useProgram(program);

    const views = setup === 'multiview' ? 2 : 1;
    const layers = gl.createTexture();
    if (setup === 'multiview') {
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, layers);
      gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, side, side, views);
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.getExtension('OVR_multiview2')?.framebufferTextureMultiviewOVR(
        gl.FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0,
        layers,
        0,
        0,
        views,
      );
    } else if (setup === 'depth') {
      gl.enable(gl.DEPTH_TEST);
    } else if (setup === 'dual-source') {
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.getExtension('WEBGL_blend_func_extended').SRC1_COLOR_WEBGL, gl.ZERO);
    }
    if (setup !== 'multi-draw') gl.drawArrays(gl.TRIANGLES, 0, 3);
    else gl.getExtension('WEBGL_multi_draw')?.multiDrawArraysWEBGL(gl.TRIANGLES, [0, 0, 0], 0, [3, 3, 3], 0, 3);

    const pixels = new Uint8Array(4 * side * side * views);
    for (let view = 0; view < views; view++) {
      if (setup === 'multiview') {
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, layers, 0, view);
      }
      gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels, 4 * side * side * view);
    }
    const error = gl.getError();
    return error === gl.NO_ERROR ? [...pixels] : `WebGL error ${error}`;
  } finally {
    gl.getExtension('WEBGL_lose_context')?.loseContext();
  }
}
