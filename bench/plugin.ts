/** The plugin in a small and in a large project: a bundler's first build, and what it does after an edit. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { install, scratchFolder } from '../judges/packed.js';
import { corpus } from '../judges/setup.js';
import { printTable } from './table.js';

const SIZES = [5, 300];

const BUNDLERS = { esbuild: 'esbuild', vite: "Vite's build", server: "Vite's server" };

/** Writes a project that imports `count` shaders, spread evenly over the corpus's shaders for the web. */
function project(home: string, count: number): { folder: string; edited: string } {
  const folder = mkdtempSync(join(home, 'project-'));
  const all = corpus('glsl').filter(({ web }) => web);
  const names = Array.from({ length: count }, (_, i) => {
    const { file } = all[Math.floor(((i + 0.5) * all.length) / count)];
    mkdirSync(join(folder, `${i}`));
    copyFileSync(file, join(folder, `${i}/shader${extname(file)}`));
    return `${i}/shader${extname(file)}`;
  });
  writeFileSync(join(folder, 'main.js'), '');
  for (const [i, name] of names.entries())
    appendFileSync(join(folder, 'main.js'), `export { default as shader${i} } from './${name}';\n`);
  return { folder, edited: names[count >> 1] };
}

export function plugin(): void {
  const home = scratchFolder();
  install(home, ['vite']);
  const entry = createRequire(join(home, 'package.json')).resolve('tepui/plugin');
  const rows: (string | number)[][] = [['', 'shaders', 'first, ms', 'as text', 'after an edit, ms', 'as text']];
  for (const [bundler, title] of Object.entries(BUNDLERS)) {
    for (const count of SIZES) {
      const [compiled, asText] = ['wgsl', 'text'].map((target): number[] => {
        const { folder, edited } = project(home, count);
        const args = [join(process.cwd(), 'bench/plugin-run.mjs'), entry, bundler, target, edited];
        return JSON.parse(execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }));
      });
      rows.push([title, count, compiled[0], asText[0], compiled[1], asText[1]]);
    }
  }
  printTable('The plugin compiling to WGSL, and with the target text, which compiles nothing', rows);
}
