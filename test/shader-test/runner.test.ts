import { describe, expect, it } from 'vitest';
import type { Backend } from '../../src/shader-test/backend.js';
import { interpreterBackend } from '../../src/shader-test/interpreter-backend.js';
import { runTest, type TestResult } from '../../src/shader-test/run.js';

const run = (name: string, text: string, backend = interpreterBackend()): Promise<TestResult> =>
  runTest({ name, text, stage: name.endsWith('.vert') ? 'vertex' : undefined }, backend, {});

/** The script starts on line 8. */
function script(
  commands: string,
  fragment = 'uniform vec4 c; void main() { gl_FragColor = c; }',
  require = '',
): string {
  return `[require]\nGLSL >= 1.30\n${require}\n[vertex shader passthrough]\n[fragment shader]\n${fragment}\n[test]\n${commands}`;
}

const GREEN = 'uniform vec4 c 0 1 0 1\ndraw rect -1 -1 2 2\n';
const PASS = { status: 'pass', message: '' };
const broken: Backend = { ...interpreterBackend(), link: () => Promise.reject(new TypeError('oops')) };

describe('a .shader_test', () => {
  it('passes when the colour is right, with any line ends', async () => {
    const text = script(`${GREEN}probe all rgba 0 1 0 1; # green`);
    expect(await run('a.shader_test', text)).toEqual(PASS);
    expect(await run('a.shader_test', `\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(PASS);
  });

  it('fails when the expected colour is wrong, and shows the probe and both colours', async () => {
    expect(await run('a.shader_test', script(`${GREEN}probe rgb 3 4 1 0 0`))).toEqual({
      status: 'fail',
      message:
        'line 10: probe rgb 3 4 1 0 0\nat pixel (3, 4)\n  expected: 1.000 0.000 0.000\n  actual:   0.000 1.000 0.000',
    });
  });

  it.each([
    'probe all rgba 0 1 0 1',
    'probe rect rgba (200, 200, 50, 50) (0, 1, 0, 1)',
    'relative probe rgb (1, 1) (0, 1, 0)',
  ])('finds one wrong pixel with %s', async (probe) => {
    const { message } = await run(
      'a.shader_test',
      script(`${GREEN}uniform vec4 c 0 0.98 0 1\ndraw rect ortho 249 249 1 1\n${probe}`),
    );
    expect(message).toContain('at pixel (249, 249)');
  });

  it.each([
    ['prob all rgba 0 1 0 1', 'fail', "line 8: unknown command 'prob all rgba 0 1 0 1'"],
    ['probe all rgba 0 1 0', 'fail', 'unknown command'],
    ['link error\nfrobnicate', 'fail', 'unknown command'],
    ['probe rgb 250 0 0 0 0', 'fail', 'leaves the window'],
    ['uniform vec4 d 0 0 0 0', 'fail', "no shader declares the uniform 'd'"],
    ['uniform vec4 c 0 0 zero 0', 'fail', "'zero' is not a number"],
    ['draw instanced rect -1 -1 -1 2 2', 'fail', 'counts must be whole numbers'],
    ['draw arrays GL_TRIANGLES 0 1.5', 'fail', 'counts must be whole numbers'],
    ['link error', 'fail', 'linking must fail'],
    ['xfb buffer object 0 16', 'skip', "needs the command 'xfb buffer object 0 16'"],
    ['draw arrays GL_LINES 0 2', 'skip', 'needs the primitive GL_LINES'],
  ])('does not pass with %j', async (commands, status, message) => {
    expect(await run('a.shader_test', script(commands))).toEqual({ status, message: expect.stringContaining(message) });
  });

  it.each(['[Test]', '  [test]'])('runs the commands under %j', async (heading) => {
    const text = script('probe all rgba 1 1 1 1').replace('[test]', heading);
    expect((await run('a.shader_test', text)).message).toContain('expected: 1.000');
  });

  it('skips for a requirement that is not met', async () => {
    const result = await run('a.shader_test', script('', undefined, 'GL_NV_nothing'));
    expect(result).toEqual({ status: 'skip', message: 'needs the extension GL_NV_nothing' });
  });

  it('gives a compile error the line in the file, even where a link error is expected', async () => {
    const { status, message } = await run('a.shader_test', script('link error', 'void main() { nothing; }'));
    expect([status, message]).toEqual(['fail', expect.stringMatching(/^a\.shader_test:6:15: error/)]);
  });

  it('takes a link error, but no internal error, for the one that is expected', async () => {
    const text = script('link error', 'void missing(); void main() { missing(); }');
    expect(await run('a.shader_test', text)).toEqual(PASS);
    expect((await run('a.shader_test', text, broken)).message).toContain('internal error: TypeError: oops');
  });

  it('supplies the fixed-function vertex stage, its matrices and textures', async () => {
    const text = `[fragment shader]
uniform sampler2D map; void main() { gl_FragColor = texture2D(map, gl_TexCoord[0].xy); }
[test]
ortho
uniform int map 2
texture rgbw 2 (8, 8)
(draw rect tex 0 0 100 100 0 0 1 1)
probe rgb 75 25 0 1 0
probe rgb 25 75 0 0 1
probe rgba 100 25 0 0 0 0`;
    expect(await run('a.shader_test', text)).toEqual(PASS);
  });

  it('feeds vertex data, a matrix column by column', async () => {
    const rows = ['-1 -1', '1 -1', '1 1', '-1 1'].map((corner) => `${corner} 0 1 0x3f000000 1`);
    const text = `[vertex shader]
#version 130
in vec4 corner; in mat2 m; void main() { gl_Position = corner; gl_FrontColor = vec4(m); }
[vertex data]
corner/float/2 m/float/mat2/0 m/float/mat2/1
${rows.join('\n')}
[test]
draw arrays GL_QUADS 0 4
probe all rgba 0 1 0.5 1`;
    expect(await run('a.shader_test', text)).toEqual(PASS);
  });

  it('dispatches, and probes buffers and counters', async () => {
    const text = (total: number): string => `[require]
GLSL >= 4.30
[compute shader]
layout(local_size_x = 4) in; layout(binding = 1) uniform atomic_uint hits; layout(binding = 1) buffer B { int step_; int total; };
void main() { atomicCounterIncrement(hits); atomicAdd(total, step_); }
[test]
atomic counter buffer 1 1
ssbo 1 8
ssbo 1 subdata int 0 -3
compute 2 1 1
probe atomic counter buffer 1 0 == 8
probe ssbo int 1 4 == ${total}`;
    expect(await run('a.shader_test', text(-24))).toEqual(PASS);
    expect((await run('a.shader_test', text(0))).message).toContain('expected: == 0\n  actual:   -24');
  });
});

describe('a compile test', () => {
  const config = (result: string, body: string, more = ''): string =>
    `// [config]\n// expect_result: ${result}\n// glsl_version: 1.10\n// ${more}\n// [end config]\n${body}`;

  it.each([
    ['pass', 'void f() {}', '', 'pass'],
    ['fail', 'void f() {}', '', 'fail'],
    ['fail', 'float x = 1;', '', 'pass'],
    ['pass', 'float x = 1;', '', 'fail'],
    ['fail', 'void f() {}', 'check_link: true', 'pass'],
    ['fail', 'float x = 1;', 'require_extensions: GL_NV_nothing', 'skip'],
    ['fail', 'float x = 1;', 'check_lnk: true', 'fail'],
    ['maybe', 'void f() {}', '', 'fail'],
  ])('that expects %s of %j with %j is a %s', async (result, body, more, status) => {
    expect((await run('a.vert', config(result, body, more))).status).toBe(status);
  });

  it('does not take an internal error for a refusal', async () => {
    expect((await run('a.vert', config('fail', 'void main() {}', 'check_link: true'), broken)).status).toBe('fail');
  });
});
