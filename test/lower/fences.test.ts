import { expect, it } from 'vitest';
import { compile } from '../../src/index.js';

it('forwards no memory across a fence, even where the target has none to print', () => {
  const { code, diagnostics } = compile(
    `#version 450
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Out { float total; };
    shared float sums[16];
    void main() {
      uint i = gl_LocalInvocationIndex;
      sums[i] += sums[i + 2u];
      memoryBarrierShared();
      sums[i] += sums[i + 1u];
      total = sums[0];
    }`,
    { stage: 'compute' },
  );
  expect(code.match(/sums\[\w+\] \+?=/g)).toHaveLength(2);
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining('orders nothing')]);
});
