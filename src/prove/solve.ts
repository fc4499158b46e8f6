/** The ways to put a claim to Z3. Each asks for a counterexample, and it is a proof if there is none. */
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { componentCount } from '../ir/type-queries.js';
import type { Value } from '../ir/values.js';
import { splitsOf } from './cases.js';
import { type Claim, isFloat, toleranceOf, valuesIn } from './claim.js';
import { BITS } from './smt/bits.js';
import { Encoder } from './smt/encode.js';
import { EXTENDED, sameClass } from './smt/extended.js';
import { TRANSCENDENTALS } from './smt/identities.js';
import { type Answer, ask, TACTICS } from './smt/node-solver.js';
import { HALVES, NotReal, NUMBERS, real } from './smt/numbers.js';
import { all, type Theory } from './smt/theory.js';
import { checker, showInputs } from './trial.js';

export type Solution =
  | { readonly kind: 'proved'; readonly method: Method; readonly usesIdentities: boolean }
  | { readonly kind: 'refuted'; readonly counterexample: string }
  /** Z3 reached its limit. */
  | { readonly kind: 'open' };

export interface Method {
  readonly name: string;
  readonly suits: (claim: Claim) => boolean;
  /** Gives undefined if it cannot tell, but another method may. */
  readonly attempt: (this: Method, claim: Claim, limit: number) => Solution | undefined;
}

/** Declares the inputs and assumes all that the claim may. Gives the terms to look up in a model. */
function premise(encoder: Encoder, { inputs, conditions, before }: Claim): string[] {
  const wanted = inputs.flatMap((input) => encoder.declare(input));
  encoder.script.assume(encoder.defined(before));
  for (const condition of conditions) {
    try {
      encoder.script.assume(encoder.holds(condition));
    } catch (error) {
      // To assume less is safe, and every real is finite.
      if (!(error instanceof NotReal)) throw error;
      encoder.script.isLoose = true;
    }
  }
  return wanted;
}

function inputsFrom(encoder: Encoder, { inputs }: Claim, model: Exclude<Answer, string>): Value[] {
  const rest = [...model];
  return inputs.map((input) => encoder.read(input, rest));
}

/** Inputs of which the claim says something. */
export function findInputs(claim: Claim, limit: number, hidesCircuits = false): Value[] | 'unsat' | 'unknown' {
  const encoder = new Encoder(BITS, { hidesCircuits });
  const wanted = premise(encoder, claim);
  const answer = ask({ script: String(encoder.script), tactic: TACTICS.eager, limit, wanted });
  return typeof answer === 'string' ? answer : inputsFrom(encoder, claim, answer);
}

/** A rule with a constant such as pi holds only as well as that is rounded. */
function near(encoder: Encoder, claim: Claim): string {
  const { before, after } = claim;
  if (!isFloat(before)) return encoder.same(before, after);
  const bound = (x: string): string => `(* ${real(toleranceOf(claim))} (ite (< (abs ${x}) 1.0) 1.0 (abs ${x})))`;
  return all(
    encoder.components(before).map((x, i) => `(<= (abs (- ${x} ${encoder.components(after)[i]})) ${bound(x)})`),
  );
}

function inOneClass(encoder: Encoder, { before, after }: Claim): string {
  if (!isFloat(before)) return encoder.same(before, after);
  return all(encoder.components(before).map((x, i) => sameClass(x, encoder.components(after)[i])));
}

interface Query {
  readonly theory: Theory;
  readonly tactic: string;
  /** Of the limit. */
  readonly share: number;
  readonly hidesCircuits?: boolean;
  /** What the sides must have in common, if not their values. */
  readonly agree?: (encoder: Encoder, claim: Claim) => string;
}

function direct({ theory, tactic, share, hidesCircuits, agree }: Query): Method['attempt'] {
  return function (claim, limit) {
    const encoder = new Encoder(theory, { hidesCircuits });
    const { script } = encoder;
    const wanted = premise(encoder, claim);
    const agrees = agree ? agree(encoder, claim) : encoder.same(claim.before, claim.after);
    script.assume(`(not (and ${encoder.defined(claim.after, claim.strict)} ${agrees}))`);
    if (isOverReals(claim)) encoder.assumeIdentities();
    const answer = ask({ script: String(script), tactic, limit: Math.ceil(limit * share), wanted });
    if (answer === 'unknown') return undefined;
    if (answer === 'unsat') return { kind: 'proved', method: this, usesIdentities: encoder.usesIdentities };
    const values = inputsFrom(encoder, claim, answer);
    const outcome = checker(claim)(values);
    if (typeof outcome === 'string') return { kind: 'refuted', counterexample: outcome };
    if (script.isLoose || (claim.overReals && agree !== near)) return undefined;
    // The evaluator is one target of many: it fuses `fma` one way, and it rounds where reals do not.
    return { kind: 'refuted', counterexample: `${showInputs(claim.inputs, values)}, though the evaluator hides it` };
  };
}

function byCases(this: Method, claim: Claim, limit: number): Solution | undefined {
  for (const { cases, rest } of splitsOf(claim)) {
    if (findInputs(rest, limit / 10, true) !== 'unsat') continue;
    let last: Method | undefined;
    for (const each of cases) {
      const solution = solve(each, limit / 2, [last ?? [], METHODS.filter((method) => method !== this)].flat());
      // The whole is no easier than a case of it.
      if (solution.kind !== 'proved') return solution;
      last = solution.method;
    }
    return { kind: 'proved', method: this, usesIdentities: false };
  }
  return undefined;
}

const PRODUCTS = [Op.mul, Op.div, Op.rem, Op.mod, Op.mulHigh];

const isExact = ({ overReals }: Claim): boolean => !overReals;
const isOverReals = ({ overReals, withSpecials }: Claim): boolean => !!overReals && !withSpecials;
const hasSpecials = ({ withSpecials }: Claim): boolean => !!withSpecials;

/** The finite values of these functions are known only from the identities, which the claim over the reals has. */
const isTranscendental = ({ before }: Claim): boolean =>
  valuesIn(before).some(({ op }) => TRANSCENDENTALS.includes(op));

/** Whole numbers know nothing of floats or of the words in a long, and gain only where there is a product. */
function isArithmetic({ before, after, conditions }: Claim): boolean {
  const values = valuesIn(before, after, ...conditions);
  const repacks = ({ op, type, args }: Inst): boolean =>
    op === Op.bitcast && componentCount(type) !== componentCount(args[0].type);
  return values.some(({ op }) => PRODUCTS.includes(op)) && !values.some((value) => isFloat(value) || repacks(value));
}

/** The cheap ones come first. */
export const METHODS: readonly Method[] = [
  {
    name: 'bits',
    suits: isExact,
    attempt: direct({ theory: BITS, tactic: TACTICS.eager, share: 1 / 20, hidesCircuits: true }),
  },
  { name: 'cases', suits: isExact, attempt: byCases },
  { name: 'integers', suits: isArithmetic, attempt: direct({ theory: NUMBERS, tactic: TACTICS.lazy, share: 1 / 10 }) },
  {
    name: 'halves',
    suits: (claim) => isArithmetic(claim) && claim.before.op === Op.mulHigh,
    attempt: direct({ theory: HALVES, tactic: TACTICS.lazy, share: 1 / 5 }),
  },
  { name: 'circuits', suits: isExact, attempt: direct({ theory: BITS, tactic: TACTICS.eager, share: 1 }) },
  { name: 'reals', suits: isOverReals, attempt: direct({ theory: NUMBERS, tactic: TACTICS.lazy, share: 1 / 50 }) },
  {
    name: 'polynomials',
    suits: isOverReals,
    attempt: direct({ theory: NUMBERS, tactic: TACTICS.polynomial, share: 1 / 10 }),
  },
  {
    name: 'error',
    suits: isOverReals,
    attempt: direct({ theory: NUMBERS, tactic: TACTICS.lazy, share: 1 / 50, agree: near }),
  },
  {
    name: 'extended reals',
    suits: hasSpecials,
    attempt: direct({ theory: EXTENDED, tactic: TACTICS.lazy, share: 1 / 5 }),
  },
  {
    name: 'extended polynomials',
    suits: hasSpecials,
    attempt: direct({ theory: EXTENDED, tactic: TACTICS.polynomial, share: 1 }),
  },
  {
    name: 'classes',
    suits: (claim) => hasSpecials(claim) && isTranscendental(claim),
    attempt: direct({ theory: EXTENDED, tactic: TACTICS.lazy, share: 1 / 5, agree: inOneClass }),
  },
];

export const QUICK_METHODS = METHODS.filter(({ name }) => ['bits', 'reals', 'extended reals'].includes(name));

/** By the first of the methods that can tell. */
export function solve(claim: Claim, limit: number, methods = METHODS): Solution {
  for (const method of new Set(methods)) {
    try {
      const solution = method.suits(claim) && method.attempt(claim, limit);
      if (solution) return solution;
    } catch (error) {
      if (!(error instanceof NotReal)) throw error;
    }
  }
  return { kind: 'open' };
}
