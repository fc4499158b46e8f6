/** Fragment shaders that are past one of the limits, and ones that are merely long. */
import type { IncludeResolver } from '../../src/index.js';
import { LIMITS } from '../../src/source/limits.js';
import { repeat } from './repeat.js';

const HEAD = '#version 450\nlayout(location = 0) flat in int u; layout(location = 0) out int o;\n';
const shader = (body: string, before = ''): string => `${HEAD}${before}void main() { ${body} }\n`;

/** `self` includes itself, and `fan 20` includes `fan 19` twice. */
export const include: IncludeResolver = (path) => {
  if (path === 'self') return '\n\n#include "self"';
  if (path === 'large') return ' '.repeat(2 ** 22);
  const depth = Number(path.split(' ')[1]);
  return depth > 0 ? `#include "fan ${depth - 1}"\n`.repeat(2) : '';
};

const doublingMacros = (seed: string): string =>
  `#define M0 ${seed}\n${repeat(40, (i) => `#define M${i + 1} M${i} M${i}\n`)}`;
const doublingStructs = (count: number): string =>
  `struct S0 { int a; }; ${repeat(count, (i) => `struct S${i + 1} { S${i} a, b; }; `)}`;
const doublingConstants = (count: number): string =>
  `${doublingStructs(count)} const S0 c0 = S0(1); ${repeat(count, (i) => `const S${i + 1} c${i + 1} = S${i + 1}(c${i}, c${i}); `)}`;
const DEEP = 100_000;

/** What goes too far, the limit that the error must name, the line that it must point at, and the source. */
export const EXCESSES: [name: string, limit: number, line: number, source: () => string][] = [
  ['a huge file', LIMITS.sourceSize, 1, () => ' '.repeat(LIMITS.sourceSize + 1)],
  ['huge includes', LIMITS.sourceSize, 10, () => shader('', '#include "large"\n'.repeat(9))],
  ['too many tokens', LIMITS.tokens, 3, () => shader(';'.repeat(LIMITS.tokens))],
  ['macros that double', LIMITS.expandedTokens, 44, () => shader('M40', doublingMacros(''))],
  ['macros that paste', LIMITS.expandedTokens, 44, () => shader('M40', doublingMacros('a ## b'))],
  ['macros that ask for their line', LIMITS.expandedTokens, 44, () => shader('M40', doublingMacros('__LINE__'))],
  [
    'macros of empty arguments',
    LIMITS.expandedTokens,
    45,
    () => shader('M40', `#define F(a) ${'a '.repeat(5000)}\n${doublingMacros('F()')}`),
  ],
  ['nested macro calls', LIMITS.nesting, 4, () => shader(`${'F('.repeat(500)}${')'.repeat(500)}`, '#define F(a) a\n')],
  ['an include cycle', LIMITS.includeDepth, 3, () => shader('', '#include "self"\n')],
  ['includes that double', LIMITS.includes, 2, () => shader('', '#include "fan 40"\n')],
  ['a nested condition', LIMITS.nesting, 3, () => shader('', `#if ${'('.repeat(DEEP)}\n`)],
  ['parentheses', LIMITS.nesting, 3, () => shader(`o = ${'('.repeat(DEEP)}`)],
  ['signs', LIMITS.nesting, 3, () => shader(`o = ${'~'.repeat(DEEP)}u;`)],
  ['assignments', LIMITS.nesting, 3, () => shader(`${'o = '.repeat(DEEP)}u;`)],
  ['swizzles', LIMITS.nesting, 3, () => shader(`o = u${'.x'.repeat(DEEP)};`)],
  ['braces', LIMITS.nesting, 3, () => shader('{'.repeat(DEEP))],
  ['branches', LIMITS.nesting, 3, () => shader(`${'if (u > 0) '.repeat(DEEP)};`)],
  ['initializers', LIMITS.nesting, 3, () => shader(`int a = ${'{'.repeat(DEEP)}`)],
  ['dimensions', LIMITS.nesting, 3, () => shader(`int a${'[1]'.repeat(DEEP)};`)],
  ['a far location', LIMITS.location, 3, () => shader('', 'layout(location = 1 << 30) in float far; ')],
  ['a long buffer', LIMITS.typeSize, 3, () => shader('', 'buffer B { vec4 a[1 << 30]; }; ')],
  ['structs that double', LIMITS.members, 3, () => shader('', doublingStructs(25))],
  [
    'many uniforms of a large struct',
    LIMITS.members,
    3,
    () => shader('', `${doublingStructs(12)} uniform S12 ${repeat(99, (i) => `s${i}, `)}s;`),
  ],
  ['constants that double', LIMITS.constantSize, 3, () => shader('S15(c14, c14);'.repeat(99), doublingConstants(15))],
  [
    'many comparisons of constants',
    LIMITS.constantSize,
    3,
    () => shader('c15 == c15;'.repeat(99), doublingConstants(15)),
  ],
  [
    'many long arrays to clear',
    LIMITS.constantSize,
    3,
    () => shader(repeat(99, (i) => `{ int a[99999 + ${i}]; a[u] = 1; }`)).replace('450', '310 es'),
  ],
  ['a long local array', LIMITS.valueSize, 3, () => shader('int a[1 << 20];')],
  ['a long implicit length', LIMITS.valueSize, 3, () => shader('int a[]; a[1 << 20] = 1;')],
  ['a long array of samplers', LIMITS.valueSize, 3, () => shader('', 'uniform sampler2D s[1 << 20]; ')],
  [
    'a long comparison',
    LIMITS.valueSize,
    3,
    () => shader('o = int(a == b);', 'buffer B { int a[1 << 20], b[1 << 20]; }; '),
  ],
  [
    'many comparisons',
    LIMITS.instructions,
    3,
    () => shader('o += int(a == b);'.repeat(999), 'buffer B { int a[4096], b[4096]; }; '),
  ],
];

/** By the kind of unit, a shader of so many. Each leaves in `o` what the function beside it gives for `u`. */
export const LENGTHS: Record<string, [source: (n: number) => string, result: (n: number, u: number) => number]> = {
  terms: [(n) => shader(`o = ${repeat(n, (i) => `(u ^ ${i}) + `)}0;`), (n, u) => sum(n, (i) => u ^ i)],
  statements: [(n) => shader(`o = 0; ${repeat(n, (i) => `o += u ^ ${i};\n`)}`), (n, u) => sum(n, (i) => u ^ i)],
  functions: [
    (n) =>
      shader(
        `o = f${n}(u);`,
        `int f0(int x) { return 0; }\n${repeat(n, (i) => `int f${i + 1}(int x) { return f${i}(x) + (x ^ ${i}); }\n`)}`,
      ),
    (n, u) => sum(n, (i) => u ^ i),
  ],
  variables: [
    (n) => shader(`${repeat(n, (i) => `int v${i} = u ^ ${i};\n`)} o = 0; ${repeat(n, (i) => `o += v${i};\n`)}`),
    (n, u) => sum(n, (i) => u ^ i),
  ],
  members: [
    (n) =>
      shader(
        `S s; o = 0; ${repeat(n, (i) => `s.m${i} = u ^ ${i}; o += s.m${i};\n`)}`,
        `struct S { ${repeat(n, (i) => `int m${i}; `)}};\n`,
      ),
    (n, u) => sum(n, (i) => u ^ i),
  ],
  branches: [
    (n) => shader(`int r = 0; ${repeat(n, (i) => `if (u > ${i}) r += u ^ ${i};\n`)} o = r;`),
    (n, u) => sum(Math.min(n, u), (i) => u ^ i),
  ],
  'else ifs': [
    (n) => shader(`${repeat(n, (i) => `if (u <= ${i}) o = u * ${i};\nelse `)}o = -1;`),
    (n, u) => (u < n ? u * u : -1),
  ],
  macros: [
    (n) =>
      shader(
        `o = 0; ${repeat(n, (i) => `o += M${i}(u);\n`)}`,
        repeat(n, (i) => `#define M${i}(x) (x ^ ${i})\n`),
      ),
    (n, u) => sum(n, (i) => u ^ i),
  ],
  /** Nests of 20 levels, each with a ladder of three arms. */
  levels: [
    (n) =>
      shader(
        `o = 0; ${repeat(n / 20, () => `${repeat(20, (i) => `if (u == ${i}) o--; else if (u < 0) o = 0; else { o += ${i};\n`)}${'}'.repeat(20)}`)}`,
      ),
    (n, u) => (n / 20) * (u < 20 ? sum(u, (i) => i) - 1 : 190),
  ],
};

function sum(count: number, term: (i: number) => number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total = (total + term(i)) | 0;
  return total;
}
