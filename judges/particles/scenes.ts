/** WebGL scenes made of points, fans, loops and flat varyings, with the data that both APIs draw them from. */
import type { DrawCall, PipelineState } from '../../src/runtime/index.js';

export const [WIDTH, HEIGHT] = [128, 96];

export interface Scene extends Pick<DrawCall, 'first' | 'count' | 'instances'> {
  vertex: string;
  fragment: string;
  topology: NonNullable<NonNullable<PipelineState['primitive']>['topology']>;
  indices?: Uint8Array | Uint16Array | Uint32Array;
  /** Culls back faces, tests depth, or blends by alpha. */
  state?: 'cull' | 'depth' | 'blend';
  /** The width and height of a viewport in the middle of the target. */
  viewport?: [number, number];
}

let seed = 1;
function random(below: number): number {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % below;
}

/**
 * A coordinate of a point in clip space. It is an odd number of eighths of a pixel and sizes are halves, so no edge passes
 * through the centre of a pixel. The APIs break such ties differently.
 */
const somewhere = (pixels: number): number => (2 * (2 * random(4 * pixels) + 1)) / (8 * pixels) - 1;

export const VERTEX_COUNT = 200;

/** For each vertex, `position` and then `look`, which holds a size and a colour. A sixth lie beyond the near or far plane. */
export const VERTICES = Float32Array.from(
  Array.from({ length: VERTEX_COUNT }, (_, i) => {
    const w = 2 ** random(3);
    const position = [somewhere(WIDTH), somewhere(HEIGHT), (((i * 77) % 200) - 99.5) / 83, 1].map((x) => x * w);
    return [...position, (4 + random(36)) / 2, ...[0, 1, 2].map(() => random(256) / 255)];
  }).flat(),
);

/** For each instance, `shift` in whole pixels. */
export const SHIFTS = Float32Array.of(0, 0, 14 / WIDTH, -10 / HEIGHT, -22 / WIDTH, 6 / HEIGHT);

/** A texture of 8 by 8 texels, which no mirror image matches. */
export const TEXELS = Uint8Array.from({ length: 256 }, (_, i) => (i % 4 === 3 ? 128 : 0) + random(128));

const HEADING = '#version 300 es\nprecision highp float;\n';

const vertexShader = (declarations: string, body: string): string => `${HEADING}
  layout(location = 0) in vec4 position;
  layout(location = 1) in vec4 look;
  layout(location = 2) in vec2 shift;
  uniform float scale;
  out vec3 tint;
  ${declarations}
  void main() {
    gl_Position = position + vec4(shift * position.w, 0, 0);
    tint = look.yzw;
    ${body}
  }`;

const fragmentShader = (declarations: string, body: string): string => `${HEADING}
  uniform sampler2D sprite;
  in vec3 tint;
  out vec4 color;
  ${declarations}
  void main() { ${body} }`;

const SIZED = 'gl_PointSize = look.x * scale;';

const PARTICLES = {
  topology: 'point-list',
  vertex: vertexShader('', SIZED),
  fragment: fragmentShader(
    '',
    `if (length(gl_PointCoord - 0.5) > 0.55) discard;
    color = texture(sprite, gl_PointCoord) + vec4(0.5 * tint, 0);`,
  ),
  count: VERTEX_COUNT,
} as const;

const NUMBERED = {
  vertex: vertexShader('flat out ivec2 id;', `id = ivec2(gl_VertexID, gl_InstanceID); ${SIZED}`),
  fragment: fragmentShader('flat in ivec2 id;', 'color = vec4(fract(vec2(id) * 0.37), tint.x, 1);'),
};

const SMOOTH = { vertex: vertexShader('', ''), fragment: fragmentShader('', 'color = vec4(tint, 1);') };

/** Indices in runs and at random, with restarts. */
function indicesOf<Indices>(make: { from(list: number[]): Indices }, length: number): Indices {
  const list = [7];
  for (let i = 1; i < length; i++)
    list.push(i % 7 === 0 ? -1 : i % 3 ? random(VERTEX_COUNT) : (list[i - 1] + 1) % VERTEX_COUNT);
  return make.from(list);
}

export const SCENES: Record<string, Scene> = {
  'blended particles': { ...PARTICLES, state: 'blend' },
  'particles with depth': { ...PARTICLES, state: 'depth' },
  'particles, which are never culled': { ...PARTICLES, state: 'cull', first: 30, count: 100 },
  'instanced, indexed particles': { ...PARTICLES, state: 'blend', instances: 3, indices: indicesOf(Uint16Array, 200) },
  'particles in a viewport': { ...PARTICLES, viewport: [64, 48], count: 40 },
  'particles in GLSL ES 1.00': {
    ...PARTICLES,
    vertex: `attribute vec4 position, look; uniform float scale; void main() { gl_Position = position; ${SIZED} }`,
    fragment: 'uniform sampler2D sprite; void main() { gl_FragColor = texture2D(sprite, gl_PointCoord); }',
  },
  "a point's built-ins": {
    ...PARTICLES,
    fragment: fragmentShader(
      '',
      'color = vec4(gl_FrontFacing, 0.5 + dFdy(gl_PointCoord.y), gl_FragCoord.y / 96.0, gl_FragCoord.z * gl_FragCoord.w);',
    ),
  },
  'points whose size may be below 1': {
    ...PARTICLES,
    ...SMOOTH,
    vertex: vertexShader('', 'gl_PointSize = look.x - 8.0;'),
    instances: 3,
  },
  'numbered points': { ...NUMBERED, topology: 'point-list', first: 9, count: 60, instances: 3 },
  'numbered, indexed points': { ...NUMBERED, topology: 'point-list', indices: indicesOf(Uint8Array, 90), instances: 2 },
  'a smooth fan': { ...SMOOTH, topology: 'triangle-fan', first: 3, count: 12, state: 'cull' },
  'smooth loops': { ...SMOOTH, topology: 'line-loop', indices: indicesOf(Uint32Array, 40) },
  ...Object.fromEntries(
    (['triangle-list', 'triangle-strip', 'triangle-fan', 'line-list', 'line-strip', 'line-loop'] as const).flatMap(
      (topology): [string, Scene][] => [
        [`a flat ${topology}`, { ...NUMBERED, topology, first: 5, count: 48, state: 'cull' }],
        [`a flat, indexed ${topology}`, { ...NUMBERED, topology, indices: indicesOf(Uint8Array, 24), instances: 2 }],
      ],
    ),
  ),
};
