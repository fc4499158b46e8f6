/** Interprets every instruction except control flow. Pure operations use the evaluators of the opcode table. */
import { type Inst, indicesOf, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Evaluator } from '../../ir/opcodes/info.js';
import { hasTrait, OPCODES } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F32, type Type } from '../../ir/types.js';
import { everyScalar, type Scalar, type Value } from '../../ir/values.js';
import { DISCARDED } from '../engine.js';
import { printf } from '../printf.js';
import { isExternal } from '../usage.js';
import { eachLane, type Group, type Preparer, type Step } from './group.js';
import { IMAGE_STEPS } from './images.js';
import { binaryEvaluator, INTRINSIC_STEPS, NEIGHBOUR_STEPS } from './neighbours.js';
import { offsetSteps } from './offsets.js';
import { type Cell, CellPointer, copyOf, type Pointer } from './pointers.js';

function pure(group: Group, inst: Inst, evaluate: Evaluator): Step {
  const operands = inst.args.map((arg) => group.register(arg));
  const result = group.register(inst);
  const args = new Array<Value>(operands.length);
  return (active) => {
    let value: Value | undefined;
    for (let i = 0; i < active.length; i++) {
      const lane = active[i];
      for (let k = 0; k < operands.length; k++) {
        // The previous lane's result is reused if all operands are the same.
        if (!Object.is(args[k], operands[k][lane])) value = undefined;
        args[k] = operands[k][lane];
      }
      value ??= evaluate(args);
      result[lane] = value;
    }
  };
}

function flushing(evaluate: Evaluator): Evaluator {
  const isNormal = (x: Scalar): boolean => x === 0 || !(Math.abs(Number(x)) < 2 ** -126);
  const flush = (value: Value): Value =>
    typeof value === 'object' ? value.map(flush) : isNormal(value) ? value : 0 * Number(value);
  return (args) => {
    const value = evaluate(args);
    return everyScalar(value, isNormal) ? value : flush(value);
  };
}

function variable(group: Group, inst: Inst): Step {
  group.reserve(inst);
  const blank = group.blank(inst.pointee, inst);
  const cells = new Array<Cell>(group.width);
  return eachLane(group, inst, (lane) => {
    cells[lane] = copyOf(blank);
    return new CellPointer(cells, lane);
  });
}

/** Prepares an instruction that only reads. Consecutive lanes with the same pointer and index share one result. */
function reading(read: (pointer: Pointer, index: number) => unknown): Preparer {
  return (group, inst) => {
    const pointers = group.register<Pointer>(inst.args[0]);
    const indices = inst.args.length > 1 ? group.register<number>(inst.args[1]) : [];
    const result = group.register<unknown>(inst);
    return (active) => {
      for (let i = 0; i < active.length; i++) {
        const lane = active[i];
        const last = active[i > 0 ? i - 1 : 0];
        const repeats = i > 0 && pointers[lane] === pointers[last] && indices[lane] === indices[last];
        result[lane] = repeats ? result[last] : read(pointers[lane], indices[lane]);
      }
    };
  };
}

/**
 * Returns a function that stores through an instruction's first operand. A helper invocation's stores to buffers and
 * images are dropped.
 */
function writer(group: Group, inst: Inst): (lane: number, value: Value) => void {
  const pointers = group.register<Pointer>(inst.args[0]);
  const isShared = isExternal(inst.args[0]);
  return (lane, value) => {
    if (!(isShared && group.helpers[lane])) pointers[lane].store(value);
  };
}

function store(group: Group, inst: Inst): Step {
  const write = writer(group, inst);
  const values = group.register(inst.args[1]);
  return (active) => {
    for (let i = 0; i < active.length; i++) write(active[i], values[active[i]]);
  };
}

/**
 * Prepares an atomic operation, which runs one lane at a time. `update` computes the new value from the old value and
 * the operands.
 */
function atomic(update: (type: Type) => Evaluator): Preparer {
  return (group, inst) => {
    const pointers = group.register<Pointer>(inst.args[0]);
    const operands = inst.args.slice(1).map((arg) => group.register(arg));
    const write = writer(group, inst);
    const compute = update(inst.args[1].type);
    return eachLane(group, inst, (lane) => {
      const old = pointers[lane].load();
      write(lane, compute([old, ...operands.map((operand) => operand[lane])]));
      return inst.op === Op.atomicCompareExchangeWeak ? [old, old === operands[0][lane]] : old;
    });
  };
}

const combining = (op: Op): Preparer => atomic((type) => binaryEvaluator(op, type));
const compareExchange = atomic(
  () =>
    ([old, expected, replacement]) =>
      old === expected ? replacement : old,
);
const load = reading((pointer) => pointer.load());

function discard(group: Group): Step {
  const flags = group.module.variables.filter(({ decorations }) => decorations.builtin === 'helperInvocation');
  return (active) => {
    for (const lane of active) {
      group.helpers[lane] = DISCARDED;
      for (const flag of flags) group.cells(flag)[lane] = true;
    }
  };
}

function interpolateAtOffset(group: Group, inst: Inst): Step {
  const input = rootOf(inst.args[0]).variable;
  const path = indicesOf(inst.args[0]).map((index) => group.register<number>(index));
  const offsets = group.register<number[]>(inst.args[1]);
  return eachLane(group, inst, (lane) => {
    const value = group.batch?.input(input, lane, offsets[lane]) ?? group.cells(input)[lane];
    const whole: Pointer = new CellPointer([value], 0);
    return path.reduce((pointer, index) => pointer.part(index[lane]), whole).load();
  });
}

function print(group: Group, inst: Inst): Step {
  const emit = group.options.print ?? console.log;
  return (active) => {
    for (const lane of active) {
      const values = inst.args.map((arg) => ({ value: group.register(arg)[lane], scalar: scalarOf(arg.type) }));
      if (!group.helpers[lane]) emit(printf(inst.format, values));
    }
  };
}

const STEPS: Partial<Record<Op, Preparer>> = {
  [Op.var]: variable,
  [Op.access]: reading((pointer, index) => pointer.part(index)),
  [Op.load]: load,
  [Op.store]: store,
  [Op.arrayLength]: reading((pointer) => pointer.length),
  [Op.atomicLoad]: load,
  [Op.atomicStore]: store,
  [Op.atomicAdd]: combining(Op.add),
  [Op.atomicMin]: combining(Op.min),
  [Op.atomicMax]: combining(Op.max),
  [Op.atomicAnd]: combining(Op.and),
  [Op.atomicOr]: combining(Op.or),
  [Op.atomicXor]: combining(Op.xor),
  [Op.atomicExchange]: atomic(() => (args) => args[1]),
  [Op.atomicCompareExchange]: compareExchange,
  [Op.atomicCompareExchangeWeak]: compareExchange,
  // Lanes run in lock step, so all that can reach a barrier have already done so.
  [Op.barrier]: () => () => {},
  [Op.uniformLoad]: load,
  [Op.discard]: discard,
  // A pixel has one sample, at its centre.
  [Op.interpolateAtCentroid]: load,
  [Op.interpolateAtSample]: load,
  [Op.interpolateAtOffset]: interpolateAtOffset,
  [Op.print]: print,
  ...NEIGHBOUR_STEPS,
  ...IMAGE_STEPS,
};

const INTRINSICS = { ...INTRINSIC_STEPS, ...offsetSteps(prepareOperation) };

export function prepareOperation(group: Group, inst: Inst): Step {
  const evaluator = OPCODES[inst.op].evaluator;
  const computes = !hasTrait(inst.op, Trait.move) && ![Op.convert, Op.bitcast, Op.opaque].includes(inst.op);
  const flushes = group.options.flushSubnormals && computes && inst.type.scalar === F32;
  if (evaluator) return pure(group, inst, flushes ? flushing(evaluator(inst)) : evaluator(inst));
  const prepare = inst.op === Op.intrinsic ? INTRINSICS[inst.intrinsic] : STEPS[inst.op];
  if (!prepare) throw new Error(`${Op[inst.op]} cannot be interpreted`);
  return prepare(group, inst);
}
