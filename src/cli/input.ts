/** Reads the shader of a command that is no build. */
import type { CompileOptions } from '../driver/options.js';
import { readSource } from '../node/files.js';
import { prepareSource } from '../node/sources.js';
import type { FileAccess } from '../node/wesl/modules.js';
import { glslStageOf } from './shader-file.js';
import { inputName, standardInputFor } from './streams.js';

export interface ShaderInput {
  readonly source: string | Uint8Array;
  /** The caller's options, with those that follow from the file's name and text. */
  readonly options: CompileOptions & { fileName: string };
}

export async function readInput(path: string, given: CompileOptions, access?: FileAccess): Promise<ShaderInput> {
  const fileName = inputName(path);
  const contents = readSource(fileName, await standardInputFor(path));
  const { source, ...reading } = prepareSource(fileName, contents, given, access);
  const options = { ...given, ...reading, fileName };
  if (reading.language === 'glsl')
    options.stage = glslStageOf(fileName, { name: fileName, text: `${source}` }, options);
  return { source, options };
}
