/** Runs the script that `TEPUI_COMMAND` names, and at its end prints how many threads it sent messages to. */
import process from 'node:process';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';

const threads = new Set<Worker>();
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (this: Worker, ...args: Parameters<Worker['postMessage']>): void {
  threads.add(this);
  postMessage.apply(this, args);
};
process.on('exit', () => console.log(`${threads.size} threads`));

await import(pathToFileURL(process.env.TEPUI_COMMAND as string).href);
