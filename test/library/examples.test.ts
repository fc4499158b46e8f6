/** The example pass and the example rules. The manual's test runs them on the built package, and proves the rules. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { rules } from '../../examples/integer-rules.mjs';
import { passes } from '../../examples/paint-nans.mjs';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { Op } from '../../src/ir/op.js';

const GLSL = `#version 450
layout(location = 0) out vec4 color;
void main() {
  color = vec4(0, sqrt(gl_FragCoord.x - 1.0), 0, 1);
  if (gl_FragCoord.x < 1.0) return;
  color.g = 1.0;
}`;

const WGSL = `struct Out { @builtin(frag_depth) depth: f32, @location(0) color: vec4f }
@fragment fn main(@builtin(position) at: vec4f) -> Out { return Out(0.5, vec4f(0, sqrt(at.x - 1) * 9, 0, 1)); }`;

it.each([
  ['GLSL', GLSL],
  ['SPIR-V', compile(GLSL, { stage: 'fragment', target: 'spirv' }).code],
  ['WGSL', WGSL],
])('paints the NaNs of %s magenta', async (_, source) => {
  const { data } = await loadShader(source, { stage: 'fragment', passes }).render({ width: 2, height: 1 });
  expect([...data]).toEqual([255, 0, 255, 255, 0, 255, 0, 255]);
});

it('paints them in WGSL that is compiled to WGSL', async () => {
  const painted = compile(WGSL, { passes }).code;
  const { data } = await loadShader(painted, { stage: 'fragment' }).render({ width: 2, height: 1 });
  expect([...data]).toEqual([255, 0, 255, 255, 0, 255, 0, 255]);
});

it('applies each rule only where its condition holds', () => {
  const keeps = (expression: string): boolean => {
    const source = `uvec2 f(uvec2 x) { return uvec2(${expression}); }`;
    return / (div|rem|mul) /.test(compile(source, { exports: 'all', target: 'ir', rules }).code);
  };
  const pairs = [
    ['(x & 32767u) / 255u', '(x & 65535u) / 255u'],
    ['(x & 15u) % 10u', '(x & 31u) % 10u'],
    ['equal(x * uvec2(3, 7), uvec2(0))', 'equal(x * uvec2(3, 6), uvec2(0))'],
  ];
  for (const pair of pairs) expect(pair.map(keeps), pair[0]).toEqual([false, true]);
});

it.each([
  ['docs/guide/passes.md', 'examples/paint-nans.mjs'],
  ['docs/guide/rules.md', 'examples/integer-rules.mjs'],
])('%s shows %s as it is', (page, example) => {
  expect(readFileSync(page, 'utf8')).toContain(readFileSync(example, 'utf8'));
});

it('lists every opcode in the reference', () => {
  const reference = readFileSync('docs/reference/ir.md', 'utf8');
  expect(Object.values(Op).filter((name) => typeof name === 'string' && !reference.includes(`\`${name}\``))).toEqual(
    [],
  );
});
