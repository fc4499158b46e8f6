import { expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';

const UBER = `#version 450
struct Light { vec2 tint; uint steps; };
layout(binding = 0) uniform Material { int mode; Light light; uint table[2]; } material;
layout(binding = 1) buffer Out { float result[]; };
void main() {
  Light light = material.light;
  result[0] = material.mode == 2 ? light.tint.y * float(light.steps) : sqrt(light.tint.x);
  result[1] = float(material.table[gl_GlobalInvocationID.x + 1u]);
}`;

const wgsl = (uniforms) => compile(UBER, { stage: 'compute', uniforms });

it.each([true, false])('takes the fixed values, and the rest from the buffer (optimize: %s)', async (optimize) => {
  const [material, result] = [new Uint32Array(16), new Float32Array(2)];
  material[6] = 3;
  const uniforms = { mode: 2, 'Material.light.tint': [1, 2.5], 'material.table': [4, 7] };
  await loadShader(UBER, { stage: 'compute', uniforms, optimize }).dispatch([1, 1, 1], {
    buffers: { 0: material, 1: result },
  });
  expect([...result]).toEqual([7.5, 7]);
});

it('removes the code of the other modes, and keeps the layout', () => {
  expect(wgsl({}).code).toContain('sqrt');
  expect(wgsl({ mode: 2 }).code).not.toContain('sqrt');
  expect(wgsl({ mode: 2 }).reflection.bindings).toEqual(wgsl({}).reflection.bindings);
});

it.each([
  [{ mood: 2 }, "no uniform 'mood'"],
  [{ 'table[0]': 2 }, 'can only be fixed as a whole'],
  [{ mode: 1.5 }, 'does not fit its type, int'],
  [{ 'light.steps': -1 }, 'does not fit its type, uint'],
  [{ 'light.tint': [1, 2, 3] }, 'does not fit its type, vec2'],
])('refuses %o', (uniforms, message) => {
  expect(() => wgsl(uniforms)).toThrow(message);
});
