/**
 * Buffer layouts: std140 and std430 (OpenGL 4.6, section 7.6.2.2), and scalar layout. Types have no layout. Instead, a
 * buffer variable carries a `Layout`, which is a tree of the same shape as its type. So one struct type serves in any
 * buffer and in a local, and copies need no conversion.
 */

import type { Layout, MemberLayout } from './layout-tree.js';
import { typeName } from './type-name.js';
import { type ArrayType, type MatrixType, type Type, vectorOf } from './types.js';

export const PACKINGS = ['std140', 'std430', 'scalar'] as const;

export type Packing = (typeof PACKINGS)[number];

export type { Layout, MemberLayout };

/** A member with the `offset` and `align` qualifiers that it was declared with. */
export interface MemberPlacement {
  readonly layout: Layout;
  readonly offset?: number;
  readonly align?: number;
}

export function alignUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

/** The layouts of scalars, vectors and column-major matrices. Those types are few and never collected. */
const KNOWN_LAYOUTS: Record<Packing, Map<Type, Layout>> = { std140: new Map(), std430: new Map(), scalar: new Map() };

export function layoutOf(type: Type, packing: Packing, rowMajor = false): Layout {
  if (!type.scalar || rowMajor) return computeLayout(type, packing, rowMajor);
  const known = KNOWN_LAYOUTS[packing];
  let layout = known.get(type);
  if (!layout) {
    layout = computeLayout(type, packing, false);
    known.set(type, layout);
  }
  return layout;
}

function computeLayout(type: Type, packing: Packing, rowMajor: boolean): Layout {
  switch (type.kind) {
    case 'scalar':
    case 'atomic':
      return { size: type.scalar.bits / 8, align: type.scalar.bits / 8, stride: 0 };
    case 'address':
      return { size: 8, align: 8, stride: 0 };
    case 'vector': {
      const element = layoutOf(type.scalar, packing);
      const slots = packing === 'scalar' ? 1 : alignUp(type.length, 2);
      return { size: element.size * type.length, align: element.size * slots, stride: element.size, element };
    }
    case 'matrix': {
      const vector = rowMajor ? vectorOf(type.scalar, type.length) : type.column;
      const { stride, align } = arrayLayout(layoutOf(vector, packing), 0, packing);
      return matrixLayout(type, stride, rowMajor, align);
    }
    case 'array':
      return arrayLayout(layoutOf(type.element, packing, rowMajor), type.length, packing);
    case 'struct':
      return structLayout(
        type.members.map((member) => ({ layout: layoutOf(member.type, packing, rowMajor) })),
        packing,
      );
    default:
      throw new Error(`${typeName(type)} cannot be in a buffer`);
  }
}

export function arrayLayout(element: Layout, length: ArrayType['length'], packing: Packing): Layout {
  const align = packing === 'std140' ? alignUp(element.align, 16) : element.align;
  const stride = alignUp(element.size, align);
  return { size: stride * length, align, stride, element };
}

/** `vectorStride` is the distance between columns, or between rows if `rowMajor`. */
export function matrixLayout(type: MatrixType, vectorStride: number, rowMajor: boolean, align: number): Layout {
  const column = layoutOf(type.column, 'std430');
  if (!rowMajor) return { size: vectorStride * type.length, align, stride: vectorStride, element: column };
  const size = vectorStride * type.column.length;
  return {
    size,
    align,
    stride: column.stride,
    element: { size, align: column.align, stride: vectorStride, element: column.element },
  };
}

export function structLayout(placements: readonly MemberPlacement[], packing: Packing): Layout {
  let end = 0;
  let align = packing === 'std140' ? 16 : 1;
  const members = placements.map(({ layout, offset: wanted, align: wantedAlign = 1 }) => {
    const offset = alignUp(wanted ?? alignUp(end, layout.align), wantedAlign);
    end = Math.max(end, offset + layout.size);
    align = Math.max(align, layout.align);
    return { offset, layout };
  });
  return { size: packing === 'scalar' ? end : alignUp(end, align), align, stride: 0, members };
}

/** Returns the layout of one component, column or element. `layout` must be that of a vector, matrix or array. */
export function elementLayout(layout: Layout): Layout {
  if (!layout.element) throw new TypeError('this layout has no elements');
  return layout.element;
}

/** Returns the offsets and layouts of the members. `layout` must be that of a struct. */
export function memberLayouts(layout: Layout): readonly MemberLayout[] {
  if (!layout.members) throw new TypeError('this layout has no members');
  return layout.members;
}

/** Returns the offset and the layout of part `index` of a composite. */
export function partLayout(layout: Layout, index: number): MemberLayout {
  return layout.members?.[index] ?? { offset: index * layout.stride, layout: layout.element as Layout };
}

/** Returns a matrix's layout in the terms that APIs use: its majorness and its matrix stride. */
export function matrixOrder(layout: Layout): { rowMajor: boolean; vectorStride: number } {
  const componentStride = elementLayout(layout).stride;
  return { rowMajor: componentStride > layout.stride, vectorStride: Math.max(componentStride, layout.stride) };
}
