/**
 * Finds the errors that WGSL reports when a pipeline is created, and its overrides get their values. Each
 * override-expression of the entry point is then held to the rules for const-expressions.
 */
import { mustGet } from '../../../ir/collections.js';
import { partsOf, type Scalar, type Value } from '../../../ir/values.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { type Expr, Kind, type OverrideSymbol, Phase } from '../tree/expressions.js';
import type { Reporter } from '../tree/overload.js';
import type { EntryPoint, Program } from '../tree/program.js';
import type { Statement } from '../tree/statements.js';
import type { Type } from '../types/types.js';
import { storeType } from './access.js';
import { checkIndex, checkLength, checkSubgroupSize, checkWorkgroupDimension } from './ranges.js';

export type OverrideValues = ReadonlyMap<OverrideSymbol, Scalar>;

/** Evaluates what the known overrides settle, and checks it. Everything else evaluates to undefined. */
export class OverrideEvaluator {
  constructor(
    private readonly program: Program,
    private readonly values: OverrideValues,
    private readonly reporter: Reporter,
  ) {}

  /** A chain of operators may be of any length, so first operands are visited by a loop. */
  evaluate(expr: Expr): Value | undefined {
    const chain: Expr[] = [];
    let leaf = expr;
    for (; leaf.args.length > 0; leaf = leaf.args[0]) chain.push(leaf);
    let result =
      leaf.kind === Kind.constant
        ? leaf.detail
        : leaf.kind === Kind.override
          ? this.values.get(leaf.detail)
          : undefined;
    for (let i = chain.length - 1; i >= 0; i--) result = this.finish(chain[i], result);
    return result;
  }

  /** Evaluates an expression whose first operand has the value `first`. */
  private finish(expr: Expr, first: Value | undefined): Value | undefined {
    const { kind, span } = expr;
    if ((kind === Kind.and && first === false) || (kind === Kind.or && first === true)) return first;
    // Whether the other operand is evaluated depends on an override that is still open.
    if ((kind === Kind.and || kind === Kind.or) && first === undefined && expr.args[0].phase !== Phase.runtime)
      return undefined;
    const args = expr.args.map((arg, i) => (i === 0 ? first : this.evaluate(arg)));
    if (kind === Kind.index && args[1] !== undefined)
      checkIndex(Number(args[1]), this.lengthOf(storeType(expr.args[0])), expr.args[1].span, this.reporter);
    if (kind === Kind.apply && args.some((arg) => arg !== undefined)) expr.detail.check?.(args, span, this.reporter);
    if (first === undefined || args.includes(undefined)) return undefined;
    if (kind === Kind.apply) return expr.detail.evaluate?.(args as Value[], span, this.reporter);
    if (kind === Kind.member) return partsOf(first)[expr.detail];
    if (kind === Kind.index) return partsOf(first)[Number(args[1])];
    if (kind === Kind.swizzle) return expr.detail.map((component) => partsOf(first)[component]);
    return kind === Kind.and || kind === Kind.or ? args[1] : undefined;
  }

  /** The length of a composite or a buffer, or 0 if it is not known. */
  lengthOf(type: Type): number {
    if (type.kind !== 'array' && type.kind !== 'buffer') return type.scalar ? type.length : 0;
    if (!type.count) return type.length;
    const count = mustGet(this.program.counts, type.count);
    const length = this.evaluate(count);
    if (length !== undefined) checkLength(type.kind, Number(length), count.span, this.program, this.reporter);
    return Number(length ?? 0);
  }

  private visit(...parts: (Expr | undefined)[]): void {
    for (const part of parts) if (part) this.evaluate(part);
  }

  statement(statement: Statement | undefined): void {
    switch (statement?.kind) {
      case 'block':
        for (const inner of statement.statements) this.statement(inner);
        break;
      case 'if':
        for (const { condition, body } of statement.branches) {
          this.visit(condition);
          this.statement(body);
        }
        this.statement(statement.otherwise);
        break;
      case 'switch':
        this.visit(statement.selector);
        for (const { body } of statement.clauses) this.statement(body);
        break;
      case 'loop':
        this.statement(statement.body);
        this.statement(statement.continuing);
        this.visit(statement.breakIf);
        break;
      case 'for':
      case 'while':
        for (const part of [statement.initializer, statement.update, statement.body]) this.statement(part);
        this.visit(statement.condition);
        break;
      case 'assign': {
        this.visit(statement.target);
        const value = this.evaluate(statement.value);
        if (value !== undefined) statement.operator?.check?.([undefined, value], statement.span, this.reporter);
        break;
      }
      case 'declare':
        this.visit(statement.symbol.initializer);
        break;
      case 'evaluate':
      case 'return':
        this.visit(statement.value);
    }
  }
}

function checkSizes(
  { workgroupSize, subgroupSize }: EntryPoint,
  evaluator: OverrideEvaluator,
  reporter: Reporter,
): void {
  const sizes = workgroupSize.map((size) => evaluator.evaluate(size));
  sizes.forEach((size, i) => {
    if (size !== undefined) checkWorkgroupDimension(Number(size), workgroupSize[i].span, reporter);
  });
  const lanes = subgroupSize && evaluator.evaluate(subgroupSize);
  if (!subgroupSize || lanes === undefined) return;
  checkSubgroupSize(Number(lanes), subgroupSize.span, reporter);
  if (sizes[0] !== undefined && Number(sizes[0]) % Number(lanes) !== 0)
    reporter.fail(
      workgroupSize[0].span,
      `the workgroup's width of ${sizes[0]} is no multiple of the subgroup size ${lanes}`,
    );
}

/**
 * Throws `CompileError` for the first error, and otherwise returns the values of the entry point's overrides. With
 * `leavesOpen`, an override that is not `given` has no value yet. Without it, the override takes its default.
 */
export function checkPipeline(
  program: Program,
  entryPoint: EntryPoint,
  given: OverrideValues,
  diagnostics: Diagnostics,
  leavesOpen = false,
): OverrideValues {
  const fail = (span: Span, message: string, hint?: string): never => diagnostics.fatal(span, message, hint);
  const reporter: Reporter = { fail, rejectValue: fail };
  const values = new Map(given);
  const evaluator = new OverrideEvaluator(program, values, reporter);
  const { overrides, variables, functions } = entryPoint.uses;
  for (const override of leavesOpen ? [] : program.overrides) {
    if (!overrides.has(override) || values.has(override)) continue;
    const { name, span, initializer } = override;
    if (!initializer) fail(span, `the override '${name}' has no default, and is given no value`);
    else values.set(override, evaluator.evaluate(initializer) as Scalar);
  }
  checkSizes(entryPoint, evaluator, reporter);
  for (const { type, initializer } of variables) {
    evaluator.lengthOf(type);
    if (initializer) evaluator.evaluate(initializer);
  }
  if (overrides.size > 0) for (const { body } of [...functions, entryPoint.function]) evaluator.statement(body);
  return values;
}
