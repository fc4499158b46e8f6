/**
 * Vertex shaders. An item of a job is four vertices, whose inputs the host puts in a frame, and whose outputs stay
 * there.
 */
import type { Variable } from '../../../ir/nodes.js';
import type { Driver, Stage } from './stage.js';
import { type Emitter, LANES, type Word } from './word.js';

/** The most quads in a job. */
export const VERTEX_QUADS = 16;

export class VertexStage implements Stage {
  /** The address of the number of vertices. */
  readonly settings: number;

  constructor(private readonly emitter: Emitter) {
    this.settings = emitter.statics.take(4);
  }

  frames(): number {
    return VERTEX_QUADS;
  }

  varies(): boolean {
    return true;
  }

  input({ decorations: { builtin } }: Variable): Word[] | undefined {
    if (builtin === 'subgroupInvocationId') return [this.emitter.lanes(LANES)];
    return builtin === 'subgroupSize' ? [this.emitter.int(4)] : undefined;
  }

  start(): Word {
    const { emitter } = this;
    return emitter.parameter(2).mul(4).add(emitter.lanes(LANES)).lt(emitter.given(this.settings));
  }

  quadId(): [Word, Word] {
    return [this.emitter.parameter(2), this.emitter.int(0)];
  }

  drive({ firstFrame, frameSize, refuel, run }: Driver): void {
    const { emitter } = this;
    const thread = emitter.parameter(0);
    refuel();
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (quad) =>
      run(thread.add(firstFrame).add(quad.mul(frameSize)), thread, quad),
    );
  }
}
