/** What the host lays out in memory for a job of fragments. Each name is the index of a word in its record. */

export enum Setting {
  /** The address of a word for each pair of rows, which is to its first span what `next` is to the others. */
  spans,
  /** Pixels from one row of an attachment to the next. It is even, as is the number of rows, so quads lie within. */
  pitch,
  /** `fragCoord.y` is the row times the first of these floats, plus the second. */
  rowScale,
  rowShift,
  /** Four floats. */
  blendConstant,
  /** The address of the depth buffer, and that of the attachment at each location. */
  depth = blendConstant + 4,
  attachments,
}

/** What a triangle covers of a pair of rows. */
export enum Span {
  /**
   * The bytes from here to the next span of these rows, or 0; and to the triangle. So records can be moved as a whole.
   */
  next,
  triangle,
  y,
  /** Where its first quad starts, and where its last ends. */
  left,
  right,
  /** For each lane of a quad: the first covered pixel of its row, and the one after the last. */
  starts,
  ends = starts + 4,
  size = ends + 4,
}

/** A plane is three floats: its value at the centre of the origin, and its slopes along x and y. */
export enum TriangleField {
  /** The x and y of a pixel near the triangle. */
  origin,
  /** The planes of the second and third corner's weights, divided by w, and that of 1/w. */
  weights = 2,
  depth = weights + 9,
  /** The w of the second and third corner. */
  w = depth + 3,
  /** For each scalar of each input: its value at the first corner, and how much more it is at the other two. */
  inputs = w + 2,
}
