/** `tepui info`: what a target supports, or what shaders need and how each target meets that. */
import { type Command, Option } from 'commander';
import { legalize } from '../driver/legalize.js';
import { type CompileOptions, createContext } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import { type NamedSource, named } from '../driver/sources.js';
import type { Capabilities } from '../features/capabilities.js';
import { findNeeds, hasNatively, lackingPrerequisite, NEEDS, type Need } from '../features/needs.js';
import { REFINEMENTS } from '../lower/check-needs.js';
import { readShader } from '../node/files.js';
import { CompileError, type Diagnostic } from '../source/diagnostics.js';
import { variablePointersDeclaredAt } from '../spirv/declared-capabilities.js';
import { spirvExtensions } from '../spirv/extensions.js';
import { CAPABILITY_NAMES, IR } from '../target/profiles.js';
import { glslEsTarget } from '../targets/glsl/index.js';
import { INTERPRETER_TARGET } from '../targets/interpreter/index.js';
import { IR_TARGET } from '../targets/ir/index.js';
import { spirvTarget } from '../targets/spirv/index.js';
import type { Target } from '../targets/target.js';
import { WGSL_TARGET } from '../targets/wgsl/index.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { describeFault, printDiagnostics, table } from './report.js';

const PROFILES: Record<string, (options: CompileOptions) => Target> = {
  wgsl: () => WGSL_TARGET,
  'glsl-es': () => glslEsTarget({}),
  spirv: spirvTarget,
  cpu: () => INTERPRETER_TARGET,
};

interface Flags extends CompileFlags {
  target?: string;
}

type Support = 'native' | 'lowered' | 'no';

export function addInfoCommand(program: Command): void {
  const command = program
    .command('info')
    .description('list what targets support, or what shaders need and whether each target has it')
    .argument('[files...]')
    .addOption(new Option('--target <target>', 'only this target').choices(Object.keys(PROFILES)));
  addCompileFlags(command).action((files: string[], flags: Flags) => {
    const options = optionsFromFlags(flags);
    const targets = new Map<string, Target>();
    for (const target of flags.target ? [flags.target] : Object.keys(PROFILES)) {
      const { target: whole, capabilities } = createContext(options, PROFILES[target](options));
      targets.set(target, { ...whole, features: capabilities });
    }
    if (files.length === 0) console.log([...targets].map(describeTarget).join('\n\n'));
    for (const file of files) {
      try {
        console.log(describeShader(file, flags, targets));
      } catch (error) {
        const { diagnostics, exitCode } = describeFault(error, file);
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
    ...table(CAPABILITY_NAMES.map((capability) => [capability, hasNatively(capabilities, capability) ? 'yes' : 'no'])),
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
  const supportOf = (need: Need, profile: Target): Support => {
    if (hasNatively(profile.features, need)) return 'native';
    const isAtFault =
      errors.get(profile) &&
      attempt({ ...IR_TARGET, name: profile.name, features: lackingOnly(need, profile.features) });
    return isAtFault ? 'no' : 'lowered';
  };
  const rows = [...needs].map(([need, span]) => {
    const { line } = sources.locate(span);
    return [
      need,
      ...[...targets.values()].map((profile) => supportOf(need, profile)),
      NEEDS[need] + (line > 0 ? `, line ${line}` : ''),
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

/** Everything but one capability, and the broader one that it refines as the target has it: an error is then its doing. */
function lackingOnly(need: Need, target: Readonly<Capabilities>): Capabilities {
  const broader = REFINEMENTS.find(([refined]) => refined === need)?.[1];
  return { ...IR, [lackingPrerequisite(target, need) ?? need]: false, ...(broader && { [broader]: target[broader] }) };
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
