/**
 * Triangle set-up: which pixels a triangle covers, and how much each corner weighs at any point.
 *
 * Clipping only decides coverage. The weights come from the unclipped corners in homogeneous coordinates (Olano and
 * Greer, 1997), so no varying is ever interpolated twice. Row 0 is where y is -1, which is the bottom in OpenGL and
 * the top in Vulkan.
 */

export type Vector = readonly number[];

import type { DepthRange } from '../../ir/conventions.js';

/** The API whose rules decide the winding of a front face and the provoking vertex. */
export type Convention = 'opengl' | 'vulkan';

export interface Viewport {
  readonly width: number;
  readonly height: number;
  readonly convention: Convention;
  readonly depthRange: DepthRange;
}

/** Corners snap to this fraction of a pixel, as they do on a GPU. */
const SUBPIXELS = 256;

/**
 * The size of the guard band, in viewports. Triangles are clipped in x and y only beyond it. That is rare, so triangles
 * that share an edge rasterize exactly the same edge.
 */
const GUARD_BAND = 64;

const NO_ROWS: number[] = [];

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** The line through two points of clip space, seen along z: the cross product of their (x, y, w). */
function lineThrough(a: Vector, b: Vector): number[] {
  return [a[1] * b[3] - a[3] * b[1], a[3] * b[0] - a[0] * b[3], a[0] * b[1] - a[1] * b[0]];
}

const snap = (ndc: number, size: number): number => Math.round(((ndc + 1) * size * SUBPIXELS) / 2) / SUBPIXELS;

/** The fill rule: a pixel whose centre is on an edge belongs to the triangle on the side of greater x, or else y. */
const pixelFrom = (edge: number, size: number): number =>
  (edge < 0 ? 0 : edge > size ? size : Math.ceil(edge - 0.5)) | 0;

/** A vertex in clip space, with the results that all of its triangles share. */
export class Corner {
  /** The distances to the view volume's planes, then the shader's clip distances. Negative means outside. */
  readonly distances: Vector;
  /** The snapped window coordinates, or undefined if the vertex is outside any plane. */
  readonly point: Vector | undefined;

  constructor(
    readonly position: Vector,
    clipDistances: Vector,
    readonly cullDistances: Vector,
    { width, height, depthRange }: Viewport,
  ) {
    const [x, y, z, w] = position;
    const far = GUARD_BAND * w;
    const distances = [depthRange === 'zero-to-one' ? z : w + z, w - z, far + x, far - x, far + y, far - y];
    this.distances = clipDistances.length > 0 ? distances.concat(clipDistances) : distances;
    const isInside = this.distances.every((distance) => distance >= 0);
    this.point = isInside ? [snap(x / w, width), snap(y / w, height)] : undefined;
  }
}

/**
 * Clips a polygon against one plane (Sutherland-Hodgman). The polygon's points are barycentric weights, and `plane`
 * holds the distance of each of the triangle's corners from the plane.
 */
function clipPolygon(polygon: Vector[], plane: Vector): Vector[] {
  if (plane[0] >= 0 && plane[1] >= 0 && plane[2] >= 0) return polygon;
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [dot(from, plane), dot(to, plane)];
    const kept = a >= 0 ? [from] : [];
    return a >= 0 === b >= 0 ? kept : [...kept, from.map((weight, k) => (weight * b - to[k] * a) / (b - a))];
  });
}

export class Triangle {
  /** The triangle may cover the rows from `firstRow` up to, but not including, `endRow`. */
  firstRow = 0;
  endRow = 0;
  /** By row from `firstRow`: the first covered pixel, and the one after the last. */
  starts = NO_ROWS;
  ends = NO_ROWS;
  readonly frontFacing: boolean;
  /** The corners' clip coordinates z and w. */
  readonly z: Vector;
  readonly w: Vector;
  /** For each corner, the plane over normalized device coordinates that gives its weight divided by w. */
  private readonly planes: readonly Vector[];

  /** Sets up and scan-converts a triangle. A culled triangle covers no rows. */
  constructor(
    first: Corner,
    second: Corner,
    third: Corner,
    private readonly viewport: Viewport,
    cull?: 'front' | 'back',
  ) {
    const a = first.position;
    const b = second.position;
    const c = third.position;
    const planes = [lineThrough(b, c), lineThrough(c, a), lineThrough(a, b)];
    const determinant = a[0] * planes[0][0] + a[1] * planes[0][1] + a[3] * planes[0][2];
    for (let i = 0; i < 3; i++) for (let k = 0; k < 3; k++) planes[i][k] /= determinant;
    this.planes = planes;
    this.z = [a[2], b[2], c[2]];
    this.w = [a[3], b[3], c[3]];
    this.frontFacing = determinant > 0 === (viewport.convention === 'opengl');
    if (determinant === 0 || cull === (this.frontFacing ? 'front' : 'back')) return;
    if (first.cullDistances.some((own, i) => own < 0 && second.cullDistances[i] < 0 && third.cullDistances[i] < 0))
      return;
    const isInside = first.point && second.point && third.point;
    this.scan(isInside ? [first.point, second.point, third.point] : this.clip([first, second, third]));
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

  /** Returns the window depth at a point, from 0 to 1. */
  depthAt(x: number, y: number): number {
    const z = dot(this.weightsAt(x, y), this.z);
    return Math.fround(this.viewport.depthRange === 'zero-to-one' ? z : (z + 1) / 2);
  }

  /**
   * Writes four plane equations: the weights of the second and third corners, the sum of all three weights, and the
   * depth. Each is its value at the window point (x, y), followed by its slopes along x and y.
   */
  writePlanes(x: number, y: number, floats: Float32Array, start: number): void {
    const { width, height, depthRange } = this.viewport;
    const scale = depthRange === 'zero-to-one' ? 1 : 0.5;
    const { planes, z } = this;
    const point = [(2 * x) / width - 1, (2 * y) / height - 1, 1];
    const sum = [0, 0, 0];
    const depth = [0, 0, 1 - scale];
    for (let i = 0; i < 3; i++) {
      for (let k = 0; k < 3; k++) {
        sum[k] += planes[i][k];
        depth[k] += planes[i][k] * z[i] * scale;
      }
    }
    const wanted = [planes[1], planes[2], sum, depth];
    for (let i = 0, at = start; i < wanted.length; i++) {
      floats[at++] = dot(wanted[i], point);
      floats[at++] = (2 * wanted[i][0]) / width;
      floats[at++] = (2 * wanted[i][1]) / height;
    }
  }

  /** Clips the triangle against all planes, and returns the remaining polygon in window coordinates. */
  private clip(corners: readonly Corner[]): Vector[] {
    const [a, b, c] = corners.map(({ distances }) => distances);
    if (a.some((own, i) => own < 0 && b[i] < 0 && c[i] < 0)) return [];
    let polygon: Vector[] = corners.map((_, i) => corners.map((_, k) => Number(i === k)));
    for (let i = 0; i < a.length; i++) polygon = clipPolygon(polygon, [a[i], b[i], c[i]]);
    const [x, y] = [0, 1].map((axis) => corners.map(({ position }) => position[axis]));
    return polygon.map((weights) => [
      snap(dot(weights, x) / dot(weights, this.w), this.viewport.width),
      snap(dot(weights, y) / dot(weights, this.w), this.viewport.height),
    ]);
  }

  private scan(outline: readonly Vector[]): void {
    const { width, height } = this.viewport;
    let least = Infinity;
    let most = -Infinity;
    for (let i = 0; i < outline.length; i++) {
      if (!Number.isFinite(outline[i][0] + outline[i][1])) return;
      least = Math.min(least, outline[i][1]);
      most = Math.max(most, outline[i][1]);
    }
    this.firstRow = pixelFrom(least, height);
    this.endRow = pixelFrom(most, height);
    const rows = Math.max(0, this.endRow - this.firstRow);
    this.starts = new Array(rows);
    this.ends = new Array(rows);
    for (let row = 0; row < rows; row++) {
      this.starts[row] = width;
      this.ends[row] = 0;
    }
    for (let i = 0; i < outline.length; i++) {
      const from = outline[i];
      const to = outline[(i + 1) % outline.length];
      if (from[1] < to[1]) this.scanEdge(from[0], from[1], to[0], to[1]);
      else this.scanEdge(to[0], to[1], from[0], from[1]);
    }
  }

  private scanEdge(x0: number, y0: number, x1: number, y1: number): void {
    const { firstRow, starts, ends } = this;
    const { width, height } = this.viewport;
    for (let y = pixelFrom(y0, height), end = pixelFrom(y1, height); y < end; y++) {
      const x = pixelFrom(x0 + ((x1 - x0) * (y + 0.5 - y0)) / (y1 - y0), width);
      if (x < starts[y - firstRow]) starts[y - firstRow] = x;
      if (x > ends[y - firstRow]) ends[y - firstRow] = x;
    }
  }
}
