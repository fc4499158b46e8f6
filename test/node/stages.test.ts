import { expect, it } from 'vitest';
import { stageImpliedBy } from '../../src/node/stages.js';

it.each([
  ['water.FRAG.glsl', 'fragment'],
  ['shaders/vert.glsl', 'vertex'],
  ['waterVert.glsl', 'vertex'],
  ['watervertex.glsl', 'vertex'],
  ['WATER_FRAG.GLSL', 'fragment'],
  ['blurCompute.glsl', 'compute'],
  ['invert.glsl', undefined],
  ['colorConvert.glsl', undefined],
  ['INVERT.GLSL', undefined],
  ['precompute.glsl', undefined],
])('takes %s for the stage %s', (path, stage) => {
  expect(stageImpliedBy(path)).toBe(stage);
});
