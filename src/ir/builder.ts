/** The builder, through which front ends and passes create instructions and structured control flow. */
import { NO_SPAN, type Span } from '../source/files.js';
import { type Cursor, endOf } from './cursor.js';
import type { ImageOperands } from './image-operands.js';
import { sharesOutputs } from './interface.js';
import type { Module } from './module.js';
import {
  type CaseLabels,
  constantIndex,
  Flag,
  type Func,
  type Inst,
  isTerminator,
  type Payload,
  Region,
  receiversOf,
} from './nodes.js';
import { Op } from './op.js';
import { IMAGE_OPERANDS, imageOperandMask } from './opcodes/images.js';
import type { IntrinsicRow } from './opcodes/intrinsic-row.js';
import { type CoreIntrinsic, INTRINSICS } from './opcodes/intrinsics.js';
import { resultType } from './opcodes/table.js';
import { composeSwizzles, isInOrder, packSwizzle, swizzleAt } from './swizzle.js';
import { componentCount, partCount, partType, scalarOf, withScalar } from './type-queries.js';
import { BOOL, I64, isSharedSpace, pointerTo, type ScalarType, type Type, U32, VOID, vectorOf } from './types.js';
import { partsOf, type Value } from './values.js';

/**
 * Fills a region of `construct`. If the callback adds no terminator, the region's default jump passes the values that
 * it returns.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: most regions hand on nothing
export type Fill = (construct: Inst) => Inst[] | void;

/** Inserts instructions at a cursor, which advances past each new instruction. */
export class Builder {
  /** The source span and the flags that each new instruction gets. */
  span: Span = NO_SPAN;
  flags: Flag = Flag.none;
  private region!: Region;
  private next: Inst | null = null;

  constructor(
    readonly module: Module,
    cursor?: Cursor,
  ) {
    if (cursor) this.moveTo(cursor);
  }

  get cursor(): Cursor {
    return { region: this.region, next: this.next };
  }

  /** Whether the cursor is past a terminator, where nothing may be added. */
  get terminated(): boolean {
    return this.next === null && this.region.last !== null && isTerminator(this.region.last);
  }

  moveTo(cursor: Cursor): this {
    this.region = cursor.region;
    this.next = cursor.next;
    return this;
  }

  /** Moves the cursor before `inst` and adopts its span and flags, ready to build its replacement. */
  at(inst: Inst): this {
    this.span = inst.span;
    this.flags = inst.flags;
    this.region = inst.region;
    this.next = inst;
    return this;
  }

  emit(op: Op, type: Type, args: Inst[], imm = 0, payload: Payload = null): Inst {
    const inst = this.module.create(op, type, args, imm, payload, this.span);
    inst.flags = this.flags;
    this.region.insert(inst, this.next);
    return inst;
  }

  /** Emits an operation whose result type follows from its operands. */
  op(op: Op, ...args: Inst[]): Inst {
    return this.opWith(op, 0, args);
  }

  opWith(op: Op, imm: number, args: Inst[]): Inst {
    return this.emit(op, resultType(op, args, imm), args, imm);
  }

  image(op: Op, operands: ImageOperands): Inst {
    const names = IMAGE_OPERANDS.filter((name) => operands[name]);
    return this.opWith(op, imageOperandMask(names), [operands.image, ...names.map((name) => operands[name] as Inst)]);
  }

  /** An intrinsic from another table is given by its row. `given` may be left out if the type follows from the operands. */
  intrinsic(which: CoreIntrinsic | IntrinsicRow, args: Inst[], imm = 0, given?: Type): Inst {
    const row = typeof which === 'string' ? INTRINSICS[which] : which;
    const type = given ?? row.result?.(args, imm);
    if (!type) throw new Error(`the type of ${row.name} does not follow from its operands`);
    return this.emit(Op.intrinsic, type, args, imm, row);
  }

  call(callee: Func, args: Inst[]): Inst {
    return this.emit(Op.call, callee.returnType, args, 0, callee);
  }

  // Constants

  /** The constant of any type in which every scalar is `n`. */
  number(type: Type, n: number): Inst {
    return this.module.number(type, n);
  }

  int(n: number): Inst {
    return this.module.int(n | 0);
  }

  uint(n: number): Inst {
    return this.module.constant(U32, n >>> 0);
  }

  bool(truth: boolean): Inst {
    return this.module.constant(BOOL, truth);
  }

  // Composites and conversions

  /** Converts each component by value. */
  convert(value: Inst, to: ScalarType): Inst {
    return value.type.scalar === to ? value : this.emit(Op.convert, withScalar(value.type, to), [value]);
  }

  bitcast(value: Inst, to: Type): Inst {
    return value.type === to ? value : this.emit(Op.bitcast, to, [value]);
  }

  /** Repeats a scalar in `length` components. A value that has that many already stays as it is. */
  splat(value: Inst, length: number): Inst {
    if (componentCount(value.type) === length) return value;
    const type = vectorOf(scalarOf(value.type), length);
    if (value.op === Op.constant) return this.module.constant(type, new Array(length).fill(value.value));
    return this.emit(Op.splat, type, [value]);
  }

  /** Builds a composite. A vector concatenates scalars and vectors; any other type takes one operand for each part. */
  construct(type: Type, parts: Inst[]): Inst {
    return parts.length === 1 && parts[0].type === type ? parts[0] : this.emit(Op.construct, type, parts);
  }

  swizzle(value: Inst, components: readonly number[]): Inst {
    if (value.type.kind === 'scalar') return this.splat(value, components.length);
    return this.packedSwizzle(value, packSwizzle(components), components.length);
  }

  /** Picks `count` components of a vector. `packed` lists them as the immediate of a `swizzle` does. */
  private packedSwizzle(vector: Inst, packed: number, count: number): Inst {
    if (vector.op === Op.swizzle)
      return this.packedSwizzle(vector.args[0], composeSwizzles(vector.imm, packed, count), count);
    if (count === componentCount(vector.type) && isInOrder(packed, count)) return vector;
    const type = vectorOf(scalarOf(vector.type), count);
    if (vector.op !== Op.constant) return this.emit(Op.swizzle, type, [vector], packed);
    const picked: Value[] = [];
    for (let i = 0; i < count; i++) picked.push(partsOf(vector.value)[swizzleAt(packed, i)]);
    return this.module.constant(type, count === 1 ? picked[0] : picked);
  }

  extract(composite: Inst, index: Inst | number): Inst {
    const known = typeof index === 'number' ? index : (constantIndex(index) ?? index);
    if (typeof known !== 'number') return this.emit(Op.extract, partType(composite.type, 0), [composite, known]);
    const inRange = known >= 0 && known < partCount(composite.type);
    if (inRange && composite.type.kind === 'vector') return this.packedSwizzle(composite, known, 1);
    return this.emit(Op.extract, partType(composite.type, known), [composite, this.int(known)]);
  }

  /** Extracts every component, column, element or member of a composite. */
  parts(composite: Inst): Inst[] {
    const parts: Inst[] = [];
    for (let i = 0; i < partCount(composite.type); i++) parts.push(this.extract(composite, i));
    return parts;
  }

  /** A copy of `composite` with one part replaced. */
  insert(composite: Inst, index: number, part: Inst): Inst {
    const type = composite.type;
    if (type.kind === 'vector') return this.insertComponents(composite, [index], part);
    const parts: Inst[] = [];
    for (let i = 0; i < partCount(type); i++) parts.push(i === index ? part : this.extract(composite, i));
    return this.construct(type, parts);
  }

  /** Returns a copy of `vector` with the listed components replaced by those of `value`, in order. */
  insertComponents(vector: Inst, components: readonly number[], value: Inst): Inst {
    const runs: { source: Inst; components: number[] }[] = [];
    for (let component = 0; component < componentCount(vector.type); component++) {
      const position = components.indexOf(component);
      const source = position < 0 ? vector : value;
      if (runs.at(-1)?.source !== source) runs.push({ source, components: [] });
      runs[runs.length - 1].components.push(position < 0 ? component : position);
    }
    return this.construct(
      vector.type,
      runs.map((run) => this.swizzle(run.source, run.components)),
    );
  }

  // Memory

  /** Declares a local variable. Its contents become undefined each time control reaches the declaration. */
  variable(type: Type, name = ''): Inst {
    const variable = this.emit(Op.var, pointerTo('function', type), []);
    variable.name = name;
    return variable;
  }

  access(pointer: Inst, index: Inst | number): Inst {
    const known = typeof index === 'number' || index.type === I64 ? index : (constantIndex(index) ?? index);
    const type = pointerTo(pointer.space, partType(pointer.pointee, typeof known === 'number' ? known : 0));
    return this.emit(Op.access, type, [pointer, typeof known === 'number' ? this.int(known) : known]);
  }

  load(pointer: Inst): Inst {
    return this.emit(Op.load, pointer.pointee, [pointer]);
  }

  store(pointer: Inst, value: Inst): Inst {
    return this.emit(Op.store, VOID, [pointer, value]);
  }

  /**
   * Stores through a swizzle. Where other invocations may be writing the other components, each component is stored
   * separately.
   */
  storeComponents(pointer: Inst, components: readonly number[], value: Inst): void {
    const space = pointer.space;
    const hasSharedOutputs = this.module.entryPoints.some(({ stage }) => sharesOutputs(stage));
    const shared = isSharedSpace(space) || hasSharedOutputs;
    if (pointer.pointee.kind === 'scalar') this.store(pointer, value);
    else if (components.length > 1 && !shared)
      this.store(pointer, this.insertComponents(this.load(pointer), components, value));
    else
      for (const [i, component] of components.entries())
        this.store(this.access(pointer, component), this.swizzle(value, [i]));
  }

  // Control flow. A construct gets its results, and a continuing region its parameters, from the first jump to it.

  if(condition: Inst, then?: Fill, otherwise?: Fill): Inst {
    const construct = this.open(Op.if, [condition], 2);
    this.fill(construct, 0, Op.exit, then);
    this.fill(construct, 1, Op.exit, otherwise);
    return construct;
  }

  /** `fill` is called for each entry of `cases`. */
  switch(
    selector: Inst,
    cases: readonly CaseLabels[],
    fill: (construct: Inst, index: number) => ReturnType<Fill>,
  ): Inst {
    const construct = this.open(Op.switch, [selector], cases.length, cases);
    for (let i = 0; i < cases.length; i++) this.fill(construct, i, Op.exit, () => fill(construct, i));
    return construct;
  }

  block(body: Fill): Inst {
    const construct = this.open(Op.block, [], 1);
    this.fill(construct, 0, Op.exit, body);
    return construct;
  }

  /**
   * Builds a loop whose parameters, `regions[0].params`, start as `initial`. By default, the values that `body` returns
   * are the parameters of the next iteration.
   */
  loop(initial: Inst[], body: Fill, continuing: Fill = (loop) => [...loop.regions[1].params]): Inst {
    const construct = this.open(Op.loop, initial, 2);
    for (const value of initial) this.module.addParam(construct.regions[0], value.type);
    this.fill(construct, 0, Op.continue, body);
    this.fill(construct, 1, Op.repeat, continuing);
    return construct;
  }

  exit(target: Inst, values: Inst[] = []): void {
    this.jump(Op.exit, target, values);
  }

  continue(loop: Inst, values: Inst[] = []): void {
    this.jump(Op.continue, loop, values);
  }

  return(value?: Inst): void {
    this.emit(Op.return, VOID, value ? [value] : []);
  }

  unreachable(): void {
    this.emit(Op.unreachable, VOID, []);
  }

  jump(op: Op, target: Inst, values: Inst[]): Inst {
    const jump = this.emit(op, VOID, values, 0, target);
    for (let i = receiversOf(jump).length; i < values.length; i++) {
      if (op === Op.exit) this.module.addResult(target, values[i].type);
      else this.module.addParam(target.regions[1], values[i].type);
    }
    return jump;
  }

  /** Emits a construct with empty regions, which the caller must fill and terminate. */
  open(op: Op, args: Inst[], regionCount: number, payload: Payload = null): Inst {
    const construct = this.emit(op, VOID, args, 0, payload);
    // A literal is as long as its elements, whereas an array that grows takes room for 17.
    const regions = regionCount === 2 ? [new Region(construct), new Region(construct)] : [new Region(construct)];
    while (regions.length < regionCount) regions.push(new Region(construct));
    construct.regions = regions;
    return construct;
  }

  private fill(construct: Inst, index: number, jump: Op, fill: Fill | undefined): void {
    const { region, next } = this;
    this.moveTo(endOf(construct.regions[index]));
    const values = fill?.(construct);
    if (!this.terminated) this.jump(jump, construct, values ?? []);
    this.region = region;
    this.next = next;
  }
}
