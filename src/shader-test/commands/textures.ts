/** Commands that make piglit's test textures and set how they are sampled. */

import { DEFAULT_SAMPLER, encodeChannel, type Filter, type Level, type Sampler, type Wrap } from '../../cpu/texture.js';
import { mustGet } from '../../ir/collections.js';
import { parseNumber } from '../literals.js';
import { type Arguments, type Command, command, type Session } from '../session.js';
import { Failure, Unsupported } from '../verdict.js';

type Color = readonly number[];

const LARGEST_LEVEL = 2 ** 24;

/** Red, green, blue, white, yellow, magenta, cyan and black. */
const PALETTE: readonly Color[] = ['100', '010', '001', '111', '110', '101', '011', '000'].map((rgb) =>
  [...`${rgb}1`].map(Number),
);

function paint(
  [width, height = 1, depth = 1]: readonly number[],
  colorAt: (x: number, y: number, z: number) => Color,
): Level {
  const count = width * height * depth;
  if (![width, height, depth].every((side) => Number.isInteger(side) && side > 0) || count > LARGEST_LEVEL) {
    throw new Failure(`a texture must have from 1 to ${LARGEST_LEVEL} texels`);
  }
  const data = new Uint8Array(4 * count);
  for (let i = 0; i < count; i++) {
    const color = colorAt(i % width, Math.floor(i / width) % height, Math.floor(i / (width * height)));
    for (let channel = 0; channel < 4; channel++) data[4 * i + channel] = encodeChannel(color[channel], 255);
  }
  return { width, height, depth, data };
}

/** Which quarter a texel is in: left before right, and bottom before top. */
function quadrant(x: number, y: number, [width, height]: readonly number[]): number {
  return Number(x >= width >> 1) + 2 * Number(y >= height >> 1);
}

function bind(session: Session, unit: number, levels: readonly Level[], sampler: Partial<Sampler> = {}): void {
  const handle = { texture: { levels, channels: 4, samples: 1 }, sampler: { ...DEFAULT_SAMPLER, ...sampler } };
  session.activeUnit = unit;
  session.textures.set(unit, handle);
  session.device.setTexture(unit, handle);
}

/** Makes piglit's `rgbw` texture. Every format holds its channels of 0 and 1 exactly, so the format is ignored. */
function rgbw(session: Session, args: Arguments): void {
  const [unit, ...size] = args.numbers();
  bind(session, unit, [paint(size, (x, y) => PALETTE[quadrant(x, y, size)])]);
}

function checkerboard(session: Session, args: Arguments): void {
  const [unit, level, width, height, ...colors] = args.numbers();
  if (level !== 0) throw new Unsupported('a checkerboard at a level other than 0');
  const isFirst = (x: number, y: number): boolean => quadrant(x, y, [width, height]) % 3 === 0;
  const texels = paint([width, height], (x, y) => colors.slice(isFirst(x, y) ? 0 : 4));
  const wrap: Wrap[] = ['clamp-to-border', 'clamp-to-border', 'clamp-to-edge'];
  bind(session, unit, [texels], session.requirements.es ? {} : { wrap, border: PALETTE[0] });
}

const WRAPS = new Map<string, Wrap>([
  ['repeat', 'repeat'],
  ['mirrored_repeat', 'mirror-repeat'],
  ['clamp_to_edge', 'clamp-to-edge'],
  ['clamp_to_border', 'clamp-to-border'],
]);

/** A `texparameter` command, which changes the sampler of the active unit. */
function parameter(syntax: string, change: (words: readonly string[], sampler: Sampler) => Partial<Sampler>): Command {
  return command(`texparameter \\w+ ${syntax}`, (session, { words }) => {
    const handle = session.textures.get(session.activeUnit);
    if (!handle) throw new Failure('no texture has been made yet');
    bind(session, session.activeUnit, handle.texture.levels, { ...handle.sampler, ...change(words, handle.sampler) });
  });
}

const FILTER = '(nearest|linear)';
const filterNamed = (word: string): Filter => (word === 'linear' ? 'linear' : 'nearest');

export const TEXTURE_COMMANDS: readonly Command[] = [
  command('texture rgbw 1D #', (session, args) => bind(session, args.numbers()[0], [paint([4], (x) => PALETTE[x])])),
  command('texture rgbw 3D #', (session, args) =>
    bind(session, args.numbers()[0], [paint([2, 2, 2], (x, y, z) => PALETTE[x + 2 * y + 4 * z])]),
  ),
  command('texture rgbw #3(?: GL_\\w+)?', rgbw),
  command('texture checkerboard #4 #4 #4', checkerboard),
  command('texture miptree #', (session, args) =>
    bind(
      session,
      args.numbers()[0],
      [8, 4, 2, 1].map((side, level) => paint([side, side], () => PALETTE[level])),
    ),
  ),
  parameter(`mag ${FILTER}`, ([filter]) => ({ magFilter: filterNamed(filter) })),
  parameter(`min ${FILTER}(?:_mipmap_${FILTER})?`, ([filter, mipmap]) => ({
    minFilter: filterNamed(filter),
    mipmapFilter: mipmap ? filterNamed(mipmap) : 'none',
  })),
  parameter('lod_bias #', ([bias]) => ({ lodBias: parseNumber(bias) })),
  parameter(`wrap_([str]) (${[...WRAPS.keys()].join('|')})`, ([axis, mode], { wrap }) => ({
    wrap: wrap.with('str'.indexOf(axis), mustGet(WRAPS, mode)),
  })),
];
