import { describe, expect, it } from 'vitest';
import { layoutOf, matrixOrder, partLayout, structLayout } from '../../src/ir/layout.js';
import { arrayOf, BOOL, F16, F32, F64, matrixOf, structOf, type Type, U8, vectorOf } from '../../src/ir/types.js';

const struct = (...types: Type[]) =>
  structOf(
    'S',
    types.map((type, i) => ({ name: `m${i}`, type })),
  );
const vec = (length: number) => vectorOf(F32, length);

describe('layouts', () => {
  const block = struct(
    F32,
    vec(3),
    F32,
    matrixOf(F32, 2, 2),
    arrayOf(F32, 3),
    struct(vec(2)),
    BOOL,
    F64,
    U8,
    vectorOf(F16, 3),
  );

  it.each([
    ['std140', [0, 16, 28, 32, 64, 112, 128, 136, 144, 152], 160],
    ['std430', [0, 16, 28, 32, 48, 64, 72, 80, 88, 96], 112],
    ['scalar', [0, 4, 16, 20, 36, 48, 56, 64, 72, 74], 80],
  ] as const)('place members by %s', (packing, offsets, size) => {
    const layout = layoutOf(block, packing);
    expect(layout.members?.map(({ offset }) => offset)).toEqual(offsets);
    expect(layout.size).toBe(size);
  });

  it('find a scalar of a row-major matrix by column, then lane', () => {
    const layout = layoutOf(matrixOf(F32, 2, 3), 'std140', true);
    const column = partLayout(layout, 1);
    expect(column.offset + partLayout(column.layout, 2).offset).toBe(2 * 16 + 4);
    expect(layout.size).toBe(48);
    expect(matrixOrder(layout)).toEqual({ rowMajor: true, vectorStride: 16 });
  });

  it('honour offset and align qualifiers', () => {
    const layout = layoutOf(F32, 'std430');
    const { members } = structLayout([{ layout, offset: 8 }, { layout }, { layout, offset: 20, align: 16 }], 'std430');
    expect(members?.map(({ offset }) => offset)).toEqual([8, 12, 32]);
  });
});
