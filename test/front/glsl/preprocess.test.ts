import { describe, expect, test, vi } from 'vitest';
import type { GlslOptions } from '../../../src/front/glsl/index.js';
import type { LexedTexts } from '../../../src/front/glsl/language/lexed-texts.js';
import { Lexer } from '../../../src/front/glsl/preprocess/lexer.js';
import { preprocess } from '../../../src/front/glsl/preprocess/preprocess.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';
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

describe('compilations that share their lexing', () => {
  function read(text: string, options: Partial<GlslOptions>): unknown {
    const diagnostics = new Diagnostics();
    const { tokens, spans } = preprocess({ name: 'shader', text }, { stage: 'vertex', ...options }, diagnostics);
    return [tokens.map(({ text, kind }, i) => [text, kind, spans[i]]), diagnostics.list];
  }

  const include = (): string => 'int b = N + 2;\nint c = F(b, 3) * 4;';
  const variants: Partial<GlslOptions>[] = [
    {},
    { defines: { N: 5 } },
    { defines: { 'F(x, y)': 'y - x', ON: true }, dialect: 'vulkan' },
    { dialect: 'opengl' },
    { dialect: 'vulkan' },
  ];

  test.each([
    ['a word that is a macro in some', 'int a = 1 + N * F(2, 3) - 4;\nint b = 5 + N;'],
    ['conditionals', 'int a = 1;\n#ifdef ON\nint b = 2 + N;\n#else\nint c = 3 + 4;\n#endif\nint d = 5 + 6; # 7'],
    ['a file that is included twice, and that macros move', '#include "a"\n#define b d\n#include "a"'],
    ['continued lines', 'int a = 1 +\\\n 2 + LO\\\nNG;\n#define X \\\n 3\nint b = 4 + X + 5 + 6;'],
    ['comments that end where the dialect says', 'int a = 1 + 2; // one \\\nint b = 3;\nint c = 4; //\\\nint d = 5;'],
  ])('read the same as those that do not: %s', (_, body) => {
    const text = `#version 330\n${body}`;
    const lexedTexts: LexedTexts = new Map();
    for (const options of [...variants, ...variants])
      expect(read(text, { ...options, include, lexedTexts })).toEqual(read(text, { ...options, include }));
  });

  test('lex a passage once, and each finds its own keywords in it', () => {
    const lexedTexts: LexedTexts = new Map();
    const text = 'void main() { int sample = 1; }';
    const next = vi.spyOn(Lexer.prototype, 'next');
    const readings = ['450', '330'].map((defaultVersion) => {
      next.mockClear();
      return { errors: errorsOf(text, { defaultVersion, lexedTexts }).length, lexed: next.mock.calls.length };
    });
    next.mockRestore();
    expect(readings.map(({ errors }) => errors)).toEqual([1, 0]);
    expect(readings[1].lexed).toBeLessThan(readings[0].lexed - 10);
  });
});
