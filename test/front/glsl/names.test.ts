import { expect, test } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';

const NAMES = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'valueOf'];

test.each(NAMES)('%s works as a uniform, a member, a block, a varying and a specialization constant', (name) => {
  const declarations = [
    `uniform float ${name};\n#define VALUE ${name}`,
    `uniform B { float ${name}; } b;\n#define VALUE b.${name}`,
    `uniform ${name} { float x; };\n#define VALUE x`,
    `uniform sampler2D ${name};\n#define VALUE texture(${name}, vec2(0)).x`,
    `in float ${name};\n#define VALUE ${name}`,
    `layout(constant_id = 0) const float ${name} = 1.0;\n#define VALUE ${name}`,
  ];
  for (const declaration of declarations) {
    const text = `#version 450\n${declaration}\nout vec4 color; void main() { color = vec4(VALUE); }`;
    for (const target of ['wgsl', 'spirv'] as const)
      expect(JSON.stringify(compile(text, { stage: 'fragment', target }).reflection)).toContain(`"${name}"`);
  }
});

test.each(NAMES)('%s works as a struct, a function, a local, a define, an include and a specialization', (name) => {
  const resultOf = (text: string, options = {}): unknown =>
    loadShader(`#version 450\n${text}\nvoid main() {}`, { stage: 'compute', engine: 'interpreter', ...options }).call(
      'f',
    );
  const byName = Object.fromEntries([[name, 7]]);
  expect(resultOf(`struct ${name} { int ${name}; }; int f() { return ${name}(7).${name}; }`)).toBe(7);
  expect(resultOf(`int ${name}(int ${name}) { return ${name}; } int f() { return ${name}(7); }`)).toBe(7);
  expect(resultOf(`int f() { return ${name}; }`, { defines: byName })).toBe(7);
  const include = (path: string) => (path === name ? '#pragma once\nint f() { return 7; }' : undefined);
  expect(resultOf(`#include "${name}"\n#include <${name}>`, { include })).toBe(7);
  const open = `layout(constant_id = 0) const int ${name} = 3; int f() { return ${name}; }`;
  expect([resultOf(open, { specialization: byName }), resultOf(open, { specialization: {} })]).toEqual([7, 3]);
});
