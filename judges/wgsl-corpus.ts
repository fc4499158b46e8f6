/**
 * WGSL to WGSL. Each real file must give WGSL that Dawn accepts, optimized, unoptimized and minified, and that naga
 * accepts if it accepts the source. Each entry point must get from Dawn the automatic layout that it gets in the source,
 * and need the same overrides. The valid modules of the conformance suite must give WGSL that Dawn accepts. Minified and
 * gzipped, the files that miniray can minify must come to at most 0.85 of its total.
 */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { CompileOptions, CompileResult, Reflection } from '../src/index.js';
import { wgslErrors as dawnErrors, openDevice } from '../test/support/dawn.js';
import { compile } from './packed.js';
import { Score, SHARED } from './setup.js';
import { automaticLayout, type Outcome, reflectedLayout } from './wgsl/pipelines.js';
import { type WgslFile, wgslFiles } from './wgsl/real-files.js';
import { isForNaga, nagaErrors } from './wgsl/validate.js';

const VARIANTS: Record<string, CompileOptions<'wgsl'>> = {
  readable: {},
  unoptimized: { optimize: false },
  minified: { minify: true },
};
const MOST_OF_MINIRAY = 0.85;
/** `--slice` runs one in so many, and no file above a size. */
const SLICE = { files: 12, bytes: 30_000, modules: 40 };
/** The value for an override that has no default. */
const ANY_VALUE = 4;

const { values: flags } = parseArgs({
  options: { slice: { type: 'boolean' }, match: { type: 'string', default: '' } },
});
const score = new Score();
const device = await openDevice(['backend=null']);
const counts = { naga: 0, entryPoints: 0, pipelines: 0 };

/** For each entry point, the outcome with every override set, and then with none. Dawn's reasons name the code's lines. */
async function pipelinesOf(code: string, entries: readonly Reflection[]): Promise<(Outcome | 'refused')[]> {
  const module = device.createShaderModule({ code });
  const outcomes: Outcome[] = [];
  for (const entry of entries) {
    const values = entry.overrides.map((one) => [one.key, one.required ? ANY_VALUE : Number(one.default)]);
    outcomes.push(await automaticLayout(device, module, entry, Object.fromEntries(values)));
    if (values.length > 0) outcomes.push(await automaticLayout(device, module, entry, {}));
  }
  return outcomes.map((outcome) => ('refused' in outcome ? 'refused' : outcome));
}

/** A sampler of depths or integers is `non-filtering` in reflection, as a layout that is written out must have it. */
async function checkReflection(source: string, entry: Reflection): Promise<void> {
  const [expected] = await pipelinesOf(source, [entry]);
  counts.entryPoints++;
  if (expected === 'refused') return;
  counts.pipelines++;
  const asText = (outcome: Outcome): string => JSON.stringify(outcome, null, 1).replaceAll('NonFiltering', 'Filtering');
  assert.equal(asText(await reflectedLayout(device, entry)), asText(expected));
}

/** What a module declares, whatever its code needs. */
function interfaceOf({ entryPoints = [] }: Reflection): string {
  const left = ['features', 'used'];
  return JSON.stringify(entryPoints, (key, value) => (left.includes(key) ? undefined : value), 1);
}

/** The warning that tepui has had to compile the module again, more carefully. */
function fallbackIn({ diagnostics }: CompileResult): string | undefined {
  return diagnostics.find(({ message }) => message.includes('output would be invalid'))?.message;
}

async function checkFile({ path, file }: WgslFile): Promise<void> {
  const source = readFileSync(file, 'utf8');
  const { reflection } = compile(source, { fileName: path, optimize: false });
  const entries = reflection.entryPoints ?? [];
  const expected = await pipelinesOf(source, entries);
  for (const entry of entries) await checkReflection(source, entry);
  const isNagas = isForNaga(source) && nagaErrors(source).length === 0;
  if (isNagas) counts.naga++;
  for (const [variant, options] of Object.entries(VARIANTS)) {
    const compiled = compile(source, { fileName: path, ...options });
    const { code } = compiled;
    assert(!fallbackIn(compiled), `${variant}: ${fallbackIn(compiled)}`);
    const errors = [...(await dawnErrors(code)), ...(isNagas ? nagaErrors(code) : [])];
    assert.deepEqual(errors, [], `${variant}: ${errors[0]}`);
    assert.deepEqual(await pipelinesOf(code, entries), expected);
    const again = compile(code, { language: 'wgsl', optimize: false }).reflection;
    assert.equal(interfaceOf(again), interfaceOf(reflection));
  }
}

function checkSizes(files: readonly WgslFile[]): void {
  let [ours, theirs] = [0, 0];
  for (const { path, file, miniray = 0 } of files) {
    // miniray drops licences, so neither side has them.
    ours += gzipSync(compile(readFileSync(file, 'utf8'), { fileName: path, minify: true, comments: 'none' }).code, {
      level: 9,
    }).length;
    theirs += miniray;
  }
  const ratio = ours / theirs;
  console.log(`${files.length} files, gzipped: tepui ${ours} bytes, miniray ${theirs}, ratio ${ratio.toFixed(3)}`);
  assert(ratio <= MOST_OF_MINIRAY, `that is more than ${MOST_OF_MINIRAY} of miniray's total`);
}

function validModules(): { name: string; code: string }[] {
  const folder = join(SHARED, 'corpus/wgsl-cts');
  return readdirSync(folder)
    .filter((name) => name.startsWith('validation-'))
    .flatMap((name) =>
      readFileSync(join(folder, name), 'utf8')
        .trim()
        .split('\n')
        .map((line, i) => ({ name: `${name}:${i + 1}`, ...(JSON.parse(line) as { code: string; valid: boolean }) })),
    )
    .filter(({ valid }) => valid);
}

await score.check('the check itself', async () => {
  const declarations = `@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
    override n: u32; @compute @workgroup_size(1) fn main()`;
  const whole = `${declarations} { _ = n; _ = textureSampleLevel(t, s, vec2f(), 0); }`;
  const entries = compile(whole).reflection.entryPoints ?? [];
  for (const lacking of ['{ _ = n; _ = t; _ = s; }', '{ _ = textureSampleLevel(t, s, vec2f(), 0); }'])
    assert.notDeepEqual(await pipelinesOf(declarations + lacking, entries), await pipelinesOf(whole, entries));
});

const matches = (name: string): boolean => new RegExp(flags.match).test(name);
const all = wgslFiles();
const files = all.filter(
  ({ path, file }, i) =>
    matches(path) && (!flags.slice || (i % SLICE.files === 0 && readFileSync(file).length <= SLICE.bytes)),
);
let validFiles = 0;
for (const file of files) validFiles += Number(await score.check(file.path, () => checkFile(file)));
console.log(`${validFiles} of ${files.length} files are right, of which naga takes ${counts.naga}`);
console.log(`Dawn makes a pipeline of ${counts.pipelines} of their ${counts.entryPoints} entry points`);
if (matches('sizes')) await score.check('sizes', () => checkSizes(all.filter(({ miniray }) => miniray)));

const modules = validModules().filter(({ name }, i) => matches(name) && (!flags.slice || i % SLICE.modules === 0));
let validModuleCount = 0;
for (const { name, code } of modules) {
  const isRight = await score.check(name, async () => {
    for (const [variant, options] of Object.entries(VARIANTS)) {
      const compiled = compile(code, { language: 'wgsl', ...options });
      const errors = await dawnErrors(compiled.code);
      assert.deepEqual(errors, [], `${variant}: ${errors[0]}`);
    }
  });
  validModuleCount += Number(isRight);
}
console.log(`${validModuleCount} of ${modules.length} valid modules of the conformance suite give valid WGSL`);
device.destroy();
score.finish('wgsl-corpus');
