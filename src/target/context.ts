import type { Module } from '../ir/module.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { Capabilities } from './capabilities.js';

/** What every pass may consult. */
export interface Context {
  readonly capabilities: Readonly<Capabilities>;
  /** The target as messages name it, such as `WGSL`. Nothing may be decided by it. */
  readonly targetName: string;
  readonly diagnostics: Diagnostics;
  readonly optimize: boolean;
  readonly inline: 'auto' | 'all';
  readonly exactFloat: boolean;
  /** Called after each pass. Tests validate here, and the benchmark takes its times. */
  readonly afterPass?: (name: string, module: Module) => void;
}

export type Pass = (module: Module, context: Context) => void;
