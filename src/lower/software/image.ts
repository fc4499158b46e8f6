/** Emits the code that reads an image's table entries, and reads and writes its single texels. */

import { layoutOf } from '../../ir/layout.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { evaluate, OPCODES } from '../../ir/opcodes/table.js';
import { componentCount } from '../../ir/type-queries.js';
import { arrayOf, BOOL, F32, I32, type ImageType, structOf, type Type, U32, vectorOf } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import { callRoutine } from '../operations/routine.js';
import { branch, Term, vector } from '../operations/term.js';
import {
  type HandleState,
  hasMargin,
  LEVELS,
  Packing,
  poolOf,
  ROLES,
  SAMPLER_FIELDS,
  SAMPLERS,
  type Table,
  TEXTURE_FIELDS,
  TEXTURES,
} from './image-tables.js';

/** The variables that an image's texture and sampler come from, and the state of those. */
export interface Origin {
  readonly variables: readonly [texture: Variable, sampler: Variable];
  readonly state: HandleState;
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

/** Returns the value of an expression if it is made of constants, as a test of a known state is. */
function knownValue(inst: Inst): Value | undefined {
  const { op, args, type } = inst;
  if (op === Op.constant) return inst.value;
  if (!OPCODES[op].evaluator) return undefined;
  const operands: Value[] = [];
  const decisive = type === BOOL && (op === Op.and || op === Op.or) ? op === Op.or : undefined;
  for (const arg of args) {
    const value = knownValue(arg);
    if (value === decisive) return value;
    if (value !== undefined) operands.push(value);
  }
  return operands.length === args.length ? evaluate(inst, operands) : undefined;
}

/** Returns the outcome of a test, or undefined if only the running code can tell. */
export const decided = ({ inst }: Term): boolean | undefined => knownValue(inst) as boolean | undefined;

/** Like `branch`, but emits only one arm if the test is decided. */
export function when(test: Term, ifTrue: () => Term, ifFalse: () => Term): Term {
  const outcome = decided(test);
  return outcome === undefined ? branch(test, ifTrue, ifFalse) : (outcome ? ifTrue : ifFalse)();
}

export class Image {
  constructor(
    readonly handle: Term,
    readonly type: ImageType,
    private readonly origin?: Origin,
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

  /**
   * Calls a routine that all images of this kind share, or all of this origin. The operands that are defined become its
   * parameters, except for tests that are decided.
   */
  call<T extends Operands>(name: string, operands: T, body: (image: Image, operands: T) => Term): Term {
    const { handle, type, origin } = this;
    const { b } = handle;
    const kind = [name, type.usage === 'storage' && 'storage', type.dim, type.multisampled && 'ms', type.texel.name];
    const named: Record<string, Term> = {};
    const args: Record<string, Inst> = origin ? {} : { handle: handle.inst };
    for (const [key, operand] of Object.entries(operands)) {
      const outcome = operand?.type === BOOL ? decided(operand) : undefined;
      if (outcome !== undefined) named[key] = new Term(b, b.bool(outcome));
      else if (operand) args[key] = operand.inst;
      if (outcome !== undefined) kind.push(`${key}_${outcome}`);
      else if (operand && key === 'compare') kind.push('shadow');
    }
    for (const variable of origin?.variables ?? []) kind.push(`${b.module.variables.indexOf(variable)}`);
    const result = callRoutine(b, kind.filter(Boolean).join('_'), args, (...params) => {
      for (const [i, key] of Object.keys(args).entries()) named[key] = new Term(b, params[i]);
      const loaded = origin?.variables.map(({ pointer }, i) => new Term(b, b.load(pointer)).swizzle(i));
      return body(new Image(loaded ? vector(...loaded) : named.handle, type, origin), named as T).inst;
    });
    return new Term(b, result);
  }

  texture(field: keyof typeof TEXTURE_FIELDS): Term {
    return this.field(TEXTURES, TEXTURE_FIELDS, this.origin?.state.texture, field);
  }

  sampler(field: keyof typeof SAMPLER_FIELDS): Term {
    return this.field(SAMPLERS, SAMPLER_FIELDS, this.origin?.state.sampler, field);
  }

  /** An entry of `LEVELS`. */
  level(index?: Term): Term {
    const first = this.texture('firstLevel');
    return this.load(LEVELS, index ? first.add(index) : first);
  }

  /** Like `level`, but a level that the image lacks has a size of zero. */
  levelOrNone(index: Term | undefined): Term {
    if (!index) return this.level();
    const exists = index.ge(0).and(index.lt(this.texture('levels')));
    const level = this.level(exists.pick(index, 0));
    return exists.pick(level, 0);
  }

  /** The texels from one row of a level to the next, and the rows from one slice to the next. */
  pitches(level: Term): Term {
    return leading(level, 2).add(hasMargin(this.type) ? 2 : 0);
  }

  /** The index of a texel in its pool, for an image with one sample per texel. */
  indexIn(level: Term, place: readonly Term[], start = level.swizzle(3)): Term {
    const [[x, y, z], [columns, rows]] = [place, this.pitches(level).parts()];
    return z.mul(rows).add(y).mul(columns).add(start).add(x);
  }

  address(level: Term, place: Term, sample = this.int(0)): Address {
    const samples = this.texture('samples');
    const [position, bounds] = [vector(place, sample), vector(leading(level, 3), samples)];
    const index = this.indexIn(level, place.parts(), this.int(0)).mul(samples).add(sample).add(level.swizzle(3));
    return { index, isInside: position.ge(0).and(position.lt(bounds)).op(Op.all) };
  }

  /** Emits `body` for each packing that the texture may have. */
  byPacking(body: (packing: Packing) => Term): Term {
    if (!this.isFloat) return body(Packing.words);
    const tryPacking = (packing: Packing, otherwise: () => Term): Term =>
      when(this.texture('packing').eq(packing), () => body(packing), otherwise);
    const words = (): Term => body(Packing.words);
    return tryPacking(Packing.bytes, this.type.usage === 'storage' ? words : () => tryPacking(Packing.float, words));
  }

  /** A texel as its pool holds it. */
  stored(packing: Packing, index: Term): Term {
    return this.load(poolOf(this.type, packing), index);
  }

  /** Whether the code is for the engine `simd`, which is alone in knowing the state of its images. */
  get isSpecialized(): boolean {
    return this.origin !== undefined;
  }

  /** The channels of a stored texel, in a form that can be blended. With bytes, masks spare three shifts. */
  unpacked(packing: Packing, stored: Term): Term {
    if (packing !== Packing.bytes) return stored;
    return vector(stored, stored, stored, stored.as(U32).shr(24).as(I32)).and(
      this.constant(I32, 0xff, 0xff00, 0xff0000, 0xff),
    );
  }

  /** Turns what `unpacked` gives, or a blend of such, into the four channels of a texel. */
  completed(packing: Packing, unpacked: Term): Term {
    if (packing === Packing.float) return vector(unpacked, this.constant(F32, 0, 0, 1));
    if (packing === Packing.words) return unpacked;
    // For every byte, these two products round as a division by 255 does, and one alone would not.
    return unpacked
      .to(F32)
      .mul(3)
      .mul(this.constant(F32, ...[0xff, 0xff00, 0xff0000, 0xff].map((unit) => Math.fround(1 / (3 * unit)))));
  }

  read(index: Term): Term {
    return this.byPacking((packing) => this.completed(packing, this.unpacked(packing, this.stored(packing, index))));
  }

  /** Stores a texel as the image's format would hold it, with no extra channels and no extra precision. */
  write(index: Term, value: Term): void {
    const { b } = this.handle;
    const store = (packing: Packing, stored: Term): void => {
      b.store(this.pointer(poolOf(this.type, packing), index).inst, stored.inst);
    };
    const isKept = this.constant(I32, 0, 1, 2, 3).lt(this.texture('channels'));
    const texel = isKept.pick(value, this.constant(this.type.texel, 0, 0, 0, 1));
    if (!this.isFloat) {
      store(Packing.words, texel);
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
    const quantized = (): Term => when(unit.eq(1), () => texel, rounded);
    b.if(
      this.texture('packing').eq(Packing.bytes).inst,
      () => store(Packing.bytes, packed()),
      () => store(Packing.words, quantized()),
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

  private field(
    table: Table,
    fields: Record<string, Type>,
    known: Record<string, Value> | undefined,
    name: string,
  ): Term {
    const { b } = this.handle;
    if (known && name in known) return new Term(b, b.module.constant(fields[name], known[name]));
    return this.load(table, this.handle.swizzle(table === TEXTURES ? 0 : 1), Object.keys(fields).indexOf(name));
  }

  private load(table: Table, index: Term, part?: number): Term {
    const { b, inst } = this.pointer(table, index, part);
    return new Term(b, b.load(inst));
  }
}

/** Pads an image's coordinates to x, y and z. */
export function toXyz(coordinates: readonly Term[], layer: Term): Term[] {
  const [x, y = x.like(0), z = layer] = coordinates;
  return [x, y, z];
}

export const axesOf = (coord: Term): number => componentCount(coord.type);
