/** The entry point of a build's worker threads. */
import { loadConfig } from '../node/config.js';
import { type Outcome, runJob } from './job.js';

/** Functions cannot be sent to a thread, so each thread loads the config for itself. */
export default async function work(task: Parameters<typeof runJob>[0]): Promise<Outcome> {
  if (task.flags.config !== undefined) await loadConfig(task.flags.config);
  return runJob(task);
}
