/** The `[vertex data]` section: a row of headings such as `position/float/vec3`, and a row for each vertex. */

import { numericTypeNamed } from '../interface/type-names.js';
import { F16, F32, F64, I32, type MatrixType, type ScalarOrVector, U32 } from '../ir/types.js';
import type { Scalar } from '../ir/values.js';
import { parseScalar } from './literals.js';
import type { Line } from './sections.js';
import { Failure } from './verdict.js';

/** The components of each vertex, keyed by the name or the location of the input. */
export type VertexData = ReadonlyMap<string, readonly (readonly Scalar[])[]>;

const STORED_TYPES = new Map([
  ...['byte', 'short', 'int'].flatMap((name) => [[name, I32] as const, [`u${name}`, U32] as const]),
  ['half', F16],
  ['float', F32],
  ['double', F64],
]);

/** Parses a column heading, whose third field is a count or a GLSL type. A matrix has a heading for each column. */
function parseHeading(heading: string): { name: string; type: typeof F32; size: number } {
  const [name, stored, shape = '', column] = heading.split('/');
  const type = STORED_TYPES.get(stored);
  const declared: ScalarOrVector | MatrixType | undefined = numericTypeNamed(shape.replace(/(\d)x\1$/, '$1'));
  const size = declared?.kind === 'matrix' ? declared.column.length : (declared?.length ?? Number(shape));
  if (!type || !(size >= 1 && size <= 4)) throw new Failure(`'${heading}' is not a heading like position/float/vec3`);
  return { name: declared?.kind === 'matrix' ? `${name}[${column ?? 0}]` : name, type, size };
}

export function parseVertexData([headings, ...rows]: readonly Line[]): VertexData {
  const columns = headings?.text.split(' ').map(parseHeading) ?? [];
  const data = new Map(columns.map(({ name }): [string, Scalar[][]] => [name, []]));
  const width = columns.reduce((sum, { size }) => sum + size, 0);
  for (const { text, number } of rows) {
    const words = text.split(' ');
    if (words.length < width) throw new Failure(`line ${number}: a vertex has ${width} numbers, not ${words.length}`);
    for (const { name, type, size } of columns) {
      data.get(name)?.push(words.splice(0, size).map((word) => parseScalar(word, type)));
    }
  }
  return data;
}
