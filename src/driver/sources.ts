/** The forms in which callers pass shaders, and the functions that read GLSL shaders into modules. */

import { LIMITS_BY_NAME } from '../front/glsl/builtins/device-limits.js';
import type { ProgramOptions } from '../front/glsl/check/checker.js';
import { glslToIr } from '../front/glsl/index.js';
import type { ExtensionTarget } from '../front/glsl/language/extension-needs.js';
import type { GlslOptions, GlslSource } from '../front/glsl/language/options.js';
import { preprocessFragment } from '../front/glsl/shadertoy.js';
import type { Zeroing } from '../front/shared/unset-variables.js';
import { betterChoice, Evidence } from '../ir/conventions.js';
import { STAGES, type Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type * as Public from '../ir/public.js';
import type { Context } from '../targets/target.js';
import type { Selection } from './legalize.js';
import { type CompileOptions, glslOptions, OptionError } from './options.js';

/** A SPIR-V module, as words or as bytes, in either byte order. */
export type SpirvWords = Uint32Array | Uint8Array;

export interface SpirvSource {
  name: string;
  words: SpirvWords;
}

export interface TextSource extends GlslSource {
  /** For one stage of a program in WGSL, the entry point to take if the module has several for that stage. */
  entryPoint?: string;
  /** @internal For one stage of a program, the files that WESL's linker has made the text from. */
  origins?: CompileOptions['origins'];
}

/** A module from `tepui/ir`. It knows the names of its own files. */
export interface ModuleSource {
  name: string;
  module: Public.Module;
}

export type NamedSource = TextSource | SpirvSource | ModuleSource;

/** Text or SPIR-V, either bare or with a name for diagnostics, or a module of the IR. */
export type ShaderSource = string | SpirvWords | Public.Module | NamedSource | Omit<TextSource, 'name'>;

/** The shaders of a program. A stage may have several in GLSL, which are linked as OpenGL links them. */
export type ProgramSources = { [S in Stage]?: ShaderSource | readonly ShaderSource[] };

/** The shaders of each stage. The stage may be undefined for a SPIR-V module, which states its own. */
export type StageSources = readonly (readonly [Stage | undefined, readonly NamedSource[]])[];

export interface FrontEndOptions extends CompileOptions, Pick<GlslOptions, 'zeroing' | 'keepsLocals'> {
  /** The code runs as soon as it is compiled. No pipeline will set an override, and the caller binds resources by name. */
  runsAtOnce?: boolean;
}

/** Reads the shaders of one stage. */
export interface FrontEnd {
  (shaders: readonly NamedSource[], options: FrontEndOptions, context: Context): Module;
  /** Chooses the code to compile, if the front end reads libraries or modules with several entry points. */
  readonly select?: Selection;
}

export function isText(source: NamedSource): source is TextSource {
  return 'text' in source;
}

export function zeroingFor({ zeroing }: FrontEndOptions, { target }: Context): Zeroing {
  return zeroing ?? (target.frontEnd?.leavesMemoryUndefined ? 'values' : 'all');
}

export function extensionTarget({ capabilities, target }: Context): ExtensionTarget {
  return { capabilities, lacksExtension: target.frontEnd?.lacksExtension };
}

export function glslStage({ stage, exports }: CompileOptions): Stage {
  // Fragment shaders have the most built-in functions.
  if (!stage && exports) return 'fragment';
  if (!stage) throw new OptionError(`GLSL does not say its stage: set the option stage to one of ${STAGES.join(', ')}`);
  return stage;
}

/** Without `extensions`, those of Vulkan are refused by name. */
export function readGlsl(
  shaders: readonly NamedSource[],
  options: FrontEndOptions,
  context: Context,
  extensions?: ProgramOptions['extensions'],
): Module {
  const { keepsPrecision, readsDeviceLimits } = context.target.frontEnd ?? {};
  const target = extensionTarget(context);
  const zeroing = zeroingFor(options, context);
  const openLimits = readsDeviceLimits ? [...LIMITS_BY_NAME.keys()] : undefined;
  if (!shaders.every(isText)) throw new OptionError('a source must be GLSL text');
  const stage = glslStage(options);
  const read = stage === 'fragment' && shaders.length === 1 ? preprocessFragment : undefined;
  return glslToIr(
    shaders,
    {
      stage,
      zeroing,
      keepsLocals: options.keepsLocals,
      fullPrecision: !keepsPrecision,
      openLimits,
      target,
      extensions,
      ...glslOptions(options),
    },
    context.diagnostics,
    read,
  );
}

/**
 * Reads the stages of a program. If a stage gives little or no evidence of the API that it was written for, it takes
 * the API of another stage in the same language, and the program is read again.
 */
export function readStages(
  stages: StageSources,
  options: FrontEndOptions,
  frontEnd: FrontEnd,
  context: Context,
): Module[] {
  const start = context.diagnostics.mark();
  const modules = stages.map(([stage, shaders]) => frontEnd(shaders, { ...options, stage }, context));
  const areTexts = stages.map(([, shaders]) => shaders.every(isText));
  const choices = modules.map(({ apiChoice }, i) => {
    if (apiChoice.evidence > Evidence.openGlHabit) return apiChoice;
    const peers = modules.filter((_, j) => areTexts[j] === areTexts[i]);
    return peers.reduce((best, other) => betterChoice(best, other.apiChoice), apiChoice);
  });
  if (choices.every(({ api }, i) => api === modules[i].apiChoice.api)) return modules;
  context.diagnostics.rollBack(start);
  return stages.map(([stage, shaders], i) => frontEnd(shaders, { ...options, stage, apiChoice: choices[i] }, context));
}

/** Tests the array's tag, because `instanceof` fails for an array from another realm, such as an iframe. */
export function isWords(source: unknown): source is SpirvWords {
  return ArrayBuffer.isView(source) && /^Uint(8|32)Array$/.test((source as SpirvWords)[Symbol.toStringTag]);
}

export function isModule(source: unknown): source is Public.Module {
  return Array.isArray((source as Public.Module | undefined)?.entryPoints);
}

export function named(source: ShaderSource, name: string): NamedSource {
  if (typeof source === 'string') return { name, text: source };
  if (isWords(source)) return { name, words: source };
  if (isModule(source)) return { name, module: source };
  const { text, words, module }: Partial<TextSource & SpirvSource & ModuleSource> = source ?? {};
  if (typeof text === 'string' || isWords(words) || isModule(module)) return { name, ...source };
  throw new OptionError('a source must be text, or SPIR-V in a Uint32Array or a Uint8Array');
}

/** Checks what the caller gave, and names each shader that has no name after its stage. */
export function sourcesByStage(sources: ProgramSources): Map<Stage, NamedSource[]> {
  if (Object(sources) !== sources) throw new OptionError('a program must be an object, such as { vertex, fragment }');
  const stray = Object.keys(sources).find((key) => STAGES.every((stage) => stage !== key));
  if (stray) throw new OptionError(`unknown stage '${stray}': use ${STAGES.join(', ')}`);
  const byStage = new Map<Stage, NamedSource[]>();
  for (const stage of STAGES) {
    const shaders = [sources[stage] ?? []].flat();
    const nameOf = (i: number): string => (shaders.length > 1 ? `${stage}[${i}]` : stage);
    const all = shaders.map((shader, i) => named(shader, nameOf(i)));
    if (all.length > 0) byStage.set(stage, all);
  }
  if (byStage.size === 0) throw new OptionError('a program needs at least one shader');
  return byStage;
}

export function shadersOf(stages: StageSources): NamedSource[] {
  return stages.flatMap(([, shaders]) => shaders);
}
