/**
 * The types of the IR. Structs are distinct by declaration; every other type is interned, so `===` compares types.
 * A derived type is cached on what it derives from, and is collected with it. `type-queries.ts` takes types apart.
 */
import { getOrInsert, WeakCache } from './collections.js';
import type {
  AddressType,
  ArrayType,
  AtomicType,
  ImageShape,
  ImageType,
  Interned,
  MatrixType,
  Member,
  OpaqueType,
  Override,
  PointerType,
  SamplerType,
  ScalarClass,
  ScalarOrVector,
  ScalarType,
  Space,
  StructType,
  Type,
  VectorType,
  VoidType,
} from './type-kinds.js';

export * from './type-kinds.js';

let typeCount = 0;

/** The bits of `scalars` for addresses and cooperative matrices, which are past those of the scalar types. */
export const ADDRESSES = 1 << 16;
export const COOPERATIVE_MATRICES = 1 << 20;

function scalarsIn(type: Partial<Type>): number {
  if (type.kind === 'address') return ADDRESSES;
  if (type.kind === 'cooperativeMatrix') return COOPERATIVE_MATRICES | (type.element as Type).scalars;
  if (type.kind === 'struct') return type.members?.reduce((all, member) => all | member.type.scalars, 0) ?? 0;
  const part = type.kind === 'array' ? type.element : type.kind === 'pointer' ? type.pointee : type.scalar;
  return part?.scalars ?? 0;
}

/** Creates a type. All types have the fields of all kinds, so V8 sees one shape, which saves 3% of a compile. */
export function makeType<T extends Type>(fields: Omit<T, keyof Interned>): T {
  const blank = {
    id: ++typeCount,
    derived: undefined,
    scalars: scalarsIn(fields as Partial<Type>),
    kind: undefined,
    scalar: undefined,
    length: undefined,
    name: undefined,
    class: undefined,
    bits: undefined,
    column: undefined,
    element: undefined,
    override: undefined,
    shape: undefined,
    members: undefined,
    anonymous: undefined,
    space: undefined,
    pointee: undefined,
    referent: undefined,
    usage: undefined,
    dim: undefined,
    texel: undefined,
    arrayed: undefined,
    multisampled: undefined,
    depth: undefined,
    format: undefined,
    comparison: undefined,
  };
  return Object.assign(blank, fields) as T;
}

function derive<T extends Type>(from: Type, key: number | string, fields: () => Omit<T, keyof Interned>): T {
  from.derived ??= new Map();
  return getOrInsert(from.derived, key, () => makeType<T>(fields())) as T;
}

/** The scalar and vector types, indexed by the id of the scalar type and then by length. */
const componentTypes: ScalarOrVector[][] = [];
let scalarCount = 0;

function scalar(name: string, scalarClass: ScalarClass, bits: number): ScalarType {
  const type = makeType<ScalarType>({
    kind: 'scalar',
    scalar: undefined as never,
    length: 1,
    name,
    class: scalarClass,
    bits,
  });
  Object.assign(type, { scalar: type, scalars: 1 << scalarCount++ });
  componentTypes[type.id] = [
    type,
    type,
    ...[2, 3, 4].map((length) => makeType<VectorType>({ kind: 'vector', scalar: type, length })),
  ];
  return type;
}

export const VOID: VoidType = makeType<VoidType>({ kind: 'void' });
export const BOOL = scalar('bool', 'bool', 32);
export const I8 = scalar('i8', 'int', 8);
export const I16 = scalar('i16', 'int', 16);
export const I32 = scalar('i32', 'int', 32);
export const I64 = scalar('i64', 'int', 64);
export const U8 = scalar('u8', 'uint', 8);
export const U16 = scalar('u16', 'uint', 16);
export const U32 = scalar('u32', 'uint', 32);
export const U64 = scalar('u64', 'uint', 64);
export const F16 = scalar('f16', 'float', 16);
export const F32 = scalar('f32', 'float', 32);
export const F64 = scalar('f64', 'float', 64);
export const SCALARS: readonly ScalarType[] = [BOOL, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64];

export const SAMPLER: SamplerType = makeType<SamplerType>({ kind: 'sampler', comparison: false });
export const COMPARISON_SAMPLER: SamplerType = makeType<SamplerType>({ kind: 'sampler', comparison: true });
export const ACCELERATION_STRUCTURE = makeType<OpaqueType>({ kind: 'opaque', name: 'acceleration_structure' });
export const RAY_QUERY = makeType<OpaqueType>({ kind: 'opaque', name: 'ray_query' });

export function scalarType(scalarClass: ScalarClass, bits: number): ScalarType {
  const type = SCALARS.find((candidate) => candidate.class === scalarClass && candidate.bits === bits);
  if (!type) throw new Error(`there is no ${bits}-bit ${scalarClass}`);
  return type;
}

/** A vector of 2 to 4 components, or for a length of 1 the scalar itself. */
export function vectorOf(element: ScalarType, length: number): ScalarOrVector {
  return componentTypes[element.id][length];
}

export function matrixOf(element: ScalarType, columns: number, rows: number): MatrixType {
  const column = vectorOf(element, rows) as VectorType;
  return derive<MatrixType>(column, -columns, () => ({ kind: 'matrix', scalar: element, length: columns, column }));
}

/**
 * The longest array that is cached on a numeric element type. Numeric types are never collected, so longer arrays are
 * cached weakly, or a long-running process would leak them.
 */
const LONGEST_KEPT = 256;

const longArrays = new WeakCache<ArrayType>();

/** The array types whose length is an override. The map is weak, since an override dies with its module. */
const overriddenArrays = new WeakMap<Override, Map<Type, ArrayType>>();

export function arrayOf(element: Type, length: number, override?: Override): ArrayType {
  const fields = (): Omit<ArrayType, keyof Interned> => ({ kind: 'array', element, length, override });
  if (!override) {
    const isKept = length <= LONGEST_KEPT || !element.scalar;
    if (isKept) return derive<ArrayType>(element, length, fields);
    return longArrays.getOrInsert(`${element.id} ${length}`, () => makeType<ArrayType>(fields()));
  }
  const known = getOrInsert(overriddenArrays, override, () => new Map<Type, ArrayType>());
  return getOrInsert(known, element, () => makeType<ArrayType>(fields()));
}

export function structOf(name: string, members: readonly Member[], anonymous = false): StructType {
  return makeType<StructType>({ kind: 'struct', name, members, anonymous });
}

/** Strips all array dimensions from a type. */
export function innermostElement(type: Type): Type {
  return type.kind === 'array' ? innermostElement(type.element) : type;
}

export function withMembers({ name, anonymous }: StructType, members: readonly Member[]): StructType {
  return structOf(name, members, anonymous);
}

export function pointerTo(space: Space, pointee: Type): PointerType {
  return (
    (pointee.derived?.get(space) as PointerType) ?? derive(pointee, space, () => ({ kind: 'pointer', space, pointee }))
  );
}

export function addressType(name: string): AddressType {
  return makeType<AddressType>({ kind: 'address', name, referent: undefined });
}

export function atomicOf(element: ScalarType): AtomicType {
  return derive<AtomicType>(element, 'atomic', () => ({ kind: 'atomic', scalar: element }));
}

export function withUsage(image: ImageShape, usage: ImageShape['usage']): ImageType {
  return imageWith(image, { usage });
}

/** Returns the image type that differs from `image` by `changes`. A spread would copy the fields of all kinds of type. */
export function imageWith(image: ImageShape, changes: Partial<ImageShape>): ImageType {
  const { usage, dim, texel, arrayed, multisampled, depth, format } = image;
  return imageOf(Object.assign({ usage, dim, texel, arrayed, multisampled, depth, format }, changes));
}

export function imageOf(shape: Pick<ImageShape, 'usage' | 'dim' | 'texel'> & Partial<ImageShape>): ImageType {
  const { usage, dim, texel, arrayed = false, multisampled = false, depth = false, format = '' } = shape;
  const key = `${usage} ${dim} ${arrayed} ${multisampled} ${depth} ${format}`;
  return derive<ImageType>(texel, key, () => ({
    kind: 'image',
    usage,
    dim,
    texel,
    arrayed,
    multisampled,
    depth,
    format,
  }));
}
