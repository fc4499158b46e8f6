/**
 * Spreads the items of a job over threads, which take them from a shared counter. The caller's thread works too, and
 * never waits for one that has not begun: a thread that comes late finds nothing left, and does not touch the memory.
 */
import { nodeCores, startNodeThread, type Thread } from './node-threads.js';

export type Run = (thread: number, first: number, end: number) => void;

/** Is told that all items before `end` are done, so that their results can be collected while others still run. */
export type Progress = (end: number) => void;

/** Does what is left of a task on the caller's thread, and waits for the other threads. */
type Join = (progress?: Progress) => void;

export interface Task {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly count: number;
}

/** A browser has shared memory only on a page that is cross-origin isolated. */
export const HAS_SHARED_MEMORY = typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;

/** The words that threads share. From `DONE` on, each chunk has a flag. */
const [NEXT, BUSY, FAILED, DONE] = [0, 1, 2, 3];

/**
 * The worker's message handler. It is source text so that no bundler or loader can change it. A message has a `memory`
 * and a `module` only if they are new to the worker, and a message with no `counters` makes it drop both. `grow(0)`
 * updates the worker's view of a memory that another thread has grown.
 */
const LISTENER = `((memory, module, run) => (message) => {
  const { count, start, chunk, thread, counters } = message;
  if (message.memory || !counters) [memory, run] = [message.memory];
  if (message.module || !counters) [module, run] = [message.module];
  message.memory?.grow(0);
  if (!counters || Atomics.load(counters, ${NEXT}) >= count) return;
  run ??= new WebAssembly.Instance(module, { host: { memory, print() {} } }).exports.run;
  Atomics.add(counters, ${BUSY}, 1);
  try {
    for (let first; (first = Atomics.add(counters, ${NEXT}, chunk)) < count; ) {
      run(thread, first, Math.min(first + chunk, count));
      Atomics.store(counters, ${DONE} + (first - start) / chunk, 1);
    }
  } catch {
    Atomics.store(counters, ${NEXT}, count);
    Atomics.store(counters, ${FAILED}, 1);
  }
  Atomics.sub(counters, ${BUSY}, 1);
  Atomics.notify(counters, ${BUSY});
})()`;

/** The least remaining work, in milliseconds, that repays waking the threads, and that repays starting them. */
const WORTH_WAKING = 0.5;
const WORTH_STARTING = 100;
/** The milliseconds that the caller's thread works alone before it estimates how long a job will take. */
const SAMPLE = 0.1;
const CHUNKS_PER_THREAD = 32;

const pool: Thread[] = [];
/** The last task of each thread, and the size that its memory had. */
const lastTasks = new Map<Thread, Task & { size: number }>();
/** The milliseconds spent so far on jobs that threads would have sped up. */
let missed = 0;
let cores: number | undefined;

export function coreCount(): number {
  cores ??= HAS_SHARED_MEMORY ? (nodeCores() ?? globalThis.navigator?.hardwareConcurrency ?? 1) : 1;
  return cores;
}

function startWebThread(): Thread {
  const source = `const listen = ${LISTENER}; onmessage = ({ data }) => listen(data)`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
}

function recruit(count: number): Thread[] {
  try {
    while (pool.length < count) pool.push(startNodeThread(LISTENER) ?? startWebThread());
  } catch {
    // A content security policy, or Node's permissions, may forbid threads.
    cores = pool.length + 1;
  }
  return pool.slice(0, count);
}

/** The main thread of a page may not sleep, so it spins for the length of a chunk. */
function waitForOthers(counters: Int32Array): void {
  for (let busy = Atomics.load(counters, BUSY); busy > 0; busy = Atomics.load(counters, BUSY)) {
    if (typeof document === 'undefined' || nodeCores()) Atomics.wait(counters, BUSY, busy);
  }
}

/** Returns what a thread lacks for a task. Receiving a memory and making an instance can take longer than a short task. */
function newsFor(thread: Thread, task: Task): Partial<Task> {
  const { module, memory, count } = task;
  const [last, size] = [lastTasks.get(thread), memory.buffer.byteLength];
  lastTasks.set(thread, { module, memory, count, size });
  return {
    count,
    module: last?.module === module ? undefined : module,
    memory: last?.memory === memory && last.size === size ? undefined : memory,
  };
}

/** Makes the threads let go of a memory that no task will use again. */
export function dropMemory(memory: WebAssembly.Memory): void {
  for (const [thread, last] of lastTasks) {
    if (last.memory !== memory) continue;
    lastTasks.delete(thread);
    thread.postMessage({});
  }
}

/** Hands the items from `start` on to the other threads. */
function share(task: Task, run: Run, start: number, [own, ...others]: readonly number[]): Join {
  const { count } = task;
  const chunks = CHUNKS_PER_THREAD * (others.length + 1);
  const chunk = Math.ceil((count - start) / chunks);
  const counters = new Int32Array(new SharedArrayBuffer(4 * (DONE + chunks + 1)));
  counters[NEXT] = start;
  for (const [i, helper] of recruit(others.length).entries())
    helper.postMessage({ ...newsFor(helper, task), start, chunk, thread: others[i], counters });
  return (progress) => {
    let done = 0;
    try {
      for (let first = Atomics.add(counters, NEXT, chunk); first < count; first = Atomics.add(counters, NEXT, chunk)) {
        run(own, first, Math.min(first + chunk, count));
        counters[DONE + (first - start) / chunk] = 1;
        while (Atomics.load(counters, DONE + done)) done++;
        progress?.(Math.min(start + done * chunk, count));
      }
    } finally {
      Atomics.store(counters, NEXT, count);
      waitForOthers(counters);
    }
    if (counters[FAILED]) throw new WebAssembly.RuntimeError('a thread has trapped');
  };
}

/**
 * Starts one of many tasks, while the caller has other work. Without other threads, nothing happens until the caller
 * joins.
 */
export function startItems(task: Task, run: Run, threads: readonly number[]): Join {
  if (threads.length === 1) return () => run(threads[0], 0, task.count);
  if (pool.length > 0 || missed > WORTH_STARTING) return share(task, run, 0, threads);
  return () => {
    const began = performance.now();
    run(threads[0], 0, task.count);
    missed += performance.now() - began;
  };
}

/** Runs all items of a task. `threads` has the address of the private memory of each thread that may take part. */
export function runItems(task: Task, run: Run, threads: readonly number[], progress?: Progress): void {
  const { count } = task;
  const began = performance.now();
  let done = 0;
  while (done < count) {
    const elapsed = performance.now() - began;
    const left = done > 0 && elapsed > SAMPLE && count - done > 1 ? (elapsed * (count - done)) / done : 0;
    if (threads.length > 1 && left > WORTH_WAKING && (pool.length > 0 || missed + left > WORTH_STARTING)) {
      share(task, run, done, threads)(progress);
      return;
    }
    const end = Math.min(count, done + 1 + Math.min(done, count >> 4));
    run(threads[0], done, end);
    done = end;
    progress?.(done);
  }
  const spent = performance.now() - began;
  if (threads.length > 1 && spent > 2 * WORTH_WAKING) missed += spent;
}
