/**
 * The builder for users. It drives the built-in builder, but names operations by strings, takes JavaScript numbers as
 * constants, and checks each instruction as it is made, so that a mistake is reported at the line that made it.
 */
import { Builder as IrBuilder } from '../ir/builder.js';
import type { ImageOperands as IrImageOperands } from '../ir/image-operands.js';
import type { Module } from '../ir/module.js';
import { Flag, type Inst, type Payload } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { ALL_INTRINSICS, isIntrinsicName } from '../ir/opcodes/all-intrinsics.js';
import { IMAGE_OPERANDS } from '../ir/opcodes/images.js';
import { hasTrait, isImageOperation, OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import type * as Public from '../ir/public.js';
import { typeName } from '../ir/type-name.js';
import { componentCount, isScalarOrVector, partCount, partType, scalarOf } from '../ir/type-queries.js';
import { I32, type Type, U32, VOID } from '../ir/types.js';
import { describeInst, fitsSignature } from '../ir/validate.js';
import { filledWith, isInt64, type Scalar, type Value, wrapper } from '../ir/values.js';
import { hasOwnType } from '../opt/rules/term.js';
import { ownCursor, ownFunction, ownInst, ownModule, ownOpcode, ownValue, wrongArgument } from './arguments.js';
import { type TypeLike, typeOf } from './types.js';

/** A value of the IR, or a JavaScript value that becomes a constant of the type that its place calls for. */
export type Operand = Public.Inst | number | bigint | boolean;

/** What a callback that fills a region hands on to the region's default jump. */
// biome-ignore lint/suspicious/noConfusingVoidType: most regions hand on nothing
export type Yield = Public.Inst | readonly Public.Inst[] | void;

/** The operands of an image operation. Coordinates are `f32` where a sampler is used, and `i32` where not. */
export type ImageOperands = { readonly image: Public.Inst } & {
  readonly [Name in (typeof IMAGE_OPERANDS)[number]]?: Public.Inst;
};

/** Inserts instructions at a cursor, which advances past each new instruction. */
export interface Builder {
  readonly module: Public.Module;
  readonly cursor: Public.Cursor;
  moveTo(cursor: Public.Cursor): this;

  /** Returns a constant. A single number fills every component, and an array lists the parts. */
  constant(type: TypeLike, value: Value): Public.Inst;
  /**
   * Builds an operation whose type follows from its operands. In a componentwise operation, a scalar among vectors is
   * repeated in every component.
   */
  op(opcode: Public.Opcode, ...operands: Operand[]): Public.Inst;
  /** Builds an operation exactly as given. `immediate` is what the text form shows in brackets. */
  emit(
    opcode: Public.Opcode,
    type: TypeLike,
    operands: readonly Public.Inst[],
    immediate?: number | Public.Opcode,
  ): Public.Inst;
  image(opcode: Public.Opcode, operands: ImageOperands): Public.Inst;
  intrinsic(name: string, ...operands: Public.Inst[]): Public.Inst;
  call(callee: Public.Func, ...args: Operand[]): Public.Inst;

  /** Converts each component by value to the scalar type of `to`. */
  convert(value: Public.Inst, to: TypeLike): Public.Inst;
  bitcast(value: Public.Inst, to: TypeLike): Public.Inst;
  /** Builds a composite. A vector joins scalars and vectors, and any other type takes one operand for each part. */
  construct(type: TypeLike, ...parts: Operand[]): Public.Inst;
  /** Picks components, given as letters such as `'zyx'` or as numbers. */
  swizzle(value: Public.Inst, components: string | readonly number[]): Public.Inst;
  /** Reads a component, column, element or member of a value. A member may be given by its name. */
  extract(composite: Public.Inst, index: Public.Inst | number | string): Public.Inst;

  /** Declares a local variable, whose contents are undefined until a store, and returns a pointer to it. */
  variable(type: TypeLike, name?: string): Public.Inst;
  /** Returns a pointer to a part of what `pointer` points to. */
  access(pointer: Public.Inst, index: Public.Inst | number | string): Public.Inst;
  load(pointer: Public.Inst): Public.Inst;
  store(pointer: Public.Inst, value: Operand): Public.Inst;

  /** The values that the arms return become the `results` of the `if`. */
  if(condition: Public.Inst, then: () => Yield, otherwise?: () => Yield): Public.Inst;
  /** `fill` is called for each entry of `cases`, of which one must have the label `'default'`. */
  switch(selector: Public.Inst, cases: Public.Inst['cases'], fill: (index: number) => Yield): Public.Inst;
  /** Builds a region that `exit` can leave early. */
  block(body: (block: Public.Inst) => Yield): Public.Inst;
  /**
   * Builds a loop whose parameters start as `initial`, and then are what `body` returns. It runs until an `exit`, whose
   * values become its `results`.
   */
  loop(
    initial: readonly Public.Inst[],
    body: (params: readonly Public.Inst[], loop: Public.Inst) => Yield,
  ): Public.Inst;
  exit(construct: Public.Inst, ...values: Public.Inst[]): void;
  continue(loop: Public.Inst, ...values: Public.Inst[]): void;
  return(value?: Public.Inst): void;
}

export function createBuilder(module: Public.Module, cursor: Public.Cursor): Builder {
  return new UserBuilder(ownModule(module)).moveTo(cursor);
}

class CheckingBuilder extends IrBuilder {
  /** The values that the new instructions use. */
  readonly used = new Set<Inst>();

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    ownCursor(this.cursor);
    const inst = super.emit(op, type, args, imm, payload);
    if (!fitsSignature(inst)) {
      inst.remove();
      throw new TypeError(`${describeInst(inst)} does not fit its signature`);
    }
    for (const arg of args) this.used.add(arg);
    return inst;
  }
}

function constantValue(type: Type, given: Value): Value {
  if (Array.isArray(given) && type.kind !== 'scalar' && given.length === partCount(type))
    return given.map((part, i) => constantValue(partType(type, i), part));
  if (typeof given === 'bigint' && type.kind === 'scalar' && isInt64(type)) return wrapper(type)(given);
  // A number would lose the low bits.
  if (typeof given === 'bigint' && (type.kind === 'vector' || type.kind === 'array'))
    return constantValue(type, Array(type.length).fill(given));
  const isNumber = typeof given === 'number' || typeof given === 'boolean' || typeof given === 'bigint';
  const isCutShort = typeof given === 'number' && !Number.isInteger(given) && type.scalar?.class !== 'float';
  if (!isNumber || isCutShort) throw wrongArgument(`a constant of type ${typeName(type)}`, given);
  return filledWith(type, Number(given));
}

const isLiteral = (operand: Operand): operand is Scalar => ['number', 'bigint', 'boolean'].includes(typeof operand);

export function yielded(given: Yield): Inst[] {
  return [given ?? []]
    .flat()
    .map(ownValue)
    .filter(({ type }) => type !== VOID);
}

export class UserBuilder implements Builder {
  private readonly b: CheckingBuilder;

  constructor(readonly module: Module) {
    this.b = new CheckingBuilder(module);
  }

  get cursor(): Public.Cursor {
    return this.b.cursor;
  }

  moveTo(cursor: Public.Cursor): this {
    const place = ownCursor(cursor);
    this.b.moveTo(place).span = place.next?.span ?? this.b.span;
    return this;
  }

  /** Gets ready to build what replaces `inst`. The new code is precise if that is, but has full precision. */
  startReplacing(inst: Inst): void {
    this.b.used.clear();
    this.b.at(inst).flags &= Flag.precise;
    if (inst.next) this.b.moveTo({ region: inst.region, next: inst.next });
  }

  hasUsed(value: Inst): boolean {
    return this.b.used.has(value);
  }

  constant(type: TypeLike, value: Value): Inst {
    return this.module.constant(typeOf(type), constantValue(typeOf(type), value));
  }

  op(opcode: Public.Opcode, ...operands: Operand[]): Inst {
    const op = plainOperation(opcode);
    const { result, componentwise } = OPCODES[op];
    if (!result) throw new TypeError(`the type of ${opcode} does not follow from its operands: use emit`);
    const values = operands.map((operand) => (isLiteral(operand) ? undefined : ownValue(operand)));
    const types = values.flatMap((value, i) => (value && !hasOwnType(op, i) ? [value.type] : []));
    const leader = types.find(({ kind }) => kind === 'vector') ?? types.at(0);
    const args = operands.map((operand, i) => {
      if (!isLiteral(operand)) return ownValue(operand);
      if (typeof operand === 'boolean') return this.b.bool(operand);
      if (hasOwnType(op, i)) return this.constant(U32, operand);
      if (!leader) throw new TypeError(`no operand of ${opcode} gives ${operand} a type: use constant`);
      return this.constant(scalarOf(leader.kind === 'pointer' ? leader.pointee : leader), operand);
    });
    const shapes = args.filter(({ type }) => type.kind === 'vector');
    const takesShape = (i: number): boolean => !hasOwnType(op, i) || op === Op.shl || op === Op.shr;
    const spread = (arg: Inst, i: number): Inst =>
      arg.type.kind === 'scalar' && takesShape(i) ? this.b.splat(arg, componentCount(shapes[0].type)) : arg;
    const fitted = componentwise && shapes.length > 0 ? args.map(spread) : args;
    return this.b.emit(
      op,
      resultOrVoid(() => result(fitted, 0)),
      fitted,
    );
  }

  emit(opcode: Public.Opcode, type: TypeLike, operands: readonly Public.Inst[], imm: number | Public.Opcode = 0): Inst {
    const immediate = typeof imm === 'number' ? imm : ownOpcode(imm);
    return this.b.emit(plainOperation(opcode), typeOf(type), operands.map(ownValue), immediate);
  }

  image(opcode: Public.Opcode, operands: ImageOperands): Inst {
    const op = ownOpcode(opcode);
    if (!isImageOperation(op)) throw wrongArgument('an operation on images', opcode);
    const own: IrImageOperands = { image: ownValue(operands.image) };
    for (const [key, value] of Object.entries(operands)) {
      const name = IMAGE_OPERANDS.find((one) => one === key);
      if (name && value) own[name] = ownValue(value);
      else if (!name && key !== 'image') throw wrongArgument(`one of ${IMAGE_OPERANDS.join(', ')}`, key);
    }
    return this.b.image(op, own);
  }

  intrinsic(name: string, ...operands: Public.Inst[]): Inst {
    if (!isIntrinsicName(name)) throw wrongArgument('the name of an intrinsic', name);
    return this.b.intrinsic(ALL_INTRINSICS[name], operands.map(ownValue));
  }

  call(callee: Public.Func, ...args: Operand[]): Inst {
    const fn = ownFunction(callee);
    if (args.length !== fn.params.length)
      throw new TypeError(`${fn.name} takes ${fn.params.length} arguments, not ${args.length}`);
    return this.b.call(
      fn,
      args.map((arg, i) => this.operand(arg, fn.params[i].type)),
    );
  }

  convert(value: Public.Inst, to: TypeLike): Inst {
    return this.b.convert(ownValue(value), scalarOf(typeOf(to)));
  }

  bitcast(value: Public.Inst, to: TypeLike): Inst {
    return this.b.bitcast(ownValue(value), typeOf(to));
  }

  construct(type: TypeLike, ...parts: Operand[]): Inst {
    const whole = typeOf(type);
    const typeAt = (i: number): Type => (isScalarOrVector(whole) ? whole.scalar : partType(whole, i));
    return this.b.construct(
      whole,
      parts.map((part, i) => this.operand(part, typeAt(i))),
    );
  }

  swizzle(given: Public.Inst, components: string | readonly number[]): Inst {
    const value = ownValue(given);
    const picked = [...components].map((one) => (typeof one === 'string' ? 'xyzwrgba'.indexOf(one) % 4 : one));
    const length = isScalarOrVector(value.type) ? value.type.length : 0;
    if (picked.length === 0 || picked.length > 4 || !picked.every((one) => one >= 0 && one < length))
      throw new TypeError(`${typeName(value.type)} has no swizzle ${components}`);
    return this.b.swizzle(value, picked);
  }

  extract(composite: Public.Inst, index: Public.Inst | number | string): Inst {
    const value = ownValue(composite);
    return this.b.extract(value, indexInto(value.type, index));
  }

  variable(type: TypeLike, name = ''): Inst {
    return this.b.variable(typeOf(type), name);
  }

  access(pointer: Public.Inst, index: Public.Inst | number | string): Inst {
    const base = ownValue(pointer);
    return this.b.access(base, indexInto(base.pointee, index));
  }

  load(pointer: Public.Inst): Inst {
    return this.b.load(ownValue(pointer));
  }

  store(pointer: Public.Inst, value: Operand): Inst {
    const to = ownValue(pointer);
    return this.b.store(to, this.operand(value, to.pointee));
  }

  if(condition: Public.Inst, then: () => Yield, otherwise?: () => Yield): Inst {
    return this.b.if(
      ownValue(condition),
      () => yielded(then()),
      () => yielded(otherwise?.()),
    );
  }

  switch(selector: Public.Inst, cases: Public.Inst['cases'], fill: (index: number) => Yield): Inst {
    return this.b.switch(ownValue(selector), cases, (_, index) => yielded(fill(index)));
  }

  block(body: (block: Public.Inst) => Yield): Inst {
    return this.b.block((block) => yielded(body(block)));
  }

  loop(initial: readonly Public.Inst[], body: (params: readonly Public.Inst[], loop: Public.Inst) => Yield): Inst {
    return this.b.loop(initial.map(ownValue), (loop) => yielded(body([...loop.regions[0].params], loop)));
  }

  exit(construct: Public.Inst, ...values: Public.Inst[]): void {
    const target = ownInst(construct);
    if (target.regions.length === 0) throw wrongArgument('an if, a switch, a loop or a block', target);
    const { length } = target.results;
    // A construct that is still being built gets its results from its first exit.
    if (length > 0 && values.length !== length)
      throw new TypeError(
        `an exit needs a value for each result, and this construct has ${length}: after leave-ssa it has none`,
      );
    this.b.exit(target, values.map(ownValue));
  }

  continue(loop: Public.Inst, ...values: Public.Inst[]): void {
    if (ownInst(loop).op !== Op.loop) throw wrongArgument('a loop', loop);
    this.b.continue(ownInst(loop), values.map(ownValue));
  }

  return(value?: Public.Inst): void {
    this.b.return(value === undefined ? undefined : ownValue(value));
  }

  private operand(given: Operand, type: Type): Inst {
    return isLiteral(given) ? this.constant(type, given) : ownValue(given);
  }
}

/** Returns an operation that needs only operands and an immediate. The others have methods of their own. */
function plainOperation(opcode: Public.Opcode): Op {
  const op = ownOpcode(opcode);
  const hasPayload = op === Op.call || op === Op.intrinsic || op === Op.print;
  if (!hasPayload && !hasTrait(op, Trait.leaf | Trait.construct | Trait.jump)) return op;
  throw new TypeError(`${opcode} is not made from operands alone, so neither op nor emit can build it`);
}

/** A signature throws if an operand is missing. The instruction then fails its check, with a better message. */
function resultOrVoid(infer: () => Type): Type {
  try {
    return infer() ?? VOID;
  } catch {
    return VOID;
  }
}

function indexInto(type: Type, index: Public.Inst | number | string): Inst | number {
  if (typeof index === 'object') return ownValue(index);
  const position =
    typeof index === 'string' && type.kind === 'struct' ? type.members.findIndex(({ name }) => name === index) : index;
  const count = type.kind === 'array' && type.length === 0 ? 2 ** (I32.bits - 1) : partCount(type);
  if (typeof position === 'number' && Number.isInteger(position) && position >= 0 && position < count) return position;
  throw new TypeError(`${typeName(type)} has no part ${index}`);
}
