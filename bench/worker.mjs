// One measurement in a process of its own. It reads a job as JSON on standard input, and answers on descriptor 3.
import { readFileSync, writeSync } from 'node:fs';
import { COMPILERS } from './compilers.mjs';

/** V8 needs this long to optimize a compiler's worth of JavaScript. WebAssembly is ready sooner. */
const WARM_UP_MS = 15_000;
const ROUNDS = 9;

const { compiler, task, files } = JSON.parse(readFileSync(0, 'utf8'));
const shaders = files.map(({ file, stage }) => ({
  stage,
  source: file.endsWith('.spv') ? new Uint8Array(readFileSync(file)) : readFileSync(file, 'utf8'),
}));

/** Of all threads, so that collecting garbage in the background counts. */
function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function warmUp(compile) {
  for (
    const start = cpuMilliseconds();
    cpuMilliseconds() - start < (compiler.startsWith('tepui') ? WARM_UP_MS : WARM_UP_MS / 10);
  )
    for (const shader of shaders) compile(shader);
}

const TASKS = {
  /** Which shaders it takes. A peer that traps is loaded anew. */
  async accepts() {
    let compile = await COMPILERS[compiler]();
    const accepted = [];
    for (const shader of shaders) {
      try {
        accepted.push(Boolean(compile(shader)));
      } catch (error) {
        accepted.push(false);
        if (error.name !== 'CompileError') compile = await COMPILERS[compiler]();
      }
    }
    return accepted;
  },

  /** The best time of a round of all the shaders, that of the very first on the clock, and the most memory left in use. */
  async warm() {
    const compile = await COMPILERS[compiler]();
    const begun = performance.now();
    for (const shader of shaders) compile(shader);
    const firstRound = performance.now() - begun;
    warmUp(compile);
    const times = Array.from({ length: ROUNDS }, () => {
      const start = cpuMilliseconds();
      for (const shader of shaders) compile(shader);
      return cpuMilliseconds() - start;
    });
    let heap = 0;
    for (const shader of shaders) {
      compile(shader);
      heap = Math.max(heap, process.memoryUsage().heapUsed);
    }
    const milliseconds = Math.min(...times);
    return { milliseconds, firstRound, heap: heap / 2 ** 20, resident: process.resourceUsage().maxRSS / 2 ** 10 };
  },

  /** The time on the clock to load the compiler and compile one shader. */
  async cold() {
    const start = performance.now();
    (await COMPILERS[compiler]())(shaders[0]);
    return performance.now() - start;
  },

  /** The time on the clock in each of tepui's passes, for one round. */
  async phases() {
    const compile = await COMPILERS[compiler]();
    warmUp(compile);
    const times = {};
    let last;
    const lap = (name) => {
      times[name] = (times[name] ?? 0) + (performance.now() - last) / ROUNDS;
      last = performance.now();
    };
    for (let round = 0; round < ROUNDS; round++) {
      for (const shader of shaders) {
        last = performance.now();
        compile(shader, lap);
        lap('back-end');
      }
    }
    return times;
  },
};

writeSync(3, JSON.stringify(await TASKS[task]()));
