/**
 * Packs attributes into one interleaved buffer, with four 32-bit words for each location. A 64-bit number takes two.
 */

import { locationCount } from '../../interface/slots.js';
import { numericTypeNamed } from '../../interface/type-names.js';
import { F32, type ScalarOrVector, type ScalarType, scalarType } from '../../ir/types.js';
import { wrapper, writeScalar } from '../../ir/values.js';
import type { StageVariable } from '../../reflect/reflection.js';
import type { Draw } from '../backend.js';

const LOCATION_SIZE = 16;

const typeOf = ({ type }: StageVariable): ScalarOrVector => numericTypeNamed(type) as ScalarOrVector;

function storedScalar(input: StageVariable): ScalarType {
  const { scalar } = typeOf(input);
  return scalarType(scalar.class, Math.max(scalar.bits, 32));
}

function formatOf(scalar: ScalarType): GPUVertexFormat {
  if (scalar === F32) return 'float32x4';
  return scalar.class === 'int' && scalar.bits === 32 ? 'sint32x4' : 'uint32x4';
}

/** Returns the byte offset of each input in a vertex, followed by the size of the vertex. */
function offsetsOf(inputs: readonly StageVariable[]): number[] {
  const offsets = [0];
  for (const [i, input] of inputs.entries()) offsets.push(offsets[i] + LOCATION_SIZE * locationCount(typeOf(input)));
  return offsets;
}

export function vertexLayout(
  inputs: readonly StageVariable[],
  locationOf: (name: string) => number,
): GPUVertexBufferLayout {
  const offsets = offsetsOf(inputs);
  const attributes = inputs.flatMap((input, i) =>
    Array.from({ length: locationCount(typeOf(input)) }, (_, next) => ({
      shaderLocation: locationOf(input.name) + next,
      format: formatOf(storedScalar(input)),
      offset: offsets[i] + LOCATION_SIZE * next,
    })),
  );
  return { arrayStride: offsets[inputs.length], attributes };
}

export function vertexBytes(inputs: readonly StageVariable[], attributes: Draw['attributes']): DataView {
  const offsets = offsetsOf(inputs);
  const stride = offsets[inputs.length];
  const columns = inputs.map(({ name }) => attributes.get(name) ?? []);
  const bytes = new DataView(new ArrayBuffer(stride * (columns[0]?.length ?? 0)));
  for (const [i, vertices] of columns.entries()) {
    const type = storedScalar(inputs[i]);
    for (const [vertex, components] of vertices.entries()) {
      const start = vertex * stride + offsets[i];
      for (const [component, value] of components.slice(0, typeOf(inputs[i]).length).entries()) {
        writeScalar(bytes, start + (type.bits / 8) * component, type, wrapper(type)(Number(value)));
      }
    }
  }
  return bytes;
}
