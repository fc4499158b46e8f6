import type { Commands } from './command-line.js';

/** Only the command that is called is loaded. */
export const COMMANDS: Commands = {
  compile: async () => (await import('./compile-command.js')).addCompileCommand,
  check: async () => (await import('./compile-command.js')).addCheckCommand,
  run: async () => (await import('./run-command.js')).addRunCommand,
  render: async () => (await import('./render-command.js')).addRenderCommand,
  test: async () => (await import('./test-command.js')).addTestCommand,
  opt: async () => (await import('./opt-command.js')).addOptCommand,
  prove: async () => (await import('./prove-command.js')).addProveCommand,
  info: async () => (await import('./info-command.js')).addInfoCommand,
};
