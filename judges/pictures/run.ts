/**
 * The picture check. Each OpenGL and ES fragment shader of the corpus that WebGPU can express is drawn from its own
 * source on llvmpipe and from tepui's WGSL on Dawn, in several scenes, and the pictures must match.
 *
 * A shader that differs must be in `known-differences.ts`, with an edit that takes the cause out of its source. The
 * edited shader must then match, which shows that the rest of it is translated rightly.
 */
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { openDevice } from '../../src/shader-test/webgpu/dawn.js';
import type { ProgramOptions } from '../../src/webgpu/index.js';
import { compile } from '../packed.js';
import { type CorpusFile, corpus, useLavapipe } from '../setup.js';
import { difference, isFlat, percent, STRAY_PIXELS } from './compare.js';
import { openGl } from './gl.js';
import { KNOWN_DIFFERENCES } from './known-differences.js';
import { OpenGlPainter } from './opengl-painter.js';
import { attachmentsOf, type Picture, type Scene, sceneFor, vertexShaderFor } from './scene.js';
import { loadOnWebGpu } from './webgpu-painter.js';

/** So many scenes are compared, of the first so many seeds. The reference alone decides which: those that are not flat. */
const SCENES = 4;
const SEEDS = 24;
/** `--slice` takes one shader in so many. */
const SLICE = 4;
const LEAST_MATCHING = 0.95;

interface Flags {
  match?: string;
  slice?: boolean;
  optimize: boolean;
  verbose?: boolean;
}

interface Judges {
  readonly painter: OpenGlPainter;
  readonly device: GPUDevice;
  readonly options: ProgramOptions;
}

interface Outcome {
  readonly verdict: 'match' | 'flat' | 'differ';
  /** The share of pixels that differ, in the worst scene. */
  readonly share: number;
}

function selectShaders({ match = '', slice }: Flags): CorpusFile[] {
  return corpus('glsl')
    .filter(({ dialect, stage, web }) => dialect !== 'vulkan' && stage === 'fragment' && web)
    .filter(({ path }, i) => new RegExp(match).test(path) && (!slice || i % SLICE === 0));
}

/** `translated` is what tepui is given: the same source, except where the check itself is tested. */
async function judge(judges: Judges, seed: string, fragment: string, translated = fragment): Promise<Outcome> {
  const { painter, device, options } = judges;
  const vertex = vertexShaderFor(fragment, compile(fragment, { stage: 'fragment' }).reflection.inputs);
  const attachments = attachmentsOf(fragment);
  const uniforms = painter.load(vertex, fragment);
  const detailed: [Scene, Picture][] = [];
  const flat: [Scene, Picture][] = [];
  for (let i = 0; i < SEEDS && detailed.length < SCENES; i++) {
    const scene = sceneFor(uniforms, `${seed} ${i}`);
    const reference = painter.draw(scene, attachments);
    (isFlat(reference) ? flat : detailed).push([scene, reference]);
  }
  const draw = await loadOnWebGpu(device, { vertex, fragment: translated }, attachments, options);
  let share = 0;
  for (const [scene, reference] of [...detailed, ...flat].slice(0, SCENES)) {
    share = Math.max(share, difference(reference, await draw(scene)));
  }
  return { verdict: share > STRAY_PIXELS ? 'differ' : detailed.length > 0 ? 'match' : 'flat', share };
}

/** A check that cannot fail proves nothing. */
async function testTheCheck(judges: Judges): Promise<void> {
  const shader = (color: string): string =>
    `#version 100\nprecision highp float; varying vec2 uv; uniform sampler2D map; void main() { gl_FragColor = ${color}; }`;
  const cases = [
    ['match', 'texture2D(map, uv)', 'texture2D(map, uv)'],
    ['differ', 'texture2D(map, uv)', 'texture2D(map, uv) * 1.02'],
    ['differ', 'gl_FragCoord', 'gl_FragCoord.yxzw'],
    ['flat', 'vec4(0.5)', 'vec4(0.5)'],
  ];
  for (const [expected, original, translated] of cases) {
    const { verdict } = await judge(judges, '', shader(original), shader(translated));
    if (verdict !== expected)
      throw new Error(`${original} against ${translated} gives '${verdict}', not '${expected}'`);
  }
}

/** How a shader's outcome goes against the list of known differences, if it does. */
async function surprise(judges: Judges, path: string, source: string, outcome: Outcome): Promise<string | undefined> {
  const known = KNOWN_DIFFERENCES.find(({ paths }) => paths.includes(path));
  if (outcome.verdict !== 'differ') return known && 'it matches: take it off the known differences';
  if (!known) return `${percent(outcome.share)} of its pixels differ`;
  const { verdict, share } = await judge(judges, path, known.remove(source));
  if (verdict === 'match') return undefined;
  return `without its known cause (${known.cause}), ${verdict === 'flat' ? 'it is flat' : `${percent(share)} still differ`}`;
}

async function main(flags: Flags, command: Command): Promise<void> {
  const shaders = selectShaders(flags);
  if (shaders.length === 0) command.error('no shader is selected');
  useLavapipe();
  const options = { optimize: flags.optimize };
  const judges = { painter: new OpenGlPainter(openGl()), device: await openDevice(), options };
  await testTheCheck(judges);
  const counts = { match: 0, flat: 0, differ: 0, error: 0 };
  for (const { path, file } of shaders) {
    const source = readFileSync(file, 'utf8');
    let complaint: string | undefined;
    try {
      const outcome = await judge(judges, path, source);
      if (flags.verbose) console.log(`${outcome.verdict.padEnd(6)} ${percent(outcome.share).padStart(6)} ${path}`);
      complaint = await surprise(judges, path, source, outcome);
      counts[outcome.verdict]++;
    } catch (error) {
      counts.error++;
      complaint = String(error);
    }
    if (!complaint) continue;
    console.log(`FAIL ${path}: ${complaint}`);
    process.exitCode = 1;
  }
  judges.device.destroy();
  const { match, flat, differ, error } = counts;
  const rate = match / (match + differ + error);
  console.log(
    `${match} match (${percent(rate || 0)}), ${differ} differ, ${error} not drawn; ${flat} flat, not counted`,
  );
  if (flags.slice || flags.match || rate >= LEAST_MATCHING) return;
  command.error(`at least ${percent(LEAST_MATCHING)} must match`);
}

await new Command('pictures')
  .option('--match <pattern>', 'only shaders whose path matches this regular expression')
  .option('--slice', `only one shader in ${SLICE}, always the same ones`)
  .option('--no-optimize', 'compile as with -O0')
  .option('--verbose', 'show the result of every shader')
  .action(main)
  .parseAsync();
