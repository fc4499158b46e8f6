/** Reads and writes PNG files. The library is loaded only by the commands that need it. */
import { inflateSync } from 'node:zlib';
import type { TexelArray } from '../cpu/texture.js';
import { attempt, FileError } from './files.js';

/** A picture in RGBA, with the top row first. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint16Array;
}

const SIGNATURE_SIZE = 8;

/** The bytes of a chunk besides its data: its length, its type and its checksum. */
const CHUNK_FRAME = 12;

const CHANNELS_BY_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];

/** The Paeth filter suits rendered pictures, and trying all five filters on each row would take twice as long. */
const PAETH_FILTER = 4;

/**
 * Finds the compressed rows and the end of the last chunk. Some programs leave bytes after that chunk, which pngjs
 * would refuse.
 */
function scan(bytes: Buffer): { rows: Buffer; end: number } | undefined {
  const parts: Buffer[] = [];
  for (let start = SIGNATURE_SIZE; start + CHUNK_FRAME <= bytes.length; ) {
    const type = bytes.toString('latin1', start + 4, start + 8);
    const end = start + CHUNK_FRAME + bytes.readUint32BE(start);
    if (type === 'IEND') return { rows: Buffer.concat(parts), end };
    if (type === 'IDAT') parts.push(bytes.subarray(start + 8, end - 4));
    start = end;
  }
  return undefined;
}

export async function decodePng(path: string, bytes: Buffer): Promise<Pixels> {
  const [width, height, bits, colorType] = [bytes.readUint32BE(16), bytes.readUint32BE(20), bytes[24], bytes[25]];
  // pngjs would fill any missing rows from uninitialized memory.
  const chunks = scan(bytes);
  const rowSize = 1 + Math.ceil((width * CHANNELS_BY_COLOR_TYPE[colorType] * bits) / 8);
  if (!chunks || attempt('read', path, () => inflateSync(chunks.rows)).length < height * rowSize)
    throw new FileError(path, 'it is cut short');
  const { PNG } = await import('pngjs');
  const file = bytes.subarray(0, chunks.end);
  const { data } = attempt('read', path, () => PNG.sync.read(file, { skipRescale: bits === 16 }));
  return { width, height, data: data instanceof Uint16Array ? data : new Uint8Array(data) };
}

/** Expands pixels to four channels. A single channel becomes grey. */
function asRgba(data: Uint8ClampedArray, channels: number): Uint8ClampedArray {
  if (channels === 4) return data;
  return new Uint8ClampedArray((4 * data.length) / channels).map((_, i) => {
    const channel = i & 3;
    if (channel === 3) return 255;
    if (channels === 1) return data[i >> 2];
    return channel < channels ? data[(i >> 2) * channels + channel] : 0;
  });
}

/** Floats from 0 to 1, and integers from 0 to 255, span black to white. An opaque picture gets no alpha channel. */
export async function pngFrom(width: number, height: number, texels: TexelArray): Promise<Uint8Array> {
  const { PNG } = await import('pngjs');
  const scale = texels instanceof Float32Array ? 255 : texels instanceof Uint16Array ? 1 / 257 : 1;
  const bytes = scale === 1 ? new Uint8ClampedArray(texels) : Uint8ClampedArray.from(texels, (x) => x * scale);
  const data = asRgba(bytes, bytes.length / (width * height));
  let isOpaque = true;
  for (let i = 3; i < data.length; i += 4) isOpaque &&= data[i] === 255;
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data.buffer) });
  return PNG.sync.write(png, { colorType: isOpaque ? 2 : 6, filterType: PAETH_FILTER });
}
