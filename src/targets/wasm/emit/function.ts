/**
 * Writes a function for four invocations at once, with a mask of those that are active.
 *
 * Where lanes cannot diverge, a jump is a plain jump. A jump to a masked reconvergence point (see
 * `analysis/divergence.ts`) only parks its lanes: it adds them to the point's mask and blends their values into its
 * variables. Then, and whenever the mask runs empty, the code resumes with the lanes that wait next: at the next arm of
 * a divergent branch, or at the innermost masked reconvergence point.
 *
 *   loop { if %c { exit %v } … }   =>   loop { r = pick (m & c), v, r;  m &= ~c;  br_if (none m) out;  … }
 */

import { type JumpTarget, jumpTargetOf, type ReconvergencePoint } from '../../../analysis/divergence.js';
import { mustGet } from '../../../ir/collections.js';
import { type Func, type Inst, isTerminator, type Region } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait, OPCODES } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { componentCount } from '../../../ir/type-queries.js';
import { type Type, VOID } from '../../../ir/types.js';
import type { Label } from './code.js';
import { constantOf, spill, zeroOf } from './composites.js';
import { Core, unsigned, ValueType } from './encoding.js';
import { type Callee, InstructionWriter, type Unit } from './instructions.js';
import { assign, clear } from './memory.js';
import { inFrame, isLarge, leavesOf, Memory, type MemoryRef, refAt, reserve, type Value } from './places.js';
import type { Word } from './word.js';

/** A reconvergence point whose incoming jumps are being written. */
interface Join {
  readonly label: Label;
  readonly point: ReconvergencePoint;
  readonly receivers: readonly Value[];
  /** The lanes that have arrived, where those are not simply all that came in. */
  readonly arrived: Word | undefined;
  /** The number of loops around it. */
  readonly loops: number;
  isReached: boolean;
}

/** An arm of up to so many operations on scalars runs even if no lane takes it: a mispredicted branch costs more. */
const CHEAP_ARM = 16;
/** An arm with more instructions than this is charged for only when it runs. */
const DEAR_ARM = 32;
/** Calls that come to more instructions than this test the budget, since they can multiply with no loop. */
const DEAR_CALLS = 100_000;

const NEVER_CHEAP: readonly Op[] = [Op.extract, Op.normalize, Op.faceForward, Op.reflect, Op.refract];

function isCheap(region: Region): boolean {
  let operations = 0;
  for (let inst = region.head; !isTerminator(inst); inst = inst.successor) {
    if (!OPCODES[inst.op].evaluator || hasTrait(inst.op, Trait.matrix) || NEVER_CHEAP.includes(inst.op)) return false;
    if (!hasTrait(inst.op, Trait.regroup)) operations += componentCount(inst.args[0].type);
    if (operations > CHEAP_ARM) return false;
  }
  return true;
}

export class FunctionWriter extends InstructionWriter {
  private readonly targets = new Map<JumpTarget, Join>();
  /** Where the code goes on once no lane is active. */
  private resume!: Label;
  private loops = 0;
  private height = 0;

  constructor(
    unit: Unit,
    private readonly fn: Func,
  ) {
    super(unit);
  }

  /** With `loops`, one call runs all the quads of an item. */
  writeEntry(loops: boolean): Pick<Callee, 'height'> {
    const { stage, variables, globals, budget } = this.unit;
    const quad = (quit: Label): void => {
      this.quit = quit;
      this.mask = stage.start(quit);
      for (const variable of globals) {
        if (variable.space !== 'private' && variable.space !== 'output') continue;
        const { type, initializer } = variable;
        const place = variables.value(variable);
        if (!initializer && !Array.isArray(place)) clear(place);
        else this.set(place, initializer ? constantOf(this.emitter, initializer) : zeroOf(this.emitter, type));
      }
      this.body();
      stage.finish?.();
    };
    if (!loops) this.emitter.code.block(quad);
    else
      stage.eachQuad(
        () => this.emitter.code.block(quad),
        () => budget.fill(),
      );
    return { height: this.height };
  }

  writeCallee(index: number): Callee {
    const { emitter, fn } = this;
    const frame = emitter.parameter(0);
    const mask = emitter.reserve(1);
    this.mask = emitter.loadVector(frame, mask);
    const params = fn.params.map((param) => {
      const isPointer = param.type.kind === 'pointer';
      const offset = isPointer ? emitter.reserve(1) : reserve(emitter, param.type);
      const memory = isPointer && param.space === 'workgroup' ? Memory.workgroup : Memory.frame;
      if (isPointer) this.define(param, refAt(memory, param.pointee, emitter.loadScalar(frame, offset), 0));
      else this.define(param, this.receive(param.type, offset));
      return offset;
    });
    const [value] = this.body();
    const result = value ? spill(emitter, fn.returnType, value).offset : 0;
    return { index, mask, params, result, cost: this.cost, height: this.height };
  }

  private receive(type: Type, offset: number): Value {
    const place = inFrame(this.emitter, type, offset);
    return isLarge(type) ? place : this.load(place);
  }

  private body(): readonly Value[] {
    const { fn } = this;
    this.initialMask = this.mask;
    return this.reconverge(fn, fn.returnType === VOID ? [] : [fn.returnType], () => this.region(fn.body));
  }

  private region(region: Region): void {
    for (let inst = region.head; !isTerminator(inst); inst = inst.successor) {
      this.cost++;
      if (inst.op === Op.call && this.unit.inlines) this.inline(inst);
      else if (inst.op === Op.call) this.call(inst);
      else if (inst.regions.length === 0) this.instruction(inst);
      else {
        const types = inst.results.map(({ type }) => type);
        const results = this.reconverge(inst, types, () => this.construct(inst));
        for (const [i, result] of inst.results.entries()) this.define(result, results[i]);
      }
    }
    this.cost++;
    if (region.terminator.op !== Op.repeat) this.jump(region.terminator);
  }

  private construct(inst: Inst): void {
    if (inst.op === Op.block) this.region(inst.regions[0]);
    else if (inst.op === Op.loop) this.loop(inst);
    else this.branch(inst);
  }

  /** Makes variables for a value that depends on the path that was taken. */
  private variable(type: Type, node: number): Value {
    const { emitter } = this;
    if (isLarge(type)) return inFrame(emitter, type);
    const isUniform = !this.unit.divergence.varies(node);
    return leavesOf(type).map(({ scalar }) => {
      const held = isUniform && scalar.class !== 'float' ? ValueType.i32 : ValueType.v128;
      return emitter.variable(held, isUniform);
    });
  }

  /** Writes code that ends in jumps, and continues with the lanes that reach `destination`. Returns their values. */
  private reconverge(destination: JumpTarget, types: readonly Type[], write: () => void): readonly Value[] {
    const { emitter, mask, resume, loops } = this;
    const point = this.unit.divergence.reconvergenceOf(destination);
    const receivers = types.map((type, i) => this.variable(type, point.receivers[i]));
    // Blending into a local that was never set would keep its previous value alive.
    for (const [i, type] of types.entries()) {
      if (point.isMasked && !isLarge(type)) this.set(receivers[i], zeroOf(emitter, type));
    }
    const arrived = point.leaks ? emitter.vectorVariable(0) : undefined;
    emitter.code.block((label) => {
      this.targets.set(destination, { label, point, receivers, arrived, loops, isReached: false });
      if (point.isMasked) this.resume = label;
      write();
    });
    this.resume = resume;
    this.mask = arrived ?? mask;
    if (arrived && point.isMasked) emitter.code.jump(resume, arrived.none);
    return receivers;
  }

  private jump(jump: Inst): void {
    const target = mustGet(this.targets, jumpTargetOf(jump, this.fn));
    const { point, receivers, arrived } = target;
    const blends = point.isMasked && (target.isReached || this.loops > target.loops);
    for (const [i, arg] of jump.args.entries()) this.set(receivers[i], this.value(arg), blends ? this.mask : undefined);
    arrived?.set(blends ? arrived.or(this.mask) : this.mask);
    target.isReached = true;
    this.emitter.code.jump(point.isMasked ? this.resume : target.label);
  }

  /** The condition of each arm. */
  private conditions(branch: Inst): Word[] {
    const [selector] = this.words(branch.args[0]);
    if (branch.op === Op.if) return [selector, selector.not()];
    const { cases } = branch;
    const matches = (labels: readonly unknown[]): Word =>
      labels.reduce<Word>((any, label) => any.or(selector.eq(label as number)), this.emitter.int(0));
    const fallback = cases.find((labels) => labels.includes('default'));
    const others = cases.filter((labels) => labels !== fallback).flat();
    return cases.map((labels) => (labels === fallback ? matches(others).not() : matches(labels)));
  }

  private branch(inst: Inst): void {
    const { code } = this.emitter;
    const { mask, resume } = this;
    const varies = this.unit.divergence.varies(inst.args[0].id);
    const conditions = this.conditions(inst);
    const lanes = varies ? conditions.map((condition) => mask.and(condition)) : conditions;
    if (varies && inst.op === Op.if && mask.bits !== -1) lanes[1] = mask.andNot(conditions[0]);
    for (const [i, arm] of inst.regions.entries()) {
      code.block((next) => {
        if (varies ? !isCheap(arm) : i < lanes.length - 1) code.jump(next, lanes[i].none);
        this.mask = varies ? lanes[i] : mask;
        this.resume = varies ? next : resume;
        this.arm(arm);
      });
    }
  }

  private arm(region: Region): void {
    let size = 0;
    for (let inst = region.first; inst && (this.loops > 0 || !this.quit); inst = inst.next) size++;
    if (size > DEAR_ARM) {
      this.emitter.charge(size);
      this.cost -= size;
    }
    this.region(region);
  }

  private loop(loop: Inst): void {
    const { emitter, cost, height } = this;
    const { divergence } = this.unit;
    const [body, continuing] = loop.regions;
    const repeat = continuing.terminator;
    const params = body.params.map((param, i) => {
      const variable = this.variable(param.type, param.id);
      const initial = this.value(loop.args[i]);
      this.set(variable, initial);
      const { run } = (initial as Word[])[0] ?? {};
      const { op, args } = repeat.args[i] ?? param;
      const strides =
        param.type.kind === 'scalar' && op === Op.add && args[0] === param && !divergence.varies(args[1].id);
      if (run && strides) (variable as Word[])[0].run = { ...run, first: emitter.scalarVariable(run.first) };
      this.unit.values[param.id] = variable;
      return variable;
    });
    const { isMasked, leaks } = divergence.reconvergenceOf(loop);
    const lanes = isMasked || leaks ? emitter.vectorVariable(this.mask) : undefined;
    [this.mask, this.cost, this.height] = [lanes ?? this.mask, 0, 0];
    this.loops++;
    emitter.code.loop((again) => {
      const types = continuing.params.map(({ type }) => type);
      const carried = this.reconverge(body, types, () => this.region(body));
      for (const [i, param] of continuing.params.entries()) this.define(param, carried[i]);
      this.region(continuing);
      if (repeat.op !== Op.repeat) return;
      this.settle(loop);
      this.carry(repeat, params);
      lanes?.set(this.mask);
      emitter.code.jump(again);
    });
    this.loops--;
    [this.cost, this.height] = [cost, Math.max(height, this.height + 1)];
  }

  /**
   * Sets a loop's parameters for the next iteration. All are read before any is set, since a loop may swap them. Lanes
   * that have left the loop may take any value.
   */
  private carry({ args }: Inst, params: readonly Value[]): void {
    const { emitter } = this;
    const copies = args.map((arg, i) => {
      const value = this.value(arg);
      if (value === params[i]) return undefined;
      if (!Array.isArray(value)) return spill(emitter, arg.type, value);
      return value.map((word) =>
        word.isScalar && !word.isFixed ? emitter.scalarVariable(word) : emitter.vectorVariable(word, word.isUniform),
      );
    });
    for (const [i, copy] of copies.entries()) {
      const [next] = Array.isArray(copy) ? this.words(args[i]) : [];
      if (next) (params[i] as Word[])[0]?.run?.first.set(next.run?.first ?? next.lane(0));
      if (copy) this.set(params[i], copy);
    }
  }

  private settle(site: Inst): void {
    this.emitter.charge(this.cost);
    this.unit.budget.test(site, this.height, this.mask);
    this.cost = 0;
  }

  private call(inst: Inst): void {
    const { emitter } = this;
    const callee = mustGet(this.unit.callees, inst.callee);
    const frame = emitter.parameter(0);
    emitter.storeVector(frame, callee.mask, this.mask);
    for (const [i, arg] of inst.args.entries()) {
      const [value, offset] = [this.value(arg), callee.params[i]];
      if (arg.type.kind !== 'pointer') assign(inFrame(emitter, arg.type, offset), value, emitter.int(-1));
      else emitter.storeScalar(frame, offset, (value as MemoryRef).address.add((value as MemoryRef).offset));
    }
    emitter.code.effect([emitter.code.passed, Core.call, unsigned(callee.index)]);
    if (inst.type !== VOID) this.define(inst, this.load(inFrame(emitter, inst.type, callee.result)));
    this.account(inst, callee);
  }

  /** Writes a callee in place. Unlike inlining in the IR, that cannot change how anything is rounded. */
  private inline(inst: Inst): void {
    const callee = new FunctionWriter(this.unit, inst.callee);
    for (const [i, param] of inst.callee.params.entries()) this.define(param, this.value(inst.args[i]));
    callee.mask = this.mask;
    const [result] = callee.body();
    if (result) this.define(inst, result);
    this.account(inst, { cost: callee.cost, height: callee.height });
  }

  private account(call: Inst, callee: Pick<Callee, 'cost' | 'height'>): void {
    this.cost += callee.cost;
    this.height = Math.max(this.height, callee.height);
    if (this.cost > DEAR_CALLS) this.settle(call);
  }
}
