/**
 * Memory, as seen through pointers. No access leaves its variable: an index past the end means the last part, as it does
 * for `extract`, and what lies past the end of a buffer reads as zero and is never written.
 */
import { type Layout, layoutOf, partLayout } from '../../ir/layout.js';
import type { Variable } from '../../ir/nodes.js';
import { partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { filledWith, partsOf, readScalar, type Scalar, type Value, writeScalar } from '../../ir/values.js';
import type { Resource } from '../engine.js';

export interface Pointer {
  /** The number of parts. */
  readonly length: number;
  load(): Value;
  store(value: Value): void;
  part(index: number): Pointer;
}

/** A value whose lists are its own, so that they can be changed in place. */
export type Cell = unknown;

export function copyOf(value: Cell): Cell {
  if (!Array.isArray(value)) return value;
  return value.some(Array.isArray) ? value.map(copyOf) : value.slice();
}

/** Keeps the lists, since pointers to their parts may be alive. */
function assign(cells: Cell[], index: number, value: Cell): void {
  if (!Array.isArray(value)) cells[index] = value;
  else for (let i = 0; i < value.length; i++) assign(cells[index] as Cell[], i, value[i]);
}

function bounded(index: number, length: number): number {
  return Math.min(index >>> 0, length - 1);
}

/** Into memory that has no layout. */
export class CellPointer implements Pointer {
  constructor(
    private readonly cells: Cell[],
    private readonly index: number,
  ) {}

  get length(): number {
    return (this.cells[this.index] as Cell[]).length;
  }

  load(): Value {
    return copyOf(this.cells[this.index]) as Value;
  }

  store(value: Value): void {
    assign(this.cells, this.index, value);
  }

  part(index: number): Pointer {
    return new CellPointer(this.cells[this.index] as Cell[], bounded(index, this.length));
  }
}

export class BufferPointer implements Pointer {
  constructor(
    readonly bytes: DataView,
    private readonly offset: number,
    private readonly type: Type,
    private readonly layout: Layout,
    /** An index on the way was past the length that the buffer gives its array. */
    readonly isStray = false,
  ) {}

  get length(): number {
    const { type, bytes, offset, layout } = this;
    return partCount(type) || Math.max(0, Math.floor((bytes.byteLength - offset) / layout.stride));
  }

  /** Whether the buffer is long enough to hold what is pointed to. */
  get inside(): boolean {
    const { type, offset, bytes } = this;
    if (this.isStray) return false;
    if (type.kind === 'scalar' || type.kind === 'atomic') return offset + type.scalar.bits / 8 <= bytes.byteLength;
    return this.part(this.length - 1).inside;
  }

  load(): Value {
    const { type } = this;
    if (type.kind !== 'scalar' && type.kind !== 'atomic') {
      const parts: Value[] = [];
      for (let i = 0, length = this.length; i < length; i++) parts.push(this.part(i).load());
      return parts;
    }
    return this.inside ? readScalar(this.bytes, this.offset, type.scalar) : filledWith(type, 0);
  }

  store(value: Value): void {
    const { type } = this;
    if (type.kind !== 'scalar' && type.kind !== 'atomic') {
      for (let i = 0; i < partsOf(value).length; i++) this.part(i).store(partsOf(value)[i]);
    } else if (this.inside) {
      writeScalar(this.bytes, this.offset, type.scalar, value as Scalar);
    }
  }

  part(index: number): BufferPointer {
    const count = partCount(this.type);
    const at = count === 0 ? index >>> 0 : bounded(index, count);
    const { offset, layout } = partLayout(this.layout, at);
    const isStray = this.isStray || (count === 0 && at >= this.length);
    return new BufferPointer(this.bytes, this.offset + offset, partType(this.type, at), layout, isStray);
  }
}

/** To an array of blocks, each of which has a buffer of its own. */
class BlockArrayPointer implements Pointer {
  constructor(private readonly blocks: readonly Pointer[]) {}

  get length(): number {
    return this.blocks.length;
  }

  load(): Value {
    return this.blocks.map((block) => block.load());
  }

  store(value: Value): void {
    for (const [i, block] of this.blocks.entries()) block.store(partsOf(value)[i]);
  }

  part(index: number): Pointer {
    return this.blocks[bounded(index, this.length)];
  }
}

/** Whether the variable is bound to bytes, or to an array of blocks of bytes. */
export function isInBuffer({ decorations, space }: Variable): boolean {
  return decorations.layout !== undefined || space === 'counter';
}

const NO_BYTES = new DataView(new ArrayBuffer(0));

export function pointerIntoBuffer(variable: Variable, resource: Resource | undefined): Pointer {
  const { layout = layoutOf(variable.type, 'std430'), offset = 0 } = variable.decorations;
  const into = (type: Type, bound: Resource | undefined): Pointer => {
    if (type.kind !== 'array' || layout.element) {
      return new BufferPointer((bound as DataView | undefined) ?? NO_BYTES, offset, type, layout);
    }
    const buffers = (bound ?? []) as readonly Resource[];
    const length = type.length || buffers.length || 1;
    return new BlockArrayPointer(Array.from({ length }, (_, i) => into(type.element, buffers[i])));
  };
  return into(variable.type, resource);
}
