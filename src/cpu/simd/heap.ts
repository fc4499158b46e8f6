/**
 * The WebAssembly memory that kernels run in. All shaders share one in turn, since a JavaScript engine limits the
 * number of memories and is slow to create them. Each job lays the memory out from address 0.
 */

import { alignUp } from '../../ir/layout.js';
import { MOST_PAGES } from '../../targets/wasm/emit/encoding.js';
import { dropMemory, HAS_SHARED_MEMORY, type Run } from './threads.js';

export interface Exports {
  prepare(): void;
  readonly run: Run;
}

export type Print = (site: number, frame: number, lanes: number) => void;

const PAGE = 2 ** 16;
export const HEAP_SIZE = MOST_PAGES * PAGE;
/** A memory cannot shrink, so one that has grown past this many bytes is released after its job. */
const WORTH_KEEPING = 2 ** 28;

export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: HAS_SHARED_MEMORY });
  /** Views of the memory, which are replaced when it grows. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  /** The first byte that is free. */
  top = 0;
  /** Identifies the bindings whose buffers the heap holds, so that their next job need not copy them again. */
  owner: object | undefined;
  print: Print | undefined;
  private readonly instances = new WeakMap<WebAssembly.Module, Exports>();

  /**
   * Allocates `size` bytes. Allocations share no cache line, and are padded for vector loads that read past the end.
   */
  take(size: number): number {
    const address = this.top;
    const top = alignUp(address + size + 16, 64);
    if (top > HEAP_SIZE) throw new RangeError(`buffers, textures and the picture may take ${HEAP_SIZE} bytes in all`);
    if (top > this.bytes.length) {
      this.memory.grow(Math.ceil((top - this.bytes.length) / PAGE));
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
      this.floats = new Float32Array(this.memory.buffer);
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

/** Takes the heap until `releaseHeap`. A shader that is run from another's `print` callback gets a separate one. */
export function acquireHeap(): Heap {
  const heap = spare ?? new Heap();
  spare = undefined;
  return heap;
}

export function releaseHeap(heap: Heap): void {
  heap.print = undefined;
  if (heap.bytes.length <= WORTH_KEEPING) spare = heap;
  else dropMemory(heap.memory);
}
