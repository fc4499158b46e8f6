/** Induction variables and trip counts. Operands are resolved as they are read, so that a sweep may ask as it goes. */
import type { Inst, Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, isDefined, OPCODES } from '../ir/opcodes/table.js';
import { I32, U32 } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import { resolve, someInst } from '../ir/walk.js';

/** If one arm of `test` only exits `loop`, returns the value of the condition for which the loop continues. */
function continueCondition(test: Inst, loop: Inst): boolean | undefined {
  if (test.op !== Op.if) return undefined;
  const leaves = ({ first }: Region): boolean => first?.op === Op.exit && first.target === loop;
  return leaves(test.regions[1]) ? true : leaves(test.regions[0]) ? false : undefined;
}

const OPPOSITE: Partial<Record<Op, Op>> = { [Op.lt]: Op.ge, [Op.le]: Op.gt, [Op.gt]: Op.le, [Op.ge]: Op.lt };

/**
 * The least and the greatest value of a counter, the one that ends its loop included. It must start at a constant, take
 * constant steps, and be compared with something at the top of the loop.
 *
 *   for (int i = 0; i < 8; i += 2)   =>   0 to 9          for (int i = 0; i < n; i++)   =>   0 to INT_MAX
 */
export function inductionRange(param: Inst): readonly [number, number] | undefined {
  const loop = param.op === Op.param ? param.parent?.owner : undefined;
  if (loop?.op !== Op.loop || (param.type !== I32 && param.type !== U32)) return undefined;
  const [body, { last: repeat }] = loop.regions;
  const index = body.params.indexOf(param);
  if (index < 0 || repeat?.op !== Op.repeat) return undefined;
  const [start, next] = [resolve(loop.args[index]), resolve(repeat.args[index])];
  if (start.op !== Op.constant || (next.op !== Op.add && next.op !== Op.sub)) return undefined;
  const [stepped, amount] = next.args.map(resolve);
  if (stepped !== param || amount.op !== Op.constant) return undefined;
  const step = (amount.number | 0) * (next.op === Op.add ? 1 : -1);

  let test = body.head;
  while (test.next && test.regions.length === 0) test = test.next;
  const goesOn = continueCondition(test, loop);
  if (goesOn === undefined) return undefined;
  const comparison = resolve(test.args[0]);
  if (!OPPOSITE[comparison.op] || resolve(comparison.args[0]) !== param) return undefined;
  const op = goesOn ? comparison.op : OPPOSITE[comparison.op];
  const bound = resolve(comparison.args[1]);
  const [least, most] = param.type === I32 ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
  const rises = op === Op.lt || op === Op.le;
  if (rises !== step > 0) return undefined;
  const limit = bound.op === Op.constant ? bound.number : rises ? most : least;
  const last = limit + step + (op === Op.lt ? -1 : op === Op.gt ? 1 : 0);
  const first = start.number;
  return last < least || last > most
    ? undefined
    : rises
      ? [first, Math.max(first, last)]
      : [Math.min(first, last), first];
}

/** How many operations `mayBeCounted` looks back from a test. */
const QUICK_DEPTH = 3;

/** Returns false only if `Induction` would not find the loop counted. Most loops compare with a load, which is soon seen. */
export function mayBeCounted(loop: Inst): boolean {
  const mayBeKnown = ({ op, args, parent }: Inst, depth: number): boolean => {
    if (op === Op.constant) return true;
    if (op === Op.param) return parent?.owner === loop;
    return OPCODES[op].evaluator !== undefined && (depth === 0 || args.every((arg) => mayBeKnown(arg, depth - 1)));
  };
  for (const region of loop.regions) {
    for (let inst = region.first; inst; inst = inst.next)
      if (continueCondition(inst, loop) !== undefined && mayBeKnown(inst.args[0], QUICK_DEPTH)) return true;
  }
  return false;
}

/** Finds the values that a loop computes from constants alone, and evaluates them to get its trip count. */
export class Induction {
  /** The values in the loop that are constants once the number of the trip is known. */
  readonly values = new Set<Inst>();
  /** The induction variables: the parameters among `values`, each with its initial and its next value. */
  private counters: { param: Inst; start: Inst; next: Inst }[] = [];
  /** The operations among `values` that every iteration runs, and the exit tests on them, in order. */
  private steps: Inst[] = [];
  /** The values of the continuing region's parameters, if the end of the body is the only jump to it. */
  private readonly passed = new Map<Inst, Inst>();

  constructor(private readonly loop: Inst) {
    const [body, continuing] = loop.regions;
    const [end, repeat] = [body.terminator, continuing.terminator];
    const skipsAhead = (inst: Inst): boolean => inst.op === Op.continue && inst.target === loop && inst !== end;
    if (repeat.op !== Op.repeat) return;
    const isStraight = end.op === Op.continue && end.target === loop && !someInst(body, skipsAhead);
    if (isStraight) for (const [i, param] of continuing.params.entries()) this.passed.set(param, end.args[i]);
    this.counters = body.params
      .map((param, i) => ({ param, start: loop.args[i], next: this.source(repeat.args[i]) }))
      .filter(({ start }) => start.op === Op.constant);
    for (let count = -1; count !== this.counters.length; ) {
      count = this.counters.length;
      this.values.clear();
      this.steps = [];
      for (const { param } of this.counters) this.values.add(param);
      this.survey(body, true, skipsAhead);
      this.survey(continuing, true, skipsAhead);
      this.counters = this.counters.filter(({ next }) => this.isKnown(next) && this.isOnEveryTrip(next));
    }
  }

  /** Whether some exit test of the loop depends only on constants and induction variables. */
  get isCounted(): boolean {
    return this.steps.some(({ op }) => op === Op.if);
  }

  isKnown(value: Inst): boolean {
    return value.op === Op.constant || this.values.has(this.source(value));
  }

  /** How often the loop repeats before a test ends it, if that is at most `most`. Other exits may end it sooner. */
  repeats(most: number): number | undefined {
    if (!this.isCounted) return undefined;
    const held = new Map<Inst, Value>();
    const read = (value: Inst): Value =>
      (value.op === Op.constant ? value.value : held.get(this.source(value))) as Value;
    let current = this.counters.map(({ start }) => start.value);
    for (let trip = 0; trip <= most; trip++) {
      for (const [i, { param }] of this.counters.entries()) held.set(param, current[i]);
      for (const step of this.steps) {
        const operands = step.args.map(read);
        if (step.op === Op.if) {
          if (operands[0] !== continueCondition(step, this.loop)) return trip;
        } else if (isDefined(step, operands)) held.set(step, evaluate(step, operands));
        else return undefined;
      }
      current = this.counters.map(({ next }) => read(next));
    }
    return undefined;
  }

  private source(value: Inst): Inst {
    return (value.op === Op.param && this.passed.get(value)) || value;
  }

  private isOnEveryTrip(value: Inst): boolean {
    return !value.parent || value.parent.owner === this.loop;
  }

  private survey(region: Region, isOwn: boolean, skipsAhead: (inst: Inst) => boolean): void {
    let mayBeSkipped = false;
    for (let inst = region.first; inst; inst = inst.next) {
      let hasKnownOperands = true;
      for (let i = 0; i < inst.args.length; i++) hasKnownOperands &&= this.isKnown(inst.args[i]);
      if (hasKnownOperands && OPCODES[inst.op].evaluator && inst.op !== Op.opaque) {
        this.values.add(inst);
        if (isOwn) this.steps.push(inst);
      } else if (isOwn && hasKnownOperands && !mayBeSkipped && continueCondition(inst, this.loop) !== undefined)
        this.steps.push(inst);
      for (let i = 0; i < inst.regions.length; i++) {
        const nested = inst.regions[i];
        this.survey(nested, false, skipsAhead);
        mayBeSkipped ||= isOwn && someInst(nested, skipsAhead);
      }
    }
  }
}
