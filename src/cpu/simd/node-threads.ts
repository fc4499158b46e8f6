/** Node's worker threads. The module is looked up at run time, so that a bundle for browsers needs no shim. */

export interface Thread {
  postMessage(task: unknown): void;
}

const node = (): typeof process | undefined => ('getBuiltinModule' in (globalThis.process ?? {}) ? process : undefined);

/** Returns the number of cores, or undefined outside Node. */
export function nodeCores(): number | undefined {
  return node()?.getBuiltinModule('node:os').availableParallelism();
}

/** `listener` is the source of a function that takes each message. The thread never keeps the process alive. */
export function startNodeThread(listener: string): Thread | undefined {
  const threads = node()?.getBuiltinModule('node:worker_threads');
  if (!threads) return undefined;
  const source = `process.getBuiltinModule('node:worker_threads').parentPort.on('message', ${listener})`;
  const worker = new threads.Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), { execArgv: [] });
  // A thread that fails to start takes no items, and the others do them all.
  worker.on('error', () => {}).unref();
  return worker;
}
