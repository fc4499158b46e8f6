/** `tepui prove` from the packed package: a clear error without its optional solver, and verdicts with it. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, install, scratchFolder } from './packed.js';
import { Score } from './setup.js';

const folder = scratchFolder();
install(folder, []);

function prove(rules: string): { status: number | null; printed: string } {
  writeFileSync(join(folder, 'rules.mjs'), `import { rule } from 'tepui/ir';\nexport const rules = [${rules}];`);
  const args = ['node_modules/tepui/dist/tepui.cjs', 'prove', 'rules.mjs'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  return { status, printed: stdout + stderr };
}

function expectRun(rules: string, status: number, message: RegExp): void {
  const run = prove(rules);
  assert.match(run.printed, message);
  assert.equal(run.status, status);
}

const TRUE = "rule('(mul a:isInt:is32 2)', '(add a a)')";
const score = new Score();
await score.check('without Z3', () => expectRun(TRUE, 2, /^error: .*npm install --save-dev z3-solver/));
symlinkSync(join(CHECKOUT, 'node_modules/z3-solver'), join(folder, 'node_modules/z3-solver'));
await score.check('a true rule and a false one', () =>
  expectRun(
    `${TRUE}, rule('(shr (shl a:isUnsigned 1) 1)', 'a')`,
    1,
    /^proved: .*\nfalse: .*\n {2}u8\S*: a = \d+ gives/,
  ),
);
score.finish('prove');
