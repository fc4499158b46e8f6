/** The part of reflection that tells a WebGL 2 application what to set. It has only what the compiled code uses. */

/** A resource, by the numbers that `bindings` gives it. */
export interface ResourcePlace {
  group: number;
  binding: number;
}

export interface WebGlInterface {
  blocks: WebGlBlock[];
  textures: WebGlTexture[];
  /** The uniforms that the compiler added, in place of what WebGL does not tell a shader. */
  parameters: WebGlParameter[];
  /** For a vertex shader, its attributes. */
  attributes: { name: string; location?: number }[];
  /** Set if a flat varying must come from a primitive's first vertex, which takes `WEBGL_provoking_vertex`. */
  provokingVertex?: 'first';
}

export interface WebGlBlock extends ResourcePlace {
  /** The name that `getUniformBlockIndex` takes. */
  name: string;
  /** The least number of bytes to bind. WebGL rounds a block's size up to a multiple of 16. */
  size: number;
}

/** A sampler uniform, which needs a texture unit. Its group and binding are those of the texture or buffer. */
export interface WebGlTexture extends ResourcePlace {
  /** The name that `getUniformLocation` takes. */
  name: string;
  /** The name of the constant that `bindTexture` takes. */
  target: 'TEXTURE_2D' | 'TEXTURE_2D_ARRAY' | 'TEXTURE_3D' | 'TEXTURE_CUBE_MAP';
  /** The source's sampler, if it has one apart from the texture and uses it here. */
  sampler?: ResourcePlace;
  /** The texture holds the bytes of a storage buffer, in rows of 2048 `RGBA32UI` texels. */
  holdsBuffer?: boolean;
}

/** A uniform of one scalar. `buffer-size` and `level-count` have the group and binding of their resource. */
export interface WebGlParameter extends Partial<ResourcePlace> {
  /** The name that `getUniformLocation` takes. */
  name: string;
  value: 'base-vertex' | 'base-instance' | 'draw-index' | 'framebuffer-height' | 'buffer-size' | 'level-count';
  /** The method that sets it. */
  setter: 'uniform1i' | 'uniform1ui' | 'uniform1f';
}
