/** The fields of each kind of type. Other files import them through `types.ts`, which also creates the types. */

import type { Layout } from './layout-tree.js';
import type { Op } from './op.js';

export type Type =
  | VoidType
  | ScalarType
  | VectorType
  | MatrixType
  | CooperativeMatrixType
  | ArrayType
  | StructType
  | PointerType
  | AddressType
  | AtomicType
  | ImageType
  | SamplerType
  | OpaqueType;

/** The types that componentwise operations accept. */
export type ScalarOrVector = ScalarType | VectorType;

export type CompositeType = VectorType | MatrixType | ArrayType | StructType;

export interface Interned {
  /** @internal An id for hashing and indexing. Ids differ from run to run, so they must never decide an order. */
  readonly id: number;
  /** @internal The cache of types derived from this one, such as arrays of it and pointers to it. */
  derived: Map<number | string, Type> | undefined;
  /** @internal A mask with a bit for each scalar type that this type contains or points to. */
  readonly scalars: number;
}

/** Every type has the field `scalar`. In one that is not a scalar, vector, matrix or atomic it is undefined. */
interface NonNumeric extends Interned {
  readonly scalar?: undefined;
}

export interface VoidType extends NonNumeric {
  readonly kind: 'void';
}

export type ScalarClass = 'bool' | 'int' | 'uint' | 'float';

export interface ScalarType extends Interned {
  readonly kind: 'scalar';
  /** A scalar type is its own `scalar` and has `length` 1, so that it can be treated as a vector of one component. */
  readonly scalar: ScalarType;
  readonly length: 1;
  readonly name: string;
  readonly class: ScalarClass;
  /** The width in bits. A bool has 32, which is its size in a buffer. */
  readonly bits: number;
}

export interface VectorType extends Interned {
  readonly kind: 'vector';
  readonly scalar: ScalarType;
  readonly length: number;
}

export interface MatrixType extends Interned {
  readonly kind: 'matrix';
  readonly scalar: ScalarType;
  /** The number of columns. */
  readonly length: number;
  readonly column: VectorType;
}

/** A number, or the specialization constant that decides it. */
export type MatrixParameter = number | Override;

/**
 * A matrix whose elements are spread over a group of invocations, in a way that only the device knows. It is no
 * composite, but `extract` and `access` reach the elements that one invocation holds. A constant has one value for all.
 */
export interface CooperativeMatrixType extends NonNumeric {
  readonly kind: 'cooperativeMatrix';
  readonly element: ScalarType;
  /** The scope, the rows, the columns and the use, as GLSL and SPIR-V number them. */
  readonly shape: readonly MatrixParameter[];
}

export interface ArrayType extends NonNumeric {
  readonly kind: 'array';
  readonly element: Type;
  /** The number of elements, or 0 for a runtime-sized array. */
  readonly length: number;
  /** The specialization constant that decides the length, if there is one. `length` is then its default value. */
  readonly override: Override | undefined;
}

export interface StructType extends NonNumeric {
  readonly kind: 'struct';
  readonly name: string;
  /** The struct has no name in the source, so `name` is generated. */
  readonly anonymous: boolean;
  readonly members: readonly Member[];
}

export type Precision = 'low' | 'medium' | 'high';

/** The qualifiers of an input or output. */
export interface Varying {
  location?: number;
  component?: number;
  /** A `pervertex` fragment input is an array of the values at the vertices of its primitive. */
  interpolation?: 'smooth' | 'flat' | 'noperspective' | 'pervertex';
  sampling?: 'centroid' | 'sample';
  invariant?: boolean;
  patch?: boolean;
  /** A mesh shader's output, or a fragment shader's input, has one value for each primitive. */
  perPrimitive?: boolean;
}

/** The fields of `Varying` are set on members of input and output blocks only. */
export interface Member extends Readonly<Varying> {
  readonly name: string;
  readonly type: Type;
  readonly precision?: Precision;
  /** WGSL's attributes `@size` and `@align`. A buffer's `Layout` already accounts for them. */
  readonly size?: number;
  readonly align?: number;
  /** A hint that accesses to this member of a block are not worth caching. */
  readonly nontemporal?: boolean;
}

const HANDED_OVER = [
  'payload',
  'incomingPayload',
  'callableData',
  'incomingCallableData',
  'hitAttribute',
  'taskPayload',
] as const;

/**
 * The address spaces. `uniform` holds uniform blocks, and loose uniforms of any type, images and samplers among them.
 * `counter` holds OpenGL's atomic counters, as `u32`. `texel` is what `texelPointer` points into, and `physical` what
 * `dereference` points into.
 *
 * A shader hands a `payload` to the shaders that a ray runs, which see it as their `incomingPayload`, and likewise its
 * `callableData` to a callable shader. `hitAttribute` passes from an intersection to the hit shaders. `shaderRecord` is
 * the read-only data in the shader binding table. A task shader's workgroup shares its `taskPayload`, and hands it to
 * the mesh shaders.
 */
export const SPACES = [
  'function',
  'private',
  'workgroup',
  'input',
  'output',
  'uniform',
  'push',
  'storage',
  'counter',
  'texel',
  'physical',
  'shaderRecord',
  ...HANDED_OVER,
] as const;

export type Space = (typeof SPACES)[number];

/** Whether invocations can share data through the space, and so use atomics on it. */
export function isSharedSpace(space: Space): boolean {
  return space === 'workgroup' || space === 'storage' || space === 'physical' || space === 'taskPayload';
}

/** Whether one shader hands the variables of the space to another whole, without a layout or locations. */
export function isHandedOver(space: Space): space is (typeof HANDED_OVER)[number] {
  return HANDED_OVER.some((one) => one === space);
}

export interface PointerType extends NonNumeric {
  readonly kind: 'pointer';
  readonly space: Space;
  readonly pointee: Type;
}

/**
 * A buffer reference: the 64-bit address of some device memory. Unlike a pointer it is plain data, which may be stored,
 * chosen and computed. Address types are distinct by declaration, and are the only way for a type to refer to itself.
 */
export interface AddressType extends NonNumeric {
  readonly kind: 'address';
  readonly name: string;
  /** This is set after the type is made, since it may contain the type. It stays unset if the source never defines it. */
  referent: Referent | undefined;
}

/** The decorations that a referent has in common with a buffer variable, where `Decorations` describes them. */
export interface ReferentDecorations {
  layout: Layout;
  block?: string;
  readonly?: boolean;
  writeonly?: boolean;
  coherent?: boolean;
  volatile?: boolean;
  restrict?: boolean;
}

/** What lies at an address. */
export interface Referent {
  readonly type: Type;
  readonly decorations: ReferentDecorations;
  /** Every address that is dereferenced is a multiple of this power of two. */
  readonly align: number;
  /** The distance in bytes between neighbours, by which `offsetAddress` moves. */
  readonly stride?: number;
}

/** An integer that only atomic operations may touch. Front ends use plain integers; a lowering brings this in. */
export interface AtomicType extends Interned {
  readonly kind: 'atomic';
  readonly scalar: ScalarType;
}

export const IMAGE_DIMS = ['1d', '2d', '3d', 'cube', 'rect', 'buffer', 'subpass', 'external'] as const;

export type ImageDim = (typeof IMAGE_DIMS)[number];

export interface ImageShape {
  /** A `combined` image carries its sampler, as GLSL's `sampler2D` does. */
  readonly usage: 'combined' | 'texture' | 'storage';
  readonly dim: ImageDim;
  readonly texel: ScalarType;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  readonly depth: boolean;
  /** A storage image's format as GLSL spells it, such as `rgba8`. It is empty if there is none. */
  readonly format: string;
}

export interface ImageType extends NonNumeric, ImageShape {
  readonly kind: 'image';
}

export interface SamplerType extends NonNumeric {
  readonly kind: 'sampler';
  readonly comparison: boolean;
}

/**
 * A type that only intrinsics look into. An acceleration structure is a handle, as an image is. A ray query is never a
 * value: it stays in its variable, and intrinsics take a pointer to that.
 */
export interface OpaqueType extends NonNumeric {
  readonly kind: 'opaque';
  readonly name: 'acceleration_structure' | 'ray_query';
}

/**
 * A scalar that is fixed when the pipeline is created. One with a `specId` is a specialization constant. An array
 * length or a workgroup size may also be a `formula` over such constants, whose literals have neither field.
 */
export interface Override {
  readonly name: string;
  readonly type: ScalarType;
  /** The value when every specialization constant has its default. */
  readonly value: number | bigint | boolean;
  readonly specId?: number;
  /** The source states no id, so the front end chose a free one. The application knows the constant by its name. */
  readonly implicitId?: boolean;
  /** The constant has no default, so the application must set it. `value` is only a placeholder. */
  readonly required?: boolean;
  /** The constant's default, if that depends on other constants. */
  readonly initializer?: Override;
  /** @internal */
  readonly formula?: { readonly op: Op; readonly operands: readonly Override[] };
}
