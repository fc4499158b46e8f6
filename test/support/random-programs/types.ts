/** The GLSL types that random programs use. Types are equal if their names are. */

export interface Scalar {
  readonly name: string;
  readonly vector: string;
  readonly family: 'bool' | 'unsigned' | 'signed' | 'float';
  readonly bits: number;
}

export interface Type {
  readonly name: string;
  /** Of a scalar or a vector. */
  readonly scalar?: Scalar;
  /** Lanes, columns, elements or members; none for a scalar. */
  readonly parts: readonly Type[];
  /** Of a struct. */
  readonly members?: readonly string[];
}

const ROWS = [
  ['bool', 'bvec', 'bool', 1],
  ['uint', 'uvec', 'unsigned', 32],
  ['int', 'ivec', 'signed', 32],
  ['float', 'vec', 'float', 32],
  ['uint64_t', 'u64vec', 'unsigned', 64],
  ['int64_t', 'i64vec', 'signed', 64],
  ['double', 'dvec', 'float', 64],
  ['uint16_t', 'u16vec', 'unsigned', 16],
  ['int16_t', 'i16vec', 'signed', 16],
  ['float16_t', 'f16vec', 'float', 16],
  ['uint8_t', 'u8vec', 'unsigned', 8],
  ['int8_t', 'i8vec', 'signed', 8],
] as const;

export const SCALARS: readonly Scalar[] = ROWS.map(([name, vector, family, bits]) => ({ name, vector, family, bits }));

export function vectorOf(scalar: Scalar, lanes = 1): Type {
  if (lanes === 1) return { name: scalar.name, scalar, parts: [] };
  return { name: scalar.vector + lanes, scalar, parts: new Array(lanes).fill(vectorOf(scalar)) };
}

export const [BOOL, UINT, INT, FLOAT] = SCALARS.map((scalar) => vectorOf(scalar) as Required<Type>);

export const componentsOf = (type: Type): number => type.parts.length || 1;

export function matrixOf(columns: number, rows: number): Type {
  return { name: `mat${columns}x${rows}`, parts: new Array(columns).fill(vectorOf(FLOAT.scalar, rows)) };
}

export function arrayOf(element: Type, length: number): Type {
  return { name: `${element.name}[${length}]`, parts: new Array(length).fill(element) };
}

export function structOf(name: string, members: Record<string, Type>): Type {
  return { name, parts: Object.values(members), members: Object.keys(members) };
}

export function oneOf(type: Type): string {
  if (!type.scalar) return `${type.name}(${type.parts.map(oneOf).join(', ')})`;
  return { bool: 'true', uint: '1u', int: '1', float: '1.0' }[type.name] ?? `${type.name}(1)`;
}

/** Whether `wanted` is the type or a part of it, or can be swizzled out of a part. */
export function holds(type: Type, wanted: Type): boolean {
  if (type.name === wanted.name) return true;
  if (type.scalar) return type.scalar === wanted.scalar && type.parts.length >= componentsOf(wanted);
  return type.members ? type.parts.some((part) => holds(part, wanted)) : holds(type.parts[0], wanted);
}
