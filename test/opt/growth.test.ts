import { expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { walkModule } from '../../src/ir/walk.js';

const times = (count: number, piece: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => piece(i)).join('\n');

/** Each of `n` variables changes between two of `n` breaks. */
const crowded = (n: number): string => `#version 450
layout(binding = 0) buffer Data { uint stop; uint sum; };
void main() {
  ${times(n, (i) => `uint v${i} = ${i}u;`)}
  uint steps = 0u;
  while (true) { ${times(n, (i) => `v${i} += 2u; if (++steps == stop) break;`)} }
  ${times(n, (i) => `sum += v${i};`)}
}`;

function mostOperands(source: string): number {
  let most = 0;
  compile(source, {
    stage: 'compute',
    afterPass(name, module) {
      let operands = 0;
      if (name === 'promote-variables') walkModule(module, ({ args }) => (operands += args.length));
      most = Math.max(most, operands);
    },
  });
  return most;
}

it('does not pass every variable at every jump', async () => {
  expect(mostOperands(crowded(600)) / mostOperands(crowded(200))).toBeLessThan(3.3);
  const words = Uint32Array.of(333, 0);
  await loadShader(crowded(200), { stage: 'compute' }).dispatch([1, 1, 1], { buffers: { 0: words } });
  expect(words[1]).toBe((199 * 200) / 2 + 2 * 333);
});
