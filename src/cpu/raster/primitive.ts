/**
 * A point, line or triangle after set-up: which pixels it covers, and how much each of three corners weighs anywhere.
 * The fragment stages know only this form. A line repeats one of its vertices, and a point has the same one three times.
 *
 * A draw sets up one object again and again, so that a primitive costs no allocation.
 */
import type { Scalar } from '../../ir/values.js';
import type { Viewport } from './framebuffer.js';
import type { Vertices } from './vertices.js';

export type Vector = readonly number[];

/** The fill rule: a pixel whose centre is on an edge belongs to the primitive on the side of greater x, or else y. */
export const pixelFrom = (edge: number, size: number): number =>
  (edge > 0.5 ? (edge < size ? Math.ceil(edge - 0.5) : size) : 0) | 0;

export abstract class Primitive {
  /** The value of `gl_PrimitiveID`. */
  id = 0;
  frontFacing = true;
  /** Whether the weights of the second and third corner are `gl_PointCoord`. */
  readonly isPoint: boolean = false;
  vertices!: Vertices;
  /** The vertex at each corner. Flat varyings come from the first. */
  readonly corners = new Int32Array(3);
  /** The primitive may cover the rows from `firstRow` up to, but not including, `endRow`. */
  firstRow = 0;
  endRow = 0;
  /** For each of those rows: the first covered pixel, and the one after the last. The row on either side is empty. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** For each corner, the plane over normalized device coordinates (x, y, 1) that gives its weight divided by w. */
  protected readonly planes = new Float64Array(9);

  constructor(protected readonly viewport: Viewport) {
    this.starts = new Int32Array(viewport.height + 1);
    this.ends = new Int32Array(viewport.height + 1);
  }

  /** Becomes the primitive with these vertices. Returns whether it covers any pixel. */
  setUp(vertices: Vertices, a: number, b: number, c: number): boolean {
    const { corners } = this;
    this.vertices = vertices;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    this.firstRow = this.endRow = 0;
    if (!vertices.areCulled(a, b, c)) this.rasterize(a, b, c);
    // The first row then covers a pixel, which serves as an origin near the primitive.
    while (this.firstRow < this.endRow && this.starts[this.firstRow] >= this.ends[this.firstRow]) this.firstRow++;
    if (this.firstRow > 0) this.clearRow(this.firstRow - 1);
    this.clearRow(this.endRow);
    return this.firstRow < this.endRow;
  }

  covers(x: number, y: number): boolean {
    return y >= this.firstRow && y < this.endRow && x >= this.starts[y] && x < this.ends[y];
  }

  /** A scalar in the row of a corner's vertex. */
  scalar(corner: number, index: number): Scalar {
    return this.vertices.scalar(this.corners[corner], index);
  }

  /** A clip coordinate of a corner. */
  coordinate(corner: number, axis: number): number {
    return this.vertices.positions[4 * this.corners[corner] + axis];
  }

  /** The corners' weights at a point of the window, each divided by w there. So their sum is 1/w. */
  weightsAt(x: number, y: number): Vector {
    const { planes, viewport } = this;
    const [u, v] = [(2 * x) / viewport.width - 1, (2 * y) / viewport.height - 1];
    return [0, 3, 6].map((at) => planes[at] * u + planes[at + 1] * v + planes[at + 2]);
  }

  /** Returns the window depth at a point, from 0 to 1. */
  depthAt(x: number, y: number): number {
    const z = this.weightsAt(x, y).reduce((sum, weight, corner) => sum + weight * this.coordinate(corner, 2), 0);
    return Math.fround(this.viewport.depthRange === 'zero-to-one' ? z : (z + 1) / 2);
  }

  /**
   * Writes four plane equations: the weights of the second and third corners, the sum of all three weights, and the
   * depth. Each is its value at the window point (x, y), followed by its slopes along x and y.
   */
  writePlanes(x: number, y: number, floats: Float32Array, start: number): void {
    const { planes } = this;
    const { width, height, depthRange } = this.viewport;
    const scale = depthRange === 'zero-to-one' ? 1 : 0.5;
    const u = (2 * x) / width - 1;
    const v = (2 * y) / height - 1;
    const perColumn = 2 / width;
    const perRow = 2 / height;
    const z0 = this.coordinate(0, 2) * scale;
    const z1 = this.coordinate(1, 2) * scale;
    const z2 = this.coordinate(2, 2) * scale;
    const write = (at: number, a: number, b: number, c: number, shift: number): void => {
      floats[at] = b;
      floats[at + 3] = c;
      floats[at + 6] = a + b + c;
      floats[at + 9] = a * z0 + b * z1 + c * z2 + shift;
    };
    const weight = (at: number): number => planes[at] * u + planes[at + 1] * v + planes[at + 2];
    write(start, weight(0), weight(3), weight(6), 1 - scale);
    write(start + 1, planes[0] * perColumn, planes[3] * perColumn, planes[6] * perColumn, 0);
    write(start + 2, planes[1] * perRow, planes[4] * perRow, planes[7] * perRow, 0);
  }

  /** Sets the planes, and the rows with their coverage. */
  protected abstract rasterize(a: number, b: number, c: number): void;

  /** Makes a row cover no pixel. */
  protected clearRow(row: number): void {
    this.starts[row] = this.viewport.width;
    this.ends[row] = 0;
  }

  /** Sets the plane of a corner from one over window coordinates, which has `value` at (x, y). */
  protected setPlane(corner: number, x: number, y: number, value: number, alongX: number, alongY: number): void {
    const [halfWidth, halfHeight] = [this.viewport.width / 2, this.viewport.height / 2];
    this.planes[3 * corner] = alongX * halfWidth;
    this.planes[3 * corner + 1] = alongY * halfHeight;
    this.planes[3 * corner + 2] = value + alongX * (halfWidth - x) + alongY * (halfHeight - y);
  }
}
