/** The package's own bundles, as scripts/bundle.ts writes them. */
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { bundle } from '../scripts/bundle.js';
import { scratchFolder } from './support/folders.js';
import { GROUPS, MANY_TRIPS, sumsOf, WAITING_COMPUTE } from './support/waiting-shaders.js';

const outdir = resolve('dist/test-bundle');
await bundle(outdir);
afterAll(() => rmSync(outdir, { recursive: true }));

const urlOf = (entry: string): string => JSON.stringify(pathToFileURL(join(outdir, `${entry}.js`)).href);

/** Gives what the script prints. Node says that it has two cores, whatever the machine has. */
function node(args: string[], input: string): string {
  const twoCores = 'data:text/javascript,process.getBuiltinModule("node:os").availableParallelism = () => 2';
  return execFileSync(process.execPath, ['--import', twoCores, ...args], { input, encoding: 'utf8' });
}

test('tepui/cpu runs on threads', () => {
  const script = `import { loadShader } from ${urlOf('cpu')};
    const words = new Uint32Array(${4 + 4 * GROUPS});
    words.set([${MANY_TRIPS}, 1]);
    await loadShader(${JSON.stringify(WAITING_COMPUTE)}, { stage: 'compute' }).dispatch([${GROUPS}], { buffers: { 0: words } });
    console.log(JSON.stringify([...words.subarray(4)]));`;
  expect(JSON.parse(node(['--input-type=module'], script))).toEqual(sumsOf(MANY_TRIPS));
});

test('the command runs on threads', () => {
  const args = `run - --stage compute --groups ${GROUPS} --buffer Data={"trips":${MANY_TRIPS},"waits":1} --json`;
  const printed = node([join(outdir, 'tepui.cjs'), ...args.split(' ')], WAITING_COMPUTE);
  expect(JSON.parse(printed).Data.sums).toEqual(sumsOf(MANY_TRIPS));
});

test("the command's workers and the plugin share the IR with a config", () => {
  const shader = 'void main() { gl_FragColor = vec4(0.25); }';
  const config = `import { definePass, rewriteOutputs } from ${urlOf('ir')};
    const double = (module) => rewriteOutputs(module, (value, b) => b.op('mul', value, b.constant('f32', 2)));
    export const passes = [definePass({ name: 'double', run: double })];`;
  const folder = scratchFolder({ 'a.frag': shader, 'b.frag': shader, 'config.mjs': config }, onTestFinished);
  const at = (name: string): string => join(folder, name);
  node(
    [join(outdir, 'tepui.cjs'), 'compile', folder, '-j', '2', '--out-dir', at('out'), '--config', at('config.mjs')],
    '',
  );
  expect(readFileSync(at('out/b.frag.wgsl'), 'utf8')).toContain('vec4f(0.5)');
  const script = `import { build } from 'esbuild'; import { esbuild } from ${urlOf('plugin')};
    const plugins = [esbuild({ config: ${JSON.stringify(at('config.mjs'))} })];
    await build({ entryPoints: [${JSON.stringify(at('a.frag'))}], plugins });`;
  expect(node(['--input-type=module'], script)).toContain('vec4f(0.5)');
});

test('a stack trace leads to the line of the source', () => {
  const script = `import { compile } from ${urlOf('index')};
    try { compile('', { target: 'unknown' }); } catch ({ stack }) { console.log(stack); }`;
  const [, file, line] = /\((.*\.ts):(\d+):/.exec(node(['--enable-source-maps', '--input-type=module'], script)) ?? [];
  expect(readFileSync(file, 'utf8').split('\n')[Number(line) - 1]).toContain('throw new');
});

test('engines admits only the Nodes that unplugin does, which asks the most of all dependencies', () => {
  const enginesOf = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8')).engines;
  expect(enginesOf('package.json')).toEqual(enginesOf('node_modules/unplugin/package.json'));
});
