/** The statements of the syntax tree, and the recovery of `for`, `while` and `else if` from the IR's constructs. */
import { type Inst, NONE } from '../../ir/nodes.js';
import { NO_SPAN, type Span } from '../../source/files.js';
import type { Expression } from './expression.js';

export type Statement = Simple | Declaration | If | Switch | Loop;

/** An expression that is evaluated for its effect, or a jump, whose kind is its keyword. */
export interface Simple {
  readonly kind: 'assign' | 'evaluate' | 'break' | 'continue' | 'return' | 'discard';
  readonly span: Span;
  readonly expression: Expression | undefined;
  /** The pointer that it assigns to. */
  readonly place: Inst | undefined;
}

export function simple(kind: Simple['kind'], expression?: Expression, span = NO_SPAN, place?: Inst): Simple {
  return { kind, span, expression, place };
}

/** A variable or constant in any scope, a parameter, or a member of a struct. */
export interface Declaration {
  readonly kind: 'declare';
  span: Span;
  /** The attributes and keywords that it starts with. */
  readonly qualifiers: readonly Expression[];
  readonly name: Expression;
  readonly type: Expression | undefined;
  value: Expression | undefined;
  /** An array's length, where that follows the name, as in `float weights[4]`. */
  readonly length: number | undefined;
  /** The declarations that share its qualifiers and type, as `b` does in `float a, b`. */
  readonly joined: readonly Declaration[];
  /** The local variable that it declares. */
  place: Inst | undefined;
  /** Whether a local variable starts with a constant, so that its declaration may move past other statements. */
  isConstant: boolean;
}

export function declaration(
  qualifiers: readonly Expression[],
  name: Expression,
  type: Expression | undefined,
  value?: Expression,
  span = NO_SPAN,
): Declaration {
  return {
    kind: 'declare',
    span,
    qualifiers,
    name,
    type,
    value,
    length: undefined,
    joined: NONE,
    place: undefined,
    isConstant: false,
  };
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
  /** Literals, or the word `default`. */
  readonly labels: readonly Expression[];
  readonly body: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly span: Span;
  readonly selector: Expression;
  readonly cases: Case[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  init?: Declaration;
  condition?: Expression;
  step?: Simple;
  readonly body: Statement[];
  /** What is left of the continuing region, and the condition on which it ends the loop. */
  readonly continuing: Statement[];
  breakIf?: Expression;
  /** The test at the end of a `do` loop. */
  repeatIf?: Expression;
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

/** The `if` that is all of the statement's `else` arm, if there is one. */
export function elseIf({ otherwise }: If): If | undefined {
  return otherwise.length === 1 && otherwise[0].kind === 'if' ? otherwise[0] : undefined;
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
