/**
 * Each `NAME.ir` here starts with the passes to run on it, and `NAME.expected.ir` is what they make of it. Before and
 * after are also interpreted on seeded inputs, so that a snapshot cannot bless a wrong result.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createContext } from '../../src/driver/options.js';
import type { Module } from '../../src/ir/module.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { validate } from '../../src/ir/validate.js';
import type { Context } from '../../src/target/context.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { randomInput } from '../support/random-program.js';
import { checkEachPass, interpret } from '../support/run-ir.js';

/** Every file may use these. They are left out of the expected text. */
const PRELUDE = `stage compute
global @in: storage array<u32, 16> {"binding":0,"layout":"std430"}
global @out: storage array<u32, 16> {"binding":1,"layout":"std430"}
`;

/** A pass has the name of its file, unless another follows a `#`. */
async function loadPass(address: string): Promise<(module: Module, context: Context) => void> {
  const [path, name = path.replace(/.*\//, '').replace(/-(.)/g, (_, initial: string) => initial.toUpperCase())] =
    address.split('#');
  return (await import(join(import.meta.dirname, '../../src', `${path}.ts`)))[name];
}

/** That of WGSL, but for what a line `// context: JSON` changes. */
function contextOf(text: string): Context {
  const changes = JSON.parse(/^\/\/ context: (.*)/m.exec(text)?.[1] ?? '{}');
  const context = createContext({}, WGSL_TARGET);
  return { ...context, ...changes, capabilities: { ...context.capabilities, ...changes.capabilities } };
}

it.each(readdirSync(import.meta.dirname).filter((file) => /^[^.]*\.ir$/.test(file)))('%s', async (file) => {
  const text = readFileSync(join(import.meta.dirname, file), 'utf8');
  const module = parseModule(PRELUDE + text);
  validate(module);
  const results = () => [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => interpret(module, randomInput(seed)));
  const expected = results();
  expect(expected.flat().some((word) => word !== 0)).toBe(true);
  for (const path of (/^\/\/ passes: (.*)/.exec(text) as RegExpExecArray)[1].split(' ')) {
    (await loadPass(path))(module, contextOf(text));
    checkEachPass(path, module);
    expect(results(), path).toEqual(expected);
  }
  const printed = printModule(module)
    .replace(/^(stage|global @(in|out):).*\n/gm, '')
    .trimStart();
  await expect(printed).toMatchFileSnapshot(file.replace(/\.ir$/, '.expected.ir'));
});
