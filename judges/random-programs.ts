/** Random programs, run as WGSL on Dawn and compared with the interpreter's result for the unoptimized IR. */
import assert from 'node:assert/strict';
import { Op } from '../src/ir/op.js';
import { walkModule } from '../src/ir/walk.js';
import { openDevice, runCompute } from '../test/support/dawn.js';
import { randomInput, randomProgram, WORDS } from '../test/support/random-program.js';
import { interpret, irToWgsl } from '../test/support/run-ir.js';
import { Score, useLavapipe } from './setup.js';

useLavapipe();
const device = await openDevice();

const score = new Score();
for (let seed = 0; seed < (process.argv.includes('--slice') ? 40 : 500); seed++) {
  const barriers = seed % 8 === 7;
  const reference = randomProgram(seed, barriers);
  walkModule(reference, (inst) => inst.op === Op.barrier && inst.remove());
  const expected = interpret(reference, randomInput(seed));
  for (const optimize of [true, false]) {
    await score.check(`seed ${seed}${optimize ? '' : ' -O0'}`, async () => {
      const code = irToWgsl(randomProgram(seed, barriers), { optimize });
      const [, output] = await runCompute(device, code, [randomInput(seed), new Uint32Array(WORDS)]);
      assert.deepEqual([...output], expected);
    });
  }
}
score.finish('random-programs');
