/**
 * Reads the comment after a uniform, in which each part may be left out:
 *
 *   uniform float swell; // 0..2 = 0.5 Height of the waves
 */
import { blankOut, commentRanges } from '../src/source/comments.js';

export interface SliderComment {
  range?: [min: number, max: number];
  values?: number[];
  label: string;
  /** Why a part of the comment is not followed. */
  problem?: string;
}

/** A number as GLSL and WGSL spell it. In `2..10` the first point belongs to the range. */
const NUMBER = String.raw`[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?[fhiu]?`;
const END = String.raw`(?![\w.])`;
const VALUE = `(?:${NUMBER}|true|false)${END}`;
const LIST = String.raw`${VALUE}(?:\s*,\s*${VALUE})*`;

const RANGE = new RegExp(String.raw`^(${NUMBER})\s*\.\.(?!\.)\s*(${NUMBER})${END}\s*`, 'i');
const VALUES = new RegExp(String.raw`^=\s*(?:(${LIST})|\w*\(\s*(${LIST})\s*\))\s*`, 'i');

/** What was meant as a range or as values, and cannot be a label. */
const MISSPELLED = /^=(?!=)|^,\s*[-+.\d]|^[-+\d.]*\d\s*\.\.|\d\s*\.{2,}\s*[-+]?\.?\d/;

const numberOf = (text: string): number => ({ true: 1, false: 0 })[text.toLowerCase()] ?? Number.parseFloat(text);

export function parseSliderComment(comment: string): SliderComment {
  let rest = comment.trim();
  const take = (pattern: RegExp): string[] => {
    const [whole = '', ...parts] = pattern.exec(rest) ?? [];
    rest = rest.slice(whole.length);
    return parts.filter((part) => part !== undefined);
  };
  const [min, max] = take(RANGE).map(numberOf);
  const values = take(VALUES)[0]
    ?.split(/\s*,\s*/)
    .map(numberOf);
  const isFinite32 = [min ?? 0, max ?? 0, ...(values ?? [])].every((x) => Number.isFinite(Math.fround(x)));
  if (MISSPELLED.test(rest) || !isFinite32)
    return {
      label: /^\p{L}/u.test(rest) ? rest : '',
      problem: `Cannot read '${comment.trim()}'. Write it as '0..5 = 1 Label'.`,
    };
  const label = rest.replace(/^[,:;]\s*/, '');
  if (min === undefined) return { values, label };
  return min < max ? { range: [min, max], values, label } : { values, label, problem: `${min}..${max} is empty.` };
}

interface Declaration {
  name: string;
  /** The struct or block that has it as a member. */
  owner: string | undefined;
  offset: number;
}

/** Finds the names that are declared outside functions. It finds some other words too, which no uniform asks for. */
function* declarationsIn(code: string): Generator<Declaration> {
  const words = [...code.matchAll(/[\p{L}\w]+|\S/gu)];
  let owner: string | undefined;
  let [parentheses, bodies, isWgslFunction] = [0, 0, false];
  for (const [i, { 0: word, index: offset }] of words.entries()) {
    if (bodies > 0) bodies += Number(word === '{') - Number(word === '}');
    else if (word === '(' || word === '[') parentheses++;
    else if (word === ')' || word === ']') parentheses--;
    else if (word === 'fn' && words[i + 2]?.[0] === '(') isWgslFunction = true;
    else if (word === '{' && (isWgslFunction || words[i - 1]?.[0] === ')')) [bodies, isWgslFunction] = [1, false];
    else if (word === '{') owner = words[i - 1]?.[0];
    else if (word === '}') owner = undefined;
    else if (parentheses === 0 && /[;,=[:]/.test(words[i + 1]?.[0] ?? '')) yield { name: word, owner, offset };
  }
}

/**
 * Finds the last comment on the line of each declaration, by `name` and by `Owner.name`. Declarations on one line share
 * one object.
 */
export function sliderCommentsIn(source: string, isWgsl: boolean): Map<string, SliderComment | undefined> {
  const ranges = commentRanges(source, isWgsl);
  const lineEnd = (offset: number): number => source.indexOf('\n', offset);
  const byLine = new Map(
    ranges.map(([start, end]) => [lineEnd(start), { start, text: source.slice(start + 2, end).replace(/\*\/$/, '') }]),
  );
  const parsed = new Map([...byLine].map(([line, { text }]) => [line, parseSliderComment(text.slice(0, 500))]));
  const comments = new Map<string, SliderComment | undefined>();
  for (const { name, owner, offset } of declarationsIn(blankOut(source, ranges))) {
    const [key, line] = [owner ? `${owner}.${name}` : name, lineEnd(offset)];
    if (!comments.has(key)) comments.set(key, (byLine.get(line)?.start ?? 0) > offset ? parsed.get(line) : undefined);
  }
  return comments;
}
