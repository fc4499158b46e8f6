/** Finds every pass in `src/` by its descriptor. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Pass, ProgramPass } from '../../../src/pass/pass.js';

const SOURCE = join(import.meta.dirname, '../../../src');
const HOLDS_PASSES = /^(opt|link|lower|targets\/\w+\/passes)\/.*\.ts$/;

export interface FoundPass {
  readonly pass: Pass<unknown> | ProgramPass<unknown>;
  /** Relative to `src/`. */
  readonly file: string;
}

function isDescriptor(value: unknown): value is FoundPass['pass'] {
  return typeof value === 'object' && value !== null && 'name' in value && ('run' in value || 'runOnProgram' in value);
}

/** By name. */
export async function findPasses(): Promise<Map<string, FoundPass>> {
  const found = new Map<string, FoundPass>();
  for (const path of readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })) {
    const file = path.replaceAll('\\', '/');
    if (!HOLDS_PASSES.test(file)) continue;
    for (const pass of Object.values(await import(join(SOURCE, file))).filter(isDescriptor)) {
      if (found.has(pass.name)) throw new Error(`two passes are called ${pass.name}`);
      found.set(pass.name, { pass, file });
    }
  }
  return found;
}
