import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { CompileError, compile } from '../../src/index.js';
import { compileFile, includeResolver, loadShaderFile } from '../../src/node/index.js';
import { scratchFolder } from '../support/folders.js';

const FRAGMENT =
  '#include "noise/half.glsl"\n#include <tint.glsl>\nvoid main() { gl_FragColor = vec4(HALF, TINT, 0, 1); }';

const root = scratchFolder(
  {
    'node_modules/noise/half.glsl': '#include "./value.glsl"\n#define HALF VALUE',
    'node_modules/noise/value.glsl': '#define VALUE 0.5',
    'include/tint.glsl': '#define TINT 1',
    'src/Café.FRAG': `\uFEFF${FRAGMENT.replaceAll('\n', '\r\n')}`,
    'src/vertex.glsl': 'attribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }',
    'src/library.glsl': '#include "noise/half.glsl"\nfloat halve(float x) { return x * HALF; }',
    'src/broken.glsl': '#include "mistake.glsl"',
    'src/mistake.glsl': '\nfloat f() { return missing; }',
    'src/place.wesl': '@vertex fn place() -> @builtin(position) vec4f { return vec4f(super::wrong::f()); }',
    'src/wrong.wesl': '\n\nfn f() -> f32 { return true; }',
  },
  afterAll,
);
const at = (name: string): string => join(root, 'src', name);
const includePaths = [join(root, 'include')];

it('compiles a file as compile does with the resolver', () => {
  const include = includeResolver(includePaths);
  const { code } = compile(FRAGMENT, { stage: 'fragment', fileName: at('a.frag'), include });
  expect(code).toContain('0.5');
  expect(compileFile(pathToFileURL(at('Café.FRAG')), { includePaths }).code).toBe(code);
});

it("asks the caller's resolver first", () => {
  const include = (path: string) => (path === './value.glsl' ? '#define VALUE 0.25' : undefined);
  expect(loadShaderFile(at('library.glsl')).call('halve', 8)).toBe(4);
  expect(loadShaderFile(at('library.glsl'), { include }).call('halve', 8)).toBe(2);
});

it('loads the files of a program', async () => {
  const shader = loadShaderFile({ vertex: at('vertex.glsl'), fragment: at('Café.FRAG') }, { includePaths });
  const { data } = await shader.render({ width: 1, height: 1, attributes: { p: [-1, -1, 3, -1, -1, 3] } });
  expect([...data]).toEqual([128, 255, 0, 255]);
});

it('names the file and the line of an error', () => {
  expect(() => loadShaderFile(at('broken.glsl'))).toThrow(/mistake\.glsl:2:20: error/);
  expect(() => loadShaderFile(at('place.wesl'))).toThrow(/wrong\.wesl:3:/);
  expect(() => loadShaderFile({ vertex: at('place.wesl') })).toThrow(/wrong\.wesl:3:/);
  expect(() => compileFile(at('none.frag'))).toThrow(CompileError);
  expect(() => compileFile(FRAGMENT)).toThrow("expected a shader's path");
  expect(() => compileFile(at('vertex.glsl'), { includePath: [] } as never)).toThrow("did you mean 'includePaths'?");
});
