/** Runs the manual's examples as they stand, and follows its links. CONTRIBUTING.md gives the conventions. */
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { unpack } from '../playground/link.js';
import { bundle } from '../scripts/bundle.js';
import { tepui } from './cli/call.js';
import { scratchFolder, writeFiles } from './support/folders.js';
import { type CodeBlock, codeBlocks, PROJECT_PAGES } from './support/manual.js';

const read = (file: string): string => readFileSync(file, 'utf8');

function filesIn(folder: string, extension: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .map((name) => posix.join(folder, name.replaceAll('\\', '/')));
}

const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...filesIn('docs', '.md')];
const PACKAGED: string[] = [...JSON.parse(read('package.json')).files, 'README.md', 'LICENSE'];

/** A user's project, in which the built package is installed. Each page gets a folder within it. */
const project = scratchFolder({ 'node_modules/tepui/package.json': read('package.json') }, afterAll);
symlinkSync(resolve('node_modules'), join(project, 'node_modules/tepui/node_modules'), 'junction');
symlinkSync(resolve('node_modules/vitest'), join(project, 'node_modules/vitest'), 'junction');
await bundle(join(project, 'node_modules/tepui/dist'));

function runScript({ code, file = 'example.mjs' }: CodeBlock, folder: string): void {
  writeFiles(folder, { [file]: code });
  const host = code.includes('navigator.gpu') ? [resolve('test/support/with-webgpu.mjs')] : [];
  const printed = execFileSync(process.execPath, [...host, file], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  const claimed = [...code.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
  expect(printed).toBe(claimed.join(''));
}

/** A user's module imports the built package, so the command that loads it must be the built one too. */
function runBuilt(program: string, line: string, cwd: string) {
  const command = join(project, 'node_modules', program === 'vitest' ? 'vitest/vitest.mjs' : 'tepui/dist/tepui.cjs');
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined };
  return spawnSync(process.execPath, [command, ...line.split(' ')], { cwd, env, encoding: 'utf8' });
}

/** Runs the commands of a `console` block. Each must print what the block shows below it. */
async function runSession(code: string, folder: string): Promise<void> {
  const steps = code.split(/^\$ /m).slice(1);
  let status: unknown;
  for (const [i, step] of steps.entries()) {
    const [line, ...shown] = step.trimEnd().split('\n');
    const [program, rest] = line.replace(/^npx /, '').split(/ (.*)/);
    let printed: string;
    if (program === 'ls') printed = readdirSync(join(folder, rest)).sort().join(' ');
    else if (program === 'cat') printed = read(join(folder, rest));
    else if (line === 'echo $?') printed = `${status}`;
    else {
      expect(['tepui', 'vitest']).toContain(program);
      const isOwnProcess = program === 'vitest' || /--config|^prove/.test(rest);
      const run = isOwnProcess ? runBuilt(program, rest, folder) : await tepui(rest, folder);
      status = run.status;
      printed = run.stderr + run.stdout;
      if (!steps[i + 1]?.startsWith('echo $?')) expect(status, printed).toBe(0);
    }
    const parts = shown.join('\n').split(/\n?\.\.\./);
    const pattern = parts.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('.*');
    expect(printed.trimEnd(), line).toMatch(new RegExp(`^${pattern}$`, 's'));
  }
}

/** The commands of an `sh` block are for a clone. Those of npm are only looked up, since one of them runs this test. */
async function runInClone(code: string): Promise<void> {
  const known = ['install', ...Object.keys(JSON.parse(read('package.json')).scripts)];
  for (const line of code.trimEnd().split('\n')) {
    const command = line.replace(/ *#.*/, '');
    if (!command.startsWith('npx tepui ')) expect(known).toContain(command.replace(/^npm (run )?/, ''));
    else expect((await tepui(command.slice('npx tepui '.length), process.cwd())).status).toBe(0);
  }
}

function checkQuotation(code: string): void {
  const source = filesIn('src', '.ts').map(read).join('\n');
  expect(code.split('\n').filter((line) => !source.includes(line.trim()))).toEqual([]);
}

const prose = (page: string): string => read(page).replace(/^```.*?^```/gms, '');

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe.each(PAGES)('%s', (page) => {
  it('links only to what the package holds', () => {
    const links = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const file = path ? posix.join(posix.dirname(page), path) : page;
      const isPackaged = PACKAGED.some((entry) => `${file}/`.startsWith(`${entry}/`));
      return !isPackaged || !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  const blocks = codeBlocks(page);
  if (Object.values(PROJECT_PAGES).includes(page)) {
    it('names the file of each example, so that its judge builds them all', () =>
      expect(blocks.filter(({ file }) => !file)).toEqual([]));
    return;
  }

  it('names only files of the repository that exist', () => {
    const paths = prose(page).match(/(?<=`)(src|test|judges|prove|bench|scripts)\/[a-z\d./-]*(?=`)/g) ?? [];
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  const folder = join(project, page);
  cpSync('examples', folder, { recursive: true });
  for (const block of blocks) {
    const { language, code, line, file } = block;
    const name = `the example on line ${line}`;
    if (language === 'js' && !file?.endsWith('.test.js')) it(name, () => runScript(block, folder));
    else if (language === 'console') it(name, () => runSession(code, folder));
    else if (language === 'sh') it(name, () => runInClone(code));
    else if (language === 'ts') it(name, () => checkQuotation(code));
    else if (file) writeFiles(folder, { [file]: code });
    else if (language !== 'text') throw new Error(`${page}:${line}: nothing runs this example`);
  }
});

it('opens a playground link of version 1', async () => {
  const link =
    'eJwVyVEKgCAQBcCryPsq8ATeZrFVFloNXYMS7x7N70z0OlpkBNxVDqckZdvdXPDoRvmP1CgrF4NHvUxUXkawNthDpUh6EBKdndcH93kang';
  expect(await unpack(link)).toEqual({ source: 'void main() {}', stage: 'fragment', optimize: true, minify: false });
});
