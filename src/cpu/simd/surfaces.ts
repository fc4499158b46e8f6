/** The attachments and the depth buffer of a draw, and their copies in the heap. */

import { type ColorOutput, colorOutputs } from '../../interface/color-outputs.js';
import { alignUp } from '../../ir/layout.js';
import type { OutputState } from '../../targets/wasm/emit/attachments.js';
import { Setting, SurfaceField, surfaceAt } from '../../targets/wasm/emit/records.js';
import type { Executable } from '../engine.js';
import { blendOf, type Framebuffer, storedRow } from '../raster/framebuffer.js';
import { COMPARISONS, type TexelArray } from '../texture.js';
import { bytesOf } from './buffers.js';
import type { Heap } from './heap.js';

export function outputStateOf(
  { module, usage }: Pick<Executable, 'module' | 'usage'>,
  framebuffer: Framebuffer,
): OutputState {
  const { depth, isBlank } = framebuffer;
  const isUnset = ({ sources }: ColorOutput): boolean =>
    sources[0].every((one) => !one || !usage.outputs.has(one.output));
  const colors: OutputState['colors'][number][] = [];
  for (const color of colorOutputs(module)) {
    const [data, blend] = [framebuffer.colors[color.location], blendOf(framebuffer, color)];
    // Some engines declare eight outputs and set one. The others would write zeros over zeros.
    if (!data || (isBlank && !blend && isUnset(color) && !bytesOf(data.subarray(0, 4)).some(Boolean))) continue;
    colors[color.location] = { isBytes: data.BYTES_PER_ELEMENT === 1, blend };
  }
  return {
    colors,
    depth: depth && { passes: [-1, 0, 1].map((z) => COMPARISONS[depth.compare](z, 0)), writes: depth.writes },
  };
}

interface Surface {
  readonly location: number;
  readonly bytes: Uint8Array;
  readonly pixelSize: number;
  /** Copies of the first pixel, as the draw found it. */
  readonly blank: Uint8Array;
  address: number;
}

enum Whereabouts {
  /** The rows are as the draw found them. */
  untouched,
  inHeap,
  copiedBack,
}

/** A pair of rows is copied into the heap when it is first drawn to. There the rows are in the order of the viewport's. */
export class Surfaces {
  private readonly surfaces: Surface[] = [];
  private readonly pairs: Uint8Array;
  /** The pixels from one row of a copy to the next. Quads that run together may reach past the end of a row. */
  private readonly pitch: number;

  constructor(
    private readonly framebuffer: Framebuffer,
    { colors }: OutputState,
  ) {
    const { width, height, depth } = framebuffer;
    const add = (location: number, data: TexelArray | undefined): void => {
      if (!data) return;
      const [bytes, pixelSize] = [bytesOf(data), data.byteLength / (width * height)];
      const blank = new Uint8Array(16).map((_, i) => bytes[i % pixelSize]);
      this.surfaces.push({ location, bytes, pixelSize, blank, address: 0 });
    };
    add(-1, depth?.data);
    for (const [location, color] of colors.entries()) add(location, color && framebuffer.colors[location]);
    this.pairs = new Uint8Array(Math.ceil(height / 2));
    this.pitch = alignUp(width, 8) + 8;
  }

  /** Makes room in the heap, and tells the kernel where that is. */
  setUp(heap: Heap, settings: number): void {
    heap.words[settings + Setting.pitch] = this.pitch;
    for (const surface of this.surfaces) {
      const { location, blank, pixelSize } = surface;
      const record = settings + surfaceAt(location);
      surface.address = heap.take(pixelSize * this.pitch * 2 * this.pairs.length);
      heap.words[record + SurfaceField.address] = surface.address;
      heap.bytes.set(blank, 4 * (record + SurfaceField.blank));
    }
  }

  /** Brings a pair of rows into the heap. Returns true if instead the kernel must fill them with blank pixels. */
  copyIn(heap: Heap, pair: number): boolean {
    const before = this.pairs[pair];
    this.pairs[pair] = Whereabouts.inHeap;
    if (before === Whereabouts.untouched && this.framebuffer.isBlank) return true;
    if (before !== Whereabouts.inHeap) this.eachRow(pair, (own, at) => heap.bytes.set(own, at));
    return false;
  }

  copyOut(heap: Heap, first = 0, end = this.pairs.length): void {
    for (let pair = first; pair < end; pair++) {
      if (this.pairs[pair] !== Whereabouts.inHeap) continue;
      this.pairs[pair] = Whereabouts.copiedBack;
      this.eachRow(pair, (own, at) => own.set(heap.bytes.subarray(at, at + own.length)));
    }
  }

  private eachRow(pair: number, visit: (own: Uint8Array, at: number) => void): void {
    const { framebuffer } = this;
    for (const { bytes, pixelSize, address } of this.surfaces) {
      const length = framebuffer.width * pixelSize;
      for (let y = 2 * pair; y < Math.min(2 * pair + 2, framebuffer.height); y++) {
        const start = storedRow(framebuffer, y) * length;
        visit(bytes.subarray(start, start + length), address + y * this.pitch * pixelSize);
      }
    }
  }
}
