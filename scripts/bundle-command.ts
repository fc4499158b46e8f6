/** The files with which the `tepui` command starts quickly. `src/cli/start/launch.ts` says how they work together. */
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'es2022',
  minify: true,
  lineLimit: 200,
} satisfies BuildOptions;

/** The packages that every build loads. They are part of the script, so that their code is cached too. */
const INCLUDED = ['commander', '@jridgewell/sourcemap-codec'];

/** The comment that goes with a package's code into a file of ours. */
export function licenceOf(name: string, file = 'LICENSE'): string {
  return `/*! ${name}\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}*/`;
}

/** Modules of Node that are slow to load, and all that the script needs of them. */
const STAND_INS: Record<string, string> = {
  // Commander imports it for a kind of subcommand that tepui does not have.
  'node:child_process': '',
  'node:module': 'export const createRequire = () => requireFromPackage;',
};

const chooseModules: Plugin = {
  name: 'choose-modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (path in STAND_INS) return { path, namespace: 'stand-in' };
      return INCLUDED.includes(path) || kind === 'entry-point' ? undefined : { path, external: true };
    });
    onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({ contents: STAND_INS[path] }));
  },
};

/** Writes a function expression, which takes what a classic script lacks and returns the exports of its entry. */
async function bundleScript(file: string): Promise<void> {
  const { outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: ['src/cli/start/script.ts'],
    format: 'iife',
    globalName: 'entry',
    write: false,
    plugins: [chooseModules],
    // A classic script has no `import.meta`, and one that comes from a cache cannot `import()`.
    define: { 'import.meta': 'importMeta', requireFromPackage: 'require' },
    supported: { 'dynamic-import': false },
  });
  const code = `(function (require, importMeta) {'use strict';${outputFiles[0].text}return entry;})\n`;
  // The script is read as Latin-1, which is quickest. esbuild escapes other characters in all but regular expressions.
  writeFileSync(
    file,
    [...INCLUDED.map((name) => licenceOf(name)), code].join('\n').replace(/[^\0-\x7f]/g, unicodeEscape),
  );
}

const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export async function bundleCommand(outdir: string): Promise<void> {
  const launcher = join(outdir, 'tepui.cjs');
  await build({ ...FOR_NODE, entryPoints: ['src/cli/start/launch.ts'], outfile: launcher, format: 'cjs' });
  chmodSync(launcher, 0o755);
  await bundleScript(join(outdir, 'cli-script.js'));
}
