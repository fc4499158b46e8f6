/** Recovers `for` and `while` from the IR's loops, and says how control can leave a list of statements. */
import type { Span } from '../../source/files.js';
import type { Expression } from './expression.js';
import type { If, Loop, Simple, Statement } from './statements.js';

/** Builds an `if`. If only its `else` arm has statements, the condition is negated and the arms are swapped. */
export function ifStatement(
  span: Span,
  condition: Expression,
  negated: () => Expression,
  consequent: Statement[],
  otherwise: Statement[],
): If {
  if (consequent.length > 0 || otherwise.length === 0)
    return { kind: 'if', span, condition, negated, consequent, otherwise };
  return ifStatement(span, negated(), () => condition, otherwise, consequent);
}

function isBreakTest(statement: Statement | undefined): statement is If {
  return (
    statement?.kind === 'if' &&
    statement.consequent.length === 1 &&
    statement.consequent[0].kind === 'break' &&
    statement.otherwise.length === 0
  );
}

/** Whether a jump of this kind in `statements` belongs to the loop or switch around them. */
function jumpsOut(statements: readonly Statement[], kind: 'break' | 'continue'): boolean {
  return statements.some((statement) => {
    if (statement.kind === 'if') return jumpsOut(statement.consequent, kind) || jumpsOut(statement.otherwise, kind);
    if (statement.kind === 'switch')
      return kind === 'continue' && statement.cases.some(({ body }) => jumpsOut(body, kind));
    return statement.kind === kind;
  });
}

/** Moves a test at the start of the body, and the last step of the continuing region, into the loop's head. */
export function loopStatement(span: Span, body: Statement[], continuing: Statement[]): Loop {
  const loop: Loop = { kind: 'loop', span, body, continuing };
  if (body.at(-1)?.kind === 'continue') body.pop();
  const canAppend = !jumpsOut(body, 'continue') && completes(body);
  const [first] = body;
  const last = continuing.at(-1);
  if (
    isBreakTest(first) &&
    (continuing.length === 0 || canAppend || (continuing.length === 1 && last?.kind === 'assign'))
  ) {
    loop.condition = first.negated();
    body.shift();
    if (last?.kind === 'assign' && (continuing.length === 1 || continuing.every(({ kind }) => kind === 'assign'))) {
      loop.step = continuing.pop() as Simple;
    }
  }
  if (canAppend) for (const statement of continuing.splice(0)) body.push(statement);
  else if (isBreakTest(last)) loop.breakIf = (continuing.pop() as If).condition;
  return loop;
}

/** Whether control can run off the end, as far as a target's compiler can tell. */
export function completes(statements: readonly Statement[]): boolean {
  // Only the last statement matters: the writer ends a list at the first statement that does not complete.
  const last = statements.at(-1);
  switch (last?.kind) {
    case 'if':
      return completes(last.otherwise) || completes(last.consequent);
    case 'switch':
      return last.cases.some(({ body }) => completes(body) || jumpsOut(body, 'break'));
    case 'loop':
      return Boolean(last.condition ?? last.breakIf) || jumpsOut(last.body, 'break');
    default:
      return last?.kind !== 'break' && last?.kind !== 'continue' && last?.kind !== 'return';
  }
}
