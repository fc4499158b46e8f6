/** Hands the rasterizer's triangles to a fragment kernel, as the records that `back/wasm/records.ts` describes. */
import { attachmentCount, interpolatedInputs } from '../../back/wasm/fragment.js';
import { leavesOf } from '../../back/wasm/places.js';
import { Setting, Span, TriangleField } from '../../back/wasm/records.js';
import { alignUp } from '../../ir/layout.js';
import type { Variable } from '../../ir/nodes.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import type { Executable, FragmentSink, Primitive } from '../engine.js';
import { type Framebuffer, fragCoordRows } from '../raster/framebuffer.js';
import type { Varyings } from '../raster/varyings.js';
import { COMPARISONS, type TexelArray } from '../texture.js';
import { bytesOf } from './buffers.js';
import type { Heap } from './heap.js';
import { type Job, type Runner, writeWord } from './runner.js';

/** Triangles are drawn once their records come to so many words. */
const MOST_WORDS = 2 ** 22;

/** An attachment or the depth buffer, and its copy in the heap. */
interface Surface {
  readonly bytes: Uint8Array;
  readonly pixelSize: number;
  readonly address: number;
}

export class SpanJob implements FragmentSink, Job {
  private primitives: Primitive[] = [];
  private words = 0;
  /** The rows that the triangles touch. The first is even. */
  private firstRow = Infinity;
  private endRow = 0;
  private surfaces: Surface[] = [];
  private readonly pitch: number;
  private readonly scalars: readonly { input: Variable; index: number; type: ScalarType }[];

  constructor(
    private readonly shader: Executable,
    private readonly runner: Runner,
    private readonly varyings: Varyings,
    private readonly framebuffer: Framebuffer,
  ) {
    this.pitch = alignUp(framebuffer.width, 2);
    this.scalars = interpolatedInputs(shader.usage).flatMap((input) =>
      leavesOf(input.type).map(({ scalar }, index) => ({ input, index, type: scalar })),
    );
  }

  get items(): number {
    return Math.ceil((this.endRow - this.firstRow) / 2);
  }

  draw(primitive: Primitive): void {
    const { firstRow, endRow } = primitive.triangle;
    if (endRow <= firstRow) return;
    this.primitives.push(primitive);
    this.firstRow = Math.min(this.firstRow, firstRow & ~1);
    this.endRow = Math.max(this.endRow, endRow);
    this.words +=
      TriangleField.inputs + 3 * this.scalars.length + Span.size * Math.ceil((endRow - (firstRow & ~1)) / 2);
    if (this.words > MOST_WORDS) this.finish();
  }

  finish(): void {
    if (this.primitives.length > 0) this.runner.run(this);
    [this.primitives, this.words, this.firstRow, this.endRow] = [[], 0, Infinity, 0];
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

    const lists = heap.take(4 * this.items) / 4;
    let next = heap.take(4 * this.words) / 4;
    heap.words.fill(0, lists, lists + this.items);
    set(Setting.spans, 4 * lists);
    // Each span goes to the head of its list, so the last triangle is written first.
    for (const primitive of this.primitives.toReversed())
      next = this.writeSpans(heap, primitive, next, this.writeTriangle(heap, primitive, next), lists);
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

  /** Gives the index after the record. */
  private writeTriangle(heap: Heap, primitive: Primitive, record: number): number {
    const { triangle } = primitive;
    const [x, y] = [triangle.starts[0], triangle.firstRow];
    heap.words.set([x, y], record + TriangleField.origin);
    heap.floats.set(triangle.planesAt(x + 0.5, y + 0.5), record + TriangleField.weights);
    heap.floats.set(triangle.w.slice(1), record + TriangleField.w);
    let at = record + TriangleField.inputs;
    for (const { input, index, type } of this.scalars) {
      const [a, b, c] = this.cornersOf(primitive, input, index) as number[];
      writeWord(heap, at++, type, a);
      heap.floats[at++] = a === b ? 0 : b - a;
      heap.floats[at++] = a === c ? 0 : c - a;
    }
    return at;
  }

  private cornersOf({ triangle, corners, id }: Primitive, input: Variable, index: number): readonly Scalar[] {
    const { builtin } = input.decorations;
    if (builtin === 'frontFacing') return new Array(3).fill(triangle.frontFacing);
    if (builtin === 'primitiveId') return [id, id, id];
    return builtin === 'samplePosition' ? [0.5, 0.5, 0.5] : this.varyings.atCorners(input, index, corners);
  }

  private writeSpans({ words }: Heap, { triangle }: Primitive, record: number, first: number, lists: number): number {
    const { firstRow, endRow, starts, ends } = triangle;
    let span = first;
    for (let y = firstRow & ~1; y < endRow; y += 2) {
      let [left, right] = [this.pitch, 0];
      for (let lane = 0; lane < 4; lane++) {
        const row = y + (lane >> 1) - firstRow;
        const isCovered = row >= 0 && row < starts.length && starts[row] < ends[row];
        words[span + Span.starts + lane] = isCovered ? starts[row] : 0;
        words[span + Span.ends + lane] = isCovered ? ends[row] : 0;
        if (isCovered && starts[row] < left) left = starts[row];
        if (isCovered && ends[row] > right) right = ends[row];
      }
      if (right === 0) continue;
      const list = lists + (y - this.firstRow) / 2;
      words[span + Span.next] = words[list];
      words[span + Span.triangle] = 4 * record;
      words[span + Span.y] = y;
      words[span + Span.left] = left & ~1;
      words[span + Span.right] = right;
      words[list] = 4 * span;
      span += Span.size;
    }
    return span;
  }
}
