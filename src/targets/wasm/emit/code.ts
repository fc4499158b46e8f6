/**
 * The code of one WebAssembly function while it is written: steps over any number of locals, in blocks and loops.
 *
 * The steps speak of one quad, but a function may run several in lock step, which hides the latency of each. A wide
 * local then has a copy for each quad, and a step that sets one, or an effect that reads one, is repeated for each.
 */
import { getOrInsert, mustPop } from '../../../ir/collections.js';
import { PARAMETERS, ValueType } from './encoding.js';

export class Local {
  reads = 0;
  /** Whether the local has one value, which arithmetic computes from other locals. */
  isDerived = false;
  /** Whether the local is loaded from addresses that differ between lanes. */
  isGathered = false;
  /** The live range, as indices of steps. `offset` is the local's place in the frame, if it lives across a pause. */
  first = -1;
  last = -1;
  offset = -1;
  /** The copies of a parameter are not stored: each is this much more than the one before. */
  stride = 0;
  /** The time of the last assignment that has been written. */
  assigned = 0;

  constructor(
    readonly type: ValueType,
    public isWide = false,
    public index = -1,
  ) {}
}

/** An expression in all quads, joined into one value by an operator. */
export class Across {
  constructor(
    readonly operand: Expression,
    readonly operator: Expression,
  ) {}
}

/** Instructions in the order that they run. A number is a byte, and a local is read. */
export type Expression = number | Local | Across | readonly Expression[];

/** A jump goes to the end of a block, or to the start of a loop. */
export class Label {
  jumps = 0;
  start = 0;
  end = 0;
  depth = 0;
  /** Whether this is a block that runs as a whole for one quad after another. */
  isPerQuad = false;

  constructor(readonly isLoop = false) {}
}

export enum Kind {
  /** Sets a local, and is dropped if that is never read. */
  value,
  effect,
  open,
  close,
  jump,
  jumpIf,
  /** The function returns, and its next call goes on from here. */
  pause,
}

export interface Step {
  readonly kind: Kind;
  readonly expression: Expression;
  readonly reads: readonly Local[];
  readonly local: Local | undefined;
  readonly label: Label | undefined;
  readonly isWide: boolean;
}

const NOTHING: Expression = [];

/** Adds the locals that an expression reads to `reads`, and returns whether its value may differ between quads. */
function collect(expression: Expression, reads: Local[]): boolean {
  if (typeof expression === 'number') return false;
  if (expression instanceof Local) {
    expression.reads++;
    reads.push(expression);
    return expression.isWide;
  }
  let isWide = false;
  if (expression instanceof Across) collect(expression.operand, reads);
  else {
    for (let i = 0; i < expression.length; i++)
      if (typeof expression[i] !== 'number' && collect(expression[i], reads)) isWide = true;
  }
  return isWide;
}

function parameter(index: number, stride = 0): Local {
  const local = new Local(ValueType.i32, stride > 0, index);
  local.stride = stride;
  return local;
}

export class Code {
  readonly steps: Step[] = [];
  /** The function's parameters as they are passed, of which the first is the address of the frame. */
  readonly passed = Array.from({ length: PARAMETERS }, (_, i) => parameter(i));
  /** The parameters as each quad sees them. */
  readonly parameters: readonly Local[];
  /** The steps that come before all others, and the values that those compute. */
  readonly preamble: Step[] = [];
  private readonly hoisted = new Map<number, Local>();
  /** The values that `once` has computed on every path to here, and their keys in order of creation. */
  private readonly known = new Map<number, Local>();
  private readonly keys: number[] = [];
  /** Counts the steps as they are written. `joined` is the last time at which several paths met. */
  time = 0;
  private joined = 0;

  /** `strides` says by how much each parameter grows from one quad to the next. */
  constructor(
    readonly quads = 1,
    strides: readonly number[] = [],
    /** Whether constants are loaded once at the start, which suits a function that loops over many quads. */
    readonly hoists = false,
  ) {
    this.parameters = quads > 1 ? strides.map((stride, i) => parameter(i, stride)) : this.passed;
  }

  /** Computes an expression into a new local, which is wide if the expression is. */
  define(type: ValueType, expression: Expression): Local {
    const reads: Local[] = [];
    const local = new Local(type, collect(expression, reads));
    this.steps.push({ kind: Kind.value, expression, reads, local, label: undefined, isWide: local.isWide });
    return local;
  }

  /** Assigns to a local. One that is not wide takes the value of the first quad. */
  set(local: Local, expression: Expression): Local {
    this.add(Kind.value, expression, local);
    return local;
  }

  /** Whether the code has been straight since a time, and has not assigned to a local. */
  hasKept(local: Local | undefined, since: number): boolean {
    return Math.max(this.joined, local?.assigned ?? 0) <= since;
  }

  /** Computes an invariant expression, unless a dominating step has already computed the one with this `key`. */
  once(key: number, type: ValueType, build: () => Expression): Local {
    return getOrInsert(this.known, key, () => {
      const local = this.define(type, build());
      this.keys.push(key);
      return local;
    });
  }

  /** Computes an invariant expression at the start of the function. */
  first(key: number, type: ValueType, build: () => Expression): Local {
    return getOrInsert(this.hoisted, key, () => {
      const local = this.define(type, build());
      this.preamble.push(mustPop(this.steps));
      return local;
    });
  }

  effect(expression: Expression, result?: Local): void {
    this.add(Kind.effect, expression, result);
  }

  block(body: (end: Label) => void, label = new Label()): void {
    this.add(Kind.open, NOTHING, undefined, label);
    const outer = this.keys.length;
    body(label);
    while (this.keys.length > outer) this.known.delete(mustPop(this.keys));
    // A jump to the end of a block from its last step is redundant.
    for (let last = this.steps.at(-1); last?.kind === Kind.jump && last.label === label && !label.isLoop; ) {
      this.steps.pop();
      label.jumps--;
      last = this.steps.at(-1);
    }
    this.add(Kind.close, NOTHING, undefined, label);
  }

  loop(body: (start: Label) => void): void {
    this.block(body, new Label(true));
  }

  /** Runs all of `body` for one quad after another. Only there may a jump depend on a wide value. */
  perQuad(body: () => void): void {
    const label = new Label();
    label.isPerQuad = this.quads > 1;
    label.jumps = Number(label.isPerQuad);
    this.block(body, label);
  }

  jump(label: Label, condition?: Expression): void {
    label.jumps++;
    this.add(condition === undefined ? Kind.jump : Kind.jumpIf, condition ?? NOTHING, undefined, label);
  }

  /** Runs `body` unless `skip` holds, and `otherwise` if it does. */
  unless(skip: Expression, body: () => void, otherwise?: () => void): void {
    this.block((end) => {
      this.block((skipped) => {
        this.jump(skipped, skip);
        body();
        if (otherwise) this.jump(end);
      });
      otherwise?.();
    });
  }

  pause(): void {
    this.add(Kind.pause, NOTHING);
    this.known.clear();
  }

  private add(kind: Kind, expression: Expression, local?: Local, label?: Label): void {
    const reads: Local[] = [];
    const readsWide = collect(expression, reads);
    this.time++;
    if (local) local.assigned = this.time;
    const isJoin = kind === Kind.open ? label?.isLoop || label?.isPerQuad : kind === Kind.close && label?.jumps !== 0;
    if (isJoin) this.joined = this.time;
    this.steps.push({ kind, expression, reads, local, label, isWide: local ? local.isWide : readsWide });
  }
}
