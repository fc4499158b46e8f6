/**
 * What the three ways to draw share. Each covers the picture with a lone fragment shader, whose inputs are (u, v, 0, 1)
 * and whose textures are all one pattern. Row 0 of a picture is where `gl_FragCoord.y` and v start.
 */
import { languageOf } from '../../src/driver/language.js';
import { numericTypeNamed } from '../../src/interface/type-names.js';
import type { Binding, Reflection, TextureBinding } from '../../src/reflect/reflection.js';

export interface Subject {
  source: string;
  entryPoint?: string;
  optimize: boolean;
  reflection: Reflection;
}

export interface Frame {
  width: number;
  height: number;
  /** Uniforms, by paths such as `lights[0].color`. */
  values: Record<string, number[]>;
}

export interface Painter {
  paint(frame: Frame): Promise<ImageBitmap>;
  dispose?(): void;
}

export function isWgsl(text: string): boolean {
  return languageOf({ name: '', text }) === 'wgsl';
}

export const PATTERN_SIZE = 256;

/** Pebbles that tile: each pixel takes the colour of the nearest of some scattered points, darker near the next. */
export function pattern(): Uint8Array<ArrayBuffer> {
  const CELLS = 8;
  const random = (x: number, y: number, k: number): number =>
    (1000 * Math.abs(Math.sin(((x + CELLS) % CELLS) * 37.1 + ((y + CELLS) % CELLS) * 91.7 + k))) % 1;
  const texels = new Uint8Array(4 * PATTERN_SIZE ** 2);
  for (let i = 0; i < PATTERN_SIZE ** 2; i++) {
    const [u, v] = [i % PATTERN_SIZE, Math.floor(i / PATTERN_SIZE)].map((at) => (at * CELLS) / PATTERN_SIZE);
    let [nearest, next, tone] = [9, 9, 0];
    for (let k = 0; k < 9; k++) {
      const [x, y] = [Math.floor(u) + (k % 3) - 1, Math.floor(v) + Math.floor(k / 3) - 1];
      const distance = Math.hypot(x + 0.15 + 0.7 * random(x, y, 1) - u, y + 0.15 + 0.7 * random(x, y, 2) - v);
      next = Math.min(next, Math.max(nearest, distance));
      if (distance < nearest) [nearest, tone] = [distance, random(x, y, 3)];
    }
    const light = 0.3 + 0.7 * Math.sqrt(Math.min(1, 3 * (next - nearest)));
    texels.set([(150 + 95 * tone) * light, (150 + 65 * tone) * light, (140 + 30 * tone) * light, 255], 4 * i);
  }
  return texels;
}

const takesPattern = ({ texture }: TextureBinding): boolean =>
  texture.viewDimension === '2d' && texture.sampleType.endsWith('float') && !texture.multisampled;

function isSupplied(binding: Binding): boolean {
  if (binding.kind === 'texture') return takesPattern(binding);
  return binding.kind === 'sampler' || ('buffer' in binding && binding.buffer.type === 'uniform');
}

/** The textures that get the pattern. Throws if the shader needs anything else that has no slider. */
export function patternTextures(bindings: readonly Binding[]): string[] {
  const missing = bindings.find((binding) => binding.used && !isSupplied(binding));
  if (missing) throw new Error(`The preview has nothing to give for the ${missing.kind} '${missing.name}'.`);
  return bindings.flatMap(({ kind, used, name }) => (kind === 'texture' && used ? [name] : []));
}

/** The textures of a fragment shader. Throws if it cannot be drawn. */
export function texturesOf({ bindings, outputs }: Reflection): string[] {
  const names = patternTextures(bindings);
  if (!outputs.some(({ location, type }) => !location && numericTypeNamed(type)?.scalar.class === 'float'))
    throw new Error('The shader writes no colour to location 0.');
  return names;
}
