/** Reads the values out of a buffer, and prints them by the types that the shader declares. */
import { shapeNamed } from '../interface/shapes.js';
import type { ScalarType } from '../ir/types.js';
import { readScalar, type Scalar } from '../ir/values.js';
import { cellsOf, scalarText } from '../reflect/cells.js';
import type { BufferBinding } from '../reflect/reflection.js';
import type { UniformLocation } from '../reflect/uniforms.js';
import { isBare, wholeOf } from './buffers.js';

/** The length of an array. A runtime-sized one takes the rest of the buffer. */
function lengthOf(bytes: DataView, { member: { array: [outer] = [] }, offset }: UniformLocation): number {
  return outer.length || Math.floor((bytes.byteLength - offset) / outer.stride);
}

function elementAt({ member, offset }: UniformLocation, index: number): UniformLocation {
  const [{ stride }, ...array] = member.array ?? [];
  return { member: { ...member, array }, offset: offset + index * stride };
}

function membersOf({ member: { members = [] }, offset }: UniformLocation): UniformLocation[] {
  return members.map((member) => ({ member, offset: offset + member.offset }));
}

export function scalarCount(bytes: DataView, place: UniformLocation): number {
  const { array, members, type } = place.member;
  if (array?.length) return lengthOf(bytes, place) * scalarCount(bytes, elementAt(place, 0));
  if (members) return membersOf(place).reduce((sum, one) => sum + scalarCount(bytes, one), 0);
  const { columns, rows } = shapeNamed(type);
  return columns * rows;
}

/** Converts each scalar of a buffer, in the order declared. */
export function mapScalars<T>(
  block: BufferBinding,
  bytes: DataView,
  convert: (value: Scalar, type: ScalarType) => T,
): T[] {
  const count = scalarCount(bytes, wholeOf(block));
  const results: T[] = [];
  for (const { at, type } of cellsOf(wholeOf(block))) {
    if (results.length === count) break;
    results.push(convert(readScalar(bytes, at, type), type));
  }
  return results;
}

/** A number that JSON cannot hold becomes a string. */
function quotedForJson(text: string): string {
  const isNoNumber = /^(NaN|-?Infinity)$/.test(text) || (/^-?\d+$/.test(text) && !Number.isSafeInteger(+text));
  return isNoNumber ? `"${text}"` : text;
}

const listed = (parts: readonly string[]): string => `[${parts.join(', ')}]`;

function spell(bytes: DataView, place: UniformLocation, asJson: boolean): string {
  const { array, members, type } = place.member;
  const part = (one: UniformLocation): string => spell(bytes, one, asJson);
  if (array?.length) return listed(Array.from({ length: lengthOf(bytes, place) }, (_, i) => part(elementAt(place, i))));
  if (members) {
    const keyOf = (name: string): string => (asJson ? JSON.stringify(name) : name);
    const fields = membersOf(place).map((one) => `${keyOf(one.member.name)}: ${part(one)}`);
    return `{${fields.join(', ')}}`;
  }
  const texts = Array.from(cellsOf(place), (cell) => scalarText(readScalar(bytes, cell.at, cell.type), cell.type));
  const scalars = asJson ? texts.map(quotedForJson) : texts;
  const { columns, rows } = shapeNamed(type);
  if (columns > 1) return listed(Array.from({ length: columns }, () => listed(scalars.splice(0, rows))));
  return rows > 1 ? listed(scalars) : scalars[0];
}

/** Prints a buffer as JSON that `loadBuffer` can read. */
export function bufferAsJson(block: BufferBinding, bytes: DataView): string {
  return spell(bytes, wholeOf(block), true);
}

/** Prints a buffer with a line for each member, or for each element of an array of composites. */
export function bufferAsText(block: BufferBinding, bytes: DataView): string {
  const lines = block.members.map((member) => {
    const place = { member, offset: member.offset };
    const name = isBare(block) ? block.name : `${block.name}.${member.name}`;
    const length = member.array?.length ? lengthOf(bytes, place) : 0;
    const isTable = length > 0 && (member.members || scalarCount(bytes, elementAt(place, 0)) > 1);
    if (!isTable) return `${name} = ${spell(bytes, place, false)}`;
    return Array.from({ length }, (_, i) => `${name}[${i}] = ${spell(bytes, elementAt(place, i), false)}`).join('\n');
  });
  return lines.join('\n');
}
