/** A walk over the expressions of statements, which keeps track of the diagnostic filters that cover them. */
import { type Expr, Kind } from '../tree/expressions.js';
import type { DiagnosticFilter, Severity, Statement } from '../tree/statements.js';

/** The severity of each rule that a diagnostic filter can name. */
export const DEFAULT_SEVERITIES: Severities = { derivative_uniformity: 'error', subgroup_uniformity: 'error' };

export type Rule = 'derivative_uniformity' | 'subgroup_uniformity';
export type Severities = Readonly<Record<Rule, Severity>>;

export function filtered(outer: Severities, filters: readonly DiagnosticFilter[]): Severities {
  let severities = outer;
  for (const { rule, severity } of filters)
    if (Object.hasOwn(outer, rule)) severities = Object.assign({}, severities, { [rule]: severity });
  return severities;
}

/**
 * Visits an expression and all its operands, and says of each whether `&&` or `||` may skip it. A chain of operators
 * nests without limit in its first operands, so those are followed in a loop.
 */
export function visitOperands(
  whole: Expr,
  visit: (expr: Expr, mayBeSkipped: boolean) => void,
  mayBeSkipped = false,
): void {
  for (let expr: Expr | undefined = whole; expr; expr = expr.args[0]) {
    visit(expr, mayBeSkipped);
    for (let i = 1; i < expr.args.length; i++) visitOperands(expr.args[i], visit, mayBeSkipped || shortCircuits(expr));
  }
}

export function shortCircuits({ kind }: Expr): boolean {
  return kind === Kind.and || kind === Kind.or;
}

/** Receives a whole expression, whose operands it may walk itself, and the statement that has the expression. */
export type Visitor = (expr: Expr, severities: Severities, statement: Statement) => void;

/** Visits the expressions of a statement and of all the statements in it, whether or not they can be reached. */
export function visitExpressions(statement: Statement | undefined, outer: Severities, visit: Visitor): void {
  if (!statement) return;
  const severities = 'filters' in statement ? filtered(outer, statement.filters) : outer;
  switch (statement.kind) {
    case 'block':
      for (const inner of statement.statements) visitExpressions(inner, severities, visit);
      break;
    case 'if':
      for (const { condition, body } of statement.branches) {
        visit(condition, severities, statement);
        visitExpressions(body, severities, visit);
      }
      visitExpressions(statement.otherwise, severities, visit);
      break;
    case 'switch': {
      visit(statement.selector, severities, statement);
      const inBody = filtered(severities, statement.bodyFilters);
      for (const { body } of statement.clauses) visitExpressions(body, inBody, visit);
      break;
    }
    case 'loop': {
      const { body, continuing, breakIf } = statement;
      const inBody = filtered(severities, body.filters);
      visitExpressions(body, severities, visit);
      visitExpressions(continuing, inBody, visit);
      if (breakIf) visit(breakIf, filtered(inBody, continuing?.filters ?? []), statement);
      break;
    }
    case 'for':
    case 'while':
      visitExpressions(statement.initializer, severities, visit);
      if (statement.condition) visit(statement.condition, severities, statement);
      visitExpressions(statement.body, severities, visit);
      visitExpressions(statement.update, severities, visit);
      break;
    case 'assign':
      visit(statement.target, severities, statement);
      visit(statement.value, severities, statement);
      break;
    case 'declare':
      if (statement.symbol.initializer) visit(statement.symbol.initializer, severities, statement);
      break;
    case 'evaluate':
    case 'return':
      if (statement.value) visit(statement.value, severities, statement);
  }
}
