/** Seeded random compute shaders in IR, well defined and always ending, dense in the control flow that passes get wrong. */
import { Builder } from '../../src/ir/builder.js';
import { endOf } from '../../src/ir/cursor.js';
import { layoutOf } from '../../src/ir/layout.js';
import { Module } from '../../src/ir/module.js';
import type { Func, Inst } from '../../src/ir/nodes.js';
import { Barrier, Op } from '../../src/ir/op.js';
import { partCount } from '../../src/ir/type-queries.js';
import { arrayOf, BOOL, pointerTo, structOf, type Type, U32, VOID, vectorOf } from '../../src/ir/types.js';

/** The length of the buffers at bindings 0 and 1. */
export const WORDS = 16;

const UVEC3 = vectorOf(U32, 3);
const PAIR = structOf('Pair', [
  { name: 'first', type: U32 },
  { name: 'second', type: UVEC3 },
]);
const VARIABLE_TYPES = [U32, U32, U32, U32, UVEC3, PAIR, arrayOf(U32, 3)];
const ARITHMETIC = [Op.add, Op.add, Op.sub, Op.mul, Op.xor, Op.and, Op.or, Op.min, Op.max];

export function randomNumbers(seed: number): (bound: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 16), 0x85ebca6b) >>> 8) % bound;
  };
}

export function randomInput(seed: number): Uint32Array {
  const below = randomNumbers(~seed);
  return Uint32Array.from({ length: WORDS }, () => below(4) * below(50));
}

/** With `barriers`, four invocations each write their own words, and pass barriers in any control flow. */
export function randomProgram(seed: number, barriers = false): Module {
  return new Generator(randomNumbers(seed), barriers).module;
}

class Generator {
  readonly module = new Module();
  private readonly b = new Builder(this.module);
  private readonly input: Inst;
  private readonly output: Inst;
  private readonly invocation: Inst | undefined;
  private readonly callable: Func[] = [];
  private places: Inst[] = [];
  private targets: { construct: Inst; canContinue: boolean }[] = [];
  private fn!: Func;
  private inContinuing = false;

  constructor(
    private readonly below: (bound: number) => number,
    barriers: boolean,
  ) {
    const { module, b } = this;
    const words = structOf('Words', [{ name: 'words', type: arrayOf(U32, WORDS) }]);
    [this.input, this.output] = ['source', 'sink'].map(
      (name, binding) =>
        module.addVariable(name, 'storage', words, { block: name, binding, layout: layoutOf(words, 'std430') }).pointer,
    );
    module.addEntryPoint('compute', { workgroupSize: [barriers ? 4 : 1, 1, 1] });
    this.invocation = barriers
      ? module.addVariable('id', 'input', U32, { builtin: 'localInvocationIndex' }).pointer
      : undefined;
    const global = module.addVariable('g', 'private', U32);
    global.initializer = b.uint(7);
    for (let left = below(3); left >= 0; left--) {
      this.fn = module.addFunction(left ? 'f' : 'main', left ? U32 : VOID);
      b.moveTo(endOf(this.fn.body));
      this.places = [global.pointer];
      if (left) {
        const x = module.addParam(this.fn.body, U32, 'x');
        this.places.push(module.addParam(this.fn.body, pointerTo('function', U32), 'p'));
        this.declare(U32, x);
      }
      for (let i = 0; i < 3; i++) this.declare(U32, this.word());
      if (this.invocation && !left && below(2)) b.if(this.condition(0), () => b.return());
      this.statements(3);
      if (!b.terminated) for (const place of this.places) this.observe(b.load(this.scalarIn(place)));
      if (!b.terminated) this.return();
      this.callable.push(this.fn);
    }
    module.entryPoint.fn = this.fn;
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  private declare(type: Type, value: Inst): void {
    const variable = this.b.variable(type, this.pick(['a', 'b', 'c', 'loop', '']));
    this.b.store(variable, value);
    this.places.push(variable);
  }

  private word(): Inst {
    const { b } = this;
    const index = b.uint(this.below(WORDS - 4));
    return b.load(
      b.access(b.access(this.input, 0), this.invocation ? b.op(Op.add, index, b.load(this.invocation)) : index),
    );
  }

  private observe(value: Inst): void {
    const { b } = this;
    const slot = b.uint(4 * this.below(4));
    const cell = b.access(
      b.access(this.output, 0),
      this.invocation ? b.op(Op.add, slot, b.load(this.invocation)) : slot,
    );
    b.store(cell, b.op(Op.add, b.op(Op.mul, b.load(cell), b.uint(31)), value));
  }

  private scalarIn(place: Inst): Inst {
    const { b } = this;
    const type = place.pointee;
    if (type === U32) return place;
    const dynamic = type.kind !== 'struct' && this.below(5) === 0;
    return this.scalarIn(
      b.access(place, dynamic ? b.op(Op.rem, this.number(0), b.uint(3)) : this.below(partCount(type))),
    );
  }

  private value(type: Type, depth: number): Inst {
    const { b } = this;
    if (type === U32) return this.number(depth);
    const alike = this.places.filter((place) => place.pointee === type);
    if (alike.length > 0 && this.below(2)) return b.load(this.pick(alike));
    const parts = type === PAIR ? [U32, UVEC3] : [U32, U32, U32];
    const whole = b.construct(
      type,
      parts.map((part) => this.value(part, depth - 1)),
    );
    return type === UVEC3
      ? b.swizzle(
          whole,
          [0, 1, 2].map(() => this.below(3)),
        )
      : whole;
  }

  private number(depth: number): Inst {
    const { b } = this;
    const choice = this.below(depth > 0 ? 12 : 5);
    if (choice === 0) return b.uint(this.below(4));
    if (choice < 5) return b.load(this.scalarIn(this.pick(this.places)));
    if (choice < 10) return b.op(this.pick(ARITHMETIC), this.number(depth - 1), this.number(depth - 1));
    if (choice === 10 || this.callable.length === 0) {
      const arm = (): Inst[] => [this.number(depth - 1)];
      return b.if(this.condition(depth - 1), arm, arm).results[0];
    }
    const x = this.number(depth - 1);
    return b.call(this.pick(this.callable), [
      x,
      this.pick(this.places.filter((place) => place.op === Op.var && place.pointee === U32)),
    ]);
  }

  private condition(depth: number): Inst {
    const { b } = this;
    const choice = this.below(depth > 0 ? 12 : 8);
    if (choice === 0) return b.bool(this.below(2) === 0);
    if (choice < 8)
      return b.op(
        this.pick([Op.lt, Op.ne, Op.ge]),
        b.op(Op.and, this.number(depth), b.uint(3)),
        b.uint(1 + this.below(2)),
      );
    if (choice === 8) return b.op(this.pick([Op.and, Op.or]), this.condition(depth - 1), this.condition(depth - 1));
    const right = (): Inst[] => [this.condition(depth - 1)];
    const left = this.condition(depth - 1);
    const known = (truth: boolean) => (): Inst[] => [this.module.constant(BOOL, truth)];
    return (choice === 9 ? b.if(left, known(true), right) : b.if(left, right, known(false))).results[0];
  }

  private return(): void {
    this.b.return(this.fn.returnType === VOID ? undefined : this.number(1));
  }

  private statements(depth: number): void {
    for (let count = 1 + this.below(depth + 3); count > 0 && !this.b.terminated; count--) this.statement(depth);
  }

  private nested(construct: Inst, depth: number, canContinue = false): void {
    const { places, targets } = this;
    this.places = [...places];
    if (construct.op !== Op.if || this.below(4) === 0) this.targets = [...targets, { construct, canContinue }];
    this.statements(depth - 1);
    if (!this.b.terminated && this.below(3) === 0) this.jump();
    this.places = places;
    this.targets = targets;
  }

  private jump(): void {
    if (this.targets.length === 0 || this.below(6) === 0) {
      if (!this.inContinuing) this.return();
      return;
    }
    const { construct, canContinue } = this.pick(this.targets);
    this.b.jump(canContinue && this.below(2) ? Op.continue : Op.exit, construct, []);
  }

  private statement(depth: number): void {
    const { b } = this;
    const choice = this.below(depth > 0 ? 16 : 8);
    const place = this.pick(this.places);
    if (choice < 3) {
      const pointer = this.scalarIn(place);
      b.store(pointer, this.number(2));
    } else if (choice === 3) b.store(place, this.value(place.pointee, 1));
    else if (choice === 4) {
      const type = this.pick(VARIABLE_TYPES);
      this.declare(type, this.value(type, 1));
    } else if (choice === 5) this.swap(this.scalarIn(place), this.scalarIn(this.pick(this.places)));
    else if (choice === 6 && this.invocation) b.opWith(Op.barrier, Barrier.waitWorkgroup | Barrier.workgroupMemory, []);
    else if (choice < 8) this.observe(this.number(1));
    else if (choice < 12) {
      const arm = (construct: Inst): void => this.nested(construct, depth);
      b.if(this.condition(1), arm, this.below(2) ? arm : undefined);
    } else if (choice === 12) b.block((construct) => this.nested(construct, depth));
    else if (choice === 13)
      b.switch(b.op(Op.and, this.number(1), b.uint(3)), [[0], [2, 'default'], [1]], (construct) =>
        this.nested(construct, depth),
      );
    else this.loop(depth);
  }

  private swap(first: Inst, second: Inst): void {
    const [x, y] = [first, second].map((pointer) => this.b.load(pointer));
    this.b.store(first, y);
    this.b.store(second, x);
  }

  private loop(depth: number): void {
    const { b } = this;
    const counter = b.variable(U32, 'i');
    b.store(counter, b.uint(0));
    const trips = b.uint(this.below(4));
    const test = (loop: Inst): void => void b.if(b.op(Op.lt, b.load(counter), trips), undefined, () => b.exit(loop));
    const testsFirst = this.below(3) > 0;
    b.loop(
      [],
      (loop) => {
        if (testsFirst) test(loop);
        this.nested(loop, depth, true);
      },
      (loop) => {
        const { targets, inContinuing } = this;
        [this.targets, this.inContinuing] = [[], true];
        if (this.below(3) === 0) this.nested(loop, depth - 1);
        [this.targets, this.inContinuing] = [targets, inContinuing];
        if (b.terminated) return;
        b.store(counter, b.op(Op.add, b.load(counter), b.uint(1)));
        if (!testsFirst) test(loop);
      },
    );
  }
}
