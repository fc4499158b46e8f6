/**
 * On NaNs, infinities and zeros, optimized GLSL ES must give in Chromium what its source gives there. SwiftShader's
 * `min` and `max` pick by the order of their operands, and its `fract` hides a NaN, unlike the interpreter's.
 */
import assert from 'node:assert/strict';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { RISKY_EXPRESSIONS, SPECIAL_PAIRS } from '../test/support/special-floats.js';
import { compile } from './packed.js';
import { Score } from './setup.js';
import { drawWords } from './webgl/draw-words.js';

const COUNT = SPECIAL_PAIRS.length / 2;

const shader = (expression: string): string => `#version 300 es
  precision highp float;
  precision highp int;
  uniform uvec2 pairs[${COUNT}];
  out vec4 color;
  void main() {
    vec2 pair = uintBitsToFloat(pairs[int(gl_FragCoord.x)]);
    float x = pair.x, y = pair.y;
    color = vec4(uvec4(floatBitsToUint(${expression})) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
  }`;

const gl = await RemoteGl.open();
const score = new Score();

async function draw(fragment: string): Promise<number[]> {
  const words = await drawWords(gl, fragment, new Uint32Array(SPECIAL_PAIRS.buffer), COUNT);
  return [...new Float32Array(Uint32Array.from(words).buffer)];
}

try {
  await score.check('the values arrive', async () =>
    assert.deepEqual(await draw(shader('x')), [...SPECIAL_PAIRS.filter((_, i) => i % 2 === 0)]),
  );
  for (const expression of RISKY_EXPRESSIONS) {
    const source = shader(expression);
    await score.check(expression, async () =>
      assert.deepEqual(await draw(compile(source, { stage: 'fragment', target: 'glsl-es' }).code), await draw(source)),
    );
  }
} finally {
  await gl.close();
}
score.finish('special floats');
