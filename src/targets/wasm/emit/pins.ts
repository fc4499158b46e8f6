/**
 * Keeps V8 from putting off arithmetic. It keeps loads and stores in order, but computes everything else as late as it
 * can. It sinks a value into the loop that reads it, and it does all the loads of a run of texture lookups first, and
 * spills them. A store of the value to a scratch word pins it to its place.
 *
 *   x = a * b;  loop { … x … }   =>   x = a * b;  scratch = x;  loop { … x … }
 */
import { getOrInsert } from '../../../ir/collections.js';
import { Kind, type Label, type Local, type Step } from './code.js';
import { Core, Simd, scalarAt, ValueType, vectorAt } from './encoding.js';

/** A value that is not read for this many steps would be spilled anyway. */
const FAR = 60;

/** Returns the steps with pins among them. They store to the offset `scratch` from the address `frame`. */
export function withPins(steps: readonly Step[], frame: Local, scratch: number): Step[] {
  const pin = (local: Local): Step => {
    const store = local.type === ValueType.i32 ? scalarAt(Core.store, scratch) : vectorAt(Simd.store, scratch);
    const { isWide } = local;
    return {
      kind: Kind.effect,
      expression: [frame, local, store],
      reads: [local],
      local: undefined,
      label: undefined,
      isWide,
    };
  };
  const waiting = new Map<Local, number>();
  const pins = new Map<number, Local[]>();
  const loops: number[] = [];
  let lastGather = -1;
  for (let i = 0; i < steps.length; i++) {
    const { kind, reads, local } = steps[i];
    for (let k = 0; k < reads.length; k++) {
      const defined = waiting.get(reads[k]);
      if (defined === undefined) continue;
      waiting.delete(reads[k]);
      const isFar = i - defined > FAR && lastGather > defined && reads[k].type === ValueType.v128;
      const at = isFar ? defined + 1 : loops.find((start) => start > defined);
      if (at !== undefined) getOrInsert(pins, at, () => []).push(reads[k]);
    }
    if (local?.isDerived) waiting.set(local, i);
    if (local?.isGathered) lastGather = i;
    if (kind === Kind.open && (steps[i].label as Label).isLoop) loops.push(i);
    if (kind === Kind.close && (steps[i].label as Label).isLoop) loops.pop();
  }
  return steps.flatMap((step, i) => (pins.has(i) ? [...(pins.get(i) as Local[]).map(pin), step] : step));
}
