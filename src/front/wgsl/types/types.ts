/**
 * WGSL's types, with their memory layout. Structs are distinct by declaration, and every other type is interned, so
 * `===` compares types. They differ from the IR's in having abstract numbers, references and access modes.
 */
import { getOrInsert, WeakCache } from '../../../ir/collections.js';
import * as Ir from '../../../ir/types.js';
import {
  type Access,
  type AddressSpace,
  type ArrayType,
  type AtomicType,
  type BufferType,
  type MatrixType,
  type Member,
  type MemberDeclaration,
  type OverrideCount,
  type PointerType,
  type ReferenceType,
  type SamplerType,
  type ScalarOrVector,
  type ScalarType,
  type StructType,
  Trait,
  type Type,
  type VectorType,
  type VoidType,
} from './kinds.js';

export * from './kinds.js';

let typeCount = 0;

/** Creates a type. As in the IR, all types have the fields of all kinds, so that V8 sees one shape. */
export function makeType<T extends Type>(fields: Partial<T> & Pick<T, 'kind' | 'traits'>): T {
  const blank = {
    id: ++typeCount,
    kind: undefined,
    traits: Trait.none,
    size: 0,
    align: 1,
    scalars: 1,
    depth: 0,
    nestedMembers: 0,
    derived: undefined,
    scalar: undefined,
    length: undefined,
    name: undefined,
    class: undefined,
    ir: undefined,
    column: undefined,
    element: undefined,
    count: undefined,
    stride: undefined,
    members: undefined,
    concrete: undefined,
    space: undefined,
    store: undefined,
    access: undefined,
    usage: undefined,
    dim: undefined,
    arrayed: undefined,
    multisampled: undefined,
    texel: undefined,
    format: undefined,
    comparison: undefined,
  };
  return Object.assign(blank, fields) as T;
}

/** Interns a type on the type that it derives from, so that the two are collected together. */
export function derive<T extends Type>(from: Type, key: number | string, make: () => T): T {
  from.derived ??= new Map();
  return getOrInsert(from.derived, key, make) as T;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** The scalar and vector types, indexed by the id of the scalar type and then by length. */
const componentTypes: ScalarOrVector[][] = [];

function scalar(name: ScalarType['name'], ir: Ir.ScalarType, traits: Trait): ScalarType {
  const size = ir.bits / 8;
  const type = makeType<ScalarType>({
    kind: 'scalar',
    traits,
    size,
    align: size,
    length: 1,
    name,
    class: ir.class,
    ir,
  });
  Object.assign(type, { scalar: type });
  const vector = (length: number): VectorType =>
    makeType<VectorType>({
      kind: 'vector',
      traits,
      size: size * length,
      align: size * (length === 2 ? 2 : 4),
      scalars: length,
      depth: 1,
      scalar: type,
      length,
    });
  componentTypes[type.id] = [type, type, vector(2), vector(3), vector(4)];
  return type;
}

export const VOID = makeType<VoidType>({ kind: 'void', traits: Trait.unstorable });
export const BOOL = scalar('bool', Ir.BOOL, Trait.bool);
export const I32 = scalar('i32', Ir.I32, Trait.none);
export const U32 = scalar('u32', Ir.U32, Trait.none);
export const F32 = scalar('f32', Ir.F32, Trait.none);
export const F16 = scalar('f16', Ir.F16, Trait.f16);
/** A value of this type is a `bigint`. */
export const ABSTRACT_INT = scalar('abstract-int', Ir.I64, Trait.abstract);
export const ABSTRACT_FLOAT = scalar('abstract-float', Ir.F64, Trait.abstract);

function sampler(name: SamplerType['name'], comparison: boolean): SamplerType {
  return makeType<SamplerType>({ kind: 'sampler', traits: Trait.handle, name, comparison });
}

export const SAMPLER = sampler('sampler', false);
export const COMPARISON_SAMPLER = sampler('sampler_comparison', true);

/** A vector of 2 to 4 components, or for a length of 1 the scalar itself. */
export function vectorOf(element: ScalarType, length: number): ScalarOrVector {
  return componentTypes[element.id][length];
}

export function matrixOf(element: ScalarType, columns: number, rows: number): MatrixType {
  const column = vectorOf(element, rows) as VectorType;
  return derive(column, -columns, () =>
    makeType<MatrixType>({
      kind: 'matrix',
      traits: element.traits,
      size: columns * column.align,
      align: column.align,
      scalars: columns * rows,
      depth: 2,
      scalar: element,
      length: columns,
      column,
    }),
  );
}

/** Predeclared types are never collected, so a type that is made from one and a longer length is cached weakly. */
const LONGEST_KEPT = 256;
const longTypes = new WeakCache<Type>();
const overrideSizedTypes = new WeakMap<OverrideCount, Map<Type, Type>>();

/** Interns an array of `element`, or with `VOID` a buffer. */
function sized<T extends Type>(element: Type, length: number, count: OverrideCount | undefined, make: () => T): T {
  if (count) {
    const known = getOrInsert(overrideSizedTypes, count, () => new Map<Type, Type>());
    return getOrInsert(known, element, make) as T;
  }
  if (length <= LONGEST_KEPT || element.kind === 'struct') return derive(element, length, make);
  return longTypes.getOrInsert(`${element.id} ${length}`, make) as T;
}

function traitOfLength(length: number, count: OverrideCount | undefined): Trait {
  if (count) return Trait.overrideSized;
  return length === 0 ? Trait.runtimeSized : Trait.none;
}

/** With a length of 0, the array is runtime-sized, or sized by `count`. */
export function arrayOf(element: Type, length: number, count?: OverrideCount): ArrayType {
  return sized(element, length, count, () => {
    const stride = roundUp(element.size, element.align);
    return makeType<ArrayType>({
      kind: 'array',
      traits: element.traits | Trait.array | traitOfLength(length, count),
      size: stride * (length || 1),
      align: element.align,
      scalars: element.scalars * (length || 1),
      depth: element.depth + 1,
      nestedMembers: element.nestedMembers,
      element,
      length,
      count,
      stride,
    });
  });
}

export function bufferOf(length: number, count?: OverrideCount): BufferType {
  const traits = Trait.buffer | traitOfLength(length, count);
  return sized(VOID, length, count, () =>
    makeType<BufferType>({ kind: 'buffer', traits, size: length, length, count }),
  );
}

/** Lays the members out. An abstract result of a built-in function lists in `concrete` what it converts to. */
export function structOf(
  name: string,
  declarations: readonly MemberDeclaration[],
  concrete: readonly StructType[] = [],
): StructType {
  const members: Member[] = [];
  let traits = Trait.none;
  let end = 0;
  let align = 1;
  let scalars = 0;
  let depth = 1;
  let nestedMembers = 0;
  for (const { name, type, span, explicitSize, explicitAlign, io } of declarations) {
    const offset = roundUp(end, explicitAlign ?? type.align);
    members.push({ name, type, span, explicitSize, explicitAlign, io, offset });
    end = offset + (explicitSize ?? type.size);
    align = Math.max(align, explicitAlign ?? type.align);
    traits |= type.traits;
    scalars += type.scalars;
    nestedMembers += 1 + type.nestedMembers;
    depth = Math.max(depth, type.depth + 1);
  }
  const size = roundUp(end, align);
  return makeType<StructType>({
    kind: 'struct',
    traits,
    size,
    align,
    scalars,
    depth,
    nestedMembers,
    name,
    members,
    concrete,
  });
}

/** A member without attributes, for the structs that built-in functions return. */
export function plainMember(name: string, type: Type): MemberDeclaration {
  return { name, type, span: 0, explicitSize: undefined, explicitAlign: undefined, io: undefined };
}

export function atomicOf(element: ScalarOrVector): AtomicType {
  const { size, align } = element;
  const traits = element.kind === 'vector' ? Trait.atomic | Trait.vectorAtomic : Trait.atomic;
  return derive(element, 'atomic', () => makeType<AtomicType>({ kind: 'atomic', traits, size, align, element }));
}

/** Views are interned on their store type under negative keys, below those of matrices. */
const SPACE_KEYS: Record<AddressSpace, number> = {
  function: -8,
  private: -16,
  workgroup: -24,
  uniform: -32,
  storage: -40,
  immediate: -48,
  handle: -56,
};

function viewOf(kind: 'pointer' | 'reference', space: AddressSpace, store: Type, access: Access): Type {
  const key =
    SPACE_KEYS[space] - (access === 'read_write' ? 0 : access === 'read' ? 2 : 4) - Number(kind === 'pointer');
  const known = store.derived?.get(key);
  if (known) return known;
  const view = makeType<PointerType | ReferenceType>({ kind, traits: Trait.unstorable, space, store, access });
  return derive(store, key, () => view);
}

export function pointerTo(space: AddressSpace, store: Type, access: Access): PointerType {
  return viewOf('pointer', space, store, access) as PointerType;
}

export function referenceTo(space: AddressSpace, store: Type, access: Access): ReferenceType {
  return viewOf('reference', space, store, access) as ReferenceType;
}
