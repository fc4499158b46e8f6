/**
 * Line set-up, by the diamond-exit rule (OpenGL 4.6, section 14.5.1). A line is one pixel wide, and covers the pixels
 * whose inscribed diamond it leaves. So the lines of a strip do not draw their shared vertex twice.
 */
import { Primitive } from './primitive.js';
import { snap } from './vertices.js';

/** An end of the clipped line: its window coordinates, its w, and how far it is from the first corner to the second. */
interface End {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly t: number;
}

/** The specification settles ties by moving the line by -ε along x, and by much less along y. */
const NUDGE_X = 2 ** -16;
const NUDGE_Y = 2 ** -28;

export class Line extends Primitive {
  protected rasterize(a: number, b: number): void {
    const { vertices } = this;
    let [enters, leaves] = [0, 1];
    for (let plane = 0; plane < vertices.planes; plane++) {
      const from = vertices.distance(a, plane);
      const to = vertices.distance(b, plane);
      if (!(from >= 0 || to >= 0)) return;
      if (!(from >= 0)) enters = Math.max(enters, from / (from - to));
      if (!(to >= 0)) leaves = Math.min(leaves, from / (from - to));
    }
    if (!(enters < leaves)) return;
    const [first, second] = [this.endAt(enters), this.endAt(leaves)];
    const [dx, dy] = [second.x - first.x, second.y - first.y];
    const isSteep = Math.abs(dy) > Math.abs(dx);
    const length = isSteep ? dy : dx;
    if (length === 0 || !Number.isFinite(dx + dy)) return;

    // The weights change along the major axis only, as they do on Vulkan's lines that are not strict.
    for (let corner = 0; corner < 2; corner++) {
      const weightAt = ({ t, w }: End): number => (corner === 0 ? 1 - t : t) / w;
      const slope = (weightAt(second) - weightAt(first)) / length;
      this.setPlane(corner, first.x, first.y, weightAt(first), isSteep ? 0 : slope, isSteep ? slope : 0);
    }
    // The first corner is the provoking vertex, which in OpenGL is where the line ends.
    if (this.viewport.convention === 'opengl') this.scan(second, first, isSteep);
    else this.scan(first, second, isSteep);
  }

  private endAt(t: number): End {
    const along = (axis: number): number => (1 - t) * this.coordinate(0, axis) + t * this.coordinate(1, axis);
    const w = along(3);
    return { x: snap(along(0) / w, this.viewport.width), y: snap(along(1) / w, this.viewport.height), w, t };
  }

  /** Steps along the major axis u. In each column of pixels across it, the line passes through one diamond. */
  private scan(from: End, to: End, isSteep: boolean): void {
    const { starts, ends } = this;
    const { width, height } = this.viewport;
    const [[u0, v0], [u1, v1]] = [from, to].map(({ x, y }) =>
      isSteep ? [y - NUDGE_Y, x - NUDGE_X] : [x - NUDGE_X, y - NUDGE_Y],
    );
    const [columns, rows] = isSteep ? [height, width] : [width, height];
    const slope = (v1 - v0) / (u1 - u0);
    const direction = Math.sign(u1 - u0);
    const isBeforeExit = (u: number, v: number, column: number, row: number): boolean =>
      direction * (u - column - 0.5) <= 0 || Math.abs(u - column - 0.5) + Math.abs(v - row - 0.5) < 0.5;

    this.firstRow = Math.min(height, Math.max(0, Math.floor(Math.min(from.y, to.y)) - 1));
    this.endRow = Math.min(height, Math.max(0, Math.floor(Math.max(from.y, to.y)) + 2));
    for (let row = this.firstRow; row < this.endRow; row++) this.clearRow(row);
    const last = Math.min(columns - 1, Math.floor(Math.max(u0, u1)));
    for (let column = Math.max(0, Math.floor(Math.min(u0, u1))); column <= last; column++) {
      const row = Math.floor(v0 + slope * (column + 0.5 - u0));
      if (row < 0 || row >= rows || !isBeforeExit(u0, v0, column, row) || isBeforeExit(u1, v1, column, row)) continue;
      const x = isSteep ? row : column;
      const y = isSteep ? column : row;
      starts[y] = Math.min(starts[y], x);
      ends[y] = Math.max(ends[y], x + 1);
    }
  }
}
