/** A rule or a lowering makes a claim for each of its types. This settles each, by the solver or else by trial. */
import { scalarOf } from '../ir/type-queries.js';
import { type Claim, sizeOf, typesOf, valuesIn } from './claim.js';
import { findInputs, METHODS, type Method, QUICK_METHODS, type Solution, solve } from './solve.js';
import { allSmall, seeded, tryOn } from './trial.js';

export interface Subject {
  readonly name: string;
  readonly claims: () => Claim[];
}

export interface Plan {
  /** The solver's limit for its longest attempt. */
  readonly limit: number;
  /** Which claims the solver gets. `one` is that at 32 bits, by the quick methods alone. */
  readonly solves: 'all' | 'one' | 'none';
  /** Seeded inputs for every claim. */
  readonly rows: number;
  /** Seeded inputs for a claim that stays open. Unless this is 0, that is tried on all small inputs too. */
  readonly rowsIfOpen: number;
}

export const FULL: Plan = { limit: 3e6, solves: 'all', rows: 200, rowsIfOpen: 50_000 };

export type Verdict =
  | Solution
  /** No input meets the conditions, so the claim says nothing. */
  | { readonly kind: 'empty' }
  /** Neither proved nor tried. */
  | { readonly kind: 'unchecked'; readonly reason: string };

export interface Finding {
  /** That of its worst claim. Empty claims count only if all are. */
  readonly kind: Verdict['kind'];
  readonly verdicts: readonly (readonly [types: string, Verdict])[];
}

interface Effort {
  readonly methods: readonly Method[];
  readonly limit: number;
}

const WORST_FIRST: readonly Verdict['kind'][] = ['refuted', 'unchecked', 'open', 'proved'];

/** For finding an input that meets the conditions. */
const SEARCH_ROWS = 1000;
const SEARCH_LIMIT = 3e6;

/** Every claim must be seen to hold of some input, or its proof might rest on conditions that nothing meets. */
function decide(claim: Claim, plan: Plan, effort: Effort): Verdict {
  const trial = (rows: number): number | string => tryOn(claim, seeded(claim.inputs, rows, claim));
  let outcome = trial(plan.rows) || trial(SEARCH_ROWS);
  if (outcome === 0) {
    const found = findInputs(claim, SEARCH_LIMIT);
    if (found === 'unsat') return { kind: 'empty' };
    if (found !== 'unknown') outcome = tryOn(claim, [found]);
  }
  if (outcome === 0) return { kind: 'unchecked', reason: 'no input was found that meets the conditions' };
  if (typeof outcome === 'string') return { kind: 'refuted', counterexample: outcome };

  const solution = solve(claim, effort.limit, effort.methods);
  if (solution.kind !== 'open' || plan.rowsIfOpen === 0) return solution;
  const trials = [seeded(claim.inputs, plan.rowsIfOpen, claim), allSmall(claim.inputs, claim.overReals)];
  const counterexample = trials.map((rows) => tryOn(claim, rows)).find((each) => typeof each === 'string');
  return counterexample ? { kind: 'refuted', counterexample } : solution;
}

/** The bits of each value. Claims of one family differ only in these. */
function widthsOf({ before }: Claim): number[] {
  return valuesIn(before).map(({ type }) => scalarOf(type).bits * sizeOf(type));
}

const familyOf = (claim: Claim): string => typesOf(claim).replace(/\d+/g, '');
const bulk = (claim: Claim): number => widthsOf(claim).reduce((a, b) => a + b);
const isAllWords = ({ before }: Claim): boolean => valuesIn(before).every(({ type }) => scalarOf(type).bits === 32);

/** What became of the narrower claims of its family says which method to start with, and whether to hope for much. */
function effortFor(claim: Claim, earlier: ReadonlyMap<Claim, Verdict>, limit: number): Effort {
  const widths = widthsOf(claim);
  const narrower = [...earlier]
    .filter(([other]) => familyOf(other) === familyOf(claim) && widthsOf(other).every((bits, i) => bits <= widths[i]))
    .map(([, verdict]) => verdict);
  const last = narrower.at(-1);
  return {
    methods: last?.kind === 'proved' ? [last.method, ...METHODS] : METHODS,
    limit: narrower.some(({ kind }) => kind === 'open') ? limit / 10 : limit,
  };
}

function decideAll(subject: Subject, plan: Plan): Map<Claim, Verdict> {
  const claims = subject.claims().toSorted((a, b) => bulk(a) - bulk(b));
  const one = plan.solves === 'one' && (claims.find(isAllWords) ?? claims[0]);
  const verdicts = new Map<Claim, Verdict>();
  for (const claim of claims) {
    const effort =
      plan.solves === 'all'
        ? effortFor(claim, verdicts, plan.limit)
        : { methods: claim === one ? QUICK_METHODS : [], limit: plan.limit };
    const verdict = decide(claim, plan, effort);
    verdicts.set(claim, verdict);
    if (verdict.kind === 'refuted') break;
  }
  return verdicts;
}

export function examine(subject: Subject, plan: Plan): Finding {
  try {
    const verdicts = [...decideAll(subject, plan)].map(([claim, verdict]) => [typesOf(claim), verdict] as const);
    const kind = WORST_FIRST.find((worst) => verdicts.some(([, verdict]) => verdict.kind === worst)) ?? 'empty';
    return { kind, verdicts };
  } catch (error) {
    return { kind: 'unchecked', verdicts: [['any type', { kind: 'unchecked', reason: (error as Error).message }]] };
  }
}
