/** The target `text`: an import gives a shader's own text with its includes, and nothing is compiled. */

import { languageNamedBy } from '../driver/language.js';
import { type CompileOptions, OptionError } from '../driver/options.js';
import { distinct, licencesIn } from '../source/comments.js';
import type { ShaderFiles } from './shader-files.js';
import { blankComments, stripText } from './text-comments.js';
import { resolveIncludes } from './text-includes.js';

type TextOptions = Pick<CompileOptions, 'language' | 'defines' | 'minify' | 'comments'>;

/** Takes out the `#version`, which WebGL wants on the first line, above any comment. */
function splitVersion(text: string): [version: string[], rest: string] {
  const [, before, version] = /^(\s*)(#[ \t]*version\b[\w \t]*\w)/.exec(blankComments(text, 'glsl')) ?? [];
  if (!version) return [[], text];
  return [[version], text.slice(0, before.length) + text.slice(before.length + version.length).replace(/^\n/, '')];
}

function macroLines(defines: TextOptions['defines'] = {}): string[] {
  return Object.entries(defines).map(([name, value]) =>
    `#define ${name} ${typeof value === 'boolean' ? Number(value) : value}`.replace(/[\r\n]/g, ' '),
  );
}

export function loadText(path: string, options: TextOptions, files: ShaderFiles): string {
  const source = files.readText(path);
  const language = options.language ?? (languageNamedBy(path) === 'wgsl' ? 'wgsl' : 'glsl');
  if (language === 'ir') throw new OptionError("the target 'text' takes GLSL or WGSL");
  const [version, text] = splitVersion(resolveIncludes(source, files.resolver(), language));
  const macros = language === 'glsl' ? macroLines(options.defines) : [];
  if (!options.minify) return [...version, ...macros, text].join('\n');
  const licences = options.comments === 'none' ? [] : distinct(licencesIn(text, language === 'wgsl')).flat();
  return [...version, ...licences, ...macros, stripText(text, language)].join('\n');
}
