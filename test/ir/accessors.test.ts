import { expect, it } from 'vitest';
import { Module } from '../../src/ir/module.js';
import { asMatrix, asStruct, scalarOf } from '../../src/ir/type-queries.js';
import { arrayOf, F32, I64, vectorOf } from '../../src/ir/types.js';

const module = new Module('compute');

it.each([
  'value',
  'number',
  'variable',
  'override',
  'callee',
  'target',
  'cases',
  'format',
  'intrinsic',
  'pointee',
  'space',
  'imageType',
  'region',
  'successor',
] as const)('an instruction that has no %s says so', (getter) => {
  expect(() => module.undef(F32)[getter]).toThrow(/^this undef has no /);
});

it('gives only a plain number as a number', () => {
  expect(module.number(F32, 2).number).toBe(2);
  expect(() => module.number(I64, 2).number).toThrow('this constant has no number');
  expect(() => module.number(vectorOf(F32, 2), 2).number).toThrow('this constant has no number');
});

it.each([scalarOf, asStruct, asMatrix])('names a type that is not of the kind asked for', (accessor) => {
  expect(() => accessor(arrayOf(F32, 2))).toThrow(/^array<f32, 2> is not /);
});
