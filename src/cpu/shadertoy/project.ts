/** A Shadertoy project as data: its tabs, and what their channels read. */
import type { TexelArray } from '../texture.js';

/** The passes that draw to a texture, in the order that they usually run. The pass `image` runs after them. */
export const BUFFER_NAMES = ['bufferA', 'bufferB', 'bufferC', 'bufferD', 'cubeA'] as const;
export const PASS_NAMES = [...BUFFER_NAMES, 'image'] as const;

export type BufferName = (typeof BUFFER_NAMES)[number];
export type PassName = (typeof PASS_NAMES)[number];

/** The side of Cube A on the site. */
export const CUBE_SIZE = 1024;
/** The largest cube whose faces make one picture. */
export const LARGEST_CUBE = 2048;

export const CHANNEL_COUNT = 4;
export const FILTERS = ['nearest', 'linear', 'mipmap'] as const;
export const WRAPS = ['clamp', 'repeat'] as const;

/** One to four channels a pixel, with the top row first. An `ImageData` is one, and so is what `render` returns. */
export interface ChannelPicture {
  readonly width: number;
  readonly height: number;
  readonly data: TexelArray;
}

/** Six square pictures, in the order +x, -x, +y, -y, +z, -z. */
export interface ChannelCube {
  readonly faces: readonly ChannelPicture[];
}

/** Texels that run along x, then y, then z. */
export interface ChannelVolume extends ChannelPicture {
  readonly depth: number;
}

export type ChannelSource = BufferName | 'keyboard' | ChannelPicture | ChannelCube | ChannelVolume;

/** A setting that is left out is what Shadertoy starts with for that kind of source. */
export interface ChannelSettings {
  filter?: (typeof FILTERS)[number];
  wrap?: (typeof WRAPS)[number];
  /** Whether the bottom row of a picture or a cube's face is at coordinate 0. Other sources ignore it. */
  flip?: boolean;
}

/** `null` is an empty channel, which reads as opaque black. */
export type Channel = ChannelSource | (ChannelSettings & { source: ChannelSource }) | null;

export interface ShadertoyCode {
  code: string;
  /** The name in diagnostics. By default it is the tab's, such as `Buffer A`. */
  fileName?: string;
}

export interface ShadertoyPass extends ShadertoyCode {
  /** `iChannel0` to `iChannel3`. Each that the code uses must be given. */
  channels?: readonly (Channel | undefined)[];
}

export interface ShadertoyProject extends Partial<Record<BufferName, string | ShadertoyPass>> {
  common?: string | ShadertoyCode;
  image: string | ShadertoyPass;
  /** The buffers that run first, in this order. The others follow, from A to D and then the cube. */
  order?: readonly BufferName[];
}

/** Returns the title of a tab, such as `Buffer A` for `bufferA`. */
export function titleOf(name: PassName | 'common'): string {
  return name[0].toUpperCase() + name.slice(1).replace(/[A-D]$/, ' $&');
}
