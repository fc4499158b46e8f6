/** Declares types and constants, each once. They are one job since an array's length is a constant. */

import { getOrInsert } from '../../../ir/collections.js';
import { isRayStage } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isAggregate, partType, scalarOf } from '../../../ir/type-queries.js';
import {
  type AddressType,
  type ArrayType,
  BOOL,
  type ImageType,
  type Override,
  RAY_QUERY,
  SAMPLER,
  type ScalarType,
  type StructType,
  type Type,
  U32,
  withUsage,
} from '../../../ir/types.js';
import { halfToBits, isZeroValue, partsOf, type Scalar, type Value, writeScalar } from '../../../ir/values.js';
import { DIMS, IMAGE_FORMATS } from '../../../spirv/enumerants.js';
import {
  Decoration,
  type Dim,
  ImageFormat,
  Spv,
  SpvCapability,
  type StorageClass,
} from '../../../spirv/enums.generated.js';
import { imageCapabilities } from './requirements.js';
import type { Sections } from './sections.js';
import type { Instruction } from './words.js';

/** This is more than the number of any storage class. */
const STORAGE_CLASSES = 2 ** 13;
const scratch = new DataView(new ArrayBuffer(8));

/** A number that is narrower than a word fills it with its sign if it is a signed integer, and else with zeros. */
export function literalWords(type: ScalarType, value: Scalar): number[] {
  if (type.bits < 32) return [type.class === 'float' ? halfToBits(Number(value)) : Number(value)];
  writeScalar(scratch, 0, type, value);
  // Signed, so that instructions stay arrays of small integers.
  const low = scratch.getInt32(0, true);
  return type.bits === 64 ? [low, scratch.getInt32(4, true)] : [low];
}

/** A texel buffer is never sampled, and from SPIR-V 1.6 on may not be said to have a sampler. */
export function hasSampler({ usage, dim }: ImageType): boolean {
  return usage === 'combined' && dim !== 'buffer';
}

export class Types {
  /** Whether a type of under 32 bits has been declared. What capability that takes depends on how it is used. */
  hasNarrow = false;
  private readonly types = new Map<Type, number>();
  private readonly pointers = new Map<number, number>();
  private readonly shapes = new Map<string, number>();
  private readonly constants = new Map<Inst, number>();
  private readonly words = new Map<number, number>();

  constructor(
    private readonly module: Module,
    private readonly sections: Sections,
    private readonly overrideId: (override: Override) => number,
    private readonly addressId: (address: AddressType) => number,
  ) {}

  /** The type that values have, which says nothing of memory. Not for pointers. */
  of(type: Type): number {
    const known = this.types.get(type);
    if (known) return known;
    const id = this.declare(type);
    this.types.set(type, id);
    return id;
  }

  isDeclared(type: Type): boolean {
    return this.types.has(type);
  }

  pointer(storageClass: StorageClass, pointee: number): number {
    const key = pointee * STORAGE_CLASSES + storageClass;
    return getOrInsert(this.pointers, key, () => this.sections.declare([Spv.TypePointer, storageClass, pointee]));
  }

  /** Makes `pointer` return a type that is declared already, unless it has one. */
  adoptPointer(storageClass: StorageClass, pointee: number, id: number): void {
    getOrInsert(this.pointers, pointee * STORAGE_CLASSES + storageClass, () => id);
  }

  /**
   * Declares a type that the IR does not have. Two are the same only if their `decorations`, which `decorate` adds, are
   * too.
   */
  shape(instruction: Instruction, decorations = '', decorate?: (id: number) => void): number {
    const key = `${instruction.join()} ${decorations}`;
    return getOrInsert(this.shapes, key, () => {
      const id = this.sections.declare(instruction);
      decorate?.(id);
      return id;
    });
  }

  /** The declaration of an array as long as `type`. */
  arrayOf(element: number, { length, override }: ArrayType): Instruction {
    if (override) return [Spv.TypeArray, element, this.overrideId(override)];
    return length > 0 ? [Spv.TypeArray, element, this.uint(length)] : [Spv.TypeRuntimeArray, element];
  }

  /** Gives a struct the names and precisions of `type`. */
  describe(id: number, type: StructType, name = type.name): void {
    const { sections } = this;
    sections.name(id, name);
    for (const [i, member] of type.members.entries()) {
      sections.name(id, member.name, i);
      if (member.precision && member.precision !== 'high') sections.decorateMember(id, i, Decoration.RelaxedPrecision);
    }
  }

  private declare(type: Type): number {
    const { sections } = this;
    switch (type.kind) {
      case 'void':
        return sections.declare([Spv.TypeVoid]);
      case 'scalar':
        return this.declareScalar(type);
      case 'atomic':
        return this.of(type.scalar);
      case 'vector':
        return sections.declare([Spv.TypeVector, this.of(type.scalar), type.length]);
      case 'matrix':
        return sections.declare([Spv.TypeMatrix, this.of(type.column), type.length]);
      case 'cooperativeMatrix': {
        sections.require(SpvCapability.CooperativeMatrixKHR);
        const shape = type.shape.map((one) => (typeof one === 'number' ? this.uint(one) : this.overrideId(one)));
        return this.shape([Spv.TypeCooperativeMatrixKHR, this.of(type.element), ...shape]);
      }
      case 'array':
        return this.shape(this.arrayOf(this.of(type.element), type));
      case 'struct': {
        const id = sections.declare([Spv.TypeStruct, ...type.members.map((member) => this.of(member.type))]);
        this.describe(id, type);
        return id;
      }
      case 'sampler':
        return type === SAMPLER ? sections.declare([Spv.TypeSampler]) : this.of(SAMPLER);
      case 'opaque':
        if (type === RAY_QUERY || !isRayStage(this.module.stage)) sections.require(SpvCapability.RayQueryKHR);
        return sections.declare([type === RAY_QUERY ? Spv.TypeRayQueryKHR : Spv.TypeAccelerationStructureKHR]);
      case 'image':
        return this.declareImage(type);
      case 'address':
        return this.addressId(type);
      case 'pointer':
        throw new Error("a pointer's type depends on the variable that it points into");
    }
  }

  private declareScalar(type: ScalarType): number {
    const { sections } = this;
    if (type === BOOL) return sections.declare([Spv.TypeBool]);
    const isFloat = type.class === 'float';
    if (type.bits === 64) sections.require(isFloat ? SpvCapability.Float64 : SpvCapability.Int64);
    this.hasNarrow ||= type.bits < 32;
    return sections.declare(isFloat ? [Spv.TypeFloat, type.bits] : [Spv.TypeInt, type.bits, +(type.class === 'int')]);
  }

  private declareImage(image: ImageType): number {
    const { usage, dim, texel, depth, arrayed, multisampled } = image;
    if (hasSampler(image)) return this.shape([Spv.TypeSampledImage, this.of(withUsage(image, 'texture'))]);
    const format = (image.format && IMAGE_FORMATS.toSpirv(image.format)) || ImageFormat.Unknown;
    for (const capability of imageCapabilities(image, format)) this.sections.require(capability);
    const sampled = usage === 'storage' || dim === 'subpass' ? 2 : 1;
    const traits = [+depth, +arrayed, +multisampled, sampled, format];
    return this.shape([Spv.TypeImage, this.of(texel), DIMS.toSpirv(dim) as Dim, ...traits]);
  }

  /** Declares a `constant` or an `undef` on first use, and returns its id. */
  constant(value: Inst): number {
    return getOrInsert(this.constants, value, () => {
      const instruction: Instruction = value.op === Op.undef ? [Spv.Undef] : this.literal(value.type, value.value);
      const id = this.sections.declare(instruction, this.of(value.type));
      if (isAggregate(value.type)) this.sections.name(id, value.name);
      return id;
    });
  }

  /** The constant of any type in which every scalar is `n`. */
  number(type: Type, n: number): number {
    return this.constant(this.module.number(type, n));
  }

  uint(n: number): number {
    return getOrInsert(this.words, n, () => this.number(U32, n));
  }

  private literal(type: Type, value: Value): Instruction {
    if (type === BOOL) return [value ? Spv.ConstantTrue : Spv.ConstantFalse];
    if (typeof value !== 'object') return [Spv.Constant, ...literalWords(scalarOf(type), value)];
    if (isAggregate(type) && isZeroValue(value)) return [Spv.ConstantNull];
    const parts = partsOf(value).map((part, i) => this.constant(this.module.constant(partType(type, i), part)));
    return [Spv.ConstantComposite, ...parts];
  }
}
