/** Shaders on disk: reading them, and writing what they become. */
import { appendFileSync, mkdirSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { OptionError } from '../driver/options.js';
import type { Stage } from '../ir/interface.js';
import type { Diagnostic } from '../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../source/encoding.js';
import { MAGIC } from '../spirv/grammar.js';
import { replaceFile } from './replace-file.js';

/** A file that cannot be read or written, or that is no shader that tepui takes. */
export class FileError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(file: string, message: string, line = 0) {
    super(`${file}${line > 0 ? `:${line}:1` : ''}: error: ${message}`);
    this.diagnostic = { severity: 'error', message, file, line, column: Math.sign(line), lineText: '' };
  }
}

/** The extensions that glslang knows. They are also the short names of the stages in glslc's flags. */
export const GLSLANG_EXTENSIONS = new Map<string, Stage>([
  ['vert', 'vertex'],
  ['frag', 'fragment'],
  ['comp', 'compute'],
  ['geom', 'geometry'],
  ['tesc', 'tess_control'],
  ['tese', 'tess_evaluation'],
  ['task', 'task'],
  ['mesh', 'mesh'],
  ['rgen', 'ray_generation'],
  ['rchit', 'closest_hit'],
  ['rahit', 'any_hit'],
  ['rmiss', 'miss'],
  ['rint', 'intersection'],
  ['rcall', 'callable'],
]);

const STAGE_EXTENSIONS = new Map<string, Stage>([
  ...GLSLANG_EXTENSIONS,
  ['vs', 'vertex'],
  ['vsh', 'vertex'],
  ['fs', 'fragment'],
  ['fsh', 'fragment'],
]);

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** Returns the extension that names the stage, which is `frag` for both `water.frag` and `water.frag.glsl`. */
function stageExtensionOf(path: string): string {
  return extensionOf(path.replace(/\.glsl$/i, ''));
}

/** Whether the file's extension names a shader stage. */
export function isShaderName(path: string): boolean {
  return STAGE_EXTENSIONS.has(stageExtensionOf(path));
}

export function isVertexShaderName(path: string): boolean {
  return STAGE_EXTENSIONS.get(stageExtensionOf(path)) === 'vertex';
}

export function stageNamedBy(path: string): Stage | undefined {
  return STAGE_EXTENSIONS.get(stageExtensionOf(path));
}

/** WebGL projects often call their shaders `vertex.glsl` and `waterFragment.glsl`. */
const STAGE_WORDS: [ending: RegExp, stage: Stage][] = [
  [/vert(ex)?\.glsl$/i, 'vertex'],
  [/frag(ment)?\.glsl$/i, 'fragment'],
  [/compute\.glsl$/i, 'compute'],
];

export function stageInWords(path: string): Stage | undefined {
  return STAGE_WORDS.find(([ending]) => ending.test(path))?.[1];
}

/** Finds a shader's stage from its file name. Failing that, Shadertoy's `mainImage` makes it a fragment shader. */
export function stageImpliedBy(path: string, text: string): Stage | undefined {
  return stageNamedBy(path) ?? (/\bmainImage\b/.test(text) ? 'fragment' : undefined);
}

export function stageOf(path: string, text = ''): Stage {
  const stage = stageImpliedBy(path, text);
  if (!stage)
    throw new OptionError(`cannot tell the stage of ${path} from its name: pass --stage, or --exports for a library`);
  return stage;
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
