/**
 * Implements `-E` by printing the preprocessor's tokens as GLSL. Each token stays on its line, so errors in the output
 * still point at the source.
 */
import type { Preprocessed } from '../front/glsl/preprocess/preprocessor.js';
import type { SourceFiles } from '../source/files.js';

/** A longer run of empty lines becomes a `#line`. */
const LONGEST_GAP = 8;

export function preprocessedText({ language, tokens, spans, directives }: Preprocessed, sources: SourceFiles): string {
  const lines: string[] = [];
  let { file } = sources.locate(0);
  /** The number that the last of `lines` has in `file`. */
  let line = 0;
  let isOpen = false;
  /** The end of the last token, or -1 if it came from a macro. Only tokens adjacent in the source are joined. */
  let end = -1;

  /** Prints a `#line`. Before GLSL 3.30, its number is that of the directive's own line and not of the next. */
  const lineDirective = (next: number): string => `#line ${next - (language.has('330 es100') ? 0 : 1)}`;

  const startLine = (to: { file: string; line: number }, text: string): void => {
    const gap = to.line - line - 1;
    if (to.file !== file || gap < 0 || gap > LONGEST_GAP) {
      const name = /^\d+$/.test(to.file) ? to.file : `"${to.file.replace(/["\\\p{Cc}]/gu, '_')}"`;
      lines.push(lineDirective(to.line) + (to.file === file ? '' : ` ${name}`));
    } else lines.push(...Array(gap).fill(''));
    lines.push(text);
    [file, line] = [to.file, to.line];
  };

  for (let i = 0, next = 0; i < tokens.length; i++) {
    for (; directives[next]?.position === i; next++) {
      const { span, text } = directives[next];
      startLine(text.startsWith('#version') ? { file, line: 1 } : sources.locate(span), text);
      isOpen = false;
    }
    if (i === tokens.length - 1) break;
    const { text } = tokens[i];
    const at = sources.locate(spans[i]);
    const isAsWritten = at.lineText.startsWith(text, at.column - 1);
    if (isOpen && at.file === file && at.line === line)
      lines[lines.length - 1] += isAsWritten && spans[i] === end ? text : ` ${text}`;
    else startLine(at, at.lineText.slice(0, at.lineText.search(/\S|$/)) + text);
    isOpen = true;
    end = isAsWritten && spans[i + 1] !== spans[i] && spans[i - 1] !== spans[i] ? spans[i] + text.length : -1;
  }
  // Other compilers take a file's name in `#line` only if told to.
  if (lines.some((text) => /^#line \d+ "/.test(text))) {
    const start = Number(lines[0].startsWith('#version'));
    lines.splice(start, 0, '#extension GL_GOOGLE_cpp_style_line_directive : enable', lineDirective(start + 1));
  }
  return lines.map((text) => `${text}\n`).join('');
}
