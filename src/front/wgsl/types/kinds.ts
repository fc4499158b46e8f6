/** The kinds of WGSL's types. `types.ts` creates them, and `queries.ts` relates them. */
import type * as Ir from '../../../ir/types.js';

export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage' | 'immediate' | 'handle';
export type Access = 'read' | 'write' | 'read_write';

/** What a type is or contains, as a set of bits. A composite has every trait that one of its parts has. */
export enum Trait {
  none = 0,
  abstract = 1,
  bool = 2,
  f16 = 4,
  atomic = 8,
  array = 16,
  /** The length of an array or buffer comes from the bound resource. */
  runtimeSized = 32,
  /** The length of an array or buffer is an override-expression. */
  overrideSized = 64,
  buffer = 128,
  /** A texture or a sampler. */
  handle = 256,
  /** A pointer, a reference, or the lack of a value. */
  unstorable = 512,
  /** An `atomic<vec2<u32>>`, which has the trait `atomic` too. */
  vectorAtomic = 1024,
}

export interface Common {
  readonly id: number;
  readonly traits: Trait;
  /** The bytes that the type takes in memory. A runtime-sized array counts as one element. */
  readonly size: number;
  readonly align: number;
  /** For the limits on input: the scalars in a value, how deep composites nest, and the members at any depth. */
  readonly scalars: number;
  readonly depth: number;
  readonly nestedMembers: number;
  /** The interned types that are made from this one. */
  derived: Map<number | string, Type> | undefined;
}

/** The result of a function that returns nothing. */
export interface VoidType extends Common {
  readonly kind: 'void';
  readonly scalar?: undefined;
}

export interface ScalarType extends Common {
  readonly kind: 'scalar';
  readonly name: 'bool' | 'i32' | 'u32' | 'f32' | 'f16' | 'abstract-int' | 'abstract-float';
  readonly class: Ir.ScalarClass;
  /** The IR type that holds the values. It is `i64` for an abstract integer, and `f64` for an abstract float. */
  readonly ir: Ir.ScalarType;
  readonly scalar: ScalarType;
  readonly length: 1;
}

export interface VectorType extends Common {
  readonly kind: 'vector';
  readonly scalar: ScalarType;
  readonly length: number;
}

export interface MatrixType extends Common {
  readonly kind: 'matrix';
  readonly scalar: ScalarType;
  /** The number of columns. */
  readonly length: number;
  readonly column: VectorType;
}

/**
 * Identifies a length that is an override-expression, which `Program.counts` holds. Two lengths are the same only if
 * both are the name of the same override.
 */
export interface OverrideCount {
  readonly name: string;
}

export interface ArrayType extends Common {
  readonly kind: 'array';
  readonly scalar?: undefined;
  readonly element: Type;
  /** The length, or 0 if it comes from the bound resource or from `count`. */
  readonly length: number;
  readonly count: OverrideCount | undefined;
  readonly stride: number;
}

/** Opaque bytes, which `bufferView` gives a type. The length is in bytes, and otherwise like an array's. */
export interface BufferType extends Common {
  readonly kind: 'buffer';
  readonly scalar?: undefined;
  readonly length: number;
  readonly count: OverrideCount | undefined;
}

/** The attributes that make a parameter, a result or a member part of an entry point's interface. */
export interface IoAttributes {
  /** The built-in value, as WGSL spells it. */
  builtin: string | undefined;
  depthMode: 'less' | 'greater' | undefined;
  location: number | undefined;
  blendSource: number | undefined;
  interpolation: 'perspective' | 'linear' | 'flat' | undefined;
  sampling: 'center' | 'centroid' | 'sample' | 'first' | 'either' | undefined;
  invariant: boolean;
}

export interface MemberDeclaration {
  readonly name: string;
  readonly type: Type;
  /** The position of the name in the source, or 0 in a built-in struct. */
  readonly span: number;
  /** The values of `@size` and `@align`, where they are written. */
  readonly explicitSize: number | undefined;
  readonly explicitAlign: number | undefined;
  readonly io: IoAttributes | undefined;
}

export interface Member extends MemberDeclaration {
  readonly offset: number;
}

export interface StructType extends Common {
  readonly kind: 'struct';
  readonly scalar?: undefined;
  /** The name of a built-in result, such as that of `frexp`, starts with two underscores. */
  readonly name: string;
  readonly members: readonly Member[];
  /** For an abstract built-in result, the structs that it converts to, with the default first. */
  readonly concrete: readonly StructType[];
}

export interface AtomicType extends Common {
  readonly kind: 'atomic';
  readonly scalar?: undefined;
  /** `i32`, `u32`, or with an extension `vec2<u32>`. */
  readonly element: ScalarType | VectorType;
}

interface MemoryView extends Common {
  readonly scalar?: undefined;
  readonly space: AddressSpace;
  readonly store: Type;
  readonly access: Access;
}

export interface PointerType extends MemoryView {
  readonly kind: 'pointer';
}

export interface ReferenceType extends MemoryView {
  readonly kind: 'reference';
}

export interface TextureShape {
  readonly usage: 'sampled' | 'depth' | 'storage' | 'external';
  readonly dim: '1d' | '2d' | '3d' | 'cube';
  readonly arrayed: boolean;
  readonly multisampled: boolean;
}

export interface TextureType extends Common, TextureShape {
  readonly kind: 'texture';
  readonly scalar?: undefined;
  /** The name without the template list, such as `texture_storage_2d_array`. */
  readonly name: string;
  /** The type of a texel's channels. It is `f32` for depth and external textures. */
  readonly texel: ScalarType;
  /** A storage texture's format, as WGSL spells it. It is empty for the others, whose access is `read`. */
  readonly format: string;
  readonly access: Access;
}

export interface SamplerType extends Common {
  readonly kind: 'sampler';
  readonly scalar?: undefined;
  readonly name: 'sampler' | 'sampler_comparison';
  readonly comparison: boolean;
}

export type ScalarOrVector = ScalarType | VectorType;

export type Type =
  | VoidType
  | ScalarType
  | VectorType
  | MatrixType
  | ArrayType
  | BufferType
  | StructType
  | AtomicType
  | PointerType
  | ReferenceType
  | TextureType
  | SamplerType;
