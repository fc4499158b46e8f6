/**
 * The types of the IR. Structs are distinct by declaration; every other type is interned, so `===` compares types.
 * A derived type is cached on what it derives from, and is collected with it.
 */
import type {
  ArrayType,
  AtomicType,
  CompositeType,
  ImageShape,
  ImageType,
  Interned,
  LaneType,
  MatrixType,
  Member,
  Override,
  PointerType,
  SamplerType,
  ScalarClass,
  ScalarType,
  Space,
  StructType,
  Type,
  VectorType,
  VoidType,
} from './type-kinds.js';

export type * from './type-kinds.js';

let typeCount = 0;

function scalarsIn(type: Partial<Type>): number {
  if (type.kind === 'struct') return type.members?.reduce((all, member) => all | member.type.scalars, 0) ?? 0;
  const part = type.kind === 'array' ? type.element : type.kind === 'pointer' ? type.pointee : type.scalar;
  return part?.scalars ?? 0;
}

/** Every type has every kind's fields, in one order, so that code which meets many kinds meets one shape. */
function make<T extends Type>(fields: Omit<T, keyof Interned>): T {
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
    members: undefined,
    anonymous: undefined,
    space: undefined,
    pointee: undefined,
    usage: undefined,
    dim: undefined,
    texel: undefined,
    arrayed: undefined,
    multisampled: undefined,
    depth: undefined,
    format: undefined,
    comparison: undefined,
  };
  return Object.assign(blank, fields) as unknown as T;
}

function derive<T extends Type>(from: Type, key: number | string, fields: () => Omit<T, keyof Interned>): T {
  from.derived ??= new Map();
  let type = from.derived.get(key);
  if (!type) {
    type = make<T>(fields());
    from.derived.set(key, type);
  }
  return type as T;
}

/** By scalar id, then by length. */
const laneTypes: LaneType[][] = [];
let scalarCount = 0;

function scalar(name: string, scalarClass: ScalarClass, bits: number): ScalarType {
  const type = make<ScalarType>({
    kind: 'scalar',
    scalar: undefined as never,
    length: 1,
    name,
    class: scalarClass,
    bits,
  });
  Object.assign(type, { scalar: type, scalars: 1 << scalarCount++ });
  laneTypes[type.id] = [
    type,
    type,
    ...[2, 3, 4].map((length) => make<VectorType>({ kind: 'vector', scalar: type, length })),
  ];
  return type;
}

export const VOID: VoidType = make<VoidType>({ kind: 'void' });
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

export const SAMPLER: SamplerType = make<SamplerType>({ kind: 'sampler', comparison: false });
export const COMPARISON_SAMPLER: SamplerType = make<SamplerType>({ kind: 'sampler', comparison: true });

export function scalarType(scalarClass: ScalarClass, bits: number): ScalarType {
  const type = SCALARS.find((candidate) => candidate.class === scalarClass && candidate.bits === bits);
  if (!type) throw new Error(`there is no ${bits}-bit ${scalarClass}`);
  return type;
}

/** A vector of 2 to 4 lanes, or for a length of 1 the scalar itself. */
export function vectorOf(element: ScalarType, length: number): LaneType {
  return laneTypes[element.id][length];
}

export function matrixOf(element: ScalarType, columns: number, rows: number): MatrixType {
  const column = vectorOf(element, rows) as VectorType;
  return derive<MatrixType>(column, -columns, () => ({ kind: 'matrix', scalar: element, length: columns, column }));
}

/** Types of numbers are never collected, so a process that cached every array of them there would grow for ever. */
const LONGEST_KEPT = 256;

const longArrays = new Map<string, WeakRef<ArrayType>>();
let collected: FinalizationRegistry<string> | undefined;

function longArrayOf(element: Type, length: number, fields: () => Omit<ArrayType, keyof Interned>): ArrayType {
  const key = `${element.id} ${length}`;
  let type = longArrays.get(key)?.deref();
  if (!type) {
    type = make<ArrayType>(fields());
    longArrays.set(key, new WeakRef(type));
    collected ??= new FinalizationRegistry((gone) => longArrays.get(gone)?.deref() ?? longArrays.delete(gone));
    collected.register(type, key);
  }
  return type;
}

/** Keyed weakly, since overrides come and go with modules while an element type such as `f32` stays. */
const overriddenArrays = new WeakMap<Override, ArrayType[]>();

export function arrayOf(element: Type, length: number, override?: Override): ArrayType {
  const fields = (): Omit<ArrayType, keyof Interned> => ({ kind: 'array', element, length, override });
  if (!override) {
    const isKept = length <= LONGEST_KEPT || !hasScalar(element);
    return isKept ? derive<ArrayType>(element, length, fields) : longArrayOf(element, length, fields);
  }
  const known = overriddenArrays.get(override) ?? [];
  overriddenArrays.set(override, known);
  if (!known.some((type) => type.element === element)) known.push(make<ArrayType>(fields()));
  return known.find((type) => type.element === element) as ArrayType;
}

export function structOf(name: string, members: readonly Member[], anonymous = false): StructType {
  return make<StructType>({ kind: 'struct', name, members, anonymous });
}

/** The type within all of an array's dimensions. */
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

export function atomicOf(element: ScalarType): AtomicType {
  return derive<AtomicType>(element, 'atomic', () => ({ kind: 'atomic', scalar: element }));
}

export function withUsage(
  { dim, texel, arrayed, multisampled, depth, format }: ImageShape,
  usage: ImageShape['usage'],
): ImageType {
  return imageOf({ usage, dim, texel, arrayed, multisampled, depth, format });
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

export function isLaneType(type: Type): type is LaneType {
  return type.kind === 'scalar' || type.kind === 'vector';
}

export function isComposite(type: Type): type is CompositeType {
  return type.kind === 'vector' || type.kind === 'matrix' || isAggregate(type);
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

export function isHandle(type: Type): type is ImageType | SamplerType {
  return type.kind === 'image' || type.kind === 'sampler';
}

export function isInteger(type: ScalarType): boolean {
  return type.class === 'int' || type.class === 'uint';
}

export function hasScalar(type: Type): type is LaneType | MatrixType | AtomicType {
  return type.scalar !== undefined;
}

/** A device may load, store and convert such numbers and do nothing else with them, so the optimizer adds nothing else. */
export function isNarrow(type: Type): boolean {
  return hasScalar(type) && type.scalar.bits < 32;
}

/** `type.scalar`, for a type that is known to have one. */
export function scalarOf(type: Type): ScalarType {
  return type.scalar ?? wrongType(type, 'made of one scalar type');
}

function wrongType(type: Type, expected: string): never {
  throw new TypeError(`${typeName(type)} is not ${expected}`);
}

export function asStruct(type: Type): StructType {
  return type.kind === 'struct' ? type : wrongType(type, 'a struct');
}

export function asMatrix(type: Type): MatrixType {
  return type.kind === 'matrix' ? type : wrongType(type, 'a matrix');
}

/** The lanes of a scalar or vector. */
export function laneCount(type: Type): number {
  return (type as LaneType).length;
}

/** A scalar or vector as long as `shape`, made of `element`. */
export function withScalar(shape: Type, element: ScalarType): LaneType {
  return vectorOf(element, laneCount(shape));
}

/** The lanes, columns, elements or members of a composite; 0 for any other type. */
export function partCount(type: Type): number {
  if (type.kind === 'struct') return type.members.length;
  return isComposite(type) ? type.length : 0;
}

export function partType(type: Type, index: number): Type {
  switch (type.kind) {
    case 'vector':
      return type.scalar;
    case 'matrix':
      return type.column;
    case 'array':
      return type.element;
    case 'struct':
      return type.members[index].type;
    default:
      throw new Error(`${typeName(type)} has no parts`);
  }
}

/** Whether `test` holds for the type, or for anything that it is made of or points to. */
export function containsType(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'struct') return type.members.some((member) => containsType(member.type, test));
  if (type.kind === 'pointer') return containsType(type.pointee, test);
  return isComposite(type) && containsType(partType(type, 0), test);
}

export function countScalars(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + countScalars(member.type), 0);
  return partCount(type) > 0 ? partCount(type) * countScalars(partType(type, 0)) : 1;
}

/** The type as the text form spells it. */
export function typeName(type: Type, named: (entity: StructType | Override) => string = ({ name }) => name): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
      return type.name;
    case 'vector':
      return `vec${type.length}<${type.scalar.name}>`;
    case 'matrix':
      return `mat${type.length}x${type.column.length}<${type.scalar.name}>`;
    case 'array':
      return `array<${typeName(type.element, named)}, ${type.override ? `@${named(type.override)}` : type.length}>`;
    case 'struct':
      return named(type);
    case 'pointer':
      return `ptr<${type.space}, ${typeName(type.pointee, named)}>`;
    case 'atomic':
      return `atomic<${type.scalar.name}>`;
    case 'sampler':
      return type.comparison ? 'sampler_comparison' : 'sampler';
    case 'image': {
      const traits = (['arrayed', 'multisampled', 'depth'] as const).filter((trait) => type[trait]);
      return `image<${[type.usage, type.dim, type.texel.name, ...traits, type.format].filter(Boolean).join(', ')}>`;
    }
  }
}
