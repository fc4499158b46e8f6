/** Calls the functions of `worker/main.ts`, so that the page stays lively whatever a shader costs. */
import type { Functions, Reply } from './worker/main.js';
import CompilerWorker from './worker/main.js?worker&inline';

export type Remote = <Name extends keyof Functions>(
  name: Name,
  ...args: Parameters<Functions[Name]>
) => Promise<Awaited<ReturnType<Functions[Name]>>>;

export function startWorker(): Remote {
  const worker = new CompilerWorker();
  const waiting = new Map<number, (reply: Reply) => void>();
  let calls = 0;
  worker.onmessage = ({ data }: MessageEvent<Reply>) => waiting.get(data.id)?.(data);
  return (name, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++calls, ({ id, result, error }) => {
        waiting.delete(id);
        if (error === undefined) resolve(result as never);
        else reject(new Error(error));
      });
      worker.postMessage({ id: calls, name, args });
    });
}

/** Gives a function that starts `job`. While it runs, any number of further calls run it once more afterwards. */
export function oneAtATime(job: () => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
}
