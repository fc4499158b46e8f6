/** Shaders that grow in one way each. None of their code is dead or constant, so every pass has all of it to do. */
const times = (count: number, piece: (i: number) => string, between = '\n'): string =>
  Array.from({ length: count }, (_, i) => piece(i)).join(between);

const shader = (body: string, declarations = ''): string => `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };
${declarations}
void main() {
  uint id = gl_GlobalInvocationID.x;
  float x = data[id];
${body}
  data[id] = x;
}`;

export interface Shape {
  /** How many units a large but usual shader has. */
  usual: number;
  source(units: number): string;
}

export const SHAPES: Record<string, Shape> = {
  statements: { usual: 300, source: (n) => shader(times(n, (i) => `x = sin(x) * ${i}.5 + data[id + ${i}u];`)) },
  functions: {
    usual: 30,
    source: (n) =>
      shader(
        times(n, (i) => `x += f${i}(x, data[${i}]);`),
        times(
          n,
          (i) =>
            `float f${i}(float a, float b) { if (a > b) return ${i ? `f${i >> 1}(b, a)` : 'b'}; return a * ${i}.5; }`,
        ),
      ),
  },
  variables: {
    usual: 100,
    source: (n) =>
      shader(`${times(n, (i) => `float v${i} = data[${i}];`)}
        for (uint i = 0u; i < id; i++) { ${times(n, (i) => `v${i} = v${i} * x + v${(i + 1) % n};`)} }
        ${times(n, (i) => `x += v${i};`)}`),
  },
  uniforms: {
    usual: 30,
    source: (n) =>
      shader(
        times(n, (i) => `x = x * u${i}.x + u${i}.y;`),
        times(n, (i) => `uniform vec2 u${i};`),
      ),
  },
  branches: {
    usual: 50,
    source: (n) => shader(times(n, (i) => `if (x > data[${i}]) { data[id + ${i}u] = x; x *= 0.5; } else x += ${i}.5;`)),
  },
  loops: {
    usual: 10,
    source: (n) => shader(times(n, (i) => `for (uint i = 0u; i < id; i++) { x += data[i]; if (x > ${i}.5) break; }`)),
  },
  cases: {
    usual: 10,
    source: (n) => shader(`switch (id) { ${times(n, (i) => `case ${i}u: x = sin(x + data[${i}]); break;`)} }`),
  },
  nesting: {
    usual: 1,
    source: (n) => {
      const open = (i: number): string => (i % 2 ? `for (; x < data[${i}]; x += 1.0)` : `if (x > data[${i}])`);
      const level = (i: number): string => `${open(i)} { ${times(8, (j) => `x = sin(x) + data[id + ${8 * i + j}u];`)}`;
      return shader(times(n, level) + '}'.repeat(n));
    },
  },
  macros: {
    usual: 100,
    source: (n) =>
      shader(
        times(n, (i) => `#if defined(M${i})\nx = M${i}(x);\n#endif`),
        `#define TWICE(a) ((a) * (a))\n${times(n, (i) => `#define M${i}(a) (TWICE(a) + ${i}.5)`)}`,
      ),
  },
};
