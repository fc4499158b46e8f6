/** Reads and writes files, with errors that name the file and the cause. */
import { appendFileSync, mkdirSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { OptionError } from '../driver/option-checks.js';
import { aboutFile, type Diagnostic } from '../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../source/encoding.js';
import { MAGIC } from '../spirv/grammar.js';
import { replaceFile } from './replace-file.js';

/** A file that cannot be read or written, or that is no shader that tepui takes. */
export class FileError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(file: string, message: string, line = 0) {
    super(`${file}${line > 0 ? `:${line}:1` : ''}: error: ${message}`);
    this.diagnostic = { ...aboutFile(file, message), line, column: Math.sign(line) };
  }
}

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** Turns what `action` throws into a `FileError`. */
export function attempt<T>(verb: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message.replace(/\s+/g, ' ');
    throw new FileError(path, `cannot ${verb} it: ${reason}`);
  }
}

/** Turns an `OptionError` from `action` into a `FileError`, since the values that it checks came from that file. */
export function blamingFile<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof OptionError ? new FileError(path, error.message) : error;
  }
}

/** Returns a file's status, or undefined if the file is missing or inaccessible. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Returns a stamp that changes whenever the file does. It is empty for a missing file. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** Returns a key that is the same for all paths to one file, whether or not the file exists yet. */
export function identityOf(path: string): string {
  const real = (file: string): string =>
    statOf(file) || dirname(file) === file ? realpathSync.native(file) : join(real(dirname(file)), basename(file));
  // A pipe or socket, such as a shell's `/dev/fd/63`, has no real path.
  const stats = statOf(path);
  const file = stats?.isFIFO() || stats?.isSocket() ? resolve(path) : real(resolve(path));
  return ['darwin', 'win32'].includes(process.platform) ? file.toLowerCase() : file;
}

/** Lists a folder sorted by name, without hidden files and `node_modules`. A link to a folder is not a folder here. */
export function entriesOf(folder: string): { path: string; isFolder: boolean }[] {
  return attempt('read', folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }));
}

export function readBytes(path: string): Uint8Array {
  return attempt('read', path, () => readFileSync(path));
}

export function readText(path: string, bytes = readBytes(path)): string {
  return attempt('read', path, () => new TextDecoder().decode(bytes));
}

/** Like `readText`, but throws a helpful error if the file is UTF-16. */
export function readUtf8(path: string, bytes = readBytes(path)): string {
  const text = readText(path, bytes);
  if (isUtf16(text)) throw new FileError(path, `${UTF16_MESSAGE}: ${UTF16_HINT}`, 1);
  return text;
}

/** Parses the text of a JSON file. An error has its line, where the engine tells the position. */
export function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = / at position (\d+)/.exec(message)?.[1];
    const line = position ? text.slice(0, Number(position)).split('\n').length : 0;
    throw new FileError(path, `it is not JSON: ${message.replace(/\s+/g, ' ')}`, line);
  }
}

/** Whether the bytes start with SPIR-V's magic number, in either byte order. */
export function isSpirv(bytes: Uint8Array): boolean {
  const start = Buffer.from(bytes.subarray(0, 4));
  return start.length === 4 && [start.readUint32LE(), start.readUint32BE()].includes(MAGIC);
}

/** Text, or the bytes of SPIR-V, which is known by its extension or its magic number. */
export function readSource(path: string, bytes = readBytes(path)): string | Uint8Array {
  return isSpirv(bytes) || extensionOf(path) === 'spv' ? bytes : readUtf8(path, bytes);
}

export function makeFolderFor(file: string): void {
  attempt('make', dirname(file), () => mkdirSync(dirname(file), { recursive: true }));
}

/** Whether the path is a device, a pipe, or a name such as `/dev/stdout` for a file that is already open. */
export function isStream(path: string): boolean {
  const stats = statOf(path);
  return /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(path) || (stats?.isFile() === false && !stats.isDirectory());
}

/** Writes an output. A file is replaced atomically, and a stream is written directly. */
export function writeOutput(path: string, contents: string | Uint8Array): void {
  attempt('write', path, () => (isStream(path) ? appendFileSync(path, contents) : replaceFile(path, contents)));
}
