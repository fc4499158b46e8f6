/** Attributes in one interleaved buffer, where each has four lanes of 32 bits. */

import { F32, I32, type ScalarType, U32 } from '../../ir/types.js';
import { writeScalar } from '../../ir/values.js';
import type { StageVariable } from '../../reflect/reflection.js';
import type { Draw } from '../backend.js';

const ATTRIBUTE_SIZE = 16;

function formatOf({ type }: StageVariable): readonly [GPUVertexFormat, ScalarType] {
  if (type.startsWith('i')) return ['sint32x4', I32];
  return type.startsWith('u') ? ['uint32x4', U32] : ['float32x4', F32];
}

export function vertexLayout(
  inputs: readonly StageVariable[],
  locationOf: (name: string) => number,
): GPUVertexBufferLayout {
  const attributes = inputs.map((input, i) => ({
    shaderLocation: locationOf(input.name),
    format: formatOf(input)[0],
    offset: ATTRIBUTE_SIZE * i,
  }));
  return { arrayStride: ATTRIBUTE_SIZE * inputs.length, attributes };
}

export function vertexBytes(inputs: readonly StageVariable[], attributes: Draw['attributes']): DataView {
  const stride = ATTRIBUTE_SIZE * inputs.length;
  const columns = inputs.map(({ name }) => attributes.get(name) ?? []);
  const bytes = new DataView(new ArrayBuffer(stride * (columns[0]?.length ?? 0)));
  for (const [i, vertices] of columns.entries()) {
    const [, type] = formatOf(inputs[i]);
    for (const [vertex, lanes] of vertices.entries()) {
      const start = vertex * stride + i * ATTRIBUTE_SIZE;
      for (const [lane, value] of lanes.entries()) writeScalar(bytes, start + 4 * lane, type, Number(value));
    }
  }
  return bytes;
}
