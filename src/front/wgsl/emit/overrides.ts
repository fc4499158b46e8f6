/**
 * Declares the overrides. One that the caller gives a value becomes a constant, and so do the expressions over it. The
 * others stay open, and a size or a default that depends on them becomes a formula.
 */
import { endOf } from '../../../ir/cursor.js';
import { type Inst, Region } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import type { Override } from '../../../ir/types.js';
import { asScalar, isFiniteValue, type Scalar } from '../../../ir/values.js';
import { LIMITS } from '../../../source/limits.js';
import { Formulas, fitScalar, type Specialization } from '../../shared/specialization.js';
import type { Expr, OverrideSymbol, VariableSymbol } from '../tree/expressions.js';
import type { Emitter } from './emitter.js';
import { emitValue } from './expressions.js';

export interface OverrideOptions {
  /** Values for overrides, by name or id. The others stay open. */
  readonly specialization?: Specialization;
  /** No pipeline will set a value later, so each override that has a default takes it. */
  readonly runsAtOnce?: boolean;
}

export class Overrides {
  private readonly formulas = new Formulas();

  constructor(private readonly e: Emitter) {}

  /** Declares the overrides that are `needed`. */
  declare({ specialization = {}, runsAtOnce }: OverrideOptions, needed: (symbol: OverrideSymbol) => boolean): void {
    const { e } = this;
    const { module, program } = e;
    const ids = assignIds(program.overrides);
    for (const symbol of program.overrides) {
      const { name, type, span, index, initializer } = symbol;
      const given = this.givenValue(symbol, specialization, ids[index]);
      if (!needed(symbol)) continue;
      const start = given ?? (initializer && this.evaluate(initializer));
      if (start?.op === Op.constant && (given || runsAtOnce)) {
        e.overrides[index] = start;
        continue;
      }
      const formula = start && start.op !== Op.constant ? this.formula(start, initializer) : undefined;
      // One is a valid size and a valid divisor.
      const value = formula?.value ?? asScalar((start ?? module.number(type.ir, 1)).value);
      const override: Override = { name, type: type.ir, value, specId: ids[index] };
      Object.assign(
        override,
        symbol.id === undefined && { implicitId: true },
        !initializer && { required: true },
        formula && { initializer: formula },
      );
      e.overrides[index] = module.override(override, span);
    }
  }

  /** Finds the lengths that depend on overrides: those of `variables`, or else all. */
  measureArrays(variables: readonly VariableSymbol[] | undefined): void {
    const { program, lengths } = this.e;
    const wanted = variables && new Set(variables.map(({ type }) => 'count' in type && type.count));
    for (const [count, expr] of program.counts)
      if (wanted?.has(count) ?? true) lengths.set(count, this.size(expr, 'the length of the array'));
  }

  /** Returns the length of an array or of a workgroup's side, which must be positive. */
  size(expr: Expr, what: string): number | Override {
    const value = this.evaluate(expr);
    if (value.op !== Op.constant) return this.formula(value, expr);
    if (value.number < 1 || value.number > LIMITS.typeSize)
      this.e.fail(expr.span, `with these overrides, ${what} is ${value.number}`, `it must be 1 to ${LIMITS.typeSize}`);
    return value.number;
  }

  /** Builds an override-expression outside any function. */
  evaluate(expr: Expr): Inst {
    const { e } = this;
    e.b.moveTo(endOf(new Region(null)));
    e.b.isBuildingFormula = true;
    const value = emitValue(e, expr);
    e.b.isBuildingFormula = false;
    return value;
  }

  private formula(value: Inst, expr: Expr | undefined): Override {
    return this.formulas.of(value, () =>
      this.e.fail(
        expr?.span ?? value.span,
        'this expression is too complex for its overrides to stay open',
        'give them values with the option specialization',
      ),
    );
  }

  private givenValue({ name, type, span }: OverrideSymbol, given: Specialization, id: number): Inst | undefined {
    const { module, diagnostics } = this.e;
    const keys = [String(id), name].filter((key) => Object.hasOwn(given, key));
    for (const key of keys) module.specialized.add(key);
    if (keys.length === 0) return undefined;
    const value: Scalar | undefined = fitScalar(given[keys[0]], type.ir);
    if (value !== undefined && isFiniteValue(value)) return module.constant(type.ir, value);
    return diagnostics.fatal(span, `cannot specialize '${name}' to ${given[keys[0]]}: its type is '${type.name}'`);
  }
}

/** By index, the id of each override. Those without `@id` get the lowest free ids, in the order of the source. */
function assignIds(overrides: readonly OverrideSymbol[]): number[] {
  const taken = new Set(overrides.map(({ id }) => id));
  const ids: number[] = [];
  let next = 0;
  for (const { index, id } of overrides.toSorted((a, b) => a.span - b.span)) {
    while (id === undefined && taken.has(next)) next++;
    ids[index] = id ?? next++;
  }
  return ids;
}
