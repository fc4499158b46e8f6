/** The manual's examples, so that judges run what people read. */
import { readFileSync } from 'node:fs';

export function codeBlocks(page: string): string[] {
  return [...readFileSync(page, 'utf8').matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code);
}
