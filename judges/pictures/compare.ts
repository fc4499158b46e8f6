/** When two pictures are the same, and when a picture shows too little for that to mean anything. */
import type { Picture } from './scene.js';

/** Of a channel up to 1, and relative beyond. Texture filters round their weights to 8 bits. */
const TOLERANCE = 2 / 255;
/** The share of pixels that may differ: rounding moves a pixel on an edge to its other side. */
export const STRAY_PIXELS = 0.002;
/** The least share of pixels that must stand out from the median colour. */
const LEAST_DETAIL = 0.05;

const isNear = (expected: number, actual: number, tolerance: number): boolean =>
  Math.abs(expected - actual) <= tolerance * Math.max(1, Math.abs(expected));

/** The share of pixels with a channel that `holds` for. Channels where the reference is no number do not count. */
function shareOfPixels(reference: Picture, holds: (index: number) => boolean): number {
  let count = 0;
  for (let pixel = 0; pixel < reference.length; pixel += 4) {
    if ([0, 1, 2, 3].some((i) => Number.isFinite(reference[pixel + i]) && holds(pixel + i))) count++;
  }
  return count / (reference.length / 4);
}

export function difference(reference: Picture, actual: Picture): number {
  return shareOfPixels(reference, (i) => !isNear(reference[i], actual[i], TOLERANCE));
}

export function isFlat(picture: Picture): boolean {
  const medians = [0, 1, 2, 3].map((channel) => {
    const values = picture.filter((value, i) => i % 4 === channel && Number.isFinite(value)).sort();
    return values[values.length >> 1];
  });
  return shareOfPixels(picture, (i) => !isNear(medians[i % 4], picture[i], 2 * TOLERANCE)) < LEAST_DETAIL;
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
