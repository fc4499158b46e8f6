/** Passes primitives to a fragment kernel, as the records that `targets/wasm/emit/records.ts` describes. */

import { colorOutputs } from '../../interface/color-outputs.js';
import type { Builtin } from '../../ir/interface.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import { interpolatedInputs } from '../../targets/wasm/emit/fragment.js';
import { leavesOf } from '../../targets/wasm/emit/places.js';
import { Setting, Span, TriangleField } from '../../targets/wasm/emit/records.js';
import type { FragmentSink } from '../engine.js';
import { type Framebuffer, fragCoordRows } from '../raster/framebuffer.js';
import type { Primitive } from '../raster/primitive.js';
import type { Varyings } from '../raster/varyings.js';
import type { TexelArray } from '../texture.js';
import type { Heap } from './heap.js';
import type { Variant } from './kernels.js';
import { type Job, type Runner, writeWord } from './runner.js';
import { pitchOf, Surface } from './surfaces.js';

/** The queued primitives are drawn once their records exceed this many words. */
const MOST_WORDS = 2 ** 22;

/** The start of a row that has no covered pixel. */
const NO_START = 0xffff;

/** One scalar of an input. `index` is its position in the row of a vertex, or -1 if no output feeds it. */
interface Source {
  readonly builtin: Builtin | undefined;
  readonly component: number;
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
  /** The rows that the primitives touch. The first is even. */
  private firstRow = 0;
  private endRow = 0;
  private surfaces: Surface[] = [];
  private readonly pitch: number;
  private readonly sources: readonly Source[];

  constructor(
    private readonly shader: Variant,
    private readonly runner: Runner,
    varyings: Varyings,
    private readonly framebuffer: Framebuffer,
  ) {
    this.pitch = pitchOf(framebuffer);
    this.tails = new Int32Array(Math.ceil(framebuffer.height / 2));
    this.sources = interpolatedInputs(shader.usage).flatMap((input) =>
      leavesOf(input.type).map(({ scalar }, i) => ({
        builtin: input.decorations.builtin,
        component: i,
        index: varyings.indexOf(shader.counterparts.get(input) ?? input, i),
        type: scalar,
      })),
    );
    this.clear();
  }

  get items(): number {
    return Math.ceil((this.endRow - this.firstRow) / 2);
  }

  draw(primitive: Primitive): void {
    const { firstRow, endRow } = primitive;
    const record = this.used;
    const spans = record + TriangleField.inputs + 3 * this.sources.length;
    this.reserve(spans + Span.size * ((endRow - firstRow + 2) >> 1));
    const end = this.writeSpans(primitive, record, spans);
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
    const { colors, depth, blendConstant = [0, 0, 0, 0] } = this.framebuffer;
    const set = (index: number, value: number): void => heap.words.set([value], settings + index);
    const upload = (index: number, data: TexelArray | undefined): void => {
      if (!data) return;
      const surface = new Surface(heap, data, this.framebuffer, this.firstRow, this.endRow);
      this.surfaces.push(surface);
      set(index, surface.address);
    };
    this.surfaces = [];
    for (const { location } of colorOutputs(module)) upload(Setting.attachments + location, colors[location]);
    upload(Setting.depth, depth?.data);
    heap.floats.set(blendConstant, settings + Setting.blendConstant);
    set(Setting.pitch, this.pitch);
    heap.floats.set(fragCoordRows(this.framebuffer, module.modes), settings + Setting.rowScale);

    const records = heap.take(4 * this.used);
    heap.words.set(this.words.subarray(0, this.used), records / 4);
    set(Setting.spans, records);
    set(Setting.firstPair, this.firstRow / 2);
  }

  collect(heap: Heap): void {
    for (const surface of this.surfaces) surface.copyOut(heap);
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

  private writeTriangle(primitive: Primitive, record: number): void {
    const { words, floats, sources } = this;
    const { firstRow } = primitive;
    const x = primitive.starts[firstRow];
    words[record + TriangleField.origin] = x;
    words[record + TriangleField.origin + 1] = firstRow;
    primitive.writePlanes(x + 0.5, firstRow + 0.5, floats, record + TriangleField.weights);
    floats[record + TriangleField.w] = primitive.coordinate(1, 3);
    floats[record + TriangleField.w + 1] = primitive.coordinate(2, 3);
    for (let i = 0, at = record + TriangleField.inputs; i < sources.length; i++) {
      const source = sources[i];
      const first = scalarAt(primitive, 0, source);
      writeWord(this, at++, source.type, first);
      for (let corner = 1; corner < 3; corner++) {
        const other = scalarAt(primitive, corner, source);
        floats[at++] = other === first ? 0 : Number(other) - Number(first);
      }
    }
  }

  /** Writes a span for each pair of rows that the primitive covers, and returns the index after the last span. */
  private writeSpans({ firstRow, endRow, starts, ends }: Primitive, record: number, first: number): number {
    const { words, tails } = this;
    let span = first;
    for (let y = firstRow & ~1; y < endRow; y += 2) {
      const hasFirst = y >= firstRow && starts[y] < ends[y];
      const hasSecond = y + 1 < endRow && starts[y + 1] < ends[y + 1];
      if (!hasFirst && !hasSecond) continue;
      words[span + Span.starts] = (hasFirst ? starts[y] : NO_START) | ((hasSecond ? starts[y + 1] : NO_START) << 16);
      words[span + Span.ends] = (hasFirst ? ends[y] : 0) | ((hasSecond ? ends[y + 1] : 0) << 16);
      words[tails[y >> 1] + Span.next] = 4 * (span - tails[y >> 1]);
      tails[y >> 1] = span;
      words[span + Span.next] = 0;
      words[span + Span.triangle] = 4 * (record - span);
      span += Span.size;
    }
    return span;
  }
}

/** Returns the value that a scalar of an input has at a corner. */
function scalarAt(primitive: Primitive, corner: number, { builtin, component, index }: Source): Scalar {
  if (index >= 0) return primitive.scalar(corner, index);
  if (builtin === 'frontFacing') return primitive.frontFacing;
  if (builtin === 'primitiveId') return primitive.id;
  if (builtin === 'pointCoord') return Number(primitive.isPoint && corner === component + 1);
  return builtin === 'samplePosition' ? 0.5 : 0;
}
