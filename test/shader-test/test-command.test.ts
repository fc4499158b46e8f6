import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { addTestCommand } from '../../src/cli/test-command.js';

const folder = mkdtempSync(join(tmpdir(), 'tepui-test-'));
const script =
  '[fragment shader]\nvoid main() { gl_FragColor = vec4(LEVEL); }\n[test]\ndraw rect -1 -1 2 2\nprobe all rgb 1 1 1';

mkdirSync(join(folder, 'inner'));
mkdirSync(join(folder, 'empty'));
writeFileSync(join(folder, 'a.shader_test'), script);
writeFileSync(join(folder, 'b.shader_test'), `[require]\nGL_NV_nothing\n${script}`);
writeFileSync(join(folder, 'no-test.frag'), 'void main() {}');
writeFileSync(
  join(folder, 'inner', 'c.vert'),
  '// [config]\n// expect_result: fail\n// glsl_version: 1.10\n// [end config]\nx',
);
afterAll(() => rmSync(folder, { recursive: true }));

async function tepuiTest(...args: string[]): Promise<{ lines: string[]; exitCode: unknown }> {
  const lines: string[] = [];
  const log = vi.spyOn(console, 'log').mockImplementation((text) => lines.push(...text.split('\n')));
  const program = new Command().exitOverride();
  addTestCommand(program);
  try {
    await program.parseAsync(['test', ...args], { from: 'user' });
    return { lines, exitCode: process.exitCode };
  } finally {
    log.mockRestore();
    process.exitCode = undefined;
  }
}

describe('tepui test', () => {
  it('gives one result a file, and takes the compile flags', async () => {
    expect(await tepuiTest(folder, '-D', 'LEVEL=1', '-O0')).toEqual({
      lines: [
        `PASS ${join(folder, 'a.shader_test')}`,
        `SKIP ${join(folder, 'b.shader_test')}`,
        '  needs the extension GL_NV_nothing',
        `PASS ${join(folder, 'inner', 'c.vert')}`,
        '2 passed, 0 failed, 1 skipped',
      ],
      exitCode: undefined,
    });
  });

  it.each([
    [1, '1 passed, 0 failed, 0 skipped'],
    [0, '0 passed, 1 failed, 0 skipped'],
  ])('runs on simd, with LEVEL=%i', async (level, summary) => {
    const { lines } = await tepuiTest(join(folder, 'a.shader_test'), '--backend', 'simd', '-D', `LEVEL=${level}`);
    expect(lines.at(-1)).toBe(summary);
  });

  it('exits with 1 for a wrong colour or a missing file', async () => {
    const { lines, exitCode } = await tepuiTest(
      join(folder, 'a.shader_test'),
      join(folder, 'gone.frag'),
      '-D',
      'LEVEL=0',
    );
    expect([lines.at(-1), exitCode]).toEqual(['0 passed, 2 failed, 0 skipped', 1]);
  });

  it('refuses a folder without tests, and an option that makes no sense', async () => {
    await expect(tepuiTest(join(folder, 'empty'))).rejects.toThrow('holds no .shader_test');
    await expect(tepuiTest(folder, '--lower', 'everything')).rejects.toThrow("unknown capability 'everything'");
  });
});
