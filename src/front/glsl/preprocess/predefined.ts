import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN } from '../../../source/files.js';
import type { Language } from '../language/language.js';
import { createMacro } from './expander.js';
import { Tok, type Word, type Words } from './words.js';

/** Defines the macros of the language. Those that start with `GL_` are many, so each waits until a shader names it. */
export function predefineMacros(words: Words, language: Language, diagnostics: Diagnostics): void {
  const define = (name: Word, value: number, predefined = true): void => {
    name.macro = createMacro([words.named(String(value), Tok.number)], { predefined });
  };
  const compute = (name: string, text: (span: number) => string): void => {
    words.named(name).macro = createMacro([], { compute: text, predefined: true });
  };
  const sourceNumber = (span = NO_SPAN): string => /^\d+$/.exec(diagnostics.sources.locate(span).file)?.[0] ?? '0';

  compute('__LINE__', (span) => String(diagnostics.sources.locate(span).line));
  compute('__FILE__', sourceNumber);
  define(words.named('__VERSION__'), language.version);
  if (language.api === 'vulkan') define(words.named('VULKAN'), 100, false);
  words.onNew = (word) => {
    if (!word.text.startsWith('GL_')) return;
    const gate = PROFILE_MACROS.get(word.text);
    if (gate ? language.has(gate) : language.supports(word.text.slice(3))) define(word, 1);
  };
}

const PROFILE_MACROS = new Map([
  ['GL_ES', 'es100'],
  ['GL_es_profile', 'es300'],
  ['GL_core_profile', '150'],
  ['GL_compatibility_profile', '150&compat'],
  ['GL_FRAGMENT_PRECISION_HIGH', 'es100 130'],
]);
