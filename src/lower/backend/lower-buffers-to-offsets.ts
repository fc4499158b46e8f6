/**
 * Turns accesses to uniform blocks, push constants and storage buffers into intrinsics that take a byte offset.
 *
 *   buffer B { float t; vec3 p[]; };   p[i].y   =>   intrinsic loadBuffer @B, (add (mul %i, 16u), 20u)
 *
 * The first operand is the block: its variable, or an element of an array of blocks. Each access moves a scalar or a
 * vector, so layouts, matrices and structs need no more thought. A bool is moved as a `u32`.
 */
import { Builder } from '../../ir/builder.js';
import { type Layout, partLayout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BY_OFFSET } from '../../ir/opcodes/offset-intrinsics.js';
import { scalarOf, withScalar } from '../../ir/type-queries.js';
import { BOOL, type Type, U32, VOID } from '../../ir/types.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { redirectAccesses, typeAt, type VirtualPointer } from '../buffers/virtual-pointers.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { buildOffset, type Offset, type OffsetOptions, variablesToLower } from './offsets.js';

/** The intrinsic that does each atomic operation at an offset in a buffer. */
const BUFFER_ATOMICS: Readonly<Partial<Record<Op, keyof typeof BY_OFFSET>>> = {
  [Op.atomicLoad]: 'bufferAtomicLoad',
  [Op.atomicStore]: 'bufferAtomicStore',
  [Op.atomicAdd]: 'bufferAtomicAdd',
  [Op.atomicMin]: 'bufferAtomicMin',
  [Op.atomicMax]: 'bufferAtomicMax',
  [Op.atomicAnd]: 'bufferAtomicAnd',
  [Op.atomicOr]: 'bufferAtomicOr',
  [Op.atomicXor]: 'bufferAtomicXor',
  [Op.atomicExchange]: 'bufferAtomicExchange',
  [Op.atomicCompareExchange]: 'bufferAtomicCompareExchange',
};

class Block {
  /** `block` emits the pointer to the block, at the builder's cursor. */
  constructor(
    private readonly b: Builder,
    private readonly block: () => Inst,
    private readonly options: OffsetOptions,
  ) {}

  pointer(declared: Type, layout: Layout, offset: Offset = { base: 0, terms: [] }): VirtualPointer {
    const { b } = this;
    const type = declared.kind === 'atomic' ? declared.scalar : declared;
    const part = (index: Inst): VirtualPointer => {
      const known = constantIndex(index);
      const inner = partLayout(layout, known ?? 0);
      const terms = known === undefined ? [...offset.terms, { index, stride: layout.stride }] : offset.terms;
      return this.pointer(typeAt(type, index), inner.layout, { base: offset.base + inner.offset, terms });
    };
    // The components of a row-major matrix's column are a row apart.
    const isWhole = type.kind === 'vector' && !this.options.scalarize && layout.stride === type.scalar.bits / 8;
    if (type.kind !== 'scalar' && !isWhole) return { type, part, length: () => this.length(offset, layout) };
    const stored = type.scalar === BOOL ? withScalar(type, U32) : type;
    const operands = (): Inst[] => [this.block(), buildOffset(b, offset)];
    const read = (): Inst => {
      const from = operands();
      const value = b.intrinsic(
        from[0].space === 'storage' ? BY_OFFSET.loadBuffer : BY_OFFSET.loadUniform,
        from,
        0,
        stored,
      );
      return b.convert(value, scalarOf(type));
    };
    const write = (value: Inst): void =>
      void b.intrinsic(BY_OFFSET.storeBuffer, [...operands(), b.convert(value, scalarOf(stored))], 0, VOID);
    return { type, part, read, write, atomic: (inst) => this.atomic(inst, operands()) };
  }

  /** A buffer that ends before its last array starts gives that array no elements. */
  private length({ base }: Offset, { stride }: Layout): Inst {
    const { b } = this;
    const size = b.intrinsic(BY_OFFSET.bufferSize, [this.block()]);
    const bytes = base === 0 ? size : b.op(Op.sub, b.op(Op.max, size, b.uint(base)), b.uint(base));
    return b.op(Op.div, bytes, b.uint(stride));
  }

  private atomic({ op, type, args: [pointer, ...values] }: Inst, place: Inst[]): Inst {
    const { b } = this;
    const isWeak = op === Op.atomicCompareExchangeWeak;
    const name = BUFFER_ATOMICS[isWeak ? Op.atomicCompareExchange : op];
    if (!name) throw new Error(`${Op[op]} has no form with an offset`);
    const old = b.intrinsic(
      BY_OFFSET[name],
      [...place, ...values],
      0,
      type === VOID ? VOID : scalarOf(pointer.pointee),
    );
    return isWeak ? b.construct(type, [old, b.op(Op.eq, old, values[0])]) : old;
  }
}

function pointerTo(b: Builder, { pointer, type, layout }: Variable, options: OffsetOptions): VirtualPointer {
  if (type.kind !== 'array' || layout.element) return new Block(b, () => pointer, options).pointer(type, layout);
  return { type, part: (index) => new Block(b, () => b.access(pointer, index), options).pointer(type.element, layout) };
}

export function lowerBuffersToOffsets(module: Module, options: OffsetOptions, report: Reporter): boolean {
  const b = new Builder(module);
  const blocks = variablesToLower(module, ({ space, decorations }) => space !== 'workgroup' && !!decorations.layout);
  redirectAccesses(b, new Map(blocks.map((block) => [block.pointer, pointerTo(b, block, options)])), report);
  return blocks.length > 0;
}

export const LOWER_BUFFERS_TO_OFFSETS: Pass<OffsetOptions> = {
  name: 'lower-buffers-to-offsets',
  requires: inlineRequired(takingPointersInto('uniform', 'push', 'storage')),
  run: lowerBuffersToOffsets,
};
