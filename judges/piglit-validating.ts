/** Stands in for `tepui test` under `piglit.ts --validate`. It looks inside, so it uses src/: the IR is valid after every pass. */
import { Command } from 'commander';
import { addCompileFlags, optionsFromFlags } from '../src/cli/compile-flags.js';
import { readTest } from '../src/cli/test-command.js';
import type { Backend } from '../src/shader-test/backend.js';
import { BACKENDS } from '../src/shader-test/backends.js';
import { runTest } from '../src/shader-test/run.js';
import { checkEachPass } from '../test/support/run-ir.js';

const command = addCompileFlags(new Command().argument('<files...>').option('--backend <name>')).parse();
const options = { ...optionsFromFlags(command.opts()), afterPass: checkEachPass };
const backend = await (BACKENDS.get(command.opts().backend) as () => Promise<Backend>)();
for (const file of command.args) {
  const { status, message } = await runTest(readTest(file), backend, options);
  console.log(`${status.toUpperCase()} ${file}`);
  if (message) console.log(message.replace(/^/gm, '  '));
}
backend.dispose();
