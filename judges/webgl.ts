/**
 * The GLSL ES back end, judged by Chromium. Every `web` shader of the corpus that draws must give GLSL that Chromium
 * compiles, or, unless it is ES, an error that names what WebGL 2 lacks. An ES shader must draw there what its own source
 * draws, with each stage compiled apart. Random programs must compute what the interpreter does.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { CompileError, type CompileOptions, compile, compileProgram } from '../src/index.js';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { checkEachPass } from '../test/support/run-ir.js';
import { difference, isFlat, STRAY_PIXELS } from './pictures/compare.js';
import { sceneFor, vertexShaderFor } from './pictures/scene.js';
import { type CorpusFile, corpus, Score } from './setup.js';
import { checkExample } from './webgl/example.js';
import { describeUniform, paint } from './webgl/painter.js';
import { checkRandomProgram } from './webgl/random-programs.js';
import { asVersion300, fragmentShaderFor } from './webgl/sources.js';

/** So many scenes that are not flat are compared, of the first so many seeds. */
const SCENES = 2;
const SEEDS = 10;
const RANDOM_PROGRAMS = 100;
/** `--slice` takes one in so many. */
const SLICE = 8;

/** The shaders that differ for a cause of their own, with an edit that takes it out. The edited shader must match. */
const EDITS = new Map<string, readonly [RegExp, string]>([
  // Its hash magnifies the last bit of a sine's argument.
  ['real/shaderbox/planet.frag', [/753\.5453123/, '0.7535']],
]);

type Stage = 'vertex' | 'fragment';

interface Flags {
  match?: string;
  slice?: boolean;
  optimize: boolean;
  verbose?: boolean;
}

const flags = new Command('webgl')
  .option('--match <text>', "only shaders whose path contains this; or 'program' or 'random'")
  .option('--slice', `only one in ${SLICE}, always the same ones`)
  .option('--no-optimize', 'compile as with -O0')
  .option('--verbose', 'show what is refused or flat')
  .parse()
  .opts<Flags>();

const options: CompileOptions<'glsl-es'> = { target: 'glsl-es', optimize: flags.optimize, afterPass: checkEachPass };
const counts = {
  compiled: 0,
  refused: 0,
  linked: 0,
  matching: 0,
  'matching once edited': 0,
  flat: 0,
  'scenes matching only without mipmaps': 0,
  random: 0,
};
const gl = await RemoteGl.open();

/** `translated` is what tepui is given: the same source, except where the check itself is tested. */
async function compare(
  seed: string,
  stage: Stage,
  source: string,
  translated = source,
): Promise<'match' | 'flat' | 'differ'> {
  const { inputs, outputs } = compile(source, { ...options, stage }).reflection;
  const [vertex, fragment] =
    stage === 'vertex' ? [source, fragmentShaderFor(source, outputs)] : [vertexShaderFor(source, inputs), source];
  const attachments = 1 + Math.max(0, ...(fragment.match(/(?<=gl_FragData\[)\d/g) ?? []).map(Number));
  const upgrades = !/#version 3/.test(source) && /#\s*extension/.test(source);
  const original = (text: string, of: Stage): string => (upgrades ? asVersion300(text, of, attachments) : text);
  const ours = (text: string, of: Stage): string =>
    compile(of === stage ? translated : text, { ...options, stage: of }).code;
  gl.reset();
  const reference = await gl.link({ vertex: original(vertex, 'vertex'), fragment: original(fragment, 'fragment') });
  const program = await gl.link({ vertex: ours(vertex, 'vertex'), fragment: ours(fragment, 'fragment') });
  let detailed = 0;
  for (let i = 0; i < SEEDS && detailed < SCENES; i++) {
    const scene = sceneFor(reference.uniforms.map(describeUniform), `${seed} ${i}`);
    const expected = await paint(gl, reference, scene, attachments);
    if (!isFlat(expected)) detailed++;
    else if (i > 0) continue;
    if (difference(expected, await paint(gl, program, scene, attachments)) <= STRAY_PIXELS) continue;
    // A lookup in divergent control flow has no defined level, and SwiftShader's changes from run to run.
    const plain = { ...scene, textures: new Map([...scene.textures].map(([name, [first]]) => [name, [first]])) };
    const again = await paint(gl, reference, plain, attachments);
    if (difference(again, await paint(gl, program, plain, attachments)) > STRAY_PIXELS) return 'differ';
    counts['scenes matching only without mipmaps']++;
  }
  return detailed > 0 ? 'match' : 'flat';
}

function read({ file, language }: CorpusFile): string | Uint8Array {
  return language === 'glsl' ? readFileSync(file, 'utf8') : readFileSync(file);
}

async function checkShader(shader: CorpusFile): Promise<void> {
  const { path, dialect, stage } = shader;
  const source = read(shader);
  try {
    const { code } = compile(source, { ...options, stage, fileName: path });
    gl.reset();
    await gl.link({ [stage]: code });
    counts.compiled++;
  } catch (error) {
    if (dialect === 'es' || !(error instanceof CompileError) || !error.message.includes('WebGL 2')) throw error;
    if (flags.verbose) console.log(error.message.split('\n')[0]);
    counts.refused++;
  }
  if (dialect !== 'es') return;
  let verdict = await compare(path, stage as Stage, source as string);
  const known = verdict === 'differ' && EDITS.get(path);
  if (known) verdict = await compare(path, stage as Stage, (source as string).replace(...known));
  assert.notEqual(verdict, 'differ', 'its picture differs');
  if (verdict === 'flat' && flags.verbose) console.log(`${path}: its picture is flat`);
  counts[verdict === 'flat' ? verdict : known ? 'matching once edited' : 'matching']++;
}

/** What tepui links, Chromium must. */
async function checkProgram(vertex: CorpusFile, fragment: CorpusFile): Promise<void> {
  try {
    const program = compileProgram({ vertex: read(vertex), fragment: read(fragment) }, options);
    gl.reset();
    await gl.link({ vertex: program.vertex.code, fragment: program.fragment.code });
    counts.linked++;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    if (flags.verbose) console.log(`program ${vertex.path}: ${error.message.split('\n')[0]}`);
  }
}

const score = new Score();
const isChosen = (name: string, i: number): boolean =>
  name.includes(flags.match ?? '') && (!flags.slice || i % SLICE === 0);

await score.check('the check itself', async () => {
  const shader = (color: string): string =>
    `#version 100\nprecision highp float; varying vec2 uv; uniform sampler2D map; void main() { gl_FragColor = ${color}; }`;
  const texel = 'texture2D(map, uv)';
  assert.equal(await compare('', 'fragment', shader(texel)), 'match');
  assert.equal(await compare('', 'fragment', shader(texel), shader(`${texel} * 1.02`)), 'differ');
});
await score.check('examples/hash64.frag', () => checkExample(gl));
const shaders = [...corpus('glsl'), ...corpus('spirv')].filter(({ web, stage }) => web && stage !== 'compute');
for (const shader of shaders.filter(({ path }, i) => isChosen(path, i)))
  await score.check(shader.path, () => checkShader(shader));
for (const [i, shader] of shaders.filter(({ stage }) => stage === 'vertex').entries()) {
  const partner = shaders.find(({ path }) => path !== shader.path && path === shader.path.replace('.vert', '.frag'));
  if (partner && isChosen(`program ${shader.path}`, i))
    await score.check(`program ${shader.path}`, () => checkProgram(shader, partner));
}
for (let seed = 0; seed < RANDOM_PROGRAMS; seed++) {
  if (!isChosen('random', seed)) continue;
  if (await score.check(`random program ${seed}`, () => checkRandomProgram(gl, seed, { optimize: flags.optimize })))
    counts.random++;
}
await gl.close();
console.log(
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', '),
);
score.finish('webgl');
