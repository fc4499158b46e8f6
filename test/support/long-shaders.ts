/** Fragment shaders that are long or deep in one way each, for the limits of WGSL and of WebGL. */
import { repeat } from './repeat.js';

/** Line 3 is the first of `body`. */
function shader(body: string, functions = ''): string {
  return `#version 300 es
precision highp float; uniform vec4 u[8]; uniform ivec4 t[8]; uniform int k; in float p; out vec4 c; ${functions} void main() { float x = p;
${body}
c = vec4(x); }`;
}

const test = (i: number): string => `tan(x) > ${i}.0`;

/** However large `n` is, these compile. */
export const LONG: Record<string, (n: number) => string> = {
  'a sum': (n) => shader(`x = x${repeat(n, (i) => ` + u[${i % 8}].x * ${i}.5`)};`),
  statements: (n) => shader(repeat(n, (i) => `x = x * u[${i % 8}].x + ${i}.5;\n`)),
  'a chain of &&': (n) => shader(`if (k > 0${repeat(n, (i) => ` && tan(u[k].x * ${i}.5) > 0.0`)}) x = cos(x);`),
  'a chain of ?:': (n) => shader(`x = ${repeat(n, (i) => `k == ${i} ? sin(x * ${i}.5) : `)} 1.0;`),
  'a chain of indices': (n) =>
    shader(
      `int i = k; ${repeat(n, (j) => `int i${j} = t[i${j ? j - 1 : ''}][i${j ? j - 1 : ''}];`)} x += float(i${n - 1});`,
    ),
  'else if': (n) => shader(`${repeat(n, (i) => `if (k == ${i}) x = sin(x * ${i}.5); else `)} x = 1.0;`),
  'cases that fall through': (n) => shader(`switch (k) { ${repeat(n, (i) => `case ${i}: x = sin(x * ${i}.5);`)} }`),
  'early returns in a chain of calls': (n) => {
    const count = Math.ceil(n / 10);
    const returns = (f: number): string => repeat(10, (i) => `x = tan(x); if (x > ${10 * f + i}.0) return x * p;`);
    const define = (f: number): string =>
      `float f${f}(float x) { ${returns(f)} return ${f ? `f${f - 1}(x)` : 'x'} + p; }`;
    return shader(`x = f${count - 1}(x);`, repeat(count, define));
  },
};

/** Level `i` is on line 3 + `i`, and the innermost holds as deep an expression as the printers make. */
function nest(open: (i: number) => string, close: string): (n: number) => string {
  const innermost = `x = ${repeat(60, () => 'tan(u[k] * ')} x ${repeat(60, () => ').x')};`;
  return (n) =>
    shader(`${repeat(n, (i) => `${open(i)} x = tan(x);\n`)} ${innermost} ${repeat(n, () => `x *= p; ${close}`)}`);
}

/** These compile up to some `n`. */
export const DEEP: Record<string, (n: number) => string> = {
  ifs: nest((i) => `if (${test(i)}) {`, '}'),
  loops: nest((i) => `for (int i = 0; ${test(i)}; i++) {`, '}'),
  'loops that continue': nest((i) => `do { if (${test(i)}) continue;`, '} while ((x = tan(x)) > p);'),
  switches: nest((i) => `switch (int(x)) { case ${i}:`, '}'),
  parameters: (n) => {
    const call = (scale: string): string => `f(${repeat(n, (i) => `${i ? ',' : ''} ${scale} * ${i}.5`)})`;
    const head = `float f(${repeat(n, (i) => `${i ? ',' : ''} float a${i}`)})`;
    return shader(`x = ${call('x')} + ${call('u[0].x')};`, `${head} { return p${repeat(n, (i) => ` * sin(a${i})`)}; }`);
  },
};

/** The code for the largest `n` that `compile` does not refuse, and what it says of the next. */
export function largestAccepted(
  make: (n: number) => string,
  compile: (source: string) => string,
): { n: number; code: string; refusal: string } {
  const found = { n: 0, code: '', refusal: '' };
  for (let step = 256; step >= 1; step /= 2) {
    try {
      found.code = compile(make(found.n + step));
      found.n += step;
    } catch (error) {
      found.refusal = (error as Error).message;
    }
  }
  return found;
}
