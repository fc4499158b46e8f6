/** The programs that do not draw the same picture, for a cause that is not tepui's. */

export interface KnownDifference {
  readonly cause: string;
  /** The error, if the program cannot be drawn at all. */
  readonly refusal?: RegExp;
  /** Each takes the cause out of a shader. The edited program must match. */
  readonly vertex?: (source: string) => string;
  readonly fragment?: (source: string) => string;
}

const TOO_MANY_SAMPLERS: KnownDifference = {
  cause: 'it has 32 samplers, and Dawn allows a stage 16. PixiJS writes as many as the device has',
  refusal: /"maxSamplersPerShaderStage":32/,
  fragment: (source) => source.replace(/(?<=uTextures\[)\d+/g, (index) => `${Number(index) >> 1}`),
};

const HASH: KnownDifference = {
  cause: "its hash magnifies the last bit of a sine's argument",
  fragment: (source) => source.replace('43758.5453', '0.4375'),
};

const SNAPPED_SPRITES: KnownDifference = {
  cause: "SwiftShader moves a quad's corners by up to 1/32 of a pixel, which the thin outline of a small point shows",
  vertex: (source) => `${source.replace(/void\s+main\s*\(/, 'void anywhere(')}
    void main() {
      anywhere();
      gl_PointSize = 2.0 * ceil(gl_PointSize / 2.0);
      gl_Position.xy = floor(gl_Position.xy / gl_Position.w * 32.0) / 32.0 * gl_Position.w;
    }`,
};

const DIVERGENT_LOOKUPS: KnownDifference = {
  cause: 'it samples in divergent control flow, where the level of detail is undefined',
  fragment: (source) => source.replace(/^#version.*/, '$&\n#define texture(map, uv) textureLod(map, uv, 0.0)'),
};

export const KNOWN_DIFFERENCES = new Map<string, KnownDifference>([
  ['cesium/15-prims', SNAPPED_SPRITES],
  ['cesium/31-post', DIVERGENT_LOOKUPS],
  ['pixi/00-sprite', TOO_MANY_SAMPLERS],
  ['pixi/04-graphics', TOO_MANY_SAMPLERS],
  ['pixi/98-ZoomBlurFilter', HASH],
]);
