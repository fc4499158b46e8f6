/** What the CPU benchmark runs. Each shader has a macro `SALT`, which makes it new to every cache and changes no result. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from '../judges/setup.js';

export interface ComputeWork {
  readonly compute: string;
  readonly groups: readonly number[];
  /** At bindings 0, 1 and so on. The output comes after them. */
  readonly inputs: readonly (Uint32Array | Float32Array)[];
  readonly output: Uint32Array | Float32Array;
}

export interface PictureWork {
  readonly vertex: string;
  readonly fragment: string;
  readonly size: number;
  readonly uniforms: Record<string, number | number[]>;
  /** The RGBA bytes of the square texture `map`. */
  readonly map?: Uint8Array;
  /** Its noise is the low digits of sines, so its picture depends on how exact those are. */
  readonly hashesSines?: boolean;
  /** Drawn with a depth test. Each vertex is a `vec3 position`. With no mesh, one triangle fills the picture. */
  readonly mesh?: { readonly positions: Float32Array; readonly indices: Uint32Array };
}

export type Work = ComputeWork | PictureWork;

export const MAP_SIZE = 256;

const ramp = (length: number, value: (i: number) => number): number[] => Array.from({ length }, (_, i) => value(i));

/** `body` is that of `main`. No invocation has the id that it tests for. */
const kernel = (declarations: string, body: string): string => `#version 450
${declarations}
void main() {
  ${body}
  if (gl_WorkGroupID.z == uint(SALT)) results[0] = results[1];
}`;

const VERTEX = `#version 300 es
out vec4 position;
void main() {
  position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1);
  gl_Position = position;
  position = position.xyxw * 8.0 + float(SALT) * 1e-20;
}`;

/** Red is never a constant, to which the salt would be added and lost when compiling. */
const salted = (source: string, output: string): string =>
  `${source.replace('void main(', 'void picture(')}\nvoid main() { picture(); ${output}.r += float(SALT) * 1e-20; }`;

const fromCorpus = (path: string, output: string): string =>
  salted(readFileSync(join(SHARED, 'corpus/real', path), 'utf8'), output);

/** A ring with ripples, of 2 `steps`² triangles. */
function torus(steps: number): PictureWork['mesh'] {
  const positions = ramp(steps ** 2, (i) => i).flatMap((i) => {
    const [u, v] = [Math.floor(i / steps), i % steps].map((step) => (2 * Math.PI * step) / steps);
    const thickness = 0.25 + 0.03 * Math.sin(9 * u);
    const radius = 0.65 + thickness * Math.cos(v);
    return [radius * Math.cos(u), radius * Math.sin(u), thickness * Math.sin(v)];
  });
  const indices = ramp(steps ** 2, (i) => i).flatMap((i) =>
    [0, 1, 2, 2, 1, 3].map(
      (corner) => ((Math.floor(i / steps) + (corner >> 1)) % steps) * steps + ((i + (corner & 1)) % steps),
    ),
  );
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** `scale` is 1 for steady throughput, and 1/16 for the first result: it shortens both sides of the work. */
export const WORKLOADS: Record<string, (scale: number) => Work> = {
  'integer hash': (scale) => ({
    compute: kernel(
      `layout(local_size_x = 64) in;
      layout(binding = 0) buffer Results { uint results[]; };`,
      `uint h = gl_GlobalInvocationID.x;
      for (uint round = 0u; round < 32u; round++) {
        h = (h ^ (h >> 16)) * 0x7feb352du;
        h = (h ^ (h >> 15)) * 0x846ca68bu + round;
      }
      results[gl_GlobalInvocationID.x] = h;`,
    ),
    groups: [2 ** 14 * scale ** 2],
    inputs: [],
    output: new Uint32Array(2 ** 20 * scale ** 2),
  }),
  'divergent loop': (scale) => ({
    compute: kernel(
      `layout(local_size_x = 64) in;
      layout(binding = 0) buffer Results { uint results[]; };`,
      `uint n = gl_GlobalInvocationID.x + 1u, steps = 0u;
      while (n != 1u && steps < 1000u) {
        if ((n & 1u) == 0u) n >>= 1;
        else n = 3u * n + 1u;
        steps++;
      }
      results[gl_GlobalInvocationID.x] = steps;`,
    ),
    groups: [2 ** 12 * scale ** 2],
    inputs: [],
    output: new Uint32Array(2 ** 18 * scale ** 2),
  }),
  'shared-memory reduction': (scale) => ({
    compute: kernel(
      `layout(local_size_x = 256) in;
      layout(binding = 0) readonly buffer Values { uint values[]; };
      layout(binding = 1) buffer Results { uint results[]; };
      shared uint sums[256];`,
      `uint i = gl_LocalInvocationIndex;
      sums[i] = values[gl_GlobalInvocationID.x];
      for (uint span = 128u; span > 0u; span >>= 1) {
        barrier();
        if (i < span) sums[i] += sums[i + span];
      }
      if (i == 0u) results[gl_WorkGroupID.x] = sums[0];`,
    ),
    groups: [2 ** 12 * scale ** 2],
    inputs: [Uint32Array.from(ramp(2 ** 20 * scale ** 2, (i) => i % 1009))],
    output: new Uint32Array(2 ** 12 * scale ** 2),
  }),
  'matrix product': (scale) => ({
    compute: kernel(
      `layout(local_size_x = 16, local_size_y = 16) in;
      layout(binding = 0) readonly buffer A { float a[]; };
      layout(binding = 1) readonly buffer B { float b[]; };
      layout(binding = 2) buffer Results { float results[]; };
      shared float left[16][16], right[16][16];`,
      `uvec2 at = gl_GlobalInvocationID.xy, own = gl_LocalInvocationID.xy;
      uint n = 16u * gl_NumWorkGroups.x;
      float sum = 0.0;
      for (uint tile = 0u; tile < n; tile += 16u) {
        left[own.y][own.x] = a[at.y * n + tile + own.x];
        right[own.y][own.x] = b[(tile + own.y) * n + at.x];
        barrier();
        for (uint k = 0u; k < 16u; k++) sum += left[own.y][k] * right[k][own.x];
        barrier();
      }
      results[at.y * n + at.x] = sum;`,
    ),
    groups: [16 * scale, 16 * scale],
    inputs: [7, 11].map((period) => Float32Array.from(ramp((256 * scale) ** 2, (i) => (i % period) - 3))),
    output: new Float32Array((256 * scale) ** 2),
  }),
  'noise picture': (scale) => ({
    vertex: VERTEX,
    fragment: fromCorpus('webgl-noise/noise3D.frag', 'color'),
    size: 1024 * scale,
    uniforms: {},
  }),
  'ray-marched picture': (scale) => ({
    vertex: VERTEX,
    fragment: fromCorpus('shaderbox/planet.frag', 'outColor'),
    size: 256 * scale,
    uniforms: { iResolution: [256 * scale, 256 * scale, 1], iTime: 1 },
    hashesSines: true,
  }),
  'blurred texture': (scale) => ({
    vertex: VERTEX,
    fragment: salted(
      `#version 300 es
      precision highp float;
      uniform sampler2D map;
      in vec4 position;
      out vec4 color;
      void main() {
        color = vec4(0);
        for (int i = -4; i <= 4; i++) color += texture(map, position.xy / 16.0 + float(i) * 0.003) / 9.0;
      }`,
      'color',
    ),
    size: 512 * scale,
    uniforms: {},
    map: Uint8Array.from(ramp(4 * MAP_SIZE ** 2, (i) => 128 + 100 * Math.sin((i >> 2) / (20 + (i & 3))))),
  }),
  'lit mesh': (scale) => ({
    vertex: `#version 300 es
    layout(location = 0) in vec3 position;
    uniform mat3 turn;
    out vec3 normal;
    void main() {
      normal = turn * (position - 0.65 * normalize(vec3(position.xy, 0)));
      gl_Position = vec4(turn * position, 1) * vec4(1, 1, 0.4, 1) + vec4(float(SALT) * 1e-20, 0, 0.5, 0);
    }`,
    fragment: salted(
      `#version 300 es
      precision highp float;
      in vec3 normal;
      out vec4 color;
      void main() {
        float facing = max(dot(normalize(normal), vec3(0.48, 0.6, -0.64)), 0.0);
        color = vec4(vec3(0.8, 0.4, 0.1) * (0.2 + facing) + pow(facing, 40.0), 1);
      }`,
      'color',
    ),
    size: 1024 * scale,
    uniforms: { turn: [1, 0, 0, 0, 0.6, 0.8, 0, -0.8, 0.6] },
    mesh: torus(128 * scale),
  }),
};
