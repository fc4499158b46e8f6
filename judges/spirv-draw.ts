/**
 * The SPIR-V that tepui writes for the stages that draw, run on lavapipe. Each program is drawn from the modules that
 * glslang, DXC or Slang made and from tepui's, with the same inputs, and the pictures must match. tepui's come from those
 * modules, and for our own programs from GLSL too. `--slice` takes one real program in twelve.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { CompileOptions, Stage } from '../src/index.js';
import { Spv } from '../src/spirv/enums.generated.js';
import { ownShaders } from '../test/front/spirv/originals.js';
import { compile } from './packed.js';
import { difference, isFlat } from './pictures/compare.js';
import { corpus, Score } from './setup.js';
import { glslang, readWords } from './vulkan/glslang.js';
import { DRAWING_STAGES, drawOnVulkan, type Modules, type Scene, sceneFor, Undrawable } from './vulkan/run-draw.js';

/** Rounding moves a pixel on an edge to its other side. */
const STRAY_PIXELS = 0.005;
const SLICE = 12;
const WAYS: Record<string, CompileOptions<never>> = { '-O': {}, '-O0': { optimize: false, vulkan: '1.3' } };

interface Shader {
  readonly stage: Stage;
  readonly module: Uint32Array;
  readonly text?: string;
}

/** The files that differ only in their stage's extension, where they make a whole program. */
function programsOf<File extends { file: string; stage: Stage }>(files: File[]): [string, File[]][] {
  const programs = new Map<string, File[]>();
  for (const file of DRAWING_STAGES.flatMap((stage) => files.filter((one) => one.stage === stage))) {
    const name = file.file.replace(/^.*corpus\/|\.\w+(\.spv)?$/g, '');
    programs.set(name, [...(programs.get(name) ?? []), file]);
  }
  const isWhole = (stages: File[]): boolean =>
    /^vertex,(tess_control,tess_evaluation,)?(geometry,)?fragment$/.test(stages.map(({ stage }) => stage).join());
  return [...programs].filter(([, stages]) => isWhole(stages));
}

const modulesOf = (shaders: Shader[], build: (shader: Shader) => Uint32Array): Modules =>
  Object.fromEntries(shaders.map((shader) => [shader.stage, build(shader)]));

/** The modules that must draw what `shaders` do, by the way that they were made. */
function rewritings(shaders: Shader[]): [string, Modules][] {
  const sources = shaders[0].text ? (['module', 'text'] as const) : (['module'] as const);
  return sources.flatMap((source) =>
    Object.entries(WAYS).map(([way, options]): [string, Modules] => [
      `from its ${source} ${way}`,
      modulesOf(
        shaders,
        (shader) =>
          compile(shader[source] as Uint32Array | string, { ...options, stage: shader.stage, target: 'spirv' }).code,
      ),
    ]),
  );
}

function expectSame(reference: Float32Array[], pictures: Float32Array[] | Error): void {
  if (pictures instanceof Error) throw pictures;
  const worst = Math.max(...reference.map((picture, i) => difference(picture, pictures[i])));
  assert(worst <= STRAY_PIXELS, `${(100 * worst).toFixed(1)}% of the pixels differ`);
}

const score = new Score();
const counts = { drawn: 0, flat: 0, undrawable: 0 };
const tests: { name: string; scene: Scene; original: Modules; rewritten: [string, Modules][] }[] = [];

async function prepare(name: string, shaders: Shader[]): Promise<void> {
  try {
    const scene = sceneFor(
      shaders.map(({ module }) => compile(module, { target: 'spirv', optimize: false }).reflection),
    );
    tests.push({ name, scene, original: modulesOf(shaders, ({ module }) => module), rewritten: rewritings(shaders) });
  } catch (error) {
    if (error instanceof Undrawable) counts.undrawable++;
    else await score.check(name, () => assert.ifError(error));
  }
}

const own = programsOf(ownShaders(['judges/vulkan/programs']));
for (const [name, files] of own)
  await prepare(
    name,
    files.map(({ file, stage }) => ({ stage, module: glslang(file), text: readFileSync(file, 'utf8') })),
  );
const real = programsOf(corpus('spirv').filter(({ web, stage }) => web || /^(geometry|tess_)/.test(stage)));
for (const [name, files] of real.filter((_, i) => !process.argv.includes('--slice') || i % SLICE === 0))
  await prepare(
    name,
    files.map(({ file, stage }) => ({ stage, module: readWords(file) })),
  );

const pictures = drawOnVulkan(
  tests.flatMap(({ scene, original, rewritten }) =>
    [original, ...rewritten.map(([, modules]) => modules)].map((modules) => [modules, scene] as const),
  ),
);
for (const [i, { name, rewritten }] of tests.entries()) {
  const [reference, ...others] = pictures.splice(0, 1 + rewritten.length);
  await score.check(`${name} as it was`, () => {
    if (reference instanceof Error) throw reference;
    const flat = reference.slice(0, -1).every(isFlat);
    assert(!flat || i >= own.length, 'its picture is flat');
    counts[flat ? 'flat' : 'drawn']++;
  });
  if (reference instanceof Error) continue;
  for (const [j, [way]] of rewritten.entries())
    await score.check(`${name} ${way}`, () => expectSame(reference, others[j]));
}

await score.check('the check itself', () => {
  const [{ scene, original }] = tests;
  const addition = (5 << 16) | Spv.FAdd;
  const fragment = original.fragment?.map((word) => (word === addition ? (5 << 16) | Spv.FSub : word));
  const [reference, spoilt] = drawOnVulkan([
    [original, scene],
    [{ ...original, fragment }, scene],
  ]);
  assert.throws(() => expectSame(reference as Float32Array[], spoilt), /of the pixels differ/);
});
console.log(`${counts.drawn} programs drawn, ${counts.flat} flat, ${counts.undrawable} that need other resources`);
score.finish('spirv-draw');
