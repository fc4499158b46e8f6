/** Tests what the proofs rest on against the opcode table: each meaning, each domain, and each identity. */
import { scalarsOf } from '../src/cpu/scalars.js';
import type { Inst } from '../src/ir/nodes.js';
import { Op } from '../src/ir/op.js';
import { evaluate, hasTrait, isDefined, OPCODES } from '../src/ir/opcodes/table.js';
import { Trait } from '../src/ir/opcodes/traits.js';
import { packSwizzle } from '../src/ir/swizzle.js';
import { typeName } from '../src/ir/type-name.js';
import { isScalarOrVector, scalarOf, withScalar } from '../src/ir/type-queries.js';
import { BOOL, F16, F32, F64, I32, matrixOf, SCALARS, type Type, U32, vectorOf } from '../src/ir/types.js';
import { isFiniteValue, type Value } from '../src/ir/values.js';
import { builder, constant, copy, input, isFloat, show, term } from '../src/prove/claim.js';
import { BITS } from '../src/prove/smt/bits.js';
import { Encoder } from '../src/prove/smt/encode.js';
import { EXTENDED, realOf, sameClass } from '../src/prove/smt/extended.js';
import { IDENTITIES, type Identity, TRANSCENDENTALS } from '../src/prove/smt/identities.js';
import { ask, TACTICS } from '../src/prove/smt/node-solver.js';
import { HALVES, NUMBERS, real } from '../src/prove/smt/numbers.js';
import { all, type Theory } from '../src/prove/smt/theory.js';
import { seeded, showInputs, tryOn } from '../src/prove/trial.js';

const TYPES: readonly Type[] = [
  ...SCALARS,
  ...SCALARS.flatMap((scalar) => [2, 3, 4].map((length) => vectorOf(scalar, length))),
  ...[F16, F32, F64].flatMap((scalar) => [matrixOf(scalar, 2, 2), matrixOf(scalar, 3, 3), matrixOf(scalar, 2, 3)]),
];

const takesMatrices = (op: Op): boolean => hasTrait(op, Trait.matrix);

function* combinations<T>(lists: readonly (readonly T[])[]): Generator<T[]> {
  if (lists.length === 0) yield [];
  else
    for (const rest of combinations(lists.slice(0, -1)))
      for (const last of lists[lists.length - 1]) yield [...rest, last];
}

/** The operation on inputs, at each signature that the table accepts of those that can be made from `first`. */
export function formsOf(op: Op, first: Type): Inst[] {
  const { accepts, result, componentwise } = OPCODES[op];
  const scalar = scalarOf(first);
  if (!isScalarOrVector(first) && !takesMatrices(op) && op !== Op.extract) return [];
  if (takesMatrices(op) && scalar.class !== 'float') return [];
  const related = isScalarOrVector(first)
    ? [withScalar(first, U32), withScalar(first, I32)]
    : [vectorOf(scalar, first.kind === 'matrix' ? first.length : 1)];
  const others = [...new Set([first, scalar, U32, ...related, ...(op === Op.matMul ? [matrixOf(scalar, 2, 2)] : [])])];
  const lists =
    op === Op.select
      ? [BOOL, withScalar(first, BOOL)].map((condition) => [condition, first, first])
      : [0, 1, 2, 3].flatMap((more) => [...combinations([[first], ...new Array<Type[]>(more).fill(others)])]);
  const imm = op === Op.swizzle ? packSwizzle([1, 0, 1, 1]) : 0;
  return lists.flatMap((types) => {
    // The signatures take for granted that no operand is missing.
    if (types.length < 2 && (op === Op.extract || op === Op.matMul || op === Op.outerProduct)) return [];
    const args = types.map((type, i) => input(type, 'abcd'[i]));
    const candidates =
      result && componentwise ? [result(args, imm)] : op === Op.construct ? TYPES.filter(isScalarOrVector) : TYPES;
    return candidates.filter((type) => accepts(types, type, imm)).map((type) => builder.emit(op, type, args, imm));
  });
}

export function formName({ op, args, type }: Inst): string {
  return `${Op[op]}(${args.map((arg) => typeName(arg.type)).join(', ')}): ${typeName(type)}`;
}

function isNear(term: string, x: number, type: Type): string {
  const error = Math.max(1, Math.abs(x)) * (type.scalar === F64 ? 2 ** -40 : 2 ** -22);
  return `(<= (abs (- ${term} ${real(x)})) ${real(error)})`;
}

function agreementWithSpecials(encoder: Encoder, inst: Inst, expected: Value): string {
  const [actual, wanted] = [inst, constant(inst.type, expected)].map((value) => encoder.components(value));
  const agrees = (x: number, i: number): string[] => [
    sameClass(actual[i], wanted[i]),
    Number.isFinite(x) ? isNear(realOf(actual[i]), x, inst.type) : 'true',
  ];
  return all((scalarsOf(expected) as number[]).flatMap(agrees));
}

/** That the solver can give what the evaluator gives. Only the unknown functions leave it any choice. */
function agreement(encoder: Encoder, theory: Theory, form: Inst, row: Value[], pinned: boolean): string {
  const constants = form.args.map(({ type }, i) => constant(type, row[i]));
  const inst = copy(form, pinned ? constants.map((value) => encoder.pin(value)) : constants);
  if (theory.hasSpecials && isFloat(form)) return agreementWithSpecials(encoder, inst, evaluate(form, row));
  if (!isDefined(form, row)) return `(not ${encoder.inDomain(inst)})`;
  if (TRANSCENDENTALS.includes(form.op)) return encoder.inDomain(inst);
  const expected = evaluate(form, row);
  if (theory.hasBits || scalarOf(form.type).class !== 'float')
    return `(and ${encoder.inDomain(inst)} ${encoder.same(inst, constant(form.type, expected))})`;
  // Only a division by zero gives no real number from operands of this size.
  if (!isFiniteValue(expected)) return `(not ${encoder.inDomain(inst)})`;
  const near = (scalarsOf(expected) as number[]).map((x, i) => isNear(encoder.components(inst)[i], x, form.type));
  return all([encoder.inDomain(inst), ...near]);
}

type Case = readonly [form: Inst, row: Value[], pinned: boolean];

/** All the cases are one query. Only if that fails are they halved, to find one to blame. */
function disagreement(theory: Theory, cases: readonly Case[]): string | undefined {
  const encoder = new Encoder(theory, { isForgetful: true });
  for (const [form, row, pinned] of cases) encoder.script.assume(agreement(encoder, theory, form, row, pinned));
  const script = String(encoder.script);
  // Costly functions may take square roots, whose values only one tactic can write down.
  const { op } = cases[0][0];
  const isCostlyFunction = hasTrait(op, Trait.costly) && !hasTrait(op, Trait.division) && op !== Op.smoothstep;
  const takesRoots = theory.hasSpecials ? op === Op.sqrt : isCostlyFunction;
  const tactic = theory.hasBits ? TACTICS.eager : takesRoots ? TACTICS.polynomial : TACTICS.lazy;
  const answer = ask({ script, tactic, limit: 3e6, wanted: [] });
  if (typeof answer !== 'string') return undefined;
  if (cases.length > 1) {
    const half = cases.length >> 1;
    return disagreement(theory, cases.slice(0, half)) ?? disagreement(theory, cases.slice(half));
  }
  const [[form, row]] = cases;
  const expected = isDefined(form, row) ? show(evaluate(form, row)) : 'undefined';
  return `${formName(form)} at ${showInputs(form.args, row)} is ${expected}, but Z3 says ${answer} to that as ${theory.hasBits ? 'bits' : 'numbers'}`;
}

/** The opcodes that compute with numbers. The prover has no type for addresses, and no rule is about them. */
export const PURE_OPCODES: readonly Op[] = OPCODES.flatMap(({ evaluator }, op) =>
  evaluator && op !== Op.castAddress ? [op] : [],
);

/** Every scalar form of a component-by-component operation, and a few of its vector forms. */
function telling(op: Op): Inst[] {
  const isPlain = (type: Type): boolean =>
    type.kind === 'scalar' || type === vectorOf(F32, 2) || type === vectorOf(I32, 3);
  return TYPES.filter((type) => !OPCODES[op].componentwise || isPlain(type)).flatMap((type) => formsOf(op, type));
}

function findFault(op: Op, count: number): string | undefined {
  const forms = telling(op);
  if (forms.length === 0) return `${Op[op]} was not tried at any type`;
  // Reals have no width, and rounding to a narrow float would only be taken for a fault.
  const isWide = (form: Inst): boolean =>
    [form, ...form.args].every(({ type }) => scalarOf(type).class !== 'float' || type.scalar === F64);
  for (const [theory, chosen] of [
    [BITS, forms],
    [NUMBERS, op === Op.quantizeToF16 ? [] : forms.filter(isWide)],
    [EXTENDED, op in EXTENDED.floats.meanings ? forms.filter(isWide) : []],
    [HALVES, op === Op.mulHigh ? forms : []],
  ] as const) {
    const share = (OPCODES[op].componentwise ? count : count / 4) / chosen.length;
    const floats = { overReals: !theory.hasBits, withSpecials: theory.hasSpecials };
    const cases = chosen
      .filter((_, i) => Math.floor(i * share) < Math.floor((i + 1) * share) || i === 0)
      .flatMap((form, seed) =>
        [...seeded(form.args, Math.ceil(share), floats, seed)].map((row, i): Case => [form, row, (i + seed) % 2 === 0]),
      );
    const fault = cases.length > 0 && disagreement(theory, cases);
    if (fault) return fault;
  }
  return undefined;
}

/** Tries an opcode on about `count` rows in each theory, shared among its forms. Gives what went wrong, if anything. */
export function testMeaning(op: Op, count: number): string | undefined {
  try {
    return findFault(op, count);
  } catch (error) {
    return (error as Error).message;
  }
}

function testIdentity({ of, says }: Identity, count: number): string | undefined {
  const inputs = [input(F64, 'x'), input(F64, 'y')];
  const [before, after = constant(BOOL, true)] = [says(term(inputs[0]), term(inputs[1]))]
    .flat()
    .map(({ inst }) => inst);
  const held = tryOn(
    { inputs, conditions: [], before, after, overReals: true },
    seeded(inputs, count, { overReals: true }),
  );
  if (typeof held === 'number' && held > 0) return undefined;
  return `an identity of ${Op[of]} fails: ${held || 'it is never defined'}`;
}

export function testIdentities(count: number): string[] {
  return IDENTITIES.flatMap((identity) => testIdentity(identity, count) ?? []);
}
