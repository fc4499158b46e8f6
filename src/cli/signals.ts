/** Ends the process on a signal only between two writes, so that no temporary file is left behind. */
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';

const SIGNALS: readonly NodeJS.Signals[] =
  process.platform === 'win32' ? ['SIGINT'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/**
 * Ends the process by raising the signal again, since a shell stops its script only if the child died of it. The first
 * process of a container cannot be killed that way, so it exits instead.
 */
function dieOf(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

/**
 * Calls each of `writes`, which are synchronous and must not wait for a reader. While they run a signal is held, since
 * a listener only runs from the event loop. At all other times no listener is installed, so that a signal also ends a
 * long computation at once.
 */
export async function writeBetweenSignals(writes: readonly (() => void)[]): Promise<void> {
  if (writes.length === 0) return;
  const listeners = SIGNALS.map((signal) => [signal, () => dieOf(signal)] as const);
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    for (const write of writes) {
      write();
      await setImmediate();
    }
  } finally {
    // Node forgets a held signal when its listener goes. Between two immediates it is sure to have polled for one.
    await setImmediate();
    await setImmediate();
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}
