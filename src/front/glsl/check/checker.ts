/**
 * The state that checking one shader needs. There is no syntax tree: the parser calls the functions of this folder as
 * it reads, and they give back checked nodes.
 *
 * An error that leaves a usable node is reported with `error`. Any other is reported with `fail`, which abandons
 * the statement, so that no node ever has an unknown type and one mistake gives one message.
 */

import { type ApiChoice, betterChoice, ONLY_IN } from '../../../ir/conventions.js';
import type { Packing } from '../../../ir/layout.js';
import type { CooperativeMatrixType, Override, StructType, Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { ABANDONED } from '../../shared/abandoned.js';
import { Budget } from '../../shared/budget.js';
import { Formulas } from '../../shared/specialization.js';
import { apiOfGate, type Gate } from '../language/gates.js';
import { type Keyword, keywordNamed } from '../language/keywords.js';
import type { Language } from '../language/language.js';
import type { GlslOptions } from '../language/options.js';
import type { Word } from '../language/words.js';
import type { Expr, FunctionDefinition, FunctionSymbol, Unit, VariableSymbol } from '../tree/tree.js';
import type { Extensions } from './extensions.js';
import { Feedback } from './feedback.js';
import type { OverloadSet } from './overload-set.js';
import { type ScopeSymbol, Scopes } from './scopes.js';
import { summarize } from './types.js';

/** The checks of buffer references, which are in `vulkan/`. */
export interface References {
  /** Declares a reference type. `block` is the variable that its block would declare, unless it has no members yet. */
  declare(c: Checker, name: Name, block?: VariableSymbol, align?: number): void;
  /** Returns the block that a reference leads to. */
  dereference(c: Checker, reference: Expr, span: Span): Expr;
  /** Checks a constructor that makes or takes a reference. */
  cast(c: Checker, type: Type, args: readonly Expr[], span: Span): Expr;
  /** Checks a binary operator, or returns undefined if it is no arithmetic on a reference. */
  arithmetic(c: Checker, operator: string, left: Expr, right: Expr, span: Span): Expr | undefined;
}

/** The checks of cooperative matrices, which are in `vulkan/`. */
export interface Matrices {
  /** Checks `coopmat<element, ...parameters>`. */
  typeOf(c: Checker, element: Type, parameters: readonly Expr[], span: Span): Type;
  construct(c: Checker, type: CooperativeMatrixType, args: readonly Expr[], span: Span): Expr;
  /** Checks a unary or a binary operator, or returns undefined if it is no arithmetic on a matrix. */
  operator(c: Checker, operator: string, operands: readonly Expr[], span: Span): Expr | undefined;
  index(c: Checker, base: Expr, position: Expr, span: Span): Expr;
  lengthOf(base: Expr, span: Span): Expr;
}

export interface ProgramOptions extends GlslOptions {
  extensions?: Extensions & { readonly references: References; readonly matrices: Matrices };
}

/** Thrown to restart the front end, when a shader turns out to need different options. */
export class ReadAgain {
  constructor(readonly changes: Partial<ProgramOptions>) {}
}

/** The state that the shaders of one stage share while they are checked. */
export class Program {
  /** The global structs by name. Identical declarations in two shaders give one type. */
  readonly structs = new Map<string, StructType[]>();
  readonly specializationConstants = new Map<number, Override>();
  /** The keys of the `specialization` option that have matched a constant. */
  readonly specialized = new Set<string>();
  /** The constants of `openLimits` that the shaders use. */
  readonly namedLimits = new Set<string>();
  /** Whether any declaration has less than high precision. */
  relaxed = false;
  readonly budget: Budget;

  constructor(
    readonly options: ProgramOptions,
    readonly diagnostics: Diagnostics,
  ) {
    this.budget = new Budget(diagnostics);
  }
}

export interface Name {
  readonly word: Word;
  readonly span: Span;
}

export interface BlockDefaults {
  packing: Packing;
  rowMajor: boolean;
}

export class Checker {
  readonly unit: Unit;
  readonly scopes: Scopes;
  /** Two tables indexed by word id: the shader's functions, and the keywords and type names of all GLSL versions. */
  readonly functions: (OverloadSet | undefined)[];
  readonly keywords: (Keyword | undefined)[];
  /** The function being checked, if any. Calls are recorded in `definition`. */
  function: FunctionSymbol | undefined = undefined;
  definition: FunctionDefinition;
  /** The names of abandoned declarations. Using one is not reported, since that would be a follow-on error. */
  readonly poisoned = new Set<Word>();
  /** The built-ins met so far. Members of `gl_in` and `gl_out` are under `gl_in.gl_Position` and the like. */
  readonly builtins = new Map<string, ScopeSymbol>();
  /** The members that the redeclarations of `gl_PerVertex` list. */
  readonly redeclaredPerVertex: { input?: ReadonlySet<string>; output?: ReadonlySet<string> } = {};
  /** For each block name, the storage qualifiers that have a block of that name. */
  readonly blockWords = new Map<Word, string[]>();
  readonly blockDefaults: Record<'uniform' | 'buffer', BlockDefaults> = {
    uniform: { packing: 'std140', rowMajor: false },
    buffer: { packing: 'std430', rowMajor: false },
  };
  /** The structs that have a `precise` member, at any depth. */
  readonly preciseStructs = new Set<Type>();
  /** The offset of the next atomic counter, for each binding. */
  readonly counterOffsets = new Map<number, number>();
  /** The accesses to `writeonly` memory in the current statement that are not yet known to be writes. */
  readonly writeonlyReads = new Set<Expr>();
  /** The `local_size` qualifiers so far, by axis, and whether the shader has read `gl_WorkGroupSize`. */
  readonly localSize: { size?: number[]; ids: (number | undefined)[]; used?: true } = { ids: [] };
  /** Interns expressions over specialization constants, so that equal array lengths give equal types. */
  readonly formulas = new Formulas();
  readonly constantsById = new Map<number, Expr>();
  /** The specialization ids that a `local_size_*_id` uses but no constant has declared yet. */
  readonly sharedAxes = new Set<number>();
  /** The `depth` of the constant being declared, from the constants that its initializer has named so far. */
  constantDepth = 0;
  /** Counts the comma operators parsed, so that one can be detected in an array length. */
  commas = 0;
  /** Whether the current function has a `return` statement. */
  sawReturn = false;
  stream = 0;
  readonly feedback: Feedback;
  readonly extensions: ProgramOptions['extensions'];

  constructor(
    readonly program: Program,
    readonly language: Language,
    words: readonly Word[],
    enablesExtensions: boolean,
  ) {
    this.definition = { span: NO_SPAN, parameters: [], body: [], calls: [], callsAhead: false };
    this.unit = {
      language,
      globals: [],
      functions: [],
      startup: this.definition,
      overrides: new Map(),
      constants: new Map(),
      streams: new Map(),
      modes: {},
    };
    this.feedback = new Feedback(program.diagnostics);
    this.scopes = new Scopes(words.length);
    this.functions = new Array(words.length).fill(undefined);
    this.extensions = program.options.extensions;
    const added = enablesExtensions ? this.extensions : undefined;
    this.keywords = words.map(({ text }) => keywordNamed(text) ?? added?.keyword(text));
  }

  /** Only a shader that has the extensions can declare a reference, so this is there whenever one is met. */
  get references(): References {
    return this.extensions?.references as References;
  }

  /** Likewise for cooperative matrices. */
  get matrices(): Matrices {
    return this.extensions?.matrices as Matrices;
  }

  error(span: Span, message: string, hint?: string): void {
    this.program.diagnostics.error(span, message, hint);
  }

  fail(span: Span, message: string, hint?: string): never {
    this.error(span, message, hint);
    throw ABANDONED;
  }

  /**
   * Reports code that the specification forbids but compilers accept: an error in the `opengl` and `es` dialects, and
   * otherwise a warning.
   */
  pedantic(span: Span, message: string): void {
    const { dialect } = this.language;
    if (dialect === 'opengl' || dialect === 'es') this.error(span, message);
    else this.program.diagnostics.warn(span, message);
  }

  has(gate: Gate): boolean {
    return this.language.has(gate);
  }

  /** Reports that `what` is not in the language, unless the gate is open. */
  require(gate: Gate, span: Span, what: string): void {
    if (!this.language.has(gate)) this.error(span, `${what} ${this.language.explain(gate)}`);
  }

  /** Records evidence of the shader's API. Throws `ReadAgain` if the evidence now favours the other API. */
  noteApi(choice: ApiChoice): void {
    const { language } = this;
    language.apiChoice = betterChoice(language.apiChoice, choice);
    if (language.apiChoice.api !== language.api) throw new ReadAgain({ apiChoice: choice });
  }

  /** Records the use of a type or built-in name as evidence, if its gate is open in only one API. */
  noteGate(gate: Gate): void {
    const api = apiOfGate(gate);
    if (api && this.language.has(api)) this.noteApi(ONLY_IN[api]);
  }

  /** Binds a name in the innermost scope. */
  declare(name: Name, symbol: ScopeSymbol): void {
    const { word, span } = name;
    this.checkName(name);
    if (this.scopes.depth === 0) this.checkNotBlockName(name);
    const clashesWithFunction =
      this.scopes.depth === 0 && this.functions[word.id] && (symbol.kind === 'struct' || this.has('120 es100'));
    if (this.scopes.findInnermost(word) || clashesWithFunction) {
      this.error(span, `'${word.text}' is already declared in this scope`);
    }
    this.scopes.bind(word, symbol);
  }

  /** Declares a block name. Only blocks of other interfaces may share it at the global scope. */
  declareBlockName({ word, span }: Name, storage: string): void {
    const interfaces = this.blockWords.get(word) ?? [];
    if (interfaces.length === 0) this.checkName({ word, span });
    if (interfaces.includes(storage)) this.error(span, `there is already a block named '${word.text}'`);
    this.blockWords.set(word, [...interfaces, storage]);
    if (this.scopes.find(word) || this.functions[word.id])
      this.error(span, `'${word.text}' is already declared in this scope`);
  }

  /** Limits the size of a type whose values are held or copied whole. Buffers are exempt. */
  checkValueSize(type: Type, span: Span): void {
    if (!type.scalar && summarize(type).scalars > LIMITS.valueSize)
      this.fail(span, `a value outside a block holds more than the limit of ${LIMITS.valueSize} scalars`);
  }

  countMembers(type: Type, span: Span): void {
    this.program.budget.spend('members', summarize(type).members, span);
  }

  countConstant(type: Type, span: Span): void {
    this.program.budget.spend('constantSize', summarize(type).scalars, span);
  }

  checkName({ word, span }: Name): void {
    if (word.isBuiltin) this.error(span, `'${word.text}' is reserved, as all names that start with 'gl_' are`);
  }

  checkNotBlockName({ word, span }: Name): void {
    if (this.blockWords.has(word)) this.pedantic(span, `'${word.text}' is the name of a block`);
  }

  addGlobal(variable: VariableSymbol): VariableSymbol {
    this.countMembers(variable.type, variable.span);
    this.unit.globals.push(variable);
    return variable;
  }
}
