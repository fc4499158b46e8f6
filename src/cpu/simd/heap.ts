/**
 * The memory that kernels run in. One serves all shaders in turn, since an engine allows only so many, and each takes
 * long to make. A job lays it out afresh from address 0.
 */

import { alignUp } from '../../ir/layout.js';
import { MOST_PAGES } from '../../targets/wasm/emit/encoding.js';
import { HAS_SHARED_MEMORY, type Run } from './threads.js';

export interface Exports {
  prepare(): void;
  readonly run: Run;
}

export type Print = (site: number, frame: number, lanes: number) => void;

const PAGE = 2 ** 16;
export const HEAP_SIZE = MOST_PAGES * PAGE;
/** A memory cannot shrink, so one that has grown past this is let go after its job. */
const WORTH_KEEPING = 2 ** 28;

export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: HAS_SHARED_MEMORY });
  /** These three are replaced when the memory grows. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  /** The first byte that is free. */
  top = 0;
  /** What has laid it out last. */
  tenant: object | undefined;
  print: Print | undefined;
  private readonly instances = new WeakMap<WebAssembly.Module, Exports>();

  /** Each piece has lines of the cache to itself, and room behind it for a load that reads past its value. */
  take(size: number): number {
    const address = this.top;
    const top = alignUp(address + size + 16, 64);
    if (top > HEAP_SIZE) throw new RangeError(`buffers, textures and the picture may take ${HEAP_SIZE} bytes in all`);
    if (top > this.bytes.length) {
      this.memory.grow(Math.ceil((top - this.bytes.length) / PAGE));
      const { buffer } = this.memory;
      [this.bytes, this.words, this.floats] = [
        new Uint8Array(buffer),
        new Int32Array(buffer),
        new Float32Array(buffer),
      ];
    }
    this.top = top;
    return address;
  }

  instance(module: WebAssembly.Module): Exports {
    const host = { memory: this.memory, print: ((...args) => this.print?.(...args)) satisfies Print };
    const exports =
      this.instances.get(module) ?? (new WebAssembly.Instance(module, { host }).exports as unknown as Exports);
    this.instances.set(module, exports);
    return exports;
  }
}

let spare: Heap | undefined;

/** A shader that is run from within another's `print` gets a heap of its own. */
export function withHeap(work: (heap: Heap) => void): void {
  const heap = spare ?? new Heap();
  spare = undefined;
  try {
    work(heap);
  } finally {
    heap.print = undefined;
    if (heap.bytes.length <= WORTH_KEEPING) spare = heap;
  }
}
