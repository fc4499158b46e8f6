/** Handles `#include` and `#line`. */
import { LIMITS } from '../../../source/limits.js';
import { IncludeRefusal, type IncludeResolver } from '../language/options.js';
import { NEWLINE, Tok } from '../language/words.js';
import { ExpressionReader } from './integer-expressions.js';
import { lexFragment } from './lexer.js';
import type { Preprocessor } from './preprocessor.js';

export function include(p: Preprocessor): void {
  let text = p.lexer.restOfLine();
  if (/^\w/.test(text)) {
    const line = lexFragment(text, p.at, p.words, p.diagnostics);
    text = p.expander.expandLine(line, p.at, false).reduce((joined, word) => joined + word.text, '');
  }
  const [, quoted, system] = /^(?:"(.+)"|<(.+)>)$/.exec(text) ?? p.fatal('#include takes "a path" or <a path>');
  // Shaders that were written on Windows have backslashes, which C programmers double.
  const path = (quoted ?? system).replace(/(?<!^\\?)\\\\|\\/g, '/');
  if (++p.includes > LIMITS.includes) p.fatal(`there are more includes than the limit of ${LIMITS.includes}`);
  const resolve = p.options.include;
  let found: ReturnType<IncludeResolver>;
  try {
    found = resolve?.(path, p.current.file.name, quoted ? 'quoted' : 'system');
  } catch (error) {
    if (error instanceof IncludeRefusal) p.fatal(error.message, error.hint);
    throw error;
  }
  const source = typeof found === 'string' ? { name: path, text: found } : found;
  // A resolver such as `(path) => files[path]` finds a function for the path `constructor`.
  if (typeof source?.text !== 'string') {
    p.fatal(`cannot find the included file '${path}'`, resolve ? undefined : "set the 'include' option");
  }
  if (p.includedOnce.has(source.name)) return;
  if (p.files.length > LIMITS.includeDepth) {
    p.fatal(`includes are nested deeper than the limit of ${LIMITS.includeDepth}`, 'does a file include itself?');
  }
  p.open(source);
}

/** Handles `#line`. Before GLSL 3.30, the number is that of the directive's own line, not of the next. */
export function renumber(p: Preprocessor): void {
  const reader = new ExpressionReader(p, false);
  const line = Number(reader.expression()) + (p.language.has('330 es100') ? 0 : 1);
  let name: string | undefined;
  if (reader.next.kind === Tok.string) name = reader.next.text.slice(1, -1);
  else if (reader.next !== NEWLINE) name = String(reader.expression());
  const { file } = p.current;
  file.renumber(p.lexer.here - file.base, line, name === '0' ? file.name : name);
}
