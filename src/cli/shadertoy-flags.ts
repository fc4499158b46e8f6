/** The flags of `tepui render` that only a Shadertoy project takes, and the mouse and the keys that they press. */
import type { Command } from 'commander';
import { type Held, KEY_COUNT } from '../cpu/shadertoy/controls.js';
import { LARGEST_CUBE, type PassName } from '../cpu/shadertoy/project.js';
import { OptionError } from '../driver/options.js';
import { tabNamed } from '../node/shadertoy/outline.js';
import { each, finiteNumber, refuse, wholeNumber } from './arguments.js';
import { type FrameFlags, rangeFrom } from './frames.js';

/** Something that is held down from the first frame to the last. */
interface Press<T> {
  readonly what: T;
  readonly first: number;
  readonly last: number;
}

export interface ShadertoyFlags extends FrameFlags {
  pass?: PassName;
  mouse?: Press<[x: number, y: number][]>[];
  key?: Press<number>[];
  shader?: string;
  media?: string[];
  cubeSize?: number;
}

const KEY_CODES = new Map(
  Object.entries({ enter: 13, shift: 16, control: 17, escape: 27, space: 32, left: 37, up: 38, right: 39, down: 40 }),
);

function keyFrom(text: string): number {
  if (/^[a-z\d]$/i.test(text)) return text.toUpperCase().charCodeAt(0);
  if (/^\d+$/.test(text)) return wholeNumber(0, KEY_COUNT - 1)(text);
  const names = [...KEY_CODES.keys()].join(', ');
  return KEY_CODES.get(text.toLowerCase()) ?? refuse(`A key is a letter, a digit, a key code, or one of ${names}.`);
}

/** Parses `x,y`, or `x,y:x,y` for a drag. */
function pointsFrom(text: string): [number, number][] {
  const points = text.split(':').map((point) => point.split(',').map(finiteNumber));
  if (points.length > 2 || points.some(({ length }) => length !== 2)) refuse('Write X,Y, or X,Y:X,Y for a drag.');
  if (points.length === 1) points.push(points[0]);
  return points as [number, number][];
}

/** Parses `what`, `what@frame` or `what@first..last`. */
function press<T>(parse: (text: string) => T): (text: string) => Press<T> {
  return (text) => {
    const [what, when] = text.split(/@(.*)/s);
    if (when === undefined && what.includes(':')) refuse('A drag needs its frames, as in 0,0:90,40@0..30.');
    const [first, last = first] = when === undefined ? [0, Infinity] : rangeFrom(when);
    return { what: parse(what), first, last };
  };
}

export function passNamed(text: string): PassName | undefined {
  const name = tabNamed(text);
  return name === 'common' ? undefined : name;
}

export function addShadertoyFlags(command: Command): Command {
  const passFrom = (text: string): PassName => passNamed(text) ?? refuse('Use image, buffer-a to buffer-d, or cube-a.');
  return command
    .optionsGroup('Options for a Shadertoy project:')
    .option('--pass <name>', 'write this pass, such as buffer-a, as .png or as floats in .npy', passFrom)
    .option('--mouse <x,y[:x,y][@first..last]>', 'hold the button down, or drag', each(press(pointsFrom)))
    .option('--key <key[@first..last]>', 'hold a key down, such as W, space or left', each(press(keyFrom)))
    .option('--shader <id>', 'the id or name of the shader, if the JSON has several')
    .option('--media <folder>', "look here for the JSON's pictures", each(String))
    .option('--cube-size <side>', 'the side of Cube A; 1024 by default', wholeNumber(1, LARGEST_CUBE));
}

export function refuseShadertoyFlags(flags: ShadertoyFlags): void {
  const given = (['pass', 'mouse', 'key', 'shader', 'media', 'cubeSize'] as const).find((name) => name in flags);
  if (!given) return;
  const flag = given.replace('Size', '-size');
  throw new OptionError(`--${flag} is for a Shadertoy project: pass its JSON, or a folder that has image.glsl`);
}

export function heldAt(frame: number, { mouse = [], key = [] }: ShadertoyFlags): Held {
  const isHeld = ({ first, last }: Press<unknown>): boolean => first <= frame && frame <= last;
  const keys = key.filter(isHeld).map(({ what }) => what);
  const drag = mouse.findLast(isHeld);
  if (!drag) return { keys };
  const [from, to] = drag.what;
  const part = (frame - drag.first) / (drag.last - drag.first || 1);
  const along = (axis: number): number => from[axis] + (to[axis] - from[axis]) * part;
  return { keys, mouse: [along(0), along(1)] };
}
