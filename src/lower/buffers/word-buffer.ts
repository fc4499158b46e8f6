/**
 * Virtual pointers into a buffer that is declared as raw 32-bit words, which can represent any layout, or several.
 *
 *   layout(scalar) buffer { vec3 p[]; };  p[i].y   =>   buffer { uint words[]; };  uintBitsToFloat(words[3 * i + 1])
 *
 * A uniform buffer's elements must be 16 bytes apart, so there the words are the components of `uvec4`s.
 */
import type { Builder } from '../../ir/builder.js';
import { type Layout, partLayout } from '../../ir/layout.js';
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { partType, scalarOf } from '../../ir/type-queries.js';
import {
  type ArrayType,
  arrayOf,
  atomicOf,
  BOOL,
  F16,
  type ScalarType,
  type Space,
  scalarType,
  type Type,
  U32,
  vectorOf,
} from '../../ir/types.js';
import type { VirtualPointer } from './virtual-pointers.js';

const HALVES = vectorOf(F16, 2);
/** The type that holds a 64-bit value as two words, the low word first. */
export const PAIR = vectorOf(U32, 2);

export function wordsType(space: Space, bytes: number, atomic: boolean): ArrayType {
  if (space === 'uniform') return arrayOf(vectorOf(U32, 4), Math.ceil(bytes / 16));
  return arrayOf(atomic ? atomicOf(U32) : U32, space === 'storage' ? 0 : Math.ceil(bytes / 4));
}

/** A byte address: a constant offset, plus a sum of indices times their strides. */
export interface Address {
  readonly offset: number;
  readonly terms: readonly { readonly index: Inst; readonly stride: number }[];
}

const nextWord = ({ offset, terms }: Address): Address => ({ offset: offset + 4, terms });

/** For a vector of 32-bit numbers that always has the same place in a row of four words, the words that it takes. */
function componentsInRow(type: Type, { stride }: Layout, { offset, terms }: Address): number[] | undefined {
  if (type.kind !== 'vector' || type.scalar === BOOL || type.scalar.bits !== 32 || stride !== 4) return undefined;
  const first = (offset % 16) / 4;
  if (first + type.length > 4 || terms.some((term) => term.stride % 16 !== 0)) return undefined;
  return Array.from({ length: type.length }, (_, i) => first + i);
}

export class WordBuffer {
  /**
   * `words` emits the pointer to the array of words, at the builder's cursor. With `readsRows`, the words are in rows of
   * four, and a vector that lies within one row is read with one load.
   */
  constructor(
    protected readonly b: Builder,
    protected readonly words: () => Inst,
    private readonly readsRows = false,
  ) {}

  pointer(type: Type, layout: Layout, address: Address = { offset: 0, terms: [] }): VirtualPointer {
    const { b } = this;
    const part = (index: Inst): VirtualPointer => {
      const known = constantIndex(index);
      const inner = partLayout(layout, known ?? 0);
      const terms = known === undefined ? [...address.terms, { index, stride: layout.stride }] : address.terms;
      return this.pointer(partType(type, known ?? 0), inner.layout, { offset: address.offset + inner.offset, terms });
    };
    if (type.kind === 'scalar') {
      const read = (): Inst => this.read(type, address);
      const write = (value: Inst): void => this.write(value, address);
      return { type, part, read, write, cell: () => this.cell(address) };
    }
    const components = this.readsRows && componentsInRow(type, layout, address);
    if (components) return { type, part, read: () => b.bitcast(b.swizzle(this.row(address), components), type) };
    const length = (): Inst => b.op(Op.div, b.op(Op.sub, this.size(), b.uint(address.offset)), b.uint(layout.stride));
    return { type, part, length };
  }

  /** The size of the buffer in bytes. */
  protected size(): Inst {
    return this.b.op(Op.mul, this.b.op(Op.arrayLength, this.words()), this.b.uint(4));
  }

  /** Loads the four words of the row that the address falls in. */
  protected row(address: Address): Inst {
    return this.b.load(this.b.access(this.words(), this.count(address, 16)));
  }

  /** Loads the word that the address falls in. */
  protected word(address: Address): Inst {
    const cell = this.cell(address);
    return cell.pointee.kind === 'atomic' ? this.b.op(Op.atomicLoad, cell) : this.b.load(cell);
  }

  /** The address in units of `unit` bytes, rounded down. */
  protected count({ offset, terms }: Address, unit: number): Inst {
    const { b } = this;
    let grain = unit;
    while (terms.some(({ stride }) => stride % grain !== 0)) grain /= 2;
    const grains = terms.reduce(
      (sum, { index, stride }) => b.op(Op.add, b.op(Op.mul, b.convert(index, U32), b.uint(stride / grain)), sum),
      b.uint(Math.floor(offset / grain)),
    );
    return grain === unit ? grains : b.op(Op.shr, grains, b.uint(Math.log2(unit / grain)));
  }

  /** Computes which `unit`-byte component the address falls on, within a group of `components` of them. */
  protected component({ offset, terms }: Address, unit: number, components: number): Inst {
    const { b } = this;
    const partial = terms.filter(({ stride }) => stride % (unit * components) !== 0);
    if (partial.length === 0) return b.uint(Math.floor(offset / unit) % components);
    return b.op(Op.and, this.count({ offset, terms: partial }, unit), b.uint(components - 1));
  }

  private cell(address: Address): Inst {
    const { b } = this;
    const words = this.words();
    if (words.space !== 'uniform') return b.access(words, this.count(address, 4));
    return b.access(b.access(words, this.count(address, 16)), this.component(address, 4, 4));
  }

  /** Computes the bit offset of an 8-bit or 16-bit scalar within its word. */
  private shift(address: Address, { bits }: ScalarType): Inst {
    return this.b.op(Op.mul, this.component(address, bits / 8, 32 / bits), this.b.uint(bits));
  }

  private read(type: ScalarType, address: Address): Inst {
    const { b } = this;
    const word = this.word(address);
    if (type.bits === 64) return b.bitcast(b.construct(PAIR, [word, this.read(U32, nextWord(address))]), type);
    if (type === F16) return b.extract(b.bitcast(word, HALVES), this.component(address, 2, 2));
    if (type.bits < 32) return b.convert(b.op(Op.shr, word, this.shift(address, type)), type);
    return type === BOOL ? b.convert(word, BOOL) : b.bitcast(word, type);
  }

  private write(value: Inst, address: Address): void {
    const { b } = this;
    const type = scalarOf(value.type);
    if (type.bits === 64) {
      const [low, high] = b.parts(b.bitcast(value, PAIR));
      this.write(low, address);
      this.write(high, nextWord(address));
    } else if (type.bits === 32) {
      const cell = this.cell(address);
      const word = type === BOOL ? b.convert(value, U32) : b.bitcast(value, U32);
      b.op(cell.pointee.kind === 'atomic' ? Op.atomicStore : Op.store, cell, word);
    } else this.writeNarrow(value, type, address);
  }

  /** Stores an 8-bit or 16-bit scalar with atomics, since another invocation may be writing the rest of the word. */
  private writeNarrow(value: Inst, type: ScalarType, address: Address): void {
    const { b } = this;
    const cell = this.cell(address);
    const shift = this.shift(address, type);
    const bits =
      type === F16
        ? b.bitcast(b.construct(HALVES, [value, b.number(F16, 0)]), U32)
        : b.convert(b.convert(value, scalarType('uint', type.bits)), U32);
    b.op(Op.atomicAnd, cell, b.op(Op.not, b.op(Op.shl, b.uint(2 ** type.bits - 1), shift)));
    b.op(Op.atomicOr, cell, b.op(Op.shl, bits, shift));
  }
}
