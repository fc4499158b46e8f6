/**
 * The nodes of the IR: instructions in regions, in functions. `docs/internals/ir.md` states the rules, and
 * `validate.ts` checks them.
 *
 * There is no CFG and no phi. `if`, `switch`, `loop` and `block` own regions, and every region ends in a terminator. A
 * jump passes its operands to its receivers, which are:
 *
 *   exit ^c       the results of the enclosing construct c
 *   continue ^l   the parameters of loop l's continuing region
 *   repeat ^l     the parameters of loop l's body, which its continuing region sees as well
 *
 * A value is visible from its definition to the end of its region, so one forward walk meets every value before its
 * uses.
 */

import type { Span } from '../source/files.js';
import type { Decorations } from './interface.js';
import type { Layout } from './layout.js';
import { Op } from './op.js';
import type { IntrinsicRow } from './opcodes/intrinsic-row.js';
import type { Intrinsic } from './opcodes/intrinsics.js';
import { hasTrait } from './opcodes/table.js';
import { Trait } from './opcodes/traits.js';
import type * as Public from './public.js';
import { unpackSwizzle } from './swizzle.js';
import type { ImageType, Override, PointerType, Precision, Space, Type } from './types.js';
import { everyScalar, type Scalar, type Value } from './values.js';

export enum Flag {
  none = 0,
  /** Only exact rewrites may change the operation. On a variable, every value stored to it is precise too. */
  precise = 1,
  mediump = 2,
  lowp = 4,
  /** On a parameter that is a storage image or points into a storage buffer, the access that its type allows. */
  readonly = 8,
  writeonly = 16,
  /** On `neg`, `abs` or `swizzle`: it is a modifier of an operand of its only user. See `fold-modifiers`. */
  folded = 32,
  /**
   * In the source, all operands depend on overrides alone, or with `checkedRest` all but the first. So the creation of
   * a pipeline already fails for values that are out of range, and a target need not prevent that.
   */
  checked = 64,
  checkedRest = 128,
  /** On a variable or parameter that holds addresses: no other declaration reaches the memory that they refer to. */
  restrict = 256,
}

/** The case labels of one region of a `switch`. Exactly one region has `'default'` among its labels. */
export type CaseLabels = readonly (number | 'default')[];

/** What an instruction refers to besides values. The getters of `Inst` say which opcode has which. */
export type Payload = Value | Variable | Override | Func | Inst | readonly CaseLabels[] | IntrinsicRow | string | null;

/**
 * The empty list that all instructions and regions share. V8 takes `[]` for a list of integers, so this one is cut from
 * a list of objects, and loops over operands meet one kind of list. That saves about 1% of a warm compile.
 */
export const NONE: readonly never[] = [null as never].slice(1);

/** An instruction, and the value that it gives. */
export class Inst implements Public.Inst {
  parent: Region | null = null;
  prev: Inst | null = null;
  next: Inst | null = null;
  /**
   * The forwarding pointer: the value that has replaced this one. Users follow it when a walk next resolves their
   * operands.
   */
  forward: Inst | null = null;
  regions: readonly Region[] = NONE;
  results: readonly Inst[] = NONE;
  flags: Flag = Flag.none;
  /** The value's name in the source, or an empty string. It is only a hint. */
  name = '';
  /**
   * The id of the variable that the value was promoted from, or 0. When leaving SSA, values with the same id may share
   * a variable again.
   */
  variableId = 0;
  /**
   * The number of uses at the last `countUses`, adjusted roughly since. Heuristics may rely on it, but correctness may
   * not.
   */
  uses = 0;

  constructor(
    /** A dense id that is unique in the module, and is the index into side tables. */
    readonly id: number,
    public op: Op,
    public type: Type,
    public args: Inst[],
    /** The immediate: a small compile-time operand, such as the components of a swizzle. */
    public imm: number,
    public payload: Payload,
    public span: Span,
  ) {}

  // The next three getters are for users of `tepui/ir`. Built-in passes read `op`, `args` and `flags`.

  get opcode(): Public.Opcode {
    return Op[this.op] as Public.Opcode;
  }

  /** A copy of `args`, in which no value has been replaced. */
  get operands(): Inst[] {
    return this.args.map(resolve);
  }

  get isPrecise(): boolean {
    return (this.flags & Flag.precise) !== 0;
  }

  // Each getter below throws if the instruction lacks that property, so test `op` before destructuring one.

  /** The value of a `constant`. */
  get value(): Value {
    return this.op === Op.constant ? (this.payload as Value) : this.lacks('constant value');
  }

  /** The value of a scalar `constant` that is not a bool or a 64-bit integer. */
  get number(): number {
    return typeof this.payload === 'number' ? this.payload : this.lacks('number');
  }

  /** The variable that a `global` points to. */
  get variable(): Variable {
    return this.op === Op.global ? (this.payload as Variable) : this.lacks('variable');
  }

  /** The specialization constant that an `override` reads. */
  get override(): Override {
    return this.op === Op.override ? (this.payload as Override) : this.lacks('specialization constant');
  }

  /** The components that a `swizzle` picks. */
  get components(): number[] {
    return this.op === Op.swizzle ? unpackSwizzle(this) : this.lacks('components');
  }

  /** The function that a `call` calls. */
  get callee(): Func {
    return this.op === Op.call ? (this.payload as Func) : this.lacks('callee');
  }

  /** The construct that a jump leaves or continues, or that a `result` or a loop's `param` belongs to. */
  get target(): Inst {
    return this.payload instanceof Inst ? this.payload : this.lacks('target');
  }

  /** The labels of a `switch`, region by region. */
  get cases(): readonly CaseLabels[] {
    return this.op === Op.switch ? (this.payload as readonly CaseLabels[]) : this.lacks('cases');
  }

  /** The `printf` format of a `print`. */
  get format(): string {
    return this.op === Op.print ? (this.payload as string) : this.lacks('format');
  }

  /** The name of an `intrinsic`'s row. */
  get intrinsic(): Intrinsic {
    return this.intrinsicRow.name as Intrinsic;
  }

  get intrinsicRow(): IntrinsicRow {
    return this.op === Op.intrinsic ? (this.payload as IntrinsicRow) : this.lacks('intrinsic');
  }

  /** The type that a pointer points to. */
  get pointee(): Type {
    const { type } = this;
    return type.kind === 'pointer' ? type.pointee : this.lacks('pointee');
  }

  /** The address space of a pointer. */
  get space(): Space {
    const { type } = this;
    return type.kind === 'pointer' ? type.space : this.lacks('address space');
  }

  /** The type of an image value. */
  get imageType(): ImageType {
    return this.type.kind === 'image' ? this.type : this.lacks('image type');
  }

  /** `parent`, for a value that is known to be in a region. */
  get region(): Region {
    return this.parent ?? this.lacks('region');
  }

  /** `next`, for an instruction that is known not to end its region. */
  get successor(): Inst {
    return this.next ?? this.lacks('successor');
  }

  private lacks(what: string): never {
    throw new TypeError(`this ${Op[this.op]} has no ${what}`);
  }

  /** Takes the instruction out of its region. */
  remove(): void {
    const region = this.parent ?? this.lacks('region');
    const { prev, next } = this;
    if (prev) prev.next = next;
    else region.first = next;
    if (next) next.prev = prev;
    else region.last = prev;
    this.parent = this.prev = this.next = null;
  }

  /**
   * Replaces all uses of this value with `value`, which may also inherit its name. The instruction stays in its region.
   */
  forwardTo(value: Inst): void {
    this.forward = value;
    value.uses += this.uses;
    value.suggestName(this.name, this.variableId);
  }

  /**
   * Offers the value a name. The first name is kept, except that a variable's name overrides one from elsewhere.
   * Constants and globals are shared, so they are never named here.
   */
  suggestName(name: string, variableId: number): void {
    if (!this.parent || (name === '' && this.variableId !== 0)) return;
    if (this.name !== '' && (name === '' || variableId === 0 || this.variableId !== 0 || this.op === Op.param)) return;
    this.name = name;
    this.variableId = variableId;
  }

  replaceWith(value: Inst): void {
    this.forwardTo(value);
    this.remove();
  }
}

/** Follows forwarding pointers to the value that has replaced `value`, and compresses the path. */
export function resolve(value: Inst): Inst {
  let current = value;
  while (current.forward) current = current.forward;
  if (value.forward) value.forward = current;
  return current;
}

/** A list of instructions. Parameters and results are in no list, but their `parent` is the region that sees them. */
export class Region implements Public.Region {
  first: Inst | null = null;
  last: Inst | null = null;
  params: readonly Inst[] = NONE;

  /** `owner` is null for the body of a function. */
  constructor(public owner: Inst | null) {}

  get instructions(): Inst[] {
    const all: Inst[] = [];
    for (let inst = this.first; inst; inst = inst.next) all.push(inst);
    return all;
  }

  /** `first`, once the region is complete. It then has a terminator at least. */
  get head(): Inst {
    return this.first ?? regionLacks('instructions');
  }

  get terminator(): Inst {
    return this.last ?? regionLacks('terminator');
  }

  /** `owner`, for a region that is known not to be the body of a function. */
  get construct(): Inst {
    return this.owner ?? regionLacks('owner');
  }

  /** Links `inst` in before `next`, or at the end. */
  insert(inst: Inst, next: Inst | null): void {
    const prev = next ? next.prev : this.last;
    inst.prev = prev;
    inst.next = next;
    if (prev) prev.next = inst;
    else this.first = inst;
    if (next) next.prev = inst;
    else this.last = inst;
    inst.parent = this;
    const { results } = inst;
    for (let i = 0; i < results.length; i++) results[i].parent = this;
  }
}

function regionLacks(what: string): never {
  throw new TypeError(`this region has no ${what}`);
}

export class Func implements Public.Func {
  readonly body = new Region(null);
  /**
   * The function is a library routine that a lowering added, to keep long code in one place. `inline: 'auto'` leaves it
   * alone, unless `Costs.inlineGrowth` allows the copies.
   */
  isRoutine = false;
  /** The precision of the return value. */
  precision: Precision = 'high';

  constructor(
    /** The name is only a hint, and need not be unique: overloads share one. */
    public name: string,
    public returnType: Type,
    readonly span: Span,
  ) {}

  get params(): readonly Inst[] {
    return this.body.params;
  }
}

/** A global variable. Locals are `var` instructions. */
export class Variable implements Public.Variable {
  /** The constant that a private variable or an output starts with, or a loose uniform's default. */
  initializer: Inst | null = null;

  constructor(
    /** The `global` value: a pointer to the variable, and the root of every path into it. */
    readonly pointer: Inst,
    public decorations: Decorations,
  ) {}

  get name(): string {
    return this.pointer.name;
  }

  get type(): Type {
    return (this.pointer.type as PointerType).pointee;
  }

  get space(): Space {
    return (this.pointer.type as PointerType).space;
  }

  get span(): Span {
    return this.pointer.span;
  }

  /** The layout of a variable that is known to be a buffer. */
  get layout(): Layout {
    if (!this.decorations.layout) throw new TypeError(`'${this.name}' has no layout`);
    return this.decorations.layout;
  }
}

/** Whether a global is an input or an output of a stage. */
export function isIo({ space }: Variable): boolean {
  return space === 'input' || space === 'output';
}

/** The declaration of a global variable, independent of any module. */
export type Declaration = Pick<Variable, 'name' | 'type' | 'decorations'>;

/** Most walks ask this of every instruction, and three comparisons are quicker than a look at the opcode's traits. */
export function isJump({ op }: Inst): boolean {
  return op === Op.exit || op === Op.continue || op === Op.repeat;
}

export function isConstruct(inst: Inst): boolean {
  return hasTrait(inst.op, Trait.construct);
}

export function isTerminator(inst: Inst): boolean {
  return hasTrait(inst.op, Trait.terminator);
}

export function isIntrinsic(inst: Inst, name: Intrinsic): boolean {
  return inst.op === Op.intrinsic && inst.intrinsic === name;
}

/** Returns the results or parameters that receive a jump's operands. */
export function receiversOf(jump: Inst): readonly Inst[] {
  if (jump.op === Op.exit) return jump.target.results;
  return jump.target.regions[jump.op === Op.repeat ? 0 : 1].params;
}

/** The variable, parameter or `dereference` at which an access path starts. */
export function rootOf(pointer: Inst): Inst {
  let root = pointer;
  while (root.op === Op.access) root = root.args[0];
  return root;
}

/** The indices of an access path, from its root on. */
export function indicesOf(pointer: Inst): Inst[] {
  const indices: Inst[] = [];
  for (let step = pointer; step.op === Op.access; step = step.args[0]) indices.push(step.args[1]);
  return indices.reverse();
}

/** The number that an integer constant holds; undefined for any other value. */
export function constantIndex(value: Inst): number | undefined {
  return value.op === Op.constant ? Number(value.value) : undefined;
}

/** Whether a value is a constant whose scalars all pass `test`. */
export function isConstantWhere(value: Inst, test: (scalar: Scalar) => boolean): boolean {
  return value.op === Op.constant && everyScalar(value.value, test);
}

/** The innermost construct around an instruction. */
export function enclosing(inst: Inst): Inst | null {
  return inst.region.owner;
}

export function innermostLoop(inst: Inst): Inst | null {
  let outer = enclosing(inst);
  while (outer && outer.op !== Op.loop) outer = enclosing(outer);
  return outer;
}

/** Returns the number of constructs that enclose an instruction. */
export function depthOf(inst: Inst): number {
  let depth = 0;
  for (let outer = enclosing(inst); outer; outer = enclosing(outer)) depth++;
  return depth;
}

export function isContinuing(region: Region): boolean {
  return region.owner?.op === Op.loop && region.owner.regions[1] === region;
}

/** Whether `inst` merely ends its region, and control goes on after the construct that owns it. */
export function fallsOut(inst: Inst): boolean {
  return inst.op === Op.exit && inst.target === enclosing(inst) && inst.target.op !== Op.loop;
}
