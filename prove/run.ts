/** `npm run prove`: puts every rule and every integer lowering to Z3. `docs/internals/proofs.md` says what that shows. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { RULES } from '../src/opt/rules/index.js';
import { ruleText } from '../src/opt/rules/rule.js';
import { ruleSubject, specialsSubject } from '../src/prove/rules.js';
import { type Answer, answers, loadSolver } from '../src/prove/smt/node-solver.js';
import { solve } from '../src/prove/solve.js';
import { examine, type Finding, FULL, type Plan, type Subject, type Verdict } from '../src/prove/subject.js';
import { widthLowerings, wordLowerings } from './lowerings.js';
import { PURE_OPCODES, testIdentities, testMeaning } from './meanings.js';
import { FALSE_LOWERINGS, FALSE_ON_SPECIALS, FALSE_RULES, IDLE_SUBJECTS } from './planted.js';

const SLICE: Plan = { limit: 2e5, solves: 'one', rows: 32, rowsIfOpen: 0 };

/** The share of the exact rules that must be proved at every type. */
const BAR = 0.9;

const program = new Command('prove')
  .argument('[filter]', 'only the rules and lowerings whose text contains this, with a line for each type')
  .option('--slice', 'try every type on values, but give the solver one type of each rule and little effort')
  .option('--cache <file>', "keep the solver's answers here, so that the next run asks only what has changed")
  .parse();
const [filter] = program.args;
const { slice, cache } = program.opts<{ slice?: boolean; cache?: string }>();
const plan = slice ? SLICE : FULL;

const WORDS: Record<Verdict['kind'], string> = {
  proved: 'proved',
  open: slice ? 'tried' : 'timed out and tried',
  refuted: 'refuted',
  empty: 'never applies',
  unchecked: 'unchecked',
};

function fail(problem: string): void {
  console.log(`FAIL ${problem}`);
  process.exitCode = 1;
}

function testMeanings(): void {
  const faults = PURE_OPCODES.flatMap((op) => testMeaning(op, slice ? 4 : 100) ?? []);
  for (const fault of [...faults, ...testIdentities(slice ? 200 : 5000)]) fail(fault);
  console.log(
    `${PURE_OPCODES.length} opcodes: ${PURE_OPCODES.length - faults.length} meanings agree with the evaluator`,
  );
}

/** The solver and the trials must each find every fault without the other. */
function refutePlanted(): void {
  const subjects = [...FALSE_RULES, ...FALSE_ON_SPECIALS, ...(slice ? [] : FALSE_LOWERINGS)];
  let refuted = 0;
  for (const subject of subjects) {
    if (!subject.claims().some((claim) => solve(claim, FULL.limit).kind === 'refuted'))
      fail(`the solver missed the planted ${subject.name}`);
    else if (examine(subject, { ...FULL, solves: 'none' }).kind !== 'refuted')
      fail(`the trials missed the planted ${subject.name}`);
    else refuted++;
  }
  for (const [subject, kind] of IDLE_SUBJECTS)
    if (examine(subject, SLICE).kind !== kind) fail(`the planted ${subject.name} should be '${WORDS[kind]}'`);
  console.log(`${subjects.length} planted faults: ${refuted} refuted`);
}

function explain([types, verdict]: Finding['verdicts'][number]): string {
  if (verdict.kind === 'proved') return `${types}: proved by ${verdict.method.name}`;
  if (verdict.kind === 'refuted') return `${types}: ${verdict.counterexample}`;
  return `${types}: ${verdict.kind === 'unchecked' ? verdict.reason : WORDS[verdict.kind]}`;
}

function report({ name }: Subject, { kind, verdicts }: Finding): void {
  const heading = `${WORDS[kind]}: ${name}`;
  const worst = verdicts.filter(([, verdict]) => verdict.kind === kind);
  const lines = (list: Finding['verdicts']): string => [heading, ...new Set(list.map(explain))].join('\n  ');
  if (kind !== 'proved' && kind !== 'open') fail(lines(worst));
  else if (filter) console.log(lines(verdicts));
  else if (kind === 'open' && !slice)
    console.log(`${heading} at ${[...new Set(worst.map(([types]) => types))].join(', ')}`);
}

function summary(findings: readonly Finding[]): string {
  const verdicts = findings.flatMap((finding) => finding.verdicts.map(([, verdict]) => verdict));
  const count = (list: readonly { kind: string }[], kind: string): number =>
    list.filter((each) => each.kind === kind).length;
  const rests = (verdict: Verdict): boolean => verdict.kind === 'proved' && verdict.usesIdentities;
  const parts = [
    ...Object.entries(WORDS).map(([kind, words]) => `${count(findings, kind)} ${words}`),
    `${findings.filter((finding) => finding.verdicts.some(([, verdict]) => rests(verdict))).length} with the identities`,
  ];
  const claims = `${count(verdicts, 'proved')} of ${verdicts.length - count(verdicts, 'empty')} claims proved`;
  return `${parts.filter((part) => !part.startsWith('0 ')).join(', ')} (${claims})`;
}

function examineAll(title: string, subjects: readonly Subject[], solves = plan.solves): Finding[] {
  const findings = subjects
    .filter(({ name }) => name.includes(filter ?? ''))
    .map((subject) => {
      const finding = examine(subject, { ...plan, solves });
      report(subject, finding);
      return finding;
    });
  if (findings.length > 0) console.log(`${findings.length} ${title}: ${summary(findings)}`);
  if (cache) writeFileSync(cache, JSON.stringify([...answers]));
  return findings;
}

await loadSolver();
if (cache && existsSync(cache))
  for (const [query, answer] of JSON.parse(readFileSync(cache, 'utf8')) as [string, Answer][])
    answers.set(query, answer);

if (!filter) {
  testMeanings();
  refutePlanted();
}
const exact = examineAll('exact rules', RULES.filter((rule) => rule.exact).map(ruleSubject));
const specials = examineAll(
  'rules on NaNs, infinities and zeros',
  RULES.filter((rule) => ruleText(rule).includes(filter ?? ''))
    .map(specialsSubject)
    .filter(({ claims }) => claims().length > 0),
);
const others = [
  examineAll('inexact rules', RULES.filter((rule) => !rule.exact).map(ruleSubject)),
  examineAll('lowerings of 32-bit operations', wordLowerings()),
  examineAll('lowerings of other widths', widthLowerings(), slice ? 'none' : 'all'),
];
if (filter && [exact, specials, ...others].flat().length === 0) fail(`no rule or lowering contains '${filter}'`);
if (!filter && !slice && exact.filter(({ kind }) => kind === 'proved').length < BAR * exact.length)
  fail(`fewer than ${BAR * 100}% of the exact rules are proved`);
if (!slice && specials.some(({ kind }) => kind === 'open'))
  fail('a rule is not proved to keep NaNs, infinities and the signs of zeros');
