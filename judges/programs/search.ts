/** Looks for inputs with which a program shows much. It sees only the reference, so it cannot favour tepui. */
import { isFlat } from '../pictures/compare.js';
import { BACKGROUND, type Picture, seeded } from '../pictures/scene.js';
import type { Input, Variants } from './inputs.js';
import type { Painter } from './painters.js';

/** The search ends at a picture with so many colours. */
const ENOUGH_COLORS = 100;
/** How many pictures are tried. The search is the more patient, the less the best of them shows. */
const triesAfter = ({ merit }: Scene): number => (merit < 1 ? 300 : merit < 8 ? 100 : 25);

export interface Scene {
  readonly variants: Variants;
  readonly picture: Picture;
  readonly isFlat: boolean;
  readonly colors: number;
  /** The more the better. */
  readonly merit: number;
}

function appraise(variants: Variants, picture: Picture): Scene {
  const colors = new Set<number>();
  let drawn = 0;
  for (let i = 0; i < picture.length; i += 4) {
    const pixel = picture.subarray(i, i + 4);
    // Values that are no numbers, or far from any colour, come from inputs that the shader was not written for.
    if (!pixel.every((value) => Math.abs(value) < 1e4) || pixel.every((value, c) => value === BACKGROUND[c])) continue;
    drawn++;
    colors.add(pixel.reduce((hash, value) => (1021 * hash + Math.round(64 * value)) | 0, 0));
  }
  const flat = drawn === 0 || isFlat(picture);
  const coverage = drawn / (picture.length / 4);
  return { variants, picture, isFlat: flat, colors: colors.size, merit: (flat ? 0 : colors.size) + coverage };
}

/** Climbs from the likeliest values, changing a few inputs at a time. */
export async function findScene(paint: Painter, inputs: readonly Input[], seed: string): Promise<Scene> {
  const random = seeded(seed);
  const first = new Map(inputs.map((input) => [input, 0]));
  let best = appraise(first, await paint(first));
  for (let i = 1; i < triesAfter(best) && best.merit < ENOUGH_COLORS; i++) {
    const share = Math.max(0.05 + 0.4 * random() ** 2, 1 / inputs.length);
    // Now and then it starts afresh, since one bad value can hide what all the others do.
    const start = random() < 0.3 ? first : best.variants;
    const variants = new Map([...start].map(([input, variant]) => [input, random() < share ? i : variant]));
    const scene = appraise(variants, await paint(variants));
    if (scene.merit > best.merit) best = scene;
  }
  return best;
}
