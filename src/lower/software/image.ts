/** Emits the code that reads an image's table entries, and reads and writes its single texels. */

import { layoutOf } from '../../ir/layout.js';
import { Op } from '../../ir/op.js';
import { componentCount } from '../../ir/type-queries.js';
import { arrayOf, F32, I32, type ImageType, structOf, vectorOf } from '../../ir/types.js';
import { callRoutine } from '../operations/routine.js';
import { branch, Term, terms, vector } from '../operations/term.js';
import {
  LEVELS,
  poolOf,
  ROLES,
  SAMPLER_FIELDS,
  SAMPLERS,
  type Table,
  TEXTURE_FIELDS,
  TEXTURES,
} from './image-tables.js';

export interface Level {
  /** Width, height, and slices or layers. */
  readonly size: Term;
  readonly start: Term;
}

/** The index of a texel in its pool, and whether there is such a texel. */
export interface Address {
  readonly index: Term;
  readonly isInside: Term;
}

type Operands = { readonly [name: string]: Term | undefined };

const TWO_TO_23 = 0x4b000000;

export const leading = (x: Term, count: number): Term => x.swizzle(...[0, 1, 2, 3].slice(0, count));

/**
 * Rounds to an integer, ties to even, in fewer steps than a saturating conversion. A NaN or a value below -1 gives -1,
 * and a value beyond 2^23 stays beyond it.
 */
export function toIndex(x: Term): Term {
  return x
    .max(-1)
    .add(2 ** 23 + 2)
    .as(I32)
    .sub(TWO_TO_23 + 2);
}

/** Computes the index of a texel in its pool, for an image with one sample per texel. */
export function indexIn({ size, start }: Level, [x, y, z]: readonly Term[]): Term {
  return z.mul(size.swizzle(1)).add(y).mul(size.swizzle(0)).add(start).add(x);
}

export class Image {
  constructor(
    readonly handle: Term,
    readonly type: ImageType,
  ) {}

  get isFloat(): boolean {
    return this.type.texel === F32;
  }

  get isCube(): boolean {
    return this.type.dim === 'cube';
  }

  int(n: number): Term {
    return this.constant(I32, n);
  }

  constant(scalar: ImageType['texel'], ...components: number[]): Term {
    const { b } = this.handle;
    const value = components.length > 1 ? components : components[0];
    return new Term(b, b.module.constant(vectorOf(scalar, components.length), value));
  }

  /** Calls a routine that all images of this kind share. The operands that are defined become its parameters. */
  call<T extends Operands>(name: string, operands: T, body: (image: Image, operands: T) => Term): Term {
    const { handle, type } = this;
    const given = Object.entries({ handle, ...operands }).flatMap(([key, x]) => (x ? [[key, x.inst] as const] : []));
    const kind = [name, type.usage === 'storage' && 'storage', type.dim, type.texel.name, operands.compare && 'shadow'];
    const result = callRoutine(handle.b, kind.filter(Boolean).join('_'), Object.fromEntries(given), (...params) => {
      const named = Object.fromEntries(terms(handle.b, params).map((param, i) => [given[i][0], param]));
      return body(new Image(named.handle, type), named as T).inst;
    });
    return new Term(handle.b, result);
  }

  texture(field: keyof typeof TEXTURE_FIELDS): Term {
    return this.load(TEXTURES, this.handle.swizzle(0), Object.keys(TEXTURE_FIELDS).indexOf(field));
  }

  sampler(field: keyof typeof SAMPLER_FIELDS): Term {
    return this.load(SAMPLERS, this.handle.swizzle(1), Object.keys(SAMPLER_FIELDS).indexOf(field));
  }

  /** An entry of `LEVELS`, which `levelOf` takes apart. */
  level(index = this.int(0)): Term {
    return this.load(LEVELS, this.texture('firstLevel').add(index));
  }

  /** Like `level`, but a level that the image lacks has a size of zero. */
  levelOrNone(index: Term | undefined): Term {
    if (!index) return this.level();
    const exists = index.ge(0).and(index.lt(this.texture('levels')));
    const level = this.level(exists.pick(index, 0));
    return exists.pick(level, 0);
  }

  address(entry: Term, place: Term, sample = this.int(0)): Address {
    const { size, start } = levelOf(entry);
    const samples = this.texture('samples');
    const [position, bounds] = [vector(place, sample), vector(size, samples)];
    const index = indexIn({ size, start: this.int(0) }, place.parts())
      .mul(samples)
      .add(sample)
      .add(start);
    return { index, isInside: position.ge(0).and(position.lt(bounds)).op(Op.all) };
  }

  /** The channels of a texel of bytes, each to be divided by its component of `byteUnits`. Masks spare three shifts. */
  bytes(index: Term): Term {
    const word = this.load(poolOf(this.type, true), index);
    return vector(word, word, word, word.shr(24))
      .and(this.constant(I32, 0xff, 0xff00, 0xff0000, 0xff))
      .to(F32);
  }

  get byteUnits(): Term {
    return this.constant(F32, 0xff, 0xff00, 0xff0000, 0xff);
  }

  read(index: Term): Term {
    const words = (): Term => this.load(poolOf(this.type, false), index);
    if (!this.isFloat) return words();
    return branch(this.texture('isBytes').ne(0), () => this.bytes(index).div(this.byteUnits), words);
  }

  /** Stores a texel as the image's format would hold it, with no extra channels and no extra precision. */
  write(index: Term, value: Term): void {
    const { b } = this.handle;
    const store = (isBytes: boolean, stored: Term): void => {
      b.store(this.pointer(poolOf(this.type, isBytes), index).inst, stored.inst);
    };
    const isKept = this.constant(I32, 0, 1, 2, 3).lt(this.texture('channels'));
    const texel = isKept.pick(value, this.constant(this.type.texel, 0, 0, 0, 1));
    if (!this.isFloat) {
      store(false, texel);
      return;
    }
    const unit = this.texture('unit');
    const scaled = (least: Term | number): Term => texel.max(least).min(1).mul(unit);
    const rounded = (): Term =>
      texel
        .eq(texel)
        .pick(scaled(this.texture('least')), 0)
        .op(Op.roundEven)
        .div(unit);
    const packed = (): Term => {
      const bytes = toIndex(scaled(0)).parts();
      return bytes.reduceRight((word, byte) => word.shl(8).or(byte));
    };
    const quantized = (): Term => branch(unit.eq(1), () => texel, rounded);
    b.if(
      this.texture('isBytes').ne(0).inst,
      () => store(true, packed()),
      () => store(false, quantized()),
    );
  }

  /** Emits a pointer to an element of a table, or to a part of one. The table is declared on first use. */
  pointer(table: Table, index: Term, part?: number): Term {
    const { b } = this.handle;
    const { name, element, space } = table;
    let variable = b.module.variables.find((other) => ROLES.has(other) && other.decorations.block === name);
    if (!variable) {
      const block = structOf(name, [{ name: 'items', type: arrayOf(element, 0) }]);
      variable = b.module.addVariable(name, space, block, { block: name, layout: layoutOf(block, 'std430') }, b.span);
      ROLES.set(variable, table);
    }
    const item = b.access(b.access(variable.pointer, 0), index.inst);
    return new Term(b, part === undefined ? item : b.access(item, part));
  }

  private load(table: Table, index: Term, part?: number): Term {
    const { b, inst } = this.pointer(table, index, part);
    return new Term(b, b.load(inst));
  }
}

export function levelOf(entry: Term): Level {
  return { size: leading(entry, 3), start: entry.swizzle(3) };
}

/** Pads an image's coordinates to x, y and z. */
export function toXyz(coordinates: readonly Term[], layer: Term): Term[] {
  const [x, y = x.like(0), z = layer] = coordinates;
  return [x, y, z];
}

export const axesOf = (coord: Term): number => componentCount(coord.type);
