/**
 * What the entries for one translation, such as `tepui/glsl-to-wgsl`, have in common. Each is bundled into a file of its
 * own with one front end and one target, so that it is smaller and starts sooner than `tepui`.
 */
import { type CompileResult, compileShader, compileStages, type ProgramResult } from '../driver/compile.js';
import { checkOptions, OptionError, type OptionTable, without } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions } from '../driver/options.js';
import {
  type FrontEnd,
  type NamedSource,
  named,
  type ProgramSources,
  shadersOf,
  sourcesByStage,
} from '../driver/sources.js';
import type { CodeTarget } from '../targets/target.js';

/** Passes and rules are left out, because such a file does not share its IR with `tepui/ir`. */
export type TranslateOptions = Omit<CompileOptions, 'target' | 'language' | 'passes' | 'rules'>;

const OPTIONS: OptionTable<TranslateOptions> = without(COMPILE_OPTIONS, 'target', 'language', 'passes', 'rules');

export interface Translator<Source> {
  /** Compiles one shader, as `compile` from `tepui` does. */
  compile(source: Source, options?: TranslateOptions): CompileResult;
  /** Links and compiles the stages of a program, as `compileProgram` from `tepui` does. */
  compileProgram<Sources extends ProgramSources>(
    sources: Sources,
    options?: Omit<TranslateOptions, 'stage' | 'fileName'>,
  ): ProgramResult<Sources>;
}

export interface Route {
  from: 'glsl' | 'wgsl' | 'spirv';
  to: 'wgsl' | 'glsl-es';
  frontEnd: FrontEnd;
  target: (options: CompileOptions) => CodeTarget<string>;
  /** The ways to compile, if they are not the usual ones. */
  compileShader?: typeof compileShader;
  compileStages?: typeof compileStages;
}

export function translator<Source extends string | Uint32Array | Uint8Array>(route: Route): Translator<Source> {
  const { from, to, frontEnd, target } = route;
  const optionsFor = (callee: string, shaders: readonly NamedSource[], given: TranslateOptions): CompileOptions => {
    checkOptions(callee, given, OPTIONS);
    const [field, wanted] = from === 'spirv' ? ['words', 'SPIR-V'] : ['text', `${from.toUpperCase()} text`];
    if (!shaders.every((shader) => field in shader))
      throw new OptionError(`this entry takes only ${wanted}: for anything else, import ${callee} from 'tepui'`);
    return { ...given, target: to, language: from === 'spirv' ? undefined : from };
  };
  return {
    compile(source, given = {}) {
      const options = optionsFor('compile', [named(source, '')], given);
      return (route.compileShader ?? compileShader)(source, options, frontEnd, target(options));
    },
    compileProgram(sources, given = {}) {
      const stages = [...sourcesByStage(sources)];
      const options = optionsFor('compileProgram', shadersOf(stages), given);
      return (route.compileStages ?? compileStages)(stages, options, frontEnd, target(options));
    },
  };
}
