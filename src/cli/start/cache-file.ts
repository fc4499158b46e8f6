/**
 * The file of the code cache. V8 runs what the file holds and checks little of it, so it is used only if no one else
 * can have written it, and only if its checksum is right. Whatever else is wrong with it costs only time.
 */
import { accessSync, constants, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { replaceFile } from '../../node/replace-file.js';
import type { Scale } from './scale.js';

/** A cache that is older than this is deleted when another is written. If it is still in use, it is made again. */
const LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;

const CHECKSUM_BYTES = 4;

function userCacheFolder(): string {
  const { XDG_CACHE_HOME = '', LOCALAPPDATA } = process.env;
  if (isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** Whether the path is the user's own, and not a link. Windows has no such owners, but keeps a user's folders private. */
function isOwn(path: string, forbiddenModes: number): boolean {
  const stats = lstatSync(path);
  return (
    !process.getuid || (stats.uid === process.getuid() && !stats.isSymbolicLink() && !(stats.mode & forbiddenModes))
  );
}

/** Returns undefined if `action` throws. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class CacheFile {
  private constructor(
    private readonly folder: string,
    private readonly path: string,
  ) {}

  /** The file for this script, this V8 and builds of this scale, or undefined if the user has no private place for it. */
  static for(script: Uint8Array, scale: Scale): CacheFile | undefined {
    if (process.env.NODE_DISABLE_COMPILE_CACHE) return undefined;
    return ifPossible(() => {
      const folder = join(userCacheFolder(), 'tepui');
      if (!isAbsolute(folder)) return undefined;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const name = [crc32(script).toString(16), script.length, process.versions.v8, process.arch, scale].join('-');
      return isOwn(folder, 0o077) ? new CacheFile(folder, join(folder, `${name}.code`)) : undefined;
    });
  }

  read(): Buffer | undefined {
    return ifPossible(() => {
      if (!isOwn(this.path, 0)) return undefined;
      const bytes = readFileSync(this.path);
      const contents = bytes.subarray(0, -CHECKSUM_BYTES);
      return crc32(contents) === bytes.readUint32LE(contents.length) ? contents : undefined;
    });
  }

  isWritable(): boolean {
    return ifPossible(() => accessSync(this.folder, constants.W_OK) ?? true) ?? false;
  }

  /** Replaces the file atomically. Of several processes that do so at once, the last one wins. */
  write(contents: Buffer): void {
    ifPossible(() => {
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUint32LE(crc32(contents));
      // A link in the file's place would be followed.
      if (lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(this.path);
      replaceFile(this.path, Buffer.concat([contents, checksum]));
      for (const name of readdirSync(this.folder)) {
        const path = join(this.folder, name);
        if (/\.(code|tmp)$/.test(name) && lstatSync(path).mtimeMs < Date.now() - LIFETIME_MS) rmSync(path);
      }
    });
  }
}
