/** Measures of code that the judges compare. */
import { readFileSync } from 'node:fs';
import { Spv } from '../src/spirv/enums.generated.js';
import type { CorpusFile } from './setup.js';

export function sourceOf({ file, language }: CorpusFile): string | Uint8Array {
  return language === 'glsl' ? readFileSync(file, 'utf8') : readFileSync(file);
}

export function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

export function tokenCount(code: string): number {
  return code.split(/\w+|\S/).length - 1;
}

const UNCOUNTED = [Spv.Function, Spv.FunctionEnd, Spv.Line, Spv.NoLine];

/** The instructions in functions, labels included. */
export function bodyInstructions(code: Uint8Array): number {
  const words = new Uint32Array(Uint8Array.from(code).buffer);
  let count = 0;
  let inFunctions = false;
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    const opcode = words[at] & 0xffff;
    inFunctions ||= opcode === Spv.Function;
    if (inFunctions && !UNCOUNTED.includes(opcode)) count++;
  }
  return count;
}

export interface Pair {
  path: string;
  before: number;
  after: number;
}

export function geometricMean(pairs: readonly Pair[]): number {
  return Math.exp(pairs.reduce((sum, { before, after }) => sum + Math.log(after / before), 0) / pairs.length);
}

export function summary(pairs: readonly Pair[]): string {
  const total = (side: 'before' | 'after'): number => pairs.reduce((sum, pair) => sum + pair[side], 0);
  const helped = pairs.filter(({ before, after }) => after < before).length;
  const hurt = pairs.filter(({ before, after }) => after > before).length;
  const totals = `total ${total('before')} -> ${total('after')}`;
  return `${pairs.length} shaders, ${helped} helped, ${hurt} hurt; ${totals}; geometric mean ${geometricMean(pairs).toFixed(3)}`;
}

/** A line for each shader that differs, from the most helped to the most hurt. */
export function differences(pairs: readonly Pair[]): string[] {
  return pairs
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => a.after / a.before - b.after / b.before)
    .map(
      ({ path, before, after }) => `${(after / before).toFixed(3)} ${`${before} -> ${after}`.padStart(16)}  ${path}`,
    );
}
