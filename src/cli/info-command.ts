/** `tepui info`: what a target supports, or what shaders need and how each target meets that. */
import { type Command, Option } from 'commander';
import { legalize } from '../driver/legalize.js';
import { type CompileOptions, createContext, TARGETS } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import { type NamedSource, named } from '../driver/sources.js';
import { targetNamed } from '../driver/targets.js';
import type { Capabilities, Capability } from '../features/capabilities.js';
import { CAPABILITIES, CAPABILITY_NAMES, profileOf } from '../features/capabilities.js';
import { findNeeds } from '../features/needs.js';
import { readShader } from '../node/files.js';
import { CompileError, type Diagnostic } from '../source/diagnostics.js';
import { variablePointersDeclaredAt } from '../spirv/declared-capabilities.js';
import { spirvExtensions } from '../spirv/extensions.js';
import { IR_TARGET } from '../targets/ir/index.js';
import type { Target } from '../targets/target.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { describeError, printDiagnostics, table } from './report.js';

/** The targets that get a column. The `ir` target is left out, since it supports everything. */
const COLUMNS = [...TARGETS.filter((name) => name !== 'ir'), 'cpu'] as const;

interface Flags extends CompileFlags {
  target?: (typeof COLUMNS)[number];
}

type Support = 'native' | 'lowered' | 'no';

export function addInfoCommand(program: Command): void {
  const command = program
    .command('info')
    .description('list what targets support, or what shaders need and whether each target has it')
    .argument('[files...]')
    .addOption(new Option('--target <target>', 'only this target').choices(COLUMNS));
  addCompileFlags(command).action((files: string[], flags: Flags) => {
    const options = optionsFromFlags(flags);
    const targets = new Map<string, Target>();
    for (const target of flags.target ? [flags.target] : COLUMNS) {
      const { target: whole, capabilities } = createContext(options, targetNamed(target, options));
      targets.set(target, { ...whole, features: capabilities });
    }
    if (files.length === 0) console.log([...targets].map(describeTarget).join('\n\n'));
    for (const file of files) {
      try {
        console.log(describeShader(file, flags, targets));
      } catch (error) {
        const { diagnostics, exitCode } = describeError(error, file);
        printDiagnostics(diagnostics);
        process.exitCode = Math.max(exitCode, Number(process.exitCode ?? 0));
      }
    }
  });
}

function describeTarget([target, { name, features: capabilities }]: [string, Target]): string {
  const extensions = spirvExtensions(capabilities);
  return [
    `${target}: ${name}`,
    'Capabilities:',
    ...table(CAPABILITY_NAMES.map((capability) => [capability, capabilities[capability] ? 'yes' : 'no'])),
    `SPIR-V extensions (${extensions.length}):`,
    ...extensions.map((extension) => `  ${extension}`),
  ].join('\n');
}

function describeShader(file: string, flags: Flags, targets: ReadonlyMap<string, Target>): string {
  const { source, stage } = readShader(file, flags.stage);
  const options = { ...optionsFromFlags(flags), stage, capabilities: {}, lower: [] };
  const context = createContext(options, IR_TARGET);
  const shaders = [named(source, file)];
  const module = readAny(shaders, options, context);
  const { sources } = context.diagnostics;
  const needs = findNeeds(module);
  const pointers = variablePointersDeclaredAt(module);
  if (pointers !== undefined) needs.set('variablePointers', pointers);

  const attempt = (profile: Target): Diagnostic | undefined => firstError(shaders, options, profile);
  const errors = new Map([...targets.values()].map((profile) => [profile, attempt(profile)]));
  const supportOf = (need: Capability, profile: Target): Support => {
    if (profile.features[need]) return 'native';
    const causesError =
      errors.get(profile) &&
      attempt({ ...IR_TARGET, name: profile.name, features: lackingOnly(need, profile.features) });
    return causesError ? 'no' : 'lowered';
  };
  const rows = [...needs].map(([need, span]) => {
    const { line } = sources.locate(span);
    return [
      need,
      ...[...targets.values()].map((profile) => supportOf(need, profile)),
      CAPABILITIES[need] + (line > 0 ? `, line ${line}` : ''),
    ];
  });
  return [
    `${file}: ${module.stage} shader`,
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

function firstError(shaders: NamedSource[], options: CompileOptions, profile: Target): Diagnostic | undefined {
  const context = createContext(options, profile);
  try {
    legalize([readAny(shaders, options, context)], context);
    return undefined;
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics.find(({ severity }) => severity === 'error');
    throw error;
  }
}
