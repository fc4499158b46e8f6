import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { legalize } from '../../../src/driver/legalize.js';
import { createContext } from '../../../src/driver/options.js';
import { spirvToIr } from '../../../src/front/spirv/index.js';
import { compile } from '../../../src/index.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';
import { spirvTarget } from '../../../src/targets/spirv/index.js';
import { wgslErrors } from '../../support/dawn.js';
import { randomInput, randomProgram } from '../../support/random-program.js';
import { checkEachPass, interpret } from '../../support/run-ir.js';
import { assemble, computeShader } from './assemble.js';
import { PROGRAMS } from './programs.js';

async function run(words: Uint32Array, input: number[], length: number, options = {}): Promise<Uint32Array> {
  const output = new Uint32Array(length);
  const shader = loadShader(words, { afterPass: checkEachPass, ...options });
  await shader.dispatch([1, 1, 1], { buffers: { 0: Uint32Array.from(input), 1: output } });
  return output;
}

describe.each(Object.entries(PROGRAMS))('%s', (_, program) => {
  const words = computeShader(program);

  it('gives its words as read, optimized, and after a trip through the writer', async () => {
    const rewritten = compile(words, { target: 'spirv', afterPass: checkEachPass }).code;
    for (const [input, output] of program.runs) {
      const expected = Uint32Array.from(output);
      expect(await run(words, input, output.length, { optimize: false })).toEqual(expected);
      expect(await run(words, input, output.length)).toEqual(expected);
      expect(await run(rewritten, input, output.length)).toEqual(expected);
    }
  });

  it('gives valid WGSL', async () => {
    expect(await wgslErrors(compile(words, { afterPass: checkEachPass }).code)).toEqual([]);
  });
});

it('specializes by id and by name, and leaves the rest open', async () => {
  const words = computeShader(PROGRAMS['specialization constants in a length, an initializer and code']);
  for (const specialization of [{ 3: 5 }, { count: 5 }])
    expect([...(await run(words, [1, 0], 3, { specialization }))]).toEqual([1, 10, 9]);
  expect(compile(words).code).toContain('@id(3) override count: u32 = 2');
  expect(() => compile(words, { specialization: { count: -1 } })).toThrow("cannot specialize 'count' to -1");
  expect(() => compile(words, { specialization: { cuont: 1 } })).toThrow("no specialization constant 'cuont'");
});

it('switches on 64 bits', async () => {
  const words = computeShader({
    declarations: '%long = TypeInt 64 0; %uvec2 = TypeVector %uint 2',
    code: `%v = CompositeConstruct %uvec2 %a %b; %n = Bitcast %long %v; SelectionMerge %done 0; Switch %n %done 1 0 %low 1 1 %high
      %low = Label; out 0 %4; Branch %done; %high = Label; out 0 %5; Branch %done; %done = Label`,
  });
  const results = await Promise.all([0, 1, 2].map((high) => run(words, [1, high], 1)));
  expect(results.map(([word]) => word)).toEqual([4, 5, 0]);
});

it('tells the null pointer from one to the first thing that is declared', async () => {
  const words = assemble(`
    MemoryModel Logical GLSL450; EntryPoint GLCompute %main "main"; ExecutionMode %main LocalSize 1 1 1
    Decorate %B Block; MemberDecorate %B 0 Offset 0; Decorate %out Binding 1
    %void = TypeVoid; %action = TypeFunction %void; %bool = TypeBool; %uint = TypeInt 32 0; %B = TypeStruct %uint
    %pointer = TypePointer StorageBuffer %B; %out = Variable %pointer StorageBuffer
    %null = ConstantNull %pointer; %4 = Constant %uint 4; %5 = Constant %uint 5
    %main = Function %void 0 %action; %entry = Label; %isNull = PtrEqual %bool %out %null
    %x = Select %uint %isNull %4 %5; %whole = CompositeConstruct %B %x; Store %out %whole; Return; FunctionEnd`);
  const output = new Uint32Array(1);
  await loadShader(words).dispatch([1, 1, 1], { buffers: { 1: output } });
  expect([...output]).toEqual([5]);
});

it.each([100, 1100])('fills a struct of %i members one by one, with few instructions for each', (count) => {
  const inserts = Array.from({ length: count }, (_, i) => `%s${i + 1} = CompositeInsert %S %${i % 9} %s${i} ${i}`);
  const words = computeShader({
    declarations: `%S = TypeStruct ${'%uint '.repeat(count)}; %s0 = ConstantNull %S`,
    code: `${inserts.join(';')}; %x = CompositeExtract %uint %s${count} 70; out 0 %x`,
  });
  const module = spirvToIr(words, {}, new Diagnostics());
  expect(module.idBound).toBeLessThan(10 * count);
  if (count === 100) expect(interpret(module, randomInput(1))[0]).toBe(7);
});

it('writes through a variable pointer only to the buffers that it can point into', () => {
  const words = computeShader(PROGRAMS['a pointer that is selected, and one that walks in a loop']);
  const stored = [...compile(words).code.matchAll(/^ *(resource_\w+)\S* = /gm)].map(([, buffer]) => buffer);
  expect(new Set(stored)).toEqual(new Set(['resource_0_1']));
});

it('reads back random programs from the writer', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const module = randomProgram(seed);
    const expected = interpret(module, randomInput(seed));
    const backend = spirvTarget({});
    const context = createContext({ optimize: seed % 2 === 0 }, backend);
    legalize([module], context);
    const read = spirvToIr(backend.emit(module, context).code, {}, new Diagnostics());
    checkEachPass('reading', read);
    expect(interpret(read, randomInput(seed)), `seed ${seed}`).toEqual(expected);
  }
});
