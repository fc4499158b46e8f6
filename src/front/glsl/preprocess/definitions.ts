/** Defines macros: from `#define` and `#undef`, from the `defines` option, and the predefined ones. */
import type { Span } from '../../../source/files.js';
import { canHonour } from '../language/extension-needs.js';
import { describe, type Macro, Tok, Word } from '../language/words.js';
import { createMacro } from './expander.js';
import type { Preprocessor } from './preprocessor.js';

export function readMacroName(p: Preprocessor): Word {
  const name = p.lexer.next();
  return name.kind === Tok.identifier ? name : p.fatal(`expected the name of a macro, found ${describe(name)}`);
}

function mayRedefine(p: Preprocessor, { text, macro }: Word): boolean {
  const reserved = macro?.predefined || text.startsWith('GL_') || text === 'defined';
  if (reserved) p.error(`the macro name '${text}' is reserved`);
  return !reserved;
}

function readParameters(p: Preprocessor): Map<Word, number> {
  const { lexer } = p;
  const parameters = new Map<Word, number>();
  lexer.next();
  for (let word = lexer.next(); word.kind !== Tok.rightParen; word = lexer.next()) {
    const separated = parameters.size === 0 || word.kind === Tok.comma;
    const name = parameters.size > 0 && separated ? lexer.next() : word;
    if (!separated || name.kind !== Tok.identifier) p.fatal(`unexpected ${describe(name)} among the parameters`);
    if (parameters.has(name)) p.fatal(`the macro has two parameters named '${name.text}'`);
    parameters.set(name, parameters.size);
  }
  return parameters;
}

function spelling({ parameters, body }: Macro): string {
  return [parameters?.length, ...[...(parameters ?? []), ...body].map((word) => word.text)].join(' ');
}

/** Whether a macro's body is a number with or without a sign, a vector or matrix, or anything in parentheses. */
function isOneOperand(body: readonly Word[]): boolean {
  if (body.length < 2) return body[0]?.kind === Tok.number;
  const first = body[0].text === '-' || /^([iu]?vec|mat)\d(x\d)?$/.test(body[0].text) ? 1 : 0;
  if (body[first].kind !== Tok.leftParen) return body[first].kind === Tok.number && body.length === first + 1;
  let depth = 0;
  const closing = body.findIndex(({ kind }) => {
    if (kind === Tok.leftParen) depth++;
    return kind === Tok.rightParen && --depth === 0;
  });
  return closing === body.length - 1;
}

export function define(p: Preprocessor): void {
  const name = readMacroName(p);
  const { span } = p.lexer;
  const parameters = p.lexer.touches('(') ? readParameters(p) : undefined;
  const body = p.readLine();
  if (body[0]?.kind === Tok.paste || body.at(-1)?.kind === Tok.paste) p.fatal("'##' needs a token on each side");
  if (p.language.dialect === 'opengl' && body.some((word) => word.kind === Tok.hash))
    p.error("GLSL has no '#' operator");
  if (!parameters && isOneOperand(body)) {
    // A type's name cannot be copied, since it only becomes a keyword later. Its parenthesis stands in for it.
    const first = body[0].kind === Tok.identifier ? 1 : 0;
    const { text, kind, id, hash, precedence } = body[first];
    body[first] = new Word(text, kind, id, hash, precedence);
    body[first].starts = { name: name.text, span };
  }
  const macro = createMacro(body, parameters);
  if (!mayRedefine(p, name)) return;
  if (name.macro && spelling(name.macro) !== spelling(macro) && name.text !== 'VULKAN') {
    p.error(`the macro '${name.text}' is already defined as something else`, `put '#undef ${name.text}' first`);
  }
  name.macro = macro;
}

export function undefine(p: Preprocessor): void {
  const name = readMacroName(p);
  p.endLine();
  if ((name.text.startsWith('GL_') && !p.language.es) || mayRedefine(p, name)) name.macro = undefined;
}

/** The name of the file that a macro from the options seems to be in. */
export const DEFINES_FILE = '<defines>';

/** Defines a macro from the options. `name` may have parameters, as in `-D 'SQUARE(x)=x*x'`. */
export function defineOption(p: Preprocessor, name: string, value: string | number | boolean): void {
  const text = `${name} ${typeof value === 'boolean' ? Number(value) : value}`;
  p.at = p.read(DEFINES_FILE, text.replace(/[\r\n]/g, ' ')).base;
  define(p);
  p.lexer = p.current.lexer;
}

const PROFILE_MACROS = new Map([
  ['GL_ES', 'es100'],
  ['GL_es_profile', 'es300'],
  ['GL_core_profile', '150'],
  ['GL_compatibility_profile', '150&compat'],
  ['GL_FRAGMENT_PRECISION_HIGH', 'es100 130'],
]);

/**
 * WebGL defines the macro of `ANGLE_multi_draw` only after the application has enabled the extension, and three.js
 * writes the `#extension` only then. So a shader without that directive counts on its fallback.
 */
const MULTI_DRAW_DIRECTIVE = /#[ \t]*extension[ \t]+GL_ANGLE_multi_draw\b/;

function hasExtensionMacro({ language, options: { target }, files }: Preprocessor, name: string): boolean {
  if (!language.supports(name) || (target && !canHonour(name, target, language.stage))) return false;
  const needed = language.added?.extension(name)?.capability;
  if (target && needed && !target.capabilities[needed]) return false;
  return name !== 'ANGLE_multi_draw' || files.some(({ file }) => MULTI_DRAW_DIRECTIVE.test(file.text));
}

/** Defines the predefined macros. The many that start with `GL_` are defined when a shader first names them. */
export function predefineMacros(p: Preprocessor): void {
  const { words, language } = p;
  const { sources } = p.diagnostics;
  const predefine = (name: Word, value: number | ((span: Span) => string)): Macro => {
    const isNumber = typeof value === 'number';
    name.macro = createMacro(isNumber ? [words.named(`${value}`, Tok.number)] : []);
    name.macro.compute = isNumber ? undefined : value;
    name.macro.predefined = true;
    return name.macro;
  };
  predefine(words.named('__LINE__'), (span) => `${sources.locate(span).line}`);
  predefine(words.named('__FILE__'), (span) => /^\d+$/.exec(sources.locate(span).file)?.[0] ?? '0');
  predefine(words.named('__VERSION__'), language.version);
  if (language.api === 'vulkan') predefine(words.named('VULKAN'), 100).predefined = false;
  const defineIfSupported = (word: Word): void => {
    if (!word.text.startsWith('GL_')) return;
    const gate = PROFILE_MACROS.get(word.text);
    if (gate ? language.has(gate) : hasExtensionMacro(p, word.text.slice(3))) predefine(word, 1);
  };
  words.onNew = defineIfSupported;
}
