/**
 * Triangle set-up: which pixels a triangle covers, and how much each corner weighs at any point.
 *
 * Clipping only decides coverage. The weights come from the unclipped corners in homogeneous coordinates (Olano and
 * Greer, 1997), so no varying is ever interpolated twice. Row 0 is where y is -1: the bottom in OpenGL, the top in Vulkan.
 */

export type Vector = readonly number[];

/** Whose rules hold for the range of depth, for the winding of a front face and for the provoking vertex. */
export type Convention = 'opengl' | 'vulkan';

export interface Viewport {
  readonly width: number;
  readonly height: number;
  readonly convention: Convention;
}

export interface Corner {
  readonly position: Vector;
  readonly clipDistances: Vector;
  readonly cullDistances: Vector;
}

/** Corners snap to this fraction of a pixel, as they do on a GPU. */
const SUBPIXELS = 256;

/** Sides are cut this many viewports out. That is rare, so triangles that share an edge keep the very same edge. */
const GUARD_BAND = 64;

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The distances of a corner from all planes. It is inside where none is negative. */
function distancesOf({ position: [x, y, z, w], clipDistances }: Corner, { convention }: Viewport): Vector {
  const far = GUARD_BAND * w;
  return [convention === 'opengl' ? w + z : z, w - z, far + x, far - x, far + y, far - y, ...clipDistances];
}

/** Cuts a polygon, whose points are weights of the three corners, by a plane, given as the corners' distances from it. */
function cut(polygon: Vector[], plane: Vector): Vector[] {
  if (plane[0] >= 0 && plane[1] >= 0 && plane[2] >= 0) return polygon;
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [dot(from, plane), dot(to, plane)];
    const kept = a >= 0 ? [from] : [];
    return a >= 0 === b >= 0 ? kept : [...kept, from.map((weight, k) => (weight * b - to[k] * a) / (b - a))];
  });
}

export class Triangle {
  /** The rows that it may cover run from `firstRow` up to, but without, `endRow`. */
  readonly firstRow: number = 0;
  readonly endRow: number = 0;
  /** By row from `firstRow`: the first covered pixel, and the one after the last. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly frontFacing: boolean;
  /** The corners' clip coordinates z and w. */
  readonly z: Vector;
  readonly w: Vector;
  /** For each corner, the plane over normalized device coordinates that gives its weight divided by w. */
  private readonly planes: readonly Vector[];

  constructor(
    corners: readonly Corner[],
    private readonly viewport: Viewport,
  ) {
    const [x, y, z, w] = [0, 1, 2, 3].map((axis) => corners.map(({ position }) => position[axis]));
    const points = corners.map((_, i) => [x[i], y[i], w[i]]);
    const planes = points.map((_, i) => cross(points[(i + 1) % 3], points[(i + 2) % 3]));
    const determinant = dot(points[0], planes[0]);
    this.z = z;
    this.w = w;
    this.planes = planes.map((plane) => plane.map((n) => n / determinant));
    this.frontFacing = determinant > 0 === (viewport.convention === 'opengl');
    const culled = corners[0].cullDistances.some((_, i) => corners.every((corner) => corner.cullDistances[i] < 0));
    if (culled || determinant === 0) return;

    const snap = (ndc: number, size: number): number => Math.round(((ndc + 1) * size * SUBPIXELS) / 2) / SUBPIXELS;
    const outline = this.clip(corners).map((weights) => [
      snap(dot(weights, x) / dot(weights, w), viewport.width),
      snap(dot(weights, y) / dot(weights, w), viewport.height),
    ]);
    if (outline.length === 0 || !outline.every(([px, py]) => Number.isFinite(px + py))) return;
    this.firstRow = Math.max(0, Math.ceil(Math.min(...outline.map((point) => point[1])) - 0.5));
    this.endRow = Math.min(viewport.height, Math.ceil(Math.max(...outline.map((point) => point[1])) - 0.5));
    for (let row = this.firstRow; row < this.endRow; row++) {
      this.starts.push(viewport.width);
      this.ends.push(0);
    }
    for (const [i, point] of outline.entries()) this.scanEdge(point, outline[(i + 1) % outline.length]);
  }

  covers(x: number, y: number): boolean {
    const row = y - this.firstRow;
    return row >= 0 && y < this.endRow && x >= this.starts[row] && x < this.ends[row];
  }

  /** The corners' weights at a point of the window, each divided by w there. So their sum is 1/w. */
  weightsAt(x: number, y: number): Vector {
    const point = [(2 * x) / this.viewport.width - 1, (2 * y) / this.viewport.height - 1, 1];
    return [dot(this.planes[0], point), dot(this.planes[1], point), dot(this.planes[2], point)];
  }

  /** From 0 to 1. */
  depthAt(x: number, y: number): number {
    const z = dot(this.weightsAt(x, y), this.z);
    return Math.fround(this.viewport.convention === 'opengl' ? (z + 1) / 2 : z);
  }

  /**
   * The weights of the second and third corner, the sum of all three, and the depth, as planes: the value of each at a
   * point of the window, and its slopes along x and y.
   */
  planesAt(x: number, y: number): number[] {
    const { width, height, convention } = this.viewport;
    const [a, b, c] = this.planes;
    const mixed = (values: Vector): Vector => a.map((_, i) => a[i] * values[0] + b[i] * values[1] + c[i] * values[2]);
    const z = mixed(this.z);
    const depth = convention === 'opengl' ? [z[0] / 2, z[1] / 2, (z[2] + 1) / 2] : z;
    const point = [(2 * x) / width - 1, (2 * y) / height - 1, 1];
    return [b, c, mixed([1, 1, 1]), depth].flatMap((plane) => [
      dot(plane, point),
      (2 * plane[0]) / width,
      (2 * plane[1]) / height,
    ]);
  }

  private clip(corners: readonly Corner[]): Vector[] {
    const distances = corners.map((corner) => distancesOf(corner, this.viewport));
    let polygon: Vector[] = corners.map((_, i) => corners.map((_, k) => Number(i === k)));
    for (let i = 0; i < distances[0].length; i++)
      polygon = cut(polygon, [distances[0][i], distances[1][i], distances[2][i]]);
    return polygon;
  }

  /** The fill rule: a pixel whose centre is on an edge belongs to the triangle on the side of greater x, or else y. */
  private scanEdge(a: Vector, b: Vector): void {
    const [[x0, y0], [x1, y1]] = a[1] < b[1] ? [a, b] : [b, a];
    const { firstRow, starts, ends } = this;
    const endRow = Math.min(this.endRow, Math.ceil(y1 - 0.5));
    for (let y = Math.max(firstRow, Math.ceil(y0 - 0.5)); y < endRow; y++) {
      const crossing = Math.ceil(x0 + ((x1 - x0) * (y + 0.5 - y0)) / (y1 - y0) - 0.5);
      const x = Math.max(0, Math.min(crossing, this.viewport.width));
      starts[y - firstRow] = Math.min(starts[y - firstRow], x);
      ends[y - firstRow] = Math.max(ends[y - firstRow], x);
    }
  }
}
