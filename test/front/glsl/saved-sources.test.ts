/** Sources as editors and other platforms save them. */
import { describe, expect, it } from 'vitest';
import { type CompileError, type CompileOptions, compile, type Diagnostic } from '../../../src/index.js';
import { GOOD, shader, tepui } from '../../cli/call.js';

const stage = 'fragment';

function errorsOf(source: string, options: CompileOptions = {}): Diagnostic[] {
  try {
    compile(source, { stage, ...options });
    return [];
  } catch (error) {
    return (error as CompileError).diagnostics;
  }
}

describe.each([
  ['little-endian', Buffer.from(`\ufeff${GOOD}`, 'utf16le')],
  ['big-endian', Buffer.from(`\ufeff${GOOD}`, 'utf16le').swap16()],
  ['unmarked', Buffer.from(GOOD, 'utf16le')],
])('%s UTF-16 is named', (_, bytes) => {
  it('in text and in an include that are given to the API', () => {
    const text = bytes.toString();
    expect(errorsOf(text)).toMatchObject([{ line: 1, message: expect.stringContaining('UTF-16') }]);
    expect(errorsOf(shader('', '#include "wide.h"'), { include: () => text })).toMatchObject([
      { file: 'wide.h', line: 1, message: expect.stringContaining('UTF-16') },
    ]);
  });

  it.each(['compile wide.glsl', 'check a.frag', 'render wide.glsl -o a.png'])('by tepui %s', async (line) => {
    const run = await tepui(line, { 'wide.glsl': bytes, 'a.frag': shader('', '#include "wide.glsl"') });
    expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/^wide.glsl:1:1: error: .*UTF-16/) });
  });
});

/** What the shaders below must give, which take `K` from an include. */
const WITH_K = compile(shader('color = vec4(K);', '#define K 0.5'), { stage }).code;

it.each(['\0', '\0\0\0', '\0\r\n'])('a source and an include may end in %j', (end) => {
  const source = shader('color = vec4(K);', '#include "k.h"');
  const { code } = compile(source + end, { stage, include: () => `#define K 0.5${end}` });
  expect(code).toBe(WITH_K);
});

it('a NUL does not hide the code after it', () => {
  expect(errorsOf(`${GOOD}\0float more;`)).toHaveLength(1);
});

it.each(['"lib\\new\\k.h"', '"lib\\\\new\\\\k.h"', '<lib\\new/k.h>'])('#include %s finds its file', async (path) => {
  const source = shader('color = vec4(K);', `#include ${path}`);
  const files: Record<string, string> = { 'a.frag': source, 'lib/new/k.h': '#define K 0.5' };
  expect(compile(source, { stage, include: (name) => files[name] }).code).toBe(WITH_K);
  expect((await tepui('compile a.frag -I .', files)).stdout).toBe(WITH_K);
});

describe('a shader with no #version', () => {
  const DIALECT = expect.stringContaining("dialect: 'opengl' (--dialect opengl)");
  const hints = (...given: Parameters<typeof errorsOf>) => errorsOf(...given).map(({ hint }) => hint);
  const DESKTOP = 'varying vec4 tint;\nvoid main() { gl_FragColor = tint; }';

  it('gets a hint at the dialect if it is desktop GLSL', () => {
    expect(hints(DESKTOP)).toEqual([DIALECT]);
    expect(hints(DESKTOP, { dialect: 'opengl' })).toEqual([]);
    expect(hints('void main() { gl_Position = ftransform(); }', { stage: 'vertex' })).toEqual([DIALECT]);
    expect(hints(DESKTOP.replace('= tint', '= tin'))[0]).toEqual(DIALECT);
  });

  it('keeps the hint at precision if it is known to be GLSL ES', () => {
    const precision = ["add 'precision highp float;'"];
    expect(hints(`#version 100\n${DESKTOP}`)).toEqual(precision);
    expect(hints(DESKTOP, { dialect: 'es' })).toEqual(precision);
    expect(hints(`precision highp int;\n${DESKTOP}`)).toEqual(precision);
  });

  it('gets no such hint for an error in either language', () => {
    expect(hints('void main() { gl_FragColor = missing; }')).toEqual([undefined]);
  });
});
