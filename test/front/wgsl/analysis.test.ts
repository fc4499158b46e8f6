import { describe, expect, it } from 'vitest';
import { check } from '../../../src/index.js';
import { formatDiagnostic } from '../../../src/source/diagnostics.js';

const report = (source: string): string[] =>
  check(source, { language: 'wgsl' }).map(({ severity, message }) => `${severity}: ${message}`);

describe('behaviours', () => {
  it.each([
    ['fn f() -> u32 { if true { return 1; } }', "'f' can reach its end"],
    ['fn f() -> u32 { while true { return 1; } }', "'f' can reach its end"],
    ['fn f() -> u32 { switch 1 { default { if true { break; } return 1; } } }', "'f' can reach its end"],
    ['fn f() { return; loop {} }', 'no exit'],
    ['fn f() { for (;;) { continue; break; } }', 'no exit'],
    ['fn f() { loop { switch 1 { default { break; } } } }', 'no exit'],
  ])('refuses %s', (source, message) => expect(report(source)).toEqual([expect.stringContaining(message)]));

  it.each([
    'fn f() -> u32 { loop { if true { return 1; } } }',
    'fn f() -> u32 { loop { return 1; continuing { break if true; } } }',
    'fn f() { loop { continue; continuing { break if true; } } }',
  ])('accepts %s', (source) => expect(report(source)).toEqual([]));
});

describe('aliasing', () => {
  const HEAD = `var<private> g: u32;
    fn copy(p: ptr<function, u32>, q: ptr<function, u32>) { *p = *q; }
    fn relay(p: ptr<function, u32>, q: ptr<function, u32>) { let r = p; copy(r, q); }
    fn sum(p: ptr<function, u32>, q: ptr<function, u32>) -> u32 { return *p + *q; }
    fn clear() { g = 0; }
    fn peek(p: ptr<private, u32>) -> u32 { clear(); return *p; }`;
  const of = (body: string): string[] => report(`${HEAD} fn f() { var a: array<u32, 2>; var b = 1u; ${body} }`);

  it('follows pointers through calls and lets, and goes by whole variables', () =>
    expect(of('relay(&a[0], &a[1]);')).toEqual([
      "error: this pointer is an alias: 'relay' reads 'a' through 'q', and writes it through 'p'",
    ]));
  it('counts what callees do to a module-scope variable', () =>
    expect(of('_ = peek(&g);')).toEqual([
      expect.stringMatching(/reads 'g' through 'p', and writes it by its own name/),
    ]));
  it('allows two readers, and two variables', () => expect(of('_ = sum(&b, &b); relay(&a[0], &b);')).toEqual([]));
});

describe('uniformity', () => {
  const HEAD = `enable subgroups;
    var<workgroup> team: array<u32, 2>;
    @group(0) @binding(0) var<uniform> u: u32;
    fn put(p: ptr<function, u32>, value: u32) { *p = value; }
    fn cleared(p: ptr<function, u32>) -> bool { *p = 0; return true; }
    fn needs(p: ptr<function, u32>) { if *p > 0 { workgroupBarrier(); } }
    fn second(a: u32, b: u32) -> u32 { return b; }`;
  const INPUTS = '@builtin(local_invocation_index) i: u32, @builtin(subgroup_id) group: u32';
  const compute = (body: string): string => `${HEAD} @compute @workgroup_size(64) fn main(${INPUTS}) { ${body} }`;

  /** Each body is valid with the uniform `u` in place of `$`, and not with the invocation's index. */
  it.each([
    'if $ > 0 { return; } workgroupBarrier();',
    'if u > 0 { return; } else if i > 0 {} if $ > 0 { workgroupBarrier(); }',
    'loop { workgroupBarrier(); if $ > 0 { break; } }',
    'loop { workgroupBarrier(); continuing { break if $ > 0; } }',
    'for (;;) { if i > 0 { break; } } switch $ { default { workgroupBarrier(); } }',
    '_ = $ > 0 && subgroupAll(true);',
    'var x = i; x = $; needs(&x);',
    'var x = 0u; if u > 0 { x = $; } needs(&x);',
    'var x = 0u; if u > 0 { x = i; return; } x += $; needs(&x);',
    'var x = 0u; var y = 0u; while u > 0 { needs(&y); y = x; x = $; }',
    'var x = 0u; loop { if u > 0 { break; } x = $; } needs(&x);',
    'var x = 0u; loop { x = $; if u > 0 { continue; } x = 0; continuing { needs(&x); break if u > 1; } }',
    'var x = $; loop { if u > 0 { break; } x = 0; if u > 1 { break; } } needs(&x);',
    'var v = vec2u($); v.x = 0; if v.x > 0 { workgroupBarrier(); }',
    'var v = vec2u(i); v.yx = vec2u($); if v.x > 0 { workgroupBarrier(); }',
    'var a: array<u32, 2>; var k = $; let p = &a[k]; k = 0; *p = 1; needs(&a[0]);',
    'var x = i; put(&x, $); needs(&x);',
    'var x = $; _ = u > 0 || cleared(&x); needs(&x);',
    'var a = array($, 0u); put(&a[0], 1); needs(&a[0]);',
    'if second(i, $) > 0 { workgroupBarrier(); }',
    'if workgroupUniformLoad(&team[$]) > 0 { workgroupBarrier(); }',
    'if group > 0 { _ = subgroupShuffleXor(i, $); }',
  ])('%s', (body) => {
    expect(report(compute(body.replaceAll('$', 'u')))).toEqual([]);
    expect(report(compute(body.replaceAll('$', 'i'))).join()).toMatch(/^error: .* must be /);
  });

  it.each(['group', 'subgroupAdd(1u)'])('takes %s as uniform within a subgroup only', (value) => {
    expect(report(compute(`if ${value} > 0 { _ = subgroupElect(); }`))).toEqual([]);
    expect(report(compute(`if ${value} > 0 { workgroupBarrier(); }`))).toHaveLength(1);
  });

  it.each([
    ['', '', '', ['error']],
    ['off', '', '', []],
    ['off', 'info', '', ['info']],
    ['error', 'off', 'warning', ['warning']],
  ])('takes the innermost of the filters (%s, %s, %s)', (module, fn, block, severities) => {
    const filter = (severity: string, before: string, after = ''): string =>
      severity && `${before}diagnostic(${severity}, derivative_uniformity)${after}`;
    const source = `${filter(module, '', ';')}
      ${filter(fn, '@')} fn slope(x: f32) { ${filter(block, '@')} { _ = dpdx(x); } }
      @fragment fn main(@location(0) x: f32) { if x > 0 { slope(x); } }`;
    expect(check(source).map(({ severity }) => severity)).toEqual(severities);
  });

  it('explains a failure from the call back to its cause', () => {
    const source = `fn slope(x: f32) -> f32 { return dpdx(x); }
@fragment fn main(@location(0) uv: vec2f) {
  let edge = uv.x > 0.5;
  if edge {
    return;
  }
  _ = slope(1);
}`;
    const lines = formatDiagnostic(check(source, { fileName: 'a.wgsl' })[0]).split('\n');
    expect(lines.filter((line) => line.startsWith('a.wgsl'))).toEqual([
      "a.wgsl:1:34: error: 'dpdx' must be called in uniform control flow, but only some invocations may reach this call",
      "a.wgsl:7:7: note: 'slope' is called here",
      "a.wgsl:5:5: note: some invocations may take this 'return' while others do not",
      'a.wgsl:4:6: note: control flow depends on this condition',
      "a.wgsl:3:7: note: 'edge' gets its value here",
      "a.wgsl:2:32: note: 'uv' is an input that may differ between invocations",
    ]);
  });

  it('follows long chains of operators and of calls, and shortens their explanation', () => {
    const calls = Array.from({ length: 500 }, (_, n) => `fn f${n + 1}() { f${n}(); }`).join('\n');
    const body = `if i${' + u'.repeat(20_000)} > 0 { f500(); }`;
    const [{ notes = [] }] = check(`${compute(body)} fn f0() { workgroupBarrier(); } ${calls}`);
    expect(notes).toHaveLength(17);
    expect(notes[16].message).toMatch(/^'i' is an input/);
  });
});
