/** What WGSL's statements and expressions mean, by every route through the compiler. */
import { describe, expect, it } from 'vitest';
import { compile } from '../../../src/index.js';
import { kernel, ROUTES } from '../../support/wgsl-routes.js';

const INPUT = [0, 1, 2, 3];

const COUNTER = 'var<private> n = 0u; fn next() -> u32 { n++; return n; }';

/** The name, the body, the declarations, and the first words of the output. */
const CASES: [string, string, string, number[]][] = [
  ['operands run from left to right', 'output[0] = n * 100 + next() * 10 + n;', COUNTER, [11]],
  ['the target is evaluated before the value', 'output[next()] = next();', COUNTER, [0, 2]],
  ['a compound assignment reads before it evaluates', 'n += next() + 10; output[0] = n;', COUNTER, [11]],
  ['a compound assignment evaluates its target once', 'output[next()] += 5; output[0] = n;', COUNTER, [1, 5]],
  [
    'a component is read after its index is evaluated',
    'output[0] = v[change()];',
    'var<private> v = vec2u(1, 2); fn change() -> u32 { v.y = 7; return 1; }',
    [7],
  ],
  [
    'a component of a swizzle is read after its index is evaluated',
    'output[0] = v.zy[change()]; output[1] = v.zzx[input[1]];',
    'var<private> v = vec3u(1, 2, 3); fn change() -> u32 { v.y = 7; return 1; }',
    [7, 3],
  ],
  [
    '&& and || skip their second operand',
    'let a = input[0] == 1 && next() > 0; let b = input[0] == 0 || next() > 0; output[0] = n + u32(a) + 2 * u32(b);',
    COUNTER,
    [2],
  ],
  [
    'a variable in a loop starts at zero each time',
    'for (var i = 0u; i < input[3]; i++) { var a: array<u32, 3>; a[i] += 1; output[i] = a[0] + a[1] + a[2]; }',
    '',
    [1, 1, 1],
  ],
  [
    'continuing sees the values, variables and pointers of the body',
    `var i = 0u;
     loop {
       let twice = 2 * i; var seen = 5u; let p = &output[i]; let odd = i > 0 && i % 2 == 1;
       if odd { continue; }
       seen = 7;
       continuing { for (var k = 0; k < 1; k++) { *p = twice + seen + u32(odd); } i++; break if i == input[3]; }
     }`,
    '',
    [7, 8, 11],
  ],
  [
    'continuing is dead if the body never gets there',
    'loop { output[0] = 1; break; let x = 2u; continuing { output[0] = x; } }',
    '',
    [1],
  ],
  [
    'break leaves a switch, and continue the loop around it',
    'for (var i = 0u; i < 3; i++) { switch input[i] { case 0: { continue; } case 2, default: { if i == 1 { break; } output[i] = 5; } } output[i]++; }',
    '',
    [0, 1, 6],
  ],
  [
    'pointers to parts of every address space can be passed',
    `var local = array(1u, 2u); s.b[1] = 3; w[2] = 4;
     bump(&local[input[1]]); output[0] = local[1] + fromPrivate(&s.b) + fromWorkgroup(&w[input[2]]); fill(&output);`,
    `struct S { a: f32, b: array<u32, 2> } var<private> s: S; var<workgroup> w: array<u32, 3>;
     fn bump(p: ptr<function, u32>) { *p *= 10; }
     fn fromPrivate(p: ptr<private, array<u32, 2>>) -> u32 { return p[1]; }
     fn fromWorkgroup(p: ptr<workgroup, u32>) -> u32 { return *p; }
     fn fill(p: ptr<storage, array<u32>, read_write>) { p[1] = arrayLength(p); }`,
    [27, 4],
  ],
  [
    'two pointers that only read may be the same',
    'var x = input[3]; output[0] = sum(&x, &x); output[1] = x;',
    'fn sum(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return *a + *b; }',
    [6, 3],
  ],
  ['a pointer keeps the index that it was made with', 'var i = 1; let p = &output[i]; i = 2; *p = 9;', '', [0, 9, 0]],
  [
    'a swizzle can be assigned to',
    'var v = vec4u(1, 2, 3, 4); v.wy = vec2u(7, 8); v.xz += vec2u(10); v.zx[input[1]] = 5; for (var i = 0; i < 4; i++) { output[i] = v[i]; }',
    '',
    [5, 8, 13, 7],
  ],
  [
    'a function may end in branches that all return',
    'output[0] = pick(input[1]) + pick(input[2]);',
    'fn pick(x: u32) -> u32 { if x == 0 { return 1; } else if x == 1 { return 20; } else { loop { return 300; } } }',
    [320],
  ],
  [
    'workgroup memory starts at zero',
    'output[0] = w.cells[input[2]][1].y + atomicLoad(&w.count) + u32(flag) + 1;',
    'struct W { count: atomic<u32>, cells: array<array<vec2u, 2>, 3> } var<workgroup> w: W; var<workgroup> flag: bool;',
    [1],
  ],
];

describe.each(Object.entries(ROUTES))('by the route %s', (_, route) => {
  it.each(CASES)('%s', async (_, body, declarations, expected) => {
    expect((await route(kernel(body, declarations), INPUT, 4)).slice(0, expected.length)).toEqual(expected);
  });
});

it('takes a sum and a chain of else-if that are longer than the stack is deep', async () => {
  const sum = `let x = input[1]; output[0] = x${' + x'.repeat(20_000)};`;
  const chain = Array.from({ length: 300 }, (_, i) => `if x * 299 == ${i} { output[1] = ${i}; }`).join(' else ');
  expect(await ROUTES.unoptimized(kernel(sum + chain), INPUT, 2, { afterPass: undefined })).toEqual([20_001, 299]);
});

it('makes discard a demotion, so that derivatives after it stay defined', () => {
  const source = '@fragment fn main(@location(0) x: f32) -> @location(0) f32 { if x < 0 { discard; } return dpdx(x); }';
  expect(compile(source, { target: 'ir' }).code).toContain('discard[1]');
});

it('spells out the zeros of a variable in a loop, which Dawn and naga may clear only once', () => {
  const count = 'fn count() -> u32 { var a: array<u32, 4>; a[input[1]]++; return a[1]; }';
  const repeated = kernel('for (var i = 0u; i < input[3]; i++) { if input[i] < 9 { output[i] = count(); } }', count);
  expect(compile(repeated).code).toContain('var a = array<u32, 4>();');
  expect(compile(kernel('output[0] = count();', count)).code).toContain('var a: array<u32, 4>;');
});
