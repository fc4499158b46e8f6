/** Where the global variables lie. Each gets its place when it is first asked for. */
import { type Uses, variableUses } from '../../../analysis/variable-uses.js';
import { getOrInsert } from '../../../ir/collections.js';
import type { Layout } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import type { Type } from '../../../ir/types.js';
import { ValueType } from './encoding.js';
import { inFrame, Memory, type MemoryRef, refAt, reserve, type Value, wordCount } from './places.js';
import type { Emitter, Word } from './word.js';

/** The size of an element of the array that ends a buffer; 0 if it ends otherwise. */
function tailStride(type: Type, layout: Layout): number {
  if (type.kind === 'array') return type.length === 0 ? layout.stride : 0;
  if (type.kind !== 'struct') return 0;
  const last = type.members.length - 1;
  return layout.members?.[last] ? tailStride(type.members[last].type, layout.members[last].layout) : 0;
}

/** How many bytes a stray index may read from address 0 on. */
export function zerosFor({ variables }: Module): number {
  const strides = variables.map(({ type, decorations: { layout } }) => (layout ? tailStride(type, layout) : 0));
  return strides.reduce((most, stride) => Math.max(most, stride), 0) + 16;
}

const MOST_HELD = 16;

export class Variables {
  /** The offset of each variable in the frame or the group area. */
  private readonly offsets = new Map<Variable, number>();
  /** Where the host puts the address of a buffer, and after it its size. */
  readonly buffers = new Map<Variable, number>();

  private readonly held = new Map<Variable, Word[]>();
  private readonly uses: ReadonlyMap<Variable, Uses>;

  constructor(
    private readonly emitter: Emitter,
    module: Module,
  ) {
    this.uses = variableUses(module);
  }

  /** Whether an input or output can stay out of memory, since only the entry point uses it, and only by its parts. */
  isHeld(variable: Variable): boolean {
    const uses = this.uses.get(variable);
    return !uses?.inCallees && !uses?.isIndexed && wordCount(variable.type) <= MOST_HELD;
  }

  /** What a pointer to a variable stands for: its place, or the words that hold it. */
  value(variable: Variable): Value {
    if (variable.space !== 'output' || !this.isHeld(variable)) return this.place(variable);
    const create = (): Word => this.emitter.variable(ValueType.v128, false);
    return getOrInsert(this.held, variable, () => Array.from({ length: wordCount(variable.type) }, create));
  }

  place(variable: Variable): MemoryRef {
    const { emitter, offsets, buffers } = this;
    const { type, space, decorations } = variable;
    if (decorations.layout) {
      const at = buffers.get(variable) ?? emitter.statics.take(8);
      buffers.set(variable, at);
      const memory = space === 'storage' ? Memory.storage : Memory.uniform;
      return { ...refAt(memory, type, emitter.given(at), 0, decorations.layout), size: emitter.given(at + 4) };
    }
    const isShared = space === 'workgroup';
    const offset =
      offsets.get(variable) ?? (isShared ? emitter.group.take(4 * wordCount(type)) : reserve(emitter, type));
    offsets.set(variable, offset);
    return isShared ? refAt(Memory.workgroup, type, emitter.parameter(1), offset) : inFrame(emitter, type, offset);
  }
}
