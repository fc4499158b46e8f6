/** The rules for linking and precision that each GLSL version implies. */
import type { SourceRules, VaryingQualifier } from '../../../ir/source-rules.js';

/** The versions from which the two ends of a varying may disagree on a qualifier. */
const RELAXED_FROM: readonly [qualifier: VaryingQualifier, desktop: number, es: number][] = [
  ['interpolation', 440, 310],
  ['sampling', 430, 100],
  ['invariant', 420, 300],
];

export function sourceRulesOf({ version, es }: { version: number; es: boolean }): SourceRules {
  return {
    precision: es ? 'required' : 'inferred',
    typedComparison: true,
    declarationIsUse: false,
    keepsUnusedBlocks: es,
    ...(es && version === 300 && { fetchesZeroOutside: true }),
    acceptsExtensions: es,
    separateRegisters: false,
    family: es ? { name: 'GLSL ES', version } : { name: 'desktop GLSL' },
    // Desktop GLSL may be meant for Vulkan, which identifies a resource by its binding alone.
    uniformsSharedByName: es ? 'all' : 'unbound',
    uniformsSharingPrecision: !es ? 'none' : version <= 300 ? 'all' : 'loose',
    ignoresUnusedPrecision: version === 100,
    matchedQualifiers: RELAXED_FROM.filter((row) => version < row[es ? 2 : 1]).map((row) => row[0]),
    matchesInvariantBuiltins: version === 100,
    requiresPosition: !es && version < 140,
  };
}
