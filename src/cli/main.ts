/** The whole command line, as an ES module. `start/launch.ts` loads it for all that is not a plain build. */
import { runCommandLine } from './command-line.js';
import { WORKER_FLAG } from './command-name.js';
import { COMMANDS } from './commands.js';
import { withFlagFile } from './flag-file.js';
import { standardOutput } from './report.js';

// Most commands print through the console, which writes to the same stream.
standardOutput();
const args = withFlagFile(process.argv.slice(2));
if (args.includes(WORKER_FLAG)) await (await import('./persistent-worker.js')).serve(args);
else await runCommandLine(args, COMMANDS);
