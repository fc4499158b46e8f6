/** The accesses by offset, which no source language has. */
import { isScalarOrVector, pointsInto } from '../type-queries.js';
import { type Space, U32, VOID } from '../types.js';
import { Effect, type Signature, single } from './info.js';
import { type IntrinsicInfo, intrinsicRows } from './intrinsic-row.js';

/** The signature of an access by offset. Its operands are a variable, a `u32`, and `count` values of the moved type. */
function atOffset(spaces: readonly Space[], count: number, givesValue = true): Signature {
  return {
    accepts: ([variable, offset, ...values], result) => {
      const moved = givesValue ? result : values[0];
      const fits = isScalarOrVector(moved) && values.length === count && values.every((type) => type === moved);
      return fits && pointsInto(variable, spaces) && offset === U32 && (givesValue || result === VOID);
    },
  };
}

function bufferAtomic(count: number, givesValue = true): IntrinsicInfo {
  return { ...atOffset(['storage'], count, givesValue), effects: Effect.reads | Effect.writes, varies: true };
}

export const BY_OFFSET = intrinsicRows({
  // `lower-io-to-offsets` makes these, and says what their operands and immediates are.
  loadInput: { ...atOffset(['input'], 0), effects: Effect.none, varies: true },
  loadOutput: { ...atOffset(['output'], 0), effects: Effect.reads, varies: true },
  storeOutput: { ...atOffset(['output'], 1, false), effects: Effect.writes },

  // `lower-buffers-to-offsets` makes these. Their operands start with a block and an offset in bytes.
  loadUniform: { ...atOffset(['uniform', 'push'], 0), effects: Effect.none },
  loadBuffer: { ...atOffset(['storage'], 0), effects: Effect.reads, varies: true },
  storeBuffer: { ...atOffset(['storage'], 1, false), effects: Effect.writes },
  /** Takes a block, and gives the size in bytes of the buffer that is bound to it. */
  bufferSize: {
    ...single(
      (block) => pointsInto(block, ['storage', 'uniform']),
      () => U32,
    ),
    effects: Effect.none,
  },
  bufferAtomicLoad: bufferAtomic(0),
  bufferAtomicStore: bufferAtomic(1, false),
  bufferAtomicAdd: bufferAtomic(1),
  bufferAtomicMin: bufferAtomic(1),
  bufferAtomicMax: bufferAtomic(1),
  bufferAtomicAnd: bufferAtomic(1),
  bufferAtomicOr: bufferAtomic(1),
  bufferAtomicXor: bufferAtomic(1),
  bufferAtomicExchange: bufferAtomic(1),
  bufferAtomicCompareExchange: bufferAtomic(2),
});
