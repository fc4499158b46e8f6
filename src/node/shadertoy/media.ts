/** Reads the pictures, cubes and volumes that a Shadertoy project names. */
import type { ChannelCube, ChannelSource, ChannelVolume } from '../../cpu/shadertoy/project.js';
import { extensionOf, FileError, readBytes, statOf } from '../files.js';
import { readPicture } from '../pictures.js';
import type { Shape } from './outline.js';

const VOLUME_HEADER_SIZE = 20;

/** The array for each format code of a volume's file. */
const VOLUME_FORMATS = new Map<number, Uint8ArrayConstructor | Float32ArrayConstructor>([
  [0, Uint8Array],
  [10, Float32Array],
]);

/**
 * The site's `.bin` format is little-endian. It has a signature and the three sides in 32 bits each, the number of
 * channels and a layout in 8 bits each, a format code in 16 bits, and then the texels.
 */
function readVolume(path: string): ChannelVolume {
  const bytes = Buffer.from(readBytes(path));
  if (bytes.length < VOLUME_HEADER_SIZE) throw new FileError(path, 'it is cut short');
  const [width, height, depth] = [4, 8, 12].map((at) => bytes.readUint32LE(at));
  const [channels, Texels] = [bytes[16], VOLUME_FORMATS.get(bytes.readUint16LE(18))];
  const count = width * height * depth * channels;
  if (!Texels || channels > 4 || count === 0) throw new FileError(path, "it is not a volume in Shadertoy's format");
  const end = VOLUME_HEADER_SIZE + count * Texels.BYTES_PER_ELEMENT;
  if (bytes.length < end) throw new FileError(path, 'it is cut short');
  const data = new Texels(count);
  new Uint8Array(data.buffer).set(bytes.subarray(VOLUME_HEADER_SIZE, end));
  return { width, height, depth, data };
}

/** A cube is six squares one below another, or as on the site, the files `sky.jpg` and `sky_1.jpg` to `sky_5.jpg`. */
async function readCube(path: string, files: string[]): Promise<ChannelCube> {
  const first = await readPicture(path);
  const { width, height, data } = first;
  const length = data.length / 6;
  if (height === 6 * width) {
    const face = (i: number) => ({ width, height: width, data: data.subarray(i * length, (i + 1) * length) });
    return { faces: [0, 1, 2, 3, 4, 5].map(face) };
  }
  if (height !== width) throw new FileError(path, "a cube's file must be one square, or six one below another");
  const faces = [first];
  for (let i = 1; i < 6; i++) {
    const file = path.replace(/(\.\w+)?$/, `_${i}$&`);
    if (!statOf(file)) throw new FileError(file, `this face of the cube ${path} is missing`);
    files.push(file);
    const face = await readPicture(file);
    if (face.width !== width || face.data.byteLength !== data.byteLength)
      throw new FileError(file, `its size or its bits a channel differ from those of ${path}`);
    faces.push(face);
  }
  return { faces };
}

/** Adds each file that it reads to `files`. */
export async function readMedia(path: string, shape: Shape | undefined, files: string[]): Promise<ChannelSource> {
  files.push(path);
  if (extensionOf(path) === 'bin') return readVolume(path);
  if (shape === 'cube') return readCube(path, files);
  const picture = await readPicture(path);
  if (!shape) return picture;
  const depth = picture.height / picture.width;
  if (!Number.isInteger(depth)) throw new FileError(path, "a volume's picture must be squares, one below another");
  return { ...picture, height: picture.width, depth };
}
