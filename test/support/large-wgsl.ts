/** WGSL modules that are past one of the limits, and ones that are merely long. */
import { LIMITS } from '../../src/source/limits.js';
import type { EXCESSES } from './large-inputs.js';
import { repeat } from './repeat.js';

/** `f` takes `u` and returns `o`. Everything but the entry point is on line 2. */
const shader = (body: string, before = ''): string =>
  `@fragment fn main(@location(0) @interpolate(flat) u: i32) -> @location(0) i32 { return f(u); }
   ${before} fn f(u: i32) -> i32 { var o = 0; ${body} return o; }`;

const doublingStructs = (count: number): string =>
  `struct S0 { a: i32 } ${repeat(count, (i) => `struct S${i + 1} { a: S${i}, b: S${i} } `)}`;
const BUFFER = '@group(0) @binding(0) var<storage, read_write> b';
const DEEP = 20_000;

export const WGSL_EXCESSES: typeof EXCESSES = [
  ['a huge file', LIMITS.sourceSize, 1, () => ' '.repeat(LIMITS.sourceSize + 1)],
  ['too many tokens', LIMITS.tokens, 2, () => shader(';'.repeat(LIMITS.tokens))],
  ['parentheses', LIMITS.nesting, 2, () => shader(`o = ${'('.repeat(DEEP)}`)],
  ['signs', LIMITS.nesting, 2, () => shader(`o = ${'-'.repeat(DEEP)}u;`)],
  ['pointers', LIMITS.nesting, 2, () => shader(`${'*&'.repeat(DEEP)}o = u;`)],
  ['swizzles', LIMITS.nesting, 2, () => shader(`o = vec2(u)${'.yx'.repeat(DEEP)}.x;`)],
  ['indices', LIMITS.nesting, 2, () => shader(`o = ${'a['.repeat(DEEP)}`)],
  ['calls', LIMITS.nesting, 2, () => shader(`o = ${'abs('.repeat(DEEP)}`)],
  ['braces', LIMITS.nesting, 2, () => shader('{'.repeat(DEEP))],
  ['loops', LIMITS.nesting, 2, () => shader('loop { continuing {'.repeat(DEEP))],
  ['template lists', LIMITS.nesting, 2, () => shader(`var a: ${'array<'.repeat(DEEP)}i32${', 1>'.repeat(DEEP)};`)],
  [
    'aliases',
    LIMITS.nesting,
    2,
    () => shader('', `alias A0 = i32; ${repeat(999, (i) => `alias A${i + 1} = array<A${i}, 1>;`)}`),
  ],
  [
    'constants within constants',
    LIMITS.nesting,
    2,
    () => shader('', `const c0 = 1; ${repeat(999, (i) => `const c${i + 1} = array(c${i});`)}`),
  ],
  ['too many comments', LIMITS.tokens, 2, () => shader('/**/'.repeat(LIMITS.tokens + 1))],
  [
    'entry points that share many calls',
    LIMITS.staticUses,
    2,
    () =>
      shader('', `fn g0() {} ${repeat(9999, (i) => `fn g${i + 1}() { g${i}(); } @fragment fn e${i}() { g${i}(); }`)}`),
  ],
  ['a long workgroup array', LIMITS.typeSize, 2, () => shader('', 'var<workgroup> w: array<i32, (1 << 29)>;')],
  ['structs that double', LIMITS.members, 2, () => shader('', doublingStructs(25))],
  [
    'many variables of a large struct',
    LIMITS.members,
    2,
    () => shader('', doublingStructs(12) + repeat(99, (i) => `var<private> s${i}: S12;`)),
  ],
  [
    'constants that double',
    LIMITS.valueSize,
    2,
    () => shader('', `const c0 = 1; ${repeat(40, (i) => `const c${i + 1} = array(c${i}, c${i});`)}`),
  ],
  ['many long zeros', LIMITS.constantSize, 2, () => shader(repeat(99, (i) => `o += array<i32, 99999 + ${i}>()[u];`))],
  [
    'many long arrays to clear',
    LIMITS.constantSize,
    2,
    () => shader(repeat(9999, (i) => `{ var a: array<i32, 99999 + ${i}>; o += a[u]; }`)),
  ],
  ['a long local array', LIMITS.valueSize, 2, () => shader('var a: array<i32, (1 << 20)>;')],
  ['a long copy', LIMITS.valueSize, 2, () => shader('let a = b;', `${BUFFER}: array<i32, (1 << 20)>;`)],
];

/** By the kind of unit, a module of so many. `f` returns what the same entry of `LENGTHS` gives. */
export const WGSL_LENGTHS: Record<string, (n: number) => string> = {
  terms: (n) => shader(`o = ${repeat(n, (i) => `(u ^ ${i}) + `)}0;`),
  statements: (n) => shader(repeat(n, (i) => `o += u ^ ${i};\n`)),
  /** Each calls one that is declared later. */
  functions: (n) =>
    shader(
      'o = f0(u);',
      `${repeat(n, (i) => `fn f${i}(x: i32) -> i32 { return f${i + 1}(x) + (x ^ ${i}); }\n`)} fn f${n}(x: i32) -> i32 { return 0; }`,
    ),
  variables: (n) => shader(repeat(n, (i) => `var v${i} = u ^ ${i};\n`) + repeat(n, (i) => `o += v${i};\n`)),
  members: (n) =>
    shader(
      `var s: S; ${repeat(n, (i) => `s.m${i} = u ^ ${i}; o += s.m${i};\n`)}`,
      `struct S { ${repeat(n, (i) => `m${i}: i32, `)}}`,
    ),
  branches: (n) => shader(repeat(n, (i) => `if u > ${i} { o += u ^ ${i}; }\n`)),
  'else ifs': (n) => shader(`${repeat(n, (i) => `if u <= ${i} { o = u * ${i}; }\nelse `)}{ o = -1; }`),
  levels: (n) =>
    shader(
      repeat(
        n / 20,
        () =>
          `${repeat(20, (i) => `if u == ${i} { o--; } else if u < 0 { o = 0; } else { o += ${i};\n`)}${'}'.repeat(20)}`,
      ),
    ),
};
