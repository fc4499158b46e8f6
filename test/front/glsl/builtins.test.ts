import { expect, test } from 'vitest';
import { GROUPS, isBuiltinFunction } from '../../../src/front/glsl/builtins/functions.js';
import { mathFunctions } from '../../../src/front/glsl/builtins/math.js';

test('each built-in function is claimed by the group that has it', () => {
  for (const { families } of [...GROUPS, { families: mathFunctions }]) {
    for (const name of families().flatMap(({ recipes }) => Object.keys(recipes))) {
      expect(GROUPS.find(({ pattern }) => pattern.test(name))?.families ?? mathFunctions, name).toBe(families);
      expect(isBuiltinFunction(name)).toBe(true);
    }
  }
  expect(['constructor', '__proto__', 'toString'].filter(isBuiltinFunction)).toEqual([]);
});
