/** Rewrites loops into the forms that GLSL has. */

import { ifStatement } from '../../text/control-flow.js';
import { type Expression, infix, prefix, word } from '../../text/expression.js';
import { Declaration, type Loop, type Statement, simple } from '../../text/statements.js';
import type { Declarations } from './declarations.js';

/**
 * Gives a loop one of GLSL's forms, which have no `continuing` block. Statements that a `continue` must not skip run at
 * the start of the next iteration.
 *
 *   loop { a(); continuing { b(); } }
 *   =>   for (bool resumed = false; ; resumed = true) { if (resumed) { b(); } a(); }
 */
export function adaptLoop(loop: Loop, declarations: Declarations): void {
  const { span, continuing, breakIf } = loop;
  loop.breakIf = undefined;
  if (continuing.length === 0) {
    if (breakIf) loop.repeatIf = prefix('!', breakIf);
    else loop.condition ??= word('true');
    return;
  }
  const resumed = declarations.nameOf(loop, 'resumed');
  const when = (test: Expression, then: Statement[]): Statement =>
    ifStatement(span, test, () => prefix('!', test), then, []);
  if (breakIf) continuing.push(when(breakIf, [simple('break')]));
  loop.body.unshift(when(resumed, continuing.splice(0)));
  loop.init = new Declaration([], resumed, word('bool'), word('false'));
  loop.step = simple('assign', infix(resumed, '=', word('true')));
}
