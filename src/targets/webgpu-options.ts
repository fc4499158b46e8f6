/** The options that matter only on WebGPU. */

export interface WebGpuOptions {
  /**
   * The shaders draw points, with `gl_PointSize` and `gl_PointCoord`. Each point becomes a quad, so they then draw
   * nothing else. Both stages need the option.
   */
  readonly pointSprites?: boolean;
}
