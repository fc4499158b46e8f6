/** Calls the command line in this process, in a folder of its own. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { runCommandLine } from '../../src/cli/command-line.js';
import { COMMANDS } from '../../src/cli/commands.js';
import { type Files, scratchFolder } from '../support/folders.js';

export const shader = (body: string, head = '') =>
  `#version 450\n${head}\nlayout(location = 0) out vec4 color;\nvoid main() {\n  ${body}\n}\n`;
export const GOOD = shader('color = vec4(0.25 + 0.25);');
export const BAD = shader('color = missing;');

/** It lasts as long as the test. */
export const folderWith = (files: Files): string => scratchFolder(files, onTestFinished);

/** `line` is split at blanks, but for those in single quotes. `place` is a folder, or the files for a new one. */
export async function tepui(line: string, place: Files | string = {}) {
  const cwd = typeof place === 'string' ? place : folderWith(place);
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).flatMap((stream) => {
    const print = (text: string | Uint8Array): boolean => {
      printed[stream] += text;
      return true;
    };
    const method = stream === 'stdout' ? 'log' : 'error';
    return [
      vi.spyOn(process[stream], 'write').mockImplementation(print),
      vi.spyOn(console, method).mockImplementation((text) => print(`${text}\n`)),
    ];
  });
  const home = process.cwd();
  process.chdir(cwd);
  try {
    await runCommandLine(
      (line.match(/(?:'[^']*'|[^\s'])+/g) ?? []).map((word) => word.replaceAll("'", '')),
      COMMANDS,
    );
    return {
      status: process.exitCode ?? 0,
      ...printed,
      read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
      bytes: (name: string) => readFileSync(join(cwd, name)),
      names: readdirSync(cwd, { recursive: true, encoding: 'utf8' })
        .map((name) => name.replaceAll('\\', '/'))
        .sort(),
    };
  } finally {
    process.chdir(home);
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
