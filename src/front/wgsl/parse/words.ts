/** The tokens of WGSL. Each distinct spelling in a module is one `Word`, so comparing names compares pointers. */
import { KEYWORDS, RESERVED } from '../../../wgsl/words.js';

export enum Tok {
  end,
  invalid,
  number,
  leftParen,
  rightParen,
  leftBracket,
  rightBracket,
  leftBrace,
  rightBrace,
  templateStart,
  templateEnd,
  comma,
  dot,
  colon,
  semicolon,
  at,
  arrow,
  underscore,
  assign,
  compoundAssign,
  /** `++` and `--`. */
  step,
  /** `!` and `~`, which take one operand. */
  not,
  // The binary operators follow. Those of one kind bind equally tightly.
  multiplicative,
  additive,
  shift,
  relational,
  bitwise,
  logical,
  // The words that are spelled with letters follow.
  keyword,
  reserved,
  identifier,
}

export class Word {
  /** While parsing, the index of the function's declaration that the name is bound to, or -1. */
  local = -1;
  /** While parsing, the index of the last module-scope declaration that has mentioned the name. */
  mentionedBy = -1;

  constructor(
    readonly text: string,
    readonly kind: Tok,
    /** The index in the module's table of words. Punctuation is shared by all modules, and has none. */
    readonly id = -1,
  ) {}
}

export const END = new Word('', Tok.end);
export const TEMPLATE_START = new Word('<', Tok.templateStart);
export const TEMPLATE_END = new Word('>', Tok.templateEnd);

const PUNCTUATION: readonly [Tok, string][] = [
  [Tok.compoundAssign, '<<= >>= += -= *= /= %= &= |= ^='],
  [Tok.shift, '<< >>'],
  [Tok.logical, '&& ||'],
  [Tok.step, '++ --'],
  [Tok.arrow, '->'],
  [Tok.relational, '<= >= == != < >'],
  [Tok.multiplicative, '* / %'],
  [Tok.additive, '+ -'],
  [Tok.bitwise, '& | ^'],
  [Tok.not, '! ~'],
  [Tok.assign, '='],
  [Tok.leftParen, '('],
  [Tok.rightParen, ')'],
  [Tok.leftBracket, '['],
  [Tok.rightBracket, ']'],
  [Tok.leftBrace, '{'],
  [Tok.rightBrace, '}'],
  [Tok.comma, ','],
  [Tok.dot, '.'],
  [Tok.colon, ':'],
  [Tok.semicolon, ';'],
  [Tok.at, '@'],
];

interface Vocabulary {
  /** The punctuation that starts with each ASCII character, with the longest first. */
  readonly punctuation: readonly (readonly Word[] | undefined)[];
  readonly keywords: ReadonlyMap<string, Tok>;
}

let built: Vocabulary | undefined;

export function vocabulary(): Vocabulary {
  if (built) return built;
  const punctuation = new Array<Word[] | undefined>(128).fill(undefined);
  for (const [kind, spellings] of PUNCTUATION) {
    for (const text of spellings.split(' ')) {
      const first = text.charCodeAt(0);
      punctuation[first] ??= [];
      punctuation[first].push(new Word(text, kind));
    }
  }
  const keywords = new Map<string, Tok>().set('_', Tok.underscore);
  for (const text of KEYWORDS.split(/\s+/)) keywords.set(text, Tok.keyword);
  for (const text of RESERVED.split(/\s+/)) keywords.set(text, Tok.reserved);
  built = { punctuation, keywords };
  return built;
}

/** Describes a token for an error message. */
export function describe({ kind, text }: Word): string {
  if (kind === Tok.end) return 'the end of the file';
  if (kind !== Tok.invalid || /^[\p{L}\p{N}\p{P}\p{S}]$/u.test(text)) return `'${text}'`;
  return `U+${text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}
