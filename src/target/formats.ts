/** The formats of storage images: GLSL's names, WebGPU's, and the features that WebGPU needs for them. */

export interface StorageFormat {
  /** In WGSL and as a `GPUTextureFormat`. */
  readonly name: string;
  /** The tier of `texture-formats-tier1` and `-tier2` that reading or writing needs; 0 for core WebGPU. */
  readonly tier: number;
  /** The tier that reading and writing in one shader needs; undefined if none allows it. */
  readonly readWriteTier: number | undefined;
}

const KINDS: Record<string, string> = { '': 'unorm', _snorm: 'snorm', f: 'float', i: 'sint', ui: 'uint' };
const PACKED = new Map([
  ['r11f_g11f_b10f', 'rg11b10ufloat'],
  ['rgb10_a2', 'rgb10a2unorm'],
  ['rgb10_a2ui', 'rgb10a2uint'],
]);

/** Undefined for a format that WebGPU does not have. */
export function storageFormat(glslName: string): StorageFormat | undefined {
  const packed = PACKED.get(glslName);
  if (packed) return { name: packed, tier: 1, readWriteTier: undefined };
  const match = /^(r|rg|rgba)(8|16|32)(|_snorm|f|i|ui)$/.exec(glslName);
  if (!match) return undefined;
  const [, channels, bits, suffix] = match;
  const kind = KINDS[suffix];
  const wideNormalized = bits === '16' && kind.endsWith('norm');
  const core = bits === '32' || (channels === 'rgba' && !wideNormalized);
  const updatable = channels !== 'rg' && kind !== 'snorm' && !wideNormalized;
  const readWriteTier = channels === 'r' && bits === '32' ? 0 : 2;
  return { name: channels + bits + kind, tier: core ? 0 : 1, readWriteTier: updatable ? readWriteTier : undefined };
}
