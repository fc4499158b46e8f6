/** The commands that build, as the entry of one classic script. Unlike an ES module, V8 can cache all of its code. */
import { runCommandLine } from '../command-line.js';
import { addCheckCommand, addCompileCommand, type BeforeBuild } from '../compile-command.js';
import { type Workload, workloadOf } from './workload.js';

export function runBuild(args: readonly string[], prepare: (workload: Workload) => void): Promise<void> {
  const beforeBuild: BeforeBuild = (jobs, flags) => prepare(workloadOf(jobs, flags));
  return runCommandLine(args, {
    compile: async () => (program) => addCompileCommand(program, beforeBuild),
    check: async () => (program) => addCheckCommand(program, beforeBuild),
  });
}
