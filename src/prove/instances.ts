/** A rule at each choice of types that it fits, as IR. The rules' tests and the prover both start from this. */
import { Builder } from '../ir/builder.js';
import { endOf } from '../ir/cursor.js';
import { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { typeName } from '../ir/type-name.js';
import { componentCount, isScalarOrVector, scalarOf, withScalar } from '../ir/type-queries.js';
import { BOOL, F32, I32, matrixOf, SCALARS, type ScalarType, type Type, U32, VOID, vectorOf } from '../ir/types.js';
import { HINTS, MEANINGS, TYPE_TESTS } from '../opt/rules/predicates.js';
import type { Rule } from '../opt/rules/rule.js';
import { buildTerm, type Operation, parseTerm, type Term } from '../opt/rules/term.js';

export interface Instance {
  readonly module: Module;
  /** Parameters, by slot, with the rule's names. */
  readonly variables: readonly Inst[];
  /** Those of the variables that only match constants. */
  readonly constants: ReadonlySet<Inst>;
  readonly before: Inst;
  /** Bools or vectors of them. The rule only fires where all are defined, and true in every component. */
  readonly assumptions: readonly Inst[];
  readonly after: Inst;
  /** Each condition that the pattern names, with the type of the components that it tests. */
  readonly tested: readonly (readonly [name: string, type: ScalarType])[];
}

/** A pattern with a type on each node. */
interface Typing {
  readonly term: Term;
  readonly type: Type;
  readonly operands: readonly Typing[];
}

/** The types of the variables met so far, by slot. */
type Slots = readonly (Type | undefined)[];

const takesMatrices = (op: Op): boolean => hasTrait(op, Trait.matrix);

/** Patterns spell an integer by its signed reading, so that -1 is all ones. */
function canHold({ class: kind, bits }: ScalarType, n: number): boolean {
  if (kind === 'bool') return n === 0 || n === 1;
  return (
    kind === 'float' || (Number.isInteger(n) && !Object.is(n, -0) && n >= -(2 ** (bits - 1)) && n < 2 ** (bits - 1))
  );
}

function passes(term: Term, type: Type): boolean {
  if (term.kind === 'number') return isScalarOrVector(type) && canHold(type.scalar, term.value);
  const components = isScalarOrVector(type) ? type.length : 0;
  return term.kind !== 'width' && term.tests.every((name) => TYPE_TESTS[name]?.(scalarOf(type), components) ?? true);
}

/** The types worth trying for the operand after `earlier`. */
function nextTypes({ op }: Operation, earlier: readonly Typing[], all: readonly Type[]): readonly Type[] {
  if (takesMatrices(op)) return all;
  const model = earlier[op === Op.select ? 1 : 0]?.type;
  if (!model) return all.filter(isScalarOrVector);
  return op === Op.ldexp
    ? [withScalar(model, I32)]
    : [...new Set([model, scalarOf(model), U32, withScalar(model, U32)])];
}

function* typings(
  term: Term,
  allowed: readonly Type[],
  slots: Slots,
  all: readonly Type[],
): Generator<[Typing, Slots]> {
  if (term.kind !== 'operation') {
    const slot = term.kind === 'variable' ? term.slot : slots.length;
    for (const type of allowed) {
      if (!passes(term, type) || (slots[slot] ?? type) !== type) continue;
      yield [{ term, type, operands: [] }, term.kind === 'variable' ? slots.toSpliced(slot, 1, type) : slots];
    }
    return;
  }
  function* from(operation: Operation, operands: Typing[], known: Slots): Generator<[Typing, Slots]> {
    const next = operation.operands[operands.length];
    if (next) {
      for (const [operand, more] of typings(next, nextTypes(operation, operands, all), known, all))
        yield* from(operation, [...operands, operand], more);
      return;
    }
    const types = operands.map(({ type }) => type);
    for (const type of allowed) {
      const changesNothing = (operation.op === Op.convert || operation.op === Op.bitcast) && type === types[0];
      // The engine matches a bitcast only if it keeps the number of components.
      const movesComponents =
        operation.op === Op.bitcast && isScalarOrVector(type) && componentCount(type) !== componentCount(types[0]);
      if (passes(term, type) && !changesNothing && !movesComponents && OPCODES[operation.op].accepts(types, type, 0))
        yield [{ term, type, operands }, known];
    }
  }
  yield* from(term, [], slots);
}

function instance(rule: Rule, names: string[], typing: Typing, slots: Slots): Instance {
  const module = new Module();
  const { body } = module.addFunction('rule', VOID);
  const builder = new Builder(module, endOf(body));
  const variables = names.map((name, slot) => module.addParam(body, slots[slot] as Type, name));
  const constants = new Set<Inst>();
  const assumptions: Inst[] = [];
  const tested: [string, ScalarType][] = [];
  const build = ({ term, type, operands }: Typing): Inst => {
    if (term.kind === 'number' || term.kind === 'width') return buildTerm(builder, term, variables, type);
    const value = term.kind === 'variable' ? variables[term.slot] : builder.emit(term.op, type, operands.map(build));
    if (term.kind === 'variable' && term.constant) constants.add(value);
    for (const name of term.tests) {
      const own = rule.conditions?.[name];
      const meaning = own ? own.meaning : MEANINGS[name];
      tested.push([name, scalarOf(type)]);
      if (meaning) assumptions.push(buildTerm(builder, parseTerm(meaning, []), [value], type));
      else if (!own && !TYPE_TESTS[name] && !HINTS[name]) throw new Error(`there is no predicate ${name}`);
    }
    return value;
  };
  const before = build(typing);
  if (rule.where) assumptions.push(buildTerm(builder, parseTerm(rule.where, names), variables, BOOL));
  const after = buildTerm(builder, parseTerm(rule.replacement, names), variables, before.type);
  if (names.length > variables.length) throw new Error(`${names.at(-1)} is not in the pattern ${rule.pattern}`);
  const misfit = (what: string): never => {
    const bound = variables.map(({ name, type }) => `${name}: ${typeName(type)}`).join(', ');
    throw new Error(`the pattern also matches ${bound}, where ${what}`);
  };
  for (let inst = body.first; inst; inst = inst.next) {
    const types = inst.args.map(({ type }) => type);
    if (!OPCODES[inst.op].accepts(types, inst.type, 0))
      misfit(`there is no ${Op[inst.op]}(${types.map((type) => typeName(type)).join(', ')})`);
  }
  if (after.type !== before.type) misfit(`the replacement gives ${typeName(after.type)}`);
  if (assumptions.some(({ type }) => type.scalar !== BOOL)) misfit('a condition gives no bool');
  return { module, variables, constants, before, assumptions, after, tested };
}

/**
 * Every instance whose values are scalars, or with a `length` of 2 to 4 those that have vectors or matrices of that size.
 * With `'any'`, the vectors of one instance may differ in length, as `a` and `b` may in `(and (all a) (all b))`.
 */
export function instancesOf(
  rule: Rule,
  length: number | 'any' = 1,
  scalars: readonly ScalarType[] = SCALARS,
): Instance[] {
  const names: string[] = [];
  const pattern = parseTerm(rule.pattern, names);
  const sizes = [2, 3, 4].filter((size) => length === 'any' || size === length);
  const shaped = sizes.flatMap((size) => [
    ...scalars.map((scalar) => vectorOf(scalar, size)),
    matrixOf(F32, size, size),
  ]);
  const all = [...scalars, ...shaped];
  const isShaped = ({ type, operands }: Typing): boolean => type.kind !== 'scalar' || operands.some(isShaped);
  return [...typings(pattern, all, [], all)]
    .filter(([typing]) => length === 1 || isShaped(typing))
    .map(([typing, slots]) => instance(rule, [...names], typing, slots));
}
