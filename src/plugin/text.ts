/** The target `text`: an import gives a shader's own text with its includes, and nothing is compiled. */
import { type CompileOptions, OptionError } from '../driver/options.js';
import type { ShaderFiles } from './shader-files.js';
import { blankComments, stripText } from './text-comments.js';
import { resolveIncludes } from './text-includes.js';

/** Puts `#version` on the first line, as WebGL demands, and the macros from the options after it. */
function withHeading(text: string, defines: CompileOptions['defines'] = {}): string {
  const [, before = '', version = ''] = /^(\s*)(#[ \t]*version\b[\w \t]*\w)/.exec(blankComments(text, 'glsl')) ?? [];
  const macros = Object.entries(defines).map(([name, value]) =>
    `#define ${name} ${typeof value === 'boolean' ? Number(value) : value}`.replace(/[\r\n]/g, ' '),
  );
  const rest = text.slice(0, before.length) + text.slice(before.length + version.length).replace(/^\n/, '');
  return [...(version ? [version] : []), ...macros, rest].join('\n');
}

export function loadText(
  path: string,
  options: Pick<CompileOptions, 'language' | 'defines' | 'minify'>,
  files: ShaderFiles,
): string {
  const source = files.readText(path);
  const language = options.language ?? (/\.w[ge]sl$/i.test(path) ? 'wgsl' : 'glsl');
  if (language === 'ir') throw new OptionError("the target 'text' takes GLSL or WGSL");
  const resolved = resolveIncludes(source, files.resolver(), language);
  const text = language === 'glsl' ? withHeading(resolved, options.defines) : resolved;
  return options.minify ? stripText(text, language) : text;
}
