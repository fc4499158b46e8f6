/**
 * The formats of storage images. The IR keeps their layout qualifiers, and reflection gives them as
 * `GPUTextureFormat`s.
 */

const KINDS: Record<string, string> = { '': 'unorm', _snorm: 'snorm', f: 'float', i: 'sint', ui: 'uint' };
const PACKED = new Map([
  ['r11f_g11f_b10f', 'rg11b10ufloat'],
  ['rgb10_a2', 'rgb10a2unorm'],
  ['rgb10_a2ui', 'rgb10a2uint'],
  // GLSL has no such format, so the IR makes up a qualifier.
  ['bgra8', 'bgra8unorm'],
]);

/** For example `rgba8unorm` for `rgba8`. Undefined for a format that has no such name. */
export function textureFormatName(qualifier: string): string | undefined {
  const match = /^((?:r|rg|rgba)(?:8|16|32))(|_snorm|f|i|ui)$/.exec(qualifier);
  return match ? match[1] + KINDS[match[2]] : PACKED.get(qualifier);
}

/** The inverse of `textureFormatName`: `rgba8` for `rgba8unorm`. */
export function formatQualifier(name: string): string {
  for (const [qualifier, packed] of PACKED) if (packed === name) return qualifier;
  return name.replace(/[a-z]+$/, (kind) => Object.keys(KINDS).find((suffix) => KINDS[suffix] === kind) ?? kind);
}
