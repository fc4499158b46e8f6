/** The manual's examples, so that tests and judges run what people read. */
import { readFileSync } from 'node:fs';

export interface CodeBlock {
  /** Empty for a block that is no example, such as a message. */
  language: string;
  code: string;
  line: number;
}

export function codeBlocks(page: string): CodeBlock[] {
  const text = readFileSync(page, 'utf8').replaceAll('\r\n', '\n');
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length,
  }));
}
