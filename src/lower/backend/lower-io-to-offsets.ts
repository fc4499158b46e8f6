/**
 * Turns accesses to inputs and outputs into intrinsics that name a location and a component.
 *
 *   layout(location = 2) in vec4 tints[3];   tints[i].z   =>   intrinsic loadInput[10] @tints, %i
 *
 * The immediate is four times the location, plus the component. The second operand is a number of locations to add,
 * which is 0 unless an index is dynamic. The first operand is the variable, which has the interpolation qualifiers, or
 * its element for one vertex in the stages that see several. Built-ins have no location, and stay as they are.
 */

import { firstComponent, locationCount, slotsOf, typePerVertex } from '../../interface/slots.js';
import { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, isIo, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BY_OFFSET } from '../../ir/opcodes/offset-intrinsics.js';
import { isScalarOrVector, partCount, partType } from '../../ir/type-queries.js';
import { type ScalarOrVector, type Type, VOID } from '../../ir/types.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { loadVirtual, redirectAccesses, typeAt, type VirtualPointer } from '../buffers/virtual-pointers.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { buildOffset, type Offset, type OffsetOptions, variablesToLower } from './offsets.js';

/** A part of a variable, or of its element for one vertex. */
interface Place {
  /** Emits the first operand of the intrinsics. */
  readonly root: () => Inst;
  readonly indices: readonly Inst[];
  readonly terms: Offset['terms'];
}

class Varying {
  /** The first component of each scalar or vector, by the indices that lead to it. */
  private readonly starts: Map<string, number>;

  constructor(
    private readonly b: Builder,
    private readonly variable: Variable,
    private readonly options: OffsetOptions,
  ) {
    const slots = slotsOf(variable, b.module.stage);
    this.starts = new Map(slots.map((slot) => [slot.path.join(), firstComponent(slot)]));
  }

  whole(): VirtualPointer {
    const { b, variable } = this;
    const type = typePerVertex(variable, b.module.stage);
    const from = (root: () => Inst): VirtualPointer => this.pointer(type, { root, indices: [], terms: [] });
    if (type === variable.type) return from(() => variable.pointer);
    return { type: variable.type, part: (vertex) => from(() => b.access(variable.pointer, vertex)) };
  }

  private pointer(type: Type, place: Place): VirtualPointer {
    if (isScalarOrVector(type)) {
      const path = place.indices.map((index) => constantIndex(index) ?? 0);
      return this.leaf(type, mustGet(this.starts, path.join()), place);
    }
    const part = (given: Inst): VirtualPointer => {
      const index = this.inBounds(given, type);
      const term = index.op === Op.constant ? [] : [{ index, stride: locationCount(partType(type, 0)) }];
      const inner = { root: place.root, indices: [...place.indices, index], terms: [...place.terms, ...term] };
      return this.pointer(typeAt(type, index), inner);
    };
    return { type, part };
  }

  /** Folding may leave a constant index out of bounds in code that never runs. It must still name some slot. */
  private inBounds(index: Inst, composite: Type): Inst {
    const known = constantIndex(index) ?? 0;
    return known >= 0 && known < partCount(composite) ? index : this.b.int(0);
  }

  private leaf(type: ScalarOrVector, start: number, place: Place): VirtualPointer {
    const { b } = this;
    const operands = (): Inst[] => [place.root(), buildOffset(b, { base: 0, terms: place.terms })];
    // The interpolation functions take a pointer, so they get their access path back.
    const cell = (): Inst => place.indices.reduce((pointer, index) => b.access(pointer, index), place.root());
    const component = (index: Inst): VirtualPointer => {
      const inner = { root: place.root, indices: [...place.indices, index], terms: place.terms };
      return this.leaf(type.scalar, start + (constantIndex(index) ?? 0) * (type.scalar.bits === 64 ? 2 : 1), inner);
    };
    const part = (index: Inst): VirtualPointer =>
      index.op === Op.constant ? component(this.inBounds(index, type)) : this.anyComponent(pointer, component, index);
    const load = this.variable.space === 'input' ? 'loadInput' : 'loadOutput';
    const read = (): Inst => b.intrinsic(BY_OFFSET[load], operands(), start, type);
    const write = (value: Inst): void => void b.intrinsic(BY_OFFSET.storeOutput, [...operands(), value], start, VOID);
    const isSplit = this.options.scalarize && type.kind === 'vector';
    const pointer: VirtualPointer = isSplit ? { type, part, cell } : { type, part, cell, read, write };
    return pointer;
  }

  /** An offset counts whole locations, so a component that is chosen at run time takes a branch for each. */
  private anyComponent(vector: VirtualPointer, at: (index: Inst) => VirtualPointer, index: Inst): VirtualPointer {
    const { b } = this;
    const write = (value: Inst): void => {
      for (let i = 0; i < partCount(vector.type); i++)
        b.if(b.op(Op.eq, index, b.number(index.type, i)), () => at(b.int(i)).write?.(value));
    };
    const { type, part, cell } = at(index);
    return { type, part, cell, write, read: () => b.extract(loadVirtual(b, vector), index) };
  }
}

export function lowerIoToOffsets(module: Module, options: OffsetOptions, report: Reporter): boolean {
  const b = new Builder(module);
  const variables = variablesToLower(module, (one) => isIo(one) && !one.decorations.builtin);
  redirectAccesses(b, new Map(variables.map((one) => [one.pointer, new Varying(b, one, options).whole()])), report);
  return variables.length > 0;
}

export const LOWER_IO_TO_OFFSETS: Pass<OffsetOptions> = {
  name: 'lower-io-to-offsets',
  needs: ['locations'],
  requires: inlineRequired(takingPointersInto('input', 'output')),
  run: lowerIoToOffsets,
};
