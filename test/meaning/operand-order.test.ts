import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile } from '../../src/index.js';
import { OPERAND_ORDERS, shaderOf } from './operand-orders.js';

async function red(source: string, options: Omit<CompileOptions, 'target'> = {}): Promise<number> {
  const shader = loadShader(source, { stage: 'fragment', engine: 'interpreter', ...options });
  return (await shader.render({ width: 1, height: 1 })).data[0];
}

describe.each(OPERAND_ORDERS)('%s', (expression, inOpenGl, inVulkan) => {
  it(`is ${inOpenGl} in ES and OpenGL`, async () => {
    const source = shaderOf(expression);
    expect(await red(source)).toBe(inOpenGl);
    expect(await red(source, { optimize: false })).toBe(inOpenGl);
    expect(await red(shaderOf(expression, '330'))).toBe(inOpenGl);
    expect(await red(shaderOf(expression, '450'), { dialect: 'opengl' })).toBe(inOpenGl);
  });

  it(`is ${inVulkan} in Vulkan, and stays so in GLSL ES output`, async () => {
    const source = shaderOf(expression, '450');
    expect(await red(source)).toBe(inVulkan);
    for (const optimize of [true, false])
      expect(await red(compile(source, { stage: 'fragment', target: 'glsl-es', optimize }).code)).toBe(inVulkan);
  });
});
