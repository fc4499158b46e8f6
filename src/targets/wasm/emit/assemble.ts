/**
 * Turns a function's steps into bytes. It drops the values that nothing reads, and lets those that are never alive
 * together share a local: an engine's time to compile grows with the number of locals times the number of blocks.
 *
 * A function that pauses is a coroutine. What is alive across a pause is kept in the frame, whose first word says where
 * to go on. WebAssembly cannot jump into a block, so each block around a pause starts with a table of jumps inwards:
 *
 *   loop { a; pause; b }   =>   loop { block { br_table state; a; frame[0] = 1; return }; state = 0; b }
 */
import { type Code, type Expression, Kind, type Label, Local, type Step } from './code.js';
import { Core, i32, NO_RESULTS, PARAMETERS, Simd, scalarAt, unsigned, ValueType, vectorAt } from './encoding.js';

/** The value of a frame's first word once its coroutine has ended. */
export const FINISHED = -1;

const RETURN = 0x0f;

export interface Assembly {
  readonly bytes: number[];
  readonly locals: number;
}

function liveSteps({ steps }: Code): Step[] {
  const kept: Step[] = [];
  for (let i = steps.length - 1; i >= 0; i--) {
    const step = steps[i];
    const { kind, local, label } = step;
    if (kind === Kind.value && local?.reads === 0) for (const read of step.reads) read.reads--;
    else if (label?.jumps !== 0) kept.push(step);
  }
  return kept.reverse();
}

/**
 * Computes live ranges, and returns the locals in order of their start. A local that enters a loop from outside lives
 * to the loop's end.
 */
function measureLives(steps: readonly Step[]): Local[] {
  for (let i = 0; i < steps.length; i++) {
    const { kind, label } = steps[i];
    if (label && kind === Kind.open) label.start = i;
    else if (label && kind === Kind.close) label.end = i;
  }
  const locals: Local[] = [];
  const loops: Label[] = [];
  const touch = (local: Local, at: number): void => {
    if (local.index >= 0) return;
    if (local.first < 0) {
      local.first = at;
      locals.push(local);
    }
    let last = at;
    for (let i = loops.length - 1; i >= 0 && loops[i].start > local.first; i--) last = loops[i].end;
    if (last > local.last) local.last = last;
  };
  for (let i = 0; i < steps.length; i++) {
    const { kind, reads, local, label } = steps[i];
    for (let k = 0; k < reads.length; k++) touch(reads[k], i);
    if (local) touch(local, i);
    if (kind === Kind.open && label?.isLoop) loops.push(label);
    if (kind === Kind.close && label?.isLoop) loops.pop();
  }
  return locals;
}

/** Allocates locals by linear scan, and returns the types of those that follow the parameters and the state. */
function placeLocals(locals: readonly Local[], pauses: readonly number[], reserve: () => number): ValueType[] {
  const types: ValueType[] = [];
  const free: Record<ValueType, number[]> = { [ValueType.i32]: [], [ValueType.v128]: [] };
  const byEnd = locals.toSorted((a, b) => a.last - b.last);
  let ended = 0;
  let pause = 0;
  for (const local of locals) {
    for (; byEnd[ended].last < local.first; ended++) {
      if (byEnd[ended].index >= 0) free[byEnd[ended].type].push(byEnd[ended].index);
    }
    while (pauses[pause] < local.first) pause++;
    if (pauses[pause] < local.last) local.offset = reserve();
    else local.index = free[local.type].pop() ?? PARAMETERS + types.push(local.type);
  }
  return types;
}

/** Encodes a function's body. `reserve` allocates room for a vector in the frame, and returns its offset. */
export function assemble(code: Code, reserve: () => number): Assembly {
  const steps = liveSteps(code);
  const pauses: number[] = [];
  for (let i = 0; i < steps.length; i++) if (steps[i].kind === Kind.pause) pauses.push(i);
  const types = placeLocals(measureLives(steps), pauses, reserve);
  const [frame] = code.parameters;
  const state = new Local(ValueType.i32, PARAMETERS);
  const bytes = [...unsigned(types.length + 1), ...[state.type, ...types].flatMap((type) => [1, type])];
  let depth = 0;

  const access = (local: Local, scalar: Core, vector: Simd): Expression =>
    local.type === ValueType.i32 ? scalarAt(scalar, local.offset) : vectorAt(vector, local.offset);
  const write = (expression: Expression): void => {
    if (typeof expression === 'number') bytes.push(expression);
    else if (!(expression instanceof Local)) {
      for (let i = 0; i < expression.length; i++) {
        const part = expression[i];
        if (typeof part === 'number') bytes.push(part);
        else write(part);
      }
    } else if (expression.offset >= 0) write([frame, access(expression, Core.load, Simd.load)]);
    else {
      bytes.push(Core.localGet);
      unsigned(expression.index, bytes);
    }
  };
  const setState = (value: Expression): void => write([value, Core.localSet, state.index]);
  const saveState = (value: number): void => write([frame, i32(value), scalarAt(Core.store, 0)]);

  /** The number of pauses written so far. Pauses are numbered from 1. */
  let passed = 0;
  const landings = new Set<number>();
  /** Opens a block that ends before each pause, or block with a pause, that stands directly between two steps. */
  const writeTable = (start: number, end: number): void => {
    const table: number[] = [];
    let blocks = 0;
    for (let i = start; pauses[passed + table.length] < end; i++) {
      const { kind, label } = steps[i];
      const next = label && kind === Kind.open ? label.end : i;
      if (pauses[passed + table.length] <= next) {
        landings.add(i);
        blocks++;
        while (pauses[passed + table.length] <= next) table.push(blocks);
      }
      i = next;
    }
    for (let i = 0; i <= blocks; i++) bytes.push(Core.block, NO_RESULTS);
    write([state, i32(passed + 1), Core.sub, Core.brTable, unsigned(table.length)]);
    for (const target of table) unsigned(target, bytes);
    bytes.push(0, Core.end);
    depth += blocks;
  };
  const close = (): void => {
    bytes.push(Core.end);
    depth--;
  };

  if (pauses.length > 0) {
    setState([frame, scalarAt(Core.load, 0)]);
    saveState(FINISHED);
    writeTable(0, steps.length);
  }
  for (let i = 0; i < steps.length; i++) {
    const { kind, expression, local } = steps[i];
    const label = steps[i].label as Label;
    if (local && local.offset >= 0) write([frame, expression, access(local, Core.store, Simd.store)]);
    else if (local) {
      write(expression);
      bytes.push(Core.localSet);
      unsigned(local.index, bytes);
    } else if (kind === Kind.effect) write(expression);
    else if (kind === Kind.close) close();
    else if (kind === Kind.open) {
      if (landings.has(i)) close();
      bytes.push(label.isLoop ? Core.loop : Core.block, NO_RESULTS);
      label.depth = ++depth;
      if (landings.has(i)) writeTable(i + 1, label.end);
    } else if (kind === Kind.pause) {
      saveState(++passed);
      bytes.push(RETURN);
      close();
      setState(i32(0));
    } else {
      write(expression);
      bytes.push(kind === Kind.jump ? Core.br : Core.brIf);
      unsigned(depth - label.depth, bytes);
    }
  }
  bytes.push(Core.end);
  return { bytes, locals: types.length };
}
