/**
 * Finds the WGSL type whose natural layout puts each part of a value where the source's layout has it. WGSL can pad the
 * members of a struct, but has no say in strides, and so:
 *
 *   bool                             u32
 *   float[3], 16 bytes apart         array<struct { @size(16) value: f32 }, 3>
 *   mat2, columns 16 bytes apart     array<struct { @size(16) value: vec2f }, 2>
 *   row_major mat4x3                 mat3x4f
 *   an integer under atomics         atomic<u32>
 *   a float or bool under atomics    atomic<u32>, which holds its bits
 *
 * A type that fits already stays as it is.
 */
import { getOrInsert } from '../../../ir/collections.js';
import { alignUp, elementLayout, type Layout, layoutOf, matrixOrder, partLayout } from '../../../ir/layout.js';
import { typeName } from '../../../ir/type-name.js';
import { asStruct, isAggregate, isInteger, scalarOf, withScalar } from '../../../ir/type-queries.js';
import {
  type ArrayType,
  arrayOf,
  atomicOf,
  BOOL,
  F32,
  type MatrixType,
  matrixOf,
  type Space,
  type StructType,
  structOf,
  type Type,
  U32,
} from '../../../ir/types.js';

/** How a value is stored in memory. */
export interface Stored {
  readonly type: Type;
  readonly layout: Layout;
  /** One part for each member of a struct, or one for all the elements of any other composite. */
  readonly parts: readonly StoredPart[] | undefined;
  /** Whether the memory holds the transpose of a matrix. `parts` then describes the transpose. */
  readonly transposed: boolean;
}

export interface StoredPart {
  readonly stored: Stored;
  /** The index of the member that holds the part, in the stored struct or in the struct that pads an element. */
  member: number | undefined;
}

/** The paths that atomic operations take, as a tree: a struct's parts by their index, all others as 0. */
export interface AtomicPaths {
  get(part: number): AtomicPaths | undefined;
}

/** A member of a stored struct. */
interface Field {
  readonly name: string;
  readonly offset: number;
  readonly part: StoredPart;
}

/** A stored struct, which is either new or the source's own. */
interface Declared {
  readonly type: StructType;
  readonly layout: Layout;
  readonly fits: boolean | undefined;
}

/** Caches the natural layouts of scalars, vectors and matrices. Those types are few and never collected. */
const naturals = new Map<Type, Stored>();

function natural(type: Type): Stored {
  return getOrInsert(naturals, type, () => ({
    type,
    layout: layoutOf(type, 'std430'),
    parts: undefined,
    transposed: false,
  }));
}

/**
 * Chooses the stored types of one module, in which a struct may have only one layout. Each method returns undefined if
 * no WGSL type fits.
 */
export class StoredTypes {
  /** The stored structs, keyed by the source struct that they replace or the element type that they pad. */
  private readonly declared = new Map<Type, Declared[]>();

  /** Nothing follows a whole variable, so it needs no padding at its end. */
  ofVariable(type: Type, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    return type.kind === 'struct'
      ? this.struct(type, layout, 0, space, atomics)
      : this.of(type, layout, space, atomics);
  }

  private of(type: Type, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    if (space === 'workgroup' && !atomics) return { type, layout, parts: undefined, transposed: false };
    if (type.kind === 'struct') return this.struct(type, layout, layout.size, space, atomics);
    if (type.kind === 'array') {
      const element = this.of(type.element, elementLayout(layout), space, atomics?.get(0));
      return element && this.sequence(element, type, layout.stride, space);
    }
    const scalar = scalarOf(type);
    const isAtomic = atomics !== undefined && (isInteger(scalar) || scalar === F32 || scalar === BOOL);
    if (type.kind === 'matrix') return this.matrix(type, layout, space, isAtomic ? atomics : undefined);
    if (!isAtomic) return natural(scalar === BOOL ? withScalar(type, U32) : type);
    const cell = natural(atomicOf(isInteger(scalar) ? scalar : U32));
    return type.kind === 'vector' ? this.sequence(cell, arrayOf(scalar, type.length), layout.stride, space) : cell;
  }

  private matrix(type: MatrixType, layout: Layout, space: Space, atomics: AtomicPaths | undefined): Stored | undefined {
    const { rowMajor, vectorStride } = matrixOrder(layout);
    const held = rowMajor ? matrixOf(type.scalar, type.column.length, type.length) : type;
    const vector = this.of(held.column, natural(held.column).layout, space, atomics) as Stored;
    const whole = natural(held).layout;
    // naga rewrites a two-row uniform matrix for Vulkan, and crashes if one in a nested struct is indexed at run time.
    if (!atomics && whole.stride === vectorStride && (space !== 'uniform' || held.column.length > 2))
      return { type: held, layout: whole, parts: [{ stored: vector, member: undefined }], transposed: rowMajor };
    return this.sequence(vector, arrayOf(held.column, held.length), vectorStride, space, rowMajor);
  }

  private sequence(
    element: Stored,
    array: ArrayType,
    stride: number,
    space: Space,
    transposed = false,
  ): Stored | undefined {
    const { size, align } = element.layout;
    if (stride < size || stride % (space === 'uniform' ? alignUp(align, 16) : align) !== 0) return undefined;
    const part: StoredPart = { stored: element, member: stride > alignUp(size, align) ? 0 : undefined };
    const held =
      part.member === 0 ? this.declare(element.type, [{ name: 'value', offset: 0, part }], stride, align) : element;
    return {
      type: arrayOf(held.type, array.length, array.override),
      layout: { size: stride * array.length, align, stride, element: held.layout },
      parts: [part],
      transposed,
    };
  }

  private struct(
    type: StructType,
    layout: Layout,
    least: number,
    space: Space,
    atomics: AtomicPaths | undefined,
  ): Stored | undefined {
    const fields: Field[] = [];
    const parts: StoredPart[] = [];
    let fits = true;
    for (let i = 0; i < type.members.length; i++) {
      const member = type.members[i];
      const placed = partLayout(layout, i);
      const stored = this.of(member.type, placed.layout, space, atomics?.get(i));
      if (!stored) return undefined;
      const isInOrder = i === 0 ? placed.offset === 0 : placed.offset >= fields[i - 1].offset;
      fits &&= isInOrder && stored.type === member.type && !isTransposed(stored);
      parts.push({ stored, member: i });
      fields.push({ name: member.name, offset: placed.offset, part: parts[i] });
    }
    if (fields.length === 0) return undefined;
    if (!fits && fields.sort((a, b) => a.offset - b.offset)[0].offset > 0)
      fields.unshift({ name: 'padding', offset: 0, part: { stored: natural(U32), member: 0 } });

    let end = 0;
    let free = 0;
    let align = 1;
    for (let i = 0; i < fields.length; i++) {
      const { offset, part } = fields[i];
      const own = part.stored.layout;
      // In the uniform space, structs and arrays start on 16 bytes, and nothing may follow a struct within its last 16.
      const grain = space === 'uniform' && isAggregate(part.stored.type) ? 16 : 1;
      if (offset < free || offset % alignUp(own.align, grain) !== 0) return undefined;
      end = offset + own.size;
      free = alignUp(end, grain);
      align = Math.max(align, own.align);
      part.member = i;
    }
    const declared = this.declare(type, fields, alignUp(Math.max(end, least), align), align, fits);
    return { type: declared.type, layout: declared.layout, parts, transposed: false };
  }

  /** `fits` says whether the fields are just the members of `source`. It is left out where they pad `source`. */
  private declare(source: Type, fields: readonly Field[], size: number, align: number, fits?: boolean): Declared {
    const known = this.declared.get(source) ?? [];
    const same = known.find(
      ({ type, layout, fits: itFits }) =>
        itFits === fits &&
        layout.size === size &&
        type.members.length === fields.length &&
        fields.every(
          ({ offset, part }, i) => type.members[i].type === part.stored.type && partLayout(layout, i).offset === offset,
        ),
    );
    if (same) return same;
    const type =
      fits && !known.some((other) => other.fits) ? asStruct(source) : newStruct(source, fields, fits === undefined);
    const members = fields.map(({ offset, part }) => ({ offset, layout: part.stored.layout }));
    const declared = { type, layout: { size, align, stride: 0, members }, fits };
    known.push(declared);
    this.declared.set(source, known);
    return declared;
  }
}

function newStruct(source: Type, fields: readonly Field[], pads: boolean): StructType {
  const members = fields.map(({ name, part }) => ({ name, type: part.stored.type }));
  return structOf(
    pads ? `Padded_${typeName(source).replace(/\W+/g, '_').replace(/_$/, '')}` : typeName(source),
    members,
  );
}

/** Square matrices, and arrays of them, keep their type when transposed, and must be converted all the same. */
export function isTransposed(stored: Stored): boolean {
  if (stored.transposed) return true;
  return stored.type.kind === 'array' && stored.parts !== undefined && isTransposed(stored.parts[0].stored);
}
