/**
 * Counts the vertices that a geometry shader emits, if that is the same on every run.
 *
 * This is an abstract interpretation over constants. Where a condition is unknown it takes every arm, and the count is
 * static only if the paths agree on it wherever they merge.
 */
import type { Module } from '../ir/module.js';
import { type Func, type Inst, isIntrinsic, isJump, type Region, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, OPCODES } from '../ir/opcodes/table.js';
import type { Value } from '../ir/values.js';
import { someInst, walk } from '../ir/walk.js';

/** Past this many instructions the count is taken to be unknown. */
const MAX_STEPS = 100_000;

/** What is known on one path. */
interface State {
  count: number;
  /** The known values of local variables. Without optimization, a loop's counter is such a variable. */
  readonly locals: Map<Inst, Value | undefined>;
}

/** A path that has reached a jump or a return, with the values of that instruction's operands. */
interface Path extends State {
  readonly end: Inst;
  readonly values: (Value | undefined)[];
}

class NotStatic extends Error {}

/** The `reflect` hook of a target that has geometry shaders. Other targets do not bundle this file. */
export function reflectGeometry(module: Module): { emittedVertices?: number } {
  if (module.stage !== 'geometry') return {};
  try {
    return { emittedVertices: new Counter().call(module.entry, [], { count: 0, locals: new Map() })?.count };
  } catch (error) {
    if (error instanceof NotStatic) return {};
    throw error;
  }
}

/** Merges paths, keeping only the values that they agree on. Returns undefined if there are no paths. */
function meet([first, ...others]: readonly Path[]): Path | undefined {
  for (const other of others) {
    if (other.count !== first.count) throw new NotStatic();
    for (const [i, value] of other.values.entries()) if (value !== first.values[i]) first.values[i] = undefined;
    for (const [local, value] of first.locals) if (value !== other.locals.get(local)) first.locals.delete(local);
  }
  return first;
}

class Counter {
  private readonly known = new Map<Inst, Value | undefined>();
  private steps = 0;

  call(fn: Func, args: Path['values'], state: State): Path | undefined {
    this.receive(fn.params, args);
    return meet(this.region(fn.body, state));
  }

  private valueOf(value: Inst): Value | undefined {
    return value.op === Op.constant ? value.value : this.known.get(value);
  }

  private receive(receivers: readonly Inst[], values: Path['values']): void {
    for (const [i, receiver] of receivers.entries()) this.known.set(receiver, values[i]);
  }

  /** Interprets a region, and returns the paths that leave it. */
  private region(region: Region, start: State): Path[] {
    const leaving: Path[] = [];
    let state: State | undefined = { count: start.count, locals: new Map(start.locals) };
    for (let inst = region.first; inst && state; inst = inst.next) {
      if (++this.steps > MAX_STEPS) throw new NotStatic();
      const values = inst.args.map((arg) => this.valueOf(arg));
      if (isJump(inst) || inst.op === Op.return) leaving.push({ ...state, end: inst, values });
      else if (inst.regions.length > 0) {
        const paths: Path[] =
          inst.op === Op.loop ? this.loop(inst, values, state) : this.branch(inst, values[0], state);
        const exit = meet(paths.filter(({ end }) => isJump(end) && end.target === inst));
        leaving.push(...paths.filter(({ end }) => !isJump(end) || end.target !== inst));
        this.receive(inst.results, exit?.values ?? []);
        state = exit;
      } else state = this.step(inst, values, state);
    }
    return leaving;
  }

  private step(inst: Inst, values: Path['values'], state: State): State | undefined {
    const { op, args } = inst;
    const isLocal = args[0]?.op === Op.var;
    if (isIntrinsic(inst, 'emitVertex')) state.count++;
    else if (op === Op.load) this.known.set(inst, isLocal ? state.locals.get(args[0]) : undefined);
    else if (op === Op.store) state.locals.set(rootOf(args[0]), isLocal ? values[1] : undefined);
    else if (op === Op.call) {
      const returned = this.call(inst.callee, values, state);
      for (const arg of args) returned?.locals.delete(rootOf(arg));
      this.known.set(inst, returned?.values[0]);
      return returned;
    } else {
      const computable = OPCODES[op].evaluator && values.every((value) => value !== undefined);
      this.known.set(inst, computable ? evaluate(inst, values) : undefined);
    }
    return state;
  }

  private branch(construct: Inst, selector: Value | undefined, state: State): Path[] {
    const { op, regions } = construct;
    if (selector === undefined) return regions.flatMap((region) => this.region(region, state));
    if (op === Op.if) return this.region(regions[selector ? 0 : 1], state);
    const [chosen, fallback] = [selector, 'default'].map((wanted) =>
      construct.cases.findIndex((labels) => labels.some((label) => label === wanted)),
    );
    return this.region(regions[chosen < 0 ? fallback : chosen], state);
  }

  /** A loop that emits nothing is run once with nothing known, which covers all its iterations. */
  private loop(loop: Inst, initial: Path['values'], start: State): Path[] {
    const [body, continuing] = loop.regions;
    const mayEmit = loop.regions.some((region) =>
      someInst(region, (inst) => isIntrinsic(inst, 'emitVertex') || inst.op === Op.call),
    );
    const leaving: Path[] = [];
    const follow = (paths: Path[]): Path | undefined => {
      const staysIn = ({ end }: Path): boolean => isJump(end) && end.target === loop && end.op !== Op.exit;
      leaving.push(...paths.filter((path) => !staysIn(path)));
      return meet(paths.filter(staysIn));
    };
    let state: (State & Pick<Path, 'values'>) | undefined = { ...start, values: mayEmit ? initial : [] };
    if (!mayEmit) forgetWritten(loop, state);
    while (state) {
      this.receive(body.params, state.values);
      state = follow(this.region(body, state));
      if (!state) break;
      this.receive(continuing.params, state.values);
      state = follow(this.region(continuing, state));
      if (!mayEmit) break;
    }
    return leaving;
  }
}

function forgetWritten(loop: Inst, { locals }: State): void {
  for (const region of loop.regions) {
    walk(region, ({ op, args }) => {
      if (op === Op.store) locals.delete(rootOf(args[0]));
    });
  }
}
