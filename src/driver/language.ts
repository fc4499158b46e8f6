/** Tells which language a text is in: by the option `language`, else by the file's extension, else by the text. */
import type { GlslSource } from '../front/glsl/language/options.js';
import type { Language } from './options.js';

const EXTENSIONS: readonly (readonly [Language, RegExp])[] = [
  ['wgsl', /\.w[ge]sl$/i],
  ['ir', /\.ir$/i],
  ['glsl', /\.(glsl|vert|frag|comp|geom|tes[ce]|[vf]sh?)$/i],
];

/** One comment, or a run of blanks. JavaScript counts a byte order mark as a blank. */
const GAP = /\s+|\/\/.*|\/\*[\s\S]*?\*\//y;

/** The characters up to the next possible gap. */
const RUN = /[\s\S][^\s/]{0,255}/y;

/** How a WGSL module can start, and a GLSL shader cannot. */
const WGSL_START =
  /^(@|(enable|requires|alias|override|const_assert|var|fn)\b|diagnostic ?\(|const [^ ]+ ?[:=]|struct [^ {]+ ?\{ ?(@|[^ ]+ ?:))/;

/** How the text form of the IR starts. No declaration in GLSL or WGSL has these words and sigils. */
const IR_START = /^(stage [a-z_]+( |$)|(conventions|rules) \{|struct \$|(global|override|fn|export) @)/;

/** The start of the text, with one space for each run of blanks and comments. */
function opening(text: string): string {
  let start = '';
  let isAfterGap = false;
  for (let at = 0; at < text.length && start.length < 256; ) {
    GAP.lastIndex = at;
    RUN.lastIndex = at;
    if (GAP.test(text)) {
      at = GAP.lastIndex;
      isAfterGap = start !== '';
    } else if (RUN.test(text)) {
      if (start === '' && text[at] === '#') return '#';
      start += (isAfterGap ? ' ' : '') + text.slice(at, RUN.lastIndex);
      at = RUN.lastIndex;
      isAfterGap = false;
    }
  }
  return start;
}

/** A text whose start decides nothing, as when it has an error there, goes by how it declares functions. */
function languageOfText(text: string): Language {
  const start = opening(text);
  if (start.startsWith('#')) return 'glsl';
  if (IR_START.test(start)) return 'ir';
  const isWgsl = WGSL_START.test(start) || (/\bfn\s+\w+\s*\(/.test(text) && !/\bvoid\s+\w+\s*\(/.test(text));
  return isWgsl ? 'wgsl' : 'glsl';
}

/** The language that a file's extension stands for, if any. */
export function languageNamedBy(fileName: string): Language | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(fileName))?.[0];
}

export function languageOf({ name, text }: GlslSource, given?: Language): Language {
  return given ?? languageNamedBy(name) ?? languageOfText(text);
}
