/** Maps SPIR-V ids to IR types and values, and reads the operands of the current instruction. */
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { type Classes, INTEGERS, isOf } from '../../ir/opcodes/info.js';
import { typeName } from '../../ir/type-name.js';
import { countScalars, isInteger, scalarOf, withScalar } from '../../ir/type-queries.js';
import { I32, type ScalarOrVector, type ScalarType, scalarType, type Type, U32, VOID } from '../../ir/types.js';
import { Decoration, Spv, type StorageClass } from '../../spirv/enums.generated.js';
import { resultWords, spirvName } from '../../spirv/grammar.js';
import type { Zeroing } from '../shared/unset-variables.js';
import { type Binary, Unsupported } from './binary.js';
import { CheckedBuilder } from './checked-builder.js';
import { PointerOrigins } from './pointer-origins.js';
import { Scope } from './scope.js';
import type { Survey } from './survey.js';

/** A type as the module declares it. Several may share one IR type, since IR types have no layout. */
export interface SpirvType {
  readonly id: number;
  /** The IR type. For a logical pointer this is `VARIABLE_POINTER`. */
  readonly ir: Type;
  /** The members of a struct, the element of an array, or what a pointer points to. */
  readonly parts: readonly SpirvType[];
  /** The storage class, if the type is a pointer. */
  readonly storageClass: StorageClass | undefined;
  /** The number of scalars and the nesting depth, both of which are limited. */
  readonly size: number;
  readonly depth: number;
  /** Whether the type is or contains a runtime array. */
  readonly unsized: boolean;
  /** Whether the type is or contains an image or sampler. */
  readonly opaque: boolean;
}

/** `gl_PerVertex`, whose members are variables of their own in the IR. */
export interface SplitBlock {
  readonly members: readonly (Inst | Unsupported)[];
  /** The element that an access chain has chosen, if it is an array of blocks. */
  readonly vertex?: Inst;
}

/** Reads the current instruction, and gives its result if it has one. */
// biome-ignore lint/suspicious/noConfusingVoidType: many instructions give nothing
export type Handler = (r: Reader) => Inst | void;

export type Handlers = Partial<Record<Spv, Handler>>;

/** The bits of `FPFastMathMode`: `Fast`, which allows everything, and the seven individual flags. */
const FAST_MATH = { fast: 0x10, each: 0x7000f };

function allowsInexact(mode: number): boolean {
  return (mode & FAST_MATH.fast) !== 0 || (mode & FAST_MATH.each) === FAST_MATH.each;
}

export class Reader {
  hasOneDevice = false;
  readonly b: CheckedBuilder;
  readonly scope: Scope;
  readonly origins: PointerOrigins;
  readonly types: (SpirvType | undefined)[];
  /** The value of each id. A SPIR-V pointer is an IR pointer, an address, or the image or sampler itself. */
  readonly values: (Inst | undefined)[];
  readonly blocks = new Map<number, SplitBlock>();
  /** The declarations that the IR cannot hold. */
  readonly refused = new Map<number, Unsupported>();
  hasCooperativeMatrices = false;
  /** The ids that the current function has defined. */
  private locals: number[] = [];
  /** The flags that every instruction gets. */
  private defaultFlags = Flag.none;
  private readonly zeros = new Map<Type, Inst>();

  constructor(
    readonly binary: Binary,
    readonly survey: Survey,
    readonly module: Module,
    readonly zeroing: Zeroing,
  ) {
    this.b = new CheckedBuilder(module, binary);
    this.scope = new Scope(this.b);
    this.origins = new PointerOrigins(binary, survey);
    this.types = survey.table();
    this.values = survey.table();
  }

  // Types

  typeAt(i: number): SpirvType {
    const id = this.binary.word(i);
    return this.types[id] ?? this.missing(id, 'a type');
  }

  get resultType(): Type {
    return this.typeAt(1).ir;
  }

  /** The result's type, which must be a scalar or vector of one of `classes`. */
  componentResult(classes: Classes): ScalarOrVector {
    const type = this.resultType;
    if (!isOf(type, classes)) this.binary.invalid(`${this.binary.name} cannot give ${typeName(type)}`);
    return type as ScalarOrVector;
  }

  /** The declared type of a value. */
  typeOf(id: number): SpirvType {
    if (!this.values[id] && !this.blocks.has(id)) this.missing(id, 'a value');
    return this.types[this.binary.words[this.survey.definitionOf(id) + 1]] as SpirvType;
  }

  /** The declared type of operand `i`, which must be a pointer. */
  pointerType(i: number): SpirvType {
    const type = this.typeOf(this.binary.word(i));
    if (type.storageClass === undefined) this.binary.invalid(`${this.binary.name} needs a pointer`);
    if (type.ir.kind === 'address' && !type.ir.referent) this.missing(type.id, 'a defined pointer type');
    return type;
  }

  // Operands

  valueOf(id: number): Inst {
    const value = this.values[id] ?? this.missing(id, 'a value');
    if (value.op === Op.global) value.variable.decorations.referenced = true;
    return this.scope.reach(value);
  }

  value(i: number): Inst {
    return this.valueOf(this.binary.word(i));
  }

  /** The operands from `i` on. */
  valuesFrom(i: number): Inst[] {
    // V8 gives an array that grows room for 17 elements, and these arrays live as long as their instructions.
    const values = new Array<Inst>(Math.max(this.binary.length - i, 0));
    for (let j = 0; j < values.length; j++) values[j] = this.value(i + j);
    return values;
  }

  /** Reads an operand as `type`, from which it may differ only in signedness. */
  as(i: number, type: Type): Inst {
    return this.b.cast(this.value(i), type);
  }

  /** Reads an operand that must be a scalar or vector of one of `classes`. */
  components(i: number, classes: Classes): Inst {
    const value = this.value(i);
    return isOf(value.type, classes) ? value : this.b.mismatch([value.type]);
  }

  /** Reads an integer operand with the signedness that the opcode gives it, whatever its type says. */
  integer(i: number, signedness: 'int' | 'uint'): Inst {
    const value = this.components(i, INTEGERS);
    return this.b.cast(value, withScalar(value.type, scalarType(signedness, scalarOf(value.type).bits)));
  }

  /** Reads an integer operand of any width, such as a count or a lane index, as `u32`. */
  unsigned(i: number): Inst {
    return this.b.convert(this.integer(i, 'uint'), U32);
  }

  index(i: number): Inst {
    const index = this.value(i);
    const { type } = index;
    if (type === I32 || type === U32) return index;
    return type.kind === 'scalar' && isInteger(type) ? this.b.convert(index, I32) : this.b.mismatch([type]);
  }

  /** Returns the zero of a type. A constant stores every scalar, so each new one counts towards the module's growth. */
  zero(type: Type): Inst {
    return getOrInsert(this.zeros, type, () => {
      this.b.grow(countScalars(type));
      return this.module.number(type, 0);
    });
  }

  /** Reads an integer operand that must be a constant or a specialization constant. */
  specializable(i: number, type: ScalarType): Inst {
    const value = this.index(i);
    if (this.survey.definitionOf(this.binary.word(i)) >= this.survey.codeStart || value.op === Op.undef)
      this.binary.invalid(`${this.binary.name} needs a constant`);
    return this.b.cast(value, type);
  }

  /** Reads an integer operand whose value must be known at compile time. */
  constant(i: number): number {
    const known = constantIndex(this.specializable(i, U32));
    if (known !== undefined) return known;
    throw new Unsupported(`an open specialization constant in ${this.binary.name}`, 'give it a value');
  }

  // Results

  /** Reads the current instruction, and binds its id to the result. */
  run(handler: Handler): void {
    const { b, binary } = this;
    const id = resultWords(binary.opcode) === 2 ? binary.word(2) : 0;
    b.span = binary.span;
    b.flags = this.flagsOf(id) | this.defaultFlags;
    const result = handler(this);
    if (!result || result.type === VOID) return;
    const { ir, storageClass, opaque } = this.typeAt(1);
    if (opaque && result.type.kind !== ir.kind) b.mismatch([result.type], ir);
    this.define(id, (storageClass !== undefined && ir.kind !== 'address') || opaque ? result : b.cast(result, ir));
  }

  define(id: number, value: Inst): void {
    this.values[id] = value;
    if (value.parent && value.name === '') value.name = this.survey.nameOf(id);
    this.noteLocal(id);
  }

  defineBlock(id: number, block: SplitBlock): void {
    this.blocks.set(id, block);
    this.noteLocal(id);
  }

  flagsOf(id: number): Flag {
    let flags = Flag.none;
    for (let each = this.survey.annotationsOf(id).first; each; each = each.next) {
      const { kind, operand } = each;
      if (kind === Decoration.RelaxedPrecision) flags |= Flag.mediump;
      else if (kind === Decoration.NoContraction) flags |= Flag.precise;
      else if (kind === Decoration.FPFastMathMode && !allowsInexact(operand)) flags |= Flag.precise;
      else if (kind === Decoration.RestrictPointer) flags |= Flag.restrict;
      else if (kind === Decoration.NonUniform) this.module.modes.nonUniformResources = true;
    }
    return flags;
  }

  /** Applies `FPFastMathDefault`. Unless it has every fast-math flag, all the code is precise. */
  setFastMathDefault(licences: number): void {
    if (!allowsInexact(licences)) this.defaultFlags = Flag.precise;
  }

  endFunction(): void {
    for (const id of this.locals) {
      if (this.values[id]) this.values[id] = undefined;
      else this.blocks.delete(id);
    }
    this.locals = [];
  }

  private noteLocal(id: number): void {
    if (this.scope.inFunction) this.locals.push(id);
  }

  private missing(id: number, wanted: string): never {
    const refusal = this.refused.get(id);
    if (refusal) throw refusal;
    if (this.blocks.has(id)) throw new Unsupported(`${this.binary.name} on a whole block of built-ins`);
    const opcode = this.survey.opcodeOf(id);
    const isLater = this.survey.definitionOf(id) >= this.binary.at && opcode !== Spv.Label;
    const found = isLater ? 'is not defined yet' : `is ${spirvName('Op', opcode)} and cannot serve here`;
    return this.binary.invalid(`${this.binary.name} needs ${wanted}, but %${id} ${found}`);
  }
}
