/** The preprocessor (GLSL 4.60, section 3.3). It handles directives, and gives the parser macro-expanded tokens. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { GlslOptions, GlslSource } from '../language/options.js';
import { continueConditional, openConditional } from './conditionals.js';
import { define, defineOption, predefineMacros, undefine } from './definitions.js';
import { include, renumber } from './files.js';
import { type Directive, type Preprocessed, Preprocessor } from './preprocessor.js';
import { extension, pragma, refuseUnsupported } from './settings.js';

const DIRECTIVES = new Map<string, Directive>(
  Object.entries({
    define,
    undef: undefine,
    if: openConditional,
    ifdef: openConditional,
    ifndef: openConditional,
    elif: continueConditional,
    else: continueConditional,
    endif: continueConditional,
    include,
    line: renumber,
    extension,
    pragma,
    error: (p: Preprocessor) => p.fatal(`#error ${p.lexer.restOfLine()}`),
    version: (p: Preprocessor) => p.fatal('#version must come before everything but comments'),
  }),
);

export function preprocess(source: GlslSource, options: GlslOptions, diagnostics: Diagnostics): Preprocessed {
  const p = new Preprocessor(source, options, diagnostics, DIRECTIVES);
  predefineMacros(p);
  for (const [name, value] of Object.entries(options.defines ?? {})) defineOption(p, name, value);
  const preprocessed = p.run();
  refuseUnsupported(p);
  return preprocessed;
}
