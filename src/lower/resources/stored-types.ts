/**
 * Finds the WGSL type whose natural layout puts each part of a value where the source's layout has it. WGSL can pad the
 * members of a struct, but has no say in strides, and so:
 *
 *   bool                             u32
 *   float[3], 16 bytes apart         array<struct { @size(16) value: f32 }, 3>
 *   mat2, columns 16 bytes apart     array<struct { @size(16) value: vec2f }, 2>
 *   row_major mat4x3                 mat3x4f
 *   an integer under atomics         atomic<u32>
 *
 * A type that fits already stays as it is.
 */
import { alignUp, type Layout, layoutOf, matrixOrder, partLayout } from '../../ir/layout.js';
import {
  type ArrayType,
  arrayOf,
  atomicOf,
  BOOL,
  isAggregate,
  isInteger,
  type LaneType,
  type MatrixType,
  matrixOf,
  type Space,
  type StructType,
  structOf,
  type Type,
  typeName,
  U32,
  withScalar,
} from '../../ir/types.js';

export interface Stored {
  readonly type: Type;
  readonly layout: Layout;
  /** Of a struct, each member's; of any other composite, that of all its parts. */
  readonly parts?: readonly StoredPart[];
  /** It holds the transpose of a matrix, which `parts` describes. */
  readonly transposed?: boolean;
}

export interface StoredPart {
  readonly stored: Stored;
  /** The member that holds it: of the stored struct, or of the struct that pads an element. */
  readonly member?: number;
}

/** The paths that atomic operations take, as a tree: a struct's parts by their index, all others as 0. */
export interface AtomicPaths extends Map<number, AtomicPaths> {}

/** A member of a stored struct. */
interface Field {
  readonly name: string;
  readonly offset: number;
  readonly stored: Stored;
  /** The member of the source's struct that it holds, unless it is padding. */
  readonly index?: number;
}

/** Of scalars, vectors and matrices, which are few and never collected. */
const naturals = new Map<Type, Stored>();

function natural(type: Type): Stored {
  if (!naturals.has(type)) naturals.set(type, { type, layout: layoutOf(type, 'std430') });
  return naturals.get(type) as Stored;
}

/** Its methods give undefined where no type fits. One serves a whole module, in which a struct has only one layout. */
export class StoredTypes {
  private readonly structs = new Map<string, StructType>();
  private readonly taken = new Set<StructType>();

  /** Nothing follows a whole variable, so it needs no padding at its end. */
  ofVariable(type: Type, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    return this.of(
      type,
      type.kind === 'struct' ? { size: 0, align: layout.align, stride: 0, members: layout.members } : layout,
      space,
      atomics,
    );
  }

  private of(type: Type, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    if (space === 'workgroup' && !atomics) return { type, layout };
    if (type.kind === 'struct') return this.struct(type, layout, space, atomics);
    if (type.kind === 'array') {
      const element = this.of(type.element, layout.element as Layout, space, atomics?.get(0));
      return element && this.sequence(element, type, layout.stride, space);
    }
    const { scalar } = type as LaneType | MatrixType;
    if (type.kind === 'matrix') return this.matrix(type, layout, space);
    if (!atomics || !isInteger(scalar)) return natural(scalar === BOOL ? withScalar(type, U32) : type);
    const cell = natural(atomicOf(scalar));
    return type.kind === 'vector' ? this.sequence(cell, arrayOf(scalar, type.length), layout.stride, space) : cell;
  }

  private matrix(type: MatrixType, layout: Layout, space: Space): Stored | undefined {
    const { rowMajor, vectorStride } = matrixOrder(layout);
    const held = rowMajor ? matrixOf(type.scalar, type.column.length, type.length) : type;
    const vector = natural(held.column);
    const stored =
      natural(held).layout.stride === vectorStride
        ? { type: held, layout: natural(held).layout, parts: [{ stored: vector }] }
        : this.sequence(vector, arrayOf(held.column, held.length), vectorStride, space);
    return stored && { transposed: rowMajor, ...stored };
  }

  private sequence(element: Stored, array: ArrayType, stride: number, space: Space): Stored | undefined {
    const { size, align } = element.layout;
    if (stride < size || stride % (space === 'uniform' ? alignUp(align, 16) : align) !== 0) return undefined;
    const padded = stride > alignUp(size, align);
    const name = `Padded_${typeName(element.type).replace(/\W+/g, '_').replace(/_$/, '')}`;
    const held = padded ? this.declare(name, [{ name: 'value', offset: 0, stored: element }], stride, align) : element;
    return {
      type: arrayOf(held.type, array.length, array.override),
      layout: { size: stride * array.length, align, stride, element: held.layout },
      parts: [{ stored: element, member: padded ? 0 : undefined }],
    };
  }

  private struct(type: StructType, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    const fields: Field[] = [];
    const parts: { stored: Stored; member: number | undefined }[] = [];
    for (const [index, member] of type.members.entries()) {
      const placed = partLayout(layout, index);
      const stored = this.of(member.type, placed.layout, space, atomics?.get(index));
      if (!stored) return undefined;
      parts.push({ stored, member: undefined });
      fields.push({ name: member.name, offset: placed.offset, stored, index });
    }
    if (fields.length === 0) return undefined;
    if (fields.sort((a, b) => a.offset - b.offset)[0].offset > 0)
      fields.unshift({ name: 'padding', offset: 0, stored: natural(U32) });

    let [end, free, align] = [0, 0, 1];
    for (const [member, field] of fields.entries()) {
      // In the uniform space, structs and arrays start on 16 bytes, and nothing may follow a struct within its last 16.
      const grain = space === 'uniform' && isAggregate(field.stored.type) ? 16 : 1;
      if (field.offset < free || field.offset % alignUp(field.stored.layout.align, grain) !== 0) return undefined;
      end = field.offset + field.stored.layout.size;
      free = alignUp(end, grain);
      align = Math.max(align, field.stored.layout.align);
      if (field.index !== undefined) parts[field.index].member = member;
    }
    const unchanged =
      fields.length === type.members.length &&
      fields.every(
        (field, i) => field.index === i && field.stored.type === type.members[i].type && !isTransposed(field.stored),
      );
    const size = alignUp(Math.max(end, layout.size), align);
    return { parts, ...this.declare(type.name, fields, size, align, type, unchanged) };
  }

  private declare(
    name: string,
    fields: readonly Field[],
    size: number,
    align: number,
    source?: StructType,
    fits = false,
  ): Stored {
    const key = `${source?.id} ${fits} ${size} ${fields.map((field) => `${field.stored.type.id}@${field.offset}`)}`;
    let type = this.structs.get(key);
    if (!type) {
      const members = fields.map((field) => ({ name: field.name, type: field.stored.type }));
      type = source && fits && !this.taken.has(source) ? source : structOf(name, members);
      this.taken.add(type);
      this.structs.set(key, type);
    }
    return {
      type,
      layout: {
        size,
        align,
        stride: 0,
        members: fields.map(({ offset, stored }) => ({ offset, layout: stored.layout })),
      },
    };
  }
}

/** Square matrices, and arrays of them, keep their type when transposed, and must be converted all the same. */
export function isTransposed(stored: Stored): boolean {
  if (stored.transposed) return true;
  return stored.type.kind === 'array' && stored.parts !== undefined && isTransposed(stored.parts[0].stored);
}
