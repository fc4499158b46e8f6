/**
 * Reads and writes NumPy's `.npy` files, as `numpy.lib.format` describes them: a magic string, a version, the length of
 * a header, the header as a Python dictionary, and the elements. The packages for this format refuse big-endian
 * elements, and leave Fortran order and truncated files to their callers.
 */
import { BOOL, F16, F32, F64, I8, I16, I32, I64, type ScalarType, U8, U16, U32, U64 } from '../ir/types.js';
import { readScalar, type Scalar, writeScalar } from '../ir/values.js';
import { FileError } from '../node/files.js';
import { MOST_SCALARS } from './buffers.js';

const MAGIC = '\x93NUMPY';

/** The elements start at a multiple of this. */
const ALIGNMENT = 64;

/** The scalar type of each NumPy type code, whose number is the element's size. A complex number is two floats. */
const DTYPES = new Map<string, ScalarType>(
  Object.entries({
    ...{ i1: I8, i2: I16, i4: I32, i8: I64, u1: U8, u2: U16, u4: U32, u8: U64 },
    ...{ f2: F16, f4: F32, f8: F64, b1: U8, c8: F32, c16: F64 },
  }),
);

export function isNpy(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

/** Converts an index in C order to the index in Fortran order, in which the first axis varies fastest. */
function fortranIndex(index: number, shape: readonly number[]): number {
  let [rest, position] = [index, 0];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    position = position * shape[axis] + (rest % shape[axis]);
    rest = Math.floor(rest / shape[axis]);
  }
  return position;
}

/** Reads the scalars of a `.npy` file in C order, as `array.flat` does. A boolean becomes 0 or 1. */
export function readNpy(path: string, bytes: Uint8Array): Scalar[] {
  const refuse = (message: string): never => {
    throw new FileError(path, message);
  };
  if (!isNpy(bytes)) refuse("it does not start as NumPy's .npy files do");
  const file = Buffer.from(bytes);
  if (file.length < 12) refuse('it is cut short');
  const version = file[MAGIC.length];
  if (version < 1 || version > 3) refuse(`it is of version ${version} of the .npy format, and 1 to 3 are known`);
  const [headerStart, headerSize] = version === 1 ? [10, file.readUint16LE(8)] : [12, file.readUint32LE(8)];
  if (headerStart + headerSize > file.length) refuse('it is cut short');
  const header = file.toString('latin1', headerStart, headerStart + headerSize).replaceAll('"', "'");
  const field = (name: string, value: string): string =>
    new RegExp(`'${name}': *(${value})`).exec(header)?.[1] ?? refuse(`its header has no valid '${name}'`);

  const dtype = field('descr', "'[^']*'|\\[").replaceAll("'", '');
  if (dtype === '[') refuse('it has named fields: save numpy.lib.recfunctions.structured_to_unstructured(array)');
  const code = dtype.replace(/^[<>|=]/, '');
  const type = DTYPES.get(code) ?? refuse(`its elements are of the type '${dtype}', which is no number that GLSL has`);
  const isFortran = field('fortran_order', 'True|False') === 'True';
  // NumPy allows 64 axes. Python 2 wrote an L after each length.
  const shape = field('shape', '\\((?: *\\d+L?,){0,64} *(?:\\d+L?)?\\)').match(/\d+/g)?.map(Number) ?? [];

  const [elementSize, scalarSize] = [Number(code.slice(1)), type.bits / 8];
  const size = shape.reduce((product, length) => product * length, elementSize);
  const data = file.subarray(headerStart + headerSize);
  if (data.length !== size)
    refuse(
      `it has ${data.length} bytes of elements, where '${dtype}' in the shape (${shape.join(', ')}) takes ${size}`,
    );
  if (size / scalarSize > MOST_SCALARS)
    refuse(`it has more than the limit of ${MOST_SCALARS} scalars: save its bytes with array.tofile('NAME.bin')`);
  if (dtype.startsWith('>')) for (let at = 0; at < size; at += scalarSize) data.subarray(at, at + scalarSize).reverse();
  const view = new DataView(data.buffer, data.byteOffset, size);
  return Array.from({ length: size / scalarSize }, (_, i) => {
    const [index, within] = [Math.floor((i * scalarSize) / elementSize), (i * scalarSize) % elementSize];
    return readScalar(view, (isFortran ? fortranIndex(index, shape) : index) * elementSize + within, type);
  });
}

/** Encodes scalars as a `.npy` file of version 1, little-endian and in C order. */
export function npyFrom(scalars: ArrayLike<Scalar>, type: ScalarType, shape: readonly number[]): Uint8Array {
  const dtype = [...DTYPES].find(([name, one]) => (type === BOOL ? name === 'b1' : one === type));
  const [code, stored] = dtype ?? ['f8', F64];
  const size = stored.bits / 8;
  const lengths = `${shape.join(', ')}${shape.length === 1 ? ',' : ''}`;
  const fields = `{'descr': '${size === 1 ? '|' : '<'}${code}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const head = `${MAGIC}\x01\0\0\0${fields}`;
  const start = Math.ceil((head.length + 1) / ALIGNMENT) * ALIGNMENT;
  const file = Buffer.alloc(start + size * scalars.length);
  file.write(`${head.padEnd(start - 1)}\n`, 'latin1');
  file.writeUint16LE(start - 10, 8);
  const view = new DataView(file.buffer, file.byteOffset + start);
  for (let i = 0; i < scalars.length; i++) {
    const scalar = scalars[i];
    writeScalar(view, i * size, stored, typeof scalar === 'boolean' ? Number(scalar) : scalar);
  }
  return file;
}
