/** The workgroups of a dispatch, and the invocations in them. Both are numbered with x changing fastest. */
import { gridPosition } from '../../targets/wasm/emit/compute.js';
import type { Batch, Extent } from '../engine.js';

const volumeOf = ([x, y, z]: Extent): number => x * y * z;
const indexIn = ([width, height]: Extent, [x, y, z]: readonly number[]): number => x + width * (y + height * z);

export class Grid {
  readonly count: number;

  constructor(
    private readonly groups: Extent,
    private readonly size: Extent,
  ) {
    this.count = volumeOf(groups);
  }

  /** Finds the invocation that has a global id. */
  find(id: readonly number[]): [workgroup: number, lane: number] {
    const workgroup = id.map((x, axis) => Math.floor(x / this.size[axis]));
    const local = id.map((x, axis) => x % this.size[axis]);
    return [indexIn(this.groups, workgroup), indexIn(this.size, local)];
  }

  describe(workgroup: number, lane: number): string {
    return `invocation (${this.globalId(gridPosition(workgroup, this.groups), lane).join(', ')})`;
  }

  batch(workgroup: number, observed: number | undefined): Batch {
    const { groups, size } = this;
    const id = gridPosition(workgroup, groups);
    return {
      size: volumeOf(size),
      helpers: new Uint8Array(volumeOf(size)),
      observed,
      describe: (lane) => this.describe(workgroup, lane),
      input: ({ decorations: { builtin } }, lane) => {
        if (builtin === 'numWorkgroups') return groups;
        if (builtin === 'workgroupId') return id;
        if (builtin === 'localInvocationId') return gridPosition(lane, size);
        if (builtin === 'localInvocationIndex') return lane;
        return builtin === 'globalInvocationId' ? this.globalId(id, lane) : undefined;
      },
    };
  }

  private globalId(workgroupId: readonly number[], lane: number): number[] {
    return gridPosition(lane, this.size).map((x, axis) => workgroupId[axis] * this.size[axis] + x);
  }
}
