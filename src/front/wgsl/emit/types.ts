/** Translates WGSL's types into the IR's, and their memory layout into layout trees. */
import { formatQualifier } from '../../../interface/formats.js';
import { type Layout, layoutOf, structLayout } from '../../../ir/layout.js';
import * as Ir from '../../../ir/types.js';
import {
  type AddressSpace,
  type ArrayType,
  type BufferType,
  type OverrideCount,
  type StructType,
  type TextureType,
  Trait,
  type Type,
} from '../types/types.js';

export function irSpace(space: AddressSpace): Ir.Space {
  return space === 'handle' ? 'uniform' : space === 'immediate' ? 'push' : space;
}

/** What the translation needs of the emitter. */
export interface TypeContext {
  /** Whether atomics keep their own types, and a `buffer` may be an array of bytes. Otherwise atomics are plain integers. */
  readonly hasBareBuffers: boolean;
  /** The length of an array that overrides size. */
  lengthOf(count: OverrideCount): number | Ir.Override;
  refuse(message: string): never;
}

/** The IR's types for one module. Each struct is translated once, since structs are distinct by declaration. */
export class Types {
  private readonly known = new Map<Type, Ir.Type>();
  private readonly layouts = new Map<Type, Layout>();

  constructor(private readonly context: TypeContext) {}

  of(type: Type): Ir.Type {
    if (type.kind === 'scalar') return type.ir;
    if (type.kind === 'vector') return Ir.vectorOf(type.scalar.ir, type.length);
    let known = this.known.get(type);
    if (!known) {
      known = this.translate(type);
      this.known.set(type, known);
    }
    return known;
  }

  /** The layout of a host-shareable type. */
  layoutOf(type: Type): Layout {
    let layout = this.layouts.get(type);
    if (!layout) {
      layout = this.layOut(type);
      this.layouts.set(type, layout);
    }
    return layout;
  }

  private translate(type: Exclude<Type, { kind: 'scalar' | 'vector' }>): Ir.Type {
    const { context } = this;
    switch (type.kind) {
      case 'void':
        return Ir.VOID;
      case 'matrix':
        return Ir.matrixOf(type.scalar.ir, type.length, type.column.length);
      case 'array':
        return this.array(this.of(type.element), type);
      case 'struct':
        return this.struct(type);
      case 'atomic': {
        // An atomic pair of words is a 64-bit integer, with its low word first.
        const cell = type.element.kind === 'scalar' ? type.element.ir : Ir.U64;
        return context.hasBareBuffers ? Ir.atomicOf(cell) : cell;
      }
      case 'pointer':
      case 'reference':
        return Ir.pointerTo(irSpace(type.space), this.of(type.store));
      case 'texture':
        return image(type);
      case 'sampler':
        return type.comparison ? Ir.COMPARISON_SAMPLER : Ir.SAMPLER;
      case 'buffer':
        return context.hasBareBuffers ? this.array(Ir.U8, type) : context.refuse('only WGSL output has buffer views');
    }
  }

  private array(element: Ir.Type, { count, length }: ArrayType | BufferType): Ir.Type {
    const size = count ? this.context.lengthOf(count) : length;
    return typeof size === 'number'
      ? Ir.arrayOf(element, size)
      : Ir.arrayOf(element, Math.max(1, Number(size.value)), size);
  }

  private struct(type: StructType): Ir.StructType {
    const members = type.members.map(({ name, type, explicitSize, explicitAlign }): Ir.Member => {
      const member = { name, type: this.of(type) };
      if (explicitSize === undefined && explicitAlign === undefined) return member;
      return Object.assign(member, { size: explicitSize, align: explicitAlign });
    });
    return Ir.structOf(type.name.replace(/^__/, ''), members);
  }

  private layOut(type: Type): Layout {
    if (type.kind === 'array') {
      const { stride, length, align } = type;
      return { size: stride * length, align, stride, element: this.layoutOf(type.element) };
    }
    if (type.kind !== 'struct') return layoutOf(this.of(type), 'std430');
    const placements = type.members.map(({ type, offset }) => ({ layout: this.layoutOf(type), offset }));
    const { size, members } = structLayout(placements, 'std430');
    // WGSL counts one element of a runtime-sized array in the size, and the IR none.
    return { size: type.traits & Trait.runtimeSized ? size : type.size, align: type.align, stride: 0, members };
  }
}

function image({ usage, dim, texel, arrayed, multisampled, format }: TextureType): Ir.ImageType {
  return Ir.imageOf({
    usage: usage === 'storage' ? 'storage' : 'texture',
    dim: usage === 'external' ? 'external' : dim,
    texel: texel.ir,
    arrayed,
    multisampled,
    depth: usage === 'depth',
    format: format && formatQualifier(format),
  });
}
