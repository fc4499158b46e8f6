/** Parses the numbers in test files. */
import type { ScalarType } from '../ir/types.js';
import { isInt64, readScalar, type Scalar, wrapper } from '../ir/values.js';
import { Failure } from './verdict.js';

const bits = new DataView(new ArrayBuffer(8));

/** Parses an integer literal as C writes it: decimal, octal or hexadecimal. */
function parseInteger(text: string): bigint {
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)(?:\.0*|[ul]*)$/i.exec(text) ?? [];
  if (!digits) throw new Failure(`'${text}' is not an integer`);
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? -size : size;
}

export function parseNumber(text: string): number {
  const [, sign, word] = /^([-+]?)(inf|infinity|nan)$/i.exec(text) ?? [];
  if (word) return word.toLowerCase() === 'nan' ? Number.NaN : Number(`${sign}Infinity`);
  const value = Number(text.replace(/(?<=[\d.])f$/, ''));
  if (Number.isNaN(value)) throw new Failure(`'${text}' is not a number`);
  return value;
}

/** Parses a scalar of `type`. For a float type, a hexadecimal literal gives the bits. */
export function parseScalar(text: string, type: ScalarType): Scalar {
  if (type.class !== 'float') {
    const value = parseInteger(text);
    return wrapper(type)(isInt64(type) ? value : Number(BigInt.asIntN(32, value)));
  }
  if (!/^0x/i.test(text)) return wrapper(type)(parseNumber(text));
  bits.setBigUint64(0, parseInteger(text), true);
  return readScalar(bits, 0, type);
}
