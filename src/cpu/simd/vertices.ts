/** Passes vertices to a vertex kernel and back, as the records that `targets/wasm/emit/vertex.ts` describes. */

import { mustGet } from '../../ir/collections.js';
import type { Variable } from '../../ir/nodes.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import { leavesOf } from '../../targets/wasm/emit/places.js';
import { VERTEX_QUADS, type VertexRecord, VertexSetting } from '../../targets/wasm/emit/vertex.js';
import type { AttributeArray, VertexBatch } from '../raster/vertex-batch.js';
import { scalarsOf } from '../scalars.js';
import type { Heap } from './heap.js';
import { type Job, writeWord } from './runner.js';

export class VertexJob implements Job {
  readonly items: number;
  /** The scalars of the outputs, for each invocation in turn. */
  readonly rows: Float64Array;
  /** The scalars of a row: their types, and their vectors in a record. */
  private readonly columns: readonly { type: ScalarType; vector: number }[];
  /** The index of the word at which the records start. */
  private start = 0;

  constructor(
    private readonly record: VertexRecord,
    private readonly batch: VertexBatch,
    outputs: readonly Variable[],
    readonly isSerial: boolean,
  ) {
    this.items = Math.ceil(batch.size / (4 * VERTEX_QUADS));
    this.columns = outputs.flatMap((output) =>
      leavesOf(output.type).map(({ scalar }, i) => ({ type: scalar, vector: mustGet(record.outputs, output) + i })),
    );
    this.rows = new Float64Array(batch.size * this.columns.length);
  }

  setUp(heap: Heap, settings: number): void {
    const { record, batch } = this;
    const quads = Math.ceil(batch.size / 4);
    this.start = heap.take(16 * record.size * quads) / 4;
    heap.words[settings + VertexSetting.count] = batch.size;
    heap.words[settings + VertexSetting.records] = 4 * this.start;
    // The lanes after the last vertex must not see what an earlier job has left.
    heap.words.fill(0, this.indexOf(4 * quads - 4, 0), this.indexOf(4 * quads, 0));
    for (const [input, vector] of record.inputs) {
      const array = batch.array(input);
      if (array) this.copy(heap, input, vector, array);
      else this.feed(heap, input, vector);
    }
  }

  collect({ words, floats }: Heap): void {
    const { rows, columns } = this;
    const views = { float: floats, int: words, uint: new Uint32Array(words.buffer), bool: words };
    for (const [column, { type, vector }] of columns.entries()) {
      const view = views[type.class];
      for (let at = column, i = 0; at < rows.length; at += columns.length) rows[at] = view[this.indexOf(i++, vector)];
    }
  }

  describe(quad: number, _: number, lane: number): string {
    return this.batch.describe(4 * quad + lane);
  }

  /** Returns the index of the word that an invocation has in a vector of its record. */
  private indexOf(invocation: number, vector: number): number {
    return this.start + (invocation & ~3) * this.record.size + 4 * vector + (invocation & 3);
  }

  private feed(heap: Heap, input: Variable, first: number): void {
    const [leaves, read] = [leavesOf(input.type), this.batch.reader(input)];
    const scalars: Scalar[] = [];
    for (let invocation = 0; invocation < this.batch.size; invocation++) {
      scalars.length = 0;
      scalarsOf(read(invocation) ?? [], scalars);
      for (let i = 0; i < leaves.length; i++)
        writeWord(heap, this.indexOf(invocation, first + i), leaves[i].scalar, scalars[i] ?? 0);
    }
  }

  private copy(heap: Heap, input: Variable, first: number, { data, size, perInstance }: AttributeArray): void {
    const { vertices, firstInstance, instances } = this.batch;
    for (const [component, { scalar }] of leavesOf(input.type).entries()) {
      const view = scalar.class === 'float' ? heap.floats : heap.words;
      for (let instance = firstInstance, invocation = 0; instance < firstInstance + instances; instance++) {
        for (let i = 0; i < vertices.length; i++) {
          const at = (perInstance ? instance : vertices[i]) * size + component;
          view[this.indexOf(invocation++, first + component)] = Number(component < size ? data[at] : component === 3);
        }
      }
    }
  }
}
