/**
 * Each fragment shader of the corpus, GLSL and SPIR-V, is drawn by the interpreter and by the SIMD engine with the same
 * seeded inputs, and the pictures must match. The interpreter takes the shader unoptimized, with its own number types,
 * functions and textures, so the two share little more than the front end and the rasterizer.
 *
 * Some shaders show what GLSL leaves open. One that differs is drawn again with each such cause taken away in turn, and
 * must come to match. Taking a cause away looks inside, so it uses src/, as does listing the inputs that a scene needs.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import {
  type LoadOptions,
  loadShader as loadFromSource,
  type RenderOptions,
  type Shader,
} from '../../src/cpu/index.js';
import { compileShader } from '../../src/driver/compile.js';
import { readAny } from '../../src/driver/read-any.js';
import { CompileError } from '../../src/index.js';
import { Op } from '../../src/ir/op.js';
import { doubleFunctions } from '../../src/lower/numbers/float64-functions.js';
import { expandOperations } from '../../src/lower/operations/lowering.js';
import type { Reflection } from '../../src/reflect/reflection.js';
import { INTERPRETER_TARGET } from '../../src/targets/interpreter/index.js';
import { Baseline } from '../baseline.js';
import { loadShader } from '../packed.js';
import { corpus, Score } from '../setup.js';
import { difference, isFlat, percent, STRAY_PIXELS } from './compare.js';
import { cpuSceneFor } from './cpu-scene.js';
import type { Picture } from './scene.js';

/** So many seeds are tried for a scene that is not flat. */
const SEEDS = 8;
/** `--slice` takes one shader in so many. */
const SLICE = 24;

/** The interpreter rounds these once, and the SIMD engine at each step. */
const COMPOUND =
  /^(mix|smoothstep|inverseSqrt|dot|cross|length|distance|normalize|reflect|refract|matMul|determinant)$/;

/** Leaves only operations that IEEE 754 defines to the bit. */
const SAME_ROUNDING: LoadOptions = {
  exactFloat: true,
  lower: ['transcendentals', 'imageUnits', 'flooredMod', 'fma', 'inverse'],
  afterPass: (pass, module) => {
    if (pass === 'lower-operations')
      expandOperations(module, ({ op }) => (COMPOUND.test(Op[op]) ? doubleFunctions()[op] : undefined));
  },
};

interface Conditions {
  readonly hasMipmaps: boolean;
  readonly options?: LoadOptions;
}

const USUAL: Conditions = { hasMipmaps: true };

/** Each with the conditions under which it has no effect. */
const CAUSES: Record<string, Conditions> = {
  // As a hash that is built on `sin` does, or an edge through the middle of a pixel.
  'magnify a rounding': { hasMipmaps: true, options: SAME_ROUNDING },
  'sample mipmaps in divergent control flow': { hasMipmaps: false, options: SAME_ROUNDING },
};

type Source = string | Uint8Array;

interface Outcome {
  /** A shader is `refused` if not even the interpreter takes it. */
  readonly verdict: 'match' | 'flat' | 'differ' | 'refused';
  /** Of the pixels, those that differ. */
  readonly share: number;
}

function reflect(source: Source): Reflection | undefined {
  const profile = { ...INTERPRETER_TARGET, emit: () => ({ code: '' }) };
  try {
    return compileShader(source, { stage: 'fragment', optimize: false }, readAny, profile).reflection;
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** All attachments, one after another. */
async function draw(shader: Shader, scene: RenderOptions): Promise<Picture> {
  const { attachments } = await shader.render(scene);
  const picture = new Float32Array(attachments.length * attachments[0].length);
  for (const [i, data] of attachments.entries()) picture.set(data, i * data.length);
  return picture;
}

/** `translated` is what the SIMD engine is given: the same source, except where the check itself is tested. */
async function judge(seed: string, conditions: Conditions, source: Source, translated = source): Promise<Outcome> {
  const reflection = reflect(source);
  if (!reflection) return { verdict: 'refused', share: 0 };
  const common: LoadOptions = {
    ...conditions.options,
    stage: 'fragment',
    subgroupSize: 4,
    threads: 1,
    print: () => {},
  };
  const load = common.afterPass ? loadFromSource : loadShader;
  const fast = load(translated, { ...common, engine: 'simd' });
  const plain = load(source, { ...common, engine: 'interpreter', optimize: false });
  // The search is left to the faster engine. Should it hide the detail, the pictures of the last seed differ.
  for (let i = 1; ; i++) {
    const scene = (): RenderOptions => cpuSceneFor(reflection, `${seed} ${i}`, conditions.hasMipmaps);
    const actual = await draw(fast, scene());
    if (isFlat(actual) && i < SEEDS) continue;
    const reference = await draw(plain, scene());
    const share = difference(reference, actual);
    return { verdict: share > STRAY_PIXELS ? 'differ' : isFlat(reference) ? 'flat' : 'match', share };
  }
}

/** A check that cannot fail proves nothing. */
async function testTheCheck(conditions: Conditions): Promise<void> {
  const shader = (color: string): string =>
    `#version 300 es\nprecision highp float; in vec2 uv; uniform sampler2D map; out vec4 c; void main() { c = ${color}; }`;
  for (const [expected, original, translated] of [
    ['match', 'texture(map, uv)', 'texture(map, uv)'],
    ['differ', 'texture(map, uv)', 'texture(map, uv) * 1.02'],
    ['differ', 'gl_FragCoord', 'vec4(0.5)'],
    ['flat', 'vec4(0.5)', 'vec4(0.5)'],
  ]) {
    const { verdict } = await judge('', conditions, shader(original), shader(translated));
    assert.equal(verdict, expected, `${original} against ${translated} gives '${verdict}', not '${expected}'`);
  }
}

/** The verdict, or else the cause of the difference. Throws if there is none. */
async function classify(path: string, source: Source): Promise<string> {
  const { verdict, share } = await judge(path, USUAL, source);
  if (verdict !== 'differ') return verdict;
  for (const [cause, conditions] of Object.entries(CAUSES))
    if ((await judge(path, conditions, source)).verdict === 'match') return cause;
  throw new Error(`${percent(share)} of its pixels differ`);
}

const { match, slice, verbose } = new Command('engines')
  .option('--match <pattern>', 'only shaders whose path matches this regular expression', '')
  .option('--slice', `only one shader in ${SLICE}, always the same ones`)
  .option('--verbose', 'show the result of every shader')
  .parse()
  .opts<{ match: string; slice?: boolean; verbose?: boolean }>();

for (const conditions of [USUAL, ...Object.values(CAUSES)]) await testTheCheck(conditions);
const [baseline, score] = [new Baseline('engines'), new Score()];
const counts = Object.fromEntries(['match', ...Object.keys(CAUSES), 'flat', 'refused'].map((kind) => [kind, 0]));
const shaders = [...corpus('glsl'), ...corpus('spirv')]
  .filter(({ stage }) => stage === 'fragment')
  .filter(({ path }, i) => path.match(match) && (!slice || i % SLICE === 0));
for (const { path, file, language, web } of shaders) {
  await score.check(path, async () => {
    const kind = await classify(path, language === 'glsl' ? readFileSync(file, 'utf8') : readFileSync(file));
    counts[kind]++;
    if (verbose) console.log(`${path}: ${kind}`);
    assert(kind !== 'refused' || !web, 'the interpreter refuses it');
    baseline.hold(path, [kind]);
  });
}
for (const [kind, count] of Object.entries(counts)) console.log(`${`${count}`.padStart(4)} ${kind}`);
baseline.close();
score.finish('engines');
