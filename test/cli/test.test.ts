import { sep } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tepui } from './call.js';

const script =
  '[fragment shader]\nvoid main() { gl_FragColor = vec4(LEVEL); }\n[test]\ndraw rect -1 -1 2 2\nprobe all rgb 1 1 1';

const FILES = {
  'a.shader_test': script,
  'b.shader_test': `[require]\nGL_NV_nothing\n${script}`,
  'inner/c.vert': '// [config]\n// expect_result: fail\n// glsl_version: 1.10\n// [end config]\nx',
  'none/a.frag': 'void main() {}',
  '.hidden/d.shader_test': script,
};

describe('tepui test', () => {
  it('gives one result a file, and takes the compile flags', async () => {
    const { status, stdout } = await tepui('test . -D LEVEL=1 -O0', FILES);
    expect([status, ...stdout.split('\n')]).toEqual([
      0,
      'PASS a.shader_test',
      'SKIP b.shader_test',
      '  needs the extension GL_NV_nothing',
      `PASS inner${sep}c.vert`,
      '2 passed, 0 failed, 1 skipped',
      '',
    ]);
  });

  it.each([
    ['a.shader_test --backend simd -D LEVEL=1', 0, '1 passed, 0 failed, 0 skipped'],
    ['a.shader_test --backend simd -D LEVEL=0', 1, '0 passed, 1 failed, 0 skipped'],
    ['a.shader_test gone.frag -D LEVEL=0', 1, '0 passed, 2 failed, 0 skipped'],
    ['none', 2, 'holds no .shader_test'],
    ['. --lower everything', 2, "unknown capability 'everything'"],
  ])('%s ends with %i', async (line, expected, text) => {
    const { status, stdout, stderr } = await tepui(`test ${line}`, FILES);
    expect([status, stdout + stderr]).toEqual([expected, expect.stringContaining(text)]);
  });

  it('refuses a dispatch that is too large', async () => {
    const huge =
      '[compute shader]\n#version 430\nlayout(local_size_x = 1) in; void main() {}\n[test]\ncompute 99999 99999 1';
    const { stdout } = await tepui('test a.shader_test --backend simd', { 'a.shader_test': huge });
    expect(stdout).toContain('line 5: compute 99999 99999 1\n  a dispatch may have 2^30 workgroups\n0 passed');
  });
});
