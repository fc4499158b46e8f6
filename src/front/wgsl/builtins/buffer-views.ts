/** The built-in functions that give a type to the bytes of a `buffer`. */
import { WGSL_ROWS, type WgslIntrinsic } from '../../../ir/opcodes/wgsl-intrinsics.js';
import type { Recipe } from '../../shared/recipes.js';
import { isHostShareable, typeName } from '../types/queries.js';
import { type BufferType, pointerTo, Trait, type Type, U32 } from '../types/types.js';
import type { Candidate, Check, Family, Row } from './family.js';
import { onPointer } from './memory.js';
import { indexType } from './notation.js';

/** Where the runtime-sized array of a type starts, and its stride. A type with none has a stride of 0. */
export function tailOf(type: Type): { readonly start: number; readonly stride: number } {
  const last = type.kind === 'struct' ? type.members[type.members.length - 1] : { type, offset: 0 };
  const isOpen = last.type.kind === 'array' && last.type.traits & Trait.runtimeSized;
  return isOpen ? { start: last.offset, stride: last.type.stride } : { start: type.size, stride: 0 };
}

/** Checks the offset of a view of `type`, and with `bufferArrayView` its size. */
function fitsIn(buffer: BufferType, type: Type): Check {
  const { start, stride } = tailOf(type);
  const name = `'${typeName(type)}'`;
  const least = start + stride;
  return ([, knownOffset, knownSize]) => {
    const offset = Number(knownOffset ?? 0);
    const size = Number(knownSize ?? least);
    if (offset < 0) return `the offset of a view must not be negative, but it is ${offset}`;
    if (offset % type.align) return `the offset of ${name} must be a multiple of ${type.align}, but it is ${offset}`;
    if (size < least) return `the size of a view of ${name} must be at least ${least}, but it is ${size}`;
    if (stride && (size - start) % stride) return `a view of ${size} bytes ends inside an element of ${name}`;
    if (buffer.length && offset + size > buffer.length)
      return `a view of ${size} bytes at offset ${offset} does not fit in '${typeName(buffer)}'`;
    return undefined;
  };
}

const viewRecipe =
  (name: WgslIntrinsic): Recipe =>
  (b, args, type) =>
    b.intrinsic(WGSL_ROWS[name], args, 0, type);

/** The family of `bufferView`, or if the view has a size that of `bufferArrayView`. */
function viewing(hasSize: boolean): Family {
  const viewed = `a host-shareable type that ${hasSize ? 'ends in a runtime-sized array, ' : ''}has no atomics`;
  return {
    takesTemplate: true,
    candidates([pointer, offset, size], type): Candidate[] {
      if (pointer?.kind !== 'pointer' || pointer.store.kind !== 'buffer' || !type) return [];
      if (!isHostShareable(type) || type.traits & (Trait.atomic | Trait.buffer | Trait.overrideSized)) return [];
      const { start, stride } = tailOf(type);
      if (hasSize && !stride) return [];
      if (pointer.store.length && start + stride > pointer.store.length) return [];
      const parameters = [pointer, indexType(offset), ...(hasSize ? [indexType(size)] : [])];
      const meaning = {
        recipe: viewRecipe(hasSize ? 'bufferArrayView' : 'bufferView'),
        check: fitsIn(pointer.store, type),
      };
      return [{ parameters, result: pointerTo(pointer.space, type, pointer.access), meaning }];
    },
    usage: () => `(ptr<buffer>, offset${hasSize ? ', size' : ''}), and gives ${viewed} and fits in the buffer`,
  };
}

export function bufferViewFunctions(): Row[] {
  const length = onPointer(
    "a pointer to a 'buffer'",
    { recipe: viewRecipe('bufferLength') },
    (pointer) => pointer.store.kind === 'buffer' && { parameters: [pointer], result: U32 },
  );
  return [
    ['bufferView', viewing(false)],
    ['bufferArrayView', viewing(true)],
    ['bufferLength', length],
  ];
}
