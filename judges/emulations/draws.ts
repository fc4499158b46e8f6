/** What only a draw shows: helper invocations, culling, the layer, and what WebGL's shaders rely on. */
import assert from 'node:assert/strict';
import { COVERING } from '../webgl/draw-words.js';
import { type Checks, range, SIDE } from './gpu.js';

/** Triangle `n` covers row `n` of the picture and no other. */
const rows = (declarations: string, body: string): string => `${declarations} void main() {
  int n = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
  vec2 pixel = vec2[](vec2(-1, 0.25), vec2(-1, 0.75), vec2(99, 0.5))[corner] + vec2(0, n);
  gl_Position = vec4(pixel / ${SIDE / 2}.0 - 1.0, 0, 1) * float(1 + corner);
  ${body}
}`;

/** How many pixels of each row are not 0. */
const drawnIn = (picture: readonly number[]): number[] =>
  range(SIDE).map((y) => picture.slice(SIDE * y, SIDE * (y + 1)).filter(Boolean).length);

export const DRAWS: Checks = {
  async 'a shader for WebGL fetches zeros from outside a texture'(gpu) {
    const places = [
      [1, 1, 1, 0],
      [-1, 1, 1, 0],
      [1, 2, 1, 0],
      [1, 1, 2, 0],
      [1, 1, -1, 0],
      [0, 0, 0, 1],
      [0, 0, 0, 0],
    ];
    await gpu.load({
      vertex: COVERING,
      fragment: `#version 300 es
        uniform highp usampler2DArray map; uniform highp ivec4 places[${SIDE}]; out highp float color;
        void main() { highp ivec4 p = places[int(gl_FragCoord.x)]; color = float(texelFetch(map, p.xyz, p.w).x); }`,
    });
    const map = gpu.texture('r8uint', [2, 2, 2], Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8));
    gpu.set({ map, places: places.flat() });
    assert.deepEqual((await gpu.draw(3)).slice(0, places.length), [8, 0, 0, 0, 0, 0, 1]);
  },

  async 'helper invocations and discarded fragments add nothing, and end'(gpu) {
    await gpu.load({
      vertex: rows('', ''),
      fragment: `layout(binding = 0) buffer B { float total; }; layout(binding = 1, r32f) uniform image1D columns;
        layout(location = 0) out float color;
        void main() {
          if (gl_FragCoord.x < 3.0) discard;
          color = abs(dFdy(atomicAdd(total, 0.5) + imageAtomicAdd(columns, int(gl_FragCoord.x), 1.0)));
        }`,
    });
    gpu.fill('B', { total: 1 });
    gpu.fill('columns', { size: [SIDE, 1, 1], texels: new Array(SIDE).fill(2) });
    await gpu.draw(3 * SIDE);
    assert.deepEqual(await gpu.read('B'), { total: 1 + (SIDE * (SIDE - 3)) / 2 });
    assert.deepEqual(
      (await gpu.read('columns')).texels,
      range(SIDE).map((x) => (x < 3 ? 2 : 2 + SIDE)),
    );
  },

  async 'a triangle is culled if one distance is negative at all its vertices'(gpu) {
    await gpu.load({
      vertex: rows(
        'out float gl_CullDistance[2];',
        'gl_CullDistance[0] = (n >> corner & 1) == 1 ? -1.0 : 0.0; gl_CullDistance[1] = n == 9 || n == 6 && corner == 0 ? -2.0 : 5.0;',
      ),
      fragment: `in float gl_CullDistance[2]; layout(location = 0) out float color;
        void main() { color = abs(gl_CullDistance[1] - 5.0) < 0.001 ? 1.0 : 2.0; }`,
    });
    const picture = await gpu.draw(3 * SIDE);
    const isCulled = (n: number): boolean => n % 8 === 7 || n === 9;
    // Row 0 is drawn and the last is culled. Vulkan's y, which SPIR-V keeps, points the other way.
    const isUpsideDown = drawnIn(picture)[0] === 0;
    const upright = <T>(list: T[]): T[] => (isUpsideDown ? list.reverse() : list);
    assert.deepEqual(
      upright(drawnIn(picture)),
      range(SIDE).map((n) => (isCulled(n) ? 0 : SIDE)),
    );
    const firstColumn = upright(range(SIDE).map((y) => picture[SIDE * y]));
    assert.deepEqual(
      firstColumn,
      range(SIDE).map((n) => (isCulled(n) ? 0 : n === 6 ? 2 : 1)),
    );
  },

  async 'a triangle that is not culled keeps the pixels on an edge between negative distances'(gpu) {
    const vertex = `out float gl_CullDistance[1]; void main() {
      gl_Position = vec4(vec2[](vec2(0.5, -9), vec2(0.5, 40), vec2(30, 8))[gl_VertexIndex] / ${SIDE / 2}.0 - 1.0, 0, 1);
      gl_CullDistance[0] = gl_VertexIndex == 2 ? 1.0 : -1.0;
    }`;
    await gpu.load({
      vertex,
      fragment: 'layout(location = 0) out float color; void main() { color = float(1 + gl_Layer + gl_ViewportIndex); }',
    });
    assert.deepEqual(await gpu.draw(3), new Array(SIDE * SIDE).fill(1));
  },
};
