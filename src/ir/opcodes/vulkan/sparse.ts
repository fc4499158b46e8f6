/** The intrinsic of sparse images. The lookups are the ordinary image operations, with the operand `sparse`. */
import { BOOL, I32, U32 } from '../../types.js';
import { Effect, single } from '../info.js';
import { intrinsicRows } from '../intrinsic-row.js';

export const SPARSE_INTRINSICS = intrinsicRows({
  /** Takes a residency code, and says whether all the texels that its lookup touched were in memory. */
  texelsResident: {
    ...single(
      (code) => code === I32 || code === U32,
      () => BOOL,
    ),
    effects: Effect.none,
  },
});
