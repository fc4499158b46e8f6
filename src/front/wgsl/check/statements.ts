/** Checks the statements of a function. An error in one does not keep the others, or those inside it, from being checked. */
import { NONE } from '../../../ir/nodes.js';
import type { Span } from '../../../source/files.js';
import type * as Syntax from '../parse/syntax.js';
import { type Expr, Kind, node, Phase } from '../tree/expressions.js';
import type { Block, DiagnosticFilter, For, If, Loop, Statement, Switch } from '../tree/statements.js';
import { concretize, isAbstract, isIntegerScalar, typeName } from '../types/queries.js';
import { BOOL, type Type, VOID } from '../types/types.js';
import { assignment, callStatement, phonyAssignment } from './assignments.js';
import { statementFilters } from './attributes.js';
import { type Checker, type Enclosing, FAILED, type FunctionState } from './checker.js';
import { convert, quoted, requirePhase, value } from './conversions.js';
import { checkAssertion, checkConst, checkLet, checkVar } from './variables.js';

/** The state of the current function, which every statement has. */
function stateOf(c: Checker): FunctionState {
  return c.function as FunctionState;
}

function filters(c: Checker, attributes: readonly Syntax.Attribute[]): readonly DiagnosticFilter[] {
  return attributes.length === 0 ? NONE : (c.attempt(statementFilters, attributes) ?? NONE);
}

export function block(c: Checker, syntax: Syntax.Block): Block {
  const statements: Statement[] = [];
  for (let i = 0; i < syntax.statements.length; i++) {
    const checked = c.attempt(statement, syntax.statements[i]);
    if (checked) statements.push(checked);
  }
  return { kind: 'block', span: syntax.span, filters: filters(c, syntax.attributes), statements };
}

function enter(c: Checker, kind: Enclosing['kind'], span: Span, firstContinue = Infinity): Enclosing {
  const state = stateOf(c);
  state.enclosing = { kind, outer: state.enclosing, firstContinue, span };
  return state.enclosing;
}

function leave(c: Checker, { outer }: Enclosing): void {
  stateOf(c).enclosing = outer;
}

function boolean(c: Checker, syntax: Syntax.Expression): Expr {
  return convert(c, value(c, syntax), BOOL, 'a condition');
}

/** After an error any condition will do, since the tree is not used. */
function condition(c: Checker, syntax: Syntax.Expression): Expr {
  return c.attempt(boolean, syntax) ?? node(Kind.constant, BOOL, syntax.span, NONE, false, Phase.const);
}

function ifStatement(c: Checker, syntax: Syntax.If): If {
  const branches = syntax.branches.map((branch) => ({
    condition: condition(c, branch.condition),
    body: block(c, branch.body),
  }));
  const otherwise = syntax.otherwise && block(c, syntax.otherwise);
  return { kind: 'if', span: syntax.span, filters: filters(c, syntax.attributes), branches, otherwise };
}

function switchInteger(c: Checker, syntax: Syntax.Expression): Expr {
  const expr = value(c, syntax);
  if (isIntegerScalar(expr.type)) return expr;
  return c.fail(expr.span, `a switch needs 'i32' or 'u32', and not ${quoted(expr.type)}`);
}

/** Gives the number of a `case`, which must not be among those `seen`. */
function caseValue(c: Checker, label: Expr, type: Type, seen: Set<number | 'default'>): number {
  requirePhase(c, label, Phase.const, "the value of a 'case'");
  const number = Number(convert(c, label, type, "the value of a 'case'").detail);
  if (seen.has(number)) c.error(label.span, `this switch already has 'case ${number}'`);
  seen.add(number);
  return number;
}

function switchStatement(c: Checker, syntax: Syntax.Switch): Switch {
  const { span, clauses } = syntax;
  const enclosing = enter(c, 'switch', span);
  const bodies = clauses.map(({ body }) => block(c, body));
  leave(c, enclosing);
  const selector = switchInteger(c, syntax.selector);
  const labels = clauses.map((clause) =>
    clause.labels.map((label) => (typeof label === 'number' ? label : switchInteger(c, label))),
  );
  // The selector and the cases all take the type of the first that has a concrete one.
  const operands = [selector, ...labels.flat().filter((label) => typeof label !== 'number')];
  const type = concretize((operands.find((operand) => !isAbstract(operand.type)) ?? selector).type);
  const seen = new Set<number | 'default'>();
  const labelOf = (label: Expr | Span): number | 'default' => {
    if (typeof label !== 'number') return caseValue(c, label, type, seen);
    if (seen.has('default')) c.error(label, "this switch already has a 'default'");
    seen.add('default');
    return 'default';
  };
  const checked = bodies.map((body, i) => ({ labels: labels[i].map(labelOf), body }));
  if (!seen.has('default')) c.error(span, "a switch needs a 'default' clause", "add 'default {}'");
  return {
    kind: 'switch',
    span,
    filters: filters(c, syntax.attributes),
    selector: convert(c, selector, type, 'the selector'),
    bodyFilters: filters(c, syntax.bodyAttributes),
    clauses: checked,
  };
}

function loop(c: Checker, syntax: Syntax.Loop): Loop {
  const enclosing = enter(c, 'loop', syntax.span);
  const body = block(c, syntax.body);
  if (syntax.continuing) enter(c, 'continuing', syntax.continuing.span, enclosing.firstContinue);
  const continuing = syntax.continuing && block(c, syntax.continuing);
  const breakIf = syntax.breakIf && condition(c, syntax.breakIf);
  leave(c, enclosing);
  return { kind: 'loop', span: syntax.span, filters: filters(c, syntax.attributes), body, continuing, breakIf };
}

function forLoop(c: Checker, syntax: Syntax.For): For {
  const { kind, span } = syntax;
  const initializer = syntax.initializer && c.attempt(statement, syntax.initializer);
  const test = syntax.condition && condition(c, syntax.condition);
  const update = syntax.update && c.attempt(statement, syntax.update);
  const enclosing = enter(c, 'loop', span);
  const body = block(c, syntax.body);
  leave(c, enclosing);
  return { kind, span, filters: filters(c, syntax.attributes), initializer, condition: test, update, body };
}

function jump(c: Checker, kind: 'break' | 'continue', span: Span): Statement {
  let target = stateOf(c).enclosing;
  while (kind === 'continue' && target?.kind === 'switch') target = target.outer;
  if (!target) return c.fail(span, `'${kind}' must be inside a loop${kind === 'break' ? ' or a switch' : ''}`);
  if (target.kind === 'continuing')
    c.fail(
      span,
      `'${kind}' cannot leave a 'continuing' block`,
      kind === 'break' ? "end the block with 'break if'" : undefined,
    );
  if (kind === 'continue') target.firstContinue = Math.min(target.firstContinue, span);
  return { kind, span };
}

function returnStatement(c: Checker, syntax: Syntax.Expression | undefined, span: Span): Statement {
  const { name, result, enclosing } = stateOf(c);
  for (let around = enclosing; around; around = around.outer) {
    if (around.kind === 'continuing') c.fail(span, "'return' cannot leave a 'continuing' block");
  }
  const returned = syntax && value(c, syntax);
  if (!result) return { kind: 'return', span, value: returned };
  if (returned && result === VOID)
    c.fail(
      span,
      `'${name}' has no return type, and so returns no value`,
      `declare it with '-> ${typeName(concretize(returned.type))}'`,
    );
  if (!returned && result !== VOID) c.fail(span, `'${name}' must return ${quoted(result)}`);
  return { kind: 'return', span, value: returned && convert(c, returned, result, 'the returned value') };
}

function declaration(c: Checker, { variable, local, span }: Syntax.LocalDeclaration): Statement | undefined {
  const { meanings, locals, declarations } = stateOf(c);
  if (declarations[local].isDuplicate)
    c.error(variable.span, `'${variable.word.text}' is already declared in this scope`);
  meanings[local] = FAILED;
  if (variable.kind === 'const') {
    meanings[local] = checkConst(c, variable, true);
    return undefined;
  }
  const symbol = variable.kind === 'let' ? checkLet(c, variable, locals.length) : checkVar(c, variable, locals.length);
  meanings[local] = symbol;
  locals.push(symbol);
  return { kind: 'declare', span, symbol };
}

function statement(c: Checker, syntax: Syntax.Statement): Statement | undefined {
  switch (syntax.kind) {
    case 'declare':
      return declaration(c, syntax);
    case 'assign':
      return assignment(c, syntax);
    case 'if':
      return ifStatement(c, syntax);
    case 'return':
      return returnStatement(c, syntax.value, syntax.span);
    case 'call':
      return callStatement(c, syntax.value);
    case 'for':
    case 'while':
      return forLoop(c, syntax);
    case 'block':
      return block(c, syntax);
    case 'loop':
      return loop(c, syntax);
    case 'switch':
      return switchStatement(c, syntax);
    case 'phony':
      return phonyAssignment(c, syntax.value);
    case 'break':
    case 'continue':
      return jump(c, syntax.kind, syntax.span);
    case 'discard':
      c.restrict(['fragment'], syntax.span, "'discard'");
      return { kind: 'discard', span: syntax.span };
    case 'const_assert':
      checkAssertion(c, syntax);
      return undefined;
  }
}
