import { existsSync, readFileSync } from 'node:fs';

/**
 * Replaces a last argument of `@FILE` or `--flagfile=FILE` with the lines of that file, as Bazel writes them: one
 * argument a line, with no quoting. A shader or a folder whose own name starts with `@` stays what it is, and so does a
 * file that cannot be read, for the command to report.
 */
export function withFlagFile(args: readonly string[]): readonly string[] {
  const last = args.at(-1) ?? '';
  const path = /^(?:@|--flagfile=)(.+)$/s.exec(last)?.[1];
  const namesOutput = ['-o', '--output', '--out-dir', '-MF'].includes(args.at(-2) ?? '');
  if (path === undefined || namesOutput || existsSync(last)) return args;
  try {
    const lines = new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
    return [...args.slice(0, -1), ...(lines.at(-1) === '' ? lines.slice(0, -1) : lines)];
  } catch {
    return args;
  }
}
