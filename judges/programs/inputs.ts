/** What a whole program takes, and the seeded values that it is given. */
import type { Level } from '../../src/cpu/texture.js';
import type { BlockMember, BufferBinding, Reflection } from '../../src/reflect/reflection.js';
import { type LinkedProgram, scalarCount } from '../../src/shader-test/webgl/remote-gl.js';
import { levelsFor, type Random, SIZE, scalarsFor, seeded, type Uniform } from '../pictures/scene.js';
import { describeUniform } from '../webgl/painter.js';

export interface Input extends Uniform {
  readonly role: 'uniform' | 'member' | 'attribute' | 'texture';
  /** For a member, its block, and the offset of each scalar. */
  readonly block?: string;
  readonly offsets?: readonly number[];
}

/** A number for each input, from which its values follow. With 0 they are the likeliest to suit it. */
export type Variants = ReadonlyMap<Input, number>;

const isFloat = ({ type }: Uniform): boolean => /^(float|vec|mat)/.test(type);

/** The scalars, vectors and matrices in a member of a block. */
function leavesOf(block: string, member: BlockMember, prefix: string, base: number): Input[] {
  const { type, members, matrixStride = 0, array = [] } = member;
  const name = prefix + member.name;
  const starts = array.reduce(
    (outer, { length, stride }) => outer.flatMap((start) => Array.from({ length }, (_, i) => start + i * stride)),
    [base + member.offset],
  );
  if (members) return starts.flatMap((at, i) => members.flatMap((one) => leavesOf(block, one, `${name}[${i}].`, at)));
  const [first = 1, second = first] = type.match(/\d/g)?.map(Number) ?? [];
  const [columns, rows] = matrixStride ? [first, second] : [1, first];
  const within = Array.from({ length: columns * rows }, (_, i) => Math.floor(i / rows) * matrixStride + 4 * (i % rows));
  const offsets = starts.flatMap((start) => within.map((offset) => start + offset));
  return [{ role: 'member', name, type, lanes: within.length, length: starts.length, block, offsets }];
}

/**
 * WebGL says which inputs there are. Only the members of blocks come from tepui's reflection, and both sides get the
 * same bytes, so a wrong offset there shows as well.
 */
export function inputsOf(
  { uniforms, attributes, blocks }: LinkedProgram,
  stages: readonly Reflection[],
  vertices: number,
): Input[] {
  const bindings = stages.flatMap((stage) => stage.bindings);
  const members = blocks.flatMap(({ name }) => {
    const block = bindings.find((one) => one.kind === 'uniform-block' && one.name === name) as BufferBinding;
    return block.members.flatMap((member) => leavesOf(name, member, '', 0));
  });
  return [
    ...uniforms
      .map(describeUniform)
      .map((one): Input => ({ ...one, role: /sampler/.test(one.type) ? 'texture' : 'uniform' })),
    ...members,
    ...attributes
      .filter(({ location }) => location >= 0)
      .map(({ name, type }): Input => {
        const active = { name, type, length: vertices };
        return { ...describeUniform(active), lanes: scalarCount(active), role: 'attribute' };
      }),
  ];
}

type Style = (random: Random, lane: number, lanes: number, element: number) => number;

const range =
  (low: number, high: number): Style =>
  (random) =>
    low + (high - low) * random();
const always = (value: number): Style => range(value, value);
const whole =
  (low: number, high: number): Style =>
  (random) =>
    Math.floor(low + (high + 1 - low) * random());
/** A matrix near the identity, that scales all but the last coordinate. */
const scaling =
  (factor: number): Style =>
  (random, lane, lanes) =>
    (Number(lane % (Math.sqrt(lanes) + 1) === 0) + 0.2 * random() - 0.1) *
    (lane < lanes - Math.sqrt(lanes) ? factor : 1);

/**
 * A corner of a right triangle, whose corners lie between pixels and whose legs are powers of two. Like the quads of a
 * real pass, such a triangle is interpolated without rounding, unless the vertex shader transforms it.
 */
const corner: Style = (random, lane, _, vertex) => {
  if (lane > 1) return lane === 2 ? random() - 0.5 : 1;
  const ofTriangle = seeded(`${Math.floor(vertex / 3)} ${lane}`);
  const start = Math.floor(SIZE * ofTriangle()) / (SIZE / 2) - 1;
  const leg = (start < 0 ? 1 : -1) * 2 ** Math.floor(3 * ofTriangle() - 1);
  return vertex % 3 === lane + 1 ? start + leg : start;
};

/** The first rule that fits `role type name` gives the style of variant 0. Without one, `scalarsFor` chooses. */
const LIKELY: readonly (readonly [RegExp, Style])[] = [
  // Cesium packs colours into floats, and a point's flag `show` above a byte.
  [/^attribute .* compressedAttribute0$/, whole(0, 2 ** 24 - 1)],
  [/^attribute .* compressedAttribute1$/, whole(256, 511)],
  [/ u_maxTotalPointSize$/, always(16)],
  [/ czm_viewport$/, (_, lane) => (lane < 2 ? 0 : SIZE)],
  [/ czm_currentFrustum$/, range(0, 0.1)],
  [/ czm_farDepthFromNearPlusOne$/, always(100)],
  [/^attribute [iu]/, whole(0, 3)],
  [/^attribute mat/, scaling(1)],
  [/^attribute .*Low/, range(-0.01, 0.01)],
  [/^attribute .*(pos|vertex)/i, corner],
  [/^attribute .*normal/i, range(-1, 1)],
  [/^attribute/, (random) => Math.ceil(25 + 231 * random()) / 256],
  [/ vec2 .*(viewportSize|world_size)/, always(SIZE)],
  [/ vec. .*(encodedCamera|center3D|origin|center$|translat)/i, range(-0.1, 0.1)],
  [/ vec. .*Domain$/, (_, lane) => 2 * (lane % 2)],
  [/ mat/, scaling(1)],
];

/** What the other variants choose from. Flags need 0 and 1, and packed attributes need large whole numbers. */
const STYLES = {
  matrix: [scaling(1), scaling(1), scaling(0.5), scaling(1 / 16), scaling(1 / 256)],
  integer: [always(0), always(1), whole(0, 3), whole(0, 8)],
  integerAttribute: [whole(0, 1), whole(0, 3), whole(0, 16), whole(0, 255), whole(-32768, -32753)],
  float: [always(0), always(1), range(0, 0.05), range(0, 1), range(0, 1), range(-1, 1), range(1, 8), range(8, 64)],
  floatAttribute: [
    always(0),
    always(1),
    range(0, 1),
    range(-1, 1),
    range(-1, 1),
    whole(0, 16),
    whole(0, 255),
    whole(256, 511),
    whole(0, 2 ** 22),
  ],
};

function stylesOf(input: Input): readonly Style[] {
  if (input.type.startsWith('mat')) return STYLES.matrix;
  if (input.role === 'attribute') return isFloat(input) ? STYLES.floatAttribute : STYLES.integerAttribute;
  return isFloat(input) ? STYLES.float : /^b/.test(input.type) ? [whole(0, 1)] : STYLES.integer;
}

/** The scalars of an input that is no texture. */
export function scalarsOf(input: Input, variant: number): Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer> {
  const { role, type, name, lanes, length } = input;
  const random = seeded(`${name} ${variant}`);
  const styles = stylesOf(input);
  const style =
    variant === 0
      ? LIKELY.find(([pattern]) => pattern.test(`${role} ${type} ${name}`))?.[1]
      : styles[Math.floor(random() * styles.length)];
  const scalars = style
    ? Array.from({ length: lanes * length }, (_, i) => style(random, i % lanes, lanes, Math.floor(i / lanes)))
    : scalarsFor(input, random);
  return (isFloat(input) ? Float32Array : Int32Array).from(scalars);
}

export function levelsOf({ name, type }: Input, element: number, variant: number): Level[] {
  const depth = /Cube/.test(type) ? 6 : /3d|array/.test(type) ? 2 : 1;
  const levels = levelsFor(depth, seeded(`${name} ${element} ${variant}`));
  return /3d/.test(type) ? levels.slice(0, 1) : levels;
}

export function blockBytes(name: string, size: number, variants: Variants): Uint8Array<ArrayBuffer> {
  // Chromium leaves out the padding at the end of a block, which std140 has.
  const words = new Uint32Array(4 * Math.ceil(size / 16));
  for (const [input, variant] of variants) {
    if (input.block !== name) continue;
    const scalars = new Uint32Array(scalarsOf(input, variant).buffer);
    for (const [i, offset] of (input.offsets ?? []).entries()) words[offset / 4] = scalars[i];
  }
  return new Uint8Array(words.buffer);
}
