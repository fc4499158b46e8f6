/** Rewrites the first operand of the `interpolateAt` functions, which must be an input and cannot be a copy of one. */

import { mayInterpolate } from '../../analysis/interpolations.js';
import { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, indicesOf, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInterpolation } from '../../ir/opcodes/table.js';
import { isScalarOrVector, partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';

/**
 * Builds the value that `pointer` leads to. `valueAt` builds a whole scalar or vector, given its constant path from the
 * root. A dynamic index selects among the values of all the elements.
 */
export function pickAmongLeaves(b: Builder, pointer: Inst, valueAt: (path: readonly number[]) => Inst): Inst {
  const follow = (type: Type, path: readonly number[], [index, ...rest]: readonly Inst[]): Inst => {
    if (isScalarOrVector(type)) return index ? b.extract(valueAt(path), index) : valueAt(path);
    const part = (i: number): Inst => follow(partType(type, i), [...path, i], rest);
    const known = constantIndex(index);
    if (known !== undefined) return part(Math.min(Math.max(known, 0), partCount(type) - 1));
    return Array.from({ length: partCount(type) }, (_, i) => part(i)).reduce((chosen, other, i) =>
      b.op(Op.select, b.op(Op.eq, index, b.number(index.type, i)), other, chosen),
    );
  };
  return follow(rootOf(pointer).pointee, [], indicesOf(pointer));
}

/** One of the scalar or vector variables that an input or output is split into. */
export interface Leaf {
  readonly variable: Variable;
  readonly path: readonly number[];
}

/**
 * Interpolates the variables that an input is split into.
 *
 *   interpolateAtSample(uv[1], i)   =>   interpolateAtSample(uv_1, i)
 */
export function interpolateLeaves(module: Module, inputs: ReadonlyMap<Variable, readonly Leaf[]>): void {
  if (!mayInterpolate(module)) return;
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const leaves = isInterpolation(inst.op) && inputs.get(rootOf(inst.args[0]).variable);
    if (!leaves) return;
    const [pointer, ...rest] = inst.args;
    const byPath = new Map(leaves.map(({ variable, path }) => [path.join(), variable.pointer]));
    const valueAt = (path: readonly number[]): Inst => b.op(inst.op, mustGet(byPath, path.join()), ...rest);
    inst.replaceWith(pickAmongLeaves(b.at(inst), pointer, valueAt));
  });
}
