/** A new user's project: an empty folder, the packed package, and the files that a page of the manual shows. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { codeBlocks } from '../../test/support/manual.js';
import { CHECKOUT, install, scratchFolder } from '../packed.js';

export function write(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

/**
 * Makes the project, which is the working folder until the process ends. It has the files that `page` shows.
 * `others` are packages that the checkout or the judges have installed.
 */
export function enterProject(page: string, others: string[]): string {
  const examples = codeBlocks(page);
  const project = scratchFolder();
  install(project, others);
  process.chdir(project);
  for (const { file, code } of examples) write(file as string, code);
  return project;
}

/** What TypeScript has to say of some files of the project. */
export function typeErrors(...files: string[]): string {
  const flags = ['--noEmit', '--strict', '--module', 'preserve', '--skipLibCheck', '--allowJs', '--checkJs'];
  const { stdout, stderr, error } = spawnSync(join(CHECKOUT, 'node_modules/.bin/tsc'), [...flags, ...files]);
  if (error) throw error;
  return `${stdout}${stderr}`;
}
