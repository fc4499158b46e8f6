/** Commands that clear, draw and dispatch. */
import { assembleTriangles, type TriangleIndices } from '../../cpu/raster/topology.js';
import type { Scalar } from '../../ir/values.js';
import type { Draw } from '../backend.js';
import { type Arguments, type Command, command, counts, type Session } from '../session.js';
import { Failure, Unsupported } from '../verdict.js';
import type { VertexData } from '../vertex-data.js';

/** Splits each quad into two triangles that start at its provoking vertex, which `corners` must list first. */
function quads(count: number, corners: (i: number) => number[], vertices: readonly number[]): TriangleIndices[] {
  const split = ([a, b, c, d]: number[]): TriangleIndices[] => [
    [a, b, c],
    [a, c, d],
  ];
  return Array.from({ length: Math.floor(count) }, (_, i) => split(corners(i).map((k) => vertices[k]))).flat();
}

const PRIMITIVES = new Map<string, (vertices: readonly number[]) => TriangleIndices[]>([
  ['GL_TRIANGLES', (vertices) => assembleTriangles('triangle-list', vertices, 'opengl')],
  ['GL_TRIANGLE_STRIP', (vertices) => assembleTriangles('triangle-strip', vertices, 'opengl')],
  ['GL_TRIANGLE_FAN', (vertices) => assembleTriangles('triangle-fan', vertices, 'opengl')],
  ['GL_POLYGON', (vertices) => vertices.slice(2).map((last, i) => [vertices[0], vertices[i + 1], last])],
  ['GL_QUADS', (vertices) => quads(vertices.length / 4, (i) => [3, 0, 1, 2].map((k) => 4 * i + k), vertices)],
  ['GL_QUAD_STRIP', (vertices) => quads(vertices.length / 2 - 1, (i) => [3, 2, 0, 1].map((k) => 2 * i + k), vertices)],
]);

/** Returns the attributes of the vertices from 0 up to `end`. */
export function attributesFor(
  { device, currentAttributes }: Session,
  data: VertexData,
  end: number,
): Draw['attributes'] {
  const length = Math.max(0, ...[...data.values()].map((rows) => rows.length));
  const attributes = new Map<string, Scalar[][]>();
  if (data.size > 0 && end > length) throw new Failure(`the vertex data has only ${length} vertices`);
  for (const { name, location } of device.inputs) {
    const rows = data.get(name) ?? data.get(`${location}`);
    const componentsAt = (vertex: number): readonly Scalar[] => rows?.[vertex] ?? currentAttributes.get(name) ?? [];
    const padded = (_: unknown, vertex: number): Scalar[] =>
      [0, 0, 0, 1].map((missing, i) => componentsAt(vertex)[i] ?? missing);
    attributes.set(name, Array.from({ length: end }, padded));
  }
  return attributes;
}

export function draw(session: Session, data: VertexData, geometry: Omit<Draw, 'attributes' | 'clipMask'>): unknown {
  const end = geometry.triangles.reduce((most, corners) => Math.max(most, ...corners), -1) + 1;
  return session.device.draw({
    ...geometry,
    attributes: attributesFor(session, data, end),
    clipMask: session.clipMask,
  });
}

export function range(first: number, length: number): number[] {
  return Array.from({ length }, (_, i) => first + i);
}

function drawArrays(session: Session, args: Arguments): unknown {
  const [primitive] = args.words;
  const assemble = PRIMITIVES.get(primitive);
  if (!assemble) throw new Unsupported(`the primitive ${primitive}`);
  const [first, length, instances = 1] = counts(args.numbers(1));
  const triangles = assemble(range(first, length));
  const trianglesPerPrimitive = primitive === 'GL_POLYGON' ? triangles.length : primitive.includes('QUAD') ? 2 : 1;
  return draw(session, session.vertexData, { triangles, trianglesPerPrimitive, instances });
}

function cornersOf([x, y, width, height]: readonly number[]): number[][] {
  return [0, 1, 2, 3].map((i) => [x + (i & 1) * width, y + (i >> 1) * height].map(Math.fround));
}

/** Draws a rectangle. `numbers` has its position and size, optionally followed by those of its texture coordinates. */
function drawRectangle(session: Session, numbers: readonly number[], inPixels: boolean, instances: number): unknown {
  const { device, requirements } = session;
  const scales = [2 / requirements.width, 2 / requirements.height];
  const rectangle = numbers.slice(0, 4).map((n, i) => (inPixels ? n * scales[i % 2] - Number(i < 2) : n));
  const positions = cornersOf(rectangle.map(Math.fround));
  const data = new Map(['piglit_vertex', 'gl_Vertex'].map((name) => [name, positions]));
  // piglit binds its position to location 0, where a shader's own name for it lands too.
  if (!device.inputs.some(({ name }) => data.has(name))) data.set('0', positions);
  if (numbers.length > 4)
    for (const name of ['piglit_texcoord', 'gl_MultiTexCoord0']) data.set(name, cornersOf(numbers.slice(4)));
  const triangles = assembleTriangles('triangle-strip', [0, 1, 2, 3], 'opengl');
  return draw(session, data, { triangles, trianglesPerPrimitive: 1, instances });
}

function dispatch({ device }: Session, args: Arguments): unknown {
  const [x, y, z] = counts(args.numbers());
  if (x * y * z > 2 ** 30) throw new Failure('a dispatch may have 2^30 workgroups');
  return device.dispatch([x, y, z]);
}

export const DRAW_COMMANDS: readonly Command[] = [
  command('clear color #4', (session, args) => {
    session.clearColor = args.numbers();
  }),
  command('clear', ({ device, clearColor }) => device.clear(clearColor)),
  command('draw rect( ortho)? #4', (session, args) => drawRectangle(session, args.numbers(1), !!args.words[0], 1)),
  command('draw rect( ortho)? tex #8', (session, args) => drawRectangle(session, args.numbers(1), !!args.words[0], 1)),
  command('draw instanced rect( ortho)? # #4', (session, args) =>
    drawRectangle(session, args.numbers(2), !!args.words[0], counts(args.numbers(1).slice(0, 1))[0]),
  ),
  command('draw arrays (GL_\\w+) #2', drawArrays),
  command('draw arrays instanced (GL_\\w+) #3', drawArrays),
  command('compute #3', dispatch),
];
