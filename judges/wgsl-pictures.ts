/**
 * WGSL that draws, on WebGL 2 and Vulkan. Each entry point of the corpus's `webgl` files must give GLSL that Chromium
 * compiles, or an error that names what WebGL 2 lacks. Each program is then drawn from its own text on Dawn, and the
 * same colours and depths must come from WebGL 2, from the optimized and minified WGSL on Dawn, and from SPIR-V on Vulkan.
 * All of them run on SwiftShader, so that they round alike.
 *
 * Files that draw from storage buffers are counted apart. The shaders in `wgsl-pictures/shaders` aim at one convention or
 * lowering each, and are also drawn upright, and without the optimizer.
 */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice } from '../src/shader-test/webgpu/dawn.js';
import { CompileError, compile } from './packed.js';
import { difference, isFlat, percent, STRAY_PIXELS } from './pictures/compare.js';
import { Score, useSwiftShader } from './setup.js';
import { runner } from './vulkan/runner.js';
import { Tally } from './webgl/compare.js';
import { wgslFiles } from './wgsl/real-files.js';
import { loadOnDawn, type Paint } from './wgsl-pictures/dawn-painter.js';
import { KNOWN_DIFFERENCES } from './wgsl-pictures/known-differences.js';
import { ownPrograms, type Program, type Shader, shadersIn, withPartner } from './wgsl-pictures/programs.js';
import { type Pictures, type Scene, sceneFor } from './wgsl-pictures/scene.js';
import { fitsVulkanRunner, paintOnVulkan, withRunnersTextures } from './wgsl-pictures/vulkan-painter.js';
import { loadOnWebGl, toGlsl } from './wgsl-pictures/webgl-painter.js';

/** So many scenes are compared, of the first so many seeds. The reference alone decides which: those that are not flat. */
const SCENES = 2;
const SEEDS = 12;
const LEAST_COMPILED = 0.95;
/** `--slice` takes one file of the corpus in so many, and draws our own only with the default options. */
const SLICE = 45;
const OWN = 'judges/wgsl-pictures/shaders';

const flags = new Command('wgsl-pictures')
  .option('--match <pattern>', 'only files whose path matches this regular expression')
  .option('--slice', `only one file in ${SLICE}, always the same ones`)
  .option('--verbose', 'show the result of every file')
  .parse()
  .opts<{ match?: string; slice?: boolean; verbose?: boolean }>();

interface File {
  readonly path: string;
  readonly text: string;
  readonly set: 'own' | 'webgl' | 'storage';
}

function selectFiles(): File[] {
  const real = wgslFiles()
    .filter(({ draws }) => draws)
    .filter((_, i) => !flags.slice || i % SLICE === 0)
    .map(
      ({ path, file, webgl }): File => ({ path, text: readFileSync(file, 'utf8'), set: webgl ? 'webgl' : 'storage' }),
    );
  const own = readdirSync(OWN).map((path): File => ({ path, text: readFileSync(join(OWN, path), 'utf8'), set: 'own' }));
  return [...own, ...real].filter(({ path }) => new RegExp(flags.match ?? '').test(path));
}

runner('run-draw');
useSwiftShader();
const [device, gl] = await Promise.all([openDevice(), RemoteGl.open()]);

/** Returns the error, if tepui refuses the shader for what WebGL 2 lacks. */
async function refusalOf(shader: Shader): Promise<string | undefined> {
  try {
    const { code } = toGlsl(shader);
    gl.reset();
    await gl.link({ [shader.reflection.stage]: code });
    return undefined;
  } catch (error) {
    if (error instanceof CompileError && error.message.includes('WebGL 2')) return error.diagnostics[0].message;
    throw error;
  }
}

function expectSame(way: string, reference: Pictures, pictures: Pictures): void {
  const shares = reference.map((picture, i) => difference(picture, pictures[i]));
  assert(Math.max(...shares) <= STRAY_PIXELS, `${way}: ${shares.map(percent).join(', ')} of the pixels differ`);
}

/** The depths alone show something of a vertex shader, but nothing of a fragment shader that has colours. */
const showsNothing = (pictures: Pictures): boolean =>
  (pictures.length > 1 ? pictures.slice(0, -1) : pictures).every(isFlat);

async function chooseScenes(program: Program, original: Paint): Promise<[Scene, Pictures][]> {
  const drawn: [Scene, Pictures][] = [];
  const detailed: typeof drawn = [];
  for (let seed = 0; seed < SEEDS && detailed.length < SCENES; seed++) {
    const scene = sceneFor(program, seed);
    const pictures = await original(scene);
    (showsNothing(pictures) ? drawn : detailed).push([scene, pictures]);
  }
  return [...detailed, ...drawn].slice(0, SCENES);
}

const optimized = (text: string): string => compile(text, { language: 'wgsl', minify: true }).code;

/** Throws if a picture differs. `translated` is what tepui is given, which is the same unless the check itself is tested. */
async function compare(program: Program, thorough: boolean, translated = program): Promise<'flat' | 'detailed'> {
  const original = await loadOnDawn(device, program);
  const scenes = await chooseScenes(program, original);
  const ways: [string, () => Promise<Paint>][] = [
    ['WebGL 2', () => loadOnWebGl(gl, translated)],
    ['optimized WGSL', () => loadOnDawn(device, translated, optimized)],
  ];
  if (thorough) {
    ways.push(['WebGL 2 upright', () => loadOnWebGl(gl, translated, { flipY: 'fragCoord', minify: true })]);
    ways.push(['WebGL 2 at -O0', () => loadOnWebGl(gl, translated, { optimize: false })]);
  }
  for (const [way, load] of ways) {
    const paint = await load();
    for (const [scene, reference] of scenes) expectSame(way, reference, await paint(scene));
  }
  if (fitsVulkanRunner(program)) {
    const scene = withRunnersTextures(program, scenes[0][0]);
    const reference = await original(scene);
    expectSame('Vulkan', reference, paintOnVulkan(translated, scene));
    if (!showsNothing(reference)) programs.add('detailed on Vulkan');
  }
  const verdict = showsNothing(scenes[0][1]) ? 'flat' : 'detailed';
  programs.add(verdict);
  return verdict;
}

/** An entry point is drawn with its own file's other stage. If there is none, or they show nothing, it gets a partner. */
async function drawAll(shaders: readonly Shader[], thorough: boolean): Promise<'match' | 'flat'> {
  const shown = new Set<Shader>();
  for (const program of ownPrograms(shaders))
    if ((await compare(program, thorough)) === 'detailed') shown.add(program.vertex).add(program.fragment);
  for (const shader of shaders)
    if (!shown.has(shader) && (await compare(withPartner(shader), thorough)) === 'detailed') shown.add(shader);
  return shaders.every((shader) => shown.has(shader)) ? 'match' : 'flat';
}

async function checkFile({ path, text, set }: File): Promise<void> {
  const counts = files[set];
  counts.add('files');
  const shaders = shadersIn(text);
  const refusals: (string | undefined)[] = [];
  for (const shader of shaders) refusals.push(await refusalOf(shader));
  const refusal = refusals.find(Boolean);
  counts.add(refusal ? 'refused' : 'compiled');
  if (refusal) console.log(`${path}: ${refusal}`);
  const drawable = (all: Shader[]): Shader[] => all.filter((_, i) => !refusals[i]);
  if (drawable(shaders).length === 0) return;
  const known = KNOWN_DIFFERENCES.find(({ paths }) => paths.includes(path));
  if (known)
    await assert.rejects(drawAll(drawable(shaders), false), /pixels differ/, 'take it off the known differences');
  const verdict = await drawAll(
    drawable(known ? shadersIn(known.remove(text)) : shaders),
    set === 'own' && !flags.slice,
  );
  assert(set !== 'own' || (verdict === 'match' && !refusal), refusal ?? 'its picture is flat');
  counts.add(known ? 'with a known difference' : verdict);
  if (flags.verbose) console.log(`${verdict.padEnd(6)}${path}`);
}

/** A check that cannot fail proves nothing. */
async function testTheCheck(): Promise<void> {
  const program = (color: string): Program =>
    withPartner(
      shadersIn(`@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return ${color}; }`)[0],
    );
  const [right, upsideDown] = [program('at'), program('vec4f(at.x, 32 - at.y, at.zw)')];
  await assert.rejects(compare(right, false, upsideDown), /WebGL 2: .* differ/);
  const scene = sceneFor(right, 0);
  const reference = await (await loadOnDawn(device, right))(scene);
  assert.throws(() => expectSame('Vulkan', reference, paintOnVulkan(upsideDown, scene)), /differ/);
  assert(showsNothing(await (await loadOnDawn(device, program('vec4f(0.5)')))(scene)));
}

const score = new Score();
const programs = new Tally();
const files = { own: new Tally(), webgl: new Tally(), storage: new Tally() };
await score.check('the check itself', testTheCheck);
for (const file of selectFiles()) await score.check(file.path, () => checkFile(file));
if (!flags.slice && !flags.match)
  await score.check('enough files compile', () =>
    assert(files.webgl.count('compiled') >= LEAST_COMPILED * files.webgl.count('files')),
  );
await gl.close();
device.destroy();
for (const [set, counts] of Object.entries(files)) console.log(`${set}: ${counts}`);
console.log(`programs: ${programs}`);
score.finish('wgsl-pictures');
