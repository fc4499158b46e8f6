/** Makes what a file holds ready for the compiler: finds its language, and links it if it is WESL. */
import { languageOf } from '../driver/language.js';
import type { CompileOptions } from '../driver/options.js';
import { type EntryPointName, entryPointsIn } from '../front/wgsl/outline.js';
import { linkWesl } from './wesl/link.js';
import type { FileAccess } from './wesl/modules.js';

/** A source, and the options that must go with it. SPIR-V has no `language`. */
export interface Prepared extends Pick<CompileOptions, 'language' | 'origins'> {
  readonly source: string | Uint8Array;
}

export function prepareSource(
  path: string,
  source: string | Uint8Array,
  options: CompileOptions,
  access: FileAccess = {},
): Prepared {
  if (typeof source !== 'string') return { source };
  const language = languageOf({ name: path, text: source }, options.language);
  if (language !== 'wgsl') return { source, language };
  const { text, origins } = linkWesl(path, source, options.defines, access);
  return { source: text, language, origins };
}

/** Lists the entry points of WGSL that `stage` and `entryPoint` leave to choose from. Other sources list none. */
export function entryPointsOf({ source, language }: Prepared, { stage, entryPoint }: CompileOptions): EntryPointName[] {
  const all = language === 'wgsl' && typeof source === 'string' ? entryPointsIn(source) : [];
  return all.filter((one) => one.stage === (stage ?? one.stage) && one.name === (entryPoint ?? one.name));
}
