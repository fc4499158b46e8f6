import { expect, it } from 'vitest';
import { getOrInsert, mustGet, mustPop } from '../../src/ir/collections.js';
import { elementLayout, layoutOf, memberLayouts } from '../../src/ir/layout.js';
import { Module } from '../../src/ir/module.js';
import { asMatrix, asStruct, scalarOf } from '../../src/ir/type-queries.js';
import { arrayOf, F32, I64, vectorOf } from '../../src/ir/types.js';
import { asNumber, asScalar } from '../../src/ir/values.js';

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

it('a missing entry throws, and a falsy one does not', () => {
  expect(mustGet(new Map([['a', 0]]), 'a')).toBe(0);
  expect(mustPop([0])).toBe(0);
  expect(() => mustGet(new Map(), 'a')).toThrow(TypeError);
  expect(() => mustPop([])).toThrow(TypeError);
});

it('getOrInsert makes an entry once, even a falsy one', () => {
  const map = new Map<string, boolean>();
  expect([false, true].map((made) => getOrInsert(map, 'a', () => made))).toEqual([false, false]);
});

it('values and layouts of the wrong kind throw', () => {
  expect(() => asScalar([1, 2])).toThrow(TypeError);
  expect(() => asNumber(1n)).toThrow(TypeError);
  expect(() => elementLayout(layoutOf(F32, 'std430'))).toThrow(TypeError);
  expect(() => memberLayouts(layoutOf(arrayOf(F32, 2), 'std430'))).toThrow(TypeError);
  expect(() => module.addVariable('x', 'private', F32).layout).toThrow("'x' has no layout");
});
