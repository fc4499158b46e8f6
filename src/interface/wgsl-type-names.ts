/** WGSL's names for types, which the WGSL printer and the reflection of a WGSL module share. */

import type { Decorations } from '../ir/interface.js';
import { typeName } from '../ir/type-name.js';
import { isBytes } from '../ir/type-queries.js';
import type { ImageType, MatrixType, Type, VectorType } from '../ir/types.js';
import { textureFormatName } from './formats.js';

export type Access = Pick<Decorations, 'readonly' | 'writeonly'>;

const SUFFIXES: Record<string, string | undefined> = { f32: 'f', f16: 'h', i32: 'i', u32: 'u' };

/** Returns the name of a vector, matrix or texture type, followed by its template arguments if it has any. */
export function templateOf(type: VectorType | MatrixType | ImageType, access: Access = {}): string[] {
  if (type.kind !== 'image') {
    const shape = type.kind === 'vector' ? `vec${type.length}` : `mat${type.length}x${type.column.length}`;
    const suffix = SUFFIXES[type.scalar.name];
    return suffix ? [shape + suffix] : [shape, type.scalar.name];
  }
  const { usage, dim, arrayed, multisampled, depth, texel, format } = type;
  const shape = `${multisampled ? 'multisampled_' : ''}${dim}${arrayed ? '_array' : ''}`;
  const mode = access.readonly ? 'read' : access.writeonly ? 'write' : 'read_write';
  if (usage === 'storage') return [`texture_storage_${shape}`, `${textureFormatName(format)}`, mode];
  if (dim === 'external') return ['texture_external'];
  return depth ? [`texture_depth_${shape}`] : [`texture_${shape}`, texel.name];
}

/** `access` is that of a storage texture, whose type includes it in WGSL. */
export function wgslTypeName(type: Type, access?: Access): string {
  if (type.kind === 'array' && isBytes(type)) return type.length ? `buffer<${type.length}>` : 'buffer';
  if (type.kind === 'array') return `array<${wgslTypeName(type.element)}${type.length ? `, ${type.length}` : ''}>`;
  if (type.kind !== 'vector' && type.kind !== 'matrix' && type.kind !== 'image') return typeName(type);
  const [name, ...args] = templateOf(type, access);
  return args.length > 0 ? `${name}<${args.join(', ')}>` : name;
}
