import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { BUFFERS, kernel, ROUTES } from '../../support/wgsl-routes.js';

const source = `${BUFFERS}
  @id(7) override width = 2u;
  override scale: f32 = 1.5;
  override area = width * width;
  override wide = area > 4 && width != 0;
  var<private> start = vec2(scale, f32(area));
  var<workgroup> tile: array<u32, area + 1>;
  @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) i: u32) {
    if (i == 0) { tile[area] = input[0] + area; output[0] = u32(wide); }
    workgroupBarrier();
    output[i + 1] = u32(start.x * start.y) + tile[area] + tile[0];
  }`;

describe.each(Object.entries(ROUTES))('by the route %s', (_, route) => {
  it.each([
    [{}, [0, 10, 10, 0]],
    [{ 7: 3 }, [1, 22, 22, 22]],
    [{ width: 1, scale: 4 }, [0, 5, 0, 0]],
    [{ area: 6, wide: false }, [0, 15, 15, 0]],
  ])('takes the values %o', async (specialization, expected) => {
    expect(await route(source, [0], 4, { specialization })).toEqual(expected);
  });
});

it('leaves overrides open in WGSL and in SPIR-V, with the defaults that depend on them', async () => {
  expect(await ROUTES.unoptimized(compile(source).code, [0], 4, { specialization: { 7: 3 } })).toEqual([1, 22, 22, 22]);

  const { code, reflection, diagnostics } = compile(source, { target: 'spirv' });
  expect(reflection.overrides.map(({ name, id, overridable }) => [name, id, overridable])).toEqual([
    ['width', 7, true],
    ['scale', 0, true],
    ['area', 1, false],
    ['wide', 2, false],
  ]);
  expect(diagnostics[0].message).toContain("'area' cannot be set in Vulkan");
  const output = new Uint32Array(4);
  const shader = loadShader(code, { specialization: { 7: 3 }, check: true });
  await shader.dispatch([1], { buffers: { 0: new Uint32Array(1), 1: output } });
  expect([...output]).toEqual([1, 22, 22, 22]);
});

it.each([
  'dot(vec2(a, 2), vec2(3, a))',
  'array(5, 10, 15)[a - 1]',
  'i32(length(vec2(f32(a) * 3, 8)))',
  'select(0, 10, all(vec2(a) > vec2(0, 1)) || any(vec2(a) == vec2(9)))',
  'i32(bitcast<u32>(a) * 5)',
  'Pair(a, 5 * a).second',
])('keeps the default %s open', async (text) => {
  const declarations = `struct Pair { first: i32, second: i32 } override a = 1; override b = ${text};`;
  const { code } = compile(kernel('output[0] = u32(b);', declarations));
  expect(await ROUTES.unoptimized(code, [0], 1, { specialization: { a: 2 } })).toEqual([10]);
});

it('checks the value of an override in a compound assignment', () => {
  const text = kernel('output[0] /= n;', 'override n = 1u;');
  expect(() => compile(text, { specialization: { n: 0 } })).toThrow(/zero/);
});

it('does not make a pipeline evaluate an operand that its overrides skip', async () => {
  const text = kernel('if input[0] > 0 && (n != 0 && 8 / n > 1) { output[0] = 1; } output[1] = 2;', 'override n = 1u;');
  const { code } = compile(text);
  expect(await ROUTES.unoptimized(code, [1], 2, { specialization: { n: 0 } })).toEqual([0, 2]);
  expect(code).not.toMatch(/8u \/ n\b/);
});

describe('an override without a default', () => {
  const text =
    'override gain: f32;\noverride unused: u32;\n@fragment fn main() -> @location(0) f32 { return gain; }\nfn one() -> f32 { return 1; }';

  it('stays for the application to set where it can', () => {
    expect(compile(text).code).toContain('override gain: f32;');
    expect(compile(text, { target: 'spirv' }).reflection.overrides[0]).toMatchObject({ name: 'gain', required: true });
  });

  it('needs a value elsewhere, if it is used', async () => {
    expect(() => compile(text, { target: 'glsl-es' })).toThrow(/:1:\d+: error: the override 'gain' has no default/);
    expect(compile(text, { target: 'glsl-es', specialization: { gain: 0.25 } }).code).toContain('0.25');
    await expect(loadShader(text).render({ width: 1, height: 1 })).rejects.toThrow("'gain' has no default");
    expect(() => loadShader(text).call('main')).toThrow("'gain' has no default");
    expect(loadShader(text).call('one')).toBe(1);
  });
});

it.each([
  ['output[0] = input[0] / n;', '', 0, /zero/],
  ['output[0] = u32(1e38f * f32(n));', '', 9, /f32/],
  ['output[0] = array(1u, 2u)[n];', '', 2, /out of bounds/],
  ['w[0] = 1;', 'var<workgroup> w: array<u32, n>;', 0, /length of the array is 0/],
  ['output[0] = n;', '', -1, /cannot specialize 'n' to -1: its type is 'u32'/],
])('rejects %s as the creation of a pipeline would', (body, declarations, n, message) => {
  const text = kernel(body, `override n = 1u; ${declarations}`);
  expect(() => compile(text)).not.toThrow();
  expect(() => compile(text, { specialization: { n } })).toThrow(message);
});

it('rejects a value for an override that does not exist', () => {
  expect(() => compile(source, { specialization: { widht: 2 } })).toThrow("'widht'");
});

it("does not mind a length that is wrong only in another entry point's array", async () => {
  const other =
    'override n = 1u; var<workgroup> w: array<u32, n>; @compute @workgroup_size(1) fn other() { w[0] = 1; }';
  const options = { entryPoint: 'main', specialization: { n: 0 } };
  expect(await ROUTES.spirv(kernel('output[0] = n + 1;', other), [0], 1, options)).toEqual([1]);
});
