/**
 * The real GLSL in ../shared/corpus, with the IR validated after every pass. A `web` shader must give WGSL that Dawn
 * and naga accept. Any other must compile, or be refused by name. `--slice` leaves out the run without the optimizer.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { compileChecked } from './checked.js';
import { CompileError } from './packed.js';
import { corpus, Score } from './setup.js';
import { wgslErrors } from './wgsl/validate.js';

const NAMES_A_FEATURE = /tepui does not support|^WGSL (has no|lacks the capability|cannot|needs)/;
/** How many `web` shaders compile today. It may only rise. */
const LEAST_VALID = 467;

const score = new Score();
for (const optimize of process.argv.includes('--slice') ? [true] : [true, false]) {
  let valid = 0;
  const shaders = corpus('glsl');
  for (const { path, file, stage, web } of shaders) {
    await score.check(`${path}${optimize ? '' : ' -O0'}`, async () => {
      try {
        const { code } = compileChecked(readFileSync(file, 'utf8'), {
          stage,
          optimize,
          fileName: path,
        });
        assert.deepEqual(await wgslErrors(code), []);
        if (web) valid++;
      } catch (error) {
        const first = error instanceof CompileError && error.diagnostics.find(({ severity }) => severity === 'error');
        if (web || !first || !NAMES_A_FEATURE.test(first.message)) throw error;
        if (process.argv.includes('--verbose')) console.log(`refused ${path}: ${first.message}`);
      }
    });
  }
  console.log(
    `${optimize ? 'optimized' : 'unoptimized'}: ${valid} of ${shaders.filter(({ web }) => web).length} web shaders give valid WGSL`,
  );
  await score.check('the count of valid shaders', () => assert(valid >= LEAST_VALID));
}
score.finish('corpus');
