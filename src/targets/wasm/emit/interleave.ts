/**
 * Interleaves independent chains of arithmetic. A processor looks only so far ahead, so after one long polynomial it
 * finds the next too late to overlap the two. Node 20 orders such steps by itself, but Node 24 keeps their order.
 *
 *   a = f(x);  b = g(a);  c = f(y);  d = g(c)   =>   a = f(x);  c = f(y);  b = g(a);  d = g(c)
 */
import { Kind, type Local, type Step } from './code.js';

/** The instructions that a processor can start while the result of one is on its way. More only spill registers. */
const LATENCY = 8;
/** How many of the waiting steps are searched for one that is ready. */
const WINDOW = 128;

/** Whether a step computes or loads a value that nothing else assigns, so that it depends only on its operands. */
const isMovable = ({ kind, local }: Step): boolean => kind === Kind.value && local?.assigned === 0;

/** Loads keep their order, since another thread may be writing what they read. */
const mayLoad = ({ local }: Step): boolean => !local?.isDerived;

/** Appends `waiting` to `order`. Each time it takes the first step whose operands are ready, or else the soonest. */
function schedule(waiting: readonly Step[], quads: number, order: Step[]): void {
  const readyAt = new Map<Local | undefined, number>(waiting.map(({ local }) => [local, Infinity]));
  const window = waiting.slice(0, WINDOW);
  let time = 0;
  for (let next = window.length; window.length > 0; next++) {
    let [best, soonest] = [0, Infinity];
    const firstLoad = window.find(mayLoad);
    for (let i = 0; i < window.length && soonest > time; i++) {
      if (mayLoad(window[i]) && window[i] !== firstLoad) continue;
      const ready = window[i].reads.reduce((latest, read) => Math.max(latest, readyAt.get(read) ?? 0), 0);
      if (ready < soonest) [best, soonest] = [i, ready];
    }
    const [step] = window.splice(best, 1);
    if (next < waiting.length) window.push(waiting[next]);
    order.push(step);
    time = Math.max(time, soonest);
    readyAt.set(step.local, time + LATENCY);
    time += step.isWide ? quads : 1;
  }
}

/** Reorders each run of movable steps. No store, assignment or jump lies within a run. */
export function interleaved(steps: readonly Step[], quads: number): Step[] {
  const order: Step[] = [];
  let start = 0;
  for (let i = 0; i <= steps.length; i++) {
    if (i < steps.length && isMovable(steps[i])) continue;
    if (i > start) schedule(steps.slice(start, i), quads, order);
    if (i < steps.length) order.push(steps[i]);
    start = i + 1;
  }
  return order;
}
