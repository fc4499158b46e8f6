import { describe, expect, it } from 'vitest';
import { type CompileOptions, check, compile, compileProgram } from '../../src/index.js';
import { readModule } from '../../src/library/index.js';

type Options = CompileOptions<'wgsl' | 'glsl-es'>;

const shader = (top: string, body: string): string =>
  `#version 300 es\nprecision highp float;\n${top}\nin vec4 v;\nout vec4 color;\nvoid main() {\n${body}\n}\n`;

/** Compiles a shader, and checks that the output is valid. */
function compiled(source: string, options: Options = {}): string {
  const { code } = compile(source, { stage: source.startsWith('#') ? 'fragment' : undefined, ...options });
  expect(check(code, options.target === 'glsl-es' ? { stage: 'fragment' } : { language: 'wgsl' })).toEqual([]);
  return code;
}

describe('named constants', () => {
  it.each([
    ['const float PI = 3.14159265;', 'v * PI', 'const PI: f32 = 3.1415927;', 'v * PI'],
    ['#define PI 3.14159265', 'v * (2.0 * PI)', 'const PI: f32 = 3.1415927;', 'v * (2.0 * PI)'],
    ['#define A 3.0\n#define B (A / 2.0)', 'v + B', 'const B: f32 = A / 2.0;', 'v + B'],
    ['#define LOW -0.5', 'max(v, LOW)', 'const LOW: f32 = -0.5;', 'max(v, vec4f(LOW))'],
    ['#define TINT vec2(1.0, 0.5)', 'v * TINT.xyyx', 'const TINT = vec2f(1.0, 0.5);', 'v * TINT.xyyx'],
    ['const int N = 3;', 'v * float(N / 2 + 4)', 'const N: i32 = 3;', 'v * f32(N / 2 + 4)'],
    ['const mat2 M = mat2(1, 2, 3, 4);', '(M * v.xy).xyxy', 'const M = mat2x2f(', 'M * v.xy'],
    ['const float HALF = 0.5;', 'sin(v * HALF) + 0.5', 'const HALF: f32 = 0.5;', 'sin(v * HALF) + 0.5'],
  ])('keeps %s', (top, colour, declaration, use) => {
    for (const optimize of [true, false]) {
      const code = compiled(shader(top, `color = ${colour};`), { optimize });
      expect(code).toContain(declaration);
      expect(code).toContain(use);
      expect(compiled(shader(top, `color = ${colour};`), { optimize, target: 'glsl-es' })).toContain('const ');
    }
    expect(compiled(shader(top, `color = ${colour};`), { minify: true })).not.toContain('const');
  });

  it('tells apart names of one value', () => {
    const code = compiled(shader('const float A = 3.0, B = 3.0;', 'color = v * A;\ncolor.x += B;\ncolor.y -= 3.0;'), {
      optimize: false,
    });
    expect(code).toMatch(/v \* A;\n.*\bB;\n.* 3\.0;/);
  });

  it('declares in a function what is defined there, or by what is', () => {
    const code = compiled(shader('#define TWICE (2.0 * K)', 'const float K = 3.0;\ncolor = v * TWICE;'));
    expect(code).toContain('  const K: f32 = 3.0;\n  const TWICE: f32 = 2.0 * K;');
  });

  it('writes the number where the target would compute another, or refuse', () => {
    const near = compiled('const A = 0.99999999; fn f(x: f32) -> f32 { return x * (1 - A); }');
    expect(near).toContain('x * 1e-8');
    expect(compiled(shader('const int BIG = 65537;', 'color = vec4(int(v.x) * (BIG * BIG));'))).toContain('131073');
  });

  it("gives WGSL's abstract constants a type", () => {
    const code = compiled('const N = 64; fn f(i: u32, x: f32) -> f32 { return f32(i + N) + x * N; }');
    expect(code).toContain('const N: u32 = 64u;');
    expect(code).toContain('f32(i + N) + x * f32(N)');
  });

  it('leaves a mediump operation its literal, which has no precision', () => {
    const source = shader('#define K 3.0', 'color = v * K;').replace('highp', 'mediump');
    expect(compiled(source, { target: 'glsl-es' })).toContain('v * 3.0');
  });
});

describe('licences', () => {
  const source = shader('/*\n * Copyright 2020 Zoë\n * MIT\n */\n\nuniform float k; // Gain.', 'color = v * k;');

  it.each<Options>([{}, { minify: true }, { optimize: false }, { target: 'glsl-es', minify: true }])(
    'survive %o',
    (options) => {
      const code = compiled(source, options);
      expect(code.split('// Copyright 2020 Zoë\n// MIT\n')).toHaveLength(2);
      expect(code.includes('Gain')).toBe(options.optimize === false);
      expect(compiled(source.replaceAll('\n', '\r\n'), options)).toBe(code);
      expect(compiled(source, { ...options, comments: 'none' })).not.toContain('//');
    },
  );

  it('leave the other fields of a list with the code', () => {
    const top = '/*\ncontributors: A\nuse: half(x)\nlicense:\n  - MIT\n*/\nvec4 halve(vec4 x) { return x * 0.5; }';
    const listed = shader(top, 'color = halve(v);');
    expect(compiled(listed, { minify: true })).toMatch(/^\/\/ contributors: A\n\/\/ license:\n\/\/ {3}- MIT\n@/);
    expect(compiled(listed, { optimize: false })).toContain('// use: half(x)\nfn halve(');
  });

  it('survive the IR, and another compilation', () => {
    const { code } = compile(readModule(source, { stage: 'fragment' }), { minify: true });
    expect(compiled(code, { minify: true })).toContain('// Copyright 2020 Zoë\n// MIT\n');
  });

  it('come from included files once, with all their paragraphs, and stay with their stage', () => {
    const include = (): string => '// Copyright A\n\n// 1. Be kind.\n\n// No warranty.\n';
    const fragment = shader('#include "a"\n#include "b"', 'color = v;');
    const vertex = '#version 300 es\n/*! B */\nout vec4 v; void main() { gl_Position = v = vec4(1); }';
    const program = compileProgram({ vertex, fragment }, { include, minify: true });
    expect(program.fragment.code.match(/\/\/.*/g)).toEqual([
      '// Copyright A',
      '//',
      '// 1. Be kind.',
      '//',
      '// No warranty.',
    ]);
    expect(program.vertex.code.match(/\/\/.*/g)).toEqual(['//! B']);
  });

  it.each(['wgsl', 'glsl-es'] as const)('stay text in %s', (target) => {
    const tricky = shader('// Copyright\u2028x\vy\n/* Licence /* z \\ \n w \\*/', 'color = v;');
    expect(compiled(tricky, { target, minify: true })).toMatch(/\/\/x\n\/\/y\n[\s\S]*\/\/ w \\\.\n/);
  });
});

describe('comments at -O0', () => {
  it('stay with what they describe', () => {
    const top = `// A heading.

// How far.
#define FAR 9.0
uniform float gain; // From 0 to 1.
struct Hit {
  // In metres.
  float depth;
};
// Never called.
void unused() { /* Nor this. */ }
/** Finds a hit. */
Hit trace(float x) {
  // Start near.
  float depth = x * gain; // Scaled.

#ifdef SLOW
  // Not compiled.
  depth *= 2.0;
#endif
  if (depth > FAR) { // Too far.
    depth = 0.0;
  } else if (depth < 1.0) {
    // Too near.
    depth = 1.0;
    // That is all.
  }
  return Hit(depth);
}`;
    const source = shader(top, 'color = vec4(trace(v.x).depth);');
    expect(compiled(source, { optimize: false })).toMatchInlineSnapshot(`
      "// A heading.

      // How far.
      const FAR: f32 = 9.0;

      struct Hit {
        // In metres.
        depth: f32,
      }

      struct Uniforms {
        gain: f32, // From 0 to 1.
      }

      var<private> color: vec4f;
      @group(0) @binding(0) var<uniform> uniforms: Uniforms;

      // Finds a hit.
      fn trace(x: f32) -> Hit {
        // Start near.
        var depth = x * uniforms.gain; // Scaled.

        // Too far.
        if depth > FAR {
          depth = 0.0;
        } else if depth < 1.0 {
          // Too near.
          depth = 1.0;
          // That is all.
        }
        return Hit(depth);
      }

      @fragment
      fn main(@location(5) v: vec4f) -> @location(0) vec4f {
        color = vec4f(trace(v.x).depth);
        return color;
      }
      "
    `);
    expect(compiled(source, { optimize: false, target: 'glsl-es' }).match(/\/\/.*/g)).toHaveLength(10);
  });

  it('are read as WGSL has them', () => {
    const source = `struct S {
  a: array<f32, 2>, // First.
  b: f32, // Second.
}
/* Outer /* inner */ end. */
fn f(s: S) -> f32 {
  return s.b; // Result.
}`;
    expect(compiled(source, { optimize: false })).toMatchInlineSnapshot(`
      "struct S {
        a: array<f32, 2>, // First.
        b: f32, // Second.
      }

      // Outer /* inner */ end.
      fn f(s: S) -> f32 {
        return s.b; // Result.
      }
      "
    `);
  });
});

it('keeps a large function that is called once, unless the output is minified', () => {
  const steps = Array.from({ length: 20 }, (_, i) => `x = sin(x + ${i + 1}.0);`).join('\n');
  const source = shader(`vec4 large(vec4 x) { ${steps} return x; }`, 'color = large(v);');
  expect(compiled(source)).toContain('fn large(');
  for (const options of [{ minify: true }, { inline: 'all' }] as const)
    expect(compiled(source, options).match(/fn /g)).toHaveLength(1);
});
