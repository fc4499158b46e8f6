import { expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { computeShader } from './assemble.js';

const NO_SCOPE = 24;

/** Each `@` is an instruction of the set. */
function withInstructionsOf(set: string): Uint32Array {
  let count = 0;
  const expand = (text: string): string =>
    text.replaceAll('@', () => `%note${count++} = ExtInst %void %set ${NO_SCOPE}`);
  return computeShader({
    annotations: `%set = ExtInstImport "${set}"`,
    declarations: '%unary = TypeFunction %uint %uint',
    code: '%sum = FunctionCall %uint %next %a; out 0 %sum',
    functions: expand(`
      %next = Function %uint 0 %unary; @; %n = FunctionParameter %uint; @
      %start = Label; %isZero = IEqual %bool %n %0; SelectionMerge %end 0; @; BranchConditional %isZero %zero %end; @
      %zero = Label; @; Branch %end; @
      %end = Label; @; %step = Phi %uint %7 %zero %1 %start; %result = IAdd %uint %n %step; ReturnValue %result; @
      FunctionEnd`),
  });
}

it.each(['NonSemantic.Shader.DebugInfo.100', 'OpenCL.DebugInfo.100'])('%s may stand outside blocks', async (set) => {
  const output = new Uint32Array(1);
  await loadShader(withInstructionsOf(set)).dispatch([1, 1, 1], { buffers: { 0: Uint32Array.of(41, 0), 1: output } });
  expect(output[0]).toBe(42);
});

it.each(['GLSL.std.450', 'NonSemantic.DebugPrintf'])('%s may not', (set) => {
  expect(() => compile(withInstructionsOf(set))).toThrow('does not fit the function');
});
