/** What the CPU benchmark runs. A number replaces `SALT` in each shader, which makes it new to every cache and changes no result. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from '../judges/setup.js';

export interface ComputeWork {
  readonly compute: string;
  readonly groups: readonly number[];
  /** By binding. */
  readonly buffers: readonly (Uint32Array | Float32Array)[];
  /** The binding of the result. */
  readonly output: number;
  /** Whether the result has floats that are rounded, and so differ where a driver fuses operations. */
  readonly isInexact?: boolean;
}

/** A square texture, which is filtered and repeats. */
export interface TextureMap {
  readonly size: number;
  readonly format: 'rgba8unorm' | 'rgba8uint' | 'depth16unorm';
  readonly levels: readonly (Uint8Array | Uint16Array)[];
}

export interface Mesh {
  readonly attributes: Record<string, { readonly data: Float32Array; readonly size: number }>;
  readonly indices: Uint32Array;
}

export interface PictureWork {
  readonly vertex: string;
  readonly fragment: string;
  readonly size: number;
  readonly uniforms: Record<string, number | number[]>;
  readonly maps?: Record<string, TextureMap>;
  /** Its noise is the low digits of sines, so its picture depends on how exact those are. */
  readonly hashesSines?: boolean;
  /** With no mesh, three vertices are drawn. */
  readonly mesh?: Mesh;
  readonly testsDepth?: boolean;
}

export type Work = ComputeWork | PictureWork;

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

const fromCorpus = (path: string): string => readFileSync(join(SHARED, 'corpus', path), 'utf8');

/** Salts the WGSL of a compute shader, with a test that no invocation passes. It goes before the first `statement`. */
const saltedBefore = (source: string, statement: string, id: string): string =>
  source.replace(statement, `if (${id}.z == SALT) { return; }\n${statement}`);

/** A ring with ripples, of 2 `steps`² triangles. The arguments name its attributes. */
function torus(steps: number, position: string, normal?: string, uv?: string): Mesh {
  const vertices = ramp(steps ** 2, (i) => i).map((i) => {
    const [u, v] = [Math.floor(i / steps), i % steps].map((step) => (2 * Math.PI * step) / steps);
    const thickness = 0.25 + 0.03 * Math.sin(9 * u);
    const around = (radius: number, height: number): number[] => [radius * Math.cos(u), radius * Math.sin(u), height];
    const point = around(0.65 + thickness * Math.cos(v), thickness * Math.sin(v));
    return [point, around(Math.cos(v), Math.sin(v)), [Math.cos(u) + Math.sin(v) / 2, Math.sin(u) + Math.cos(v) / 2]];
  });
  const indices = ramp(steps ** 2, (i) => i).flatMap((i) =>
    [0, 1, 2, 2, 1, 3].map(
      (corner) => ((Math.floor(i / steps) + (corner >> 1)) % steps) * steps + ((i + (corner & 1)) % steps),
    ),
  );
  const attributes = [position, normal, uv].flatMap((name, i) =>
    name ? [[name, { data: Float32Array.from(vertices.flatMap((own) => own[i])), size: vertices[0][i].length }]] : [],
  );
  return { attributes: Object.fromEntries(attributes), indices: Uint32Array.from(indices) };
}

/** A texture of bytes. `channel` takes coordinates from 0 to 1. */
function colorMap(size: number, levels: number, channel: (u: number, v: number, c: number) => number): TextureMap {
  const texels = (side: number): Uint8Array =>
    new Uint8Array(4 * side ** 2).map((_, i) =>
      channel(((i >> 2) % side) / side, Math.floor(i / 4 / side) / side, i & 3),
    );
  return { size, format: 'rgba8unorm', levels: ramp(levels, (level) => size >> level).map(texels) };
}

const waves = (u: number, v: number, c: number): number => 128 + 100 * Math.sin(2 * Math.PI * ((c + 1) * u + 2 * v));

/** Flat shapes with hard edges, as antialiasing expects. */
const shapes = (u: number, v: number, c: number): number =>
  c < 3 && Math.sin(23 * u + 9 * v) + Math.sin(19 * v - 7 * u) < 0.2 * c ? 30 : 240;

function shadowMap(size: number): TextureMap {
  const depths = new Uint16Array(size ** 2).map((_, i) => (i % size < size / 2 ? 0x4000 : 0xffff));
  return { size, format: 'depth16unorm', levels: [depths] };
}

const TURN = [1, 0, 0, 0, 0.6, 0.8, 0, -0.8, 0.6];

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
    buffers: [new Uint32Array(2 ** 20 * scale ** 2)],
    output: 0,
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
    buffers: [new Uint32Array(2 ** 18 * scale ** 2)],
    output: 0,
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
    buffers: [Uint32Array.from(ramp(2 ** 20 * scale ** 2, (i) => i % 1009)), new Uint32Array(2 ** 12 * scale ** 2)],
    output: 1,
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
    buffers: [7, 11, 1].map((period) => Float32Array.from(ramp((256 * scale) ** 2, (i) => (i % period) - 3))),
    output: 2,
  }),
  "wgpu's boids": (scale) => {
    const count = 2048 * scale;
    const particles = Float32Array.from(ramp(4 * count, (i) => Math.sin(i * i) * (i & 2 ? 0.1 : 1)));
    return {
      compute: saltedBefore(fromCorpus('wgsl/wgpu/boids-compute.wgsl'), 'let total', 'global_invocation_id'),
      groups: [count / 64],
      buffers: [Float32Array.of(0.04, 0.1, 0.025, 0.025, 0.02, 0.05, 0.005, 0), particles, particles.slice()],
      output: 2,
      isInexact: true,
    };
  },
  "ggml's convolution": (scale) => {
    const [side, channels] = [64 * scale, 16];
    const image = side * side * channels;
    const strides = (width: number): number[] => [1, width, width ** 2, width ** 2 * channels];
    const sizes = [...[3, 3, channels], ...[side, side], ...[side, side, channels, 1]];
    const numbers = (length: number, period: number): Float32Array =>
      Float32Array.from(ramp(length, (i) => (i % period) - 3));
    return {
      compute: saltedBefore(fromCorpus('wgsl/ggml/conv2d.wgsl').replace('enable f16;', ''), 'let threads', 'gid'),
      groups: [image / 128],
      buffers: [
        ...[numbers(9 * channels ** 2, 7), numbers(image, 11), new Float32Array(image)],
        Uint32Array.of(0, 0, 0, ...strides(3), ...strides(side), ...strides(side), ...sizes, 1, 1, 1, 1, 1, 1, 0, 0),
      ],
      output: 2,
    };
  },
  'noise picture': (scale) => ({
    vertex: VERTEX,
    fragment: salted(fromCorpus('real/webgl-noise/noise3D.frag'), 'color'),
    size: 1024 * scale,
    uniforms: {},
  }),
  'ray-marched picture': (scale) => ({
    vertex: VERTEX,
    fragment: salted(fromCorpus('real/shaderbox/planet.frag'), 'outColor'),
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
    maps: { map: colorMap(256, 1, (u, v, c) => 128 + 100 * Math.sin((256 * (u + 256 * v)) / (20 + c))) },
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
    uniforms: { turn: TURN },
    mesh: torus(128 * scale, 'position'),
    testsDepth: true,
  }),
  "postprocessing's FXAA": (scale) => ({
    vertex: fromCorpus('programs/postprocessing/17-fxaa.vert'),
    fragment: salted(fromCorpus('programs/postprocessing/17-fxaa.frag'), 'pc_fragColor'),
    size: 1024 * scale,
    uniforms: { texelSize: [1 / (1024 * scale), 1 / (1024 * scale)] },
    maps: { inputBuffer: colorMap(1024 * scale, 1, shapes) },
    mesh: {
      attributes: { position: { data: Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), size: 3 } },
      indices: Uint32Array.of(0, 1, 2),
    },
  }),
  "PlayCanvas's material": (scale) => ({
    vertex: fromCorpus('programs/playcanvas/13-env.vert'),
    fragment: salted(fromCorpus('programs/playcanvas/13-env.frag'), 'pcFragColor0'),
    size: 1024 * scale,
    uniforms: {
      ...{ matrix_model: [1, 0, 0, 0, 0, 0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1], matrix_normal: TURN },
      matrix_viewProjection: [3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 2, 1, 0, 0, 0, 3],
      ...{ material_diffuse: [1, 1, 1], material_ambient: [1, 1, 1], skyboxIntensity: 0.05, exposure: 1 },
      ...{ light0_color: [1, 0.9, 0.8], light0_direction: [-0.48, -0.6, 0.64], light0_shadowIntensity: 0.8 },
      ...{
        light0_shadowCascadeCount: 1,
        light0_shadowCascadeDistances: [9, 9, 9, 9],
        light0_shadowParams: [256, 0, 0, 0],
      },
      'light0_shadowMatrixPalette[0]': [0.5, 0, 0, 0, 0.1, 0.5, 0, 0, 0, 0, 0.4, 0, 0.5, 0.5, 0.5, 1],
    },
    maps: {
      ...{ texture_diffuseMap: colorMap(256, 9, waves), scene_envAtlas: colorMap(256, 1, waves) },
      ...{ light0_shadowMap: shadowMap(256), shadowAtlasTexture: shadowMap(4), lightsTexture: colorMap(4, 1, waves) },
      clusterWorldTexture: { ...colorMap(4, 1, () => 0), format: 'rgba8uint' },
    },
    mesh: torus(64 * Math.sqrt(scale), 'vertex_position', 'vertex_normal', 'vertex_texCoord0'),
    testsDepth: true,
  }),
};
