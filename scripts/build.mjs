// Bundles the package's entries into dist/, and writes their types beside them.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { ENTRIES } from './entries.mjs';
import { shortProperties } from './private-properties.mjs';

const target = 'es2022';

/** No module does anything by being imported, and a user's esbuild would warn of each such line. */
function withoutBareImports(code) {
  return code.replace(/^import "\.\/.*";\n/gm, '');
}

/** An enum that is needed at run time spells each name twice. One that counts from 0 can be made of a list. */
function withListedEnums(code) {
  return code.replace(/(?<=^var (\w+) = \/\* @__PURE__ \*\/ )\(\(\w+\) => \{$.*?^\}\)\(\1 \|\| \{\}\)/gms, (whole) => {
    const members = [...whole.matchAll(/\["(\w+)"\] = (.*)\]/g)];
    if (members.length === 0 || members.some(([, , value], i) => value !== `${i}`)) return whole;
    const names = members.map(([, name]) => name).join(' ');
    return `(() => Object.fromEntries("${names}".split(" ").flatMap((name, i) => [[name, i], [i, name]])))()`;
  });
}

/**
 * esbuild makes a chunk for each set of entries, and each chunk delays an import by a millisecond or more. So that the
 * command line's many entries do not cut the compiler into pieces, each is made to reach all of it.
 */
const fewChunks = {
  name: 'few chunks',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /src.(cli|plugin|shader-test).*\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}import 'tepui';`,
      loader: 'ts',
    }));
    onResolve({ filter: /^tepui$/ }, () => ({ path: resolve(ENTRIES.index) }));
  },
};

// Shared code goes in chunks, so that there is one CompileError whichever entry threw it.
const { outputFiles } = await build({
  entryPoints: ENTRIES,
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target,
  packages: 'external',
  external: ['node:*'],
  logLevel: 'warning',
  logOverride: { 'ignored-bare-import': 'silent' },
  write: false,
  plugins: [fewChunks],
});

// A user's minifier cannot shorten properties. The IR's text form shows what is in `interface.ts` as JSON.
const mangleCache = shortProperties([...Object.values(ENTRIES), 'src/ir/interface.ts']);
const mangleProps = new RegExp(`^(${Object.keys(mangleCache).join('|')})$`);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
// Minified code loads a tenth sooner. Lines stay short, so that a stack trace does not print a whole file.
const settings = { target, minify: true, lineLimit: 200, mangleProps, mangleCache };
for (const { path, text } of outputFiles) {
  const { code } = await transform(withListedEnums(withoutBareImports(text)), settings);
  writeFileSync(path, code);
}
chmodSync('dist/cli.js', 0o755);

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' });
