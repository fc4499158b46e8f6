/** `tepui opt`, IR text as an input, and `--config`. */
import { resolve } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { shader, tepui } from './call.js';

const WAVE = shader('color = wave(gl_FragCoord);', 'vec4 wave(vec4 x) { return sin(x); }');

/** Vitest loads the config too, so it shares the test's own copy of the library. */
const config = (body: string): string =>
  `import { definePass, rule, walk } from ${JSON.stringify(resolve('src/library/index.ts'))};\n${body}`;

it('runs the passes that are named, and prints text that compiles', async () => {
  const { stdout: plain } = await tepui('opt a.frag', { 'a.frag': WAVE });
  const { stdout: inlined } = await tepui('opt a.ir --passes inline-all-calls,build-ssa', { 'a.ir': plain });
  expect([plain, inlined].map((text) => /call @wave|= var/.test(text))).toEqual([true, false]);
  expect((await tepui('compile a.ir', { 'a.ir': inlined })).stdout).toContain('sin(');
  expect(await tepui('check a.ir', { 'a.ir': inlined.replace('sin', 'not') })).toMatchObject({ status: 1 });
  expect(await tepui('opt a.frag --passes simplfy', { 'a.frag': WAVE })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("did you mean 'simplify'"),
  });
});

it('reads a library, which has no stage', async () => {
  const { stdout } = await tepui('opt a.glsl --exports f', { 'a.glsl': 'float f(float x) { return sin(x); }' });
  expect(stdout).toContain('= sin');
});

it.each([
  ['opt', 'stage fragment'],
  ['info', '<stdin>: fragment shader'],
  ['compile', '@fragment'],
])('%s reads standard input, and the stage that it declares', async (command, expected) => {
  const text = shader('color = vec4(1);', '#pragma shader_stage(fragment)');
  const reading = vi.spyOn(process.stdin, 'toArray').mockResolvedValue([Buffer.from(text)]);
  onTestFinished(() => reading.mockRestore());
  expect((await tepui(`${command} -`)).stdout).toContain(expected);
});

it("loads a config's rules and passes, and lists it as a dependency", async () => {
  const files = {
    'a.frag': WAVE,
    'mine.mjs': config(`export default {
      rules: [rule('(sin a)', '(cos a)')],
      passes: [definePass({ name: 'hello', run: (module, { warn }) => warn(module.functions[0], 'hello') })],
    };`),
  };
  const built = await tepui('compile a.frag -o a.wgsl -MD --config mine.mjs --print-after hello', files);
  expect(built.read('a.wgsl')).toContain('cos(');
  expect(built.read('a.wgsl.d')).toContain('mine.mjs');
  expect(built.stderr).toMatch(/after hello.*warning: hello/s);
  const { stdout, stderr } = await tepui('opt a.frag --config mine.mjs --passes hello,simplify', files);
  expect(stderr + stdout).toMatch(/warning: hello.*= cos/s);
});

it.each([
  ['cannot read it', undefined],
  ['cannot load it', 'export default {'],
  ["did you mean 'passes'", 'export default { pases: [] };'],
  ['exports none of', 'export const other = 1;'],
  ['what rule from tepui/ir returns', "export const rules = ['(sin a)'];"],
  [
    "a.frag: error: the pass 'mine' failed: oops",
    config("export const passes = [definePass({ name: 'mine', run() { throw new Error('oops'); } })];"),
  ],
])('reports a bad config: %s', async (message, text) => {
  const { status, stderr, names } = await tepui('compile a.frag -o a.wgsl --config bad.mjs', {
    'a.frag': WAVE,
    ...(text && { 'bad.mjs': text }),
  });
  expect([status, stderr, names.includes('a.wgsl')]).toEqual([1, expect.stringContaining(message), false]);
});
