/** Where the parts of a type lie in a buffer. Other files import these through `layout.ts`, which computes them. */

export interface Layout {
  /** The size in bytes. A runtime-sized array counts as empty. */
  readonly size: number;
  readonly align: number;
  /** The distance in bytes between a vector's components, a matrix's columns or an array's elements. */
  readonly stride: number;
  /**
   * The layout of one component, column or element. In a row-major matrix, the column's stride is the distance between
   * rows.
   */
  readonly element?: Layout;
  readonly members?: readonly MemberLayout[];
}

export interface MemberLayout {
  readonly offset: number;
  readonly layout: Layout;
}
