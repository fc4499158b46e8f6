/**
 * Notes which textures a function uses together with which samplers. Every call counts, even one that never runs,
 * since the pairs decide a pipeline's automatic layout.
 */
import { type Expr, Kind, type ValueSymbol, type VariableSymbol } from '../tree/expressions.js';
import type { FunctionSymbol, Sampling } from '../tree/program.js';
import type { Checker } from './checker.js';

type Origin = VariableSymbol | ValueSymbol;

/** The variable or parameter that a texture or sampler comes from, seen through any `let`. */
function originOf(handle: Expr): Origin | undefined {
  let expr: Expr | undefined = handle;
  while (expr?.kind === Kind.value && expr.detail.kind === 'let') expr = expr.detail.initializer;
  if (expr?.kind === Kind.load) expr = expr.args[0];
  return expr?.kind === Kind.variable || expr?.kind === Kind.value ? expr.detail : undefined;
}

const keyOf = ({ kind, index }: Origin): string => `${kind} ${index}`;

function note(samplings: Map<string, Sampling>, texture: Origin | undefined, sampler: Origin | undefined): void {
  if (texture && sampler) samplings.set(`${keyOf(texture)} ${keyOf(sampler)}`, [texture, sampler]);
}

/** In a built-in function, the sampler follows its texture. */
export function noteLookup(c: Checker, args: readonly Expr[]): void {
  const at = args.findIndex(({ type }) => type.kind === 'sampler');
  if (at > 0 && c.function) note(c.function.samplings, originOf(args[at - 1]), originOf(args[at]));
}

export function noteCall(c: Checker, callee: FunctionSymbol, args: readonly Expr[]): void {
  if (callee.samplings.size === 0 || !c.function) return;
  const passed = (origin: Origin): Origin | undefined =>
    origin.kind === 'parameter' ? originOf(args[origin.index]) : origin;
  for (const [texture, sampler] of callee.samplings.values())
    note(c.function.samplings, passed(texture), passed(sampler));
}
