/** How to declare a block so that std140, with no `offset` qualifiers, puts every member where its layout has it. */
import { alignUp, elementLayout, type Layout, layoutOf, partLayout } from '../../ir/layout.js';
import { isScalarOrVector, partType } from '../../ir/type-queries.js';
import { arrayOf, F32, type StructType, type Type, vectorOf } from '../../ir/types.js';

export interface Std140Member {
  readonly index: number;
  readonly rowMajor: boolean;
  /** The types of the unused members that must come before it. */
  readonly padding: readonly Type[];
}

function laidOutAlike(type: Type, a: Layout, b: Layout): boolean {
  if (a === b || type.kind === 'scalar') return true;
  if (type.kind !== 'struct') {
    const part = partType(type, 0);
    return a.stride === b.stride && laidOutAlike(part, elementLayout(a), elementLayout(b));
  }
  return type.members.every((member, i) => {
    const [x, y] = [partLayout(a, i), partLayout(b, i)];
    return x.offset === y.offset && laidOutAlike(member.type, x.layout, y.layout);
  });
}

function padding(from: number, to: number): Type[] {
  const floats = (start: number, end: number): Type[] => new Array((end - start) / 4).fill(F32);
  const [first, last] = [alignUp(from, 16), to - (to % 16)];
  if (last <= first) return floats(from, to);
  return [...floats(from, first), arrayOf(vectorOf(F32, 4), (last - first) / 16), ...floats(last, to)];
}

/** Returns the members in the order to declare them, or undefined if std140 cannot place them all. */
export function std140Members(block: StructType, layout: Layout): Std140Member[] | undefined {
  const placed = block.members.map(({ type }, index) => ({ type, index, part: partLayout(layout, index) }));
  const members: Std140Member[] = [];
  let end = 0;
  for (const { type, index, part } of placed.sort((a, b) => a.part.offset - b.part.offset)) {
    const { offset, layout: wanted } = part;
    const orders = isScalarOrVector(type) ? [false] : [false, true];
    const rowMajor = orders.find((order) => laidOutAlike(type, layoutOf(type, 'std140', order), wanted));
    const { size, align } = layoutOf(type, 'std140', rowMajor);
    if (rowMajor === undefined || offset < end || offset % align !== 0) return undefined;
    members.push({ index, rowMajor, padding: alignUp(end, align) === offset ? [] : padding(end, offset) });
    end = offset + size;
  }
  return members;
}
