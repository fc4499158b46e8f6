/**
 * Whole programs of WebGL libraries. Each must give WGSL that Dawn and naga accept, and minified GLSL ES that Chromium
 * links. Both must draw what Chromium draws from the source, with the program's own vertex shader. Dawn runs on
 * SwiftShader, as Chromium does, so that one rasterizer draws all three pictures.
 */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { type LinkedProgram, RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice, validated } from '../src/shader-test/webgpu/dawn.js';
import { compileProgram, createProgram } from './packed.js';
import { difference, percent, STRAY_PIXELS } from './pictures/compare.js';
import { type Input, inputsOf } from './programs/inputs.js';
import { KNOWN_DIFFERENCES } from './programs/known-differences.js';
import { type Setup, webGlPainter, webGpuPainter } from './programs/painters.js';
import { findScene } from './programs/search.js';
import { Score, SHARED, useSwiftShader } from './setup.js';
import { Tally } from './webgl/compare.js';
import { wgslErrors } from './wgsl/validate.js';

const FOLDER = join(SHARED, 'corpus/programs');
/** `--slice` takes one in so many. */
const SLICE = 48;
/** A draw has so many, and each vertex has values of its own. */
const [TRIANGLES, POINTS] = [16, 400];
/** Of the programs that are not flat, this share must match as they are. */
const LEAST_MATCHING = 0.97;

const flags = new Command('programs')
  .option('--match <pattern>', 'only programs whose name matches this regular expression')
  .option('--slice', `only one in ${SLICE}, always the same ones`)
  .option('--verbose', 'show the verdict on each program')
  .parse()
  .opts<{ match?: string; slice?: boolean; verbose?: boolean }>();

interface Sources {
  vertex: string;
  fragment: string;
}

type Verdict = 'matching' | 'matching in one colour' | 'flat' | `differing in ${string}`;

useSwiftShader();
const [gl, device] = await Promise.all([RemoteGl.open(), openDevice()]);

async function checkWgsl(sources: Sources): Promise<void> {
  const { vertex, fragment } = compileProgram(sources, { pointSprites: drawsPoints(sources) });
  assert.deepEqual([...(await wgslErrors(vertex.code)), ...(await wgslErrors(fragment.code))], []);
}

/** The preprocessor decides, since libraries mention the size of points in code that they leave out. */
function drawsPoints(sources: Sources): boolean {
  if (!sources.vertex.includes('gl_PointSize')) return false;
  return compileProgram(sources, { target: 'glsl-es' }).vertex.code.includes('gl_PointSize');
}

/** WebGL draws to an attachment only if the code writes to it, and PlayCanvas declares eight colours to write one. */
async function countAttachments(
  program: LinkedProgram,
  setup: Setup,
  inputs: Input[],
  declared: number,
): Promise<number> {
  const variants = new Map(inputs.map((input) => [input, 0]));
  const takes = (attachments: number): Promise<boolean> =>
    webGlPainter(gl, program, { ...setup, attachments })(variants).then(Boolean, () => false);
  let count = 1;
  while (count < declared && (await takes(count + 1))) count++;
  return count;
}

/** `translated` is what tepui is given: the same sources, except where the check itself is tested. */
async function compare(name: string, sources: Sources, translated = sources): Promise<Verdict> {
  const minified = compileProgram(translated, { target: 'glsl-es', minify: true });
  gl.reset();
  const reference = await gl.link({ ...sources });
  const ours = await gl.link({ vertex: minified.vertex.code, fragment: minified.fragment.code });
  const program = await validated(device, () => createProgram(device, translated, { flipY: 'position' }));
  const stages = [program.vertex.reflection, program.fragment.reflection];
  const isPoints = drawsPoints(translated);
  const setup: Setup = {
    attachments: 1,
    vertices: isPoints ? POINTS : 3 * TRIANGLES,
    drawsPoints: isPoints,
    testsDepth: minified.fragment.code.includes('gl_FragDepth'),
    blocks: reference.blocks,
  };
  const inputs = inputsOf(reference, stages, setup.vertices);
  setup.attachments = await countAttachments(reference, setup, inputs, stages[1].outputs.length);
  const scene = await findScene(webGlPainter(gl, reference, setup), inputs, name);
  const painters = { WGSL: webGpuPainter(device, program, setup), 'GLSL ES': webGlPainter(gl, ours, setup) };
  const differences: string[] = [];
  for (const [language, paint] of Object.entries(painters)) {
    const share = difference(scene.picture, await paint(scene.variants));
    if (share > STRAY_PIXELS) differences.push(`${percent(share)} of the pixels from ${language}`);
  }
  if (differences.length > 0) return `differing in ${differences.join(' and ')}`;
  return scene.isFlat ? 'flat' : scene.colors > 1 ? 'matching' : 'matching in one colour';
}

async function checkProgram(name: string): Promise<string> {
  const [vertex, fragment] = ['vert', 'frag'].map((stage) => readFileSync(join(FOLDER, `${name}.${stage}`), 'utf8'));
  await checkWgsl({ vertex, fragment });
  const known = KNOWN_DIFFERENCES.get(name);
  const verdict = await compare(name, { vertex, fragment }).catch((error: Error) => {
    if (!known?.refusal?.test(error.message)) throw error;
    return 'refused by the device';
  });
  if (verdict === 'flat' || verdict.startsWith('matching')) {
    assert(!known, 'it is listed as differing, and does not');
    return verdict;
  }
  assert(known, `its picture is ${verdict}`);
  const edited = { vertex: known.vertex?.(vertex) ?? vertex, fragment: known.fragment?.(fragment) ?? fragment };
  assert.match(await compare(name, edited), /^matching/);
  console.log(`${name} differs: ${known.cause}`);
  return 'matching once edited';
}

/** A check that cannot fail proves nothing. */
async function testTheCheck(): Promise<void> {
  const program = (position: string): Sources => ({
    vertex: `attribute vec2 position; varying vec2 uv; void main() { uv = position; gl_Position = vec4(${position}, 0, 1); }`,
    fragment: 'varying highp vec2 uv; uniform sampler2D map; void main() { gl_FragColor = texture2D(map, uv); }',
  });
  assert.match(await compare('', program('position'), program('position * 1.01')), /from WGSL and .* from GLSL ES/);
}

const names = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.vert'))
  .map((path) => path.slice(0, -'.vert'.length))
  .sort()
  .filter((name, i) => new RegExp(flags.match ?? '').test(name) && (!flags.slice || i % SLICE === SLICE - 1));
const [score, counts] = [new Score(), new Tally()];
await score.check('the check itself', testTheCheck);
for (const name of names) {
  await score.check(name, async () => {
    const verdict = await checkProgram(name);
    if (flags.verbose || verdict === 'flat') console.log(`${name}: ${verdict}`);
    counts.add(verdict);
  });
}
await gl.close();
const share =
  (counts.count('matching') + counts.count('matching in one colour')) / (names.length - counts.count('flat'));
console.log(`${names.length} programs: ${counts}; ${percent(share)} of those that are not flat match`);
if (!flags.slice && !flags.match) await score.check('the share that matches', () => assert(share >= LEAST_MATCHING));
score.finish('programs');
