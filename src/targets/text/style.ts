/**
 * Minifying and source maps are later steps over the printed text, so that a package entry can do without them. The
 * printers leave them notes, in characters that neither language has:
 *
 *   «120:let $area$7 = «131:width * height»;»
 *
 * `$` starts a name that nothing outside the shader knows, and a number after a second `$` tells namesakes apart.
 * `«span:…»` surrounds what was written at that span.
 */
import { NO_SPAN, type Span } from '../../source/files.js';

export interface Style {
  readonly minify?: boolean;
  readonly sourceMap?: boolean;
}

/** A name that the minifier may change. */
export function inner(style: Style, name: string, id = 0): string {
  return style.minify ? `$${name}$${id}` : name;
}

export function marked(style: Style, span: Span, text: string): string {
  return style.sourceMap && span !== NO_SPAN ? `«${span}:${text}»` : text;
}
