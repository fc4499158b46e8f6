/** Maps GLSL's type names to IR types and back, and gives the gates under which each type exists. */
import { glslTypeName } from '../../../interface/type-names.js';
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
import { ALWAYS, FULL_INTEGERS, type Gate, SHADER4, V120, V130 } from './gates.js';

export interface NamedType {
  readonly type: Type;
  /** The type exists where all of these gates are open. */
  readonly gates: readonly Gate[];
}

const STORED_8 = `${gates.INT8} EXT_shader_8bit_storage`;
const STORED_16 = `${gates.INT16} EXT_shader_16bit_storage`;

/** Each row has a scalar, its name, its vector and matrix prefix, and its gate. The usual name comes first. */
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

/** Each row has the suffix of an image type, its dimensionality, and the gates of its sampler and shadow sampler. */
const SHAPES: [string, ImageDim, Gate, Gate?][] = [
  ['1D', '1d', '110', '110'],
  ['2D', '2d', ALWAYS, '110 es300 EXT_shadow_samplers'],
  ['3D', '3d', '110 es300 OES_texture_3D'],
  ['Cube', 'cube', ALWAYS, `${V130} ${SHADER4}`],
  ['2DRect', 'rect', '140 ARB_texture_rectangle', '140 ARB_texture_rectangle'],
  ['1DArray', '1d', '130 EXT_texture_array', '130 EXT_texture_array'],
  ['2DArray', '2d', `${V130} EXT_texture_array`, `${V130} EXT_texture_array`],
  ['CubeArray', 'cube', CUBE_ARRAYS, CUBE_ARRAYS],
  ['Buffer', 'buffer', `140 es320 EXT_texture_buffer ${SHADER4}`],
  ['2DMS', '2d', '150 es310 ARB_texture_multisample'],
  ['2DMSArray', '2d', '150 es320 ARB_texture_multisample OES_texture_storage_multisample_2d_array'],
];

const USAGE_WORDS = { combined: 'sampler', texture: 'texture', storage: 'image' } as const;

const named = (type: Type, ...required: Gate[]): NamedType => ({ type, gates: required });

function numericType([, prefix, shape, columns, rows]: string[]): NamedType | undefined {
  const [scalar, , , gate] = NUMERIC.find((row) => row[2] === prefix) ?? [];
  if (!scalar || !gate || (shape === 'vec' ? rows : scalar.class !== 'float')) return undefined;
  // EXT_gpu_shader4 has the unsigned vectors, but calls their scalar `unsigned int`.
  if (shape === 'vec') return named(vectorOf(scalar, Number(columns)), prefix === 'u' ? FULL_INTEGERS : gate);
  return named(matrixOf(scalar, Number(columns), Number(rows ?? columns)), gate, rows ? V120 : ALWAYS);
}

function imageType([, prefix, word, suffix, shadow]: string[]): NamedType | undefined {
  const texel = prefix === 'i' ? I32 : prefix === 'u' ? U32 : F32;
  const [arrayed, multisampled] = [suffix.endsWith('Array'), suffix.includes('MS')];
  const image = (usage: ImageType['usage'], dim: ImageDim): Type =>
    imageOf({ usage, dim, texel, arrayed, multisampled, depth: Boolean(shadow) });
  const isFloatSampler = word === 'sampler' && !prefix;
  if (shadow && !isFloatSampler) return undefined;
  if (isFloatSampler && !suffix) return named(shadow ? COMPARISON_SAMPLER : SAMPLER, 'vulkan');
  if (isFloatSampler && suffix === 'ExternalOES' && !shadow)
    return named(image('combined', 'external'), 'OES_EGL_image_external');
  if (word === 'subpassInput')
    return suffix && suffix !== 'MS' ? undefined : named(image('texture', 'subpass'), 'vulkan', 'fragment');

  const [, dim, gate, shadowGate] = SHAPES.find((row) => row[0] === suffix) ?? [];
  if (!dim || !gate) return undefined;
  if (word === 'texture') return named(image('texture', dim), 'vulkan', gate);
  if (word === 'image') return named(image('storage', dim), gates.IMAGES, `110 ${gate}`);
  if (shadow) return shadowGate ? named(image('combined', dim), shadowGate) : undefined;
  return named(image('combined', dim), gate, !prefix ? ALWAYS : dim === 'rect' ? `140 ${SHADER4}` : FULL_INTEGERS);
}

/** Looks up a built-in type. There are some 250 and a shader uses a dozen, so names are parsed, not listed. */
export function typeNamed(name: string): NamedType | undefined {
  if (!/^(void|bool|double|float|atomic|[iu]?(int|sampler|texture|image|subpass)|\w{0,3}(vec|mat)\d)/.test(name))
    return undefined;
  if (name === 'void') return named(VOID);
  if (name === 'atomic_uint') return named(atomicOf(U32), gates.ATOMIC_COUNTERS, 'opengl');
  const scalar = NUMERIC.find((row) => row[1] === name);
  if (scalar) return named(scalar[0], scalar[3]);
  const numeric = /^(.*)(vec|mat)([2-4])(?:x([2-4]))?$/.exec(name);
  if (numeric) return numericType(numeric);
  const image = /^([iu]?)(sampler|texture|image|subpassInput)(.*?)(Shadow)?$/.exec(name);
  return image ? imageType(image) : undefined;
}

/** Looks up a type name from one of the compiler's own tables, which must exist. */
export function builtinType(name: string): Type {
  return (typeNamed(name) as NamedType).type;
}

function spellImage({ usage, dim, arrayed, multisampled, depth }: ImageType): string {
  if (dim === 'external') return 'samplerExternalOES';
  const shape = dim === 'subpass' ? 'subpassInput' : USAGE_WORDS[usage] + SHAPES.find((row) => row[1] === dim)?.[0];
  return `${shape}${multisampled ? 'MS' : ''}${arrayed ? 'Array' : ''}${depth ? 'Shadow' : ''}`;
}

/** The type as GLSL spells it. */
export function spell(type: Type): string {
  const [, name, prefix] = NUMERIC.find((row) => row[0] === (type.kind === 'image' ? type.texel : type.scalar)) ?? [];
  switch (type.kind) {
    case 'array':
      return spell(type.element).replace(/\[|$/, `[${type.length || ''}]$&`);
    case 'struct':
    case 'address':
      return type.name;
    case 'cooperativeMatrix':
      return `coopmat<${[spell(type.element), ...type.shape.map((one) => (typeof one === 'number' ? one : one.name || '...'))].join(', ')}>`;
    case 'vector':
      return `${prefix}vec${type.length}`;
    case 'matrix':
      return `${prefix}mat${type.length}${type.column.length === type.length ? '' : `x${type.column.length}`}`;
    case 'image':
      return prefix + spellImage(type);
    case 'sampler':
      return type.comparison ? 'samplerShadow' : 'sampler';
    case 'opaque':
      return glslTypeName(type);
    case 'atomic':
      return 'atomic_uint';
    default:
      return name ?? 'void';
  }
}
