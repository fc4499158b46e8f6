import { chmodSync, chownSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Writes a temporary file and renames it. The libraries for this listen for signals while they write, and so swallow a
 * signal that comes during a synchronous write.
 */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const old = existsSync(path) ? statSync(path) : undefined;
  const file = old ? realpathSync(path) : path;
  const temporary = join(dirname(file), `.tepui-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(temporary, contents, { flag: 'wx' });
    if (old) chmodSync(temporary, old.mode);
    if (old?.uid && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    renameSync(temporary, file);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}
