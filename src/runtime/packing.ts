/** Converts between JavaScript values and the bytes of a uniform or storage block, by its reflection. */
import { shapeNamed } from '../interface/shapes.js';
import { readScalar, type Scalar } from '../ir/scalars.js';
import type { Binding, BlockMember, BufferBinding } from '../reflect/reflection.js';
import { defaultBytes, offsetIn, scalarsIn, type UniformValue, writeAt } from '../reflect/uniforms.js';
import { strayPart } from './program-state.js';

/** What `unpack` gives for a member. A vector or matrix is a list of its scalars, a matrix column by column. */
export type Unpacked = Scalar | Unpacked[] | { [member: string]: Unpacked };

/** A block's reflection. The plugin's declarations add the types of what is packed into it and unpacked from it. */
export type Block<In, Out> = Binding & { readonly contents?: { readonly packed: In; readonly unpacked: Out } };

function checkBlock(block: Binding): asserts block is BufferBinding {
  if (!(Object(block).buffer && 'members' in block))
    throw new TypeError('expected the reflection of a uniform or storage block');
}

/** Views a block as one struct. */
const wholeOf = ({ name, size, members }: BufferBinding): BlockMember => ({
  name,
  type: name,
  offset: 0,
  size,
  members,
});

function scalarCount({ type, members, array = [] }: BlockMember): number {
  const { columns, rows } = shapeNamed(type);
  const each = members ? members.reduce((sum, member) => sum + scalarCount(member), 0) : columns * rows;
  return array.reduce((count, { length }) => count * (length || 1), each);
}

/** Returns where the elements that `value` gives to a runtime-sized array end, or 0 if it gives none. */
function endOf({ members = [] }: BlockMember, value: UniformValue): number {
  const last = members.at(-1);
  const part = last && Object.hasOwn(Object(value), last.name) ? Object(value)[last.name] : undefined;
  if (!last || part === undefined) return 0;
  if (last.array?.[0].length !== 0) return last.array ? 0 : last.offset + endOf(last, part);
  const scalars = scalarsIn(part);
  const length = scalars ? Math.ceil(scalars.length / scalarCount(last)) : (part.length ?? 0);
  return last.offset + length * last.array[0].stride;
}

/**
 * Lays values out as the shader expects them. What is left out is zero, or has its initializer. A runtime-sized array
 * gets the length of its value.
 *
 *     device.queue.writeBuffer(buffer, 0, pack(shader.bindings.Particles, { particles }));
 */
export function pack<In = Readonly<Record<string, UniformValue>>>(
  block: Block<In, unknown>,
  values: NoInfer<In>,
): ArrayBuffer {
  checkBlock(block);
  const stray = strayPart(values);
  if (stray) throw new TypeError(`'${block.name}' takes numbers, not ${stray}`);
  if (scalarsIn(values as UniformValue)) throw new TypeError(`pack takes an object with members of '${block.name}'`);
  const member = wholeOf(block);
  const start = new Uint8Array(defaultBytes(block).buffer);
  // WebGPU copies only whole words.
  const bytes = new Uint8Array(4 * Math.ceil(Math.max(start.length, endOf(member, values as UniformValue)) / 4));
  bytes.set(start);
  writeAt(new DataView(bytes.buffer), { member, offset: 0 }, values as UniformValue, block.name);
  return bytes.buffer;
}

/** Reads a member, of whose dimensions the first `depth` are already indexed. */
function read(bytes: DataView, member: BlockMember, offset: number, depth: number): Unpacked {
  const dimension = member.array?.[depth];
  if (dimension) {
    const length = dimension.length || Math.floor((bytes.byteLength - offset) / dimension.stride);
    return Array.from({ length }, (_, i) => read(bytes, member, offset + i * dimension.stride, depth + 1));
  }
  if (member.members)
    return Object.fromEntries(
      member.members.map((inner) => [inner.name, read(bytes, inner, offset + inner.offset, 0)]),
    );
  const shape = shapeNamed(member.type);
  const scalars: Scalar[] = [];
  for (let i = 0; i < shape.columns * shape.rows; i++)
    scalars.push(readScalar(bytes, offset + offsetIn(member, shape, i), shape.scalar));
  return scalars.length > 1 ? scalars : scalars[0];
}

/** Reads a block's members from its bytes. A runtime-sized array has as many elements as fit. */
export function unpack<Out = Record<string, Unpacked>>(
  block: Block<unknown, Out>,
  data: ArrayBufferLike | ArrayBufferView,
): Out {
  checkBlock(block);
  const bytes = ArrayBuffer.isView(data)
    ? new DataView(data.buffer, data.byteOffset, data.byteLength)
    : new DataView(data);
  const needed = block.members.reduce((end, { offset, size }) => Math.max(end, offset + size), 0);
  if (bytes.byteLength < needed)
    throw new RangeError(`'${block.name}' needs ${needed} bytes, and has ${bytes.byteLength}`);
  return read(bytes, wholeOf(block), 0, 0) as Out;
}
