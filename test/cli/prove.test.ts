import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { tepui } from './call.js';

const LIBRARY = pathToFileURL(resolve('src/library/index.ts')).href;
let files = 0;

/** A config is loaded once for each path, so each call has a file of another name. */
function prove(...rules: string[]): ReturnType<typeof tepui> {
  const name = `rules${files++}.mjs`;
  const text = `import { inexact, rule } from '${LIBRARY}';
    const test = (inst) => inst.opcode === 'constant' && inst.value % 2 === 0;
    export default [${rules.join(', ')}];`;
  return tepui(`prove ${name}`, { [name]: text });
}

it('proves true rules, with a condition that the range analysis decides', async () => {
  const { status, stdout } = await prove(
    "rule('(mul a:isInt:is32 2)', '(add a a)')",
    "rule('(and a:isUnsigned:is32:isByte 255)', 'a', { isByte: { means: '(lt x 256)' } })",
  );
  expect(stdout).toMatch(/^proved: .*\nproved: .*\n2 rules: 2 proved\n$/);
  expect(status).toBe(0);
});

it('says what a proof takes on trust', async () => {
  const { status, stdout } = await prove(
    "rule('(and a:isSigned:is32:isEven 1)', '0', { isEven: { test, means: '(eq (and x 1) 0)' } })",
  );
  expect(stdout).toMatch(/^conditional: .*\n.*if the test of isEven passes only where \(eq \(and x 1\) 0\)/);
  expect(status).toBe(0);
});

it.each([
  ["rule('(add a:isFloat 0)', 'a')", /^false: .*\n {2}f16: a = -0 gives -0, not 0\n/],
  ["inexact('(neg (sub a:isFloat b))', '(sub b a)')", /^false: .*gives 0, not -0\n.*signs of zeros/s],
  ["rule('(and a:isSigned:is32:isEven 1)', '0', { isEven: test })", /^unproved: .*isEven may rule that out/s],
  [
    "rule('(and a:isSigned:is32:isEven 3)', '0', { isEven: { test, means: '(eq (and x 3) 0)' } })",
    /^false: .*passes the test of isEven, though/s,
  ],
  ["rule('(add a:isInt:is32 b)', '7', '(and (lt a b) (lt b a))')", /^unproved: .*never applies/s],
  ["rule('(add a a)', '(shl a 1)')", /^unproved: .*also matches a: f16, where there is no shl/s],
  // The two vectors may differ in length.
  ["rule('(sub (dot (splat a:isSigned:is32) 1) (dot (splat a) 1))', '0')", /^false: /],
  ["rule('(ldexp a:is32 b)', 'a')", /^false: /],
])('fails for %s', async (rule, message) => {
  const { status, stdout } = await prove(rule);
  expect(stdout).toMatch(message);
  expect(status).toBe(1);
});

it('fails for a file without rules', async () => {
  expect(await prove()).toMatchObject({ status: 1, stderr: expect.stringContaining('it exports no rules') });
});
