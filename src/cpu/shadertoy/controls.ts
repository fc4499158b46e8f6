/** Shadertoy's mouse and keyboard, whose state follows from what is held down in each frame. */
import { wholeNumber } from '../arguments.js';
import type { TextureData } from '../bindings.js';

export interface Held {
  /** Where the mouse is while its button is down, in pixels from the lower left corner. */
  mouse?: readonly [x: number, y: number];
  /** The keys that are down, by JavaScript's `keyCode`: 32 is the space bar, and 65 is A. */
  keys?: readonly number[];
}

export interface Controls {
  readonly isMouseDown: boolean;
  /**
   * `xy` is where the mouse was last dragged, and `zw` where its button went down. `z` is negative once the button is
   * up, and `w` from the frame after the click.
   */
  readonly iMouse: readonly number[];
  /** A column for each key. Row 0 is set while it is down, row 1 in the frame that it goes down, and row 2 toggles. */
  readonly keyboard: TextureData;
}

export const KEY_COUNT = 256;

export function untouchedControls(): Controls {
  const keyboard = { width: KEY_COUNT, height: 3, data: new Uint8Array(3 * KEY_COUNT) };
  return { isMouseDown: false, iMouse: [0, 0, 0, 0], keyboard };
}

function nextMouse({ isMouseDown, iMouse: [x, y, z, w] }: Controls, mouse: Held['mouse']): number[] {
  const negative = (value: number): number => 0 - Math.abs(value);
  if (mouse === undefined) return [x, y, negative(z), negative(w)];
  if (!Array.isArray(mouse) || mouse.length !== 2 || !mouse.every(Number.isFinite))
    throw new TypeError('mouse must be [x, y], in pixels');
  return isMouseDown ? [...mouse, z, negative(w)] : [...mouse, ...mouse];
}

export function nextControls(before: Controls, { mouse, keys = [] }: Held): Controls {
  if (!Array.isArray(keys)) throw new TypeError('keys must be a list of key codes');
  const old = before.keyboard.data;
  const data = old.slice().fill(0, 0, 2 * KEY_COUNT);
  for (const key of new Set(keys)) {
    data[wholeNumber('a key code', key, 0, KEY_COUNT - 1)] = 0xff;
    if (old[key]) continue;
    data[KEY_COUNT + key] = 0xff;
    data[2 * KEY_COUNT + key] ^= 0xff;
  }
  return { isMouseDown: mouse !== undefined, iMouse: nextMouse(before, mouse), keyboard: { ...before.keyboard, data } };
}
