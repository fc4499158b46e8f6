/** Builds mipmaps with a box filter, as `generateMipmap` does. */
import type { TextureData } from './bindings.js';
import type { TexelArray } from './texture.js';

/** Where each of `parts` runs of texels starts along a side, and where the last one ends. */
function boundsOf(side: number, parts: number): Int32Array {
  return Int32Array.from({ length: parts + 1 }, (_, i) => Math.floor((i * side) / parts));
}

/** Returns the levels after the first. The slices of a volume are halved too, and layers and faces are not. */
export function mipmapsOf({ width, height = 1, depth = 1, data }: TextureData, isVolume = false): TexelArray[] {
  const [w, h, d] = [width >> 1 || 1, height >> 1 || 1, isVolume ? depth >> 1 || 1 : depth];
  if (w === width && h === height && d === depth) return [];
  const channels = data.length / (width * height * depth);
  const [columns, rows, slices] = [boundsOf(width, w), boundsOf(height, h), boundsOf(depth, d)];
  const level = data.slice(0, channels * w * h * d);
  const rounds = !(data instanceof Float32Array);
  const sums = new Float64Array(channels * w);
  const addRow = (start: number): void => {
    for (let column = 0, at = start; column < w; column++)
      for (let x = columns[column]; x < columns[column + 1]; x++)
        for (let channel = 0; channel < channels; channel++) sums[channels * column + channel] += data[at++];
  };
  for (let slice = 0, at = 0; slice < d; slice++) {
    for (let row = 0; row < h; row++) {
      sums.fill(0);
      for (let z = slices[slice]; z < slices[slice + 1]; z++)
        for (let y = rows[row]; y < rows[row + 1]; y++) addRow((z * height + y) * width * channels);
      const added = (slices[slice + 1] - slices[slice]) * (rows[row + 1] - rows[row]);
      for (let column = 0, i = 0; column < w; column++) {
        const count = added * (columns[column + 1] - columns[column]);
        for (let channel = 0; channel < channels; channel++, i++)
          level[at++] = rounds ? Math.round(sums[i] / count) : sums[i] / count;
      }
    }
  }
  return [level, ...mipmapsOf({ width: w, height: h, depth: d, data: level }, isVolume)];
}
