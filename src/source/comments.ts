/** Finds the comments in a text, and tells which of them are licences. */

/** The offsets of a comment's first character and of the one after its last. */
export type CommentRange = readonly [start: number, end: number];

/** Matches a line comment, the start of a block comment, or a path in quotes, which may hold two slashes. */
const GLSL_OPENING = /\/\/[^\r\n]*(?:(?<=\\)(?:\r\n?|\n)[^\r\n]*)*|\/\*|"[^"\r\n]*"/g;
const WGSL_OPENING = /\/\/[^\n-\r\u0085\u2028\u2029]*|\/\*|"[^"\r\n]*"/g;

/** Returns the end of the block comment whose text starts at `from`. */
function endOfBlock(text: string, from: number, nests: boolean): number {
  const bracket = nests ? /\/\*|\*\//g : /\*\//g;
  bracket.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const found = bracket.exec(text);
    if (!found) return text.length;
    depth += found[0] === '/*' ? 1 : -1;
  }
  return bracket.lastIndex;
}

/** With `nests` the text is WGSL, in which block comments nest. Otherwise it is GLSL, in which a backslash continues a line. */
export function commentRanges(text: string, nests: boolean): CommentRange[] {
  const opening = nests ? WGSL_OPENING : GLSL_OPENING;
  const ranges: CommentRange[] = [];
  for (let mark = opening.exec(text); mark; mark = opening.exec(text)) {
    if (mark[0] === '/*') opening.lastIndex = endOfBlock(text, opening.lastIndex, nests);
    if (mark[0][0] === '/') ranges.push([mark.index, opening.lastIndex]);
  }
  return ranges;
}

/** Turns the comments into spaces, and keeps every other character where it is. */
export function blankOut(text: string, ranges: readonly CommentRange[]): string {
  let code = '';
  for (const [start, end] of ranges) code += text.slice(code.length, start) + ' '.repeat(end - start);
  return code + text.slice(code.length);
}

const LICENCE =
  /copyright|licen[cs]e|@preserve|\(c\) *\d{4}|©|\/\*!|\/\/! |all rights|public domain|hereby|warrant[iy]|redistribut/i;

/** Whether a comment is a legal notice or a paragraph of one, or is marked to be kept as minifiers of JavaScript have it. */
function isLicence(comment: string): boolean {
  return LICENCE.test(comment);
}

export interface Comment {
  readonly start: number;
  end: number;
  isLicence: boolean;
}

/** Returns a text's comments as a reader counts them: a run of `//` lines is one. */
export function commentsIn(text: string, ranges: readonly CommentRange[]): Comment[] {
  const comments: Comment[] = [];
  let mayContinue = false;
  for (const [start, end] of ranges) {
    const last = comments.at(-1);
    const isLine = text[start + 1] === '/';
    const isAlone = startsLine(text, start);
    if (last && mayContinue && isLine && /^(\r\n?|\n)[ \t]*$/.test(text.slice(last.end, start))) last.end = end;
    else comments.push({ start, end, isLicence: false });
    mayContinue = isLine && isAlone;
  }
  // A licence may be written as several comments, and not each of its paragraphs has a telling word.
  let since = -1;
  for (const [i, comment] of comments.entries()) {
    if (since >= 0 && text.slice(comments[i - 1].end, comment.start).trim() !== '') since = -1;
    if (!isLicence(text.slice(comment.start, comment.end))) continue;
    for (let k = since < 0 ? i : since; k <= i; k++) comments[k].isLicence = true;
    since = i;
  }
  return comments;
}

/**
 * Takes a licence comment apart if it is a list of fields, as lygia's are. Its authors and its terms are the notice, and
 * the rest documents the code. Any other licence comment is all notice.
 */
export function splitNotice(lines: string[]): { notice: string[]; rest: string[] } {
  const fields = lines.join('\n').split(/\n(?=\/\/ \w+:)/);
  const isList = /^\/\/ \w+:/.test(fields[0]) && fields.some((field) => field.startsWith('// license:'));
  if (!isList) return { notice: lines, rest: [] };
  const isNotice = (field: string): boolean => /^\/\/ (contributor|author)/.test(field) || isLicence(field);
  const linesOf = (chosen: string[]): string[] => chosen.flatMap((field) => field.split('\n'));
  return { notice: linesOf(fields.filter(isNotice)), rest: linesOf(fields.filter((field) => !isNotice(field))) };
}

/** Returns the lines of each licence in a text. */
export function licencesIn(text: string, nests: boolean): string[][] {
  const licences: string[][] = [[]];
  const comments = commentsIn(text, commentRanges(text, nests));
  for (const [i, { start, end, isLicence }] of comments.entries()) {
    if (!isLicence) continue;
    const lines = licences[licences.length - 1];
    for (const line of splitNotice(asLines(text.slice(start, end))).notice) lines.push(line);
    // The paragraphs of a licence stay together, even if another licence has some of the same.
    if (comments[i + 1]?.isLicence && text.slice(end, comments[i + 1].start).trim() === '') lines.push('//');
    else licences.push([]);
  }
  return licences.slice(0, -1);
}

/** Leaves one copy of a licence that several files repeat. */
export function distinct(licences: readonly string[][]): string[][] {
  return [...new Map(licences.map((lines) => [lines.join('\n'), lines])).values()];
}

/** Whether only blanks precede an offset on its line. */
export function startsLine(text: string, offset: number): boolean {
  let at = offset - 1;
  while (text[at] === ' ' || text[at] === '\t') at--;
  return at < 0 || text[at] === '\n' || text[at] === '\r' || text[at] === '\uFEFF';
}

/**
 * Rewrites a comment as `//` lines, which mean the same in both languages. Nothing in them can end the comment early or
 * continue it: they hold no control character, and none ends in a backslash.
 */
export function asLines(comment: string): string[] {
  const isBlock = comment.startsWith('/*');
  const lines = (isBlock ? comment.slice(2).replace(/\*\/$/, '') : comment).split(/\r\n|[\n-\r\u0085\u2028\u2029]/);
  return (isBlock ? withoutFrame(lines) : lines.map((line) => line.trimStart().replace(/^\/\//, ''))).map((line) => {
    const text = line.replace(/(?!\t)\p{Cc}|\p{Cs}/gu, ' ').trimEnd();
    return `//${text}${text.endsWith('\\') ? '.' : ''}`;
  });
}

/** Takes away the indentation of a block comment's lines, the stars down their left, and empty lines at its ends. */
function withoutFrame([first, ...rest]: string[]): string[] {
  const isStarred = rest.every((line) => /^\s*(\*|$)/.test(line));
  const inner = isStarred ? rest.map((line) => line.replace(/^\s*\*/, '')) : rest;
  const indent = inner.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  const opening = first.startsWith('!') ? `! ${first.slice(1).trimStart()}` : ` ${first.replace(/^\*+/, '').trim()}`;
  const lines = [opening, ...inner.map((line) => ` ${line.slice(indent)}`)];
  const hasText = (line: string): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
}
