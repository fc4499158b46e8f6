/**
 * The GLSL ES back end, judged by Chromium. Every `web` shader of the corpus that draws must give GLSL that Chromium
 * compiles, or, unless it is ES, an error that names what WebGL 2 lacks. An ES shader must draw there what its own source
 * draws, with each stage compiled apart. Random programs must compute what the interpreter does. Chromium must take long
 * shaders, and the deepest that tepui lets through.
 */
import assert from 'node:assert/strict';
import { Command } from 'commander';
import type { CompileOptions } from '../src/index.js';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { DEEP, LONG, largestAccepted } from '../test/support/long-shaders.js';
import { compileChecked, compileProgramChecked } from './checked.js';
import { CompileError, compile } from './packed.js';
import { type CorpusFile, corpus, Score } from './setup.js';
import { sourceOf } from './sizes.js';
import { checkPicture, Tally, testTheCheck } from './webgl/compare.js';
import { checkExample } from './webgl/example.js';
import { checkExtensions } from './webgl/extensions.js';
import { checkRandomProgram } from './webgl/random-programs.js';

const RANDOM_PROGRAMS = 100;
/** `--slice` takes one in so many. */
const SLICE = 8;
/** Of the long shaders. Chromium takes no expression or nest that is deeper than 256. */
const LENGTH = 500;
/** These vertex shaders feed a tessellation stage, and not the fragment shader of their name. */
const TESSELLATED = /displacement-base|terraintessellation-terrain/;

interface Flags {
  match?: string;
  slice?: boolean;
  optimize: boolean;
  verbose?: boolean;
}

const flags = new Command('webgl')
  .option('--match <text>', "only shaders whose path contains this; or 'program', 'random', 'limit' or 'extension'")
  .option('--slice', `only one in ${SLICE}, always the same ones`)
  .option('--no-optimize', 'compile as with -O0')
  .option('--verbose', 'show what is refused or flat')
  .parse()
  .opts<Flags>();

const options: CompileOptions<'glsl-es'> = { target: 'glsl-es', optimize: flags.optimize };
const counts = new Tally();
const gl = await RemoteGl.open();

function namesWhatIsLacking(error: unknown): error is Error {
  return error instanceof CompileError && error.message.includes('WebGL 2');
}

async function checkShader(shader: CorpusFile): Promise<void> {
  const { path, dialect, stage } = shader;
  const source = sourceOf(shader);
  try {
    const { code } = compileChecked(source, { ...options, stage, fileName: path });
    gl.reset();
    await gl.link({ [stage]: code });
    counts.add('compiled');
  } catch (error) {
    if (dialect === 'es' || !namesWhatIsLacking(error)) throw error;
    if (flags.verbose) console.log(error.message.split('\n')[0]);
    counts.add('refused');
  }
  if (dialect !== 'es') return;
  const verdict = await checkPicture(gl, options, shader);
  if (verdict === 'flat' && flags.verbose) console.log(`${path}: its picture is flat`);
  counts.add(verdict);
}

/** What tepui links, Chromium must. tepui may refuse a program only for what WebGL 2 lacks. */
async function checkProgram(vertex: CorpusFile, fragment: CorpusFile): Promise<void> {
  try {
    const program = compileProgramChecked({ vertex: sourceOf(vertex), fragment: sourceOf(fragment) }, options);
    gl.reset();
    await gl.link({ vertex: program.vertex.code, fragment: program.fragment.code });
    counts.add('linked');
  } catch (error) {
    if (!namesWhatIsLacking(error)) throw error;
    if (flags.verbose) console.log(`program ${vertex.path}: ${error.message.split('\n')[0]}`);
  }
}

const compileAlone = (source: string): string =>
  compile(source, { target: 'glsl-es', stage: 'fragment', optimize: flags.optimize }).code;

async function checkLimit(name: string): Promise<void> {
  const deepest = name in DEEP ? largestAccepted(DEEP[name], compileAlone) : undefined;
  if (deepest) assert.match(deepest.refusal, /WebGL 2 takes|nest/);
  if (deepest && flags.verbose) console.log(`${name}: up to ${deepest.n}`);
  gl.reset();
  await gl.link({ fragment: deepest?.code ?? compileAlone(LONG[name](LENGTH)) });
}

const score = new Score();
const isChosen = (name: string, i: number): boolean =>
  name.includes(flags.match ?? '') && (!flags.slice || i % SLICE === 0);

await score.check('the check itself', () => testTheCheck(gl, options));
await score.check('examples/hash64.frag', () => checkExample(gl));
if ('extension'.includes(flags.match ?? '')) await checkExtensions(score);
const shaders = [...corpus('glsl'), ...corpus('spirv')].filter(({ web, stage }) => web && stage !== 'compute');
for (const shader of shaders.filter(({ path }, i) => isChosen(path, i)))
  await score.check(shader.path, () => checkShader(shader));
for (const [i, shader] of shaders.filter(({ stage }) => stage === 'vertex').entries()) {
  const partner = shaders.find(({ path }) => path !== shader.path && path === shader.path.replace('.vert', '.frag'));
  if (partner && !TESSELLATED.test(shader.path) && isChosen(`program ${shader.path}`, i))
    await score.check(`program ${shader.path}`, () => checkProgram(shader, partner));
}
for (let seed = 0; seed < RANDOM_PROGRAMS; seed++) {
  if (!isChosen('random', seed)) continue;
  if (await score.check(`random program ${seed}`, () => checkRandomProgram(gl, seed, { optimize: flags.optimize })))
    counts.add('random');
}
for (const [i, name] of Object.keys({ ...LONG, ...DEEP }).entries())
  if (isChosen('limit', i)) await score.check(`the limit of ${name}`, () => checkLimit(name));
await gl.close();
console.log(`${counts}`);
score.finish('webgl');
