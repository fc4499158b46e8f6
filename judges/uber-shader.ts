/** A real uber-shader with a matrix of its own switches, for the judge `variants` and the benchmark's part of that name. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from './setup.js';

const SWITCHES = [
  'HAS_COLOR_0_VEC4',
  'HAS_NORMAL_VEC3',
  'HAS_TANGENT_VEC4',
  'MATERIAL_IOR',
  'MATERIAL_UNLIT',
  'HAS_BASECOLOR_UV_TRANSFORM',
  'HAS_NORMAL_UV_TRANSFORM',
  'HAS_EMISSIVE_UV_TRANSFORM',
];

/** 1,024 combinations, less 24 to make a round 1,000. */
export const MATRIX = {
  defines: { ...Object.fromEntries(SWITCHES.map((name) => [name, [false, true]])), LIGHT_COUNT: [1, 2, 4, 8] },
  exclude: [{ ...Object.fromEntries(SWITCHES.slice(0, 5).map((name) => [name, true])), LIGHT_COUNT: [2, 4, 8] }],
};

export interface ListedVariant {
  name: string;
  defines: Record<string, boolean | number>;
  code: string;
}

/** Writes `pbr.frag` and `variants.json`. The shader is the glTF sample viewer's, less the lines that fix the switches. */
export function writeUberShader(folder: string, matrix: object = MATRIX): void {
  const text = readFileSync(join(SHARED, 'corpus/real/gltf-sample-viewer/gltf2.frag'), 'utf8');
  writeFileSync(join(folder, 'pbr.frag'), text.replace(new RegExp(`^#define (${SWITCHES.join('|')})\\b`, 'gm'), ''));
  writeFileSync(join(folder, 'variants.json'), JSON.stringify(matrix));
}

export function readManifest(path: string): ListedVariant[] {
  return JSON.parse(readFileSync(path, 'utf8')).variants;
}

export function macroFlags({ defines }: ListedVariant): string[] {
  return Object.entries(defines).flatMap(([name, value]) => (value === false ? [] : `-D${name}=${Number(value)}`));
}
