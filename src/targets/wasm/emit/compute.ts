/**
 * Compute shaders. An item of a job is a workgroup, and a thread runs its quads one after another. If there are
 * barriers each quad has a frame of its own and pauses at them, and the thread goes round until all have ended.
 */

import { workgroupSize } from '../../../interface/sizes.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { quotient, remainder } from './arithmetic.js';
import { FINISHED } from './assemble.js';
import { clearBytes } from './memory.js';
import type { Driver, Stage } from './stage.js';
import { type Emitter, LANES, type Word } from './word.js';

const AXES = [0, 1, 2];
/** A quad's entry in the table of ids is four vectors: x, y, z and the index. */
const ENTRY = 64;
const INDEX = 3;

/** The coordinates of the `index`th cell in a grid, in which x runs fastest. */
export function gridPosition(index: number, [width, height]: readonly number[]): number[] {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

export class ComputeStage implements Stage {
  /** The address of the number of workgroups along each axis. */
  readonly settings: number;
  readonly stride = ENTRY;
  private readonly size: number[];
  private readonly invocations: number;
  private readonly quads: number;
  private readonly ids: number;
  /** The offset in the group area of the workgroup's id and index. */
  private readonly id: number;

  constructor(
    private readonly emitter: Emitter,
    module: Module,
  ) {
    this.settings = emitter.statics.take(12);
    this.id = emitter.group.take(16);
    this.size = workgroupSize(module);
    this.invocations = this.size[0] * this.size[1] * this.size[2];
    this.quads = Math.ceil(this.invocations / 4);
    const ids = new Array<number>(16 * this.quads);
    for (let index = 0; index < 4 * this.quads; index++) {
      for (const [i, id] of [...gridPosition(index, this.size), index].entries())
        ids[4 * (index & ~3) + 4 * i + (index & 3)] = id;
    }
    this.ids = emitter.table(ids);
  }

  frames(pauses: boolean): number {
    return pauses ? this.quads / this.emitter.quads : 1;
  }

  varies({ decorations: { builtin } }: Variable, component = 0): boolean {
    if (builtin === 'localInvocationId' || builtin === 'globalInvocationId')
      return component === 0 || !this.areInRows(this.emitter.quads);
    if (builtin === 'subgroupId') return this.emitter.quads > 1;
    return builtin === 'localInvocationIndex' || builtin === 'subgroupInvocationId';
  }

  input({ decorations: { builtin } }: Variable): Word[] {
    const { emitter, size } = this;
    const group = (axis: number): Word => emitter.loadScalar(emitter.parameter(1), this.id + 4 * axis);
    if (builtin === 'numWorkgroups') return AXES.map((axis) => emitter.given(this.settings + 4 * axis));
    if (builtin === 'workgroupId') return AXES.map(group);
    if (builtin === 'localInvocationId') return AXES.map((axis) => this.local(axis));
    if (builtin === 'globalInvocationId') return AXES.map((axis) => group(axis).mul(size[axis]).add(this.local(axis)));
    if (builtin === 'localInvocationIndex') return [this.local(INDEX)];
    if (builtin === 'subgroupInvocationId') return [emitter.lanes(LANES)];
    if (builtin === 'subgroupId') return [this.quad()];
    return [emitter.int(builtin === 'numSubgroups' ? this.quads : builtin === 'subgroupSize' ? 4 : 0)];
  }

  eachQuad(body: () => void): void {
    this.eachPlace((place) => {
      this.emitter.setParameter(2, place);
      body();
    });
  }

  start(): Word {
    return this.invocations % 4 === 0 ? this.emitter.int(-1) : this.local(INDEX).lt(this.invocations, true);
  }

  quadId(): [Word, Word] {
    return [this.emitter.loadScalar(this.emitter.parameter(1), this.id + 4 * INDEX), this.quad()];
  }

  drive({ firstFrame, frameSize, pauses, loops, refuel, run }: Driver): void {
    const { emitter } = this;
    const thread = emitter.parameter(0);
    const [width, height] = [0, 4].map((offset) => emitter.given(this.settings + offset));
    const eachQuad = (body: (frame: Word, place: Word) => void): void => {
      const frame = emitter.scalarVariable(thread.add(firstFrame));
      this.eachPlace((place) => {
        body(frame, place);
        frame.set(frame.add(frameSize));
      });
    };
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (index) => {
      const row = quotient(index, width);
      for (const [i, id] of [remainder(index, width), remainder(row, height), quotient(row, height), index].entries())
        emitter.storeScalar(thread, this.id + 4 * i, id);
      clearBytes(thread, this.id + 16, emitter.group.size - this.id - 16);
      refuel();
      if (loops) return run(thread.add(firstFrame), thread, emitter.int(0));
      if (!pauses) return this.eachPlace((place) => run(thread.add(firstFrame), thread, place));
      eachQuad((frame) => emitter.storeScalar(frame, 0, 0));
      emitter.code.loop((again) => {
        const states = emitter.scalarVariable(FINISHED);
        eachQuad((frame, place) => {
          emitter.code.unless(emitter.loadScalar(frame, 0).eq(FINISHED).some, () => run(frame, thread, place));
          states.set(states.and(emitter.loadScalar(frame, 0)));
        });
        emitter.code.jump(again, states.ne(FINISHED).some);
      });
    });
  }

  private eachPlace(body: (place: Word) => void): void {
    this.emitter.count(0, ENTRY * this.quads, ENTRY * this.emitter.quads, body);
  }

  /** Whether so many consecutive quads always lie within one row of the workgroup. */
  private areInRows(quads: number): boolean {
    return this.size[0] % (4 * quads) === 0 || this.size[0] === this.invocations;
  }

  private quad(): Word {
    return this.emitter.parameter(2).shr(Math.log2(ENTRY));
  }

  private local(axis: number): Word {
    const { emitter } = this;
    const [place, offset] = [emitter.parameter(2), this.ids + 16 * axis];
    if (this.size[axis] === 1) return emitter.int(0);
    const isRow = axis !== 0 && axis !== INDEX;
    if (isRow && this.areInRows(1))
      return emitter.loadScalar(this.areInRows(emitter.quads) ? emitter.passed(2) : place, offset);
    const first = emitter.loadScalar(place, offset);
    const ids = emitter.loadVector(place, offset);
    if (axis === INDEX || this.size[0] % 4 === 0) ids.run = { first, step: 1 };
    return ids;
  }
}
