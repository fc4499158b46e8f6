/** What the host lays out in memory for a job of fragments. Each name is the index of a word in its record. */

export enum Setting {
  /** The address of a word for each pair of rows, which is to its first span what `next` is to the others. */
  spans,
  /** The pair of rows that is the job's first item. */
  firstPair,
  /** Pixels from one row of an attachment to the next. A row has room to spare, and their number is even, so quads lie within. */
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
  /** The first covered pixel of each row, and the one after the last, in 16 bits each. The first row has the low ones. */
  starts,
  ends,
  size,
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
