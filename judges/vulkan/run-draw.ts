/** Draws with SPIR-V on lavapipe through Vulkan, by way of `run-draw.c`, with inputs made up from reflection. */
import type { Reflection, Stage } from '../../src/index.js';
import type { Binding, BlockMember, BufferBinding } from '../../src/reflect/reflection.js';
import { randomNumbers } from '../../test/support/random-program.js';
import { type EncodedJob, encodeLists, runJobs } from './runner.js';

export const DRAWING_STAGES = ['vertex', 'tess_control', 'tess_evaluation', 'geometry', 'fragment'] as const;

export type Modules = Partial<Record<Stage, Uint32Array>>;

/** As in `run-draw.c`. */
export const [PIXELS, COLORS, SETS] = [32 * 32, 4, 4];
const [ATTRIBUTES, PUSHED_BYTES] = [16, 256];
/** What an array whose length the buffer decides gets. */
const SPARE_ELEMENTS = 16;
const CORNERS = [
  [-0.9, -0.8],
  [0.8, -0.9],
  [-0.8, 0.9],
  [0.8, -0.9],
  [-0.8, 0.9],
  [0.9, 0.8],
];

/** Vulkan's numbers. */
export const FORMATS = { uint: 107, int: 108, float: 109 };
export const VIEWS: Record<string, number> = { '2d': 1, '3d': 2, cube: 3, '2d-array': 5, 'cube-array': 6 };
export const DESCRIPTORS = { sampler: 0, combined: 1, texture: 2, uniform: 6, storage: 7 };

/** The program needs something that `run-draw.c` does not provide. */
export class Undrawable extends Error {}

/** The lists that follow the modules in a job, and the colour attachments that the program writes. */
export interface Scene {
  readonly lists: readonly ArrayLike<number>[];
  readonly colors: readonly { readonly location: number; readonly lanes: number }[];
}

type Random = () => number;

const classOf = (type: string): keyof typeof FORMATS =>
  /^(u|b)/.test(type) ? 'uint' : /^i/.test(type) ? 'int' : 'float';
const componentsOf = (type: string): number => Number(/(\d)$/.exec(type)?.[1] ?? 1);
const bitsOf = (x: number): number => new Uint32Array(Float32Array.of(x).buffer)[0];

/** Matrices are near the identity, so that what they move stays in view. So are Slang's, which are arrays of rows. */
function fill(words: Uint32Array, member: BlockMember, start: number, random: Random): void {
  const { type, array = [], members, matrixStride = 0 } = member;
  const [outer, ...inner] = array;
  const isRows = type === 'vec4' && member.name === 'data' && outer?.length === 4;
  if (outer && !isRows) {
    for (let i = 0; i < (outer.length || SPARE_ELEMENTS); i++)
      fill(words, { ...member, array: inner }, start + i * outer.stride, random);
  } else if (members) {
    for (const part of members) fill(words, part, start + part.offset, random);
  } else if (isRows || matrixStride) {
    const stride = matrixStride || outer.stride;
    const vectors = isRows ? 4 : member.rowMajor ? componentsOf(type) : Number(type[3]);
    for (let i = 0; i < vectors; i++)
      for (let j = 0; j < stride / 4; j++)
        words[(start + i * stride) / 4 + j] = bitsOf(Number(i === j) + 0.2 * random() - 0.1);
  } else {
    for (let i = 0; i < componentsOf(type); i++)
      words[start / 4 + i] = classOf(type) === 'float' ? bitsOf(0.1 + 0.8 * random()) : 1 + Math.floor(2 * random());
  }
}

/** The stages may each declare a part of one block. */
function contentsOf(blocks: readonly BufferBinding[], leastBytes: number, random: Random): Uint32Array {
  const bytes = blocks.map(({ size, members }) => size + SPARE_ELEMENTS * (members.at(-1)?.array?.[0].stride ?? 0));
  const words = new Uint32Array(Math.ceil(Math.max(leastBytes, ...bytes) / 4));
  for (const member of blocks.flatMap(({ members }) => members)) fill(words, member, member.offset, random);
  return words;
}

/** Its descriptor type, view type, and whether it compares depths. */
function descriptorOf(binding: Binding): number[] {
  if (binding.kind === 'sampler') return [DESCRIPTORS.sampler, VIEWS['2d'], +(binding.sampler.type === 'comparison')];
  if ('buffer' in binding)
    return [DESCRIPTORS[binding.buffer.type === 'uniform' ? 'uniform' : 'storage'], VIEWS['2d'], 0];
  if (binding.kind !== 'texture' || !/^(sampler|texture)(2D|3D|Cube)(Array)?(Shadow)?$/.test(binding.type))
    throw new Undrawable(`it has a ${binding.type}`);
  const { viewDimension, sampleType } = binding.texture;
  const type = DESCRIPTORS[binding.type.startsWith('sampler') ? 'combined' : 'texture'];
  return [type, VIEWS[viewDimension], +(sampleType === 'depth')];
}

function resourcesOf(bindings: readonly Binding[], random: Random): ArrayLike<number>[] {
  const places = new Map<string, Binding[]>();
  for (const binding of bindings) {
    const place = `${binding.group} ${binding.binding}`;
    places.set(place, [...(places.get(place) ?? []), binding]);
  }
  const table = [...places.values()].flatMap((all) => {
    const [{ group, binding, count = 1 }] = all;
    if (group >= SETS || count === 0) throw new Undrawable('it has too many sets, or an array of unknown length');
    const descriptors = all.map(descriptorOf).sort((a, b) => b[0] - a[0]);
    const [[first, view]] = descriptors;
    const isMixed = descriptors.some(([other]) => other !== first);
    if (isMixed && first > DESCRIPTORS.texture) throw new Undrawable('a buffer shares its binding');
    // HLSL's `t1` and `s1` are the two halves of one descriptor.
    const type = isMixed ? DESCRIPTORS.combined : first;
    const compares = Math.max(...descriptors.map((descriptor) => descriptor[2]));
    return [group, binding, type, count, view, compares];
  });
  const blocks = [...places.values()].map((all) => all.filter((binding) => 'buffer' in binding));
  return [table, ...blocks.map((all) => contentsOf(all, 0, random))];
}

/** `reflections` are those of a program's stages, in their order. */
export function sceneFor(reflections: readonly Reflection[]): Scene {
  const below = randomNumbers(1);
  const random: Random = () => below(1024) / 1024;
  const [{ inputs }, { outputs }] = [reflections[0], reflections[reflections.length - 1]];
  if (outputs.some(({ type, location = 0, index }) => classOf(type) !== 'float' || location >= COLORS || index))
    throw new Undrawable('it has integer colours, or too many');
  const classes = Array.from({ length: ATTRIBUTES }, (_, i) =>
    classOf(inputs.find(({ location }) => location === i)?.type ?? 'float'),
  );
  const vertices = CORNERS.flatMap((corner) =>
    classes.flatMap((kind, location) => {
      const lanes = location === 0 ? [...corner, 0.5, 1] : [random(), random(), random(), random()];
      return lanes.map((x) => (kind === 'float' ? bitsOf(x) : Math.floor(4 * Math.abs(x))));
    }),
  );
  const bindings = reflections.flatMap((reflection) => reflection.bindings);
  const isPushed = (binding: Binding): binding is BufferBinding => binding.kind === 'push-constants';
  const pushed = contentsOf(bindings.filter(isPushed), PUSHED_BYTES, random).subarray(0, PUSHED_BYTES / 4);
  const resources = resourcesOf(
    bindings.filter((binding) => !isPushed(binding)),
    random,
  );
  return {
    lists: [classes.map((kind) => FORMATS[kind]), [CORNERS.length, 1, 0, 0, 1], vertices, pushed, ...resources],
    colors: outputs.map(({ location = 0, type }) => ({ location, lanes: componentsOf(type) })),
  };
}

/** Smooth, so that a lookup that is off by a rounding error gives nearly the same. */
export function texels(): Uint32Array {
  const wave = (i: number): number =>
    128 + 100 * Math.sin((Math.PI / 8) * (((i >> 2) % 16) + (i >> 6)) + (i & 3) + (i >> 10));
  return new Uint32Array(Uint8Array.from({ length: 4 * 16 ** 3 }, (_, i) => wave(i)).buffer);
}

/** The pictures of each draw: its colours, with 0 in the lanes that the shader lacks, and then its depths as grey. */
export function drawOnVulkan(
  draws: readonly (readonly [Modules, Scene])[],
  pool = texels(),
): (Float32Array[] | Error)[] {
  const jobs = draws.map(
    ([modules, { lists }]): EncodedJob => ({
      input: encodeLists([...DRAWING_STAGES.map((stage) => modules[stage] ?? []), ...lists]),
      outputWords: PIXELS * (4 * COLORS + 1),
    }),
  );
  return runJobs('run-draw', jobs, [encodeLists([pool])]).map((words, i) => {
    if (words instanceof Error) return words;
    const floats = new Float32Array(words.buffer);
    const picture = (at: (j: number) => number): Float32Array =>
      Float32Array.from({ length: 4 * PIXELS }, (_, j) => at(j));
    const colors = draws[i][1].colors.map(({ location, lanes }) =>
      picture((j) => (j % 4 < lanes ? floats[4 * PIXELS * location + j] : 0)),
    );
    return [...colors, picture((j) => floats[4 * PIXELS * COLORS + (j >> 2)])];
  });
}
