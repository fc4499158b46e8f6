/**
 * Passes 64-bit inputs and outputs as 32-bit words, in the same locations, when their types are being replaced.
 *
 *   out dvec2 a;  out dvec3 b;   =>   out uvec4 a;  out struct { uvec4 xy; uvec2 zw; } b;
 */

import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isIo } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isScalarOrVector } from '../../ir/type-queries.js';
import { type ScalarOrVector, type ScalarType, structOf, type Type, U32, vectorOf } from '../../ir/types.js';
import type { Reporter } from '../../pass/pass.js';
import { plainPointer, redirectAccesses, typeAt, type VirtualPointer } from '../buffers/virtual-pointers.js';
import { PAIR } from '../buffers/word-buffer.js';
import { onEntry } from '../io/io-to-temporaries.js';
import { retype } from '../resources/retype.js';
import { typeMapper } from './representation.js';

function carrierOf(components: number): Type {
  if (components <= 2) return vectorOf(U32, 2 * components);
  return structOf(`Wide${components}`, [
    { name: 'xy', type: carrierOf(2) },
    { name: 'zw', type: carrierOf(components - 2) },
  ]);
}

function componentsPointer(b: Builder, pointer: Inst, type: ScalarOrVector): VirtualPointer {
  const { scalar, length } = type;
  const components = Array.from({ length }, (_, component) => component);
  const location = (component: number): Inst => (length > 2 ? b.access(pointer, component >> 1) : pointer);
  const words = (component: number): number[] => (component % 2 ? [2, 3] : [0, 1]);
  const readComponent = (component: number): Inst =>
    b.bitcast(b.swizzle(b.load(location(component)), words(component)), scalar);
  const read = (): Inst => b.construct(type, components.map(readComponent));
  const write = (value: Inst): void => {
    for (const first of components.filter((component) => component % 2 === 0)) {
      const target = location(first);
      b.store(target, b.bitcast(b.swizzle(value, components.slice(first, first + 2)), target.pointee));
    }
  };
  const writeComponent = (index: Inst, value: Inst): void => {
    for (const component of components) {
      const isMeant = b.op(Op.eq, index, b.number(index.type, component));
      b.if(isMeant, () => b.storeComponents(location(component), words(component), b.bitcast(value, PAIR)));
    }
  };
  const part = (index: Inst): VirtualPointer => ({
    type: scalar,
    part,
    read: () => b.extract(read(), index),
    write: (value) => writeComponent(index, value),
  });
  return { type, part, read, write };
}

function carriedPointer(b: Builder, pointer: Inst, type: Type): VirtualPointer {
  if (pointer.pointee === type) return plainPointer(b, pointer, type);
  if (isScalarOrVector(type)) return componentsPointer(b, pointer, type);
  return { type, part: (index) => carriedPointer(b, b.access(pointer, index), typeAt(type, index)) };
}

export function carryVaryings(module: Module, scalars: readonly ScalarType[], report: Reporter): void {
  const carrier = typeMapper((type) =>
    isScalarOrVector(type) && type.scalar.bits === 64 && scalars.includes(type.scalar) ? carrierOf(type.length) : type,
  );
  const wide = module.variables.filter((variable) => isIo(variable) && carrier(variable.type) !== variable.type);
  if (wide.length === 0) return;
  const b = new Builder(module);
  const pointers = new Map<Inst, VirtualPointer>();
  for (const variable of wide) {
    const { pointer, space, type, initializer, span } = variable;
    if (initializer) onEntry(module, span).store(pointer, initializer);
    variable.initializer = null;
    retype(pointer, space, carrier(type));
    pointers.set(pointer, carriedPointer(b, pointer, type));
  }
  redirectAccesses(b, pointers, report);
}
