/**
 * The rules for precision and linking in which source languages differ. A front end records them on the module, so that
 * no pass has to ask for the language or its version.
 */

/** The qualifiers in which some languages let an output differ from the input that it feeds. */
export type VaryingQualifier = 'interpolation' | 'sampling' | 'invariant';

export interface SourceRules {
  /**
   * Where an operation gets its precision from. `stated`: from its own flags. `inferred`: from its operands, where
   * precision is optional and all that is unqualified is high. `required`: from its operands too, but every value has a
   * precision of its own, built-ins included.
   */
  readonly precision: 'stated' | 'inferred' | 'required';
  /** The type of a combined image always tells whether its lookups are depth comparisons. */
  readonly typedComparison: boolean;
  /** An input or output that is declared counts as used, even if it is not `referenced`. */
  readonly declarationIsUse: boolean;
  /** The application may look up a uniform block that the code does not use. */
  readonly keepsUnusedBlocks: boolean;
  /**
   * The author has asked for each extension that the code uses, so the output may need it too rather than emulate it.
   */
  readonly acceptsExtensions: boolean;
  /**
   * Buffers, textures and samplers may be numbered separately, as HLSL's registers are, so equal bindings are no error.
   */
  readonly separateRegisters: boolean;
  /**
   * The code relies on what WGSL guarantees. An operation outside its domain gives what its evaluator gives, an index or
   * a texel coordinate that is out of range reaches no other memory, and workgroup memory starts at zero.
   */
  readonly guarantees?: boolean;
  /** The code may rely on WebGL 2, where a texel outside its texture reads as zeros. */
  readonly fetchesZeroOutside?: boolean;

  /**
   * The source follows WebGPU's rules, and the application builds its pipelines from the interface as it is declared.
   * Every entry point has a `signature` and a `staticUse`, and reflection uses WGSL's names for types.
   */
  readonly followsWebGpu?: boolean;

  /** The language family, such as GLSL ES. All stages that state one must agree on its name and its version. */
  readonly family?: { readonly name: string; readonly version?: number };
  /** Which uniforms are shared by all stages that declare the same name. `unbound` means those without a binding. */
  readonly uniformsSharedByName: 'none' | 'unbound' | 'all';
  /** Which of the shared uniforms have one precision in all stages. `loose` are those outside blocks. */
  readonly uniformsSharingPrecision: 'none' | 'loose' | 'all';
  /** As an exception, a uniform's precision may differ between stages if only one of them references it. */
  readonly ignoresUnusedPrecision: boolean;
  /** The qualifiers that each input must have in common with the output that feeds it. */
  readonly matchedQualifiers: readonly VaryingQualifier[];
  /** A built-in input may be invariant only if the output that it is computed from is. */
  readonly matchesInvariantBuiltins: boolean;
  /** A program links only if its vertex shader writes the position. */
  readonly requiresPosition: boolean;
}

/** The rules of a fully explicit language such as SPIR-V, which is linked by locations and bindings alone. */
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
