/** GLSL's names for types, which messages use, and reflection too unless the module follows WebGPU's rules. */

import type { Module } from '../ir/module.js';
import { typeName } from '../ir/type-name.js';
import {
  type ImageDim,
  type ImageType,
  type MatrixType,
  matrixOf,
  SCALARS,
  type ScalarOrVector,
  type Type,
  vectorOf,
} from '../ir/types.js';
import { shapeNamed } from './shapes.js';
import { type Access, wgslTypeName } from './wgsl-type-names.js';

/** The name of a scalar, and the prefix of its vectors and matrices. */
const SCALAR_NAMES: Record<string, readonly [name: string, prefix: string]> = {
  bool: ['bool', 'b'],
  i8: ['int8_t', 'i8'],
  i16: ['int16_t', 'i16'],
  i32: ['int', 'i'],
  i64: ['int64_t', 'i64'],
  u8: ['uint8_t', 'u8'],
  u16: ['uint16_t', 'u16'],
  u32: ['uint', 'u'],
  u64: ['uint64_t', 'u64'],
  f16: ['float16_t', 'f16'],
  f32: ['float', ''],
  f64: ['double', 'd'],
};

const DIM_NAMES: Record<ImageDim, string> = {
  '1d': '1D',
  '2d': '2D',
  '3d': '3D',
  cube: 'Cube',
  rect: '2DRect',
  buffer: 'Buffer',
  subpass: 'Input',
  external: 'ExternalOES',
};

const USAGE_NAMES = { combined: 'sampler', texture: 'texture', storage: 'image' };

function imageName({ usage, dim, texel, multisampled, arrayed, depth }: ImageType): string {
  const stem = SCALAR_NAMES[texel.name][1] + (dim === 'subpass' ? 'subpass' : USAGE_NAMES[usage]) + DIM_NAMES[dim];
  return `${stem}${multisampled ? 'MS' : ''}${arrayed ? 'Array' : ''}${depth && usage === 'combined' ? 'Shadow' : ''}`;
}

export function glslTypeName(type: Type): string {
  switch (type.kind) {
    case 'scalar':
    case 'atomic':
      return SCALAR_NAMES[type.scalar.name][0];
    case 'vector':
      return `${SCALAR_NAMES[type.scalar.name][1]}vec${type.length}`;
    case 'matrix': {
      const rows = type.column.length === type.length ? '' : `x${type.column.length}`;
      return `${SCALAR_NAMES[type.scalar.name][1]}mat${type.length}${rows}`;
    }
    case 'array':
      return glslTypeName(type.element).replace(/\[|$/, (rest) => `[${type.length || ''}]${rest}`);
    case 'image':
      return imageName(type);
    case 'opaque':
      return type.name === 'ray_query' ? 'rayQueryEXT' : 'accelerationStructureEXT';
    case 'sampler':
      return type.comparison ? 'samplerShadow' : 'sampler';
    default:
      return typeName(type);
  }
}

export type TypeNamer = (type: Type, access?: Access) => string;

/** Returns the function that names types as the module's author would. */
export function typeNamerFor({ rules }: Module): TypeNamer {
  return rules.followsWebGpu ? wgslTypeName : glslTypeName;
}

/** The scalar, vector or matrix that reflection calls `name`, in either language. An atomic is its scalar. */
export function numericTypeNamed(name: string): ScalarOrVector | MatrixType | undefined {
  const { scalar: named, columns, rows } = shapeNamed(name);
  const scalar = SCALARS.find((one) => one.name === named.name);
  return scalar && (columns > 1 ? matrixOf(scalar, columns, rows) : vectorOf(scalar, rows));
}
