/**
 * tepui as users get it: packed by npm and installed in an empty folder. A judge or benchmark that treats tepui as a
 * black box takes its functions from here, and only types from src/.
 *
 * `TEPUI_PACKED` names a folder that holds both the tarball and the installation, so that the judges of one run, and
 * the processes that they start, share them. Without it, importing this module builds the package first.
 */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Babylon from '../src/babylon/index.js';
import type * as Cpu from '../src/cpu/index.js';
import type * as Tepui from '../src/index.js';
import type * as Ir from '../src/library/index.js';
import type * as Files from '../src/node/index.js';
import type * as Plugin from '../src/plugin/index.js';
import type * as Runtime from '../src/runtime/index.js';
import type * as Webgpu from '../src/webgpu/index.js';

export interface Entries {
  'tepui/glsl-to-wgsl': typeof import('../src/translators/glsl-to-wgsl.js');
  'tepui/spirv-to-wgsl': typeof import('../src/translators/spirv-to-wgsl.js');
  'tepui/wgsl-to-wgsl': typeof import('../src/translators/wgsl-to-wgsl.js');
  'tepui/wgsl-to-glsl': typeof import('../src/translators/wgsl-to-glsl.js');
  tepui: typeof Tepui;
  'tepui/cpu': typeof Cpu;
  'tepui/ir': typeof Ir;
  'tepui/webgpu': typeof Webgpu;
  'tepui/runtime': typeof Runtime;
  'tepui/babylon': typeof Babylon;
  'tepui/node': typeof Files;
  'tepui/plugin': typeof Plugin;
}

/** Judges run from the root of the repository. */
export const CHECKOUT = resolve();

function npm(folder: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error'], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** A new folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tepui-')));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

process.env.TEPUI_PACKED ||= scratchFolder();

/** The folder in which the package is installed. A script or a bundler that starts there finds `tepui` by its name. */
export const INSTALLATION = fs.realpathSync(process.env.TEPUI_PACKED);

function pack(): string {
  const find = (): string | undefined => fs.readdirSync(INSTALLATION).find((name) => name.endsWith('.tgz'));
  if (!find()) npm(CHECKOUT, 'pack', '--pack-destination', INSTALLATION);
  return join(INSTALLATION, find() as string);
}

export const TARBALL = pack();

/** Installs the package in `folder`, and beside it links to `others`, which the checkout or the judges have installed. */
export function install(folder: string, others: string[]): void {
  fs.writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', TARBALL);
  for (const name of others) {
    const found = ['node_modules', 'judges/node_modules'].map((at) => join(CHECKOUT, at, name)).find(fs.existsSync);
    if (!found) throw new Error(`${name} is missing: run judges/install.sh`);
    fs.symlinkSync(found, join(folder, 'node_modules', name));
  }
}

const BIN = join(INSTALLATION, 'node_modules/.bin/tepui');

// The optional peers are there for the GPU backends of `tepui test`.
if (!fs.existsSync(BIN)) install(INSTALLATION, ['webgpu', 'playwright-core']);

/** The script of the `tepui` command. Run it with `process.execPath`, so that the PATH does not choose the Node. */
export const COMMAND = fs.realpathSync(BIN);

/** The file that an entry's name resolves to. */
export function entryFile(name: keyof Entries): string {
  return createRequire(join(INSTALLATION, 'package.json')).resolve(name);
}

export function loadEntry<Name extends keyof Entries>(name: Name): Promise<Entries[Name]> {
  return import(pathToFileURL(entryFile(name)).href);
}

export const { compile, compileProgram, CompileError } = await loadEntry('tepui');
export const { loadShader, ShaderError } = await loadEntry('tepui/cpu');
export const { createProgram } = await loadEntry('tepui/webgpu');
