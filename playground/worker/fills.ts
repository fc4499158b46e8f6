/** Makes up the contents of a compute shader's buffers, and lists them as text. */
import type { ScalarType } from '../../src/ir/types.js';
import { readScalar, wrapper, writeScalar } from '../../src/ir/values.js';
import { cellsOf, runtimeArrayOf, scalarText } from '../../src/reflect/cells.js';
import type { BlockMember, BufferBinding } from '../../src/reflect/reflection.js';
import { elementOf, type UniformLocation } from '../../src/reflect/uniforms.js';

/** One scalar, vector or matrix of a buffer. */
export type Row = [path: string, before: string, after: string];

const MOST_BYTES = 2 ** 23;
const MOST_ROWS = 512;

/** Gives the scalar at an index of the buffer. */
type Fill = (index: number, type: ScalarType) => number;

/** A whole number below 100 that looks random, and is the same in every browser. */
function hash(index: number): number {
  const x = Math.imul(index + 1, 0x9e3779b1);
  return (Math.imul(x ^ (x >>> 15), 0x85ebca6b) >>> 8) % 100;
}

const FILLS = new Map<string, Fill>([
  ['zeros', () => 0],
  ['counting', (index) => index + 1],
  ['random', (index, type) => (type.class === 'float' ? hash(index) / 100 : hash(index))],
]);

/** A list of numbers repeats to the end of the buffer. */
function listFill(text: string, name: string): Fill {
  const list = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  if (list.length === 0 || !list.every(Number.isFinite))
    throw new Error(`${name} can start as ${[...FILLS.keys()].join(', ')} or a list of numbers, but not as '${text}'.`);
  return (index, type) => {
    const x = list[index % list.length];
    const fits = type.class === 'float' || (Number.isInteger(x) && Number(wrapper(type)(x)) === x);
    if (!fits && type.class !== 'bool') throw new Error(`${name} cannot hold ${x} as its value ${index + 1}.`);
    return x;
  };
}

const hasFloats = ({ members, ...member }: BlockMember): boolean =>
  members?.some(hasFloats) ?? cellsOf({ member, offset: 0 }).next().value?.type.class === 'float';

/** What is probably a result starts as zeros: what atomics add up, and what is writable beside read-only inputs. */
export function usualFill(block: BufferBinding, all: readonly BufferBinding[], source: string): string {
  const { kind, instance, members, buffer } = block;
  const targets = new Set(Array.from(source.matchAll(/\batomic\w+\s*\(\s*&?\s*(\w+)/g), ([, name]) => name));
  const names = instance ? [instance] : members.map(({ name }) => name);
  const hasInputs = all.some((other) => other.buffer.type === 'read-only-storage');
  const isResult = kind === 'atomic-counters' || hasInputs || names.some((name) => targets.has(name));
  if (buffer.type === 'storage' && isResult) return 'zeros';
  return members.some(hasFloats) ? 'random' : 'counting';
}

/** The block's members, with a length for the runtime-sized array. */
function membersIn(block: BufferBinding, bytes: DataView): BlockMember[] {
  return block.members.map((member) => {
    const [outer, ...inner] = member.array ?? [];
    if (outer?.length !== 0) return member;
    const length = Math.floor((bytes.byteLength - member.offset) / outer.stride);
    return { ...member, array: [{ ...outer, length }, ...inner] };
  });
}

export function filledBuffer(block: BufferBinding, fill: string, elements: number): DataView<ArrayBuffer> {
  const open = runtimeArrayOf(block);
  const size = open ? open.offset + elements * open.stride : block.size;
  if (size > MOST_BYTES) throw new Error(`${block.name} would be larger than the preview's limit of 8 MiB.`);
  const bytes = new DataView(new ArrayBuffer(size));
  if (fill === 'zeros') return bytes;
  const valueAt = FILLS.get(fill) ?? listFill(fill, block.name);
  let index = 0;
  for (const member of membersIn(block, bytes))
    for (const { at, type } of cellsOf({ member, offset: member.offset }))
      writeScalar(bytes, at, type, wrapper(type)(valueAt(index++, type)));
  return bytes;
}

function* placesIn(path: string, place: UniformLocation): Generator<[path: string, place: UniformLocation]> {
  const { array: [outer] = [], members } = place.member;
  if (outer) {
    for (let i = 0; i < outer.length; i++) yield* placesIn(`${path}[${i}]`, elementOf(place, i) as UniformLocation);
  } else if (members) {
    for (const member of members)
      yield* placesIn(`${path}.${member.name}`, { member, offset: place.offset + member.offset });
  } else yield [path, place];
}

function countPlaces({ array = [], members }: BlockMember): number {
  const inElement = members?.reduce((sum, member) => sum + countPlaces(member), 0) ?? 1;
  return array.reduce((count, { length }) => count * length, inElement);
}

function textAt(bytes: DataView, place: UniformLocation): string {
  const scalars = Array.from(cellsOf(place), ({ at, type }) => scalarText(readScalar(bytes, at, type), type));
  return scalars.length > 1 ? `(${scalars.join(', ')})` : scalars[0];
}

/** Lists the start of each member. */
export function rowsOf(block: BufferBinding, before: DataView, after: DataView): { rows: Row[]; omitted: number } {
  const members = membersIn(block, after);
  const rows: Row[] = [];
  for (const member of members) {
    const end = rows.length + MOST_ROWS;
    for (const [path, place] of placesIn(member.name, { member, offset: member.offset }))
      if (rows.push([path, textAt(before, place), textAt(after, place)]) === end) break;
  }
  return { rows, omitted: members.reduce((sum, member) => sum + countPlaces(member), 0) - rows.length };
}
