/** What the backends on GPUs make of the runner's textures, which hold RGBA in bytes. */
import type { Level } from '../cpu/texture.js';

/** What an incomplete texture reads as in OpenGL. */
export function blackLevels(isCube: boolean): Level[] {
  const depth = isCube ? 6 : 1;
  return [{ width: 1, height: 1, depth, data: new Uint8Array(4 * depth).map((_, i) => (i % 4 === 3 ? 255 : 0)) }];
}

/** A shadow sampler's depth is the red channel. */
export function depthsOf(data: Level['data']): Uint16Array<ArrayBuffer> {
  return new Uint16Array(data.length / 4).map((_, i) => 0x101 * data[4 * i]);
}
