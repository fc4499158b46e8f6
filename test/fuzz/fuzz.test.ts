/** The first trials of `judges/fuzz.ts`, which also has outside validators look at the output. */
import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { shrink } from './mutate.js';
import { attempt, INPUTS, type Language, languagesOf, trialOf } from './trials.js';

test('the inputs that are only there to be mutated are sound', async () => {
  for (const [language, inputs] of Object.entries(INPUTS)) {
    for (const input of inputs.filter(({ path }) => path.includes('seeds'))) {
      const stage = input.path.endsWith('.comp') ? 'compute' : input.path.endsWith('.vert') ? 'vertex' : 'fragment';
      const options = language === 'wgsl' ? { fileName: input.path } : ({ stage } as const);
      expect(await attempt({ ...input, language: language as Language, options }), input.path).not.toBe('refused');
    }
  }
});

test('mutants end in a result or a diagnostic, and some in each', async () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < 350; seed++) {
    for (const language of languagesOf(seed)) {
      const trial = trialOf(seed, language);
      const outcome = await attempt(trial).catch((cause) => Promise.reject(new Error(`seed ${seed}`, { cause })));
      seen.add(`${language} ${outcome === 'refused'}`);
    }
  }
  expect(seen.size).toBe(2 * Object.keys(INPUTS).length);
}, 60_000);

test.each(['%y: u32 = swizzle[y]', '%p: ptr<storage, u32> = access'])(
  'IR that lacks operands is refused: %s',
  async (line) => {
    const text = `stage compute\nentry @main() {\n${line}\nreturn\n}`;
    expect(await attempt({ language: 'ir', path: 'a.ir', text, options: {} })).toBe('refused');
  },
);

test('a failure is shrunk', async () => {
  expect(await shrink('a b\nc + d\ne', async (text) => text.includes('+'))).toBe('+');
});

test('nothing shares a location with the member of a struct', () => {
  const text = `#version 450
struct Pair { float a; };
layout(location = 0) in Pair pair; layout(location = 0, component = 2) in float shade;
void main() {}`;
  expect(() => compile(text, { stage: 'fragment', target: 'spirv' })).toThrow('overlap at location 0');
});
