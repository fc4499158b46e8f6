import { describe, expect, it } from 'vitest';
import { CompileError, compile, type Diagnostic } from '../../../src/index.js';
import { Spv } from '../../../src/spirv/enums.generated.js';
import { randomNumbers } from '../../support/random-program.js';
import { checkEachPass } from '../../support/run-ir.js';
import { assemble, computeShader, fragmentShader } from './assemble.js';
import { IMAGE_USES, PROGRAMS } from './programs.js';

const SOUND = computeShader({ code: '%sum = IAdd %uint %a %b; out 0 %sum' });

function faultOf(words: Uint32Array | Uint8Array): Diagnostic {
  try {
    compile(words, { fileName: 'a.spv' });
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics[0];
    throw error;
  }
  throw new Error('it compiles');
}

function instructionStarts(words: Uint32Array): number[] {
  const starts = [];
  for (let at = 5; at < words.length; at += words[at] >>> 16) starts.push(at);
  return starts;
}

const startOf = (words: Uint32Array, opcode: Spv): number =>
  instructionStarts(words).find((at) => (words[at] & 0xffff) === opcode) as number;

describe('the framing', () => {
  it('needs the magic number and a known version', () => {
    expect(faultOf(SOUND.with(0, 1))).toMatchObject({ wordOffset: 0, message: expect.stringMatching('magic number') });
    expect(faultOf(SOUND.with(1, 0x20000)).message).toBe('SPIR-V 2.0 is not supported');
  });

  it('is refused wherever it is cut short', () => {
    const bytes = new Uint8Array(SOUND.buffer);
    for (let length = 0; length < bytes.length; length += 3)
      expect(faultOf(bytes.subarray(0, length)).message).toMatch(/^invalid SPIR-V/);
  });

  it('allocates nothing by its bound', () => {
    expect(compile(SOUND.with(3, 4_194_303)).code).toBe(compile(SOUND).code);
    expect(faultOf(SOUND.with(3, 0xffffffff))).toMatchObject({
      wordOffset: 3,
      message: 'the id bound may be at most 4194303, and this is 4294967295',
    });
    expect(faultOf(SOUND.with(3, 9)).message).toMatch(/out of range: the bound is 9/);
  });
});

it.each([
  ['%x = FAdd %float %a %b', Spv.FAdd, 'OpFAdd cannot take u32'],
  ['%x = IAdd %uint %a %half', Spv.IAdd, 'OpIAdd has f32 where it needs u32'],
  ['%x = IAdd %uint %a %uint', Spv.IAdd, 'is OpTypeInt'],
  ['%x = IAdd %uint %a %y; %y = ISub %uint %x %a', Spv.IAdd, 'is not defined yet'],
  ['%x = IAdd %uint %a %nothing', Spv.IAdd, 'is never defined'],
  ['%a = IAdd %uint %b %b', Spv.IAdd, 'is defined twice'],
  ['%x = IAdd %uint %a', Spv.IAdd, 'too few operands'],
  ['Store %pa %half', Spv.Store, 'stores f32 in u32'],
  ['%x = CompositeExtract %uint %a 0', Spv.CompositeExtract, 'u32 has no part 0'],
  ['%x = FunctionCall %void %main', Spv.FunctionCall, 'is recursive'],
  ['Kill; %next = Label', Spv.Kill, 'belongs in a fragment shader'],
  ['BranchConditional %true %x %y; %x = Label; Branch %y; %y = Label', Spv.BranchConditional, 'unstructured'],
  ['Branch %x; %x = Label; BranchConditional %true %x %y; %y = Label', Spv.BranchConditional, 'unstructured'],
  ['Switch %a %x; %x = Label', Spv.Switch, 'unstructured'],
  ['Branch %x; %x = Label; %y = Phi %uint %a %x', Spv.Phi, 'has no value for the branch'],
])('points at the fault in %s', (code, opcode, message) => {
  const words = computeShader({ code });
  expect(faultOf(words)).toMatchObject({
    wordOffset: startOf(words, opcode),
    message: expect.stringContaining(message),
  });
});

it('refuses a stage that it does not have by name', () => {
  const words = assemble('MemoryModel Logical GLSL450; EntryPoint MissKHR %main "main"');
  expect(faultOf(words).message).toMatch(/^ray tracing shaders are not supported/);
});

it('gives the word offset, and the line where the module has one', () => {
  const annotations = '%file = String "wäter.comp"; Source 2 450 %file "first\n  x = a + b;"';
  const lined = computeShader({ annotations, code: 'Line %file 2 0; %x = FAdd %float %a %b' });
  expect(() => compile(lined)).toThrow(/^wäter.comp:2:3: error: .* \(at word \d+\)\n {2}x = a \+ b;\n {2}\^$/);
  const unlined = computeShader({ annotations, code: 'Line %file 2 0; NoLine; %x = FAdd %float %a %b' });
  expect(() => compile(unlined, { fileName: 'a.spv' })).toThrow(/^a.spv: error: .* \(at word \d+\)$/);
});

it('limits nesting', () => {
  const levels = Array.from({ length: 300 }, (_, i) => i);
  const open = levels.map((i) => `SelectionMerge %m${i} 0; BranchConditional %true %t${i} %m${i}; %t${i} = Label`);
  const close = levels.toReversed().map((i) => `Branch %m${i}; %m${i} = Label; out 0 %a`);
  expect(faultOf(computeShader({ code: [...open, ...close].join('\n') })).message).toMatch('may nest at most 200 deep');
});

/** Most changes keep the framing whole, so that they reach the code behind the survey. */
function mutate(original: Uint32Array, random: (bound: number) => number): Uint32Array {
  const words = original.slice();
  const starts = instructionStarts(words);
  const pick = (): number => starts[starts.length - 1 - random(1 + random(starts.length))];
  const [at, other] = [pick(), pick()];
  const length = words[at] >>> 16;
  const operand = at + 1 + random(Math.max(1, length - 1));
  const changes = [
    () => words.fill(random(words[3]), operand, operand + 1),
    () => words.fill(words[operand] + random(7) - 3, operand, operand + 1),
    () => words.fill(words[operand] ^ (1 << random(32)), operand, operand + 1),
    () => words.fill((length << 16) | (words[other] & 0xffff), at, at + 1),
    () => words.fill((length << 16) | random(400), at, at + 1),
    () => words.fill((1 << 16) | Spv.Nop, at, at + length),
  ];
  return changes[random(changes.length)]();
}

it('answers every mutation with valid IR or a diagnostic', () => {
  const seeds = [...Object.values(PROGRAMS).map(computeShader), fragmentShader(IMAGE_USES)].filter(
    (words) => words.length < 2000,
  );
  let accepted = 0;
  for (let seed = 1; seed <= 2000; seed++) {
    try {
      const target = seed % 2 ? 'wgsl' : 'spirv';
      compile(mutate(seeds[seed % seeds.length], randomNumbers(seed)), { target, afterPass: checkEachPass });
      accepted++;
    } catch (error) {
      if (!(error instanceof CompileError)) throw new Error(`seed ${seed}`, { cause: error });
    }
  }
  expect(accepted).toBeGreaterThan(100);
}, 60_000);
