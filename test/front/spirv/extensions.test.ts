import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { computeShader } from './assemble.js';

const annotations = '%amd = ExtInstImport "SPV_AMD_shader_trinary_minmax"';

describe('SPV_AMD_shader_trinary_minmax', () => {
  const [minusOne, minusTwo, half] = new Uint32Array(Float32Array.of(-1, -2, 0.5).buffer);

  // As integers, the bits of -1.0 are less than those of -2.0, and both are negative if signed.
  it.each([
    ['float', [1, 4, 7], [minusTwo, half, minusOne]],
    ['uint', [2, 5, 8], [half, minusTwo, minusOne]],
    ['uint', [3, 6, 9], [minusOne, half, minusTwo]],
  ])('orders operands of type %s by the instructions %j', async (type, numbers, expected) => {
    const asType = (value: string): string => `${type === 'float' ? 'Bitcast' : 'CopyObject'} %${type} ${value}`;
    const steps = numbers.map(
      (n, i) => `%r${i} = ExtInst %${type} %amd ${n} %x %y %z; %w${i} = Bitcast %uint %r${i}; out ${i} %w${i}`,
    );
    const code = `%x = ${asType('%a')}; %y = ${asType('%b')}; %h = Bitcast %uint %half; %z = ${asType('%h')}; ${steps.join(';')}`;
    const buffers = { 0: Uint32Array.of(minusOne, minusTwo), 1: new Uint32Array(3) };
    await loadShader(computeShader({ annotations, code })).dispatch([1], { buffers });
    expect([...buffers[1]]).toEqual(expected);
  });

  it.each([
    ['0 %a %a %a', /has no instruction 0/],
    ['10 %a %a %a', /has no instruction 10/],
    ['2 %a %a', /takes 3 operands/],
  ])('refuses %s', (operands, message) => {
    expect(() => compile(computeShader({ annotations, code: `%r = ExtInst %uint %amd ${operands}` }))).toThrow(message);
  });
});
