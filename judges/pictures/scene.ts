/** The inputs that a fragment shader is drawn with. They follow from a seed and from each input's name. */
import { createHash } from 'node:crypto';
import type { Level } from '../../src/cpu/texture.js';
import type { StageVariable } from '../../src/reflect/reflection.js';

export const SIZE = 64;
/** What is left where a fragment is discarded. */
export const BACKGROUND = [0.75, 0.25, 0.5, 0.125];
/** A triangle strip over the whole picture. */
export const CORNERS = Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1);

const TEXTURE_SIZE = 32;

/** An active uniform, as OpenGL lists it. */
export interface Uniform {
  readonly name: string;
  readonly type: string;
  /** Scalars in each element, and elements. */
  readonly lanes: number;
  readonly length: number;
}

export interface Scene {
  readonly uniforms: ReadonlyMap<string, readonly number[]>;
  /** RGBA in bytes, with all mipmap levels. A shadow sampler's depth is the red channel. */
  readonly textures: ReadonlyMap<string, readonly Level[]>;
}

/** For each colour attachment in turn, RGBA with the bottom row first. */
export type Picture = Float32Array;

/** From 0 up to 1. */
export type Random = () => number;

export function seeded(seed: string): Random {
  let count = 0;
  return () => createHash('md5').update(`${seed} ${count++}`).digest().readUInt32LE() / 2 ** 32;
}

const between = (random: Random, low: number, high: number): number => low + (high - low) * random();
const whole = (random: Random, low: number, high: number): number => Math.floor(between(random, low, high + 1));

/** The first rule that fits `type name` gives each scalar. Most keep a shader in the range that it was written for. */
const VALUES: readonly (readonly [RegExp, (random: Random, lane: number, lanes: number) => number])[] = [
  [/ tepui_frame$/, (random, lane) => (lane < 2 ? whole(random, 1, 2) : whole(random, -4, 0) / 8)],
  [/^bool|^bvec/, (random) => whole(random, 0, 1)],
  [/^[iu]/, (random) => whole(random, 1, 3)],
  [/ _LightMatrix0$/, (random) => between(random, -1, 0.5)],
  [/^mat/, (random, lane, lanes) => Number(lane % (Math.sqrt(lanes) + 1) === 0) + between(random, -0.2, 0.2)],
  [/ rtMetrics$/, (_, lane) => (lane < 2 ? 1 / TEXTURE_SIZE : TEXTURE_SIZE)],
  [/_TexelSize$/, (_, lane) => (lane < 2 ? 1 / TEXTURE_SIZE : TEXTURE_SIZE)],
  [/^vec2 \w+_size$/, () => TEXTURE_SIZE],
  [/resolution$|world(width|height)$/i, () => SIZE],
  [/ u_count$/, (random) => whole(random, 8, 20)],
  [/margin/i, (random) => between(random, 0, 0.2)],
  [/count$|iterations$|steps|shape$|type$/i, (random) => whole(random, 1, 5)],
  [/ progress$|density$|color/i, (random) => between(random, 0.1, 0.9)],
  [/^float/, (random) => (random() < 0.8 ? between(random, 0.1, 0.9) : between(random, 1, 5))],
  [/^/, (random) => between(random, 0.1, 0.9)],
];

export function scalarsFor({ name, type, lanes, length }: Uniform, random: Random): number[] {
  const [, value] = VALUES.find(([pattern]) => pattern.test(`${type} ${name}`)) as (typeof VALUES)[number];
  return Array.from({ length: lanes * length }, (_, i) => Math.fround(value(random, i % lanes, lanes)));
}

function halve({ width, depth, data }: Level): Level {
  const side = width / 2;
  const halved = new Uint8Array(data.length / 4).map((_, i) => {
    const first = 4 * (2 * ((i >> 2) % side) + 2 * width * Math.floor((i >> 2) / side)) + (i & 3);
    return (data[first] + data[first + 4] + data[first + 4 * width] + data[first + 4 * width + 4]) / 4;
  });
  return { width: side, height: side, depth, data: halved };
}

/** A wave in each channel of each face. Some are cut into bands, for the shaders that look for edges. */
export function levelsFor(depth: number, random: Random): Level[] {
  const banded = random() < 0.3;
  const waves = Array.from({ length: 4 * depth }, () => [whole(random, -2, 2), whole(random, 1, 3), random()]);
  const data = new Uint8Array(4 * TEXTURE_SIZE ** 2 * depth).map((_, i) => {
    const [x, y, face] = [0, 1, 2].map((axis) => Math.floor((i >> 2) / TEXTURE_SIZE ** axis) % TEXTURE_SIZE);
    const [across, up, phase] = waves[4 * face + (i & 3)];
    const wave = Math.sin(2 * Math.PI * ((across * x + up * y) / TEXTURE_SIZE + phase));
    return 128 + 120 * (banded ? Math.sign(wave) : wave);
  });
  const levels: Level[] = [{ width: TEXTURE_SIZE, height: TEXTURE_SIZE, depth, data }];
  while (levels[0].width > 1) levels.unshift(halve(levels[0]));
  return levels.reverse();
}

export function sceneFor(uniforms: readonly Uniform[], seed: string): Scene {
  const made = <T>(isSampler: boolean, make: (uniform: Uniform, random: Random) => T): Map<string, T> =>
    new Map(
      uniforms
        .filter(({ type }) => type.includes('sampler') === isSampler)
        .map((uniform) => [uniform.name, make(uniform, seeded(`${seed} ${uniform.name}`))]),
    );
  return {
    uniforms: made(false, scalarsFor),
    textures: made(true, ({ type }, random) => levelsFor(type.includes('Cube') ? 6 : 1, random)),
  };
}

/** Multiples of a power of two, so that every rasterizer interpolates them exactly. */
function varyingValue({ name, type, interpolation }: StageVariable): string {
  const random = seeded(name);
  const sixteenths = (low: number, high: number): string => (whole(random, low, high) / 16).toFixed(4);
  const lanes = Array.from({ length: Number(/\d/.exec(type) ?? 1) }, (_, lane) => {
    // OpenGL takes a flat value from a triangle's last vertex, and WebGPU from its first.
    if (interpolation === 'flat') return sixteenths(4, 28);
    if (/size/i.test(name)) return `${SIZE}.0`;
    if (lane < 2) return `tepui_uv.${'xy'[lane]} + ${type === 'vec2' && !/\d/.test(name) ? '0.0' : sixteenths(0, 3)}`;
    return `${sixteenths(8, 14)} + ${sixteenths(1, 4)} * tepui_uv.x - ${sixteenths(1, 3)} * tepui_uv.y`;
  });
  return `${type}(${lanes.join(', ')})`;
}

/** A vertex shader, in the language of `fragment`, that feeds its `inputs`. */
export function vertexShaderFor(fragment: string, reflected: readonly StageVariable[]): string {
  // The guard is an input of the compiled code, and not of the source.
  const inputs = reflected.filter(({ name }) => name !== 'tepui_guard');
  const [version, number] = /#version (\d+).*/.exec(fragment) ?? ['#version 100', '100'];
  const [attribute, varying] = Number(number) < 130 ? ['attribute', 'varying'] : ['in', 'out'];
  const declarations = new Map(
    inputs.map(({ name, type, interpolation = '', sampling = '' }) => [
      name.replace(/\[.*/, ''),
      `${interpolation} ${sampling} ${varying} ${type} ${name.replace(/\[(\d+)/, (_, last) => `[${Number(last) + 1}`)};`,
    ]),
  );
  return [
    version,
    `${attribute} vec2 tepui_corner;`,
    'uniform vec4 tepui_frame;',
    ...declarations.values(),
    'void main() {',
    '  vec2 tepui_uv = tepui_corner * tepui_frame.xy + tepui_frame.zw;',
    ...inputs.map((input) => `  ${input.name} = ${varyingValue(input)};`),
    '  gl_Position = vec4(2.0 * tepui_corner - 1.0, 0.25, 1.0);',
    '}',
  ].join('\n');
}

/** How many colours a fragment shader writes to `gl_FragData`; one if it has none. */
export function attachmentsOf(fragment: string): number {
  return 1 + Math.max(0, ...(fragment.match(/(?<=gl_FragData\[)\d/g) ?? []).map(Number));
}
