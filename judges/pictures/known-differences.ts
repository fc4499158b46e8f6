/** The shaders whose pictures differ for a cause that is not tepui's. The list may only shrink. */

interface KnownDifference {
  readonly cause: string;
  /** Takes the cause out of a source, and as little else as it can. */
  readonly remove: (source: string) => string;
  readonly paths: readonly string[];
}

export const KNOWN_DIFFERENCES: readonly KnownDifference[] = [
  {
    cause: 'a hash multiplies a sine by 43758, and with it the last bit of its argument',
    remove: (source) => source.replace(/43758\.\d*/g, '0.43758'),
    paths: [
      'real/gl-transitions/FilmBurn.frag',
      'real/gl-transitions/fragment.frag',
      'real/gl-transitions/tangentMotionBlur.frag',
    ],
  },
];
