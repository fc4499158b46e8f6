/** Removes the comments and the blanks that mean nothing from GLSL or WGSL that is not parsed. */
import { blankOut, commentRanges } from '../source/comments.js';

export type TextLanguage = 'glsl' | 'wgsl';

/** Turns comments into spaces, so that every offset stays. */
export function blankComments(text: string, language: TextLanguage): string {
  return blankOut(text, commentRanges(text, language === 'wgsl'));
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
  const code = blankComments(language === 'glsl' ? text.replaceAll('\\\n', '') : text, language);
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
