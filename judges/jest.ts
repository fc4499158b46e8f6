/** Jest, with no configuration, in a CommonJS project that has installed the packed package. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { writeFiles } from '../test/support/folders.js';
import { JPEG } from '../test/support/pictures.js';
import { GROUPS, MANY_TRIPS, sumsOf, WAITING_COMPUTE } from '../test/support/waiting-shaders.js';
import { CHECKOUT, install, scratchFolder } from './packed.js';
import { Score } from './setup.js';

const TESTS = `
const { compile, CompileError } = require('tepui');
const { compileFile, loadShaderFile, loadShadertoyFile } = require('tepui/node');

test('every entry loads', () => {
  for (const entry of ['cpu', 'ir', 'webgpu', 'runtime', 'babylon']) expect(require('tepui/' + entry)).not.toEqual({});
});

test('a shader includes from a package', async () => {
  const shader = loadShaderFile('shaders/grey.frag');
  expect(shader.call('luma', [0, 1, 0])).toBeCloseTo(0.7152, 3);
  expect([...(await shader.render({ width: 1, height: 1 })).data]).toEqual([182, 182, 182, 255]);
});

test('SPIR-V is read from a file, whose bytes come from outside the sandbox', () => {
  require('node:fs').writeFileSync('grey.spv', compileFile('shaders/grey.frag', { target: 'spirv' }).code);
  expect(compileFile('grey.spv').code).toContain('@fragment');
});

test('pictures are read', async () => {
  const { data } = await (await loadShadertoyFile('toy', { width: 1, height: 1 })).render();
  expect([...data]).toEqual([64, 255, 0, 255]);
});

test('threads run', async () => {
  const words = new Uint32Array(${4 + 4 * GROUPS});
  words.set([${MANY_TRIPS}, 1]);
  await loadShaderFile('shaders/waiting.comp').dispatch([${GROUPS}], { buffers: { 0: words } });
  expect([...words.subarray(4)]).toEqual(${JSON.stringify(sumsOf(MANY_TRIPS))});
});

test('the entries share their errors and the IR', () => {
  expect(() => loadShaderFile('missing.frag')).toThrow(CompileError);
  const rules = [require('tepui/ir').rule('(sin a)', '(cos a)')];
  expect(compile('void main() { gl_FragColor = sin(gl_FragCoord); }', { stage: 'fragment', rules }).code).toContain('cos(');
});`;

/** One pixel of 16 bits a channel. */
const RED = Uint16Array.of(0x4040, 0, 0, 0xffff);

const project = scratchFolder();
install(project, ['lygia']);
writeFiles(project, {
  'package.json': '{}',
  'shaders.test.js': TESTS,
  'shaders/waiting.comp': WAITING_COMPUTE,
  'toy/red.png': PNG.sync.write(Object.assign(new PNG(), { width: 1, height: 1, data: Buffer.from(RED.buffer) }), {
    bitDepth: 16,
  }),
  'toy/white.jpg': JPEG,
  'toy/image.glsl': `// iChannel0 = red.png
    // iChannel1 = white.jpg, nearest
    void mainImage(out vec4 color, vec2 p) { color = vec4(texture(iChannel0, p).r, texture(iChannel1, vec2(0.9)).g, 0, 1); }`,
  'shaders/grey.frag': `precision highp float;
    #include "lygia/color/luma.glsl"
    void main() { gl_FragColor = vec4(vec3(luma(vec3(0, 1, 0))), 1); }`,
});

const node = (...args: string[]) =>
  spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8', timeout: 600_000 });

const score = new Score();
await score.check('the tests pass', () => {
  const { status, stderr } = node(join(CHECKOUT, 'judges/node_modules/jest/bin/jest.js'), '--no-cache');
  assert(status === 0 && /\b6 passed, 6 total/.test(stderr), stderr);
});
await score.check("Node's require and import give one copy", () => {
  const script = "import('tepui').then(({ compile }) => console.log(compile === require('tepui').compile))";
  assert.equal(node('-e', script).stdout, 'true\n');
});
score.finish('jest');
