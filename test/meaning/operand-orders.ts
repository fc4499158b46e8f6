/** Expressions in which one operand changes another, each with what it gives on Mesa and in Chromium, and by glslang. */
export const OPERAND_ORDERS: readonly (readonly [expression: string, inOpenGl: number, inVulkan: number])[] = [
  ['d * (d = 3.)', 9, 6],
  ['d + (d += 5.)', 14, 9],
  ['d * d++', 6, 4],
  ['d++ * d', 6, 6],
  ['(d = 3.) * (d = 4.)', 12, 12],
  ['d + 6. * (d = 3.)', 21, 20],
  ['abs(d) * (d = 3.)', 6, 6],
  ['(g, v).x * (v.x = 3.)', 9, 6],
  ['d == (d = 3.)', 1, 0],
  ['(v.yx * (v = vec2(3.))).y', 9, 6],
  ['a[i] * (a[1] = 5.)', 25, 15],
  ['a[i++] * a[i++]', 21, 21],
  ['v[(v.y = 9., i)]', 9, 1],
  ['d * (i > 0 ? d = 3. : 1.)', 9, 6],
  ['g * setG()', 15, 10],
  ['d * bump(d)', 30, 10],
  ['two(d, d = 3.)', 33, 23],
  ['two(g, setG())', 35, 25],
  ['twoInOut(d, d = 3.)', 33, 23],
  ['min(d, d = 3.)', 3, 2],
  ['vec3(1., d, d = 3.).y', 3, 2],
];

/** A fragment shader whose red byte is the expression, in which `d` and `g` start as 2 and `i` as 1. */
export function shaderOf(expression: string, version = '300 es'): string {
  return `#version ${version}
    precision highp float;
    layout(location = 0) out vec4 color;
    float g;
    float setG() { g = 3.; return 5.; }
    float bump(inout float x) { x += 4.; return 5.; }
    float two(float x, float y) { return x * 10. + y; }
    float twoInOut(inout float x, float y) { return x * 10. + y; }
    void main() {
      float d = floor(gl_FragCoord.w) + 1.;
      int i = int(d) - 1;
      vec2 v = vec2(d, 1.);
      float a[3] = float[3](d, d + 1., d + 5.);
      g = d;
      color = vec4(float(${expression}) / 255., 0., 0., 0.);
    }`;
}
