/** Files whose pictures may rightly differ. Each has an edit that takes the cause out, after which they must match. */

export interface KnownDifference {
  readonly cause: string;
  readonly paths: readonly string[];
  readonly remove: (source: string) => string;
}

export const KNOWN_DIFFERENCES: readonly KnownDifference[] = [];
