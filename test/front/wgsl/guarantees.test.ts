/** What WGSL defines where GLSL and SPIR-V do not must survive the optimizer, and hold on every target. */
import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { randomNumbers } from '../../support/random-program.js';
import { kernel, ROUTES } from '../../support/wgsl-routes.js';

const MIN = 0x80000000;
const ALL = 0xffffffff;
const INPUT = [0, 7, MIN, ALL, 33, 0x4f800000];
const NAMED =
  'let zero = input[0]; let seven = input[1]; let lowest = i32(input[2]); let minusOne = i32(input[3]); let big = input[4]; let huge = bitcast<f32>(input[5]);';

const EDGES: [string, number][] = [
  ['seven / zero', 7],
  ['seven % zero', 0],
  ['lowest / minusOne', MIN],
  ['lowest % minusOne', 0],
  ['-i32(seven) % 4', ALL - 2],
  ['(vec2(seven) / vec2(zero, 2)).x', 7],
  ['seven << big', 14],
  ['lowest >> big', 0xc0000000],
  ['(seven << (zero - 1)) << 2', 0],
  ['u32(huge)', 0xffffff00],
  ['i32(huge)', 0x7fffff80],
  ['u32(-huge)', 0],
  ['i32(-huge)', MIN],
  ['extractBits(minusOne, big, seven)', 0],
  ['extractBits(u32(minusOne), 28, big)', 15],
  ['insertBits(zero, u32(minusOne), 30, seven)', 0xc0000000],
  ['clamp(zero & 3, big, 7)', 7],
  ['u32(32 * smoothstep(f32(seven), 3, 6))', 5],
];

const edges = kernel(NAMED + EDGES.map(([text], i) => `output[${i}] = bitcast<u32>(${text});`).join('\n'));

describe.each(Object.entries(ROUTES))('by the route %s', (_, route) => {
  it.each([{}, { lower: 'all' }] as const)('operations have their results at the edges, with %o', async (options) => {
    expect(await route(edges, INPUT, EDGES.length, options)).toEqual(EDGES.map(([, result]) => result));
  });

  it('a stray index stays within its variable', async () => {
    const body = `${NAMED} var a = array(5u, 5u); var guard = 1u; var v = vec2(5u); let m = mat2x2f(5, 5, 5, 5);
      w[big] = 0; a[minusOne] = 5; v[big] = 5;
      output[0] = guard + a[big] + v[minusOne] + u32(m[big][big]) + array(5u, 5u)[big] + w[lowest];`;
    expect(await route(kernel(body, 'override n = 3; var<workgroup> w: array<u32, n>;'), INPUT, 1)).toEqual([21]);
  });
});

it('holds on WebGL 2', async () => {
  const cases = EDGES.map(([text], i) => `case ${i}: { return bitcast<u32>(${text}); }`).join('\n');
  const source = `@group(0) @binding(0) var<uniform> words: array<vec4u, 2>;
    @fragment fn main(@builtin(position) at: vec4f) -> @location(0) u32 {
      var input: array<u32, 8>;
      for (var i = 0; i < 8; i++) { input[i] = words[i / 4][i % 4]; }
      ${NAMED} switch i32(at.x) { ${cases} default: { return input[big]; } }
    }`;
  const { code } = compile(source, { target: 'glsl-es' });
  const buffers = { words_fs: Uint32Array.of(...INPUT, 0, 0) };
  const shader = loadShader(code, { stage: 'fragment', check: true });
  const { data } = await shader.render({ width: EDGES.length + 1, height: 1, buffers });
  expect([...data].filter((_, i) => i % 4 === 0)).toEqual([...EDGES.map(([, result]) => result), 0]);
});

describe('guards', () => {
  /** The IR that SPIR-V is written from. */
  function guarded(body: string, declarations?: string): string {
    return compile(compile(kernel(body, declarations), { target: 'spirv' }).code, { target: 'ir', optimize: false })
      .code;
  }
  const clampsIn = (body: string): number =>
    guarded(`let n = input[0]; ${body}`, 'var<private> a: array<u32, 100>;').match(/= (min|max|select|clamp) /g)
      ?.length ?? 0;

  it.each([
    ['a[n] = 1; output[0] = a[2];', 1],
    ['output[n] = 1;', 1],
    ['output[0] = 9 / n;', 1],
    ['a[n % 100] = 1; output[0] = a[n & 63];', 0],
    ['for (var i = 0; i < 50; i++) { a[2 * i + 1] += n; } output[0] = a[n & 7];', 0],
    ['if n >= arrayLength(&output) { return; } output[n] = 1;', 0],
    ['if n < 100 && n > 0 { a[n] = a[n - 1] + 9 / n; } output[0] = a[5];', 0],
    ['output[0] = u32(fract(f32(n) * 0.1) * 255) / 3;', 0],
  ])('%s needs %i', (body, count) => expect(clampsIn(body)).toBe(count));

  it('are not added from WGSL to WGSL', () => {
    const body = 'let n = input[0]; w[n] = n << n; output[n] = w[9 / n] + u32(bitcast<f32>(n));';
    expect(compile(kernel(body, 'var<workgroup> w: array<u32, 4>;')).code).not.toMatch(
      /min|max|select|clamp|31|Barrier/,
    );
  });
});

/** A program whose operands are often at the edges, and whose branches tell range analysis something about them. */
function randomKernel(seed: number): string {
  const below = randomNumbers(seed);
  const pick = <T>(list: readonly T[]): T => list[below(list.length)];
  const NUMBERS = [0, 1, 2, 3, 4, 7, 8, 16, 31, 32, 33, 255, MIN, ALL, ALL - 1];
  const value = (type: string, depth: number): string => {
    const [a, b, c] = [0, 1, 2].map(() => () => value(type, depth - 1 - below(2)));
    const count = (): string => value('u32', depth - 2);
    if (depth <= 0) return `${type}(${below(2) ? `x${below(3)}` : `k${below(NUMBERS.length)}`})`;
    return pick([
      () => `(${a()} ${pick(['/', '%', '/', '%', '&', '|', '+', '-', '*'])} ${b()})`,
      () => `(${a()} ${pick(['<<', '>>'])} ${count()})`,
      () => `${pick(['min', 'max'])}(${a()}, ${b()})`,
      () => `clamp(${a()}, ${b()}, ${c()})`,
      () => `extractBits(${a()}, ${count()}, ${count()})`,
      () => `insertBits(${a()}, ${b()}, ${count()}, ${count()})`,
      () => `${type}(${pick(['floor', 'trunc', ''])}(f32(${value('i32', depth - 1)}) * ${pick(['0.5', '4.0'])}))`,
      () => `${type}(table[${value(pick(['i32', 'u32']), depth - 1)}])`,
    ])();
  };
  const test = (type = pick(['i32', 'u32'])): string =>
    `${type}(x${below(3)}) ${pick(['<', '<=', '>', '>=', '==', '!='])} ${value(type, 0)}`;
  const statements = Array.from({ length: 12 }, (_, i) => {
    const store = (): string => `output[${i}] = u32(${value(pick(['i32', 'u32']), 1 + below(3))});`;
    return below(2) ? store() : `if ${test()} ${pick(['&&', '||'])} ${test()} { ${store()} } else { ${store()} }`;
  });
  const constants = NUMBERS.map((n, i) => `let k${i} = ${n}u;`).join(' ');
  const inputs = [0, 1, 2].map((i) => `let x${i} = input[${i}];`).join(' ');
  // A stray index may give any element, so all are the same.
  return kernel(`${constants} ${inputs} var table = array(x0, x0, x0, x0);\n${statements.join('\n')}`);
}

it('gives the same words for random programs by every route', async () => {
  const { unoptimized, ...others } = ROUTES;
  for (let seed = 0; seed < 3; seed++) {
    const below = randomNumbers(~seed);
    const input = [0, 1, 2].map(() => [0, 1, 3, 4, 32, 40, MIN, ALL][below(8)]);
    const source = randomKernel(seed);
    const expected = await unoptimized(source, input, 12);
    for (const [name, route] of Object.entries(others))
      expect(await route(source, input, 12), `seed ${seed} by ${name}`).toEqual(expected);
  }
});

it("leaves GLSL's smoothstep only the edges that rise", () => {
  const glslOf = (edges: string): string =>
    compile(`@fragment fn main(@location(0) v: vec2f) -> @location(0) f32 { return smoothstep(${edges}, v.x); }`, {
      target: 'glsl-es',
    }).code;
  expect(glslOf('0.25, 0.5')).toContain('smoothstep(0.25, 0.5');
  for (const edges of ['0.5, 0.25', '0.5, v.y']) expect(glslOf(edges)).not.toContain('smoothstep');
});
