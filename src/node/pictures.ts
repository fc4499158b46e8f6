/** Reads a picture from a file. Its format goes by its contents, since files are often misnamed. */
import { LARGEST_SIDE } from '../cpu/render.js';
import { FileError, readBytes } from './files.js';
import { decodeJpeg } from './jpeg.js';
import { decodePng, type Pixels } from './png.js';

const DECODERS: Partial<Record<string, typeof decodePng>> = { png: decodePng, jpeg: decodeJpeg };

export async function readPicture(path: string): Promise<Pixels> {
  const bytes = new Uint8Array(readBytes(path));
  const { imageDimensionsFromData } = await import('image-dimensions');
  const header = imageDimensionsFromData(bytes);
  const decode = header && DECODERS[header.type];
  if (!decode) throw new FileError(path, 'it is not a PNG or JPEG file');
  if (![header.width, header.height].every((side) => side >= 1 && side <= LARGEST_SIDE))
    throw new FileError(path, `its sides must be from 1 to ${LARGEST_SIDE} pixels`);
  return decode(path, Buffer.from(bytes.buffer));
}
