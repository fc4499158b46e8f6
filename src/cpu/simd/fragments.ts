/**
 * Draws primitives with a fragment kernel, in rounds. While other threads shade one round, the caller's thread sets up
 * the next, and then helps with what is left.
 */

import type { Modes } from '../../ir/interface.js';
import { Setting } from '../../targets/wasm/emit/records.js';
import type { FragmentSink } from '../engine.js';
import { type Framebuffer, fragCoordRows } from '../raster/framebuffer.js';
import type { Primitive } from '../raster/primitive.js';
import type { Heap } from './heap.js';
import type { Job, Runner, Session } from './runner.js';
import { type Source, SpanList } from './span-list.js';
import type { Surfaces } from './surfaces.js';

/** The words of records in a round. Those of a short one fit in a processor's cache. */
const SHORT_ROUND = 2 ** 16;
const LONG_ROUND = 2 ** 20;

export class FragmentJob implements FragmentSink, Job {
  /** The pairs of rows. */
  readonly items: number;
  private session: Session | undefined;
  private settings = 0;
  /** The list that is being written, and the one that may be being drawn. */
  private lists: SpanList[] = [];
  private join: (() => void) | undefined;

  constructor(
    private readonly runner: Runner,
    private readonly modes: Modes,
    private readonly sources: readonly Source[],
    private readonly framebuffer: Framebuffer,
    private readonly surfaces: Surfaces,
  ) {
    this.items = Math.ceil(framebuffer.height / 2);
  }

  draw(primitive: Primitive): void {
    this.session ??= this.runner.open(this);
    const list = this.lists[0];
    list.add(primitive);
    if (!list.isFull) return;
    const { session } = this;
    try {
      this.join = session.start(this.nextRound(session.heap).length);
    } catch (error) {
      this.close(session);
      throw error;
    }
  }

  finish(): void {
    const { session, surfaces } = this;
    if (!session) return;
    try {
      const { heap } = session;
      const { first, length } = this.nextRound(heap);
      let copied = 0;
      session.run(length, (done) => {
        surfaces.copyOut(heap, copied, first + done);
        copied = first + done;
      });
      surfaces.copyOut(heap);
    } finally {
      this.close(session);
    }
  }

  setUp(heap: Heap, settings: number): void {
    const { framebuffer } = this;
    this.settings = settings;
    this.surfaces.setUp(heap, settings);
    const words = this.runner.kernel.skipsHidden ? LONG_ROUND : SHORT_ROUND;
    this.lists = [0, 1].map(() => new SpanList(heap, this.items, this.sources, words));
    heap.floats.set(framebuffer.blendConstant ?? [0, 0, 0, 0], settings + Setting.blendConstant);
    heap.floats.set(fragCoordRows(framebuffer, this.modes), settings + Setting.rowScale);
  }

  describe(x: number, y: number, lane: number): string {
    const [scale, shift] = fragCoordRows(this.framebuffer, this.modes);
    return `the fragment at (${x + (lane & 1) + (this.modes.pixelCenterInteger ? 0 : 0.5)}, ${(y + (lane >> 1)) * scale + shift})`;
  }

  /** Ends the round before, and hands the list that has been written to the kernel. Returns the pairs that it covers. */
  private nextRound(heap: Heap): { first: number; length: number } {
    const { join, settings } = this;
    const [list, other] = this.lists;
    this.join = undefined;
    join?.();
    const pairs = list.seal((pair) => this.surfaces.copyIn(heap, pair));
    heap.words[settings + Setting.pairs] = list.address;
    heap.words[settings + Setting.firstPair] = pairs.first;
    other.clear();
    this.lists = [other, list];
    return pairs;
  }

  private close(session: Session): void {
    this.session = undefined;
    // After an error, the rows of a blank picture may not have been filled yet. Nobody gets to see that picture.
    if (!this.framebuffer.isBlank) this.surfaces.copyOut(session.heap);
    session.close();
  }
}
