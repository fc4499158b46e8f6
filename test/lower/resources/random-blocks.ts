/** Random blocks in random layouts, a shader that copies one into another, and the bytes that it must leave. */
import fc from 'fast-check';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { arrayLayout, type Layout, layoutOf, type Packing, partLayout, structLayout } from '../../../src/ir/layout.js';
import { Module } from '../../../src/ir/module.js';
import type { Inst } from '../../../src/ir/nodes.js';
import { Op } from '../../../src/ir/op.js';
import { partCount, partType } from '../../../src/ir/type-queries.js';
import {
  arrayOf,
  BOOL,
  F16,
  F32,
  I32,
  matrixOf,
  type ScalarType,
  structOf,
  type Type,
  U32,
  VOID,
  vectorOf,
} from '../../../src/ir/types.js';
import { wrapper, writeScalar } from '../../../src/ir/values.js';

const lengths = fc.integer({ min: 2, max: 4 });

function blocks(floats: ScalarType[]): fc.Arbitrary<Type> {
  const leaf: fc.Arbitrary<Type> = fc.oneof(
    fc
      .tuple(fc.constantFrom(BOOL, I32, U32, ...floats), fc.integer({ min: 1, max: 4 }))
      .map(([s, n]) => vectorOf(s, n)),
    fc.tuple(fc.constantFrom(...floats), lengths, lengths).map(([s, columns, rows]) => matrixOf(s, columns, rows)),
  );
  const struct = (member: fc.Arbitrary<Type>): fc.Arbitrary<Type> =>
    fc.array(member, { minLength: 1, maxLength: 3 }).map((types) =>
      structOf(
        'S',
        types.map((type, i) => ({ name: `m${i}`, type })),
      ),
    );
  const nest = (part: fc.Arbitrary<Type>, most: number): fc.Arbitrary<Type> =>
    fc.oneof(
      part,
      struct(part),
      fc.tuple(part, fc.constantFrom(1, 2, most)).map(([type, n]) => arrayOf(type, n)),
    );
  return struct(nest(nest(leaf, 9), 3));
}

export interface Copy {
  type: Type;
  space: 'uniform' | 'storage' | 'push';
  packings: Packing[];
  /** Decides, in turn, each matrix's order, each gap between members, and where the copy goes part by part. */
  coins: boolean[];
}

export function copies(floats: ScalarType[] = [F32, F32, F16]): fc.Arbitrary<Copy> {
  return fc.record({
    type: blocks(floats),
    space: fc.constantFrom('uniform', 'storage', 'push'),
    packings: fc.array(fc.constantFrom('std140', 'std430', 'scalar'), { minLength: 2, maxLength: 2 }),
    coins: fc.array(fc.boolean(), { minLength: 31, maxLength: 31 }),
  });
}

function randomLayout(type: Type, packing: Packing, toss: () => boolean): Layout {
  if (type.kind === 'array') return arrayLayout(randomLayout(type.element, packing, toss), type.length, packing);
  if (type.kind !== 'struct') return layoutOf(type, packing, toss());
  const members = type.members.map((member) => ({
    layout: randomLayout(member.type, packing, toss),
    align: toss() && toss() ? 32 : 1,
  }));
  return structLayout(members, packing);
}

/** Numbers the scalars in order, over bytes that are otherwise all 0x55. */
function fill(type: Type, layout: Layout): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.ceil(layout.size / 16) * 16).fill(0x55);
  let count = 0;
  const visit = (part: Type, placed: Layout, at: number): void => {
    if (part.kind === 'scalar') {
      writeScalar(new DataView(bytes.buffer), at, part, part === BOOL ? ++count % 3 === 0 : wrapper(part)(++count));
    }
    for (let i = 0; i < partCount(part); i++) {
      visit(partType(part, i), partLayout(placed, i).layout, at + partLayout(placed, i).offset);
    }
  };
  visit(type, layout, 0);
  return bytes;
}

/** The source is at binding 0, or in the push constants, and the destination at binding 1. */
export function copyShader({ type, space, packings, coins }: Copy): {
  module: Module;
  source: Uint8Array<ArrayBuffer>;
  expected: Uint8Array<ArrayBuffer>;
} {
  let tosses = 0;
  const toss = (): boolean => coins[tosses++ % coins.length];
  const [from, to] = packings.map((packing) => randomLayout(type, packing, toss));
  const module = new Module();
  module.addEntryPoint('compute', { workgroupSize: [1, 1, 1] }).fn = module.addFunction('main', VOID);
  const source = module.addVariable('source', space, type, {
    block: 'Source',
    layout: from,
    ...(space !== 'push' && { binding: 0 }),
  });
  const target = module.addVariable('copy', 'storage', type, { block: 'Copy', layout: to, binding: 1 });
  const index = module.addVariable('gl_LocalInvocationIndex', 'input', U32, { builtin: 'localInvocationIndex' });
  const b = new Builder(module, endOf(module.entry.body));
  const zero = b.load(index.pointer);
  const copy = (read: Inst, written: Inst): void => {
    const part = read.pointee;
    if (part.kind === 'scalar' || toss()) {
      b.store(written, b.load(read));
      return;
    }
    for (let i = 0; i < partCount(part); i++) {
      const step = part.kind === 'struct' || toss() ? i : b.op(Op.add, zero, b.uint(i));
      copy(b.access(read, step), b.access(written, step));
    }
  };
  copy(source.pointer, target.pointer);
  b.return();
  return { module, source: fill(type, from), expected: fill(type, to) };
}
