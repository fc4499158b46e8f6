/** The interface between the driver and a target. Each target has a folder here, and imports no other target. */

import type { Capabilities } from '../features/capabilities.js';
import type { CheckTable } from '../features/unsupported.js';
import type { Conventions } from '../ir/conventions.js';
import type { Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import type { LinkOptions } from '../link/options.js';
import type { ExportOptions } from '../link/select-exports.js';
import type { Costs } from '../opt/costs.js';
import type { InlineUniformsOptions } from '../opt/inline-uniforms.js';
import type { OptimizerOptions } from '../opt/schedule.js';
import type { Form } from '../pass/forms.js';
import type { Pass, Reporter } from '../pass/pass.js';
import type { AfterPass, Runner } from '../pass/runner.js';
import type { Reflection } from '../reflect/reflection.js';
import type { OpenGlState } from './opengl-state.js';
import type { SourceMap } from './text/source-map.js';
import type { WebGpuOptions } from './webgpu-options.js';

export interface Target {
  /** The target as messages name it, such as `WGSL`. */
  readonly name: string;
  /** The features and operations that the target has natively. The caller may take some away. */
  readonly features: Readonly<Capabilities>;
  /** The emitter's table of intrinsics. An intrinsic that has no row is an error. */
  readonly intrinsics: IntrinsicTable<unknown>;
  /** What the optimizer takes to be cheap. */
  readonly costs: Costs;
  /** The forms that `legalize` must leave a module in, because the emitter relies on them. */
  readonly needs?: readonly Form[];
  /** The origin, depth range and provoking vertex of the target's API. If absent, the source's are kept. */
  readonly conventions?: Conventions;
  /** The vertex that flat varyings come from, if the options decide that. Undefined means that there is only one. */
  readonly provokingVertex?: (context: Context) => Conventions['provokingVertex'] | 'either' | undefined;
  /** The target takes a module of exported functions, with no entry point. */
  readonly takesLibraries?: boolean;
  readonly frontEnd?: FrontEndSettings;
  /** Runs every pass between the front end and the emitter. */
  readonly legalize: (run: Runner, context: Context, milestones: Milestones) => void;
  /** What the target's language cannot express, beyond what follows from `features`. */
  readonly check?: CheckTable;
  /** Returns the fields of a legalized module's reflection that only the target knows. */
  readonly reflect?: (module: Module, context: Context) => Partial<Reflection>;
  /** Adds the fields that follow from the rest of the reflection. */
  readonly completeReflection?: (reflection: Reflection, module: Module, context: Context) => void;
}

/** A target whose output is code for the caller. The CPU's targets hand their modules to an engine instead. */
export interface CodeTarget<Code> extends Target {
  /** Prints a module. `legalize` has already removed whatever the language cannot express. */
  readonly emit: (module: Module, context: Context) => Emitted<Code>;
}

/**
 * The options of one compilation, as the driver has resolved them for a target. A target's schedules and emitter read
 * it. A pass knows only its own options, some of which this type includes.
 */
export interface Context
  extends OpenGlState,
    WebGpuOptions,
    OptimizerOptions,
    InlineUniformsOptions,
    ExportOptions,
    LinkOptions,
    Reporter {
  readonly target: Target;
  /** The name of the entry point to compile, where a module has several. */
  readonly entryPoint?: string;
  /** The target's features, less those that the caller has taken away. */
  readonly capabilities: Readonly<Capabilities>;
  /** The output is to be short rather than readable. */
  readonly minify?: boolean;
  /** The values of specialization constants. The front ends apply them, and the linker checks that each names one. */
  readonly specialization?: object;
  /** Is asked about each of their keys that names no constant. Unless it returns true, that is an error. */
  readonly mayLackConstant?: (key: string) => boolean;
  /** All the stages of the program, if there are several. The emitter names their interface alike. */
  readonly linked?: readonly Module[];
  readonly afterPass?: AfterPass;
  readonly passes?: readonly UserPass[];
}

/**
 * Where a user's pass runs. `start` is before any built-in pass has changed the code. `optimized` is after the optimizer
 * and before the lowerings. `end` is just before the emitter, where a pass may look but change nothing.
 */
export type SchedulePoint = 'start' | 'optimized' | 'end';

/** A pass that `definePass` has made. */
export interface UserPass {
  readonly name: string;
  readonly at: SchedulePoint;
  /** @internal It brings the validator along, so that a bundle without `tepui/ir` has none. */
  readonly descriptor: Pass<Context>;
}

/** What an emitter returns: text, or the words of a binary. */
export type TargetCode = string | Uint32Array;

/** A target that `defineTarget` has made. `Code` is what its emitter returns. */
export interface UserTarget<Code extends TargetCode = TargetCode> {
  readonly name: string;
  /** The extension of the files that the command line writes for it. */
  readonly extension: string;
  readonly capabilities: Readonly<Capabilities>;
  /** This is never set. It only carries the type of the code. */
  readonly code?: Code;
  /** @internal */
  readonly descriptor: CodeTarget<Code>;
}

export interface Emitted<Code> {
  code: Code;
  /** The source map, which WGSL and GLSL have if the option `sourceMap` is set. */
  map?: SourceMap;
}

/** The driver's steps in the middle of legalization. `legalize` calls each once, in this order. */
export interface Milestones {
  /** The inputs, outputs and resources are settled, and still have the author's types, which reflection describes. */
  readonly noteInterface: () => void;
  /** The lowerings and the optimizer are done, so whatever the target still cannot express is an error. */
  readonly check: () => void;
}

/** How a front end is to read a shader for the target. */
export interface FrontEndSettings {
  /** Another target may compile the module later, so an intrinsic is built only where nothing else can say the same. */
  readonly servesAnyTarget?: boolean;
  /** Arrays and outputs that nothing has set may hold anything. Otherwise they start at zero, as other variables do. */
  readonly leavesMemoryUndefined?: boolean;
  /** A buffer may be of any type, and may hold atomic types. Otherwise it is a block of plain numbers. */
  readonly takesBareBuffers?: boolean;
  /** The output can say `mediump`, so the IR must show which precision each operand has. */
  readonly keepsPrecision?: boolean;
  /** The code can read the device's limits, as `gl_MaxDrawBuffers` does. Otherwise they have fixed values. */
  readonly readsDeviceLimits?: boolean;
  /**
   * Whether a GLSL extension needs what the target's language lacks, whatever the capabilities. Its macro is left out.
   */
  readonly lacksExtension?: (name: string, stage: Stage) => boolean;
}
