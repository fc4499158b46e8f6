/** The files that `--buffer` reads and `--save` writes. The extension says the format. */

import { OptionError } from '../driver/options.js';
import { numericTypeNamed } from '../interface/type-names.js';
import { F64, type ScalarType } from '../ir/types.js';
import { isInt64 } from '../ir/values.js';
import { blamingFile, extensionOf, FileError, parseJson, readBytes, readUtf8 } from '../node/files.js';
import { runtimeArrayOf, scalarText } from '../reflect/cells.js';
import type { BlockMember, BufferBinding } from '../reflect/reflection.js';
import { scalarFrom } from './arguments.js';
import { bufferAsJson, mapScalars, scalarCount } from './buffer-text.js';
import { fromValues, MOST_SCALARS, wholeOf, zeroed } from './buffers.js';
import { isNpy, npyFrom, readNpy } from './npy.js';
import { describeNonNumber, itemsByLine, itemsIn, TABLE_FORMATS } from './table.js';

/** Container formats, which are refused because their headers would be misread as raw data. */
const CONTAINERS = /^(npz|xlsx?|ods|parquet|feather|arrow|mat|h5|hdf5|pt|pkl|safetensors|gz|zip)$/;

const VALUE_FORMATS = [...TABLE_FORMATS, 'json', 'npy'];

const FORMATS = 'name a .txt, .csv, .tsv, .json or .npy file, or a .bin file for bytes';

function refuseContainer(path: string): void {
  if (CONTAINERS.test(extensionOf(path)))
    throw new FileError(path, `the format .${extensionOf(path)} is not supported: ${FORMATS}`);
}

/** Whether the first bytes are printable text with a digit in it, in UTF-8 or in UTF-16 with a byte order mark. */
function looksLikeText(bytes: Uint8Array): boolean {
  const start = new TextDecoder().decode(bytes.subarray(0, 4096), { stream: true });
  const text = start.startsWith('\uFFFD\uFFFD') ? start.slice(2).replaceAll('\0', '') : start;
  return /\d/.test(text) && !/[^\P{Cc}\t\r\n]|\uFFFD/u.test(text);
}

function fromBytes(block: BufferBinding, path: string, bytes: Uint8Array): DataView {
  if (extensionOf(path) !== 'bin' && looksLikeText(bytes))
    throw new FileError(path, `it holds text, but a file of this name is read as bytes: ${FORMATS}`);
  const { buffer, byteLength } = new Uint8Array(bytes);
  const open = runtimeArrayOf(block);
  if (open ? byteLength >= open.offset && (byteLength - open.offset) % open.stride === 0 : byteLength >= block.size)
    return new DataView(buffer);
  const wanted = open ? `${open.offset} and then ${open.stride} for each element` : block.size;
  throw new FileError(path, `it has ${byteLength} bytes, where '${block.name}' takes ${wanted}`);
}

/** Reads the items of a table. They stay text, so that an error can quote one as it was written. */
function readTable(path: string, text: string): string[] {
  const all: string[] = [];
  let line = 0;
  for (const items of itemsByLine(text, extensionOf(path))) {
    line++;
    for (const item of items) {
      if (scalarFrom(item) === undefined) throw new FileError(path, describeNonNumber(item, all.length === 0), line);
      all.push(item);
    }
  }
  return all;
}

function hasTooManyNumbers(text: string): boolean {
  const number = /(?<![\w.])\d[\w.]*(?:[-+]\d+)?/g;
  let count = 0;
  while (count <= MOST_SCALARS && number.test(text)) count++;
  return count > MOST_SCALARS;
}

/** Parses a file's values, as a list or as JSON. Returns undefined for a file of raw bytes. */
function valuesIn(path: string, bytes: Uint8Array): unknown {
  const extension = extensionOf(path);
  if (extension === 'npy' || isNpy(bytes)) return readNpy(path, bytes);
  if (!VALUE_FORMATS.includes(extension)) return undefined;
  const text = readUtf8(path, bytes);
  if (text.trim() === '') return [];
  if (hasTooManyNumbers(text))
    throw new FileError(path, `it has more than the limit of ${MOST_SCALARS} scalars: give their bytes in a .bin file`);
  return extension === 'json' ? parseJson(path, text) : readTable(path, text);
}

function fromFile(block: BufferBinding, path: string, defaultLength: number): DataView {
  refuseContainer(path);
  const bytes = readBytes(path);
  const values = valuesIn(path, bytes);
  if (values === undefined) return fromBytes(block, path, bytes);
  if (Array.isArray(values) && values.length === 0) throw new FileError(path, 'it is empty');
  return blamingFile(path, () => fromValues(block, values, defaultLength));
}

/** Loads a buffer. `text` is a list, a JSON object, `zeros:N`, or else a file, which is added to `inputs`. */
export function loadBuffer(block: BufferBinding, text: string, defaultLength: number, inputs: string[]): DataView {
  const zeros = /^zeros:(\d+)$/.exec(text);
  if (zeros) return zeroed(block, Number(zeros[1]));
  if (/^[[\s]*\{/.test(text)) {
    try {
      return fromValues(block, JSON.parse(text), defaultLength);
    } catch (error) {
      throw error instanceof SyntaxError ? new OptionError(`the value of '${block.name}': ${error.message}`) : error;
    }
  }
  const items = itemsIn(text);
  const startsWithNumber = scalarFrom(items[0]?.replace(/[() ]/g, '') ?? '') !== undefined;
  if (startsWithNumber && !/\.[a-z]{2}\w*$/i.test(text)) return fromValues(block, items, defaultLength);
  inputs.push(text);
  return fromFile(block, text, defaultLength);
}

/** Returns the NumPy shape of a block: that of its only member, such as (n, 3) for `vec3[]`, or else one axis. */
function shapeOf({ members }: BufferBinding, count: number): number[] {
  const type = members.length === 1 ? numericTypeNamed(members[0].type) : undefined;
  if (!type) return [count];
  const inner = type.kind === 'matrix' ? [type.length, type.column.length] : type.length > 1 ? [type.length] : [];
  const lengths = [...(members[0].array ?? []).map(({ length }) => length), ...inner];
  const fixed = lengths.reduce((product, length) => product * (length || 1), 1);
  return lengths.map((length) => length || count / fixed);
}

function scalarTypesIn(members: readonly BlockMember[]): ScalarType[] {
  return members.flatMap((one) =>
    one.members ? scalarTypesIn(one.members) : (numericTypeNamed(one.type)?.scalar ?? []),
  );
}

/** Encodes a buffer as `.npy`. Mixed scalar types become doubles, which hold all but the 64-bit integers. */
function bufferAsNpy(block: BufferBinding, bytes: DataView, path: string): Uint8Array {
  const types = new Set(scalarTypesIn(block.members));
  if (types.size > 1 && [...types].some(isInt64))
    throw new FileError(path, `no type of NumPy holds all that '${block.name}' has: save it as .json`);
  const scalars = mapScalars(block, bytes, (value) => value);
  return npyFrom(scalars, types.size === 1 ? [...types][0] : F64, shapeOf(block, scalars.length));
}

/** Throws unless a buffer can be saved to `path`, or without a path printed. */
export function checkOutputOf(block: BufferBinding, bytes: DataView, path?: string): void {
  if (path !== undefined) refuseContainer(path);
  const isBytes = path !== undefined && !VALUE_FORMATS.includes(extensionOf(path));
  if (isBytes || scalarCount(bytes, wholeOf(block)) <= MOST_SCALARS) return;
  throw new OptionError(
    `'${block.name}' has more than the limit of ${MOST_SCALARS} scalars: save its bytes with --save ${block.name}=FILE.bin`,
  );
}

/** Encodes a buffer in the format that the extension of `path` names, so that `loadBuffer` can read it back. */
export function bufferAsFile(block: BufferBinding, bytes: DataView, path: string): string | Uint8Array {
  const extension = extensionOf(path);
  if (extension === 'json') return `${bufferAsJson(block, bytes)}\n`;
  if (extension === 'npy') return bufferAsNpy(block, bytes, path);
  return TABLE_FORMATS.includes(extension)
    ? `${mapScalars(block, bytes, scalarText).join('\n')}\n`
    : new Uint8Array(bytes.buffer);
}
