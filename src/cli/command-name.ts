/** Whether a command line starts with a flag or a file, as in a build script that was written for glslc. */
export function isCallOfGlslc(args: readonly string[]): boolean {
  const [first = ''] = args;
  // `-V` asks for the version only if it stands alone. With anything else it is glslangValidator's flag for SPIR-V.
  const isQuestion = ['-h', '--help', '--version'].includes(first) || args.join() === '-V';
  return /^-|[./\\]/.test(first) && !isQuestion;
}

/** The command that a command line calls. It need not be one that exists. */
export function commandNameOf(args: readonly string[]): string {
  return isCallOfGlslc(args) ? 'compile' : (args[0] ?? '');
}

export function isBuild(args: readonly string[]): boolean {
  return ['compile', 'check'].includes(commandNameOf(args));
}

export function hasConfig(args: readonly string[]): boolean {
  return args.some((arg) => arg.startsWith('--config'));
}

/** Bazel adds this to the arguments of a process that it keeps for many actions. */
export const WORKER_FLAG = '--persistent_worker';
