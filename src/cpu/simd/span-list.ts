/** Writes primitives into the heap, as the records that `targets/wasm/emit/records.ts` describes. */

import type { Builtin } from '../../ir/interface.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import { interpolatedInputs } from '../../targets/wasm/emit/fragment.js';
import { leavesOf } from '../../targets/wasm/emit/places.js';
import { Pair, Span, TriangleField } from '../../targets/wasm/emit/records.js';
import type { Primitive } from '../raster/primitive.js';
import type { Varyings } from '../raster/varyings.js';
import type { Heap } from './heap.js';
import type { Variant } from './kernels.js';
import { writeWord } from './runner.js';

/** One scalar of an input. `index` is its position in the row of a vertex, or -1 if no output feeds it. */
export interface Source {
  readonly builtin: Builtin | undefined;
  readonly component: number;
  readonly index: number;
  readonly type: ScalarType;
}

export function sourcesOf({ usage, counterparts }: Variant, varyings: Varyings): Source[] {
  return interpolatedInputs(usage).flatMap((input) =>
    leavesOf(input.type).map(({ scalar }, component) => ({
      builtin: input.decorations.builtin,
      component,
      index: varyings.indexOf(counterparts.get(input) ?? input, component),
      type: scalar,
    })),
  );
}

/** The records of one round. They start with the head of a linked list of spans for each pair of rows. */
export class SpanList {
  readonly address: number;
  /** The index of the last record in the list of each pair of rows. */
  private readonly tails: Int32Array;
  /** The index of the first free word. */
  private end = 0;
  private readonly limit: number;

  constructor(
    private readonly heap: Heap,
    pairs: number,
    private readonly sources: readonly Source[],
    /** The list is full once its records exceed this many words. */
    words: number,
  ) {
    const [room, largest] = [Pair.size * pairs + words, TriangleField.inputs + 3 * sources.length + Span.size * pairs];
    this.address = heap.take(4 * (room + largest));
    this.limit = this.address / 4 + room;
    this.tails = new Int32Array(pairs);
    this.clear();
  }

  get isFull(): boolean {
    return this.end > this.limit;
  }

  clear(): void {
    const { tails } = this;
    const start = this.address / 4;
    for (let pair = 0; pair < tails.length; pair++) tails[pair] = start + Pair.size * pair;
    this.end = start + Pair.size * tails.length;
    this.heap.words.fill(0, start, this.end);
  }

  add(primitive: Primitive): void {
    const record = this.end;
    this.writeTriangle(primitive, record);
    this.end = this.writeSpans(primitive, record, record + TriangleField.inputs + 3 * this.sources.length);
  }

  /** Returns the range of the pairs of rows that have spans. `prepare` gets each, and says whether it is blank. */
  seal(prepare: (pair: number) => boolean): { first: number; length: number } {
    const { words } = this.heap;
    let [first, length] = [0, 0];
    for (let pair = 0, head = this.address / 4; pair < this.tails.length; pair++, head += Pair.size) {
      if (words[head + Pair.next] === 0) continue;
      words[head + Pair.isBlank] = Number(prepare(pair));
      if (length === 0) first = pair;
      length = pair + 1 - first;
    }
    return { first, length };
  }

  private writeTriangle(primitive: Primitive, record: number): void {
    const { heap, sources } = this;
    const { words, floats } = heap;
    const { firstRow } = primitive;
    const x = primitive.starts[firstRow];
    words[record + TriangleField.origin] = x;
    words[record + TriangleField.origin + 1] = firstRow;
    primitive.writePlanes(x + 0.5, firstRow + 0.5, floats, record + TriangleField.weights);
    floats[record + TriangleField.w] = primitive.coordinate(1, 3);
    floats[record + TriangleField.w + 1] = primitive.coordinate(2, 3);
    const { rows, layout } = primitive.vertices;
    const a = primitive.corners[0] * layout.stride;
    const b = primitive.corners[1] * layout.stride;
    const c = primitive.corners[2] * layout.stride;
    for (let i = 0, at = record + TriangleField.inputs; i < sources.length; i++, at += 3) {
      const { index, type } = sources[i];
      if (index < 0) {
        this.writeUnfed(primitive, sources[i], at);
        continue;
      }
      const first = rows[a + index] as number;
      const second = rows[b + index] as number;
      const third = rows[c + index] as number;
      if (type.class === 'float') floats[at] = first;
      else words[at] = first;
      floats[at + 1] = second === first ? 0 : second - first;
      floats[at + 2] = third === first ? 0 : third - first;
    }
  }

  /** Writes a scalar that no output of the vertex stage feeds. */
  private writeUnfed(primitive: Primitive, { builtin, component, type }: Source, at: number): void {
    writeWord(this.heap, at, type, unfed(builtin, primitive));
    const isPointCoord = builtin === 'pointCoord' && primitive.isPoint;
    for (let axis = 0; axis < 2; axis++) this.heap.floats[at + 1 + axis] = Number(isPointCoord && axis === component);
  }

  /** Writes a span for each pair of rows that the primitive covers, and returns the index after the last span. */
  private writeSpans({ firstRow, endRow, starts, ends }: Primitive, record: number, first: number): number {
    const { tails } = this;
    const { words } = this.heap;
    let span = first;
    for (let y = firstRow & ~1; y < endRow; y += 2) {
      const start = starts[y];
      const end = ends[y];
      const nextStart = starts[y + 1];
      const nextEnd = ends[y + 1];
      if (Math.max(end - start, nextEnd - nextStart) <= 0) continue;
      words[span + Span.starts] = start | (nextStart << 16);
      words[span + Span.ends] = end | (nextEnd << 16);
      const tail = tails[y >> 1];
      words[tail + Span.next] = (span - tail) << 2;
      tails[y >> 1] = span;
      words[span + Span.next] = 0;
      words[span + Span.triangle] = (record - span) << 2;
      span += Span.size;
    }
    return span;
  }
}

function unfed(builtin: Builtin | undefined, { frontFacing, id }: Primitive): Scalar {
  if (builtin === 'frontFacing') return frontFacing;
  if (builtin === 'primitiveId') return id;
  return builtin === 'samplePosition' ? 0.5 : 0;
}
