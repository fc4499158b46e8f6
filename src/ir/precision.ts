/** Converts between precision qualifiers and the flags of a value. A value with neither flag has high precision. */
import { Flag, type Variable } from './nodes.js';
import type { Precision } from './types.js';

export const RELAXED: Flag = Flag.mediump | Flag.lowp;

const FLAGS: Record<Precision, Flag> = { low: Flag.lowp, medium: Flag.mediump, high: Flag.none };

export function precisionOf(flags: Flag): Precision {
  return flags & Flag.mediump ? 'medium' : flags & Flag.lowp ? 'low' : 'high';
}

export function withPrecision(flags: Flag, precision: Precision): Flag {
  return (flags & ~RELAXED) | FLAGS[precision];
}

/** Returns `flags`, raised to the precision of `other` if that is higher. */
export function atLeastAsPrecise(flags: Flag, other: Flag): Flag {
  return precisionOf(flags) === 'high' || precisionOf(other) === 'low'
    ? flags
    : withPrecision(flags, precisionOf(other));
}

export function variablePrecision({ decorations, pointer }: Variable): Precision {
  return decorations.precision ?? precisionOf(pointer.flags);
}
