/**
 * Runs the manual's examples, and follows its links. A script gets the names in `GIVEN` without declaring them, and a
 * line such as `f(3); // 9` is an assertion. A `tepui` command runs among `FILES`, and must succeed.
 */
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { afterAll, describe, expect, it } from 'vitest';
import * as cpu from '../src/cpu/index.js';
import * as main from '../src/index.js';
import * as webgpu from '../src/webgpu/index.js';
import { tepui } from './cli/call.js';
import { assemble } from './front/spirv/assemble.js';
import { openDevice } from './support/dawn.js';
import { scratchFolder } from './support/folders.js';
import { codeBlocks } from './support/manual.js';

const PAGES = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);

/** The examples of these pages are whole projects or sessions, which these files run. */
const RUN_ELSEWHERE: Record<string, string> = {
  'docs/babylon.md': 'judges/babylon.ts',
  'docs/cli.md': 'test/cli/manual.test.ts',
  'docs/plugin.md': 'judges/bundlers.ts',
};

/** These pages are about the compiler's own code, and quote it. */
const QUOTING = ['docs/architecture.md', 'docs/ir.md', 'docs/proofs.md', 'docs/rules.md'];

/** `judges/piglit.ts` runs those backends. */
const NEEDS_A_DRIVER = /--backend web/;

const vertex = `attribute vec2 position; attribute vec3 color; uniform mat4 model; varying vec3 shade;
  void main() { shade = color; gl_Position = model * vec4(position, 0, 1); }`;
const fragment = `precision highp float; uniform float time; varying vec3 shade;
  void main() { gl_FragColor = vec4(shade, time); }`;
const compute = `#version 450
  layout(local_size_x = 64) in;
  layout(binding = 0) buffer First { uint first[]; };
  layout(binding = 1) buffer Second { uint second[]; };
  void main() { second[gl_GlobalInvocationID.x] = 2 * first[gl_GlobalInvocationID.x]; }`;
const water = readFileSync('examples/water.frag', 'utf8');
const spirv = (source: string, stage: main.Stage) => main.compile(source, { stage, target: 'spirv' }).code;
const bytesOf = (words: Uint32Array): Uint8Array => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

const both = assemble(`
  Capability Shader; MemoryModel Logical GLSL450
  EntryPoint Vertex %place "place"; EntryPoint Fragment %shade "shade"; ExecutionMode %shade OriginUpperLeft
  Name %samples "SAMPLES"; Decorate %samples SpecId 0
  %void = TypeVoid; %action = TypeFunction %void; %int = TypeInt 32 1; %samples = SpecConstant %int 1
  %place = Function %void 0 %action; %first = Label; Return; FunctionEnd
  %shade = Function %void 0 %action; %second = Label; Return; FunctionEnd`);
const shaderTest = codeBlocks('docs/testing.md').find(({ code }) => code.startsWith('[require]'))?.code ?? '';

const FILES = {
  'blur.comp': compute,
  'both.spv': bytesOf(both),
  'in.spv': bytesOf(spirv(compute, 'compute')),
  'water.frag.spv': bytesOf(spirv(water, 'fragment')),
  'extra.shader_test': shaderTest,
  'shaders/refused.frag': codeBlocks('docs/testing.md').find(({ code }) => code.startsWith('// [config]'))?.code ?? '',
  'views.vert': `#version 450
    #extension GL_EXT_multiview : require
    layout(push_constant) uniform Eyes { vec4 at[2]; };
    void main() { gl_Position = at[gl_ViewIndex]; }`,
};
const folder = scratchFolder(FILES, afterAll);
for (const place of [folder, join(folder, 'examples')]) cpSync('examples', place, { recursive: true });

/** It validates all that it is given, and draws nothing. */
const device = await openDevice(['backend=null']);

/** Node has no WebGL, so this only checks the arguments. */
const gl = {
  shaderSource: (_: unknown, code: string) => expect(code).toMatch(/^#version 300 es\n/),
  getUniformLocation: (_: unknown, name: string) => name,
  uniform2uiv: (_: unknown, words: Uint32Array) => expect([...words]).toEqual([2, 1]),
};

const MODULES = { tepui: main, 'tepui/cpu': cpu, 'tepui/webgpu': webgpu };

const GIVEN = {
  ...{ ...main, ...cpu, ...webgpu, device, vertex, fragment, compute, both },
  ...{ source: water, glsl: water, vertexSource: vertex, fragmentSource: fragment, computeSource: compute },
  ...{ input: new Uint32Array(256), output: new Uint32Array(256) },
  readFile: (name: string) => readFile(join(folder, name)),
};

function frameOfSprites(): object {
  const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
  const format = 'rgba8unorm';
  const [canvas, texture] = [RENDER_ATTACHMENT, TEXTURE_BINDING].map((usage) =>
    device.createTexture({ size: [4, 4], format, usage }),
  );
  const encoder = device.createCommandEncoder();
  const colorAttachments = [{ view: canvas.createView(), loadOp: 'clear', storeOp: 'store' }] as const;
  const sprite = { matrix: new Float32Array(16), texture };
  return {
    ...{ format, canvas, encoder, pass: encoder.beginRenderPass({ colorAttachments }), sprites: [sprite, sprite] },
    vertices: device.createBuffer({ size: 48, usage: GPUBufferUsage.VERTEX }),
    vertex: 'attribute vec2 position; uniform mat4 model; void main() { gl_Position = model * vec4(position, 0, 1); }',
    fragment: `precision highp float; uniform vec3 tint; uniform sampler2D map;
      void main() { gl_FragColor = vec4(tint, 1) * texture2D(map, gl_FragCoord.xy); }`,
  };
}

/** What a page means by a name, where that is not what the others do. */
const GIVEN_ON: Record<string, () => object> = {
  'docs/spirv-input.md': () => ({ words: spirv(compute.replace(/second\[gl/, 'first[gl'), 'compute') }),
  'docs/targets.md': () => ({ source: vertex }),
  'docs/webgl.md': () => ({ gl, shader: {}, program: {}, seed: 0x1_0000_0002n }),
  'docs/webgpu.md': frameOfSprites,
};

async function runScript(code: string, page: string): Promise<void> {
  const script = code
    .replace(/^import (\{[^}]*\}) from ('[^']*');/gm, 'const $1 = MODULES[$2];')
    .replace(/^(?!const |let )(\w.*); \/\/ (true|false|-?[\d.]+|\[[-\d., ]*\])$/gm, 'expect($1).toEqual($2);');
  const names = { ...GIVEN, ...GIVEN_ON[page]?.(), MODULES, expect };
  const body = transformSync(`return async () => {${script}\n}`, { loader: 'ts' }).code;
  device.pushErrorScope('validation');
  await new Function(...Object.keys(names), body)(...Object.values(names))();
  expect((await device.popErrorScope())?.message).toBeUndefined();
}

function checkQuotation(code: string): void {
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const source = files.map((name) => readFileSync(join('src', name), 'utf8')).join('\n');
  expect(code.split('\n').filter((line) => !source.includes(line.trim()))).toEqual([]);
}

/** After `$ `, the rest of the block is how the output starts. */
function commandsIn(code: string): { command: string; output: string }[] {
  return [...code.matchAll(/(?:^(\$ )?|\bnpx )tepui ([^#\n]*)/gm)]
    .map(({ 0: { length }, 1: prompt, 2: command, index }) => ({
      command: command.trim(),
      output: prompt ? code.slice(index + length + 1).split(/^\$ |\.\.\./m)[0] : '',
    }))
    .filter(({ command }) => !NEEDS_A_DRIVER.test(command));
}

const withoutCode = (page: string): string => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return [...withoutCode(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe.each(PAGES)('%s', (page) => {
  it('links to what is there', () => {
    const links = [...withoutCode(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  if (RUN_ELSEWHERE[page]) {
    it('has its examples run by another', () =>
      expect(readFileSync(RUN_ELSEWHERE[page], 'utf8')).toContain(`'${page}'`));
    return;
  }
  for (const { language, code, line } of codeBlocks(page)) {
    if (language === 'js' || language === 'ts')
      it(`the script on line ${line}`, () => (QUOTING.includes(page) ? checkQuotation(code) : runScript(code, page)));
    for (const { command, output } of commandsIn(code))
      it(`tepui ${command}`, async () => {
        const { status, stdout, stderr } = await tepui(command, folder);
        expect(status, stderr + stdout).toBe(0);
        expect(stdout.slice(0, output.length)).toBe(output);
      });
  }
});
