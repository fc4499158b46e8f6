// One measurement in a process of its own. It reads a job as JSON on standard input, and answers on descriptor 3.
import { readFileSync, writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { COMPILERS } from './compilers.mjs';

/** V8 needs both to optimize a compiler's worth of JavaScript. WebAssembly is ready in a tenth of that. */
const WARM_UP = { milliseconds: 15_000, rounds: 30 };
const ROUNDS = 9;
/** The phases after which the IR is at its largest. */
const FULLEST = ['front-end', 'promote-variables', 'legalize-exits'];

const { compiler, task, files, entry } = JSON.parse(readFileSync(0, 'utf8'));
const load = () => COMPILERS[compiler](entry);
const shaders = files.map(({ file, text, stage }) => ({
  stage,
  source: text ?? (file.endsWith('.spv') ? new Uint8Array(readFileSync(file)) : readFileSync(file, 'utf8')),
}));

/** Of all threads, so that collecting garbage in the background counts. */
function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function warmUp(compile, chosen = shaders) {
  const share = compiler.startsWith('tepui') ? 1 : 0.1;
  const end = cpuMilliseconds() + share * WARM_UP.milliseconds;
  for (let round = 0; round < share * WARM_UP.rounds || cpuMilliseconds() < end; round++)
    for (const shader of chosen) compile(shader);
}

function liveBytes() {
  // Buffers that one collection finds dead are freed by the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** The mean, since a collection falls into some runs and not into others. */
function meanTime(compile, shader, milliseconds) {
  const start = cpuMilliseconds();
  let runs = 0;
  for (; runs < 3 || cpuMilliseconds() - start < milliseconds; runs++) compile(shader);
  return (cpuMilliseconds() - start) / runs;
}

const TASKS = {
  /** Which shaders it takes. A peer that traps is loaded anew. */
  async accepts() {
    let compile = await load();
    const accepted = [];
    for (const shader of shaders) {
      try {
        accepted.push(Boolean(compile(shader)));
      } catch (error) {
        accepted.push(false);
        if (error.name !== 'CompileError') compile = await load();
      }
    }
    return accepted;
  },

  /** The best time of a round of all the shaders, and the most memory left in use. */
  async warm() {
    const compile = await load();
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
    return { milliseconds, heap: heap / 2 ** 20, resident: process.resourceUsage().maxRSS / 2 ** 10 };
  },

  /** The time to load the compiler and compile each shader once. */
  async cold() {
    const [start, cpuStart] = [performance.now(), cpuMilliseconds()];
    const compile = await load();
    for (const shader of shaders) compile(shader);
    return { wall: performance.now() - start, cpu: cpuMilliseconds() - cpuStart };
  },

  /** The time to compile each shader once, after loading and, for tepui, after `warmUp`. */
  async ready() {
    const compile = await load();
    compile.warmUp?.({ language: files[0].language });
    const [start, cpuStart] = [performance.now(), cpuMilliseconds()];
    for (const shader of shaders) compile(shader);
    return { wall: performance.now() - start, cpu: cpuMilliseconds() - cpuStart };
  },

  /** The time for each shader. */
  async times() {
    const compile = await load();
    warmUp(
      compile,
      shaders.filter(({ source }) => source.length < 100_000),
    );
    const passes = [1, 2, 3].map(() => shaders.map((shader) => meanTime(compile, shader, 300)));
    return shaders.map((_, i) => Math.min(...passes.map((times) => times[i])));
  },

  /** For each shader, the most memory that is live between two phases. Machine code would count too, so V8 must make none. */
  async footprints() {
    const compile = await load();
    for (let round = 0; round < 10; round++) for (let i = 0; i < shaders.length; i += 3) compile(shaders[i]);
    const footprint = (shader) => {
      let most = 0;
      compile(shader, (phase) => {
        if (FULLEST.includes(phase)) most = Math.max(most, liveBytes());
      });
      return most - liveBytes();
    };
    return shaders.map((shader) => Math.min(footprint(shader), footprint(shader)));
  },

  /** The live heap after every 2,000 of 10,000 compiles. No two have the same source, so that a cache would show. */
  async heap() {
    const compile = await load();
    const sizes = [];
    for (let i = 1; i <= 10_000; i++) {
      const { stage, source } = shaders[i % shaders.length];
      compile({ stage, source: `${source}\nstruct Unique${i} { int member${i}[${i}]; };\n` });
      if (i % 100 === 0) await setImmediate();
      if (i % 2000 === 0) sizes.push(liveBytes() / 2 ** 20);
    }
    return sizes;
  },

  /** The time on the clock in each of tepui's passes, for one round. */
  async phases() {
    const compile = await load();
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
