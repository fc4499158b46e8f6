import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build, transformSync } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compile } from '../../src/index.js';
import tepui from '../../src/plugin/index.js';
import { loadModule, type PluginOptions } from '../../src/plugin/load.js';
import { type Files, scratchFolder } from '../support/folders.js';
import { WESL_PROJECT } from '../support/wesl-project.js';

/** Writes files in a new folder, and gives the path of the first. */
const project = (files: Files): string => join(scratchFolder(files, onTestFinished), Object.keys(files)[0]);

function imported(id: string, options: PluginOptions = {}) {
  const { code, diagnostics } = loadModule(id, options);
  expect(diagnostics).toEqual([]);
  const module = { exports: {} };
  runInNewContext(transformSync(code as string, { format: 'cjs' }).code, { module, Uint32Array });
  return JSON.parse(JSON.stringify(module.exports)).default;
}

const fragment = (declarations: string, color: string): string =>
  `#version 450\n${declarations}\nlayout(location = 0) out vec4 color; void main() { color = vec4(${color}); }`;

const SHADER = fragment(
  'uniform float time; uniform sampler2D map; uniform Camera { mat4 view; vec3 eye; } camera; in vec2 uv;',
  'texture(map, uv).x + time + camera.eye.x',
);

describe('an import', () => {
  it('gives what compile gives, and the interface by name', () => {
    const shader = imported(project({ 'a.frag': SHADER }));
    const { code, reflection } = compile(SHADER, { stage: 'fragment' });
    expect(shader).toMatchObject({ code, reflection, inputs: { uv: { location: 0 } } });
    expect(shader.uniforms).toMatchObject({
      time: { binding: 0, offset: 0 },
      'camera.eye': { binding: 2, offset: 64 },
    });
    expect(shader.bindings).toMatchObject({
      uniforms: { binding: 0 },
      map: { binding: 1, kind: 'texture' },
      'map.sampler': { binding: 101, kind: 'sampler' },
      Camera: { binding: 2 },
    });
  });

  it('gives the names that WebGL knows', () => {
    const path = project({ 'a.frag': 'uniform lowp float smooth; void main() { gl_FragColor = vec4(smooth); }' });
    const { code, uniforms } = imported(path, { target: 'glsl-es' });
    expect(uniforms.smooth.name).toBe('smooth_');
    expect(code).toContain('float smooth_;');
  });

  it("of GLSL without main is a library of the file's own functions", () => {
    const path = project({
      'noise.glsl':
        '#include "hash.glsl"\nfloat noise(float x) { return hash(x); }\nfloat noise(vec2 p) { return p.x; }',
      'hash.glsl': 'float hash(float x) { return fract(x * 7.0); }',
    });
    expect(imported(path).reflection.exports).toEqual(['noise_f32', 'noise_vec2f']);
    expect(imported(path, { target: 'glsl-es' }).reflection.exports).toEqual(['noise', 'noise']);
    expect(imported(`${path}?exports=hash`).code).toMatch(/^fn hash\(/);
  });

  it('reads and writes SPIR-V', () => {
    const { code } = compile(SHADER, { stage: 'fragment', target: 'spirv' });
    expect(Object.values(imported(project({ 'a.frag': SHADER }), { target: 'spirv' }).code)).toEqual([...code]);
    expect(imported(project({ 'a.spv': new Uint8Array(code.buffer) })).code).toContain('@fragment');
  });

  it('is the same for a file as Windows saves it', () => {
    const saved = project({ 'A.FRAG': `\uFEFF${SHADER.replaceAll('\n', '\r\n')} // café` });
    expect(imported(saved)).toEqual(imported(project({ 'a.frag': SHADER })));
  });

  it('takes a target, a stage and macros from its query', () => {
    const path = project({ 'a.glsl': fragment('', 'A, B, C, 1') });
    const { code } = imported(`${path}?import&stage=fragment&target=glsl-es&define=A&define=B=1+2`, {
      defines: { C: 4 },
    });
    expect(code).toMatch(/^#version 300 es.*A = 1;.*C = 4;.*vec4\(float\(A\), 3\.0, float\(C\), 1\.0\)/s);
    expect(existsSync(`${path}.d.ts`)).toBe(false);
  });

  it('takes its stage from a name that ends in it, and else asks', () => {
    expect(imported(project({ 'waterFragment.glsl': SHADER })).reflection.stage).toBe('fragment');
    expect(loadModule(project({ 'water.glsl': SHADER }), {}).diagnostics[0].message).toMatch(/\?stage=fragment/);
  });

  it('links a vertex shader, and watches it even if it is missing', () => {
    const vertex =
      '#version 450\nin vec2 p; out vec2 first, uv; void main() { gl_Position = vec4(first = vec2(1), uv = p); }';
    const path = project({ 'a.frag': SHADER, 'quad.vert': vertex });
    const shader = imported(path, { link: () => 'quad.vert' });
    expect(shader.vertex.reflection.outputs).toContainEqual(expect.objectContaining({ name: 'uv', location: 0 }));
    expect(shader.inputs.uv.location).toBe(0);
    const { diagnostics, paths } = loadModule(path, { link: () => 'other.vert' });
    expect(diagnostics).toMatchObject([
      { file: expect.stringMatching(/other\.vert$/), message: expect.stringMatching(/cannot read/) },
    ]);
    expect(paths.get(join(dirname(path), 'other.vert'))).toBe(false);
  });

  it.each([
    ['mesh.vert', 'mesh.frag', 'sky.vert'],
    ['meshVertex.glsl', 'meshFragment.glsl', 'sky.vs'],
    ['quad.vert', 'blur.frag', 'other.frag'],
  ])('of %s and one of %s agree with no option', (vertexName, fragmentName, bystander) => {
    const names = Array.from({ length: 9 }, (_, i) => `v${i * 37}`);
    const path = project({
      [fragmentName]: fragment(
        `uniform sampler2D map; in vec2 ${names.slice(3)};`,
        `texture(map, ${names.slice(3).join('+')})`,
      ),
      [vertexName]: `#version 450
        layout(binding = 100) uniform Camera { vec4 p; }; out vec2 ${names}; void main() { gl_Position = p; }`,
      [bystander]: '#version 450\nvoid main() {}',
    });
    const { reflection, bindings } = imported(path);
    expect(imported(join(dirname(path), vertexName)).reflection.outputs).toEqual(
      expect.arrayContaining(reflection.inputs),
    );
    expect(bindings['map.sampler'].binding).not.toBe(100);
    expect(loadModule(path, {}).paths.get(join(dirname(path), vertexName))).toBe(true);
  });

  it('keeps a name that JavaScript gives a meaning', () => {
    const path = project({ 'a.frag': fragment('uniform float constructor, __proto__;', 'constructor + __proto__') });
    const { code } = loadModule(path, { target: 'spirv' });
    expect(code).toContain('["__proto__"]: {"name":"__proto__"');
    expect(code).toContain('constructor: {"name":"constructor"');
  });
});

describe('types', () => {
  it('say what each uniform takes', () => {
    const declarations = 'struct L { vec3 c; bool on; }; uniform L lights[2]; uniform ivec2 at[3]; uniform mat3 m;';
    const path = project({ 'a.frag': fragment(declarations, '0') });
    imported(path);
    expect(/export type Uniforms = (.*?\n});/s.exec(readFileSync(`${path}.d.ts`, 'utf8'))?.[1]).toBe(`{
  lights: ArrayLike<{ c: readonly [number, number, number] | Float32Array; on: boolean }>,
  at: ArrayLike<readonly [number, number] | Int32Array> | ArrayLike<number>,
  m: ArrayLike<number>,
}`);
  });

  it('are written again only if they change', () => {
    const path = project({ 'a.frag': SHADER });
    const versions = [SHADER, `${SHADER} // the same`, SHADER.replaceAll('time', 'clock')].map((source) => {
      writeFileSync(path, source);
      imported(path);
      return statSync(`${path}.d.ts`).ino;
    });
    expect([versions[1] === versions[0], versions[2] === versions[1]]).toEqual([true, false]);
  });

  it("never replace the user's own, and are not written in packages or if unwanted", () => {
    const own = project({ 'a.frag': SHADER, 'a.frag.d.ts': 'export const code: string;' });
    const [packaged, unwanted] = [project({ 'node_modules/p/a.frag': SHADER }), project({ 'a.frag': SHADER })];
    for (const path of [own, packaged, unwanted]) imported(path, { types: path !== unwanted });
    expect(readFileSync(`${own}.d.ts`, 'utf8')).toBe('export const code: string;');
    expect([packaged, unwanted].map((path) => existsSync(`${path}.d.ts`))).toEqual([false, false]);
  });

  it('that cannot be written are only a warning', () => {
    const { code, diagnostics } = loadModule(project({ 'a.frag': SHADER, 'a.frag.d.ts/folder': '' }), {});
    expect(code).toBeDefined();
    expect(diagnostics).toMatchObject([{ severity: 'warning', file: expect.stringMatching(/a\.frag\.d\.ts$/) }]);
  });
});

describe('in esbuild', () => {
  const bundle = (files: Record<string, string>) =>
    build({
      entryPoints: [project(files)],
      bundle: true,
      write: false,
      logLevel: 'silent',
      plugins: [tepui.esbuild()],
    });
  const FILES = {
    'main.js': "import { code } from './a.frag'; console.log(code);",
    'a.frag': fragment('#include "noise/value.glsl"', 'value()'),
  };

  it('includes from a package, and leaves out the exports that nothing uses', async () => {
    const { outputFiles } = await bundle({
      ...FILES,
      'node_modules/noise/value.glsl': 'float value() { return 0.375; }',
    });
    expect(outputFiles[0].text).toContain('0.375');
    expect(outputFiles[0].text).not.toContain('entryPoint');
  });

  it("reports each error at the included file's line", async () => {
    const building = bundle({
      ...FILES,
      'noise/value.glsl': 'float value() {\n  return a;\n}\nfloat other() { return b; }',
    });
    const file = expect.stringMatching(/noise\/value\.glsl$/);
    await expect(building).rejects.toMatchObject({
      errors: [{ location: { file, line: 2, column: 9, lineText: '  return a;' } }, { location: { file, line: 4 } }],
    });
  });
});

describe('WGSL', () => {
  const WGSL = `struct Camera { view: mat4x4f, eye: vec3f }
    @group(0) @binding(0) var<uniform> camera: Camera;
    @group(1) @binding(2) var<uniform> tint: vec4f;
    @id(7) override gain = 0.5;
    override isLit = true;
    @fragment fn paint() -> @location(0) vec4f { return select(tint, tint * gain * camera.eye.x, isLit); }
    @vertex fn place(@location(3) at: vec4f) -> @builtin(position) vec4f { return camera.view * at; }`;

  it('gives the whole module, with its entry points, bindings and overrides', () => {
    const path = project({ 'a.wgsl': WGSL });
    expect(imported(path)).toMatchObject({
      code: compile(WGSL).code,
      entryPoints: { paint: { name: 'paint', stage: 'fragment' }, place: { stage: 'vertex' } },
      bindings: { camera: { visibility: 3, used: true }, tint: { group: 1, binding: 2, visibility: 2 } },
      uniforms: { 'camera.eye': { offset: 64, type: 'vec3f' }, tint: { group: 1, offset: 0 } },
      inputs: { at: { location: 3 } },
      overrides: { gain: { key: '7', default: 0.5 }, isLit: { key: 'isLit' } },
    });
    expect(readFileSync(`${path}.d.ts`, 'utf8')).toMatch(/type Constants = \{\s+"7"\?: number,\s+isLit\?: number,/);
  });

  it('gives code for each entry point where the target takes one', () => {
    const path = project({ 'a.wgsl': WGSL });
    const { code } = compile(WGSL, { target: 'glsl-es', entryPoint: 'place' });
    expect(imported(`${path}?target=glsl-es`).entryPoints).toMatchObject({
      place: { code },
      paint: { stage: 'fragment' },
    });
    expect(imported(`${path}?target=glsl-es&entryPoint=place`)).toMatchObject({
      code,
      entryPoints: { place: { code } },
    });
  });

  it('links WESL, and lists the imported files for watching', () => {
    const path = project(WESL_PROJECT);
    expect(imported(`${path}?define=DARK`).code).toContain('0.125');
    expect(loadModule(path, {}).paths.get(join(dirname(path), 'lib/tone.wesl'))).toBe(true);
  });

  it.each([
    ['a loader', "import text from './a.wgsl';", { '.wgsl': 'text' }],
    ['an import attribute', "import text from './a.wgsl' with { type: 'text' };", {}],
  ] as const)('is left to esbuild by %s', async (_, line, loader) => {
    const path = project({ 'main.js': `${line} globalThis.text = text;`, 'a.wgsl': 'a part of some shader' });
    const plugins = [tepui.esbuild()];
    const { outputFiles } = await build({ entryPoints: [path], bundle: true, write: false, loader, plugins });
    const page = {};
    runInNewContext(outputFiles[0].text, page);
    expect(page).toEqual({ text: 'a part of some shader' });
  });
});

it.each([
  ['a.frag', '\n/* é€ */ oops', { line: 2, column: 12 }],
  ['a.spv', 'no SPIR-V', { line: 1, column: 0 }],
])("gives esbuild the place of an error in %s, in esbuild's units", async (name, text, location) => {
  const options = { entryPoints: [project({ [name]: text })], write: false, plugins: [tepui.esbuild()] };
  await expect(build({ ...options, logLevel: 'silent' })).rejects.toMatchObject({ errors: [{ location }] });
});
