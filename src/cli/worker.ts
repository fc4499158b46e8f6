/** The entry point of a build's worker threads. */
import { loadConfig } from '../node/config.js';
import { runTask, type TaskInput, type TaskName } from './tasks.js';

/** Functions cannot be sent to a thread, so each thread loads the config for itself. */
export default async function work({ name, input }: { name: TaskName; input: TaskInput<TaskName> }): Promise<unknown> {
  if (input.flags.config !== undefined) await loadConfig(input.flags.config);
  return runTask(name, input);
}
