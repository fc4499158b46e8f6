/** Passes triangles to a fragment kernel, as the records that `targets/wasm/emit/records.ts` describes. */

import type { Builtin } from '../../ir/interface.js';
import { alignUp } from '../../ir/layout.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import { attachmentCount, interpolatedInputs } from '../../targets/wasm/emit/fragment.js';
import { leavesOf } from '../../targets/wasm/emit/places.js';
import { Setting, Span, TriangleField } from '../../targets/wasm/emit/records.js';
import type { Executable, FragmentSink, Primitive } from '../engine.js';
import { type Framebuffer, fragCoordRows } from '../raster/framebuffer.js';
import type { Triangle } from '../raster/triangle.js';
import type { Varyings } from '../raster/varyings.js';
import { COMPARISONS, type TexelArray } from '../texture.js';
import { bytesOf } from './buffers.js';
import type { Heap } from './heap.js';
import { type Job, type Runner, writeWord } from './runner.js';

/** The queued triangles are drawn once their records exceed this many words. */
const MOST_WORDS = 2 ** 20;

/** An attachment or the depth buffer, and its copy in the heap. */
interface Surface {
  readonly bytes: Uint8Array;
  readonly pixelSize: number;
  readonly address: number;
}

/** One scalar of an input. `index` is its position in a packed vertex, or -1 if no output feeds it. */
interface Source {
  readonly builtin: Builtin | undefined;
  readonly index: number;
  readonly type: ScalarType;
}

export class SpanJob implements FragmentSink, Job {
  /** The records. They start with the head of a linked list of spans for each pair of rows. */
  words = new Int32Array(0);
  floats = new Float32Array(0);
  private used = 0;
  /** The index of the last span in the list of each pair of rows. */
  private readonly tails: Int32Array;
  /** The rows that the triangles touch. The first is even. */
  private firstRow = 0;
  private endRow = 0;
  private surfaces: Surface[] = [];
  private readonly pitch: number;
  private readonly sources: readonly Source[];

  constructor(
    private readonly shader: Executable,
    private readonly runner: Runner,
    varyings: Varyings,
    private readonly framebuffer: Framebuffer,
  ) {
    this.pitch = alignUp(framebuffer.width, 2);
    this.tails = new Int32Array(Math.ceil(framebuffer.height / 2));
    this.sources = interpolatedInputs(shader.usage).flatMap((input) =>
      leavesOf(input.type).map(({ scalar }, i) => ({
        builtin: input.decorations.builtin,
        index: varyings.indexOf(input, i),
        type: scalar,
      })),
    );
    this.clear();
  }

  get items(): number {
    return Math.ceil((this.endRow - this.firstRow) / 2);
  }

  draw(primitive: Primitive): void {
    const { firstRow, endRow } = primitive.triangle;
    const record = this.used;
    const spans = record + TriangleField.inputs + 3 * this.sources.length;
    this.reserve(spans + Span.size * ((endRow - firstRow + 2) >> 1));
    const end = this.writeSpans(primitive.triangle, record, spans);
    if (end === spans) return;
    this.writeTriangle(primitive, record);
    this.used = end;
    this.firstRow = Math.min(this.firstRow, firstRow & ~1);
    this.endRow = Math.max(this.endRow, endRow);
    if (end > MOST_WORDS) this.finish();
  }

  finish(): void {
    if (this.endRow > 0) this.runner.run(this);
    this.clear();
  }

  setUp(heap: Heap, settings: number): void {
    const { module } = this.shader;
    const { colors, depth } = this.framebuffer;
    const set = (index: number, ...values: number[]): void => heap.words.set(values, settings + index);
    this.surfaces = [];
    for (let location = 0, count = attachmentCount(module); location < count; location++) {
      const data = colors[location];
      set(Setting.attachments + 2 * location, data ? this.upload(heap, data, 4) : 0, data?.BYTES_PER_ELEMENT ?? 0);
    }
    set(Setting.depth, depth ? this.upload(heap, depth.data, 1) : 0);
    if (depth) set(Setting.passes, ...[-1, 0, 1].map((z) => -COMPARISONS[depth.compare](z, 0)));
    set(Setting.pitch, this.pitch);
    heap.floats.set(fragCoordRows(this.framebuffer, module.modes), settings + Setting.rowScale);

    const records = heap.take(4 * this.used);
    heap.words.set(this.words.subarray(0, this.used), records / 4);
    set(Setting.spans, records + 4 * (this.firstRow / 2));
  }

  collect(heap: Heap): void {
    for (const surface of this.surfaces)
      this.eachPiece(surface, (own, at) => own.set(heap.bytes.subarray(at, at + own.length)));
  }

  describe(x: number, y: number, lane: number): string {
    const { modes } = this.shader.module;
    const [scale, shift] = fragCoordRows(this.framebuffer, modes);
    return `the fragment at (${x + (lane & 1) + (modes.pixelCenterInteger ? 0 : 0.5)}, ${(y + (lane >> 1)) * scale + shift})`;
  }

  private clear(): void {
    const { tails } = this;
    this.words.fill(0, 0, tails.length);
    for (let rows = 0; rows < tails.length; rows++) tails[rows] = rows;
    [this.used, this.firstRow, this.endRow] = [tails.length, this.framebuffer.height, 0];
  }

  private reserve(count: number): void {
    if (count <= this.words.length) return;
    const words = new Int32Array(4 * count);
    words.set(this.words);
    [this.words, this.floats] = [words, new Float32Array(words.buffer)];
  }

  private upload(heap: Heap, data: TexelArray, channels: number): number {
    const pixelSize = channels * data.BYTES_PER_ELEMENT;
    const address = heap.take(pixelSize * this.pitch * alignUp(this.framebuffer.height, 2));
    const surface = { bytes: bytesOf(data), pixelSize, address };
    this.eachPiece(surface, (own, at) => heap.bytes.set(own, at));
    this.surfaces.push(surface);
    return address;
  }

  /** Visits the rows that are touched, with their addresses: all at once, unless the copy has wider rows. */
  private eachPiece({ bytes, pixelSize, address }: Surface, visit: (own: Uint8Array, at: number) => void): void {
    const { firstRow, endRow, pitch } = this;
    const { width } = this.framebuffer;
    const rows = pitch === width ? endRow - firstRow : 1;
    for (let y = firstRow; y < endRow; y += rows)
      visit(bytes.subarray(y * width * pixelSize, (y + rows) * width * pixelSize), address + y * pitch * pixelSize);
  }

  private writeTriangle(primitive: Primitive, record: number): void {
    const { words, floats, sources } = this;
    const { triangle, corners } = primitive;
    words[record + TriangleField.origin] = triangle.starts[0];
    words[record + TriangleField.origin + 1] = triangle.firstRow;
    triangle.writePlanes(triangle.starts[0] + 0.5, triangle.firstRow + 0.5, floats, record + TriangleField.weights);
    floats[record + TriangleField.w] = triangle.w[1];
    floats[record + TriangleField.w + 1] = triangle.w[2];
    for (let i = 0, at = record + TriangleField.inputs; i < sources.length; i++) {
      const { builtin, index, type } = sources[i];
      const first = index < 0 ? unfed(builtin, primitive) : corners[0][index];
      writeWord(this, at++, type, first);
      for (let corner = 1; corner < 3; corner++) {
        const other = index < 0 ? first : corners[corner][index];
        floats[at++] = other === first ? 0 : Number(other) - Number(first);
      }
    }
  }

  /** Writes a span for each pair of rows that the triangle covers, and returns the index after the last span. */
  private writeSpans({ firstRow, endRow, starts, ends }: Triangle, record: number, first: number): number {
    const { words, tails } = this;
    let span = first;
    for (let y = firstRow & ~1; y < endRow; y += 2) {
      let left = this.pitch;
      let right = 0;
      for (let lane = 0; lane < 4; lane += 2) {
        const row = y + (lane >> 1) - firstRow;
        const isCovered = row >= 0 && row < starts.length && starts[row] < ends[row];
        words[span + Span.starts + lane] = words[span + Span.starts + lane + 1] = isCovered ? starts[row] : 0;
        words[span + Span.ends + lane] = words[span + Span.ends + lane + 1] = isCovered ? ends[row] : 0;
        if (isCovered && starts[row] < left) left = starts[row];
        if (isCovered && ends[row] > right) right = ends[row];
      }
      if (right === 0) continue;
      words[tails[y >> 1] + Span.next] = 4 * (span - tails[y >> 1]);
      tails[y >> 1] = span;
      words[span + Span.next] = 0;
      words[span + Span.triangle] = 4 * (record - span);
      words[span + Span.y] = y;
      words[span + Span.left] = left & ~1;
      words[span + Span.right] = right;
      span += Span.size;
    }
    return span;
  }
}

/** Returns the value of an input's scalar that no vertex output feeds. */
function unfed(builtin: Builtin | undefined, { triangle, id }: Primitive): Scalar {
  if (builtin === 'frontFacing') return triangle.frontFacing;
  if (builtin === 'primitiveId') return id;
  return builtin === 'samplePosition' ? 0.5 : 0;
}
