/**
 * Turns a function's steps into bytes. It drops the values that nothing reads, and lets those that are never alive
 * together share a local: an engine's time to compile grows with the number of locals times the number of blocks.
 *
 * A function that pauses is a coroutine. What is alive across a pause is kept in the frame, whose first word says where
 * to go on. WebAssembly cannot jump into a block, so each block around a pause starts with a table of jumps inwards:
 *
 *   loop { a; pause; b }   =>   loop { block { br_table state; a; frame[0] = 1; return }; state = 0; b }
 */
import { Across, type Code, type Expression, Kind, type Label, Local, type Step } from './code.js';
import { Core, i32, NO_RESULTS, PARAMETERS, Simd, scalarAt, unsigned, ValueType, vectorAt } from './encoding.js';

/** The value of a frame's first word once its coroutine has ended. */
export const FINISHED = -1;

const RETURN = 0x0f;

/** Allocates room in the frame, and returns its offset. */
type Reserve = (bytes: number) => number;

export interface Assembly {
  readonly bytes: number[];
  readonly locals: number;
}

function liveSteps(code: Code): Step[] {
  const steps = code.preamble.concat(code.steps);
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
 * to the loop's end, and likewise for a block that is repeated for each quad.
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
    if (!label?.isLoop && !label?.isPerQuad) continue;
    if (kind === Kind.open) loops.push(label);
    if (kind === Kind.close) loops.pop();
  }
  return locals;
}

/** Allocates locals by linear scan, and returns the types of those that follow the parameters and the state. */
function placeLocals(
  locals: readonly Local[],
  quads: number,
  pauses: readonly number[],
  reserve: Reserve,
): ValueType[] {
  const types: ValueType[] = [];
  const free: number[][] = [[], [], [], []];
  const freeFor = ({ type, isWide }: Local): number[] => free[(type === ValueType.i32 ? 0 : 2) + Number(isWide)];
  const byEnd = locals.toSorted((a, b) => a.last - b.last);
  let ended = 0;
  let pause = 0;
  for (const local of locals) {
    for (; byEnd[ended].last < local.first; ended++) {
      if (byEnd[ended].index >= 0) freeFor(byEnd[ended]).push(byEnd[ended].index);
    }
    const copies = local.isWide ? quads : 1;
    while (pauses[pause] < local.first) pause++;
    if (pauses[pause] < local.last) local.offset = reserve(16 * copies);
    else
      local.index = freeFor(local).pop() ?? PARAMETERS + 1 + types.push(...new Array(copies).fill(local.type)) - copies;
  }
  return types;
}

/** Encodes a function's body. `arrange` may add to its live steps, and reorder them. */
export function assemble(code: Code, reserve: Reserve, arrange = (steps: Step[]): Step[] => steps): Assembly {
  const steps = arrange(liveSteps(code));
  const pauses: number[] = [];
  for (let i = 0; i < steps.length; i++) if (steps[i].kind === Kind.pause) pauses.push(i);
  const types = placeLocals(measureLives(steps), code.quads, pauses, reserve);
  const [frame] = code.passed;
  const state = new Local(ValueType.i32, false, PARAMETERS);
  const bytes = [...unsigned(types.length + 1), ...[state.type, ...types].flatMap((type) => [1, type])];
  let depth = 0;
  /** The quad whose copy of the code is being written, and whether that is within a block for it alone. */
  let quad = 0;
  let isAlone = false;

  const copyOf = (local: Local): number => (local.isWide ? quad : 0);
  const access = (local: Local, scalar: Core, vector: Simd): Expression => {
    const offset = local.offset + 16 * copyOf(local);
    return local.type === ValueType.i32 ? scalarAt(scalar, offset) : vectorAt(vector, offset);
  };
  const read = (local: Local): void => {
    if (local.offset >= 0) write([frame, access(local, Core.load, Simd.load)]);
    else {
      bytes.push(Core.localGet);
      unsigned(local.index + (local.stride ? 0 : copyOf(local)), bytes);
      if (local.stride && quad > 0) write([i32(quad * local.stride), Core.add]);
    }
  };
  const join = ({ operand, operator }: Across): void => {
    const own = quad;
    write(operand);
    for (quad = 0; !isAlone && quad < code.quads; quad++) if (quad !== own) write([operand, operator]);
    quad = own;
  };
  const write = (expression: Expression): void => {
    if (typeof expression === 'number') bytes.push(expression);
    else if (expression instanceof Local) read(expression);
    else if (expression instanceof Across) join(expression);
    else {
      for (let i = 0; i < expression.length; i++) {
        const part = expression[i];
        if (typeof part === 'number') bytes.push(part);
        else write(part);
      }
    }
  };
  const writeOperation = ({ expression, local }: Step): void => {
    if (local && local.offset >= 0) write([frame, expression, access(local, Core.store, Simd.store)]);
    else write(expression);
    if (!local || local.offset >= 0) return;
    bytes.push(Core.localSet);
    unsigned(local.index + copyOf(local), bytes);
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
    const { kind, expression, isWide } = steps[i];
    const label = steps[i].label as Label;
    if (kind === Kind.value || kind === Kind.effect) {
      writeOperation(steps[i]);
      if (isAlone) continue;
      for (quad = 1; isWide && quad < code.quads; quad++) writeOperation(steps[i]);
      quad = 0;
    } else if (label?.isPerQuad) {
      if (kind === Kind.close) quad = (quad + 1) % code.quads;
      isAlone = kind === Kind.open || quad > 0;
      if (isAlone) i = label.start;
    } else if (kind === Kind.close) close();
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
      if (isWide && !isAlone) throw new Error('a jump must be the same for all quads');
      write(expression);
      bytes.push(kind === Kind.jump ? Core.br : Core.brIf);
      unsigned(depth - label.depth, bytes);
    }
  }
  bytes.push(Core.end);
  return { bytes, locals: types.length };
}
