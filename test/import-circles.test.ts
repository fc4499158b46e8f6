/** Biome refuses circles of imports that run. These tests count the imports of types too. */
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';

type Edge = readonly [from: string, to: string];

function importsOf(path: string, text: string): Edge[] {
  return [...text.matchAll(/(?:\bfrom |\bimport\(?\s*)'(\.[^']*)\.js'/g)].map(([, specifier]) => [
    path,
    `${posix.join(posix.dirname(path), specifier)}.ts`,
  ]);
}

function importsUnder(root: string): Edge[] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .map((name) => `${root}/${name.replaceAll('\\', '/')}`)
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => importsOf(path, readFileSync(path, 'utf8')));
}

/** Gives a circle for each edge that closes one in a depth-first search, so none only if there is none. */
function circlesIn(edges: readonly Edge[]): string[] {
  const circles: string[] = [];
  const seen = new Set<string>();
  const visit = (node: string, path: readonly string[]): void => {
    if (path.includes(node)) circles.push([...path.slice(path.indexOf(node)), node].join(' -> '));
    if (seen.has(node)) return;
    seen.add(node);
    for (const [from, to] of edges) if (from === node) visit(to, [...path, node]);
  };
  for (const [from] of edges) visit(from, []);
  return circles;
}

it('finds a circle that only the import of a type closes', () => {
  const edges = [
    ...importsOf('a.ts', "import { b } from './in/b.js';"),
    ...importsOf('in/b.ts', "export { b } from './c.js';"),
    ...importsOf('in/c.ts', "import type {\n  A,\n} from '../a.js';"),
  ];
  expect(circlesIn(edges)).toEqual(['a.ts -> in/b.ts -> in/c.ts -> a.ts']);
});

it('finds no circle among the files of src/', () => {
  expect(circlesIn(importsUnder('src'))).toEqual([]);
});

it('finds no circle among the folders of the front ends', () => {
  const folders = importsUnder('src/front').map(([from, to]): Edge => [posix.dirname(from), posix.dirname(to)]);
  expect(circlesIn(folders.filter(([from, to]) => from !== to))).toEqual([]);
});
