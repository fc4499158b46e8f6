/**
 * Expands macros by C's rules. Tokens to be rescanned wait on a stack, and the source is read when it is empty. A macro
 * is disabled from its use until the end marker below its expansion is popped.
 */
import { mustPop } from '../../../ir/collections.js';
import { NONE } from '../../../ir/nodes.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { END, type Macro, Tok, Word, type Words } from '../language/words.js';
import { lexFragment } from './lexer.js';

/** The tokens of the source files, after directives have been handled. */
export interface WordSource {
  nextWord(): Word;
  /** The span of the last token read. */
  readonly span: Span;
}

/** `positions` maps each parameter of a function-like macro to its position. */
export function createMacro(body: readonly Word[], positions?: ReadonlyMap<Word, number>): Macro {
  return {
    parameters: positions && [...positions.keys()],
    // An array that has grown has room to spare, and a shader may have thousands of macros.
    body: body.slice(),
    uses: positions ? body.map((word) => positions.get(word) ?? -1) : NONE,
    pastes: body.some((word) => word.kind === Tok.paste),
    compute: undefined,
    predefined: false,
    expanding: false,
  };
}

const MACRO_END = new Word('', Tok.macroEnd);

/** The cost of lexing a token from text, in copied tokens. It counts towards the limit on expansion. */
const LEXING_COST = 32;

export class Expander {
  /** The span of the last token returned, or of the macro use that produced it. */
  span: Span = NO_SPAN;
  private readonly pending: Word[] = [];
  /** The macro for each end marker in `pending`. */
  private readonly disabled: Macro[] = [];
  /** A word of the source that was looked at and put back. */
  private held: Word | undefined = undefined;
  private fromSource = false;
  private inCondition = false;
  private depth = 0;
  private produced = 0;

  constructor(
    private readonly source: WordSource,
    private readonly words: Words,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Whether the next token will come straight from the source. */
  get isIdle(): boolean {
    return this.pending.length === 0 && this.held === undefined;
  }

  /** Returns the next fully expanded token. */
  next(): Word {
    for (;;) {
      const word = this.pending.length > 0 ? this.unexpanded() : this.unheld();
      if (this.fromSource) this.span = this.source.span;
      const macro = word.macro;
      if (macro === undefined) return this.inCondition && word.text === 'defined' ? this.defined() : word;
      if (macro.expanding) return paintBlue(word);
      if (!this.expand(word, macro)) return word;
    }
  }

  /** Expands the words of a directive. In a condition, `defined X` becomes 0 or 1. */
  expandLine(line: readonly Word[], span: Span, isCondition: boolean): Word[] {
    const outer = this.span;
    this.span = span;
    this.inCondition = isCondition;
    const expanded = this.expandAll(line).map((word) => word.original ?? word);
    this.inCondition = false;
    this.span = outer;
    return expanded;
  }

  private unexpanded(): Word {
    const pending = this.pending;
    while (pending.length > 0) {
      const word = pending.pop() as Word;
      if (word !== MACRO_END) {
        this.fromSource = false;
        return word;
      }
      mustPop(this.disabled).expanding = false;
    }
    return this.unheld();
  }

  private unheld(): Word {
    const word = this.held ?? this.source.nextWord();
    this.held = undefined;
    this.fromSource = true;
    return word;
  }

  private putBack(word: Word): void {
    if (this.fromSource) this.held = word;
    else this.pending.push(word);
  }

  private push(words: readonly Word[]): void {
    this.spend(words.length + 1);
    for (let i = words.length - 1; i >= 0; i--) this.pending.push(words[i]);
  }

  private spend(count: number): void {
    this.produced += count;
    if (this.produced > LIMITS.expandedTokens) {
      this.diagnostics.fatal(this.span, `macros expand to more than the limit of ${LIMITS.expandedTokens} tokens`);
    }
  }

  private expandAll(words: readonly Word[]): readonly Word[] {
    if (!this.inCondition && !words.some((word) => word.macro)) return words;
    if (++this.depth > LIMITS.nesting) {
      this.diagnostics.fatal(this.span, `macro calls are nested deeper than the limit of ${LIMITS.nesting}`);
    }
    this.pending.push(END);
    this.push(words);
    const expanded: Word[] = [];
    for (let word = this.next(); word !== END; word = this.next()) expanded.push(word);
    this.depth--;
    return expanded;
  }

  /** Pushes a macro's expansion. Returns false if the macro is function-like and no arguments follow. */
  private expand(name: Word, macro: Macro): boolean {
    let args: Word[][] = NO_ARGUMENTS;
    if (macro.parameters) {
      const after = this.unexpanded();
      if (after.kind !== Tok.leftParen) {
        this.putBack(after);
        return false;
      }
      args = this.readArguments(name, macro.parameters.length);
    }
    let body = macro.body;
    if (macro.compute) body = this.lex(macro.compute(this.span));
    else if (args.length > 0 || macro.pastes) body = this.substitute(macro, args);
    macro.expanding = true;
    this.disabled.push(macro);
    this.pending.push(MACRO_END);
    this.push(body);
    return true;
  }

  private readArguments(name: Word, count: number): Word[][] {
    let argument: Word[] = [];
    const args = [argument];
    for (let depth = 0; ; ) {
      const word = this.unexpanded();
      if (word === END) this.diagnostics.fatal(this.span, `the arguments of the macro '${name.text}' have no ')'`);
      if (word.kind === Tok.leftParen) depth++;
      else if (word.kind === Tok.rightParen && depth-- === 0) break;
      if (word.kind === Tok.comma && depth === 0) {
        argument = [];
        args.push(argument);
      } else {
        argument.push(word.macro?.expanding ? paintBlue(word) : word);
      }
    }
    if (count === 0 && args.length === 1 && argument.length === 0) return NO_ARGUMENTS;
    if (args.length !== count) {
      const takes = `${count} argument${count === 1 ? '' : 's'}`;
      this.diagnostics.fatal(this.span, `the macro '${name.text}' takes ${takes}, not ${args.length}`);
    }
    return args;
  }

  /** Substitutes arguments into a macro's body. An argument is expanded first, unless it is an operand of `##`. */
  private substitute({ body, uses, pastes }: Macro, args: Word[][]): Word[] {
    this.spend(body.length);
    const result: Word[] = [];
    const expanded = new Array<readonly Word[] | undefined>(args.length);
    let operandStart = 0;
    for (let i = 0; i < body.length; i++) {
      const word = body[i];
      if (word.kind === Tok.paste) continue;
      const pastedLeft = pastes && i > 0 && body[i - 1].kind === Tok.paste;
      const pastedRight = pastes && i + 1 < body.length && body[i + 1].kind === Tok.paste;
      const start = result.length;
      const index = args.length > 0 ? uses[i] : -1;
      if (index < 0) result.push(word);
      else {
        if (!pastedLeft && !pastedRight) expanded[index] ??= this.expandAll(args[index]);
        const words = pastedLeft || pastedRight ? args[index] : (expanded[index] as readonly Word[]);
        this.spend(words.length);
        for (let j = 0; j < words.length; j++) result.push(words[j]);
      }
      if (!pastedLeft) operandStart = start;
      else if (start > operandStart && start < result.length) {
        result.splice(start - 1, 2, this.paste(result[start - 1], result[start]));
      }
    }
    return result;
  }

  private paste(left: Word, right: Word): Word {
    const text = left.text + right.text;
    const words = this.lex(text);
    if (words.length === 1) return words[0];
    return this.diagnostics.fatal(this.span, `pasting '${left.text}' and '${right.text}' does not give one token`);
  }

  private lex(text: string): Word[] {
    this.spend(LEXING_COST + text.length);
    return lexFragment(text, this.span, this.words, this.diagnostics);
  }

  private defined(): Word {
    let name = this.unexpanded();
    const parenthesized = name.kind === Tok.leftParen;
    if (parenthesized) name = this.unexpanded();
    if (name.kind !== Tok.identifier || (parenthesized && this.unexpanded().kind !== Tok.rightParen)) {
      this.diagnostics.fatal(this.span, "'defined' takes the name of a macro");
    }
    return this.words.named((name.original ?? name).macro ? '1' : '0', Tok.number);
  }
}

const NO_ARGUMENTS: Word[][] = [];

function paintBlue(name: Word): Word {
  const word = new Word(name.text, Tok.identifier);
  word.original = name;
  return word;
}
