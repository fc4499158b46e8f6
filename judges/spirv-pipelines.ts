/**
 * Ray queries, a ray tracing pipeline and a mesh pipeline, run on lavapipe. Each runs from glslang's unoptimized modules
 * and from tepui's, which come from the GLSL and from those modules, and the results must be equal. `--slice` leaves out
 * tepui's unoptimized builds.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { CompileOptions, Stage } from '../src/index.js';
import { Spv } from '../src/spirv/enums.generated.js';
import { compile } from './packed.js';
import { Score } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { encodeLists, runJobs } from './vulkan/runner.js';
import { validateSpirv } from './vulkan/spirv-val.js';

/** The pipelines and their stages, in the orders that `run-pipeline.c` gives. */
const PIPELINES: Record<string, Stage>[] = [
  { 'query.comp': 'compute' },
  {
    'trace.rgen': 'ray_generation',
    'trace.rmiss': 'miss',
    'trace.rchit': 'closest_hit',
    'trace.rahit': 'any_hit',
    'trace.rint': 'intersection',
    'trace.rcall': 'callable',
  },
  { 'meshes.task': 'task', 'meshes.mesh': 'mesh', 'meshes.frag': 'fragment' },
];
const OUTPUT_WORDS = 32 * 32 * 16;
/** The optimizer may round a sum otherwise. */
const TOLERANCE = 1e-5;
/** A result with fewer distinct numbers than this has missed its scene. */
const LEAST_VARIETY = 200;
const isSlice = process.argv.includes('--slice');
const WAYS: Record<string, CompileOptions<never>> = isSlice
  ? { '-O': {} }
  : { '-O': {}, '-O0': { optimize: false, vulkan: '1.3' } };

function run(kind: number, builds: readonly Uint32Array[][]): (Float32Array | Error)[] {
  const jobs = builds.map((modules) => ({ input: encodeLists([[kind], ...modules]), outputWords: OUTPUT_WORDS }));
  return runJobs('run-pipeline', jobs).map((words) =>
    words instanceof Error ? words : new Float32Array(words.buffer),
  );
}

function expectSame(reference: Float32Array, result: Float32Array | Error): void {
  if (result instanceof Error) throw result;
  const at = reference.findIndex((x, i) => !(Math.abs(x - result[i]) <= TOLERANCE * Math.max(1, Math.abs(x))));
  assert(at < 0, `number ${at} is ${result[at]}, not ${reference[at]}`);
}

/** Turns a module's additions of floats into subtractions, or if it has none, its last addition of integers. */
function spoil(module: Uint32Array): Uint32Array {
  const head = (opcode: Spv): number => (5 << 16) | opcode;
  if (!module.includes(head(Spv.FAdd))) return module.with(module.lastIndexOf(head(Spv.IAdd)), head(Spv.ISub));
  return module.map((word) => (word === head(Spv.FAdd) ? head(Spv.FSub) : word));
}

const score = new Score();
for (const [kind, pipeline] of PIPELINES.entries()) {
  const shaders = Object.entries(pipeline).map(([name, stage]) => {
    const file = `judges/vulkan/pipelines/${name}`;
    return { name, stage, module: glslang(file, '1.2'), text: readFileSync(file, 'utf8') };
  });
  const title = shaders[0].name.replace(/\..*/, '');
  const original = shaders.map(({ module }) => module);
  const [reference] = run(kind, [original]);
  if (reference instanceof Error) throw reference;
  await score.check(`${title} as it was`, () => assert(new Set(reference).size >= LEAST_VARIETY, 'its result is flat'));
  for (const source of ['text', 'module'] as const) {
    for (const [way, options] of Object.entries(WAYS)) {
      await score.check(`${title} from its ${source} ${way}`, () => {
        const built = new Map(
          shaders.map((shader) => [
            shader.name,
            compile(shader[source], { ...options, stage: shader.stage, target: 'spirv' }).code,
          ]),
        );
        assert.deepEqual(validateSpirv(built, options.vulkan ?? '1.1spv1.4'), new Map());
        expectSame(reference, run(kind, [[...built.values()]])[0]);
      });
    }
  }
  // Each stage must show in the result, or a fault in it would go unseen.
  for (const [i, { name }] of isSlice ? [] : shaders.entries()) {
    await score.check(`the check of ${name}`, () => {
      const [spoilt] = run(kind, [original.with(i, spoil(original[i]))]);
      assert.throws(() => expectSame(reference, spoilt), /^AssertionError.*number/);
    });
  }
}
score.finish('spirv-pipelines');
