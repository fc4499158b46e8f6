/**
 * Users' algebraic rules. They are the built-in kind, but no test has tried them, so each is read when it is made, and
 * its replacement is type-checked before it is built.
 */
import { unknownName } from '../driver/option-checks.js';
import type { UserRule } from '../driver/options.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect, type Typed } from '../ir/opcodes/info.js';
import { OPCODES } from '../ir/opcodes/table.js';
import type * as Public from '../ir/public.js';
import { typeName } from '../ir/type-name.js';
import { BOOL, F32, I32, matrixOf, SCALARS, type ScalarType, type Type, U32, vectorOf } from '../ir/types.js';
import { describeInst } from '../ir/validate.js';
import { HINTS, MEANINGS, predicateMeaning, TYPE_TESTS } from '../opt/rules/predicates.js';
import { type OwnCondition, type Rule, ruleText } from '../opt/rules/rule.js';
import { buildTerm, type Maker, parseTerm, type Term } from '../opt/rules/term.js';
import { ExtensionError } from '../source/extension-error.js';
import { checkedRanges, type Ranges } from './analyses.js';
import { ownOpcode, wrongArgument } from './arguments.js';
import { guard } from './errors.js';

/**
 * Tests a value that a pattern has matched. `type` is that of its components, and `mask` has a bit for each component
 * that is read, since patterns see through swizzles.
 */
export type Predicate = (value: Public.Inst, type: ScalarType, mask: number, ranges: Ranges) => boolean;

/**
 * A condition that a pattern names, as in `a:isByte`. `means` is a term over `x`, such as `(lt x 256)`, which is true
 * of every component that is read. The prover assumes it. If there is no `test`, the range analysis decides it. A bare
 * predicate means nothing to the prover, so the rule must be true without it.
 */
export type Condition = Predicate | { readonly means: string; readonly test?: Predicate };

/** A term over the pattern's variables that must be known to be true, or the conditions that the pattern names. */
export type Where = string | Readonly<Record<string, Condition>>;

/** Makes a rule whose replacement gives exactly what its pattern does: `rule('(mul a:isInt 2)', '(add a a)')`. */
export function rule(pattern: string, replacement: string, ...where: Where[]): UserRule {
  return makeRule(pattern, replacement, where, true);
}

/** Makes a rule that may change the rounding of floats. It leaves `precise` code alone, and `exactFloat` turns it off. */
export function inexact(pattern: string, replacement: string, ...where: Where[]): UserRule {
  return makeRule(pattern, replacement, where, false);
}

const BUILT_IN_CONDITIONS = [TYPE_TESTS, MEANINGS, HINTS].flatMap(Object.keys);

const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ').replace(/\( /g, '(');

function makeRule(givenPattern: string, givenReplacement: string, given: Where[], exact: boolean): UserRule {
  for (const text of [givenPattern, givenReplacement])
    if (typeof text !== 'string')
      throw wrongArgument("a pattern and a replacement, such as '(neg (neg a))', 'a'", text);
  const [pattern, replacement] = [givenPattern, givenReplacement].map(tidy);
  const terms = given.filter((one) => typeof one === 'string').map(tidy);
  const where = terms.length > 0 ? terms.reduce((all, term) => `(and ${all} ${term})`) : undefined;
  const plain: Rule = { pattern, replacement, where, exact, changesZeroSign: false };
  const who = `the rule ${ruleText(plain)}`;
  try {
    const named = given.flatMap((one) => (typeof one === 'string' ? [] : conditionsIn(one)));
    const conditions = Object.fromEntries(named.map(([name, one]) => [name, ownCondition(name, one, who)]));
    const names: string[] = [];
    const root = readTerm(pattern, names);
    if (root.kind !== 'operation') throw new TypeError('a pattern must be an operation in parentheses');
    checkPattern(root, [...BUILT_IN_CONDITIONS, ...Object.keys(conditions)]);
    const result = readExpression(replacement, names);
    const condition = where === undefined ? undefined : readExpression(where, names);
    const checkWhere =
      condition && ((types: readonly Typed[]) => checkCondition(condition, types, `the condition of ${who}`));
    const checkTypes = (inst: Inst, bindings: readonly Inst[]): void =>
      checkTerm(result, bindings, inst.type, () => `${who} does not fit ${describeInst(inst)}`);
    return { pattern, replacement, descriptor: { ...plain, conditions, checkTypes, checkWhere } };
  } catch (error) {
    throw error instanceof TypeError ? new TypeError(`in ${who}: ${error.message}`) : error;
  }
}

function conditionsIn(conditions: Exclude<Where, string>): [string, Condition][] {
  if (typeof conditions === 'object' && conditions !== null) return Object.entries(conditions);
  throw wrongArgument('a term, or conditions by name such as { isByte }', conditions);
}

function ownCondition(name: string, condition: Condition, who: string): OwnCondition {
  if (BUILT_IN_CONDITIONS.includes(name) || name in Object.prototype)
    throw new TypeError(`the condition ${name} is built in, so yours needs another name`);
  const { means, test } = typeof condition === 'function' ? { means: undefined, test: condition } : (condition ?? {});
  if (typeof condition !== 'function' && (typeof means !== 'string' || (test && typeof test !== 'function')))
    throw wrongArgument(`a function or { means, test } for the condition ${name}`, condition);
  const meaning = means && tidy(means);
  const term = meaning === undefined ? undefined : readExpression(meaning, ['x']);
  const self = `the condition ${name} of ${who}`;
  const decide = meaning === undefined ? undefined : predicateMeaning(meaning, false);
  return {
    meaning,
    isTrusted: meaning !== undefined && test !== undefined,
    test(value, type, mask) {
      if (term && !test) checkCondition(term, [{ type }], self);
      return guard(self, undefined, () =>
        Boolean(test ? test(value, type, mask, checkedRanges(this.ranges)) : decide?.call(this, value, type, mask)),
      );
    },
  };
}

/** Reads a term, and checks that each operation is one that a rule can have. */
function readTerm(text: string, names: string[]): Term {
  for (const [, name] of text.matchAll(/\(([^ :<()]+)/g)) if (name !== 'width') ownOpcode(name as Public.Opcode);
  let term: Term;
  try {
    term = parseTerm(text, names);
  } catch {
    throw new TypeError(`cannot read '${text}': check its parentheses`);
  }
  for (const part of partsOf(term)) {
    if (part.kind === 'width' && part.slot === undefined) throw new TypeError('width takes a variable');
    if (part.kind !== 'operation') continue;
    const { op, operands, to } = part;
    const { evaluator, effects } = OPCODES[op];
    if (!evaluator || effects !== Effect.none || UNMATCHED.includes(op))
      throw new TypeError(`a rule cannot have ${Op[op]}: write a pass`);
    if (!takes(op, operands.length)) throw new TypeError(`${Op[op]} does not take ${operands.length} operands`);
    if (typeof to === 'string' && !['int', 'uint', 'wide', ...SCALARS.map(({ name }) => name)].includes(to))
      throw new TypeError(`'${to}' is neither a scalar type nor a variable`);
  }
  return term;
}

/** The operations on composites, whose shape a term cannot state. */
const UNMATCHED = [Op.construct, Op.extract, Op.swizzle];

/** Reads a replacement or a condition, which may use only the variables in `names`. */
function readExpression(text: string, names: readonly string[]): Term {
  const all = [...names];
  const term = readTerm(text, all);
  if (all.length > names.length)
    throw new TypeError(`'${all[names.length]}' in ${text} is none of ${names.join(', ')}`);
  if (partsOf(term).some((part) => 'tests' in part && part.tests.length > 0))
    throw new TypeError(`only the pattern can name a condition, and '${text}' cannot`);
  return term;
}

function checkPattern(pattern: Term, conditions: readonly string[]): void {
  for (const part of partsOf(pattern)) {
    if (part.kind === 'width' || (part.kind === 'operation' && part.to !== undefined))
      throw new TypeError('width and <type> cannot stand in a pattern: use a condition such as isFloat or is32');
    const stray = 'tests' in part ? part.tests.find((name) => !conditions.includes(name)) : undefined;
    if (stray !== undefined) throw unknownName(`there is no condition '${stray}'`, stray, conditions);
  }
}

function partsOf(term: Term): Term[] {
  return term.kind === 'operation' ? [term, ...term.operands.flatMap(partsOf)] : [term];
}

/** Whether an operation takes that many operands. The opcode table does not count them, so this tries some types. */
function takes(op: Op, count: number): boolean {
  const samples = [F32, U32, I32, BOOL, ...[2, 3, 4].map((length) => vectorOf(F32, length)), matrixOf(F32, 2, 2)];
  samples.push(vectorOf(BOOL, 2));
  const { result } = OPCODES[op];
  const fitsAfter = (types: Type[]): boolean => {
    if (types.length < count) return samples.some((type) => fitsAfter([...types, type]));
    try {
      return accepts(op, types, result?.(types.map(typed), 0));
    } catch {
      return false;
    }
  };
  return result ? count > 0 && count <= 4 && fitsAfter([]) : count === 1;
}

const typed = (type: Type): Typed => ({ type });

function accepts(op: Op, operands: readonly Type[], result: Type | undefined): boolean {
  return result !== undefined && OPCODES[op].accepts(operands, result, 0);
}

/** Builds only the types of a term, and throws for an operation that does not take its operands. */
const TYPES: Maker<Typed> = {
  number: typed,
  emit(op, type, args) {
    const operands = args.map((arg) => arg.type);
    if (accepts(op, operands, type)) return { type };
    throw new TypeError(`there is no ${Op[op]}(${operands.map((one) => typeName(one)).join(', ')})`);
  },
};

/** Throws an error that starts with `failure` unless a term can be built from `bindings`, and has the type `expected`. */
function checkTerm(term: Term, bindings: readonly Typed[], expected: Type, failure: () => string): void {
  try {
    const { type } = buildTerm(TYPES, term, bindings, expected);
    if (type !== expected) throw new TypeError(`it gives ${typeName(type)}`);
  } catch (error) {
    const reason = error instanceof Error ? error.message : error;
    const hint = 'A condition such as isFloat or isScalar restricts a rule to the types that suit it';
    throw new ExtensionError(`${failure()}: ${reason}. ${hint}`);
  }
}

function checkCondition(term: Term, bindings: readonly Typed[], who: string): void {
  checkTerm(term, bindings, BOOL, () => `${who} does not fit ${bindings.map(({ type }) => typeName(type)).join(', ')}`);
}
