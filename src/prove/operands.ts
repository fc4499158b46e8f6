/** Operands on which arithmetic goes wrong: the edges of each type, and seeded random ones with telling bit patterns. */
import type { ScalarType } from '../ir/types.js';
import { readScalar, type Scalar, wrapper, writeScalar } from '../ir/values.js';

const view = new DataView(new ArrayBuffer(8));

function floatEdges({ bits }: ScalarType): number[] {
  const [fraction, bias] = bits === 64 ? [52, 1023] : bits === 32 ? [23, 127] : [10, 15];
  const [unit, least] = [2 ** -fraction, 2 ** (1 - bias)];
  const sizes = [0, least * unit, least * (1 - unit), least, unit / 2, 0.5 - unit / 4, 0.5, 1 - unit / 2, 1, 1 + unit];
  sizes.push(1.5, 2.5, 3, 2 ** fraction - 0.5, 2 ** fraction + 1, (2 - unit) * 2 ** bias, Infinity);
  sizes.push(2 ** -25, 2 ** -150, 1 + 2 ** -11 + unit, 65520, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 128 - 2 ** 103);
  return [Number.NaN, ...sizes.flatMap((size) => [size, -size])];
}

function integerEdges({ bits }: ScalarType): (number | bigint)[] {
  const near = [0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 63]
    .filter((place) => place < bits)
    .map((place) => 1n << BigInt(place));
  // The last two lie just above half way between two singles, and two doubles.
  const sizes = [...near.flatMap((power) => [power - 1n, power, power + 1n]), 0x4000004000000001n, 0x4000000000000201n];
  return sizes.flatMap((size) => [size, -size]).map((x) => (bits === 64 ? x : Number(BigInt.asIntN(32, x))));
}

export function edgesOf(type: ScalarType): Scalar[] {
  if (type.class === 'bool') return [false, true];
  const edges: Scalar[] = (type.class === 'float' ? floatEdges : integerEdges)(type).map(wrapper(type));
  return edges.filter((x, i) => edges.findIndex((other) => Object.is(other, x)) === i);
}

/** Every value of a type, if it has at most `most`. */
export function valuesOf(type: ScalarType, most: number): Scalar[] | undefined {
  if (type.class === 'bool') return [false, true];
  if (2 ** type.bits > most) return undefined;
  return Array.from({ length: 2 ** type.bits }, (_, bits) => {
    view.setUint32(0, bits, true);
    return readScalar(view, 0, type);
  });
}

export class RandomOperands {
  /** In a typed array, since a field would box most of its values. */
  private readonly state: Int32Array;

  constructor(seed: number) {
    this.state = Int32Array.of(seed);
  }

  word(): number {
    return this.bits() >>> 0;
  }

  below(bound: number): number {
    return (this.bits() >>> 2) % bound;
  }

  private bits(): number {
    const state = (this.state[0] + 0x9e3779b9) | 0;
    this.state[0] = state;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return again ^ (again >>> 16);
  }

  /** Long runs of equal bits make for carries and ties. */
  private pattern(): number {
    const choice = this.bits();
    const word = this.bits();
    if ((choice & 0x60) === 0) return word;
    const run = (choice & 0x60) === 0x20 ? word >>> choice : choice & 0x20 ? 0 : word << choice;
    return choice & 0x80 ? ~run : run | 0;
  }

  any(type: ScalarType): Scalar {
    if (type.class === 'bool') return this.below(2) === 1;
    view.setInt32(0, this.pattern(), true);
    if (type.bits === 64) view.setInt32(4, this.pattern(), true);
    // Half of all floats have exponents near to one another's, so that their digits overlap.
    if (type.class === 'float' && this.below(2)) {
      const [at, width] = [type.bits / 8 - 2, type.bits === 64 ? 11 : type.bits === 32 ? 8 : 5];
      const field = (1 << (width - 1)) - 9 + this.below(type.bits + 8);
      const others = view.getUint16(at, true) & (0x7fff + (0x8000 >> width));
      view.setUint16(at, others | (field << (15 - width)), true);
    }
    return readScalar(view, 0, type);
  }

  /** `x` with other low bits: what cancels with it in a difference. */
  near(x: Scalar, type: ScalarType): Scalar {
    writeScalar(view, 0, type, x);
    view.setUint32(0, view.getUint32(0, true) ^ (this.word() >>> (8 + this.below(24))), true);
    return readScalar(view, 0, type);
  }

  tame(type: ScalarType): Scalar {
    return type.class === 'float' ? wrapper(type)(this.word() / 2 ** 30 - 2) : this.any(type);
  }
}
