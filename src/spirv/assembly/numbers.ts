/** Spells literal numbers so that an assembler reads back the same bits. */
import { halfFromBits } from '../../ir/scalars.js';

export interface NumberType {
  readonly class: 'int' | 'uint' | 'float';
  readonly bits: number;
}

const FRACTION_BITS: Record<number, number> = { 16: 10, 32: 23, 64: 52 };
/** Nine digits tell any two 32-bit floats apart. */
const MOST_DIGITS = 9;

const view = new DataView(new ArrayBuffer(8));

/** Spells the literal whose words, with the lowest first, make `bits`. */
export function numberText(type: NumberType, bits: bigint): string {
  if (type.class === 'float') return floatText(type.bits, bits);
  return `${type.class === 'int' ? BigInt.asIntN(type.bits, bits) : BigInt.asUintN(type.bits, bits)}`;
}

/** Infinities, NaNs and subnormal numbers are hexadecimal, since `spirv-as` takes no decimal for them. */
function floatText(width: number, bits: bigint): string {
  const fractionBits = FRACTION_BITS[width];
  const exponentBits = width - 1 - fractionBits;
  const bias = 2 ** (exponentBits - 1) - 1;
  const sign = bits >> BigInt(width - 1) ? '-' : '';
  const exponent = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  const fraction = BigInt.asUintN(fractionBits, bits).toString(2).padStart(fractionBits, '0');
  if (exponent > 2 * bias) return sign + hexadecimal(fraction, bias + 1);
  const leadingZeros = fraction.indexOf('1');
  if (exponent === 0 && leadingZeros >= 0)
    return sign + hexadecimal(fraction.slice(leadingZeros + 1), -bias - leadingZeros);
  return sign + decimal(width, BigInt.asUintN(width - 1, bits));
}

/** `fraction` holds the binary digits that follow the leading one. */
function hexadecimal(fraction: string, exponent: number): string {
  const digits = (fraction.match(/.{1,4}/g) ?? []).map((group) =>
    Number.parseInt(group.padEnd(4, '0'), 2).toString(16),
  );
  return `0x1${`.${digits.join('')}`.replace(/\.?0*$/, '')}p${exponent < 0 ? '' : '+'}${exponent}`;
}

function decimal(width: number, bits: bigint): string {
  // The assembler rounds a 16-bit float toward zero, so it gets the exact value.
  if (width === 16) return `${halfFromBits(Number(bits))}`;
  view.setBigUint64(0, bits);
  if (width === 64) return `${view.getFloat64(0)}`;
  const value = view.getFloat32(4);
  for (let digits = 1; digits < MOST_DIGITS; digits++) {
    const short = Number(value.toPrecision(digits));
    // A decimal whose nearest double is halfway between two floats could round either way, so its neighbours are tried.
    if ([1 - Number.EPSILON, 1 + Number.EPSILON].every((nudge) => Math.fround(short * nudge) === value))
      return `${short}`;
  }
  return `${Number(value.toPrecision(MOST_DIGITS))}`;
}
