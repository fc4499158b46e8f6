/** Shaded vertices: their outputs as rows of scalars, and the results that all the primitives of a vertex share. */
import type { Builtin } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';
import { countScalars } from '../../ir/type-queries.js';
import type { Scalar } from '../../ir/values.js';
import type { Viewport } from './framebuffer.js';

/** Corners snap to this fraction of a pixel, as they do on a GPU. */
const SUBPIXELS = 256;

/**
 * The size of the guard band, in viewports. Primitives are clipped in x and y only beyond it. That is rare, so triangles
 * that share an edge rasterize exactly the same edge.
 */
const GUARD_BAND = 64;

/** The near and far planes, and the four sides of the guard band. */
const VOLUME_PLANES = 6;

/** Converts a normalized device coordinate to a window coordinate. */
export const snap = (ndc: number, size: number): number => Math.round(((ndc + 1) * size * SUBPIXELS) / 2) / SUBPIXELS;

/** Where the outputs are in the row of a vertex. A row starts with the varyings. */
export class VertexLayout {
  readonly outputs: Variable[];
  /** The number of scalars in a row. */
  readonly stride: number = 0;
  readonly position: number | undefined;
  readonly pointSize: number | undefined;
  readonly clipDistances: readonly number[];
  readonly cullDistances: readonly number[];

  /** `builtins` are the outputs that the rasterizer may read. `clipMask` has a bit for each enabled clip distance. */
  constructor(varyings: readonly Variable[], builtins: readonly Variable[], clipMask: number) {
    this.outputs = [...varyings];
    let stride = varyings.reduce((sum, { type }) => sum + countScalars(type), 0);
    const append = (builtin: Builtin): number[] => {
      const output = builtins.find(({ decorations }) => decorations.builtin === builtin);
      if (!output) return [];
      this.outputs.push(output);
      return Array.from({ length: countScalars(output.type) }, () => stride++);
    };
    [this.position] = append('position');
    [this.pointSize] = append('pointSize');
    this.clipDistances = append('clipDistance').filter((_, plane) => (clipMask >> plane) & 1);
    this.cullDistances = append('cullDistance');
    this.stride = stride;
  }
}

export class Vertices {
  /** The clip coordinates: four numbers for each vertex. */
  readonly positions: Float64Array;
  /** The snapped window coordinates: two numbers for each vertex, which are NaNs if it is outside any clip plane. */
  readonly points: Float64Array;
  /** The number of clip planes. */
  readonly planes: number;
  private readonly startsAtZero: boolean;

  constructor(
    readonly rows: ArrayLike<Scalar>,
    readonly layout: VertexLayout,
    count: number,
    { width, height, depthRange }: Viewport,
    mirrorsY: boolean,
  ) {
    const { stride, position } = layout;
    const [positions, points] = [new Float64Array(4 * count), new Float64Array(2 * count)];
    [this.positions, this.points] = [positions, points];
    this.planes = VOLUME_PLANES + layout.clipDistances.length;
    this.startsAtZero = depthRange === 'zero-to-one';
    if (position === undefined) points.fill(Number.NaN);
    for (let vertex = 0; position !== undefined && vertex < count; vertex++) {
      const at = 4 * vertex;
      for (let i = 0; i < 4; i++) positions[at + i] = rows[vertex * stride + position + i] as number;
      if (mirrorsY) positions[at + 1] *= -1;
      const w = this.isInside(vertex) ? positions[at + 3] : Number.NaN;
      points[2 * vertex] = snap(positions[at] / w, width);
      points[2 * vertex + 1] = snap(positions[at + 1] / w, height);
    }
  }

  scalar(vertex: number, index: number): Scalar {
    return this.rows[vertex * this.layout.stride + index];
  }

  /** Whether a vertex is inside all clip planes, and at a finite place. */
  isOnScreen(vertex: number): boolean {
    return Number.isFinite(this.points[2 * vertex] + this.points[2 * vertex + 1]);
  }

  /** The distance of a vertex from a plane of the view volume, or from one of the shader's. Negative means outside. */
  distance(vertex: number, plane: number): number {
    if (plane >= VOLUME_PLANES) return this.scalar(vertex, this.layout.clipDistances[plane - VOLUME_PLANES]) as number;
    const w = this.positions[4 * vertex + 3];
    const coordinate = this.positions[4 * vertex + (plane < 2 ? 2 : (plane >> 1) - 1)];
    const reach = plane >= 2 ? GUARD_BAND * w : plane === 0 && this.startsAtZero ? 0 : w;
    return plane & 1 ? reach - coordinate : reach + coordinate;
  }

  /** Whether some cull distance is negative at all three vertices. */
  areCulled(a: number, b: number, c: number): boolean {
    const { cullDistances } = this.layout;
    for (let i = 0; i < cullDistances.length; i++) {
      const isNegative = (vertex: number): boolean => (this.scalar(vertex, cullDistances[i]) as number) < 0;
      if (isNegative(a) && isNegative(b) && isNegative(c)) return true;
    }
    return false;
  }

  private isInside(vertex: number): boolean {
    const { positions } = this;
    const w = positions[4 * vertex + 3];
    // The sides of the guard band come in pairs, and testing them so is quicker.
    const reach = GUARD_BAND * w;
    if (!(reach - Math.abs(positions[4 * vertex]) >= 0 && reach - Math.abs(positions[4 * vertex + 1]) >= 0))
      return false;
    for (let plane = VOLUME_PLANES; plane < this.planes; plane++)
      if (!(this.distance(vertex, plane) >= 0)) return false;
    return this.distance(vertex, 0) >= 0 && this.distance(vertex, 1) >= 0;
  }
}
