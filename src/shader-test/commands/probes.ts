/** Commands that compare pixels with a colour. */
import { type Arguments, type Command, command, type Session } from '../session.js';
import { Failure } from '../verdict.js';

type Area = readonly number[];

/** Compares each pixel of an area with `expected`, which has three or four channels. */
async function probe(session: Session, area: Area, expected: readonly number[]): Promise<void> {
  const { device, requirements, tolerance } = session;
  const [left, bottom, width, height] = area.map(Math.trunc);
  const inside =
    left >= 0 && bottom >= 0 && left + width <= requirements.width && bottom + height <= requirements.height;
  if (!inside || !(width > 0 && height > 0)) {
    throw new Failure(`the probe is empty, or leaves the window of ${requirements.width} by ${requirements.height}`);
  }
  const bytes = await device.readPixels();
  const pixels = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const compare = (x: number, y: number): number => {
    const index = y * requirements.width + x;
    const actual = expected.map((_, channel) => bytes[4 * index + channel] / 255);
    if (actual.every((value, channel) => Math.abs(value - expected[channel]) <= tolerance[channel]))
      return pixels[index];
    const show = (color: readonly number[]): string => color.map((value) => value.toFixed(3)).join(' ');
    throw new Failure(`at pixel (${x}, ${y})\n  expected: ${show(expected)}\n  actual:   ${show(actual)}`);
  };
  let accepted = compare(left, bottom);
  for (let y = bottom; y < bottom + height; y++) {
    const row = y * requirements.width;
    for (let x = left; x < left + width; x++) if (pixels[row + x] !== accepted) accepted = compare(x, y);
  }
}

/**
 * Declares the `rgba` and `rgb` forms of a probe, whose first `count` numbers give the area and the rest the colour.
 * The `rgb` form ignores a fourth channel.
 */
function probing(syntax: string, count: number, areaOf: (numbers: Area, window: Area) => Area): Command[] {
  const run = (channels: number) => (session: Session, args: Arguments) => {
    const { width, height } = session.requirements;
    const numbers = args.numbers();
    return probe(session, areaOf(numbers.slice(0, count), [width, height]), numbers.slice(count, count + channels));
  };
  return [command(`${syntax} rgba #${count + 4}`, run(4)), command(`${syntax} rgb #${count + 3}(?: #)?`, run(3))];
}

/** Scales relative coordinates to pixels in 32-bit floats, as piglit does, so that 0.7 of 10 is pixel 7. */
function scaled(fractions: Area, window: Area): Area {
  return fractions.map((fraction, i) => Math.fround(Math.fround(fraction) * window[i % 2]));
}

export const PROBE_COMMANDS: readonly Command[] = [
  command('tolerance #4', (session, args) => {
    session.tolerance = args.numbers();
  }),
  ...probing('probe all', 0, (_, window) => [0, 0, ...window]),
  ...probing('probe', 2, (point) => [...point, 1, 1]),
  ...probing('probe rect', 4, (area) => area),
  ...probing('relative probe', 2, (point, window) => [
    ...scaled(point, window).map((n, i) => Math.min(n, window[i] - 1)),
    1,
    1,
  ]),
  ...probing('relative probe rect', 4, scaled),
];
