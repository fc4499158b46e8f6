import { describe, expect, it } from 'vitest';
import { compile } from '../../../src/index.js';
import { glslEsTarget } from '../../../src/targets/glsl/index.js';
import { INTERPRETER_TARGET } from '../../../src/targets/interpreter/index.js';
import type { Target } from '../../../src/targets/target.js';
import { WGSL_TARGET } from '../../../src/targets/wgsl/index.js';
import { draw } from '../../link/lowered.js';
import { wgslErrors } from '../../support/dawn.js';
import {
  COMPARISONS,
  depthTexture,
  EXACT_COMPARISONS,
  LOOKUP_LINE,
  type Lookup,
  PLAIN_READS,
  shaderFor,
} from '../../support/depth-lookups.js';

function levelRead(lookup: Lookup, target: Target): number {
  const sampler = { mipmapFilter: 'nearest' } as const;
  const samplers = { plain: sampler, comparing: { ...sampler, compare: 'less' } } as const;
  const map = depthTexture(lookup[0]);
  // GLSL ES has one uniform for a texture and the sampler that it is used with.
  const bindings =
    target.name === 'WebGL 2'
      ? { textures: { map_comparing: { ...map, sampler: samplers.comparing } } }
      : { textures: { map }, samplers };
  return Math.round(255 * draw({ fragment: shaderFor(lookup) }, bindings, { target })[0][0]);
}

async function warningsInWgsl(lookup: Lookup): Promise<string[]> {
  const { code, diagnostics } = compile(shaderFor(lookup), { stage: 'fragment' });
  expect(await wgslErrors(code)).toEqual([]);
  return diagnostics.map(({ line, message }) => `${line}: ${message}`);
}

describe('in WGSL', () => {
  it.each([...PLAIN_READS, ...EXACT_COMPARISONS])('a %s lookup %s reads level %i', async (...lookup) => {
    expect([INTERPRETER_TARGET, WGSL_TARGET].map((target) => levelRead(lookup, target))).toEqual([
      lookup[2],
      lookup[2],
    ]);
    expect(await warningsInWgsl(lookup)).toEqual([]);
  });

  it.each(COMPARISONS)('a %s comparison %s reads level 0 in place of %i, and says so once', async (...lookup) => {
    expect([INTERPRETER_TARGET, WGSL_TARGET].map((target) => levelRead(lookup, target))).toEqual([lookup[2], 0]);
    expect(await warningsInWgsl(lookup)).toEqual([expect.stringMatching(`^${LOOKUP_LINE}: .* reads level 0$`)]);
  });
});

describe('in GLSL ES', () => {
  it.each([...COMPARISONS, ...EXACT_COMPARISONS])('a %s comparison %s reads level %i', (...lookup) => {
    expect(levelRead(lookup, glslEsTarget({}))).toBe(lookup[2]);
    const { code, diagnostics } = compile(shaderFor(lookup), { stage: 'fragment', target: 'glsl-es' });
    expect(diagnostics).toEqual([]);
    if (lookup[0] !== '2D') expect(code).not.toContain('textureLod');
  });
});
