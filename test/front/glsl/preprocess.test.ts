import { expect, test } from 'vitest';
import { errorsOf, folded } from './front-end.js';

test.each([
  ['nested calls', '#define TWICE(x) ((x) + (x))\n#define APPLY(f, x) f(x)', 'APPLY(TWICE, TWICE(\n2))', 8],
  ['no expansion within itself', 'const int a = 3;\n#define a (a * 2)\n#define ID(x) x', 'ID(ID(a))', 6],
  ['pasting, with an empty side', '#define CAT(a, b, c) a ## b ## c', 'CAT(1, , 2) + CAT(, , 3)', 15],
  ['continuations within a token', '#define LO\\\r\nNG 1\\\n2', 'LONG', 12],
  ['skipped groups', '#if 0\n@ "\n#if 1\n#else\n#endif\n#elif defined X || 1 << 2 == 4\n#define V 7\n#endif', 'V', 7],
  ['division in a skipped operand', '#if 0 && 1 / 0\n#else\n#define V 1\n#endif', 'V', 1],
  ['__LINE__ after #line', '#line 40', '__LINE__', 40],
  ['names of JavaScript', '#define __proto__ 2\nconst int constructor = 3;', '__proto__ * constructor', 6],
  ['carriage returns alone', '#define A 1 // one\r#if A\r#define B \\\r2\r#endif', 'A + B + __LINE__', 10],
  ['a sign after hexadecimal e', '', '0xe+1', 15],
])('%s', (_, before, expression, value) => {
  expect(folded('int', expression, before)).toBe(value);
});

test('defines come from the options', () => {
  expect(folded('int', 'N + SQUARE(3) + ON', '', { defines: { N: 4, 'SQUARE(x)': 'x * x', ON: true } })).toBe(14);
});

test('an include is read once under #pragma once, and errors name it', () => {
  const files = new Map([
    ['a', '#pragma once\nconst int A = 5;'],
    ['bad', '\n  int x = y;'],
    ['loop', '#include "loop"'],
  ]);
  const options = { include: (path: string) => files.get(path) };
  expect(folded('int', 'A', '#include "a"\n#include <a>', options)).toBe(5);
  expect(errorsOf('#version 450\n#include "bad"', options)).toEqual(["bad:2:11 'y' is not declared"]);
  const plain: Record<string, string> = {};
  expect(errorsOf('#include "constructor"', { include: (path) => plain[path] })).toEqual([
    expect.stringContaining('cannot find'),
  ]);
  expect(errorsOf('#include "loop"', options)).toEqual([expect.stringContaining('limit of 64')]);
});

test('columns survive a byte order mark and continuations', () => {
  expect(errorsOf('\uFEFF#version 450\r\nint a = \\\r\n  b;')).toEqual(["s0:3:3 'b' is not declared"]);
  expect(errorsOf('\uFEFFint a = b;')).toEqual(["s0:1:9 'b' is not declared"]);
});

test('runaway expansion meets a limit', () => {
  const macros = Array.from({ length: 30 }, (_, i) => `#define M${i + 1} M${i} M${i}`).join('\n');
  expect(errorsOf(`#define M0\n${macros}\nM30`)).toEqual([expect.stringContaining('limit')]);
});
