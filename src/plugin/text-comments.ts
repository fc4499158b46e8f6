/** Finds the comments in GLSL or WGSL that is not parsed, and removes them and the blanks that mean nothing. */

export type TextLanguage = 'glsl' | 'wgsl';

/** A path in quotes is matched too, since it may hold two slashes. In GLSL a backslash continues a line's comment. */
const COMMENT_START = {
  glsl: /"[^"\n]*"|\/\/(?:\\\n|[^\n])*|\/\*/g,
  wgsl: /"[^"\n]*"|\/\/[^\n\v\f\u0085\u2028\u2029]*|\/\*/g,
};

/** Finds the end of a block comment whose text starts at `offset`. Only WGSL nests them. */
function endOfBlock(text: string, offset: number, language: TextLanguage): number | undefined {
  const marks = language === 'wgsl' ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = offset;
  let depth = 1;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return index + mark.length;
  }
  return undefined;
}

function replaceComments(
  text: string,
  language: TextLanguage,
  replace: (comment: string) => string,
  onUnclosed?: (offset: number) => void,
): string {
  const starts = new RegExp(COMMENT_START[language]);
  let [result, end] = ['', 0];
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const { 0: start, index } = match;
    if (start.startsWith('"')) continue;
    const close = start === '/*' ? endOfBlock(text, starts.lastIndex, language) : starts.lastIndex;
    if (close === undefined) onUnclosed?.(index);
    result += text.slice(end, index) + replace(text.slice(index, close));
    starts.lastIndex = end = close ?? text.length;
  }
  return result + text.slice(end);
}

/** Turns comments into spaces, so that every offset stays. */
export function blankComments(text: string, language: TextLanguage, onUnclosed?: (offset: number) => void): string {
  return replaceComments(text, language, (comment) => ' '.repeat(comment.length), onUnclosed);
}

const WORD = /[\w.\u0080-\uffff]/;
const OPERATOR = /[-+*/%<>=!&|^]/;

/** Whether two runs of characters would be read as other tokens without a space, as `a - -b` and `0xE + 1` would. */
function needsSpace(left: string, right: string): boolean {
  const joins = (kind: RegExp): boolean => kind.test(left[left.length - 1]) && kind.test(right[0]);
  return joins(WORD) || joins(OPERATOR) || (/^[-+]/.test(right) && /\b0x[\da-f]*e$/i.test(left));
}

/**
 * Removes comments and blanks. A directive keeps a line of its own and single spaces, which matter in `#define F (x)`.
 * WGSL has no directives, but libraries run preprocessors of their own on it.
 */
export function stripText(text: string, language: TextLanguage): string {
  const code = replaceComments(language === 'glsl' ? text.replaceAll('\\\n', '') : text, language, () => ' ');
  const parts: string[] = [];
  let last = '';
  for (const line of code.split('\n')) {
    const runs = line.match(/\S+/g) ?? [];
    if (runs[0]?.startsWith('#')) {
      parts.push(`${last && '\n'}${runs.join(' ')}\n`);
      last = '';
      continue;
    }
    for (const run of runs) {
      parts.push(last && needsSpace(last, run) ? ` ${run}` : run);
      last = run;
    }
  }
  return parts.join('');
}
