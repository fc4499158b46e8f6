/** The native peers' command lines, and the time that command lines take. */
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { scratchFolder } from '../judges/packed.js';
import { GLSLC_FLAGS, installed } from '../judges/setup.js';
import type { BenchFile, Duration } from './samples.js';

/** Runs the commands one after another. */
export function timeCommands(commands: string[][], cwd: string): Required<Duration> {
  const script = commands
    .map((words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' '))
    .join(' && ');
  const input = `TIMEFORMAT='%3R %3U %3S'; time { ${script}; } >/dev/null`;
  const { status, stderr } = spawnSync('bash', [], { input, cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${commands[0][0]} failed:\n${stderr}`);
  const [wall, user, system] = (stderr.trim().split('\n').at(-1) as string).split(' ').map(Number);
  return { wall: 1000 * wall, cpu: 1000 * (user + system) };
}

/** Gives the copies, each with its name in `folder` as its `file`. They are numbered, since the corpus repeats names. */
export function copyInto(folder: string, shaders: BenchFile[]): BenchFile[] {
  return shaders.map((shader, i) => {
    const file = i + extname(shader.file);
    copyFileSync(shader.file, join(folder, file));
    return { ...shader, file };
  });
}

/** One process for each dialect. */
export function glslcCommands(shaders: BenchFile[]): string[][] {
  return Object.entries(GLSLC_FLAGS).flatMap(([dialect, flags]) => {
    const files = shaders.filter((shader) => shader.dialect === dialect).map(({ file }) => file);
    return files.length > 0 ? [[installed('bin/glslc'), '-O', '-c', ...flags, ...files]] : [];
  });
}

/** One process for each module, since it takes no more. */
export function spirvOptCommands(shaders: BenchFile[]): string[][] {
  return shaders.map(({ file }) => [installed('bin/spirv-opt'), '-O', '--skip-validation', file, '-o', 'out.spv']);
}

/** The best of three CPU times, and how much of it goes to starting the processes. */
export function nativeTime(
  commandsFor: typeof glslcCommands,
  shaders: BenchFile[],
): { milliseconds: number; starting: number } {
  const folder = scratchFolder();
  const commands = commandsFor(copyInto(folder, shaders));
  const starts = commands.map(([program]) => [program, '--version']);
  const [milliseconds, starting] = [commands, starts].map((script) =>
    Math.min(...Array.from({ length: 3 }, () => timeCommands(script, folder).cpu)),
  );
  return { milliseconds, starting };
}
