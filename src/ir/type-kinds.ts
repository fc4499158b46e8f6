/** What each kind of type holds. `types.ts` makes them, and is what other files import. */
import type { Op } from './op.js';

export type Type =
  | VoidType
  | ScalarType
  | VectorType
  | MatrixType
  | ArrayType
  | StructType
  | PointerType
  | AtomicType
  | ImageType
  | SamplerType;

/** What component-by-component operations work on. */
export type ScalarOrVector = ScalarType | VectorType;

export type CompositeType = VectorType | MatrixType | ArrayType | StructType;

export interface Interned {
  /** For hashing only: ids differ from run to run, and must never decide an order. */
  readonly id: number;
  /** The arrays of this type and pointers to it that have been asked for. */
  derived: Map<number | string, Type> | undefined;
  /** The scalar types that it is made of or points to, a bit for each. */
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
  /** Itself, and 1: a scalar answers as a vector of one component. */
  readonly scalar: ScalarType;
  readonly length: 1;
  readonly name: string;
  readonly class: ScalarClass;
  /** A bool has 32, its size in a buffer. */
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

export interface ArrayType extends NonNumeric {
  readonly kind: 'array';
  readonly element: Type;
  /** 0 if the bound buffer decides. */
  readonly length: number;
  /** Set if specialization can change the length; `length` is then its default. */
  readonly override: Override | undefined;
}

export interface StructType extends NonNumeric {
  readonly kind: 'struct';
  readonly name: string;
  /** The source gave it no name, so the one that it has is made up. */
  readonly anonymous: boolean;
  readonly members: readonly Member[];
}

export type Precision = 'low' | 'medium' | 'high';

/** How a value passes between stages. */
export interface Varying {
  location?: number;
  component?: number;
  interpolation?: 'smooth' | 'flat' | 'noperspective';
  sampling?: 'centroid' | 'sample';
  invariant?: boolean;
  patch?: boolean;
}

/** The fields of `Varying` are set on members of input and output blocks only. */
export interface Member extends Readonly<Varying> {
  readonly name: string;
  readonly type: Type;
  readonly precision?: Precision;
}

/**
 * Where memory lives. `uniform` holds uniform blocks, and loose uniforms of any type, images and samplers among them.
 * `counter` holds OpenGL's atomic counters, as `u32`. `texel` is what `texelPointer` points into.
 */
export type Space =
  'function' | 'private' | 'workgroup' | 'input' | 'output' | 'uniform' | 'push' | 'storage' | 'counter' | 'texel';

export interface PointerType extends NonNumeric {
  readonly kind: 'pointer';
  readonly space: Space;
  readonly pointee: Type;
}

/** An integer that only atomic operations may touch. Front ends use plain integers; a lowering brings this in. */
export interface AtomicType extends Interned {
  readonly kind: 'atomic';
  readonly scalar: ScalarType;
}

export type ImageDim = '1d' | '2d' | '3d' | 'cube' | 'rect' | 'buffer' | 'subpass' | 'external';

export interface ImageShape {
  /** A `combined` image carries its sampler, as GLSL's `sampler2D` does. */
  readonly usage: 'combined' | 'texture' | 'storage';
  readonly dim: ImageDim;
  readonly texel: ScalarType;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  readonly depth: boolean;
  /** A storage image's format as GLSL spells it, such as `rgba8`; else empty. */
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
 * A scalar that is fixed when the pipeline is made. With a `specId` it is a specialization constant. Sizes, which
 * cannot wait for code to run, may also be formulas over those; a formula's literals have neither field.
 */
export interface Override {
  readonly name: string;
  readonly type: ScalarType;
  /** What it comes to if nothing is specialized. */
  readonly value: number | bigint | boolean;
  readonly specId?: number;
  readonly formula?: { readonly op: Op; readonly operands: readonly Override[] };
}
