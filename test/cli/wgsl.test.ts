import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src/index.js';
import { MAIN_WESL, TONE_WESL, WESL_PROJECT } from '../support/wesl-project.js';
import { folderWith, GOOD, tepui } from './call.js';

const PAIR = `@vertex fn corner() -> @builtin(position) vec4f { return vec4f(1); }
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(at.y - 0.5, 0, 0, 1); }`;

const DOUBLE = `@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
override factor = 2u;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { numbers[i] *= factor; }`;

describe('WGSL', () => {
  it.each(['A.WGSL', 'a.txt', 'a.frag --language wgsl'])(
    'is known in %s, and keeps its entry points',
    async (words) => {
      const run = await tepui(`compile ${words}`, { [words.split(' ')[0]]: `\uFEFF${PAIR.replace('\n', '\r\n')}` });
      expect([run.stderr, run.stdout]).toEqual(['', compile(PAIR).code]);
    },
  );

  it.each(['--entry-point paint -o b.glsl', '--stage fragment -o b.glsl', '-o b.frag'])('takes %s', async (flags) => {
    const run = await tepui(`compile a.wgsl ${flags}`, { 'a.wgsl': PAIR });
    expect(run.read(run.names[1])).toContain(compile(PAIR, { target: 'glsl-es', entryPoint: 'paint' }).code);
  });

  it('gives a file for each entry point where the target takes one', async () => {
    const run = await tepui('-c a.wgsl b.wgsl', { 'a.wgsl': PAIR, 'b.wgsl': DOUBLE });
    expect(run.names.filter((name) => name.endsWith('.spv'))).toEqual(['a.corner.spv', 'a.paint.spv', 'b.spv']);
  });

  it.each(['a.wgsl -o a.wgsl', 'a.wgsl -o b.wgsl', 'a.wgsl --out-dir .', 'b.wgsl -o c.wesl --target wgsl'])(
    'loses no source in compile %s',
    async (words) => {
      const files = { 'a.wgsl': PAIR, 'b.wgsl': DOUBLE, 'c.wesl': 'import package::a;' };
      const run = await tepui(`compile ${words}`, files);
      expect(run.stderr).toContain('would overwrite');
      expect(Object.keys(files).map(run.read)).toEqual(Object.values(files));
    },
  );

  it("takes a folder's shaders, but not their parts or an earlier build's outputs", async () => {
    const folder = folderWith({ 'src/a.frag': GOOD, 'src/b.wgsl': PAIR, 'src/part.wgsl': 'fn f() { elsewhere(); }' });
    await tepui('compile src/a.frag --out-dir src', folder);
    await tepui('compile src --out-dir src/old', folder);
    const { stderr, names } = await tepui('compile src --out-dir out', folder);
    expect([stderr, ...names.filter((name) => name.startsWith('out/'))]).toEqual(['', 'out/a.frag.wgsl', 'out/b.wgsl']);
  });

  it('builds GLSL into its own folder, beside WGSL that was written by hand', async () => {
    const run = await tepui('compile . --out-dir .', { 'a.frag': GOOD, 'b.wgsl': PAIR });
    expect([run.status, run.read('b.wgsl'), run.names]).toEqual([0, PAIR, ['a.frag', 'a.frag.wgsl', 'b.wgsl']]);
  });

  it('can be a test that must pass or fail', async () => {
    const test = (result: string, code: string) => `// [config]\n// expect_result: ${result}\n// [end config]\n${code}`;
    const files = {
      'a.wgsl': test('pass', PAIR),
      'b.wgsl': test('fail', 'fn f() { loop {} }'),
      'c.wgsl': test('fail', ''),
    };
    expect((await tepui('test .', files)).stdout).toMatch(/^PASS a\.wgsl\nPASS b\.wgsl\nFAIL c\.wgsl/);
  });

  it('runs, renders and is described', async () => {
    const folder = folderWith({ 'a.wgsl': PAIR, 'b.wgsl': DOUBLE });
    const run = async (words: string): Promise<string> => (await tepui(words, folder)).stdout;
    expect(await run('run b.wgsl --buffer numbers=1,2 --spec factor=3')).toBe('numbers = [3, 6]\n');
    expect(JSON.parse(await run('run b.wgsl --buffer 0=[1,2] --json'))).toEqual({ numbers: [2, 4] });
    expect((await tepui('run b.wgsl --buffer numbers=1.5', folder)).stderr).toContain('which is no u32');
    const { data } = PNG.sync.read((await tepui('render a.wgsl --size 1x2 -o a.png', folder)).bytes('a.png'));
    expect([data[0], data[4]]).toEqual([0, 255]);
    expect((await run('info a.wgsl')).match(/^\S.*/gm)).toEqual([
      "a.wgsl: vertex shader 'corner'",
      "a.wgsl: fragment shader 'paint'",
    ]);
  });
});

describe('WESL', () => {
  const TONE = 'shaders/lib/tone.wesl';

  it.each([
    ['', '0.375'],
    ['-DDARK', '0.125'],
    ['-DDARK=0', '0.375'],
  ])('takes conditions from macros: %s', async (flag, gain) =>
    expect((await tepui(`compile shaders/main.wesl ${flag}`, WESL_PROJECT)).stdout).toContain(gain),
  );

  it.each([
    ['sqrt(x)', 'sqrt(1u)', /^shaders.lib.tone\.wesl:6:10: error: .*sqrt.*\n {2}return sqrt\(1u\)/],
    ['GAIN;\n}', 'GIAN;\n}', /^shaders.lib.tone\.wesl:6:20: error: 'GIAN' is not declared/],
    ['x: f32', 'x f32', /^shaders.lib.tone\.wesl:5:\d+: error/],
    ['fn tone', 'fn other', /^shaders.main\.wesl:5:16: error: the module 'package::lib::tone' does not declare 'tone'/],
    [
      'sqrt',
      'super::gone::root',
      /^shaders.lib.tone\.wesl:6:10: error: cannot find the module.*no shaders.lib.gone\.wesl/s,
    ],
    [
      'return',
      'if x > 0 { _ = dpdx(x); } return',
      /^shaders.lib.tone\.wesl:6:18: error.*shaders.main\.wesl:4:33: note/s,
    ],
  ])('reports %s turned into %s where it is', async (from, to, message) => {
    const run = await tepui('check shaders', { ...WESL_PROJECT, [TONE]: TONE_WESL.replace(from, to) });
    expect([run.status, run.stdout, run.stderr]).toEqual([1, '', expect.stringMatching(message)]);
  });

  it('names the imported files in the source map and the dependency file', async () => {
    const run = await tepui('compile shaders/main.wesl -o a.wgsl --source-map -MD', WESL_PROJECT);
    const lines = run.read('a.wgsl').split('\n');
    const line = lines.findIndex((text) => text.includes('sqrt'));
    const map = new TraceMap(run.read('a.wgsl.map'));
    const origin = originalPositionFor(map, { line: line + 1, column: lines[line].indexOf('sqrt') });
    expect(origin).toMatchObject({ source: TONE, line: 6, column: 9 });
    expect(map.sourcesContent).toEqual(expect.arrayContaining([MAIN_WESL, TONE_WESL]));
    expect(run.read('a.wgsl.d')).toMatch(/^a\.wgsl: shaders.main\.wesl shaders.lib.tone\.wesl/);
  });

  it('takes the root from wesl.toml, constants from macros, and libraries from npm', async () => {
    const bundle = { name: 'some_noise', edition: '2026_pre', modules: { 'lib.wesl': 'const SEED = 40u;' } };
    const run = await tepui('run gpu/passes/a.wesl -DMORE=2', {
      'wesl.toml': 'root = "gpu"',
      'gpu/data.wgsl': '@group(0) @binding(0) var<storage, read_write> result: u32;',
      'gpu/passes/a.wesl': `import some_noise::SEED;
        @compute @workgroup_size(1) fn main() { package::data::result = SEED + constants::MORE; }`,
      'node_modules/some-noise/package.json': '{ "type": "module", "exports": { "import": "./dist/weslBundle.js" } }',
      'node_modules/some-noise/dist/weslBundle.js': `export default ${JSON.stringify(bundle)};`,
    });
    expect(run.stderr + run.stdout).toBe('result = 42\n');
  });

  it('runs no package that is not a WESL library', async () => {
    const run = await tepui('check a.wesl', {
      'a.wesl': 'const a = tool::b;',
      'node_modules/tool/package.json': '{ "exports": "./index.js" }',
      'node_modules/tool/index.js': 'throw new Error("it ran");',
    });
    expect(run.stderr).toMatch(/^a\.wesl:1:11: error: cannot find the module 'tool'/);
  });
});
