/** What WGSL allows and Vulkan has no direct form for. */
import { expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { SpvCapability } from '../../../src/spirv/enums.generated.js';
import { kernel } from '../../support/wgsl-routes.js';

/** The operands of the `OpCapability` instructions, which come first in a module. */
function capabilitiesOf(source: string): number[] {
  const words = [...compile(source, { target: 'spirv' }).code.subarray(5)];
  const end = words.findIndex((word, i) => i % 2 === 0 && word !== words[0]);
  return words.slice(0, end).filter((_, i) => i % 2 === 1);
}

it('declares Float16 for a value that is only rounded to it', () => {
  const source = `enable f16; ${kernel('output[0] = bitcast<u32>(f32(f16(bitcast<f32>(input[0]))));')}`;
  expect(capabilitiesOf(source)).toContain(SpvCapability.Float16);
});

it('writes a bgra8unorm texture as one without a format', () => {
  const texture = '@group(1) @binding(0) var image: texture_storage_2d<bgra8unorm, write>;';
  expect(capabilitiesOf(kernel('textureStore(image, vec2(0), vec4(1.0));', texture))).toContain(
    SpvCapability.StorageImageWriteWithoutFormat,
  );
});

it("reads a uniform matrix with two rows at WGSL's offsets", async () => {
  const source = kernel('output[0] = u32(m[input[0]].y);', '@group(0) @binding(2) var<uniform> m: mat3x2f;');
  const output = new Uint32Array(1);
  const buffers = { 0: Uint32Array.of(2), 1: output, 2: Float32Array.of(1, 2, 3, 4, 5, 6, 0, 0) };
  await loadShader(compile(source, { target: 'spirv' }).code, { check: true }).dispatch([1], { buffers });
  expect(output[0]).toBe(6);
});
