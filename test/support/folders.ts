/** Files on disk, for tests and judges. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files): string {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** `whenDone`, such as Vitest's `afterAll`, is given what removes the folder. */
export function scratchFolder(files: Files, whenDone: (remove: () => void) => unknown): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tepui-')));
  whenDone(() => rmSync(folder, { recursive: true }));
  return writeFiles(folder, files);
}
