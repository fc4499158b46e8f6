/**
 * The interpreter's pointers. No access leaves its variable: an index past the end is clamped to the last part, as it
 * is for `extract`. Past the end of a buffer, loads give zero and stores are dropped.
 */
import { type Layout, layoutOf, partLayout } from '../../ir/layout.js';
import type { Variable } from '../../ir/nodes.js';
import { countScalars, partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { filledWith, partsOf, readScalar, type Scalar, type Value, writeScalar } from '../../ir/values.js';
import type { Resource } from '../engine.js';

export interface Pointer {
  /** The number of elements, members, columns or components of the pointee. */
  readonly length: number;
  load(): Value;
  store(value: Value): void;
  part(index: number): Pointer;
}

/** The contents of a variable: a value that shares none of its lists, so that they can be changed in place. */
export type Cell = unknown;

export function copyOf(value: Cell): Cell {
  if (!Array.isArray(value)) return value;
  return value.some(Array.isArray) ? value.map(copyOf) : value.slice();
}

/** Stores `value` scalar by scalar. The existing lists are kept, since live pointers may refer to their parts. */
function assign(cells: Cell[], index: number, value: Cell): void {
  if (!Array.isArray(value)) cells[index] = value;
  else for (let i = 0; i < value.length; i++) assign(cells[index] as Cell[], i, value[i]);
}

function bounded(index: number, length: number): number {
  return Math.min(index >>> 0, length - 1);
}

/** A pointer into memory that has no byte layout, such as a local variable. */
export class CellPointer implements Pointer {
  constructor(
    readonly cells: Cell[],
    readonly index: number,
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

/** A pointer into workgroup memory that knows where it points, so that races can be found. */
export class SharedPointer extends CellPointer {
  constructor(
    cells: Cell[],
    index: number,
    readonly variable: Variable,
    private readonly type = variable.type,
    /** The number of scalars in the variable before the pointee. */
    readonly offset = 0,
    /** Whether an index in the access chain was out of bounds. */
    readonly isStray = false,
  ) {
    super(cells, index);
  }

  override part(index: number): SharedPointer {
    const { type, variable } = this;
    const at = bounded(index, this.length);
    const part = partType(type, at);
    const skipped =
      type.kind === 'struct'
        ? type.members.slice(0, at).reduce((sum, member) => sum + countScalars(member.type), 0)
        : at * countScalars(part);
    const isStray = this.isStray || at !== index;
    return new SharedPointer(this.cells[this.index] as Cell[], at, variable, part, this.offset + skipped, isStray);
  }
}

export class BufferPointer implements Pointer {
  constructor(
    readonly bytes: DataView,
    readonly offset: number,
    readonly type: Type,
    private readonly layout: Layout,
    /** Whether an index in the access chain was past the end of a runtime-sized array. */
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

/** A pointer to an array of blocks, each of which has its own buffer. */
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
