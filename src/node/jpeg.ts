/** Reads JPEG files with MozJPEG. Browsers have the same decoder, libjpeg-turbo, and so give a shader the same texels. */
import { createRequire } from 'node:module';
import { FileError, readBytes } from './files.js';
import type { Pixels } from './png.js';

/** The decoder only warns of missing or damaged rows, and makes them up. */
const LOST_ROWS = /premature end|bad \w+ code|instead of RST/i;

/** As in a browser, the picture is turned the way that its Exif data says. */
export async function decodeJpeg(path: string, bytes: Buffer): Promise<Pixels> {
  if (typeof WebAssembly === 'undefined') throw new FileError(path, 'reading a JPEG file needs WebAssembly');
  const { default: decode, init } = await import('@jsquash/jpeg/decode.js');
  // Left to itself, the library would ask `fetch` for its code, which cannot read files.
  const code = readBytes(createRequire(import.meta.url).resolve('@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm'));
  const messages: string[] = [];
  // Each picture gets its own instance, since an error leaves one unusable. `decode` takes the one made last.
  void init({ wasmBinary: code, printErr: (message: string) => messages.push(message) });
  const picture = await decode(new Uint8Array(bytes).buffer, { preserveOrientation: true }).catch(() => undefined);
  const damage = messages.find((message) => LOST_ROWS.test(message));
  if (!picture || damage)
    throw new FileError(path, `cannot read it: ${damage ?? messages.at(-1) ?? 'it is too large'}`);
  return { width: picture.width, height: picture.height, data: new Uint8Array(picture.data.buffer) };
}
