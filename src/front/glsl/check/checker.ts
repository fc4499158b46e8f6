/**
 * The state that checking one shader needs. There is no syntax tree: the parser calls the functions of this folder as
 * it reads, and they give back checked nodes.
 *
 * A fault that leaves something sensible to go on with is reported by `error`. Any other calls `fail`, which abandons
 * the statement, so that no node ever has an unknown type and one mistake gives one message.
 */

import { type Api, type ApiChoice, betterChoice, ONLY_IN } from '../../../ir/conventions.js';
import type { Packing } from '../../../ir/layout.js';
import type { Override, StructType, Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { Formulas } from '../../shared/specialization.js';
import { apiOfGate, type Gate } from '../language/gates.js';
import { type Keyword, keywordNamed } from '../language/keywords.js';
import type { Language } from '../language/language.js';
import type { GlslOptions } from '../language/options.js';
import type { Word } from '../language/words.js';
import { TOO_MANY_CONSTANTS } from '../tree/folding.js';
import type { Expr, FunctionDefinition, FunctionSymbol, Unit, VariableSymbol } from '../tree/tree.js';
import { Feedback } from './feedback.js';
import { type NamedThing, Scopes } from './scopes.js';
import { summarize } from './types.js';

/** Thrown to the parser, which skips to where it can go on. */
export const ABANDONED = Symbol('abandoned');

/** Thrown when a shader turns out to need other options than those that it has been read with so far. */
export class ReadAgain {
  constructor(readonly changes: Partial<GlslOptions>) {}
}

/** What the shaders of one stage share while they are checked. */
export class Program {
  /** Global structs by name. Those that two shaders declare alike are one type. */
  readonly structs = new Map<string, StructType[]>();
  readonly specializationConstants = new Map<number, Override>();
  /** The keys of the `specialization` option that have named a constant. */
  readonly specialized = new Set<string>();
  /** The constants of `openLimits` that have been named. */
  readonly namedLimits = new Set<string>();
  /** Something is of less than high precision. */
  relaxed = false;
  /** How much of each of these limits is used up. */
  readonly spent = { members: 0, constantSize: 0 };

  constructor(
    readonly options: GlslOptions,
    readonly diagnostics: Diagnostics,
  ) {}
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
  /** These two are by word id: the shader's own functions, and the keywords and types, be they in the language or not. */
  readonly functions: (FunctionSymbol[] | undefined)[];
  readonly keywords: (Keyword | undefined)[];
  /** The function being checked, if any, and where its calls are noted. */
  function: FunctionSymbol | undefined = undefined;
  definition: FunctionDefinition;
  /** Names from declarations that were abandoned. That they are missing is no news. */
  readonly excused = new Set<Word>();
  /** The built-ins met so far. Members of `gl_in` and `gl_out` are under `gl_in.gl_Position` and the like. */
  readonly builtins = new Map<string, NamedThing>();
  /** What the redeclarations of `gl_PerVertex` have kept. */
  readonly keptPerVertex: { input?: ReadonlySet<string>; output?: ReadonlySet<string> } = {};
  /** The names of blocks, and the interfaces that have one of each name. */
  readonly blockWords = new Map<Word, string[]>();
  readonly blockDefaults: Record<'uniform' | 'buffer', BlockDefaults> = {
    uniform: { packing: 'std140', rowMajor: false },
    buffer: { packing: 'std430', rowMajor: false },
  };
  /** The structs that have a `precise` member, at any depth. */
  readonly preciseStructs = new Set<Type>();
  /** Where the next atomic counter of each binding goes. */
  readonly counterOffsets = new Map<number, number>();
  /** Mentions of `writeonly` memory in the statement at hand that have not turned out to be writes. */
  readonly writeonlyReads = new Set<Expr>();
  /** The `local_size` qualifiers so far, by axis, and whether `gl_WorkGroupSize` has taken their values. */
  readonly localSize: { size?: number[]; ids: (number | undefined)[]; used?: true } = { ids: [] };
  /** Formulas over specialization constants by their spelling, so that equal lengths give equal types. */
  readonly formulas = new Formulas();
  readonly constantsById = new Map<number, Expr>();
  /** The ids that so far only the workgroup size has. */
  readonly sharedAxes = new Set<number>();
  /** The `depth` that a constant would have, by the names met since this was last reset. */
  constantDepth = 0;
  /** How many comma operators there have been. */
  commas = 0;
  /** The function at hand has a `return`. */
  sawReturn = false;
  stream = 0;
  readonly feedback: Feedback;

  constructor(
    readonly program: Program,
    readonly language: Language,
    words: readonly Word[],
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
    this.keywords = words.map(({ text }) => keywordNamed(text));
  }

  error(span: Span, message: string, hint?: string): void {
    this.program.diagnostics.error(span, message, hint);
  }

  fail(span: Span, message: string, hint?: string): never {
    this.error(span, message, hint);
    throw ABANDONED;
  }

  /** For what OpenGL and ES forbid but other compilers let pass: an error under those dialects, else a warning. */
  frown(span: Span, message: string): void {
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

  /** Notes a form that only one API has. */
  requireApi(api: Api, span: Span, what: string): void {
    this.require(api, span, what);
    if (this.language.has(api)) this.noteApi(ONLY_IN[api]);
  }

  /** Notes evidence of the shader's API. If that turns out to be the other one, the shader must be read again. */
  noteApi(choice: ApiChoice): void {
    const { language } = this;
    language.apiChoice = betterChoice(language.apiChoice, choice);
    if (language.apiChoice.api !== language.api) throw new ReadAgain({ apiChoice: choice });
  }

  /** Notes the use of a type or a built-in name, if one of its gates is open in one API only. */
  noteGate(gate: Gate): void {
    const api = apiOfGate(gate);
    if (api && this.language.has(api)) this.noteApi(ONLY_IN[api]);
  }

  /** Binds a name in the innermost scope. */
  declare(name: Name, thing: NamedThing): void {
    const { word, span } = name;
    this.checkName(name);
    if (this.scopes.depth === 0) this.checkNotBlockName(name);
    const clashesWithFunction =
      this.scopes.depth === 0 && this.functions[word.id] && (thing.kind === 'struct' || this.has('120 es100'));
    if (this.scopes.findInnermost(word) || clashesWithFunction) {
      this.error(span, `'${word.text}' is already declared in this scope`);
    }
    this.scopes.bind(word, thing);
  }

  /** A block's name may be that of other interfaces' blocks, but of nothing else at the global scope. */
  declareBlockName({ word, span }: Name, storage: string): void {
    const interfaces = this.blockWords.get(word) ?? [];
    if (interfaces.length === 0) this.checkName({ word, span });
    if (interfaces.includes(storage)) this.error(span, `there is already a block named '${word.text}'`);
    this.blockWords.set(word, [...interfaces, storage]);
    if (this.scopes.find(word) || this.functions[word.id])
      this.error(span, `'${word.text}' is already declared in this scope`);
  }

  /** For what is held or copied whole, as a buffer is not. */
  checkValueSize(type: Type, span: Span): void {
    if (summarize(type).scalars > LIMITS.valueSize)
      this.fail(span, `a value outside a block holds more than the limit of ${LIMITS.valueSize} scalars`);
  }

  /** Layouts and reflection spell a struct out wherever it stands, so that a few lines can make millions of members. */
  countMembers(type: Type, span: Span): void {
    const { spent, diagnostics } = this.program;
    spent.members += summarize(type).members;
    if (spent.members > LIMITS.members)
      diagnostics.fatal(span, `the shader's structs come to more than the limit of ${LIMITS.members} members`);
  }

  /** Likewise, folding goes through every scalar of a constant that takes a word to name. */
  countConstant(type: Type, span: Span): void {
    const { spent, diagnostics } = this.program;
    spent.constantSize += summarize(type).scalars;
    if (spent.constantSize > LIMITS.constantSize) diagnostics.fatal(span, TOO_MANY_CONSTANTS);
  }

  checkName({ word, span }: Name): void {
    if (word.isBuiltin) this.error(span, `'${word.text}' is reserved, as all names that start with 'gl_' are`);
  }

  checkNotBlockName({ word, span }: Name): void {
    if (this.blockWords.has(word)) this.frown(span, `'${word.text}' is the name of a block`);
  }

  addGlobal(variable: VariableSymbol): VariableSymbol {
    this.countMembers(variable.type, variable.span);
    this.unit.globals.push(variable);
    return variable;
  }
}
