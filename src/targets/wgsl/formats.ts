/** The features that WebGPU needs for each format of storage image. */

import { textureFormatName } from '../../interface/formats.js';

export interface StorageFormat {
  /** The format's name, which is the same in WGSL and as a `GPUTextureFormat`. */
  readonly name: string;
  /** The tier of `texture-formats-tier1` and `-tier2` that reading or writing needs; 0 for core WebGPU. */
  readonly tier: number;
  /** The tier that reading and writing in one shader needs; undefined if none allows it. */
  readonly readWriteTier: number | undefined;
}

/** Describes the format that GLSL calls `glslName`, or returns undefined if WebGPU does not have it. */
export function storageFormat(glslName: string): StorageFormat | undefined {
  const name = textureFormatName(glslName);
  if (!name) return undefined;
  const match = /^(r|rg|rgba)(8|16|32)(\w+)$/.exec(name);
  // A format with any other name packs channels of different widths into a word.
  if (!match) return { name, tier: 1, readWriteTier: undefined };
  const [, channels, bits, kind] = match;
  const wideNormalized = bits === '16' && kind.endsWith('norm');
  const core = bits === '32' || (channels === 'rgba' && !wideNormalized);
  const updatable = channels !== 'rg' && kind !== 'snorm' && !wideNormalized;
  const readWriteTier = channels === 'r' && bits === '32' ? 0 : 2;
  return { name, tier: core ? 0 : 1, readWriteTier: updatable ? readWriteTier : undefined };
}
