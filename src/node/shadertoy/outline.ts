/** A Shadertoy project as its files describe it, before any media are read. */
import {
  BUFFER_NAMES,
  type BufferName,
  type ChannelSettings,
  PASS_NAMES,
  type PassName,
  type ShadertoyCode,
} from '../../cpu/shadertoy/project.js';
import { mustPop } from '../../ir/collections.js';

export type Shape = 'cube' | 'volume';

export interface Media {
  /** The name that the project has for the file. */
  readonly name: string;
  /** Where to look for it, in order. */
  readonly paths: readonly string[];
}

export interface ChannelOutline extends ChannelSettings {
  /** `live` is a video or a camera, which no file can supply. */
  readonly source: BufferName | 'keyboard' | 'none' | 'sound' | 'live' | Media;
  /** What a file holds, if it is not one picture. */
  readonly shape?: Shape;
  /** The line of the pass that describes the channel. */
  readonly line?: number;
}

export interface PassOutline extends Required<ShadertoyCode> {
  readonly channels: (ChannelOutline | undefined)[];
}

/** The tabs are in the order that they were found. */
export type Outline = Partial<Record<PassName | 'common', PassOutline>>;

const SETTINGS = new Map<string, ChannelSettings & { shape?: Shape }>([
  ['nearest', { filter: 'nearest' }],
  ['linear', { filter: 'linear' }],
  ['mipmap', { filter: 'mipmap' }],
  ['clamp', { wrap: 'clamp' }],
  ['repeat', { wrap: 'repeat' }],
  ['flip', { flip: true }],
  ['no-flip', { flip: false }],
  ['cube', { shape: 'cube' }],
  ['volume', { shape: 'volume' }],
]);

export const SETTING_WORDS = [...SETTINGS.keys()];

/** Finds the tab that people may spell `Buffer A`, `buffer-a`, `bufferA` or `Buf_A`. */
export function tabNamed(text: string): PassName | 'common' | undefined {
  const plain = text
    .toLowerCase()
    .replace(/[ _-]/g, '')
    .replace(/^buf(?=.$)/, 'buffer')
    .replace(/^cubemapa?$/, 'cubea');
  return (['common', ...PASS_NAMES] as const).find((name) => name.toLowerCase() === plain);
}

export function bufferNamed(text: string): BufferName | undefined {
  return BUFFER_NAMES.find((name) => name === tabNamed(text));
}

/** Parses a channel such as `Buffer A, nearest` or `sky.jpg, cube`. `pathOf` says where a file's name leads. */
export function parseChannel(text: string, pathOf: (name: string) => string): ChannelOutline {
  const words = text.split(',');
  const last = (): string => words[words.length - 1].trim().toLowerCase();
  let settings: ChannelSettings = {};
  for (; words.length > 1 && SETTINGS.has(last()); mustPop(words)) settings = { ...SETTINGS.get(last()), ...settings };
  const name = words.join().trim();
  const builtIn = bufferNamed(name) ?? (['keyboard', 'none'] as const).find((word) => word === name.toLowerCase());
  return { ...settings, source: builtIn ?? { name, paths: [pathOf(name)] } };
}
