/** What WGSL can leave out. */
import type { Syntax } from '../../text/minify/index.js';
import { type Clause, eachClause } from '../../text/minify/outline.js';
import { isReserved } from './reserved.js';

export const WGSL_SYNTAX: Syntax = { isReserved, shorten };

/** The last comma of a list, the colon of a case, and the access that a buffer has anyway. */
function shorten(clauses: Clause[]): Clause[] {
  eachClause(clauses, (clause) => {
    const { head } = clause;
    clause.head = head.filter(({ text }, i) => {
      const [before, after = ')'] = [head[i - 1]?.text, head[i + 1]?.text];
      if (text === ',') return after !== ')' && (before !== 'storage' || after !== 'read');
      return text === 'read' ? head[i - 2]?.text !== 'storage' : text !== ':' || i < head.length - 1;
    });
  });
  return clauses;
}
