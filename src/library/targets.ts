/** Users' own targets. Each becomes a target like the built-in ones, so the driver treats them all alike. */
import {
  BOOLEAN,
  checkChoice,
  checkOptions,
  FUNCTION,
  type OptionTable,
  RECORD,
  STRING,
  STRINGS,
  unknownName,
} from '../driver/option-checks.js';
import { INLINE_MODES, TARGETS } from '../driver/options.js';
import { isWords } from '../driver/sources.js';
import { CAPABILITY_NAMES, type Capabilities, type Capability, profileOf } from '../features/capabilities.js';
import { CONVENTIONS } from '../ir/conventions.js';
import type { Module } from '../ir/module.js';
import { ALL_INTRINSICS } from '../ir/opcodes/all-intrinsics.js';
import type * as Public from '../ir/public.js';
import { validate } from '../ir/validate.js';
import * as modifiers from '../lower/backend/fold-modifiers.js';
import { MACHINE_COSTS, READABLE_COSTS } from '../opt/costs.js';
import { reflectGeometry } from '../reflect/emitted-vertices.js';
import { ExtensionError } from '../source/extension-error.js';
import type { Context, Milestones, TargetCode, UserPass, UserTarget } from '../targets/target.js';
import { ownCallback, ownValue, wrongArgument } from './arguments.js';
import { guard } from './errors.js';
import { type PassContext, passContext, refusePromise, runStep, runUserCode } from './passes.js';

export interface TargetDefinition<Code extends TargetCode = TargetCode> {
  /** The name for messages, and for `--target`. */
  readonly name: string;
  /** The extension of the files that the command line writes, without the dot. The default is the name. */
  readonly extension?: string;
  /** What the target has natively: a list, or a record such as `profiles.wgsl`. The rest is lowered, or is an error. */
  readonly capabilities: readonly Capability[] | Readonly<Partial<Capabilities>>;
  /** The intrinsics that `emit` handles. Any other is an error at its line. */
  readonly intrinsics?: readonly string[];
  /** The API whose origin, depth range and provoking vertex the output is to have. By default the source's are kept. */
  readonly conventions?: 'opengl' | 'vulkan' | 'webgpu';
  /** Whether the optimizer aims at code for a machine, which is the default, or at code that people read. */
  readonly optimizeFor?: 'machine' | 'reader';
  /** Runs passes until only what `emit` can print is left. The default runs `lower-to-capabilities`. */
  readonly legalize?: (context: LegalizeContext) => void;
  /** Prints one stage, or a library. What it returns becomes the result's `code`. */
  readonly emit: (module: Public.Module, context: EmitContext) => Code;
}

export interface LegalizeContext {
  /** The target's capabilities, less those that the caller has taken away. */
  readonly capabilities: Readonly<Capabilities>;
  /** Runs a pass or a schedule on all stages of the program, and returns whether it changed any. */
  run(pass: string | UserPass, options?: StepOptions): boolean;
  /**
   * Records the inputs, outputs and resources for reflection. `lower-to-capabilities` calls it. A schedule without that
   * calls it once locations are assigned, and before any pass changes a type.
   */
  noteInterface(): void;
}

/** The options that a target may give one step. The others are the compilation's. */
export interface StepOptions {
  /** The optimizer splits vector operations, and the lowerings to offsets move one scalar at a time. */
  readonly scalarize?: boolean;
  readonly inline?: 'auto' | 'all';
  /** For `fold-modifiers`: whether a float operand can have them. By default, those of arithmetic and comparisons can. */
  readonly accepts?: (user: Public.Inst, operand: number) => boolean;
  /** For `fold-modifiers`: a float `sub` becomes an `add` of the negated operand. */
  readonly subtractsByAdding?: boolean;
}

export interface EmitContext extends Omit<PassContext, 'run'> {
  /** Whether the caller has asked for short output. */
  readonly minify: boolean;
}

const STEP_OPTIONS: OptionTable<StepOptions> = {
  scalarize: BOOLEAN,
  inline: INLINE_MODES,
  accepts: FUNCTION,
  subtractsByAdding: BOOLEAN,
};

const DEFINITION: OptionTable<TargetDefinition> = {
  name: STRING,
  extension: STRING,
  capabilities: {
    wanted: 'an array of capabilities, or an object such as profiles.wgsl',
    accepts: (value) => STRINGS.accepts(value) || RECORD.accepts(value),
  },
  intrinsics: STRINGS,
  conventions: Object.keys(CONVENTIONS),
  optimizeFor: ['machine', 'reader'],
  legalize: FUNCTION,
  emit: FUNCTION,
};

const lowerToCapabilities = ({ run }: LegalizeContext): void => void run('lower-to-capabilities');

/** Makes a target for the option `target`, and for the `targets` of a configuration file. */
export function defineTarget<Code extends TargetCode>(definition: TargetDefinition<Code>): UserTarget<Code> {
  checkOptions('defineTarget', definition, DEFINITION);
  const { name, extension = name, intrinsics = [], conventions, legalize = lowerToCapabilities, emit } = definition;
  if (!name) throw new TypeError('a target needs a name');
  if ([...TARGETS, 'cpu'].includes(name))
    throw new TypeError(`the target ${name} is built in, so yours needs another name`);
  if (!/^[^./\\][^/\\]*$/.test(extension)) throw wrongArgument("a file's extension without its dot", extension);
  for (const intrinsic of intrinsics) checkName('intrinsic', intrinsic, Object.keys(ALL_INTRINSICS));
  ownCallback(emit);
  const capabilities = Object.freeze(profileFor(definition.capabilities));
  return {
    name,
    extension,
    capabilities,
    descriptor: {
      name,
      features: capabilities,
      intrinsics: Object.fromEntries(intrinsics.map((intrinsic) => [intrinsic, true])),
      costs: definition.optimizeFor === 'reader' ? READABLE_COSTS : MACHINE_COSTS,
      conventions: conventions && CONVENTIONS[conventions],
      takesLibraries: true,
      reflect: reflectGeometry,
      legalize(run, context, milestones) {
        run({ name: 'legalize', runOnProgram: (modules) => runSchedule(legalize, modules, context, milestones) });
      },
      emit(module, context) {
        const { targetName, error, warn } = passContext(module, context);
        const own = { targetName, capabilities: context.capabilities, error, warn, minify: context.minify ?? false };
        return runUserCode(`the emitter of the target '${name}'`, module, context, () => {
          const code = refusePromise(emit(module, own));
          context.diagnostics.throwIfFailed();
          if (typeof code !== 'string' && !(isWords(code) && code.BYTES_PER_ELEMENT === 4))
            throw wrongArgument('it to return a string or a Uint32Array', code);
          return { code };
        });
      },
    },
  };
}

function checkName(what: string, name: string, names: readonly string[]): void {
  if (!names.includes(name)) throw unknownName(`there is no ${what} '${name}'`, name, names);
}

function profileFor(given: TargetDefinition['capabilities']): Readonly<Capabilities> {
  if (!given) throw new TypeError('a target needs capabilities, even if their list is empty');
  const entries = Array.isArray(given) ? given.map((name) => [name, true]) : Object.entries(given);
  for (const [name, has] of entries) {
    checkName('capability', name, CAPABILITY_NAMES);
    checkChoice(`value of ${name}`, has, [true, false, undefined]);
  }
  return profileOf(entries.filter(([, has]) => has).map(([name]) => name));
}

/** Runs a user's `legalize`. It then takes each of the driver's steps that the user's schedule has not. */
function runSchedule(
  legalize: (context: LegalizeContext) => void,
  modules: readonly Module[],
  context: Context,
  given: Milestones,
): boolean {
  const { capabilities, diagnostics, targetName } = context;
  const milestones = { noteInterface: once(given.noteInterface), check: once(given.check) };
  for (const module of modules) module.sources = diagnostics.sources;
  let isGuarded = false;
  function run(pass: string | UserPass, options: StepOptions = {}): boolean {
    checkOptions('run', options, STEP_OPTIONS);
    const { scalarize = context.scalarize, inline = context.inline, accepts, subtractsByAdding } = options;
    isGuarded ||= pass === 'lower-to-capabilities' || pass === 'add-guards';
    const changed = runStep(modules, pass, { ...context, scalarize, inline, accepts, subtractsByAdding, milestones });
    // A shared pass may not expect what another has made, and only a user can put them in such an order.
    if (typeof pass === 'string')
      guard(`the pass '${pass}', in the order of the target '${targetName}',`, diagnostics.sources, () =>
        modules.forEach(validate),
      );
    return changed;
  }
  guard(`legalize of the target '${targetName}'`, diagnostics.sources, () =>
    refusePromise(legalize({ capabilities, run, noteInterface: milestones.noteInterface })),
  );
  if (!isGuarded && modules.some(({ rules }) => rules.guarantees)) {
    const reason = 'the source defines what happens at edges such as a division by zero';
    throw new ExtensionError(`${reason}, so the target '${targetName}' must run add-guards or lower-to-capabilities`);
  }
  milestones.noteInterface();
  milestones.check();
  return false;
}

function once(step: () => void): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    step();
  };
}

/** An operand as hardware reads it: some components of a value, then their absolute values, then those negated. */
export interface Source {
  readonly value: Public.Inst;
  /** The components that are read, if the modifiers apply to a swizzle. */
  readonly swizzle?: readonly number[];
  readonly abs: boolean;
  readonly negate: boolean;
}

/** Returns the value that an operand reads, with the modifiers that the pass `fold-modifiers` has folded into it. */
export function sourceOf(operand: Public.Inst): Source {
  return modifiers.sourceOf(ownValue(operand));
}

/** Whether an instruction is a modifier of its user's operand, and so needs no code of its own. */
export function isFolded(inst: Public.Inst): boolean {
  return modifiers.isFolded(ownValue(inst));
}
