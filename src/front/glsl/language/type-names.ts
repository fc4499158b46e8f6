/** GLSL's types are the IR's. This file knows their GLSL names, and where each exists. */
import {
  atomicOf,
  BOOL,
  COMPARISON_SAMPLER,
  F16,
  F32,
  F64,
  I8,
  I16,
  I32,
  I64,
  type ImageDim,
  type ImageType,
  imageOf,
  matrixOf,
  SAMPLER,
  type ScalarType,
  type Type,
  U8,
  U16,
  U32,
  U64,
  VOID,
  vectorOf,
} from '../../../ir/types.js';
import * as gates from './gates.js';
import { ALWAYS, type Gate, V120, V130 } from './gates.js';

/** `atomic_uint`. In the IR it is a `u32` in the `counter` space. */
export const ATOMIC_COUNTER = atomicOf(U32);

export interface NamedType {
  readonly type: Type;
  /** All must be open. */
  readonly gates: readonly Gate[];
}

const STORED_8 = `${gates.INT8} EXT_shader_8bit_storage`;
const STORED_16 = `${gates.INT16} EXT_shader_16bit_storage`;

/** A scalar, its name, the prefix of its vectors and matrices, and its gate. A type's first row gives its usual name. */
const NUMERIC: [ScalarType, string, string, Gate][] = [
  [F32, 'float', '', ALWAYS],
  [I32, 'int', 'i', ALWAYS],
  [BOOL, 'bool', 'b', ALWAYS],
  [U32, 'uint', 'u', V130],
  [F64, 'double', 'd', gates.DOUBLES],
  [I8, 'int8_t', 'i8', STORED_8],
  [U8, 'uint8_t', 'u8', STORED_8],
  [I16, 'int16_t', 'i16', STORED_16],
  [U16, 'uint16_t', 'u16', STORED_16],
  [I32, 'int32_t', 'i32', gates.EXPLICIT_TYPES],
  [U32, 'uint32_t', 'u32', gates.EXPLICIT_TYPES],
  [I64, 'int64_t', 'i64', gates.INT64],
  [U64, 'uint64_t', 'u64', gates.INT64],
  [F16, 'float16_t', 'f16', `${gates.FLOAT16} EXT_shader_16bit_storage`],
  [F32, 'float32_t', 'f32', gates.EXPLICIT_TYPES],
  [F64, 'float64_t', 'f64', gates.FLOAT64],
];

const CUBE_ARRAYS = '400 es320 ARB_texture_cube_map_array EXT_texture_cube_map_array';

/** The suffix of an image type's name, its dimensions, where its sampler exists, and where its shadow sampler does. */
const SHAPES: [string, ImageDim, Gate, Gate?][] = [
  ['1D', '1d', '110', '110'],
  ['2D', '2d', ALWAYS, '110 es300 EXT_shadow_samplers'],
  ['3D', '3d', '110 es300 OES_texture_3D'],
  ['Cube', 'cube', ALWAYS, V130],
  ['2DRect', 'rect', '140 ARB_texture_rectangle', '140 ARB_texture_rectangle'],
  ['1DArray', '1d', '130 EXT_texture_array', '130 EXT_texture_array'],
  ['2DArray', '2d', `${V130} EXT_texture_array`, `${V130} EXT_texture_array`],
  ['CubeArray', 'cube', CUBE_ARRAYS, CUBE_ARRAYS],
  ['Buffer', 'buffer', '140 es320 EXT_texture_buffer'],
  ['2DMS', '2d', '150 es310 ARB_texture_multisample'],
  ['2DMSArray', '2d', '150 es320 ARB_texture_multisample OES_texture_storage_multisample_2d_array'],
];

let table: { byName: Map<string, NamedType>; names: Map<Type, string> } | undefined;

function buildTable(): NonNullable<typeof table> {
  const byName = new Map<string, NamedType>();
  const names = new Map<Type, string>();
  const add = (name: string, type: Type, ...required: Gate[]): void => {
    byName.set(name, { type, gates: required });
    if (!names.has(type)) names.set(type, name);
  };
  add('void', VOID);
  add('atomic_uint', ATOMIC_COUNTER, gates.ATOMIC_COUNTERS, 'opengl');
  add('sampler', SAMPLER, 'vulkan');
  add('samplerShadow', COMPARISON_SAMPLER, 'vulkan');
  add('samplerExternalOES', imageOf({ usage: 'combined', dim: 'external', texel: F32 }), 'OES_EGL_image_external');
  for (const [scalar, name, prefix, gate] of NUMERIC) {
    add(name, scalar, gate);
    for (const n of [2, 3, 4]) {
      add(`${prefix}vec${n}`, vectorOf(scalar, n), gate);
      if (scalar.class !== 'float') continue;
      add(`${prefix}mat${n}`, matrixOf(scalar, n, n), gate);
      for (const rows of [2, 3, 4]) add(`${prefix}mat${n}x${rows}`, matrixOf(scalar, n, rows), gate, V120);
    }
  }
  for (const [prefix, texel] of [['', F32] as const, ['i', I32] as const, ['u', U32] as const]) {
    for (const [suffix, dim, gate, shadowGate] of SHAPES) {
      const [arrayed, multisampled] = [suffix.endsWith('Array'), suffix.includes('MS')];
      const image = (usage: ImageType['usage'], depth = false): Type =>
        imageOf({ usage, dim, texel, arrayed, multisampled, depth });
      const texelGate = !prefix ? ALWAYS : dim === 'rect' ? '140' : V130;
      add(`${prefix}sampler${suffix}`, image('combined'), gate, texelGate);
      add(`${prefix}texture${suffix}`, image('texture'), 'vulkan', gate);
      add(`${prefix}image${suffix}`, image('storage'), gates.IMAGES, `110 ${gate}`);
      if (shadowGate && !prefix) {
        add(`sampler${suffix}Shadow`, image('combined', true), shadowGate);
      }
    }
    for (const multisampled of [false, true]) {
      const type = imageOf({ usage: 'texture', dim: 'subpass', texel, multisampled });
      add(`${prefix}subpassInput${multisampled ? 'MS' : ''}`, type, 'vulkan', 'fragment');
    }
  }
  return { byName, names };
}

const SMALL_A = 97;

/** All keywords and types start with a small letter, and numbers and most macros do not. */
export const mayBeKeyword = (name: string): boolean => name.charCodeAt(0) >= SMALL_A;

export function typeNamed(name: string): NamedType | undefined {
  if (!mayBeKeyword(name)) return undefined;
  table ??= buildTable();
  return table.byName.get(name);
}

/** A type that is known to exist, for tables. */
export function builtinType(name: string): Type {
  return (typeNamed(name) as NamedType).type;
}

/** The type as GLSL spells it. */
export function spell(type: Type): string {
  let lengths = '';
  let element = type;
  for (; element.kind === 'array'; element = element.element) lengths += `[${element.length || ''}]`;
  if (element.kind === 'struct') return element.name + lengths;
  table ??= buildTable();
  return table.names.get(element.kind === 'image' ? withFormat(element, '') : element) + lengths;
}

export function withFormat(image: ImageType, format: string): ImageType {
  if (image.format === format) return image;
  const { usage, dim, texel, arrayed, multisampled, depth } = image;
  return imageOf({ usage, dim, texel, arrayed, multisampled, depth, format });
}
