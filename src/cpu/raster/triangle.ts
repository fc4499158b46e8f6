/**
 * Triangle set-up. Clipping only decides coverage. The weights come from the unclipped corners in homogeneous
 * coordinates (Olano and Greer, 1997), so no varying is ever interpolated twice.
 */
import type { Viewport } from './framebuffer.js';
import { Primitive, pixelFrom, type Vector } from './primitive.js';
import { snap } from './vertices.js';

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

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

export class Triangle extends Primitive {
  constructor(
    viewport: Viewport,
    private readonly cull?: 'front' | 'back',
  ) {
    super(viewport);
  }

  protected rasterize(a: number, b: number, c: number): void {
    const { planes, vertices } = this;
    const { positions } = vertices;
    this.setLineThrough(0, 4 * b, 4 * c);
    const determinant =
      positions[4 * a] * planes[0] + positions[4 * a + 1] * planes[1] + positions[4 * a + 3] * planes[2];
    this.frontFacing = determinant > 0 === (this.viewport.convention === 'opengl');
    if (determinant === 0 || this.cull === (this.frontFacing ? 'front' : 'back')) return;
    if (vertices.isOnScreen(a) && vertices.isOnScreen(b) && vertices.isOnScreen(c))
      this.scan(vertices.points, this.corners);
    else this.clipAndScan();
    this.setLineThrough(3, 4 * c, 4 * a);
    this.setLineThrough(6, 4 * a, 4 * b);
    for (let i = 0; i < 9; i++) planes[i] /= determinant;
  }

  /** Sets a plane to the line through two points of clip space, seen along z: the cross product of their (x, y, w). */
  private setLineThrough(at: number, a: number, b: number): void {
    const { planes } = this;
    const { positions } = this.vertices;
    planes[at] = positions[a + 1] * positions[b + 3] - positions[a + 3] * positions[b + 1];
    planes[at + 1] = positions[a + 3] * positions[b] - positions[a] * positions[b + 3];
    planes[at + 2] = positions[a] * positions[b + 1] - positions[a + 1] * positions[b];
  }

  private clipAndScan(): void {
    const { vertices, corners, viewport } = this;
    const byCorner = (value: (corner: number) => number): Vector => [value(0), value(1), value(2)];
    let polygon = [0, 1, 2].map((corner) => byCorner((other) => Number(other === corner)));
    for (let plane = 0; plane < vertices.planes; plane++) {
      const distances = byCorner((corner) => vertices.distance(corners[corner], plane));
      if (distances.every((distance) => distance < 0)) return;
      polygon = clipPolygon(polygon, distances);
    }
    const [x, y, w] = [0, 1, 3].map((axis) => byCorner((corner) => this.coordinate(corner, axis)));
    const points = polygon.flatMap((weights) => [
      snap(dot(weights, x) / dot(weights, w), viewport.width),
      snap(dot(weights, y) / dot(weights, w), viewport.height),
    ]);
    if (points.every(Number.isFinite)) this.scan(Float64Array.from(points), Int32Array.from(polygon.keys()));
  }

  /** Scan-converts a convex polygon. `outline` has the indices of its corners among the window coordinates `points`. */
  private scan(points: Float64Array, outline: Int32Array): void {
    const { starts, ends } = this;
    const { width, height } = this.viewport;
    let least = Infinity;
    let most = -Infinity;
    let area = 0;
    for (let i = 0, previous = 2 * outline[outline.length - 1]; i < outline.length; previous = 2 * outline[i++]) {
      const y = points[2 * outline[i] + 1];
      least = Math.min(least, y);
      most = Math.max(most, y);
      area += (points[previous] + points[2 * outline[i]]) * (y - points[previous + 1]);
    }
    if (area === 0) return;
    this.firstRow = pixelFrom(least, height);
    this.endRow = pixelFrom(most, height);
    for (let i = 0, previous = 2 * outline[outline.length - 1]; i < outline.length; previous = 2 * outline[i++]) {
      // Every edge runs towards greater y, so that two triangles compute their shared edge alike.
      const rises = points[previous + 1] < points[2 * outline[i] + 1];
      const from = rises ? previous : 2 * outline[i];
      const to = rises ? 2 * outline[i] : previous;
      const side = rises === area > 0 ? ends : starts;
      const x0 = points[from];
      const y0 = points[from + 1];
      const dx = points[to] - x0;
      const dy = points[to + 1] - y0;
      for (let y = pixelFrom(y0, height), end = pixelFrom(points[to + 1], height); y < end; y++)
        side[y] = pixelFrom(x0 + (dx * (y + 0.5 - y0)) / dy, width);
    }
  }
}
