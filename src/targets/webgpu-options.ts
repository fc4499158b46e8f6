/** The options that matter only on WebGPU. */

export interface WebGpuOptions {
  /**
   * The shaders draw points, with `gl_PointSize` and `gl_PointCoord`. Each point becomes a quad, so they then draw
   * nothing else. Both stages need the option.
   */
  readonly pointSprites?: boolean;
  /** Keeps to WebGPU's compatibility mode, and lists the limits that are needed beyond that mode's defaults. */
  readonly compatibility?: boolean;
}
