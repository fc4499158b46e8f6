import { expect, it } from 'vitest';
import { compile } from '../../src/index.js';

/** Whether a discarded fragment, which runs on in WGSL, is led out of a loop. */
function leavesLoop(body: string): boolean {
  const source = `#version 450
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(location = 0) in float v; layout(location = 0) out vec4 color; uniform int n;
    float grown(float x) { while (x < 9.0) x = x * 2.0 + sin(x) * cos(x) * tan(x); return x; }
    void main() { float x = v; ${body} color = vec4(dFdx(x)); }`;
  return compile(source, { stage: 'fragment' }).code.includes('discarded');
}

it.each([
  ['that a discard guards', 'if (x <= 0.0) discard; while (x < 9.0) x *= 2.0;'],
  ['in a function that a discard guards', 'if (x <= 0.0) discard; x = grown(x) + grown(2.0 * x);'],
  [
    'that the discard of an earlier trip guards',
    'for (int i = 0; i < 99; i++) { while (x < 9.0) x *= 2.0; x = sin(x); if (x <= 0.0) discard; }',
  ],
])('leaves a loop %s', (_, body) => {
  expect(leavesLoop(body)).toBe(true);
});

it.each([
  ['before the discard', 'x = grown(x) + grown(2.0 * x); if (x <= 0.0) discard;'],
  ['that counts', 'if (x <= 0.0) discard; for (int i = 0; i < n; i++) x *= x;'],
  ['with a demotion, whose neighbours need its result', 'while (x < 9.0) { if (x > 5.0) demote; x += 1.5; }'],
])('runs on through a loop %s', (_, body) => {
  expect(leavesLoop(body)).toBe(false);
});
