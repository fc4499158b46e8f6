/** Tries a claim on the opcode table's own evaluators, with no solver: on edge values, seeded ones, or all small ones. */
import { assemble, scalarsOf } from '../cpu/scalars.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { OPCODES } from '../ir/opcodes/table.js';
import { BOOL, type ScalarType } from '../ir/types.js';
import { everyScalar, halfFromBits, isFiniteValue, isInt64, type Scalar, type Value, wrapper } from '../ir/values.js';
import { type Claim, type Floats, isFloat, show, sizeOf, toleranceOf, valuesIn } from './claim.js';
import { edgesOf, RandomOperands } from './operands.js';

/** The bits of all inputs together, in a check of all small values. */
const SMALL_BITS = 16;

/** Undefined outside a domain. */
type Outcome = Value | undefined;

/** As `Encoder.defined` has it: the result of an operation one of whose operands is undefined, if that cannot matter. */
function despiteUndefined({ op, type }: Inst, args: readonly Outcome[]): Outcome {
  const always = (value: Outcome, truth: boolean): boolean =>
    value !== undefined && everyScalar(value, (x) => x === truth);
  if (op === Op.select) return always(args[0], true) ? args[1] : always(args[0], false) ? args[2] : undefined;
  if ((op !== Op.and && op !== Op.or) || type.scalar !== BOOL) return undefined;
  return args.find((arg) => always(arg, op === Op.or));
}

/** What a claim comes to on some inputs: text for a counterexample, true if it holds, and false if it says nothing. */
export function checker(claim: Claim): (values: Value[]) => boolean | string {
  const { inputs, conditions, before, after, overReals, withSpecials, strict } = claim;
  const order = valuesIn(...inputs, ...conditions, before, after);
  const slot = (value: Inst): number => order.indexOf(value);
  const outcomes: Outcome[] = order.map((value) => (value.op === Op.constant ? value.value : undefined));
  const steps = order
    .filter(({ args }) => args.length > 0)
    .map((inst) => {
      const { evaluator, domain } = OPCODES[inst.op];
      const isDefined = withSpecials && isFloat(inst) ? undefined : domain?.(inst);
      return { inst, to: slot(inst), from: inst.args.map(slot), compute: evaluator?.(inst), isDefined };
    });
  const [tests, left, right] = [conditions.map(slot), slot(before), slot(after)];
  const tolerance = overReals ? toleranceOf(claim) : 0;
  const floats = valuesIn(before, after).filter(isFloat).map(slot);
  // A difference of large terms has their error, however small it is itself.
  const largest = (): number =>
    Math.max(
      1,
      ...floats.flatMap((i) => scalarsOf(outcomes[i] ?? 0).map((x) => Math.abs(Number(x)))).filter(Number.isFinite),
    );
  const isNear = (x: number, y: number): boolean =>
    !(withSpecials && x === y) && Math.abs(x - y) <= tolerance * largest();
  const same = (x: Scalar, y: Scalar): boolean =>
    Object.is(x, y) || (tolerance > 0 && isFloat(before) && isNear(Number(x), Number(y)));

  return (values) => {
    for (const [i, value] of values.entries()) outcomes[i] = value;
    for (const { inst, to, from, compute, isDefined } of steps) {
      const args = from.map((i) => outcomes[i]) as Value[];
      if (args.includes(undefined as never)) outcomes[to] = strict ? undefined : despiteUndefined(inst, args);
      // JavaScript does not keep the bits of a NaN.
      else if (inst.op === Op.bitcast && !everyScalar(args[0], (x) => !Number.isNaN(x))) return false;
      else outcomes[to] = isDefined?.(args) === false ? undefined : compute?.(args);
      if (overReals && !withSpecials && !isFiniteValue(outcomes[to] ?? 0)) outcomes[to] = undefined;
    }
    const [expected, actual] = [outcomes[left], outcomes[right]];
    if (expected === undefined || tests.some((i) => outcomes[i] !== true)) return false;
    const wanted = scalarsOf(expected);
    if (actual !== undefined && scalarsOf(actual).every((y, i) => same(wanted[i], y))) return true;
    return `${showInputs(inputs, values)} gives ${show(actual)}, not ${show(expected)}`;
  };
}

export function showInputs(inputs: readonly Inst[], values: readonly Value[]): string {
  return inputs.map(({ name }, i) => `${name} = ${show(values[i])}`).join(', ');
}

const SPECIALS = [Number.NaN, Infinity, -Infinity, 0, -0];

const edges = new Map<ScalarType, Scalar[]>();

function pick<T>(random: RandomOperands, list: readonly T[]): T {
  return list[random.below(list.length)];
}

/** Conditions ask for powers of two, masks, short counts and equal operands, which random bits rarely give. */
function draw(
  random: RandomOperands,
  type: ScalarType,
  earlier: readonly Scalar[],
  { overReals, withSpecials }: Floats,
): Scalar {
  if (type === BOOL) return random.any(type);
  const wrap = wrapper(type);
  const kind = random.below(9);
  if (kind === 0 && earlier.length > 0) return pick(random, earlier);
  if (withSpecials && type.class === 'float' && kind > 4) return pick(random, SPECIALS);
  if (kind === 1) return wrap(random.below(9) - 4);
  // Multiples of 1/64 keep sums and products exact, so that a jump is not crossed by rounding alone.
  if (type.class === 'float' && (overReals || kind === 2))
    return wrap((random.below(129) - 64) / pick(random, [64, 64, 8]));
  if (kind === 2) return wrap(random.below(type.bits + 2));
  if (kind === 3) return wrap(pick(random, [1, 1, -1]) * 2 ** random.below(type.bits) - pick(random, [0, 0, 1]));
  if (kind === 8 && type.class !== 'float' && earlier.length > 0) {
    // A quotient that is found by a reciprocal goes wrong first at a multiple of the divisor, or just below one.
    const [x, divisor] = [random.any(type), pick(random, earlier) || 1].map(BigInt);
    const multiple = x - (x % divisor) - BigInt(random.below(2));
    return wrap(isInt64(type) ? multiple : Number(multiple));
  }
  if (!edges.has(type)) edges.set(type, edgesOf(type));
  return kind < 6 ? pick(random, edges.get(type) as Scalar[]) : random.any(type);
}

/** Edge values and random ones, the same on every run. */
export function* seeded(inputs: readonly Inst[], count: number, floats: Floats = {}, seed = count): Generator<Value[]> {
  const random = new RandomOperands(seed);
  for (let i = 0; i < count; i++) {
    const drawn = new Map<ScalarType, Scalar[]>();
    const next = (type: ScalarType): Scalar => {
      const earlier = drawn.get(type) ?? [];
      const x = draw(random, type, earlier, floats);
      drawn.set(type, [...earlier, x]);
      return x;
    };
    const draws = (list: readonly Inst[]): Value[] => list.map(({ type }) => assemble(type, next));
    yield i % 2 ? draws(inputs.toReversed()).reverse() : draws(inputs);
  }
}

/**
 * Every combination, with the bits shared out among the scalars. A short float is the upper bits of a half, and a short
 * real is a point of a grid from -4 to 4.
 */
export function* allSmall(inputs: readonly Inst[], overReals = false): Generator<Value[]> {
  const sizes = (bools: boolean): number =>
    inputs.reduce((sum, { type }) => sum + ((type.scalar === BOOL) === bools ? sizeOf(type) : 0), 0);
  const width = Math.floor(SMALL_BITS / Math.max(1, sizes(false)));
  for (let n = 0; n < 2 ** (width * sizes(false) + sizes(true)); n++) {
    let rest = n;
    const next = (type: ScalarType): Scalar => {
      const bits = type === BOOL ? 1 : width;
      const x = rest % 2 ** bits;
      rest >>= bits;
      if (type === BOOL) return x === 1;
      if (type.class === 'float')
        return overReals ? wrapper(type)((8 * x) / 2 ** bits - 4) : halfFromBits(x << (16 - bits));
      return wrapper(type)(type.class === 'int' ? x - 2 ** (bits - 1) : x);
    };
    yield inputs.map(({ type }) => assemble(type, next));
  }
}

/** A counterexample, or else the number of rows of which the claim said something. */
export function tryOn(claim: Claim, rows: Iterable<Value[]>): number | string {
  const check = checker(claim);
  let held = 0;
  for (const row of rows) {
    const outcome = check(row);
    if (typeof outcome === 'string') return outcome;
    held += Number(outcome);
  }
  return held;
}
