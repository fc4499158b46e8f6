/** Texel data for the GPU backends, derived from the runner's textures of RGBA bytes. */
import type { Level } from '../cpu/texture.js';

/** Returns an opaque black texture, which is what an incomplete texture reads as in OpenGL. */
export function blackLevels(isCube: boolean): Level[] {
  const depth = isCube ? 6 : 1;
  return [{ width: 1, height: 1, depth, data: new Uint8Array(4 * depth).map((_, i) => (i % 4 === 3 ? 255 : 0)) }];
}

/** Extracts the red channel as the 16-bit depths of a shadow texture. */
export function depthsOf(data: Level['data']): Uint16Array<ArrayBuffer> {
  return new Uint16Array(data.length / 4).map((_, i) => 0x101 * data[4 * i]);
}
