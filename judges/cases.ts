/**
 * The cases in ../shared/cases, on the packed package: what must compile is valid on Dawn, and what computes gives its
 * words on Dawn and on the CPU. One more check of each looks inside, so it uses src/: the IR is valid after every pass.
 */
import assert from 'node:assert/strict';
import * as cpuFromSource from '../src/cpu/index.js';
import type { CompileOptions } from '../src/index.js';
import * as fromSource from '../src/index.js';
import { openDevice } from '../test/support/dawn.js';
import { checkEachPass } from '../test/support/run-ir.js';
import { CompileError, compile, loadShader } from './packed.js';
import { type Case, cases, Score, useLavapipe } from './setup.js';
import { runCompute, wgslErrors } from './wgsl/validate.js';

const ENGINES = ['interpreter', 'simd'] as const;

useLavapipe();
const device = await openDevice();

async function checkCompiles({ text, header }: Case, options: CompileOptions): Promise<void> {
  const line = /error at line (\d+)/.exec(header.get('expect') as string)?.[1];
  if (line) {
    const isThere = (error: unknown) => error instanceof CompileError && error.diagnostics[0].line === Number(line);
    assert.throws(() => compile(text, options), isThere);
    return;
  }
  const { code, reflection } = compile(text, options);
  assert.deepEqual(await wgslErrors(code), []);
  const members = reflection.bindings.flatMap((binding) => ('members' in binding ? binding.members : []));
  if (header.has('offsets'))
    assert.equal(members.map(({ name, offset }) => `${name}=${offset}`).join(' '), header.get('offsets'));
}

async function checkPasses({ text, input, output }: Case, settings: CompileOptions): Promise<void> {
  const options = { ...settings, afterPass: checkEachPass };
  fromSource.compile(text, options);
  if (!input || !output) return;
  for (const engine of ENGINES) {
    const buffers = { 0: input.slice(), 1: new Uint32Array(output.length) };
    await cpuFromSource.loadShader(text, { ...options, engine }).dispatch([1, 1, 1], { buffers });
  }
}

const VARIANTS: [flag: string, options: Pick<CompileOptions, 'optimize' | 'lower'>][] = [
  ['', {}],
  [' -O0', { optimize: false }],
  [' --lower all', { lower: 'all' }],
  [' -O0 --lower all', { optimize: false, lower: 'all' }],
];

const score = new Score();
for (const tested of cases()) {
  const { name, text, stage, input, output } = tested;
  for (const [flag, variant] of VARIANTS) {
    const options = { ...variant, stage, fileName: name };
    const title = name + flag;
    if (!tested.header.get('expect')?.startsWith('error'))
      await score.check(`${title} after each pass`, () => checkPasses(tested, options));
    if (!input || !output) {
      await score.check(title, () => checkCompiles(tested, options));
      continue;
    }
    for (const engine of ENGINES) {
      await score.check(`${title} on ${engine}`, async () => {
        const actual = new Uint32Array(output.length);
        await loadShader(text, { ...options, engine }).dispatch([1, 1, 1], {
          buffers: { 0: input.slice(), 1: actual },
        });
        assert.deepEqual(actual, output);
      });
    }
    await score.check(`${title} on Dawn`, async () => {
      assert.deepEqual(
        (await runCompute(device, compile(text, options).code, [input, new Uint32Array(output.length)]))[1],
        output,
      );
    });
  }
}
score.finish('cases');
