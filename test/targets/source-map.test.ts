import { originalPositionFor, sourceContentFor, TraceMap } from '@jridgewell/trace-mapping';
import { describe, expect, it } from 'vitest';
import { compile, compileProgram, type SourceMap } from '../../src/index.js';

const FILES: Record<string, string> = {
  'wave.glsl': '// été\r\nfloat wave(float x) {\r\n  return sin(x);\r\n}',
  'fog.glsl': '#include "wave.glsl"\nuniform float density;\nfloat fog(float z) { return exp(-density * z); }\n',
};
const include = (path: string): string => FILES[path];

const MAIN = `\uFEFF#version 300 es
precision highp float;
#include "fog.glsl"
in vec2 uv;
out vec4 color;
void main() {
  float height = wave(uv.x) * fog(uv.y);
  for (int i = 0; i < int(uv.x); i++) {
    if (height > 9.0) discard;
    height = sqrt(height);
  }
  color = vec4(fract(height));
}
`;

/** Where the last `text` in the output comes from, and the line that the map has there. */
function origin({ code, map }: { code: string; map?: SourceMap }, text: string): string {
  expect(code).toContain(text);
  const before = code.slice(0, code.lastIndexOf(text)).split('\n');
  const trace = new TraceMap(JSON.stringify(map));
  const { source, line } = originalPositionFor(trace, {
    line: before.length,
    column: (before.at(-1) as string).length,
  });
  if (source === null) return 'nowhere';
  return `${source}:${line} ${sourceContentFor(trace, source)?.split(/\r?\n/)[line - 1].trim()}`;
}

describe.each([
  ['wgsl', false],
  ['wgsl', true],
  ['glsl-es', false],
  ['glsl-es', true],
] as const)('%s, with minify: %s', (target, minify) => {
  const options = { target, minify, stage: 'fragment', fileName: 'main.frag', include } as const;
  const mapped = (source: string) => compile(source, { ...options, sourceMap: true });
  const body = (lines: string) =>
    mapped(`#version 300 es\nprecision highp float; in vec2 uv; out vec4 color; void main() {\n${lines}\n}`);

  it.each([true, false])('leads to the line of each operation, with optimize: %s', (optimize) => {
    const result = compile(MAIN, { ...options, optimize, sourceMap: true });
    expect(origin(result, 'sin(')).toBe('wave.glsl:3 return sin(x);');
    expect(origin(result, 'exp(')).toMatch(/^fog.glsl:3 float fog/);
    expect(origin(result, 'discard')).toMatch(/^main.frag:9 if/);
    expect(origin(result, minify ? 'for(' : 'for (')).toMatch(/^main.frag:8 for/);
    expect(origin(result, 'sqrt(')).toBe('main.frag:10 height = sqrt(height);');
    expect(origin(result, 'fract(')).toBe('main.frag:12 color = vec4(fract(height));');
    expect(result.code).toBe(compile(MAIN, { ...options, optimize }).code);
  });

  it('says what a short name stands for', () => {
    const { names } = mapped(MAIN).map as SourceMap;
    expect(names).toEqual(minify ? expect.arrayContaining(['height', 'i']) : []);
  });

  it('holds each file exactly but for a byte order mark, as plain JSON', () => {
    const { map } = mapped(MAIN) as { map: SourceMap };
    expect(JSON.parse(JSON.stringify(map))).toStrictEqual(map);
    expect(Object.fromEntries(map.sources.map((name, i) => [name, map.sourcesContent[i]]))).toEqual({
      ...FILES,
      'main.frag': MAIN.slice(1),
    });
    expect(compile(MAIN, options)).not.toHaveProperty('map');
  });

  it('follows #line, and puts the text where that says', () => {
    const result = body('#line 40 "graph.json"\ncolor.x = sin(uv.x);\n#line 7 2\ncolor.y = cos(uv.y);');
    expect(origin(result, 'sin(')).toBe('graph.json:40 color.x = sin(uv.x);');
    expect(origin(result, 'cos(')).toBe('2:7 color.y = cos(uv.y);');
  });

  it('leaves out a line whose number a later one takes, and the text of a file with a vast gap', () => {
    const result = body(
      'color.x = sin(uv.x);\n#line 3\ncolor.y = cos(uv.y);\n#line 2000000000 "far"\ncolor.z = tan(uv.y);',
    );
    expect(origin(result, 'sin(')).toBe('nowhere');
    expect(origin(result, 'cos(')).toBe('main.frag:3 color.y = cos(uv.y);');
    expect(origin(result, 'tan(')).toBe('far:2000000000 undefined');
  });

  it('maps each stage of a program', () => {
    const vertex = '#version 300 es\nin vec2 at; out vec2 uv;\nvoid main() {\nuv = cos(at);\ngl_Position = at.xyxy; }';
    const program = compileProgram({ vertex, fragment: MAIN }, { target, minify, include, sourceMap: true });
    expect(program.vertex.map?.sources).toEqual(['vertex']);
    expect(origin(program.vertex, 'cos(')).toBe('vertex:4 uv = cos(at);');
    expect(origin(program.fragment, 'sin(')).toBe('wave.glsl:3 return sin(x);');
  });

  it('maps SPIR-V by its debug information, and otherwise to nothing', () => {
    const spirv = (debug: boolean) => compile(MAIN, { ...options, target: 'spirv', debug }).code;
    const translate = (debug: boolean) => compile(spirv(debug), { target, minify, sourceMap: true });
    expect(origin(translate(true), 'sin(')).toMatch(/^wave.glsl:3/);
    expect(translate(false).map?.sources).toEqual([]);
  });
});
