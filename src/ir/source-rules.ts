/**
 * What a source language promises and demands where languages differ. A front end states it, so that no pass asks which
 * language or version a module came from.
 */

/** The qualifiers of a varying that some languages let differ between its two ends. */
export type VaryingQualifier = 'interpolation' | 'sampling' | 'invariant';

export interface SourceRules {
  /**
   * Where an operation gets its precision from. `stated`: from its own flags. `inferred`: from its operands, where
   * precision is optional and all that is unqualified is high. `required`: from its operands too, but every value has a
   * precision of its own, built-ins included.
   */
  readonly precision: 'stated' | 'inferred' | 'required';
  /** The type of a combined image always tells whether its lookups compare. */
  readonly typedComparison: boolean;
  /** An input or output that is declared counts as used, even if it is not `referenced`. */
  readonly declarationIsUse: boolean;
  /** The application may look up a uniform block that the code does not use. */
  readonly keepsUnusedBlocks: boolean;
  /** The author has asked for each extension that the code uses, so the output may need it too rather than emulate it. */
  readonly acceptsExtensions: boolean;
  /** Buffers, textures and samplers may be numbered apart, as HLSL's registers are, so equal bindings are no error. */
  readonly separateRegisters: boolean;

  /** The stages of a program that state a family must state the same one, and the same version of it. */
  readonly family?: { readonly name: string; readonly version?: number };
  /** Which uniforms are one and the same in all the stages that use their name. `unbound` are those without a binding. */
  readonly uniformsSharedByName: 'none' | 'unbound' | 'all';
  /** Which of the shared uniforms have one precision in all stages. `loose` are those outside blocks. */
  readonly uniformsSharingPrecision: 'none' | 'loose' | 'all';
  /** The precisions of a uniform may differ after all if only one stage references it. */
  readonly ignoresUnusedPrecision: boolean;
  /** The qualifiers that each input must have in common with the output that feeds it. */
  readonly matchedQualifiers: readonly VaryingQualifier[];
  /** A built-in input may be invariant only if the output that it is computed from is. */
  readonly matchesInvariantBuiltins: boolean;
  /** A program links only if its vertex shader writes the position. */
  readonly requiresPosition: boolean;
}

/** The rules of code that says everything itself and is linked by locations and bindings alone. */
export const EXPLICIT_RULES: SourceRules = {
  precision: 'stated',
  typedComparison: false,
  declarationIsUse: true,
  keepsUnusedBlocks: false,
  acceptsExtensions: false,
  separateRegisters: true,
  uniformsSharedByName: 'none',
  uniformsSharingPrecision: 'none',
  ignoresUnusedPrecision: false,
  matchedQualifiers: [],
  matchesInvariantBuiltins: false,
  requiresPosition: false,
};
