import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BAD, folderWith, GOOD, shader, tepui } from './call.js';

describe('tepui compile', () => {
  it('prints WGSL', async () => {
    expect(await tepui('compile a.frag', { 'a.frag': GOOD })).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('return vec4f(0.5);'),
    });
  });

  it("takes the target from the output's name", async () => {
    expect((await tepui('compile a.frag -o a.ir', { 'a.frag': GOOD })).read('a.ir')).toMatch(/^stage fragment/);
  });

  it('reads a file as Windows saves it', async () => {
    const saved = `\uFEFF${GOOD.replace('void', '// Größe\nvoid').replaceAll('\n', '\r\n').trimEnd()}`;
    expect((await tepui('compile A.FRAG', { 'A.FRAG': saved })).stdout).toBe(
      (await tepui('compile a.frag', { 'a.frag': GOOD })).stdout,
    );
  });

  it('takes macros, specializations and folders of includes', async () => {
    const files = {
      'src/a.glsl': shader(
        'color = vec4(NEAR, FAR, GIVEN, K);',
        '#include "near.h"\n#include <far.h>\nlayout(constant_id = 2) const int K = 0;',
      ),
      'src/near.h': '#define NEAR 1',
      'lib/far.h': '#define FAR 2',
    };
    expect((await tepui('compile src/a.glsl --stage fragment -I lib -DGIVEN=3 --spec 2=4', files)).stdout).toContain(
      'vec4f(1.0, 2.0, 3.0, 4.0)',
    );
  });

  it('leaves functions alone with -O0', async () => {
    const files = { 'a.frag': shader('color = red();', 'vec4 red() { return vec4(1, 0, 0, 1); }') };
    expect((await tepui('compile a.frag -O0', files)).stdout).toContain('fn red()');
    expect((await tepui('compile a.frag', files)).stdout).not.toContain('fn red()');
  });

  it('shows an error with its line, and keeps the old output', async () => {
    const run = await tepui('compile a.frag -o a.wgsl', { 'a.frag': BAD, 'a.wgsl': 'old' });
    expect(run.status).toBe(1);
    expect(run.stderr).toMatch(/^a\.frag:5:11: error: .*'missing'.*\n {2}color = missing;\n {10}\^/);
    expect(run.read('a.wgsl')).toBe('old');
    expect(run.names).toEqual(['a.frag', 'a.wgsl']);
  });

  it.each([
    ['compile absent.frag', 1, 'absent.frag: error: cannot read it: no such file or directory'],
    ['compile a.frag -o nowhere/a.wgsl', 1, 'cannot write it'],
    ['compile a.glsl', 2, 'pass --stage'],
    ['compile a.frag -o a.txt', 2, 'pass --target'],
    ['compile a.frag -o a.frag --target wgsl', 2, 'would overwrite'],
    ['compile a.frag --target hlsl', 2, "unknown target 'hlsl': use wgsl, glsl-es"],
    ['compile a.frag --lower teleport', 2, "unknown capability 'teleport'"],
    ['compile a.frag --capability float64', 2, 'cannot be turned on'],
    ['compile a.frag --target spirv --lower untypedMemory', 2, "unknown capability 'untypedMemory'"],
    ['compile a.frag --spec 3', 2, 'ID=VALUE'],
    ['frobnicate', 2, 'unknown command'],
  ])('%s fails with %i and no stack trace', async (args, status, message) => {
    const run = await tepui(args, { 'a.frag': GOOD, 'a.glsl': GOOD });
    expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
    expect(run.stderr).not.toMatch(/^\s+at /m);
  });
});

describe('tepui check', () => {
  it('reports every faulty file', async () => {
    const run = await tepui('check a.frag b.frag c.frag', { 'a.frag': BAD, 'b.frag': GOOD, 'c.frag': BAD });
    expect(run).toMatchObject({ status: 1, stdout: '' });
    expect(run.stderr.match(/^\w\.frag/gm)).toEqual(['a.frag', 'c.frag']);
  });

  it('minds a target only when given one', async () => {
    const files = {
      'a.geom':
        '#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }',
    };
    expect(await tepui('check a.geom', files)).toMatchObject({ status: 0, stderr: '' });
    expect(await tepui('check a.geom --target wgsl', files)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('geometry'),
    });
  });
});

describe('SPIR-V and targets', () => {
  const views = `#version 450
#extension GL_EXT_multiview : require
layout(push_constant) uniform Push { vec4 offsets[2]; };
void main() { gl_Position = offsets[gl_ViewIndex]; }`;

  it('reads SPIR-V, which says its own stage', async () => {
    const file = join(folderWith({}), 'module.bin');
    writeFileSync(
      file,
      (await tepui('compile a.frag -o a.spv', { 'a.frag': '#version 450\nvoid main() {}' })).bytes('a.spv'),
    );
    expect((await tepui(`compile ${file}`)).stdout).toContain('@fragment');
    expect(await tepui(`check ${file}`)).toMatchObject({ status: 0, stderr: '' });
    expect(await tepui('check a.spv', { 'a.spv': 'text' })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^a.spv: error: .* magic number .*at word 0/),
    });
  });

  it('writes a .spv file for the Vulkan that is asked for', async () => {
    const written = (await tepui('compile a.vert -o a.spv --vulkan 1.2 -g', { 'a.vert': views })).bytes('a.spv');
    expect([written.readUint32LE(0), written.readUint32LE(4)]).toEqual([0x07230203, 0x10500]);
    expect(written.includes('offsets')).toBe(true);
  });

  it('lists the capabilities and extensions of a target', async () => {
    const { stdout } = await tepui('info --target spirv --vulkan 1.0 --capability multiview=false');
    expect(stdout).toMatch(/float64 +yes/);
    expect(stdout).toMatch(/subgroups +no/);
    expect(stdout).toContain('SPV_KHR_16bit_storage');
    expect(stdout).not.toContain('SPV_KHR_multiview');
  });

  it('says how each target meets what a shader needs', async () => {
    const { status, stdout } = await tepui('info a.vert', { 'a.vert': views });
    expect(status).toBe(0);
    expect(stdout).toMatch(/needs +wgsl +glsl-es +spirv +cpu/);
    expect(stdout).toMatch(/pushConstants +lowered +lowered +native +lowered/);
    expect(stdout).toMatch(/multiview +no +native +native +native .*line 4/);
  });
});
