/** Reads the names of scalars, vectors and matrices in reflection. It needs none of the IR, so `tepui/runtime` uses it. */

import type { Scalar } from '../ir/scalars.js';

export interface Shape {
  /** The scalar by its name in the IR, such as `f32`. The name is empty if the type is not numeric. */
  readonly scalar: { readonly name: string };
  /** The size of one scalar. */
  readonly bytes: number;
  readonly columns: number;
  readonly rows: number;
  /** Gives a value the JavaScript type in which the scalar is held. */
  readonly convert: (value: unknown) => Scalar;
}

/** The scalars that the letter before GLSL's `vec` or after WGSL's `vec3` stands for. */
const LETTERS: Record<string, string> = { '': 'f32', f: 'f32', h: 'f16', d: 'f64', i: 'i32', u: 'u32', b: 'bool' };

function scalarNamed(word: string): string {
  if (/^(bool|u?int|float|double)$/.test(word)) return LETTERS[word[0]];
  const [, letter = '', bits = ''] = /^([uif])(?:int|nt|loat)?(8|16|32|64)(?:_t)?$/.exec(word) ?? [];
  return letter + bits;
}

function readShape(type: string): Shape {
  const [, prefix, kind, length = 1, height = length, suffix] =
    /^(\w*?)(vec|mat)([234])(?:x([234]))?<?(\w*)>?$/.exec(type) ?? [];
  const word = kind ? prefix + suffix : type.replace(/^atomic<(.*)>$/, '$1');
  const name = kind && word.length < 2 ? (LETTERS[word] ?? '') : scalarNamed(word);
  const convert = (
    name === 'bool' ? (value: unknown) => Number(value) !== 0 : /[iu]64/.test(name) ? BigInt : Number
  ) as Shape['convert'];
  const bytes = (Number(name.slice(1)) || 32) / 8;
  return { scalar: { name }, bytes, columns: kind === 'mat' ? Number(length) : 1, rows: Number(height), convert };
}

const shapes = new Map<string, Shape>();

/** Reads a name in either language, such as `dmat2x3`, `uint16_t` or `vec3<bool>`. An atomic is its scalar. */
export function shapeNamed(type: string): Shape {
  return shapes.get(type) ?? remember(type);
}

/** Only numeric types are kept, since there is no end to the names of structs. */
function remember(type: string): Shape {
  const shape = readShape(type);
  if (shape.scalar.name) shapes.set(type, shape);
  return shape;
}
