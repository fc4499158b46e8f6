/** Shaders on disk: reading them, and writing what they become. */
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import type { Stage } from '../ir/interface.js';
import { OptionError } from '../options.js';
import { MAGIC } from '../spirv/grammar.js';

/** A file that cannot be read or written, or that is no shader that tepui takes. */
export class FileError extends Error {}

const STAGE_EXTENSIONS = new Map<string, Stage>([
  ['vert', 'vertex'],
  ['vs', 'vertex'],
  ['vsh', 'vertex'],
  ['frag', 'fragment'],
  ['fs', 'fragment'],
  ['fsh', 'fragment'],
  ['comp', 'compute'],
  ['geom', 'geometry'],
  ['tesc', 'tess_control'],
  ['tese', 'tess_evaluation'],
]);

const FOREIGN_STAGES: [extensions: RegExp, feature: string][] = [
  [/^r(gen|int|ahit|chit|miss|call)$/, 'ray tracing shaders'],
  [/^(mesh|task)$/, 'mesh and task shaders'],
];

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** From `water.frag`, or `water.frag.glsl`. */
export function stageOf(path: string): Stage {
  const extension = extensionOf(path.replace(/\.glsl$/i, ''));
  const foreign = FOREIGN_STAGES.find(([extensions]) => extensions.test(extension));
  if (foreign) throw new FileError(`${path}:1:1: error: ${foreign[1]} are not supported`);
  const stage = STAGE_EXTENSIONS.get(extension);
  if (!stage) throw new OptionError(`cannot tell the stage of ${path} from its name: pass --stage`);
  return stage;
}

function attempt<T>(verb: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    throw new FileError(`${path}: error: cannot ${verb} it: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}

export function readText(path: string): string {
  return attempt('read', path, () => new TextDecoder().decode(readFileSync(path)));
}

/** A shader with its stage. A file is SPIR-V by its extension or its magic number, and then says its own stage. */
export function readShader(path: string, stage?: Stage): { source: string | Uint8Array; stage: Stage | undefined } {
  const bytes = attempt('read', path, () => readFileSync(path));
  const hasMagic = bytes.length >= 4 && [bytes.readUint32LE(), bytes.readUint32BE()].includes(MAGIC);
  if (hasMagic || extensionOf(path) === 'spv') return { source: bytes, stage };
  return { source: new TextDecoder().decode(bytes), stage: stage ?? stageOf(path) };
}

/** The old contents stay until the new ones are whole. */
export function writeOutput(path: string, contents: string | Uint8Array): void {
  attempt('write', path, () => writeFileAtomic.sync(path, Buffer.from(contents)));
}
