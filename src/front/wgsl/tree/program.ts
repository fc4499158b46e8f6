/** A checked WGSL module: all that the analyses and the emitter need. */
import type { Span } from '../../../source/files.js';
import type { Comment } from '../parse/syntax.js';
import type { IoAttributes, OverrideCount, StructType } from '../types/types.js';
import type { Callee, ConstantSymbol, Expr, OverrideSymbol, ValueSymbol, VariableSymbol } from './expressions.js';
import type { Extension } from './overload.js';
import type { Block, DiagnosticFilter } from './statements.js';

export type ShaderStage = 'vertex' | 'fragment' | 'compute';

/** The module-scope declarations that some code names, in the order of their first mention. */
export interface Uses {
  readonly variables: Set<VariableSymbol>;
  /** These include the overrides in types and attributes, and in operands that folding has removed. */
  readonly overrides: Set<OverrideSymbol>;
  readonly functions: Set<FunctionSymbol>;
}

/** A texture and a sampler that are used together. Each is a module-scope variable or a parameter. */
export type Sampling = readonly [texture: VariableSymbol | ValueSymbol, sampler: VariableSymbol | ValueSymbol];

export interface FunctionSymbol extends Callee {
  readonly resultIo: IoAttributes | undefined;
  /** The function's own `@diagnostic` attributes. */
  readonly filters: readonly DiagnosticFilter[];
  readonly body: Block;
  /** The position of the closing brace. */
  readonly end: Span;
  /** The parameters, and then every `let` and `var`. */
  readonly locals: readonly (ValueSymbol | VariableSymbol)[];
  /** What the function itself names. */
  readonly uses: Uses;
  /** The distinct pairs of the function and of its callees. */
  readonly samplings: ReadonlyMap<string, Sampling>;
  /** The built-in functions that it calls itself, of those that only some stages have. */
  readonly stageBuiltins: ReadonlySet<string>;
}

export interface EntryPoint {
  readonly function: FunctionSymbol;
  readonly stage: ShaderStage;
  /** The one to three arguments of `@workgroup_size`, which are all `i32` or all `u32`. Other stages have none. */
  readonly workgroupSize: readonly Expr[];
  readonly subgroupSize: Expr | undefined;
  /** What the entry point statically uses, through calls, initializers and types. */
  readonly uses: Uses;
}

/** In each list, a declaration comes after all those that it names. Sort by span to get the author's order. */
export interface Program {
  readonly extensions: Set<Extension>;
  /** The language features that `requires` directives name. */
  readonly requires: Set<string>;
  readonly filters: DiagnosticFilter[];
  readonly structs: StructType[];
  readonly constants: ConstantSymbol[];
  readonly overrides: OverrideSymbol[];
  readonly variables: VariableSymbol[];
  readonly functions: FunctionSymbol[];
  /** The entry points, in the author's order. */
  readonly entryPoints: EntryPoint[];
  /** The expressions of the lengths that depend on overrides. */
  readonly counts: Map<OverrideCount, Expr>;
  readonly comments: readonly Comment[];
}
