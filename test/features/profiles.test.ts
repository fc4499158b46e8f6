import { describe, expect, it } from 'vitest';
import { CAPABILITY_NAMES, type Capability } from '../../src/features/capabilities.js';
import { CompileError, type CompileOptions, compile, profiles } from '../../src/index.js';
import { checkEachPass } from '../support/run-ir.js';

const SOURCE = `#version 450
  layout(constant_id = 0) const float gain = 2.0;
  layout(binding = 0) uniform sampler2D map;
  layout(push_constant) uniform Push { uint bits; };
  layout(location = 0) in vec2 uv;
  layout(location = 0) out vec4 color;
  void main() { color = gain * texture(map, sin(uv)) + vec4(unpackHalf2x16(bits), bitCount(bits), mod(uv.x, 0.3)); }`;

const build = (options: CompileOptions) => compile(SOURCE, { stage: 'fragment', afterPass: checkEachPass, ...options });

describe.each(['wgsl', 'glsl-es', 'spirv', 'ir'] as const)('for %s', (target) => {
  it('any capability can be taken away, and only those with no lowering there are refused, by name', () => {
    const isRefused = (name: Capability): boolean => {
      try {
        build({ target, lower: [name] });
        return false;
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        expect(error.message).toContain(`'${name}'`);
        return true;
      }
    };
    expect(CAPABILITY_NAMES.filter(isRefused)).toEqual(['pack2x16', 'transcendentals', 'imageUnits']);
  });

  it('a specialization constant takes its default without the capability', () => {
    const { overrides } = build({ target, capabilities: { specialization: false } }).reflection;
    expect(overrides).toMatchObject([{ name: 'gain', overridable: false }]);
  });
});

it.each([
  ['floatAtomics', 'storageResources'],
  ['imageAtomics', 'storageResources'],
  ['vertexStores', 'storageResources'],
  ['atomicCounters', 'storageResources'],
  ['imageWriteWithoutFormat', 'storageResources'],
  ['int64Atomics', 'int64'],
  ['subgroupIds', 'subgroups'],
  ['allSubgroupOperations', 'subgroups'],
  ['descriptorIndexing', 'resourceArrays'],
] as const)('no profile claims %s without %s', (narrow, broad) => {
  expect(Object.entries(profiles).filter(([, has]) => has[narrow] && !has[broad])).toEqual([]);
});
