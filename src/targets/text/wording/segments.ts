/**
 * Cuts a source text into the pieces that comments belong to, without parsing it. A piece is a directive, or ends at a
 * semicolon or a brace, so it is a statement, a member, or the head of a function, struct or branch.
 */
import type { SourceText } from '../../../ir/wording.js';
import { asLines, blankOut, commentRanges, commentsIn, splitNotice, startsLine } from '../../../source/comments.js';
import type { Span } from '../../../source/files.js';

export interface Segment {
  readonly start: Span;
  /** The text without its comments, trimmed. */
  readonly code: string;
  /** The comment lines above and within the code. An empty string is an empty line. */
  readonly above: string[];
  /** The comments that follow the code on its last line. */
  readonly beside: string[];
}

const hasEmptyLine = (blanks: string): boolean => /\n[ \t\r]*\n/.test(blanks);

export function segmentsOf({ file: { text, base }, isWgsl }: SourceText): Segment[] {
  const ranges = commentRanges(text, isWgsl);
  const code = blankOut(text, ranges);
  const comments = commentsIn(text, ranges);
  const segments: Segment[] = [];
  let [start, next] = [0, 0];
  // The members of a WGSL struct end in commas.
  for (const { index, 0: mark } of code.matchAll(
    isWgsl ? /[;{}]|,(?=[ \t]*\r?\n\s*(?:[@}]|\w+ *:))|$/g : /#.*|[;{}]|$/g,
  )) {
    const end = index + mark.length;
    const piece = code.slice(start, end);
    if (mark === ',' && /^\s*(@|fn\b)/.test(piece) && /\bfn\b/.test(piece)) continue;
    const first = end - piece.trimStart().length;
    const segment: Segment = { start: base + start, code: piece.trim(), above: [], beside: [] };
    let after = start;
    for (; comments[next]?.start < end; next++) {
      const comment = comments[next];
      const whole = asLines(text.slice(comment.start, comment.end));
      const lines = comment.isLicence ? splitNotice(whole).rest : whole;
      const isAbove = startsLine(text, comment.start) || (comment.start > first && mark[0] !== '#');
      if (comment.start < first && hasEmptyLine(text.slice(after, comment.start))) segment.above.push('');
      const owner = isAbove || comment.start > first ? segment : (segments.at(-1) ?? segment);
      for (const line of lines) (isAbove ? owner.above : owner.beside).push(line);
      if (comment.start < first) after = comment.end;
    }
    if (hasEmptyLine(text.slice(after, first))) segment.above.push('');
    segments.push(segment);
    start = end;
  }
  return segments;
}
