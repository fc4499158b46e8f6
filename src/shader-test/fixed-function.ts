/** What OpenGL does where a program has no shader, and the state that its compatibility profile shows to shaders. */
import type { Stage } from '../ir/interface.js';
import { Op } from '../ir/op.js';
import { evaluate } from '../ir/opcodes/table.js';
import { F32, matrixOf } from '../ir/types.js';
import type { Device } from './backend.js';
import type { Requirements } from './requirements.js';

type Matrix = readonly (readonly number[])[];

const TEXTURE_COORDINATES = [0, 1, 2, 3, 4, 5, 6, 7];

export const FIXED_STAGES: ReadonlyMap<Stage, string> = new Map([
  [
    'vertex',
    `#version 110
    void main() {
      gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
      gl_FrontColor = gl_Color;
      gl_FrontSecondaryColor = gl_SecondaryColor;
      ${TEXTURE_COORDINATES.map((i) => `gl_TexCoord[${i}] = gl_MultiTexCoord${i};`).join(' ')}
    }`,
  ],
  ['fragment', '#version 110\nvoid main() { gl_FragColor = gl_Color; }'],
]);

export function passthroughShader({ version }: Requirements): string {
  return `${version >= 130 ? 'in' : 'attribute'} vec4 piglit_vertex;\nvoid main() { gl_Position = piglit_vertex; }`;
}

/** Returns the initial current values of attributes, which apply where no array feeds them. */
export function initialAttributes(): Map<string, readonly number[]> {
  return new Map([
    ['gl_Color', [1, 1, 1, 1]],
    ['gl_Normal', [0, 0, 1, 1]],
  ]);
}

function identity(size: number): Matrix {
  return Array.from({ length: size }, (_, column) => Array.from({ length: size }, (_, row) => Number(row === column)));
}

export function orthographic(left: number, right: number, bottom: number, top: number): Matrix {
  return [
    [2 / (right - left), 0, 0, 0],
    [0, 2 / (top - bottom), 0, 0],
    [0, 0, -1, 0],
    [(left + right) / (left - right), (bottom + top) / (bottom - top), 0, 1],
  ];
}

/** Sets a matrix of the state, with its inverse and the transposes of both. */
function setMatrix(device: Device, name: string, index: string, matrix: Matrix): void {
  const type = matrixOf(F32, 4, 4);
  const apply = (op: Op, operand: Matrix): Matrix =>
    evaluate({ op, type, args: [{ type }], imm: 0 }, [operand]) as Matrix;
  const set = (suffix: string, value: Matrix): boolean => device.setUniform(name + suffix + index, value.flat(), 0);
  const inverse = matrix === IDENTITY ? matrix : apply(Op.inverse, matrix);
  set('', matrix);
  set('Inverse', inverse);
  set('Transpose', apply(Op.transpose, matrix));
  set('InverseTranspose', apply(Op.transpose, inverse));
}

const IDENTITY = identity(4);

/** Sets the projection matrix and its product with the model-view matrix, which is always the identity. */
export function setProjection(device: Device, projection: Matrix): void {
  setMatrix(device, 'gl_ProjectionMatrix', '', projection);
  setMatrix(device, 'gl_ModelViewProjectionMatrix', '', projection);
}

export function setInitialState(device: Device): void {
  setProjection(device, IDENTITY);
  setMatrix(device, 'gl_ModelViewMatrix', '', IDENTITY);
  for (const i of TEXTURE_COORDINATES) setMatrix(device, 'gl_TextureMatrix', `[${i}]`, IDENTITY);
  device.setUniform('gl_NormalMatrix', identity(3).flat(), 0);
  for (const name of ['gl_NormalScale', 'gl_DepthRange.far', 'gl_DepthRange.diff']) device.setUniform(name, [1], 0);
}
