/**
 * Makes invocations that return early keep running, with their side effects disabled, until they have passed the last
 * barrier. Control flow that is uniform apart from the return thus keeps its shape.
 *
 *   if (id >= n) return;  loop { a[id] = x;  barrier(); }
 *   =>   if (id >= n) returned = true;  loop { if (!returned) a[id] = x;  barrier(); }
 *
 * Those invocations still load, compute and branch, which is harmless if accesses are bounds-checked. A loop might
 * never end on the values that they compute, so they skip every loop that has no barrier. The pass first runs on a copy
 * of the module, and only applies if all barriers then prove uniform.
 */
import { effectsOf } from '../../analysis/effects.js';
import { Uniformity } from '../../analysis/uniformity.js';
import { Builder } from '../../ir/builder.js';
import { cloneModule } from '../../ir/clone.js';
import { startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { enclosing, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { Effect } from '../../ir/opcodes/info.js';
import { BOOL, VOID } from '../../ir/types.js';
import { findIn } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { areBarriersUniform, findSpine, forEachIn } from './barriers.js';

export function deferReturns(module: Module): boolean {
  if (!findIn(module.entry.body, Op.return).some(isDeferrable)) return false;
  if (areBarriersUniform(module, Uniformity.of(module).atRunTime())) return false;
  const trial = cloneModule(module);
  defer(trial);
  // A loop that waits for shared memory would never end once all stores are off, so the trial trusts no such memory.
  const helps = areBarriersUniform(trial, Uniformity.of(trial));
  if (helps) defer(module);
  return helps;
}

/** Only the returns from an arm at the top of the entry point are deferred. */
function isDeferrable({ region: { owner } }: Inst): boolean {
  return owner?.op === Op.if && !enclosing(owner);
}

function defer(module: Module): void {
  const spine = findSpine(module);
  const uniformity = Uniformity.of(module).atRunTime();
  const { body } = module.entry;
  const builder = new Builder(module, startOf(body));
  const returned = builder.variable(BOOL, 'returned');
  builder.store(returned, builder.bool(false));
  const undefinedLike = (values: readonly Inst[]): Inst[] => values.map(({ type }) => module.undef(type));
  /** Maps each value of a guarded instruction to the result of its guard, which later uses must read instead. */
  const replacements = new Map<Inst, Inst>();

  const guard = (inst: Inst): void => {
    const values = inst.type === VOID ? inst.results : [inst];
    const test = builder.at(inst).if(
      builder.load(returned),
      () => undefinedLike(values),
      () => [...values],
    );
    inst.remove();
    test.regions[1].insert(inst, test.regions[1].terminator);
    // A loop that never exits normally is followed by `unreachable`, which an invocation that skips it would hit.
    if (test.next?.op === Op.unreachable) test.next.op = Op.return;
    for (const [i, value] of values.entries()) replacements.set(value, test.results[i]);
  };

  const mask = (inst: Inst, skipped: boolean): void => {
    inst.args = inst.args.map((arg) => replacements.get(arg) ?? arg);
    const skips = inst.op === Op.loop && !spine.has(inst);
    for (const region of inst.regions) forEachIn(region, (nested) => mask(nested, skipped || skips));
    const hasEffects = effectsOf(inst) & (Effect.writes | Effect.activeSet) && !spine.has(inst);
    if (!skipped && (skips || hasEffects)) guard(inst);
  };

  let deferring = false;
  let last = body.terminator;
  while (!spine.has(last)) last = last.prev as Inst;
  const rest = last.successor;
  forEachIn(
    body,
    (inst) => {
      const arms = inst.op === Op.if && !spine.has(inst) ? inst.regions : [];
      const returns = arms
        .map((arm) => arm.terminator)
        .filter((end) => end.op === Op.return && uniformity.isDivergent(end));
      if (deferring) mask(inst, false);
      // If every arm of the `if` jumps away, there is no code after it for the invocation to continue with.
      if (inst.next?.op === Op.unreachable) return;
      for (const end of returns) {
        builder.at(end).store(returned, builder.bool(true));
        builder.exit(inst, undefinedLike(inst.results));
        end.remove();
        deferring = true;
      }
    },
    rest,
  );
  builder.at(rest).if(builder.load(returned), () => builder.return());
  for (let inst: Inst | null = rest; inst; inst = inst.next) mask(inst, true);
}

export const DEFER_RETURNS: Pass = { name: 'defer-returns', needs: ['barriersInEntryPoint'], run: deferReturns };
