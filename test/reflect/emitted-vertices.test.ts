import { expect, it } from 'vitest';
import { compile } from '../../src/index.js';

it.each([
  ['', 0],
  ['EmitVertex(); EndPrimitive(); EmitVertex();', 2],
  ['for (int i = 0; i < gl_in.length(); i++) EmitVertex();', 3],
  ['for (int i = 0; i < 4; i++) for (int j = 0; j < i; j++) { if (j == 1) continue; EmitVertex(); }', 4],
  ['if (n > 0) emit(2); else { EmitVertex(); emit(1); }', 2],
  ['for (int i = 0; i < n; i++) gl_Position.x += 1.0; emit(3); emit(1);', 4],
  ['for (int i = 0; i < 3; i++) switch (i) { case 0: emit(2); case 1: EmitVertex(); break; default: break; }', 4],
  ['if (n > 0) EmitVertex();', undefined],
  ['emit(n);', undefined],
  ['EmitVertex(); if (n > 0) return; EmitVertex();', undefined],
  ['int k = 1; for (int i = 0; i < n; i++) k = 2; emit(k);', undefined],
  ['int k = 1; read(k); emit(k);', undefined],
  ['for (int i = 0; i < 3; i++) { if (i == n) break; EmitVertex(); }', undefined],
])('a geometry shader with { %s } emits %s vertices', (body, expected) => {
  const source = `#version 450
    layout(triangles) in; layout(points, max_vertices = 9) out;
    layout(binding = 0) uniform U { int n; };
    void emit(int count) { while (count-- > 0) EmitVertex(); }
    void read(inout int x) { x = n; }
    void main() { ${body} }`;
  for (const optimize of [true, false]) {
    expect(compile(source, { stage: 'geometry', target: 'spirv', optimize }).reflection.emittedVertices).toBe(expected);
  }
});
