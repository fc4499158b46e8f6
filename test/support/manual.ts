/** The manual's examples, so that tests and judges run what people read. */
import { readFileSync } from 'node:fs';

/** Each of these pages shows a project that needs other packages. The judge of the same name builds it. */
export const PROJECT_PAGES = {
  babylon: 'docs/guide/babylon.md',
  bundlers: 'docs/guide/bundlers.md',
  fallback: 'docs/guide/webgl-fallback.md',
  runtime: 'docs/guide/runtime.md',
  'shader-text': 'docs/guide/shader-text.md',
};

export interface CodeBlock {
  language: string;
  code: string;
  line: number;
  /** The file that the block shows, if the sentence before it ends with a name in backticks and a colon. */
  file?: string;
}

export function codeBlocks(page: string): CodeBlock[] {
  const text = readFileSync(page, 'utf8').replaceAll('\r\n', '\n');
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => {
    const before = text.slice(0, index);
    return { language, code, line: before.split('\n').length, file: /`([\w./-]+\.\w+)`:\n\n$/.exec(before)?.[1] };
  });
}
