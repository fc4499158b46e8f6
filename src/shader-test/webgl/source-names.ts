/** Maps the uniforms that WebGL lists for a compiled program back to the source's names and values. */

import { F32, I32, type ScalarType } from '../../ir/types.js';
import { readScalar, type Scalar, writeScalar } from '../../ir/values.js';
import { cellsOf } from '../../reflect/cells.js';
import type { BufferBinding, Reflection } from '../../reflect/reflection.js';
import { findUniform, type UniformLocation } from '../../reflect/uniforms.js';
import { ELEMENTS } from '../../targets/glsl/emit/interface-names.js';
import { legalName } from '../../targets/glsl/emit/reserved.js';
import type { ActiveUniform } from './page.js';
import { scalarCount } from './remote-gl.js';

/** Restores the source's name in a path such as `tepui_Fog.color` or `grid[1].e[0]`. Renamed members stay renamed. */
export function sourcePath(path: string, stages: readonly Reflection[]): string {
  const original = (name: string): string =>
    stages.flatMap(({ renamed = [] }) => renamed).find(({ to }) => to === name)?.name ?? name;
  return path.replace(/^\w+/, original).replaceAll(`].${ELEMENTS}[`, '][');
}

/** Encodes a scalar as the compiled shader takes it: two words for a 64-bit type, and otherwise one. */
export function wordsOf(x: Scalar, type: ScalarType): number[] {
  const bytes = new DataView(new ArrayBuffer(8));
  writeScalar(bytes, 0, type.bits < 32 ? (type.class === 'float' ? F32 : I32) : type, x);
  return (type.bits === 64 ? [0, 4] : [0]).map((at) => bytes.getUint32(at, true));
}

function withLegalNames(members: BufferBinding['members']): BufferBinding['members'] {
  return members.map((member) => ({
    ...member,
    name: legalName(member.name),
    members: member.members && withLegalNames(member.members),
  }));
}

/** Returns the words to upload for an active uniform, read from the bytes of the block of loose uniforms. */
export function uniformWords(
  uniform: ActiveUniform,
  path: string,
  loose: BufferBinding,
  bytes: DataView,
): Uint32Array<ArrayBuffer> {
  const members = loose.members.map((root) => ({ ...root, members: root.members && withLegalNames(root.members) }));
  const find = (name: string): UniformLocation | undefined => findUniform({ ...loose, members }, name);
  const whole = path.replace(/\[0\]$/, '');
  // A matrix of doubles has become an array of its columns.
  const [, matrix = whole, column = 0] = (!find(whole) && /^(.*)\[(\d)\]$/.exec(whole)) || [];
  const place = find(matrix) ?? find(uniform.name.replace(/\[0\]$/, ''));
  const count = scalarCount(uniform) * uniform.length;
  if (!place) throw new Error(`reflection does not have the uniform '${path}'`);
  const words = [...cellsOf(place)].flatMap(({ at, type }) => wordsOf(readScalar(bytes, at, type), type));
  return Uint32Array.from(words.slice(Number(column) * count).slice(0, count));
}
