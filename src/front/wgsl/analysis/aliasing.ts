/**
 * WGSL's "Alias Analysis". A function may not reach one variable under two names if it writes through either, so that
 * a compiler can pass a pointer by copying in and out. The names are pointer parameters and module-scope variables.
 * The rule goes by whole variables: pointers to two elements of one array alias.
 */
import type { Diagnostics } from '../../../source/diagnostics.js';
import {
  type Expr,
  type ExprOf,
  Kind,
  rootIdentifier,
  type ValueSymbol,
  type VariableSymbol,
} from '../tree/expressions.js';
import type { FunctionSymbol, Program } from '../tree/program.js';
import { DEFAULT_SEVERITIES, visitExpressions, visitOperands } from './walk.js';

type Root = VariableSymbol | ValueSymbol;

/** Of two accesses through one name, the greater stands for both. */
enum Use {
  none,
  read,
  write,
}

const VERBS = { [Use.read]: 'reads', [Use.write]: 'writes' };

/** What a function and its callees do to memory that a caller can name. */
class Accesses {
  /** Module-scope variables, as bit sets by index, which makes the union with a callee's cheap. */
  private read = 0n;
  private written = 0n;
  private readonly parameters: Use[] = [];

  add(view: Expr, use: Use): void {
    const root = rootIdentifier(view);
    if (root?.kind === 'parameter') this.parameters[root.index] = Math.max(use, this.ofParameter(root.index));
    else if (!isModuleScope(root)) return;
    else if (use === Use.read) this.read |= bitOf(root);
    else if (use === Use.write) this.written |= bitOf(root);
  }

  addVariablesOf(callee: Accesses): void {
    this.read |= callee.read;
    this.written |= callee.written;
  }

  ofParameter(index: number): Use {
    return this.parameters[index] ?? Use.none;
  }

  ofVariable(root: Root): Use {
    if (!isModuleScope(root)) return Use.none;
    return this.written & bitOf(root) ? Use.write : this.read & bitOf(root) ? Use.read : Use.none;
  }
}

function isModuleScope(root: Root | undefined): root is VariableSymbol {
  return root?.kind === 'variable' && root.space !== 'function';
}

function bitOf({ index }: VariableSymbol): bigint {
  return 1n << BigInt(index);
}

/** What a built-in function does through its first argument. */
function builtinUse(name: string): Use {
  if (name === 'atomicLoad' || name === 'workgroupUniformLoad') return Use.read;
  return name.startsWith('atomic') ? Use.write : Use.none;
}

function takesPointer({ parameters }: FunctionSymbol): boolean {
  return parameters.some(({ type }) => type.kind === 'pointer');
}

export function checkAliasing({ functions }: Program, diagnostics: Diagnostics): void {
  if (!functions.some(takesPointer)) return;
  const accesses = functions.map(() => new Accesses());
  // Only the functions that take pointers matter, with their callers and all that they call.
  const summarized = new Set(functions.filter(takesPointer));
  for (const fn of summarized) for (const callee of fn.uses.functions) summarized.add(callee);
  for (const fn of functions) {
    if (!summarized.has(fn) && ![...fn.uses.functions].some(takesPointer)) continue;
    const own = accesses[fn.index];
    const visit = (expr: Expr): void => {
      if (expr.kind === Kind.load) own.add(expr.args[0], Use.read);
      else if (expr.kind === Kind.apply && expr.args[0]?.type.kind === 'pointer')
        own.add(expr.args[0], builtinUse(expr.detail.name));
      else if (expr.kind === Kind.call) checkCall(expr, own, accesses[expr.detail.index], diagnostics);
    };
    visitExpressions(fn.body, DEFAULT_SEVERITIES, (expr, _, statement) => {
      visitOperands(expr, visit);
      if (statement.kind === 'assign' && expr === statement.target) own.add(expr, Use.write);
    });
  }
}

/** Checks the pointers that a call passes, and adds what the callee does to the caller's accesses. */
function checkCall(call: ExprOf<Kind.call>, caller: Accesses, callee: Accesses, diagnostics: Diagnostics): void {
  const { name, parameters } = call.detail;
  const earlier = new Map<Root, number>();
  caller.addVariablesOf(callee);
  for (const [i, argument] of call.args.entries()) {
    const use = callee.ofParameter(i);
    const root = rootIdentifier(argument);
    if (use === Use.none || !root) continue;
    caller.add(argument, use);

    const twin = earlier.get(root);
    const otherUse = twin === undefined ? callee.ofVariable(root) : callee.ofParameter(twin);
    earlier.set(root, i);
    if (otherUse === Use.none || (use === Use.read && otherUse === Use.read)) continue;
    const otherWay = twin === undefined ? 'by its own name' : `through '${parameters[twin].name}'`;
    diagnostics.add(
      'error',
      argument.span,
      `this pointer is an alias: '${name}' ${VERBS[use]} '${root.name}' through '${parameters[i].name}', and ${VERBS[otherUse]} it ${otherWay}`,
      'pass a value, or a pointer to a copy',
      twin === undefined ? [] : [{ span: call.args[twin].span, message: `this also points into '${root.name}'` }],
    );
  }
}
