/** lygia's GLSL files, and the functions in them that take and give only numbers. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { IncludeResolver } from '../../src/index.js';

export const LYGIA = resolve('judges/node_modules/lygia');

const FOLDERS = ['animation', 'color', 'generative', 'math', 'sdf', 'space'];

export interface NumberType {
  readonly glsl: string;
  readonly wgsl: string;
  readonly columns: number;
  readonly rows: number;
}

const TYPES = new Map<string, NumberType>(
  [
    { glsl: 'float', wgsl: 'f32', columns: 1, rows: 1 },
    { glsl: 'int', wgsl: 'i32', columns: 1, rows: 1 },
    ...[2, 3, 4].flatMap((n) => [
      { glsl: `vec${n}`, wgsl: `vec${n}f`, columns: 1, rows: n },
      { glsl: `mat${n}`, wgsl: `mat${n}x${n}f`, columns: n, rows: n },
    ]),
  ].map((type) => [type.glsl, type]),
);

export interface Signature {
  readonly name: string;
  readonly parameters: NumberType[];
  readonly result: NumberType;
}

export function files(): string[] {
  const inFolder = (folder: string): string[] =>
    readdirSync(join(LYGIA, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(LYGIA, folder, name));
  return FOLDERS.flatMap(inFolder)
    .filter((path) => path.endsWith('.glsl'))
    .sort();
}

export function signaturesIn(text: string): Signature[] {
  const code = text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '');
  const signatures = new Map<string, Signature>();
  for (const [, returned, name, list] of code.matchAll(/^(\w+) +(\w+) *\(([^()]+)\)\s*\{/gm)) {
    const types = list.split(',').map((one) => /^\s*(?:const\s+|in\s+)*(\w+)\s+\w+\s*$/.exec(one)?.[1] ?? '');
    const parameters = types.flatMap((type) => TYPES.get(type) ?? []);
    const result = TYPES.get(returned);
    if (result && parameters.length === types.length) signatures.set(`${name} ${types}`, { name, parameters, result });
  }
  return [...signatures.values()];
}

export const include: IncludeResolver = (path, from) => {
  const name = resolve(dirname(from), path);
  return { name, text: readFileSync(name, 'utf8') };
};

/** A file with its includes in place, for Mesa. The files have guards, so only a circle needs breaking. */
export function expanded(path: string, open: readonly string[] = []): string {
  if (open.includes(path)) return '';
  return readFileSync(path, 'utf8').replace(/^[ \t]*#include +"(.+)"/gm, (_, name) =>
    expanded(resolve(dirname(path), name), [...open, path]),
  );
}
