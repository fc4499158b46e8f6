import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { bundleCommand, licenceOf } from './bundle-command.js';

/** The entries that share their code. */
const SHARING: Record<string, string> = {
  index: 'src/index.ts',
  cpu: 'src/cpu/index.ts',
  ir: 'src/library/index.ts',
  webgpu: 'src/webgpu/index.ts',
  runtime: 'src/runtime/index.ts',
  babylon: 'src/babylon/index.ts',
  node: 'src/node/index.ts',
  plugin: 'src/plugin/index.ts',
};

/** The entries for one translation. Each is one file that imports nothing, so a page can load it as it is. */
const TRANSLATORS = Object.fromEntries(
  ['glsl-to-wgsl', 'spirv-to-wgsl', 'wgsl-to-wgsl', 'wgsl-to-glsl'].map((name) => [name, `src/translators/${name}.ts`]),
);

/** The entries that `exports` in package.json names. Each becomes `<name>.js` and `<name>.d.ts`. */
export const PUBLIC_ENTRIES: Record<string, string> = { ...SHARING, ...TRANSLATORS };

const COMMAND_LINE = {
  cli: 'src/cli/main.ts',
  'cli-worker': 'src/cli/worker.ts',
  'cli-import-meta': 'src/cli/start/import-meta.ts',
};

/**
 * esbuild makes a chunk for each set of entries, and a dynamic import is an entry too. Those that use most of the
 * compiler or of the CPU's engines would cut them into a dozen files, and each file delays an import by more than a
 * millisecond. So a file that matches a pattern here counts as using the whole of the entry beside it.
 */
const USES_ALL_OF: [file: RegExp, entry: string][] = [
  [/src.(library.index|cli.report|prove.index|shader-test.*backend)\.ts$/, SHARING.index],
  [/src.(cli.test-command|prove.index|shader-test.*backend)\.ts$/, SHARING.cpu],
  [/src.cli.prove-command\.ts$/, 'src/cli/compile-flags.ts'],
];

/** Adds a bare import, which decides the chunks and is then dropped, since no file has side effects. */
const keepChunksWhole: Plugin = {
  name: 'keep-chunks-whole',
  setup({ onLoad }) {
    for (const [filter] of USES_ALL_OF) {
      onLoad({ filter }, ({ path }) => {
        const entries = USES_ALL_OF.filter(([file]) => file.test(path)).map(([, entry]) => resolve(entry));
        const imports = entries.map((entry) => `import ${JSON.stringify(entry)};`);
        return { contents: readFileSync(path, 'utf8') + imports.join(''), loader: 'ts' };
      });
    }
  },
};

const ES_MODULES = {
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  // Minified code loads a tenth sooner. Lines stay short, so that a stack trace does not print a whole file.
  minify: true,
  lineLimit: 200,
  // The maps point into src/, which the package ships.
  sourcemap: true,
  sourcesContent: false,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Writes the package's JavaScript and its source maps. Nothing is renamed but local variables, and no code is rewritten. */
export async function bundle(outdir: string): Promise<void> {
  await build({
    ...ES_MODULES,
    entryPoints: { ...SHARING, ...COMMAND_LINE },
    outdir,
    // Shared code goes in chunks, so that all entries have one CompileError and one set of interned types. A user's
    // pass from `tepui/ir` relies on that, on the command line too.
    splitting: true,
    chunkNames: '[name]-[hash]',
    plugins: [keepChunksWhole],
    packages: 'external',
    external: ['node:*'],
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  await bundleCommand(outdir);
}

/** With this first line, Chromium compiles all functions while the file downloads, and not each at its first call. */
const COMPILE_HINT = '//# allFunctionsCalledOnLoad';

export async function bundleTranslators(outdir: string): Promise<void> {
  const footer = { js: licenceOf('@jridgewell/sourcemap-codec') };
  await build({ ...ES_MODULES, entryPoints: TRANSLATORS, outdir, banner: { js: COMPILE_HINT }, footer });
}

/** The entries that have a `require` condition. The plugin has none, since what it depends on is an ES module. */
const COMMONJS_ENTRIES = Object.entries(SHARING).filter(([name]) => name !== 'plugin');

/** The ES modules that read pictures, each with the file of its licence. Jest could not load them, so they are bundled. */
const PICTURE_PACKAGES = { 'image-dimensions': 'license', '@jsquash/jpeg': 'LICENSE' };

/**
 * Writes the library as CommonJS, for Jest, whose own `require` cannot load an ES module. esbuild does not split that
 * format, so all entries are one file, and each `<name>.cjs` hands out its part. Node's `require` matches the condition
 * `module-sync` first, and so shares one copy of tepui with `import`.
 */
export async function bundleCommonJs(outdir: string): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const contents = COMMONJS_ENTRIES.map(([name, file]) => `export * as ${name} from './${file}';`).join('');
  await build({
    stdin: { contents, resolveDir: '.' },
    outfile: join(outdir, 'library.cjs'),
    bundle: true,
    platform: 'node',
    target: 'es2022',
    external: Object.keys(dependencies).filter((name) => !(name in PICTURE_PACKAGES)),
    minify: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    banner: { js: "'use strict';let fileUrl = require('node:url').pathToFileURL(__filename).href;" },
    footer: {
      js: Object.entries(PICTURE_PACKAGES)
        .map(([name, file]) => licenceOf(name, file))
        .join('\n'),
    },
    define: { 'import.meta.url': 'fileUrl', 'import.meta.resolve': 'undefined' },
    logLevel: 'warning',
  });
  for (const [name] of COMMONJS_ENTRIES)
    writeFileSync(join(outdir, `${name}.cjs`), `module.exports = require('./library.cjs').${name};\n`);
}
