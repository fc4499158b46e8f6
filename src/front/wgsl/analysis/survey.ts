/**
 * Finds the calls that require uniformity, and the functions whose graphs are needed to check them. Most shaders need
 * none, since they make such calls only where control flow cannot have diverged.
 */
import { type Expr, Kind } from '../tree/expressions.js';
import type { FunctionSymbol, Program } from '../tree/program.js';
import type { Severity } from '../tree/statements.js';
import { Behaviour, behaviourOf } from './behaviours.js';
import { type Collective, collectiveNamed } from './collectives.js';
import { DEFAULT_SEVERITIES, filtered, type Severities, visitExpressions, visitOperands } from './walk.js';

/** A call of a collective operation that no diagnostic filter has turned off. */
export interface CollectiveCall {
  readonly collective: Collective;
  readonly severity: Exclude<Severity, 'off'>;
}

export interface Survey {
  readonly calls: ReadonlyMap<Expr, CollectiveCall>;
  readonly relevant: ReadonlySet<FunctionSymbol>;
}

export function surveyCollectives({ functions, filters }: Program): Survey {
  const calls = new Map<Expr, CollectiveCall>();
  // These are the functions that make such a call, directly or through others.
  const relevant = new Set<FunctionSymbol>();
  let mayFail = false;

  const visit = (fn: FunctionSymbol, expr: Expr, severities: Severities, isConditional: boolean): void => {
    if (expr.kind === Kind.apply && expr.detail.form === 'function') {
      const collective = collectiveNamed(expr.detail.name);
      const severity = collective?.rule ? severities[collective.rule] : 'error';
      if (!collective || severity === 'off') return;
      calls.set(expr, { collective, severity });
      mayFail ||= collective.argument !== undefined;
    } else if (expr.kind !== Kind.call || !relevant.has(functions[expr.detail.index])) return;
    relevant.add(fn);
    mayFail ||= isConditional;
  };

  const inModule = filtered(DEFAULT_SEVERITIES, filters);
  for (const fn of functions) {
    // No vertex shader has a collective operation, so the checker has listed them all.
    const callsCollective = [...fn.stageBuiltins].some(collectiveNamed);
    if (!callsCollective && ![...fn.uses.functions].some((callee) => relevant.has(callee))) continue;
    const inBody = filtered(filtered(inModule, fn.filters), fn.body.filters);
    let mayHaveReturned = false;
    for (const statement of fn.body.statements) {
      const isConditional = mayHaveReturned || 'filters' in statement;
      visitExpressions(statement, inBody, (whole, severities) =>
        visitOperands(whole, (expr, mayBeSkipped) => visit(fn, expr, severities, isConditional || mayBeSkipped)),
      );
      mayHaveReturned ||= behaviourOf(statement) !== Behaviour.next;
    }
  }

  if (!mayFail) relevant.clear();
  // A condition may depend on what any callee returns. The iteration also visits the functions that it adds.
  for (const fn of relevant) for (const callee of fn.uses.functions) relevant.add(callee);
  return { calls, relevant };
}
