/**
 * Vulkan's smaller extensions. What tepui makes of each shader in `judges/vulkan/extensions`, from GLSL and from
 * glslang's SPIR-V, must be valid, and on lavapipe must give the results of glslang's unoptimized module. lavapipe
 * cannot run those in `unrun/`, so they must have the same decorations, modes, extensions and image instructions.
 */

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ImageOperandBit, Spv } from '../src/spirv/enums.generated.js';
import { Decoded } from '../test/targets/spirv/decode.js';
import { compile } from './packed.js';
import { Score } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { runOnVulkan } from './vulkan/run-compute.js';
import { drawOnVulkan, sceneFor } from './vulkan/run-draw.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const FOLDER = 'judges/vulkan/extensions';
const OPTIONS = { target: 'spirv', vulkan: '1.3' } as const;
const WORDS = 64;

/** glslang's module comes first. */
function versionsOf(file: string): Map<string, Uint32Array> {
  const model = glslang(file, OPTIONS.vulkan);
  const text = readFileSync(file, 'utf8');
  const stage = file.endsWith('.comp') ? 'compute' : 'fragment';
  return new Map([
    ['by glslang', model],
    ['from GLSL', compile(text, { ...OPTIONS, stage }).code],
    ['from GLSL, -O0', compile(text, { ...OPTIONS, stage, optimize: false }).code],
    ['from SPIR-V', compile(model, OPTIONS).code],
    ['with plain dot products', compile(model, { ...OPTIONS, capabilities: { integerDotProducts: false } }).code],
  ]);
}

function compute(modules: readonly Uint32Array[]): unknown[] {
  const input = Uint32Array.from({ length: WORDS }, (_, i) => Math.imul(i + 1, 0x9e3779b1));
  return runOnVulkan(modules.map((code) => ({ code, input, outputWords: WORDS })));
}

function draw(modules: readonly Uint32Array[]): unknown[] {
  const vertex = glslang(join(FOLDER, 'fragments.vert'));
  const scene = sceneFor([vertex, modules[0]].map((code) => compile(code, OPTIONS).reflection));
  const results = drawOnVulkan(modules.map((fragment) => [{ vertex, fragment }, scene]));
  // The optimizer may round sums differently.
  const level = (x: number): number => Math.round(256 * x + 0.123);
  return results.map((pictures) =>
    pictures instanceof Error ? pictures : pictures.flatMap((one) => [...one].map(level)),
  );
}

/** Where the mask of the optional operands is in each of these. */
const MASKS = [
  [Spv.ImageSparseSampleImplicitLod, 4],
  [Spv.ImageSparseSampleExplicitLod, 4],
  [Spv.ImageSparseFetch, 4],
  [Spv.ImageSparseGather, 5],
  [Spv.ImageSparseDrefGather, 5],
] as const;

/** Leaves out the bits that only repeat the type of the texels. */
function sparseOperands(module: Decoded): string[] {
  const given = (mask = 0): number => mask & (ImageOperandBit.MakeTexelAvailable - 1);
  return MASKS.flatMap(([opcode, at]) => module.all(opcode).map((operands) => `${opcode} ${given(operands[at])}`));
}

function declarations(modules: readonly Uint32Array[]): unknown[] {
  const kept = (decoration: string): boolean =>
    /^(BuiltIn (?!WorkgroupSize)|PerVertex|Location|Binding)/.test(decoration);
  return modules.map((code) => {
    const module = new Decoded(code);
    const modes = module.modes.filter((mode) => !mode.startsWith('LocalSize'));
    const images = [
      ...module.code.filter((name) => /^Image(?!SparseTexelsResident)./.test(name)),
      ...sparseOperands(module),
    ];
    return [...module.decorations().filter(kept), ...modes, ...module.extensions, ...images].sort();
  });
}

const score = new Score();
for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })) {
  if (!/\.(comp|frag)$/.test(name)) continue;
  await score.check(name, () => {
    const versions = versionsOf(join(FOLDER, name));
    assert.deepEqual(validateSpirv(versions, OPTIONS.vulkan), new Map());
    const observe = name.startsWith('unrun') ? declarations : name.endsWith('.comp') ? compute : draw;
    const results = observe([...versions.values()]);
    assert(Array.isArray(results[0]) && results[0].some(Boolean), `glslang's module gives nothing: ${results[0]}`);
    for (const [i, version] of [...versions.keys()].entries())
      assert.deepEqual({ [version]: results[i] }, { [version]: results[0] });
  });
}
score.finish('vulkan-extensions');
