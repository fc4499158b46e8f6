/** The CPU time of the native peers. */
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { type CorpusFile, GLSLC_FLAGS, installed } from '../judges/setup.js';

/** Noise only ever adds time. */
export function best(measure: () => number, runs: number): number {
  return Math.min(...Array.from({ length: runs }, measure));
}

export interface NativeTime {
  milliseconds: number;
  /** How much of that it takes just to start the processes. */
  starting: number;
}

function cpuMilliseconds(commands: string[][], cwd: string): number {
  const script = commands
    .map((words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' '))
    .join(' && ');
  const input = `TIMEFORMAT='%3U %3S'; time { ${script}; } >/dev/null`;
  const { status, stderr } = spawnSync('bash', [], { input, cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${commands[0][0]} failed:\n${stderr}`);
  const [user, system] = (stderr.trim().split('\n').at(-1) as string).split(' ').map(Number);
  return 1000 * (user + system);
}

function measure(commandsIn: (folder: string) => string[][]): NativeTime {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-bench-'));
  try {
    const commands = commandsIn(folder);
    const starts = commands.map(([program]) => [program, '--version']);
    const [milliseconds, starting] = [commands, starts].map((script) => best(() => cpuMilliseconds(script, folder), 3));
    return { milliseconds, starting };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One process for each dialect. */
export function glslc(shaders: CorpusFile[]): NativeTime {
  return measure((folder) =>
    Object.entries(GLSLC_FLAGS).map(([dialect, flags]) => {
      const names = shaders.flatMap((shader, i) => {
        if (shader.dialect !== dialect) return [];
        copyFileSync(shader.file, join(folder, i + extname(shader.file)));
        return i + extname(shader.file);
      });
      return [installed('bin/glslc'), '-O', '-c', ...flags, ...names];
    }),
  );
}

export function spirvOpt(shaders: CorpusFile[]): NativeTime {
  return measure(() =>
    shaders.map(({ file }) => [installed('bin/spirv-opt'), '-O', '--skip-validation', file, '-o', 'out.spv']),
  );
}
