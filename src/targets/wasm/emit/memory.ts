/** Loads and stores. Lanes that lie side by side take one instruction, and others one each. */
import { partCount } from '../../../ir/type-queries.js';
import { Core, i32, MEMORY_FILL, Simd, scalarAt, ValueType, vectorAt } from './encoding.js';
import {
  isLarge,
  type Leaf,
  leavesOf,
  Memory,
  type MemoryRef,
  partAt,
  scaleOf,
  type Value,
  wordCount,
} from './places.js';
import { type Emitter, LANES, type Word } from './word.js';

/** Where one lane's copy of a value starts: a uniform address, and a constant to add. */
type Start = readonly [address: Word, offset: number];

function leavesAt(place: MemoryRef): Leaf[] {
  const [leaves, scale] = [leavesOf(place.type, place.layout), scaleOf(place)];
  return scale > 1 ? leaves.map(({ scalar, offset }) => ({ scalar, offset: scale * offset })) : leaves;
}

export function startOf({ address, offset, memory }: MemoryRef, lane: number): Start {
  return [address.lane(lane), offset + (memory === Memory.frame ? 4 * lane : 0)];
}

/** How many of the leaves from `at` on lie side by side, up to four. */
function adjacent(leaves: readonly Leaf[], at: number): number {
  let count = 1;
  while (count < 4 && leaves[at + count]?.offset === leaves[at].offset + 4 * count) count++;
  return count;
}

export function transpose([a, b, c, d]: readonly Word[]): Word[] {
  const halves = [0, 2].map((i) => [a.shuffle([i, i + 4, i + 1, i + 5], b), c.shuffle([i, i + 4, i + 1, i + 5], d)]);
  return halves.flatMap(([upper, lower]) => [0, 2].map((i) => upper.shuffle([i, i + 1, i + 4, i + 5], lower)));
}

/** Reads memory with the expression from `build`. A read of uniform memory depends only on the addresses. */
function read(
  place: MemoryRef,
  type: ValueType,
  operands: Word[],
  build: () => Parameters<Emitter['compute']>[1],
  isUniform = false,
): Word {
  const { emitter } = place.address;
  const word =
    place.memory === Memory.uniform
      ? emitter.derive(type, operands, build, isUniform)
      : emitter.compute(type, build(), isUniform);
  if (word.local) [word.local.isDerived, word.local.isGathered] = [false, !isUniform];
  return word;
}

/** Three or four words in a row are read as a vector, and so every area of memory has room to spare behind it. */
export function gather(place: MemoryRef, starts: readonly Start[], leaves: readonly Leaf[]): Word[] {
  const words: Word[] = [];
  const addresses = starts.map(([address]) => address);
  while (words.length < leaves.length) {
    const { offset } = leaves[words.length];
    const count = adjacent(leaves, words.length);
    const at = (lane: number, op: Simd) => vectorAt(op, starts[lane][1] + offset);
    if (count > 2) {
      const rows = addresses.map((address, lane) =>
        read(place, ValueType.v128, [address], () => [address.scalar, at(lane, Simd.load)]),
      );
      words.push(...transpose(rows).slice(0, count));
    } else if (count === 2) {
      const [low, high] = [0, 2].map((lane) => {
        const [first, second] = addresses.slice(lane, lane + 2);
        const build = () => [second.scalar, first.scalar, at(lane, Simd.load64Zero), at(lane + 1, Simd.load64Lane), 1];
        return read(place, ValueType.v128, [first, second], build);
      });
      words.push(low.shuffle([0, 2, 4, 6], high), low.shuffle([1, 3, 5, 7], high));
    } else {
      const build = () => [
        addresses.map((address) => address.scalar).reverse(),
        at(0, Simd.loadZero),
        [1, 2, 3].map((lane) => [at(lane, Simd.loadLane), lane]),
      ];
      words.push(read(place, ValueType.v128, addresses, build));
    }
  }
  return words;
}

const startsInRun = ({ run, offset }: Required<MemoryRef>): Start[] =>
  LANES.map((lane) => [run.first, offset + lane * run.step]);

function loadWords(place: MemoryRef, leaves: readonly Leaf[]): Word[] {
  const { address, memory, run } = place;
  const { emitter } = address;
  if (address.isUniform) {
    return leaves.map(({ scalar, offset }) => {
      const at = place.offset + offset;
      if (memory === Memory.frame) return emitter.loadVector(address, at);
      const [type, load] =
        scalar.class === 'float'
          ? [ValueType.v128, vectorAt(Simd.loadSplat, at)]
          : [ValueType.i32, scalarAt(Core.load, at)];
      return read(place, type, [address], () => [address.scalar, load], true);
    });
  }
  const scattered = (): Word[] =>
    gather(
      place,
      LANES.map((lane) => startOf(place, lane)),
      leaves,
    );
  if (!run) return scattered();
  const inRun = (): Word[] =>
    run.step === 4
      ? leaves.map(({ offset }) => emitter.loadVector(run.first, place.offset + offset))
      : gather(place, startsInRun(place as Required<MemoryRef>), leaves);
  const words = leaves.map(() => emitter.vectorVariable(0));
  const take = (source: () => Word[]) => (): void => {
    for (const [i, word] of source().entries()) words[i].set(word);
  };
  emitter.code.unless(run.holds.notAll, take(inRun), take(scattered));
  return words;
}

/** Loads a value that is small enough to be held as words. A buffer's bool is true for any number but 0. */
export function load(place: MemoryRef): Word[] {
  const leaves = leavesAt(place);
  const words = loadWords(place, leaves);
  return place.size ? words.map((word, i) => (leaves[i].scalar.class === 'bool' ? word.ne(0) : word)) : words;
}

export function storeLane([address, start]: Start, offset: number, word: Word, lane: number): void {
  if (word.isScalar) word.emitter.storeScalar(address, start + offset, word);
  else word.emitter.code.effect([address.scalar, word.vector, vectorAt(Simd.storeLane, start + offset), lane]);
}

/** Runs `body` for each lane that is in `mask`. */
export function eachLane(mask: Word, body: (lane: number) => void): void {
  const { emitter } = mask;
  const bits = emitter.compute(ValueType.i32, mask.bitmask);
  emitter.code.perQuad(() => {
    for (const lane of LANES) {
      if (mask.bits === -1) body(lane);
      else emitter.code.unless([bits.scalar, i32(1 << lane), Core.and, Core.eqz], () => body(lane));
    }
  });
}

function storeVectors(address: Word, start: number, leaves: readonly Leaf[], words: Word[], mask: Word): void {
  const { emitter } = address;
  for (const [i, { offset }] of leaves.entries()) {
    const old = emitter.loadVector(address, start + offset);
    emitter.storeVector(address, start + offset, mask.pick(words[i], old));
  }
}

function storeRun(starts: readonly Start[], leaves: readonly Leaf[], words: Word[]): void {
  for (let i = 0; i < leaves.length; ) {
    const { offset } = leaves[i];
    const rows = adjacent(leaves, i) === 4 ? transpose(words.slice(i)) : undefined;
    for (const [lane, [address, start]] of starts.entries()) {
      if (rows) address.emitter.storeVector(address, start + offset, rows[lane]);
      else storeLane(starts[lane], offset, words[i], lane);
    }
    i += rows ? 4 : 1;
  }
}

function store(place: MemoryRef, given: Word[], active: Word): void {
  const { address, offset, memory, run } = place;
  const { emitter } = address;
  const leaves = leavesAt(place);
  const words = place.size ? given.map((word, i) => (leaves[i].scalar.class === 'bool' ? word.and(1) : word)) : given;
  const writeLane = (lane: number): void => {
    const start = startOf(place, lane);
    for (const [i, leaf] of leaves.entries()) storeLane(start, leaf.offset, words[i], lane);
  };
  const scattered = (): void => eachLane(active.and(place.inside), writeLane);
  if (address.isUniform && memory === Memory.frame) storeVectors(address, offset, leaves, words, active);
  else if (address.isUniform && words.every((word) => word.isUniform))
    emitter.code.perQuad(() => emitter.code.unless(active.and(place.inside).none, () => writeLane(0)));
  else if (!run) scattered();
  else {
    // Writing back what an inactive lane had would undo what another thread stores there meanwhile.
    const blends = run.step === 4 && memory === Memory.workgroup;
    const isPartial = blends || active.bits === -1 ? [] : [active.notAll, Core.or];
    const inRun = (): void => {
      if (run.step !== 4) storeRun(startsInRun(place as Required<MemoryRef>), leaves, words);
      // The runs of two quads may overlap, so each must read what the one before has written.
      else
        emitter.code.perQuad(() => storeVectors(run.first, offset, leaves, words, blends ? active : emitter.int(-1)));
    };
    emitter.code.unless([run.holds.notAll, isPartial], inRun, scattered);
  }
}

/**
 * Stores a value in the lanes of `mask`. A large one is charged by the word, or an endless loop could last for hours.
 */
export function assign(place: MemoryRef, value: Value, mask: Word): void {
  const { emitter } = mask;
  if (Array.isArray(value)) store(place, value, mask);
  else if (!isLarge(place.type)) store(place, load(value), mask);
  else {
    const copyPart = (index: Word): void => assign(partAt(place, index), partAt(value, index), mask);
    if (place.type.kind === 'array' && !isLarge(place.type.element)) emitter.charge(wordCount(place.type));
    if (place.type.kind === 'array') emitter.count(0, place.type.length, 1, copyPart);
    else for (let i = 0; i < partCount(place.type); i++) copyPart(emitter.int(i));
  }
}

export function clearBytes(address: Word, offset: number, bytes: number): void {
  const { emitter } = address;
  if (bytes > 1024) emitter.code.effect([address.add(offset).scalar, i32(0), i32(bytes), MEMORY_FILL]);
  else for (let at = 0; at < bytes; at += 16) emitter.storeVector(address, offset + at, emitter.int(0));
}

/** Zeroes a variable of the frame, in all lanes. */
export function clear({ address: { emitter }, offset, type }: MemoryRef): void {
  if (isLarge(type)) emitter.charge(wordCount(type));
  clearBytes(emitter.passed(0), offset, 16 * emitter.quads * wordCount(type));
}
