import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** An import of more than types from one of the package's entries, or of the pipeline or the test runner. */
const RUNS_SOURCE =
  /^import (?!type )[^;]*'[./]+src\/(((cpu|webgpu|babylon|plugin)\/)?index|pipeline|shader-test\/run)\.js'/m;

function scriptsIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return ['node_modules', 'dist'].includes(entry.name) ? [] : scriptsIn(path);
    return /\.(ts|mjs)$/.test(path) ? [path] : [];
  });
}

test('a judge or benchmark takes tepui from judges/packed.ts, unless it says that it looks inside', () => {
  const onSource = ['judges', 'bench']
    .flatMap(scriptsIn)
    .filter((path) => RUNS_SOURCE.test(readFileSync(path, 'utf8')));
  expect(onSource).toContain(join('judges', 'checked.ts'));
  expect(onSource.filter((path) => !/looks? inside/.test(readFileSync(path, 'utf8')))).toEqual([]);
});
