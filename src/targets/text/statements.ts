/** Statements between the IR and the text: enough structure to recover `for`, `while` and `else if`. */
import { type CaseLabels, type Inst, NONE } from '../../ir/nodes.js';
import { NO_SPAN, type Span } from '../../source/files.js';
import type { Expression } from './expression.js';

export type Statement = Simple | If | Switch | Loop;

/** One line, without its semicolon. */
export interface Simple {
  readonly kind: 'declare' | 'assign' | 'other' | 'break' | 'continue' | 'return';
  readonly text: string;
  readonly span: Span;
  /** The pointer that it declares or assigns to. */
  readonly place: Inst | undefined;
  /** What it assigns there with `=`. */
  readonly value: Expression | undefined;
  /** It declares with a constant, and so may move past other statements. */
  isConstant: boolean;
}

export function simple(kind: Simple['kind'], text: string, span = NO_SPAN, place?: Inst, value?: Expression): Simple {
  return { kind, text, span, place, value, isConstant: false };
}

export interface If {
  readonly kind: 'if';
  readonly span: Span;
  readonly condition: Expression;
  readonly negated: () => Expression;
  readonly consequent: Statement[];
  readonly otherwise: Statement[];
}

export interface Case {
  readonly labels: CaseLabels;
  body: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly span: Span;
  readonly selector: Expression;
  readonly unsigned: boolean;
  readonly cases: Case[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  init?: Simple;
  condition?: Expression;
  step?: Simple;
  readonly body: Statement[];
  /** What is left of the continuing region, and the condition on which it ends the loop. */
  continuing: Statement[];
  breakIf?: Expression;
}

/** An `if` with nothing to do when true is turned round. */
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
  // The writer ends a list at the first statement that does not.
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

/** The lists of statements directly inside one. */
export function nestedIn(statement: Statement): readonly Statement[][] {
  if (statement.kind === 'if') return [statement.consequent, statement.otherwise];
  if (statement.kind === 'loop') return [statement.body, statement.continuing];
  return statement.kind === 'switch' ? statement.cases.map(({ body }) => body) : NONE;
}
