/** Holds a shader to the limits on totals, which a few lines can multiply past what any pass could handle. */
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Span } from '../../source/files.js';
import { LIMITS } from '../../source/limits.js';

/** For each total, the words that come before and after the limit in its error. */
const TOTALS = {
  /** Layout and reflection expand a struct at each use. */
  members: ["the shader's structs come to", 'members'],
  /** Folding visits every scalar of a constant, however short its text is. */
  constantSize: ["the shader's constants come to", 'scalars'],
  /** Many entry points may share one long chain of calls. */
  staticUses: ['the entry points use', 'declarations'],
} as const;

type Total = keyof typeof TOTALS;

export function pastLimit(total: Total): string {
  const [subject, unit] = TOTALS[total];
  return `${subject} more than the limit of ${LIMITS[total]} ${unit}`;
}

export class Budget {
  private readonly spent: Record<Total, number> = { members: 0, constantSize: 0, staticUses: 0 };

  constructor(private readonly diagnostics: Diagnostics) {}

  /** Throws `CompileError` once the total is past its limit. */
  spend(total: Total, amount: number, span: Span): void {
    this.spent[total] += amount;
    if (this.spent[total] > LIMITS[total]) this.diagnostics.fatal(span, pastLimit(total));
  }
}
