/** Point set-up. A point is a square around its vertex, and is dropped whole if that is outside the view volume. */
import { Primitive, pixelFrom } from './primitive.js';

export class Point extends Primitive {
  override readonly isPoint = true;

  protected rasterize(vertex: number): void {
    const { vertices } = this;
    const { width, height, convention } = this.viewport;
    const w = this.coordinate(0, 3);
    if (!vertices.isOnScreen(vertex) || Math.abs(this.coordinate(0, 0)) > w || Math.abs(this.coordinate(0, 1)) > w)
      return;
    const { pointSize } = vertices.layout;
    const wanted = pointSize === undefined ? 1 : (vertices.scalar(vertex, pointSize) as number);
    const size = Math.max(wanted || 1, 1);
    const x = vertices.points[2 * vertex];
    const y = vertices.points[2 * vertex + 1];
    this.firstRow = pixelFrom(y - size / 2, height);
    this.endRow = pixelFrom(y + size / 2, height);
    this.starts.fill(pixelFrom(x - size / 2, width), this.firstRow, this.endRow);
    this.ends.fill(pixelFrom(x + size / 2, width), this.firstRow, this.endRow);

    // `gl_PointCoord` runs from the top down, which in OpenGL is against the rows.
    const across = 1 / (size * w);
    const down = convention === 'opengl' ? -across : across;
    this.setPlane(0, x, y, 0, -across, -down);
    this.setPlane(1, x, y, 0.5 / w, across, 0);
    this.setPlane(2, x, y, 0.5 / w, 0, down);
  }
}
