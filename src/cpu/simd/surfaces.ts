/** The attachments and the depth buffer of a draw, and their copies in the heap. */

import { colorOutputs } from '../../interface/color-outputs.js';
import { alignUp } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { OutputState } from '../../targets/wasm/emit/attachments.js';
import { blendOf, type Framebuffer, storedRow } from '../raster/framebuffer.js';
import { COMPARISONS, type TexelArray } from '../texture.js';
import { bytesOf } from './buffers.js';
import type { Heap } from './heap.js';

export function outputStateOf(module: Module, framebuffer: Framebuffer): OutputState {
  const { depth } = framebuffer;
  const colors: OutputState['colors'][number][] = [];
  for (const color of colorOutputs(module)) {
    const data = framebuffer.colors[color.location];
    if (data) colors[color.location] = { isBytes: data.BYTES_PER_ELEMENT === 1, blend: blendOf(framebuffer, color) };
  }
  return {
    colors,
    depth: depth && { passes: [-1, 0, 1].map((z) => COMPARISONS[depth.compare](z, 0)), writes: depth.writes },
  };
}

/** The pixels from one row of a copy to the next. */
export const pitchOf = ({ width }: Framebuffer): number => alignUp(width, 8) + 8;

/** A copy of the rows from `firstRow` up to `endRow` of an array. Its rows are in the order of the viewport's. */
export class Surface {
  readonly address: number;
  private readonly bytes: Uint8Array;
  private readonly pixelSize: number;

  constructor(
    heap: Heap,
    data: TexelArray,
    private readonly framebuffer: Framebuffer,
    private readonly firstRow: number,
    private readonly endRow: number,
  ) {
    const { width, height } = framebuffer;
    this.bytes = bytesOf(data);
    this.pixelSize = data.byteLength / (width * height);
    this.address = heap.take(this.pixelSize * pitchOf(framebuffer) * alignUp(height, 2));
    this.eachRow((own, at) => heap.bytes.set(own, at));
  }

  copyOut(heap: Heap): void {
    this.eachRow((own, at) => own.set(heap.bytes.subarray(at, at + own.length)));
  }

  private eachRow(visit: (own: Uint8Array, at: number) => void): void {
    const { bytes, framebuffer, pixelSize } = this;
    const length = framebuffer.width * pixelSize;
    for (let y = this.firstRow; y < this.endRow; y++) {
      const start = storedRow(framebuffer, y) * length;
      visit(bytes.subarray(start, start + length), this.address + y * pitchOf(framebuffer) * pixelSize);
    }
  }
}
