/** Records the spellings of WGSL's folded constants. */
import { F32, I32, U32 } from '../../../ir/types.js';
import { Speller } from '../../shared/spellings.js';
import { type Expr, Kind } from '../tree/expressions.js';

export const SPELLER = new Speller<Expr>(({ kind, type, detail }) => {
  if (kind !== Kind.constant || !['scalar', 'vector', 'matrix'].includes(type.kind)) return undefined;
  if (type.scalar?.name === 'abstract-int') return Number(detail) >= 2 ** 31 ? U32 : I32;
  return type.scalar?.name === 'abstract-float' ? F32 : type.scalar?.ir;
});
