/** The whole command line, as an ES module. `start/launch.ts` loads it for all that is not a plain build. */
import { runCommandLine } from './command-line.js';
import { COMMANDS } from './commands.js';
import { standardOutput } from './report.js';

// Most commands print through the console, which writes to the same stream.
standardOutput();
await runCommandLine(process.argv.slice(2), COMMANDS);
