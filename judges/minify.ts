/**
 * Minified code. The ES corpus as GLSL must be no larger, gzipped file by file, than spglsl makes it, and must draw in
 * Chromium what its source draws. Every `web` shader must give WGSL that Dawn and naga accept, with the reflection and the
 * picture of the readable WGSL. Random programs must compute in both languages what the interpreter does.
 * Those are IR, so that check looks inside and uses src/.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { legalize } from '../src/driver/legalize.js';
import { createContext } from '../src/driver/options.js';
import { codeTargetFor } from '../src/driver/targets.js';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice } from '../test/support/dawn.js';
import { randomInput, randomProgram, WORDS } from '../test/support/random-program.js';
import { interpret } from '../test/support/run-ir.js';
import { compile, compileProgram } from './packed.js';
import { difference, isFlat, STRAY_PIXELS } from './pictures/compare.js';
import { openGl } from './pictures/gl.js';
import { OpenGlPainter } from './pictures/opengl-painter.js';
import { attachmentsOf, sceneFor, vertexShaderFor } from './pictures/scene.js';
import { loadOnWebGpu } from './pictures/webgpu-painter.js';
import { type CorpusFile, corpus, Score, useLavapipe } from './setup.js';
import { sourceOf } from './sizes.js';
import { checkPicture, Tally, testTheCheck } from './webgl/compare.js';
import { checkRandomProgram } from './webgl/random-programs.js';
import { runCompute, wgslErrors } from './wgsl/validate.js';

const RANDOM_PROGRAMS = 64;
/** A picture is looked for in so many scenes. */
const SEEDS = 10;
/** `--slice` runs one in so many. A total of sizes needs more of them. */
const SLICE = 16;
const SIZES_SLICE = 4;

const { values: flags } = parseArgs({
  options: { slice: { type: 'boolean' }, match: { type: 'string', default: '' } },
});
const score = new Score();
const counts = new Tally();

/** Checks the items that the flags choose, and counts the outcomes. */
async function checkEach<Item extends CorpusFile | number>(
  title: string,
  items: readonly Item[],
  check: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (const [i, item] of items.entries()) {
    const name = `${title} ${typeof item === 'number' ? item : item.path}`;
    if (!new RegExp(flags.match).test(name) || (flags.slice && i % SLICE !== 0)) continue;
    await score.check(name, async () => counts.add(`${title} ${(await check(item)) ?? 'right'}`));
  }
}

async function checkSizes(shaders: readonly CorpusFile[]): Promise<void> {
  const { spglslAngleCompile } = createRequire(resolve('judges/package.json'))('spglsl');
  const pairs: [ours: string, theirs: string][] = [];
  for (const { path, file, stage } of shaders) {
    const source = readFileSync(file, 'utf8');
    const settings = {
      mainFilePath: path,
      mainSourceCode: source,
      compileMode: 'Optimize',
      minify: true,
      mangle: true,
    };
    const { valid, output } = await spglslAngleCompile(settings);
    // spglsl drops licences, so neither side has them.
    if (valid) pairs.push([compile(source, { stage, target: 'glsl-es', minify: true, comments: 'none' }).code, output]);
  }
  const totals = (size: (code: string) => number): number[] =>
    [0, 1].map((side) => pairs.reduce((sum, pair) => sum + size(pair[side]), 0));
  const [ours, theirs] = totals((code) => gzipSync(code, { level: 9 }).length);
  const plain = totals((code) => code.length).join(' and ');
  console.log(`${pairs.length} shaders: tepui ${ours} bytes gzipped, spglsl ${theirs}; before gzip ${plain}`);
  assert(pairs.length > 0 && ours <= theirs, 'spglsl makes them smaller');
}

async function checkValidWgsl(shader: CorpusFile): Promise<string> {
  for (const optimize of [true, false]) {
    const [readable, minified] = [false, true].map((minify) =>
      compile(sourceOf(shader), { stage: shader.stage, optimize, minify }),
    );
    assert.deepEqual(await wgslErrors(minified.code), []);
    assert.deepEqual(minified.reflection, readable.reflection);
  }
  return 'valid';
}

/** `tepui/webgpu` does not minify, so the device swaps each module that it is given for the minified one. */
async function checkWgslPicture({ path, file }: CorpusFile): Promise<string> {
  const fragment = readFileSync(file, 'utf8');
  const sources = {
    vertex: vertexShaderFor(fragment, compile(fragment, { stage: 'fragment' }).reflection.inputs),
    fragment,
  };
  const attachments = attachmentsOf(fragment);
  const minified = compileProgram(sources, { flipY: 'position', depthRange: 'minus-one-to-one', minify: true });
  const drawReadable = await loadOnWebGpu(device, sources, attachments, {});
  const { createShaderModule } = device;
  device.createShaderModule = ({ code }) =>
    createShaderModule.call(device, { code: minified[code.includes('@vertex') ? 'vertex' : 'fragment'].code });
  const drawMinified = await loadOnWebGpu(device, sources, attachments, {}).finally(() =>
    Reflect.deleteProperty(device, 'createShaderModule'),
  );
  const uniforms = painter.load(sources.vertex, fragment);
  for (let i = 0; i < SEEDS; i++) {
    const scene = sceneFor(uniforms, `${path} ${i}`);
    const expected = await drawReadable(scene);
    assert(difference(expected, await drawMinified(scene)) <= STRAY_PIXELS, 'its picture differs');
    if (!isFlat(expected)) return 'matching';
  }
  return 'flat';
}

async function checkRandomWgsl(seed: number): Promise<void> {
  const options = { minify: true, optimize: seed % 3 !== 1 };
  const backend = codeTargetFor({ ...options, target: 'wgsl' });
  const [module, context] = [randomProgram(seed), createContext(options, backend)];
  legalize([module], context);
  const [, output] = await runCompute(device, backend.emit(module, context).code, [
    randomInput(seed),
    new Uint32Array(WORDS),
  ]);
  assert.deepEqual([...output], interpret(randomProgram(seed), randomInput(seed)));
}

const web = [...corpus('glsl'), ...corpus('spirv')].filter((shader) => shader.web);
const es = corpus('glsl').filter(({ dialect }) => dialect === 'es');
const drawn = web.filter(
  ({ language, dialect, stage }) => language === 'glsl' && dialect !== 'vulkan' && stage === 'fragment',
);
const seeds = [...Array(RANDOM_PROGRAMS).keys()];
await score.check('sizes', () => checkSizes(es.filter((_, i) => !flags.slice || i % SIZES_SLICE === 0)));

const gl = await RemoteGl.open();
const glsl = { target: 'glsl-es', minify: true } as const;
await score.check('the check itself', () => testTheCheck(gl, glsl));
await checkEach(
  'GLSL pictures',
  es.filter((shader) => shader.web),
  (shader) => checkPicture(gl, glsl, shader),
);
await checkEach('GLSL random', seeds, (seed) =>
  checkRandomProgram(gl, seed, { minify: true, optimize: seed % 3 !== 1 }),
);
await gl.close();

useLavapipe();
const device = await openDevice();
const painter = new OpenGlPainter(openGl());
await checkEach('WGSL', web, checkValidWgsl);
await checkEach('WGSL pictures', drawn, checkWgslPicture);
await checkEach('WGSL random', seeds, checkRandomWgsl);
device.destroy();
console.log(`${counts}`);
score.finish('minify');
