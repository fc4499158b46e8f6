/** Runs one lowered operation over many operands, against its reference. */
import { alignUp } from '../../../src/ir/layout.js';
import { Op } from '../../../src/ir/op.js';
import type { Operation } from '../../../src/ir/opcodes/info.js';
import { OPCODES } from '../../../src/ir/opcodes/table.js';
import { componentCount, partCount, partType, scalarOf } from '../../../src/ir/type-queries.js';
import { F16, type ScalarType, type Type } from '../../../src/ir/types.js';
import { everyScalar, partsOf, type Scalar, type Value } from '../../../src/ir/values.js';
import { edgesOf, RandomOperands, valuesOf } from '../../../src/prove/operands.js';
import { kernelOf, operationOf, type Runner, rowType, Table, UNSET, WORKGROUP } from './kernel.js';
import { referenceOf } from './references.js';
import type { Trial } from './trials.js';

/** Whether the result is defined. The bits of a NaN are not, nor is its place between two bounds. */
function domainOf(operation: Operation, hasNans: boolean): (args: Value[]) => boolean {
  const { op, args } = operation;
  const isHalfTest = op === Op.ne && args[0].type.scalar === F16;
  if (op === Op.bitcast || /^pack.norm/.test(Op[op]) || (isHalfTest && !hasNans))
    return (row) => everyScalar(row, (x) => !Number.isNaN(x));
  return OPCODES[op].domain?.(operation) ?? (() => true);
}

/** What one case computes: a lane, if the operation goes lane by lane, and else a whole row. */
function caseOf(whole: Operation): { operation: Operation; lanes: number } {
  const types = [whole, ...whole.args].map(({ type }) => type);
  if (!OPCODES[whole.op].componentwise || types.some(({ kind }) => kind !== 'vector'))
    return { operation: whole, lanes: 1 };
  const [{ type }, ...args] = types.map((vector) => ({ type: scalarOf(vector) }));
  return { operation: { ...whole, type, args }, lanes: componentCount(whole.type) };
}

/** Makes values of a type from their scalars. Each takes the place of the one before. */
function maker(type: Type, next: (scalar: ScalarType) => Scalar): () => Value {
  if (type.kind === 'scalar') return () => next(type);
  return together(Array.from({ length: partCount(type) }, (_, i) => maker(partType(type, i), next)));
}

function together(makers: readonly (() => Value)[]): () => Value[] {
  const parts: Value[] = [];
  return () => {
    for (let i = 0; i < makers.length; i++) parts[i] = makers[i]();
    return parts;
  };
}

/** The operands that count bits, and the values that are worth trying for them. */
function countsOf({ op, args }: Operation, index: number): number[] | undefined {
  const { bits } = scalarOf(args[0].type);
  if (op === Op.ldexp && index === 1)
    return [-(2 ** 31), -2100, -1074, -1022, -277, -149, -126, -24, -14, -1, 0, 1, 15, 16, 127, 128, 1023, 1024];
  const first = op === Op.bitfieldInsert ? 2 : [Op.bitfieldExtract, Op.shl, Op.shr].includes(op) ? 1 : Infinity;
  return index >= first ? Array.from({ length: bits + 1 }, (_, count) => count) : undefined;
}

/** Each operand's values. */
type Choices = readonly (readonly Value[])[];

const combinationsOf = (choices: Choices): number => choices.reduce((product, { length }) => product * length, 1);

function edgeChoices(operation: Operation): Choices {
  return operation.args.map(({ type }, i) =>
    (countsOf(operation, i) ?? edgesOf(scalarOf(type))).map((edge) => maker(type, () => edge)()),
  );
}

/** All operands that there are, if they are few. */
function allChoices(operation: Operation, most: number): Choices | undefined {
  const choices = operation.args.map(({ type }, i) =>
    type.kind === 'scalar' ? (countsOf(operation, i) ?? valuesOf(type, most)) : undefined,
  );
  return choices.every((values) => values !== undefined) && combinationsOf(choices) <= most ? choices : undefined;
}

function combination(choices: Choices, index: number): Value[] {
  let rest = index;
  return choices.map((values) => {
    const value = values[rest % values.length];
    rest = Math.floor(rest / values.length);
    return value;
  });
}

/** In one case of four the operands nearly cancel. */
function randomCases(operation: Operation, isTame: boolean): () => Value[] {
  const { op, args } = operation;
  const random = new RandomOperands(op);
  const draw = together(
    args.map(({ type }, i) => {
      const counts = countsOf(operation, i);
      if (counts) return maker(type, () => counts[random.below(counts.length)]);
      return maker(type, isTame ? (scalar) => random.tame(scalar) : (scalar) => random.any(scalar));
    }),
  );
  if (isTame || args[1]?.type !== args[0].type || countsOf(operation, 1)) return draw;
  const scalar = scalarOf(args[0].type);
  const near = (x: Value): Value => (typeof x === 'object' ? x.map(near) : random.near(x, scalar));
  return () => {
    const operands = draw();
    if (random.below(4) > 0) return operands;
    if (op === Op.fma) operands[2] = near(-(operands[0] as number) * (operands[1] as number));
    else operands[1] = near(operands[0]);
    return operands;
  };
}

function agrees(actual: Value, expected: Value, tolerance = 0): boolean {
  if (typeof expected === 'object') return expected.every((part, i) => agrees(partsOf(actual)[i], part, tolerance));
  if (!tolerance) return Object.is(actual, expected);
  return Math.abs(Number(actual) - Number(expected)) <= tolerance * Math.max(1, Number(expected) ** 2);
}

const show = (value: Value): string =>
  typeof value === 'object' ? `(${value.map(show).join(', ')})` : Object.is(value, -0) ? '-0' : `${value}`;

export interface Sample {
  /** So many combinations of edge values, evenly spread if there are more. */
  readonly edges: number;
  /** So many random operands, of which a vector may hold several. If there are no more than that in all, each is tried once instead. */
  readonly randoms: number;
  /** WGSL may take it that there are no NaNs, so without `hasNans` they are not compared as the target's own floats. */
  readonly hasNans?: boolean;
}

/** Tries operands that are in the operation's domain. Gives the first few faults. */
export async function tryLowering(trial: Trial, sample: Sample, run: Runner): Promise<string[]> {
  const { edges, randoms, hasNans = true } = sample;
  const whole = operationOf(trial);
  const { operation, lanes } = caseOf(whole);
  const [evaluate, isInDomain] = [referenceOf(operation), domainOf(operation, hasNans)];
  const all = allChoices(operation, randoms);
  const choices = all ?? edgeChoices(operation);
  const combinations = trial.tolerance ? 0 : combinationsOf(choices);
  const listed = all ? combinations : Math.min(combinations, edges);
  const drawn = all ? 0 : randoms / (OPCODES[whole.op].componentwise ? componentCount(whole.type) : 1);
  const count = alignUp(Math.ceil(listed / lanes + drawn), WORKGROUP);
  const [rows, expected] = [rowType(trial), whole.type].map((type) => new Table(type, count, lanes));
  const draw = randomCases(operation, Boolean(trial.tolerance));
  for (let i = 0; i < count * lanes; i++) {
    let operands = i < listed ? combination(choices, Math.floor((i * combinations) / listed)) : draw();
    while (!isInDomain(operands)) operands = draw();
    rows.set(i, operands);
    expected.set(i, evaluate(operands));
  }
  const blank = new Uint32Array(expected.words.length).fill(UNSET);
  return faultsOf(await run(kernelOf(trial), [rows.words, blank], count / WORKGROUP), rows, expected, trial.tolerance);
}

/** Only the rows with other bits than expected are read: those of NaNs, of formulas with a tolerance, and of faults. */
function faultsOf(results: Uint32Array, rows: Table, expected: Table, tolerance?: number): string[] {
  const [{ words, stride }, bytes] = [expected, new DataView(results.buffer)];
  const faults: string[] = [];
  for (let word = 0, row = 0; word < words.length && faults.length < 4; word++) {
    if (results[word] === words[word]) continue;
    for (row = Math.max(row, Math.floor((4 * word) / stride)); row * stride < 4 * word + 4; row++) {
      const [actual, right] = [expected.get(row, bytes), expected.get(row)];
      if (!agrees(actual, right, tolerance))
        faults.push(`${show(rows.get(row))} gives ${show(actual)}, not ${show(right)}`);
    }
  }
  return faults;
}
