/** What the host lays out in memory for a job of fragments. Each name is the index of a word in its record. */

/** The most pixels along a side of a picture. */
export const LARGEST_SIDE = 16384;

export enum Setting {
  /** The address of a `Pair` for each pair of rows. */
  pairs,
  /** The pair of rows that is the job's first item. */
  firstPair,
  /** Pixels from one row of an attachment to the next. A row has room to spare, and their number is even, so quads lie within. */
  pitch,
  /** `fragCoord.y` is the row times the first of these floats, plus the second. */
  rowScale,
  rowShift,
  /** Four floats. */
  blendConstant,
  /** A `SurfaceField` record for the depth buffer, and then one for the attachment at each location. */
  surfaces = blendConstant + 4,
}

export enum SurfaceField {
  address,
  /** Sixteen bytes of blank pixels. */
  blank,
  size = blank + 4,
}

/** The index of the record of the attachment at a location. That of the depth buffer has the location -1. */
export const surfaceAt = (location: number): number => Setting.surfaces + SurfaceField.size * (location + 1);

/** The head of the list of spans of a pair of rows. */
export enum Pair {
  /** As in a span. */
  next,
  /** Whether the rows must first be filled with blank pixels. */
  isBlank,
  size,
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
