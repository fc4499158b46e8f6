/** The code of one WebAssembly function while it is written: steps over any number of locals, in blocks and loops. */
import { getOrInsert, mustPop } from '../../../ir/collections.js';
import { PARAMETERS, ValueType } from './encoding.js';

export class Local {
  reads = 0;
  /** The live range, as indices of steps. `offset` is the local's place in the frame, if it lives across a pause. */
  first = -1;
  last = -1;
  offset = -1;

  constructor(
    readonly type: ValueType,
    public index = -1,
  ) {}
}

/** Instructions in the order that they run. A number is a byte, and a local is read. */
export type Expression = number | Local | readonly Expression[];

/** A jump goes to the end of a block, or to the start of a loop. */
export class Label {
  jumps = 0;
  start = 0;
  end = 0;
  depth = 0;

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
}

const NOTHING: Expression = [];

function collect(expression: Expression, reads: Local[]): Local[] {
  if (expression instanceof Local) {
    expression.reads++;
    reads.push(expression);
  } else if (typeof expression !== 'number') {
    for (let i = 0; i < expression.length; i++) if (typeof expression[i] !== 'number') collect(expression[i], reads);
  }
  return reads;
}

export class Code {
  readonly steps: Step[] = [];
  /** The function's parameters, of which the first is the address of the frame. */
  readonly parameters = Array.from({ length: PARAMETERS }, (_, i) => new Local(ValueType.i32, i));
  /** The values that `once` has computed on every path to here, and their keys in order of creation. */
  private readonly known = new Map<number, Local>();
  private readonly keys: number[] = [];

  set(local: Local, expression: Expression): Local {
    this.add(Kind.value, expression, local);
    return local;
  }

  /** Computes an invariant expression, unless a dominating step has already computed the one with this `key`. */
  once(key: number, type: ValueType, build: () => Expression): Local {
    return getOrInsert(this.known, key, () => {
      const local = this.set(new Local(type), build());
      this.keys.push(key);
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
    this.steps.push({ kind, expression, reads: collect(expression, []), local, label });
  }
}
