/** What a tool needs to know of a WGSL text before it compiles it. Nothing here checks the text. */
import type { ShaderStage } from './tree/program.js';

/** Replaces each comment with a space. Block comments nest, and `//` means nothing inside one. */
function withoutComments(text: string): string {
  const marks = /\/\*|\*\/|\/\//g;
  const lineEnd = /[\n-\r\u0085\u2028\u2029]|$/g;
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === (depth > 0 ? '//' : '*/')) {
      // The second character may start a mark that does count.
      marks.lastIndex--;
      continue;
    }
    if (depth === 0) parts.push(text.slice(start, mark.index));
    if (mark[0] === '//') {
      lineEnd.lastIndex = marks.lastIndex;
      marks.lastIndex = lineEnd.exec(text)?.index ?? text.length;
    } else depth += mark[0] === '/*' ? 1 : -1;
    start = marks.lastIndex;
  }
  return [...parts, depth === 0 ? text.slice(start) : ''].join(' ');
}

export interface EntryPointName {
  readonly name: string;
  readonly stage: ShaderStage;
}

/** A stage attribute, or the start of a function. An attribute belongs to the function that comes next. */
const STAGE_OR_FUNCTION = /@\s*(vertex|fragment|compute)\b|(?<!\p{XIDC})fn\s+(\p{XIDC}+)/gu;

export function entryPointsIn(text: string): EntryPointName[] {
  const entryPoints: EntryPointName[] = [];
  let stage: ShaderStage | undefined;
  for (const [, attribute, name] of withoutComments(text).matchAll(STAGE_OR_FUNCTION)) {
    if (stage && name) entryPoints.push({ name, stage });
    stage = attribute as ShaderStage | undefined;
  }
  return entryPoints;
}

/** An import, a path or a condition. None of them is valid WGSL. `#import` belongs to other tools. */
const WESL_SYNTAX = /(?<![#\p{XIDC}])import\s|::|@\s*(if|elif|else)\b/u;

/** Whether the text needs a WESL linker to become WGSL. */
export function usesWesl(text: string): boolean {
  return WESL_SYNTAX.test(text) && WESL_SYNTAX.test(withoutComments(text));
}
