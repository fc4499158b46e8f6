/** `tepui info`: what a target supports, or what shaders need and how each target meets that. */

import type { Command } from 'commander';
import { legalize } from '../driver/legalize.js';
import { type CompileOptions, createContext, TARGETS } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import { type NamedSource, named } from '../driver/sources.js';
import { targetNamed } from '../driver/targets.js';
import type { Capabilities, Capability } from '../features/capabilities.js';
import { CAPABILITY_NAMES, profileOf } from '../features/capabilities.js';
import { CAPABILITY_WORDS } from '../features/capability-words.js';
import { findNeeds } from '../features/needs.js';
import { findVulkanNeeds } from '../features/vulkan-needs.js';
import { findTarget, loadedConfig } from '../node/config.js';
import { entryPointsOf } from '../node/sources.js';
import { CompileError, type Diagnostic } from '../source/diagnostics.js';
import { variablePointersDeclaredAt } from '../spirv/declared-capabilities.js';
import { spirvExtensions } from '../spirv/extensions.js';
import { IR_TARGET } from '../targets/ir/index.js';
import type { CodeTarget, Target } from '../targets/target.js';
import { addCompileFlags, addTargetFlag, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { readInput } from './input.js';
import { reportError, table } from './report.js';
import { inputName } from './streams.js';

/** The targets that get a column. The `ir` target is left out, since it supports everything. */
const COLUMNS = [...TARGETS.filter((name) => name !== 'ir'), 'cpu'] as const;

interface Flags extends CompileFlags {
  target?: string;
}

/** A target that lacks nothing. It reads the device's limits, since some of those need a capability. */
const ALL_FEATURES: Target = { ...IR_TARGET, frontEnd: { readsDeviceLimits: true } };

type Support = 'native' | 'lowered' | 'no';

export function addInfoCommand(program: Command): void {
  const command = program
    .command('info')
    .description('list what targets support, or what shaders need and whether each target has it')
    .argument('[files...]');
  addTargetFlag(command, 'only this target', COLUMNS);
  addCompileFlags(command).action(async (files: string[], flags: Flags) => {
    const options = optionsFromFlags(flags);
    const targets = new Map<string, Target>();
    const config = loadedConfig(flags.config);
    const names = [...COLUMNS, ...(config.targets ?? []).map(({ name }) => name)];
    for (const target of flags.target ? [flags.target] : names) {
      const found = targetNamed(target === 'cpu' ? target : findTarget(target, config), options);
      const { target: whole, capabilities } = createContext(options, found);
      targets.set(target, { ...whole, features: capabilities });
    }
    if (files.length === 0) console.log([...targets].map(describeTarget).join('\n\n'));
    for (const file of files) {
      try {
        for (const text of await describeFile(file, flags, targets)) console.log(text);
      } catch (error) {
        reportError(error, inputName(file));
      }
    }
  });
}

function describeTarget([target, { name, features: capabilities }]: [string, Target]): string {
  const extensions = spirvExtensions(capabilities);
  return [
    target === name ? `${target}:` : `${target}: ${name}`,
    'Capabilities:',
    ...table(CAPABILITY_NAMES.map((capability) => [capability, capabilities[capability] ? 'yes' : 'no'])),
    `SPIR-V extensions (${extensions.length}):`,
    ...extensions.map((extension) => `  ${extension}`),
  ].join('\n');
}

/** Describes a shader, or each entry point of a WGSL module. */
async function describeFile(file: string, flags: Flags, targets: ReadonlyMap<string, Target>): Promise<string[]> {
  const { source, options } = await readInput(file, { ...optionsFromFlags(flags), capabilities: {}, lower: [] });
  const names = entryPointsOf({ source, language: options.language }, options).map(({ name }) => name);
  return (names.length > 0 ? names : [options.entryPoint]).map((entryPoint) =>
    describeShader(named(source, options.fileName), { ...options, entryPoint }, targets),
  );
}

function describeShader(shader: NamedSource, options: CompileOptions, targets: ReadonlyMap<string, Target>): string {
  const context = createContext(options, ALL_FEATURES);
  const shaders = [shader];
  const module = readAny(shaders, options, context);
  const { sources } = context.diagnostics;
  const needs = new Map([...findNeeds(module), ...findVulkanNeeds(module)]);
  const pointers = variablePointersDeclaredAt(module);
  if (pointers !== undefined) needs.set('variablePointers', pointers);

  const attempt = (profile: Target): Diagnostic | undefined => firstError(shaders, options, profile);
  const errors = new Map([...targets.values()].map((profile) => [profile, attempt(profile)]));
  const supportOf = (need: Capability, profile: Target): Support => {
    if (profile.features[need]) return 'native';
    const causesError =
      errors.get(profile) &&
      attempt({ ...ALL_FEATURES, name: profile.name, features: lackingOnly(need, profile.features) });
    return causesError ? 'no' : 'lowered';
  };
  const rows = [...needs].map(([need, span]) => {
    const { line } = sources.locate(span);
    return [
      need,
      ...[...targets.values()].map((profile) => supportOf(need, profile)),
      CAPABILITY_WORDS[need] + (line > 0 ? `, line ${line}` : ''),
    ];
  });
  const kind = module.entryPoints.length > 0 ? `${module.stage} shader` : 'no entry point';
  return [
    `${shader.name}: ${kind}${options.language === 'wgsl' && options.entryPoint ? ` '${options.entryPoint}'` : ''}`,
    ...(rows.length > 0
      ? table([['needs', ...targets.keys(), ''], ...rows])
      : ['  needs nothing that a target may lack']),
    ...[...targets].map(([target, profile]) => `  ${target}: ${errors.get(profile)?.message ?? 'compiles'}`),
  ].join('\n');
}

/** For a capability, the other capabilities that decide whether it can be lowered. */
const RELATED: Partial<Record<Capability, readonly Capability[]>> = {
  storage8: ['int8'],
  storage16: ['int16', 'float16'],
  atomicCounters: ['storageResources'],
  subgroupIds: ['subgroups'],
};

/**
 * Returns a profile that lacks only `need`, and also its related capabilities if the target lacks any of those. An
 * error under this profile must then be caused by `need`.
 */
function lackingOnly(need: Capability, has: Readonly<Capabilities>): Capabilities {
  const related = RELATED[need] ?? [];
  const lacking = related.every((name) => has[name]) ? [need] : [need, ...related];
  return profileOf(CAPABILITY_NAMES.filter((name) => !lacking.includes(name)));
}

function firstError(
  shaders: NamedSource[],
  options: CompileOptions,
  profile: Target | CodeTarget<unknown>,
): Diagnostic | undefined {
  const context = createContext(options, profile);
  try {
    const module = readAny(shaders, options, context);
    legalize([module], context);
    // A user's emitter may refuse what its capabilities allow.
    if ('emit' in profile && profile.takesLibraries) profile.emit(module, context);
    return undefined;
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics.find(({ severity }) => severity === 'error');
    throw error;
  }
}
