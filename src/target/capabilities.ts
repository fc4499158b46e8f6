/**
 * What a target can say for itself. A lowering is chosen by a capability that is off, never by a target's name, and
 * `--lower NAME` turns one off to test that lowering where the feature is native.
 */
export interface Capabilities {
  // Control flow
  /** A jump may leave several constructs at once, or leave a `block`. Without it only `break` and `continue` remain. */
  multiLevelExits: boolean;
  /** Constructs have results. Without it, values that depend on control flow live in variables. */
  mergedValues: boolean;
  /** A discarded fragment does not keep a loop running. */
  terminatingDiscard: boolean;
  /** Barriers may stand in control flow that is uniform without provably being so. */
  unprovenUniformity: boolean;
  /** Infinities, and operations on constants outside their domain, are not compile errors. */
  lenientConstants: boolean;

  // Operations
  /** `mod`: the remainder with the divisor's sign. */
  flooredMod: boolean;
  /** `isNan` and `isInf`. */
  floatClassTests: boolean;
  /** `normalize`, `faceForward`, `reflect`, `refract` and `dot` on scalars. */
  scalarGeometry: boolean;
  inverse: boolean;
  outerProduct: boolean;
  /** `addCarry` and `subBorrow`. */
  carry: boolean;
  mulHigh: boolean;
}

export type Capability = keyof Capabilities;
