/** The fields of IEEE 754's binary formats, read with integer operations. */
import { Op } from '../../ir/op.js';
import { F32, I32, type ScalarType, scalarType } from '../../ir/types.js';
import type { Term } from './term.js';

interface Parts {
  readonly significand: Term;
  readonly exponent: Term;
}

export class FloatFormat {
  /** The number of fraction bits. */
  readonly fraction: number;
  readonly bias: number;
  /** The exponent field of infinities and NaNs. */
  readonly topField: number;

  constructor(readonly float: ScalarType) {
    const { bits } = float;
    this.fraction = bits === 64 ? 52 : bits === 32 ? 23 : 10;
    this.topField = 2 ** (bits - 1 - this.fraction) - 1;
    this.bias = this.topField >> 1;
  }

  /** The unsigned integer that holds the bits. */
  get word(): ScalarType {
    return scalarType('uint', this.float.bits);
  }

  get sign(): bigint {
    return this.withField(this.topField + 1);
  }

  get infinity(): bigint {
    return this.withField(this.topField);
  }

  get nan(): bigint {
    return this.infinity | (this.withField(1) >> 1n);
  }

  /** The bits of the least float that has this exponent field. */
  withField(field: number): bigint {
    return BigInt(field) << BigInt(this.fraction);
  }

  /** Clears the sign bit. Magnitudes compare as integers in the order of the absolute values, with NaNs last. */
  magnitude(bits: Term): Term {
    return bits.and(this.sign - 1n);
  }

  field(magnitude: Term): Term {
    return magnitude.shr(this.fraction).to(I32);
  }

  /** Decomposes a magnitude into significand × 2^exponent. */
  split(magnitude: Term): Parts {
    const field = this.field(magnitude).max(1);
    const significand = magnitude.sub(field.sub(1).to(this.word).shl(this.fraction));
    return { significand, exponent: field.sub(this.bias + this.fraction) };
  }

  /** Like `split`, but normalizes the significand of a subnormal to full length. */
  unpack(magnitude: Term): Parts {
    const { significand, exponent } = this.split(magnitude);
    const shift = exponent.like(this.fraction).sub(significand.op(Op.findMsb).to(I32));
    return { significand: significand.shl(shift), exponent: exponent.sub(shift) };
  }

  /** Builds a magnitude from an exponent field and a significand of full length. */
  pack(field: Term, significand: Term): Term {
    return field.sub(1).to(significand.scalar).shl(this.fraction).add(significand);
  }
}

export const SINGLE = new FloatFormat(F32);
