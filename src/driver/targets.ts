/** The list of targets, by the names that the option `target` and `tepui info` take. */

import type { ProgramOptions } from '../front/glsl/check/checker.js';
import { VULKAN_EXTENSIONS } from '../front/glsl/vulkan/index.js';
import { CHECK_REQUIRED_OVERRIDES } from '../link/check-required-overrides.js';
import { ALL_NATIVE, addGuards } from '../lower/guards/schedule.js';
import type { Runner } from '../pass/runner.js';
import { minifyGlsl } from '../targets/glsl/emit/minify/index.js';
import { isBuiltinFunction, isKeyword, legalStem } from '../targets/glsl/emit/reserved.js';
import { WEBGL2 } from '../targets/glsl/features.js';
import { glslEsTarget } from '../targets/glsl/index.js';
import { CPU } from '../targets/interpreter/features.js';
import { INTERPRETER_TARGET } from '../targets/interpreter/index.js';
import { IR_TARGET } from '../targets/ir/index.js';
import { VULKAN, VULKAN_1_0 } from '../targets/spirv/features.js';
import { spirvTarget } from '../targets/spirv/index.js';
import type { CodeTarget, Target, UserTarget } from '../targets/target.js';
import { CHECK_EXPORTS, type ExportLimits } from '../targets/text/check-exports.js';
import { type ExportNaming, NAME_EXPORTS } from '../targets/text/name-exports.js';
import { sourceMap } from '../targets/text/source-map.js';
import type { Minifier, Style } from '../targets/text/style.js';
import { keepComments, keepLicences } from '../targets/text/wording/comments.js';
import { constantNames } from '../targets/text/wording/constant-names.js';
import { minifyWgsl } from '../targets/wgsl/emit/minify.js';
import { isReserved } from '../targets/wgsl/emit/reserved.js';
import { WGSL } from '../targets/wgsl/features.js';
import { wgslTarget } from '../targets/wgsl/index.js';
import { type AnyTarget, type CompileOptions, createContext, glslOptions, type TargetName } from './options.js';
import { extensionTarget } from './sources.js';

/** What each target supports natively. `spirv` is for Vulkan 1.1 and later. */
export const profiles = { wgsl: WGSL, 'glsl-es': WEBGL2, spirv: VULKAN, 'vulkan1.0': VULKAN_1_0, cpu: CPU } as const;

/** The type of a target's `code`: words for SPIR-V, text for the other built-in targets, or what a user's emits. */
export type CodeFor<T extends AnyTarget> =
  T extends UserTarget<infer Code> ? Code : T extends 'spirv' ? Uint32Array : string;

type ExportRules = ExportNaming & ExportLimits;

const WGSL_EXPORTS: ExportRules = {
  hasTexture: ({ multisampled, arrayed }) => !(multisampled && arrayed),
  nestsSamplers: false,
  hasOverloads: false,
  isReserved,
};
const GLSL_EXPORTS: ExportRules = {
  hasTexture: ({ multisampled, arrayed, dim }) => !multisampled && !(dim === 'cube' && arrayed),
  nestsSamplers: true,
  hasOverloads: true,
  isReserved: (word) => isKeyword(word) || isBuiltinFunction(word),
  legal: legalStem,
};

export function wgslTargetFor(options: CompileOptions): CodeTarget<string> {
  return withLibraries(withGuards(wgslTarget(styleOf(options, minifyWgsl))), WGSL_EXPORTS);
}

export function glslEsTargetFor(options: CompileOptions): CodeTarget<string> {
  return withLibraries(glslEsTarget(styleOf(options, minifyGlsl)), GLSL_EXPORTS);
}

const CODE_TARGETS: Record<TargetName, (options: CompileOptions) => CodeTarget<CodeFor<TargetName>>> = {
  wgsl: wgslTargetFor,
  'glsl-es': glslEsTargetFor,
  spirv: spirvTarget,
  ir: () => IR_TARGET,
};

/**
 * WebGPU gives every guarantee itself, unless the caller takes capabilities away. The passes for that case are added
 * here, so that an entry which only reads GLSL does not bundle them.
 */
function withGuards(target: CodeTarget<string>): CodeTarget<string> {
  const legalize: Target['legalize'] = (run, context, milestones) => {
    if (!context.capabilities.specialization) run(CHECK_REQUIRED_OVERRIDES);
    addGuards(run, context, ALL_NATIVE);
    target.legalize(run, context, milestones);
  };
  return Object.assign({}, target, { legalize });
}

/** Lets a text target take libraries, which the entries that only draw have no use for. */
function withLibraries(target: CodeTarget<string>, rules: ExportRules): CodeTarget<string> {
  const legalize: Target['legalize'] = (run, context, milestones) => {
    const onLibrary = (schedule: (run: Runner) => void): void =>
      void run.perModule(schedule, ({ isLibrary }) => isLibrary);
    onLibrary((run) => run(CHECK_EXPORTS, { ...rules, capabilities: context.capabilities }));
    target.legalize(run, context, milestones);
    // Names come last, since lowering can give two overloads the same parameters.
    onLibrary((run) => run(NAME_EXPORTS, rules));
  };
  return Object.assign({}, target, { legalize, takesLibraries: true });
}

export function styleOf(options: CompileOptions, minifier: Minifier): Style {
  const { minify, comments = options.optimize === false ? 'all' : 'licences' } = options;
  return {
    minify: minify ? minifier : undefined,
    sourceMap: options.sourceMap ? sourceMap : undefined,
    comments: comments === 'none' ? undefined : comments === 'all' && !minify ? keepComments : keepLicences,
    constantNames: minify ? undefined : constantNames,
  };
}

export function codeTargetFor<T extends AnyTarget>(options: CompileOptions<T>): CodeTarget<CodeFor<T>> {
  const target: AnyTarget = options.target ?? 'wgsl';
  return (typeof target === 'string' ? CODE_TARGETS[target](options) : target.descriptor) as CodeTarget<CodeFor<T>>;
}

/** Finds a target by name. This includes `cpu`, which runs the code and has no emitter. */
export function targetNamed(target: AnyTarget | 'cpu', options: CompileOptions): Target {
  return target === 'cpu' ? INTERPRETER_TARGET : codeTargetFor({ ...options, target });
}

/** The options for reading GLSL without compiling it. If a target is given, it decides the extension macros. */
export function glslOptionsForTarget(options: CompileOptions): Omit<ProgramOptions, 'stage'> {
  return {
    ...glslOptions(options),
    extensions: VULKAN_EXTENSIONS,
    target: options.target && extensionTarget(createContext(options, codeTargetFor(options))),
  };
}
