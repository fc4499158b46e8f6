/** What a tool needs to know of a WGSL text before it compiles it. Nothing here checks the text. */
import { blankOut, commentRanges } from '../../source/comments.js';
import type { ShaderStage } from './tree/program.js';

function withoutComments(text: string): string {
  return blankOut(text, commentRanges(text, true));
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
