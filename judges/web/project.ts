/** A new user's project: an empty folder, the packed package, and the files that a page of the manual shows. */
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { codeBlocks } from '../../test/support/manual.js';

export const CHECKOUT = resolve();

const npm = (...args: string[]): unknown => execFileSync('npm', [...args, '--silent']);

/** The file that `npm pack` makes. The judges of one `run.sh` share it; one that is run alone makes its own in `folder`. */
export function packedPackage(folder: string): string {
  const packs = process.env.TEPUI_PACKED ?? folder;
  const find = (): string | undefined => fs.readdirSync(packs).find((name) => name.endsWith('.tgz'));
  if (!find()) npm('pack', '--pack-destination', packs);
  return join(packs, find() as string);
}

export function write(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

/**
 * Makes the project, which is the working folder until the process ends. Each example on `page` opens with a comment that
 * names its file. `others` are packages that the checkout or the judges have installed.
 */
export function enterProject(page: string, others: string[]): string {
  const examples = codeBlocks(page);
  const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tepui-project-')));
  process.on('exit', () => fs.rmSync(project, { recursive: true }));
  const packed = packedPackage(project);
  process.chdir(project);
  write('package.json', '{ "type": "module" }');
  npm('install', '--prefer-offline', '--no-audit', packed);
  for (const name of others) {
    const places = ['node_modules', 'judges/node_modules'].map((folder) => join(CHECKOUT, folder, name));
    const installed = places.find(fs.existsSync);
    if (!installed) throw new Error(`${name} is missing: run judges/install.sh`);
    fs.symlinkSync(installed, `node_modules/${name}`);
  }
  for (const { language, code } of examples) {
    const file = /^\/\/ ([\w./]+)/.exec(code)?.[1];
    if (language) write(file as string, code.replace(/.*\n/, ''));
  }
  return project;
}

/** What TypeScript has to say of some files of the project. */
export function typeErrors(...files: string[]): string {
  const flags = ['--noEmit', '--strict', '--module', 'preserve', '--skipLibCheck', '--allowJs', '--checkJs'];
  const { stdout, stderr, error } = spawnSync(join(CHECKOUT, 'node_modules/.bin/tsc'), [...flags, ...files]);
  if (error) throw error;
  return `${stdout}${stderr}`;
}
