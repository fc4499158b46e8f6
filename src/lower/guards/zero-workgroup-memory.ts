/**
 * Clears workgroup memory at the start of the entry point, where the source relies on zeros and the target has none.
 *
 *   var<workgroup> tile: array<f32, 256>;
 *   =>   for (var i = local_invocation_index; i < 256; i += invocations) { tile[i] = 0; }  workgroupBarrier();
 *
 * The invocations share the work: each takes every n-th element of an array, however deeply arrays and structs nest.
 */
import { isOpen, overrideValue } from '../../interface/sizes.js';
import type { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { containsType } from '../../ir/type-queries.js';
import { type Override, type Type, U32 } from '../../ir/types.js';
import { globalsReachedBy } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { onEntry, readBuiltin } from '../io/io-to-temporaries.js';

type Size = number | Override;

/** A step from a composite to its parts: one member of a struct, or every element of an array. */
type Step = { readonly member: number } | { readonly length: Size };

/** The parts of a variable that one path reaches. They hold no arrays. */
interface Leaves {
  readonly root: Inst;
  readonly path: readonly Step[];
}

export function zeroWorkgroupMemory(module: Module): boolean {
  // A library's caller owns the workgroup, and clears its memory.
  if (module.isLibrary) return false;
  if (!module.rules.guarantees || module.variables.every(({ space }) => space !== 'workgroup')) return false;
  const reached = globalsReachedBy([module.entry]);
  const variables = module.variables.filter((variable) => variable.space === 'workgroup' && reached.has(variable));
  if (variables.length === 0) return false;
  const b = onEntry(module, variables[0].span);
  const first = readBuiltin(b, 'localInvocationIndex');
  const invocations = product(b, module.modes.workgroupSize ?? []);

  // Leaves that are equally many share a loop.
  const loops = new Map<Inst, Leaves[]>();
  for (const { pointer, type } of variables) {
    for (const path of pathsInto(module, type, [])) {
      const count = product(
        b,
        path.flatMap((step) => ('length' in step ? [step.length] : [])),
      );
      getOrInsert(loops, count, () => []).push({ root: pointer, path });
    }
  }
  for (const [count, leaves] of loops) {
    const clear = (index: Inst): void => {
      for (const leaf of leaves) storeZero(b, leaf, index);
    };
    if (count.op === Op.constant && invocations.op === Op.constant && count.number <= invocations.number) {
      if (count === invocations) clear(first);
      else b.if(b.op(Op.lt, first, count), () => clear(first));
      continue;
    }
    b.loop([first], (loop) => {
      const [index] = loop.regions[0].params;
      index.name = 'i';
      b.if(b.op(Op.lt, index, count), undefined, () => b.exit(loop));
      clear(index);
      return [b.op(Op.add, index, invocations)];
    });
  }
  b.opWith(Op.barrier, Barrier.waitWorkgroup | Barrier.workgroupMemory, []);
  return true;
}

function pathsInto(module: Module, type: Type, path: readonly Step[]): (readonly Step[])[] {
  if (type.kind === 'array') {
    const length = type.override && isOpen(module, type.override) ? type.override : type.length;
    return pathsInto(module, type.element, [...path, { length }]);
  }
  if (type.kind !== 'struct' || !containsType(type, ({ kind }) => kind === 'array')) return [path];
  return type.members.flatMap((part, member) => pathsInto(module, part.type, [...path, { member }]));
}

function product(b: Builder, sizes: readonly Size[]): Inst {
  const fixed = sizes.reduce((all: number, size) => (typeof size === 'number' ? all * size : all), 1);
  const open = sizes.flatMap((size) => (typeof size === 'number' ? [] : [b.convert(overrideValue(b, size), U32)]));
  return open.reduce((all, size) => b.op(Op.mul, all, size), b.uint(fixed));
}

/** Clears leaf number `index`, counting with the innermost array fastest. */
function storeZero(b: Builder, { root, path }: Leaves, index: Inst): void {
  const outermost = path.findIndex((step) => 'length' in step);
  const indices: (Inst | number)[] = [];
  let rest = index;
  for (let i = path.length - 1; i >= 0; i--) {
    const step = path[i];
    if ('member' in step) indices[i] = step.member;
    else if (i === outermost) indices[i] = rest;
    else {
      const length = product(b, [step.length]);
      indices[i] = b.op(Op.rem, rest, length);
      rest = b.op(Op.div, rest, length);
    }
  }
  const pointer = indices.reduce((base: Inst, at) => b.access(base, at), root);
  b.store(pointer, b.number(pointer.pointee, 0));
}

export const ZERO_WORKGROUP_MEMORY: Pass = { name: 'zero-workgroup-memory', run: zeroWorkgroupMemory };
