/**
 * Finds the variants of a shader that one compilation can serve.
 *
 * Variants start as one group, which is split by each fingerprint that could tell them apart. A group of one needs no
 * more fingerprints. Those of the paired vertex shader count only if the compiler has asked for that shader, so a macro
 * that only the vertex stage reads seldom costs a compilation of the fragment stage.
 */
import { getOrInsert } from '../../ir/collections.js';
import type { Api } from '../../ir/conventions.js';
import { type Diagnostic, formatDiagnostic } from '../../source/diagnostics.js';
import type { Aspect } from './fingerprint.js';
import { type Variant, variantName } from './matrix.js';

/** Callers split by this one themselves, so that they can hand the groups to several threads. */
export const FIRST_ASPECT: Aspect = { isOfPartner: false, api: 'vulkan' };

export interface VariantResult {
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the compiler has asked for the paired vertex shader. */
  readonly readPartner?: boolean;
  /** The constants of the variant that the shader does not have. */
  readonly lacking?: ReadonlySet<string>;
}

export interface VariantCompiler<Result> {
  /** Returns undefined if there is none because of an error. Such a variant shares nothing. */
  fingerprint(variant: Variant, aspect: Aspect): string | undefined;
  compile(variant: Variant): Result;
}

export interface Shared<Result> {
  /** The first is the one that was compiled. */
  readonly variants: readonly Variant[];
  readonly result: Result;
}

/** Splits a group by fingerprint, and keeps its order. */
export function split(
  group: readonly Variant[],
  fingerprint: (variant: Variant, index: number) => string | undefined,
): (readonly Variant[])[] {
  if (group.length === 1) return [group];
  const groups = new Map<string | number, Variant[]>();
  for (const [i, variant] of group.entries()) getOrInsert(groups, fingerprint(variant, i) ?? i, () => []).push(variant);
  return [...groups.values()];
}

/** Compiles variants that agree in `FIRST_ASPECT`. */
export function compileGroup<Result extends VariantResult>(
  group: readonly Variant[],
  compiler: VariantCompiler<Result>,
): Shared<Result>[] {
  const by = (isOfPartner: boolean, api: Api) => (variants: readonly Variant[]) =>
    split(variants, (variant) => compiler.fingerprint(variant, { isOfPartner, api }));
  return [group].flatMap(by(false, 'opengl')).flatMap((alike) => {
    const first = compiler.compile(alike[0]);
    const groups = first.readPartner ? [alike].flatMap(by(true, 'vulkan')).flatMap(by(true, 'opengl')) : [alike];
    return groups.map((variants, i) => ({ variants, result: i === 0 ? first : compiler.compile(variants[0]) }));
  });
}

/** Lists each diagnostic once, with the first variant that has it and the number of the others. */
export function diagnosticsOf(all: readonly Shared<VariantResult>[]): Diagnostic[] {
  const found = new Map<string, { diagnostic: Diagnostic; first: Variant; count: number }>();
  for (const { variants, result } of all) {
    for (const [text, diagnostic] of new Map(result.diagnostics.map((one) => [formatDiagnostic(one), one])))
      getOrInsert(found, text, () => ({ diagnostic, first: variants[0], count: 0 })).count += variants.length;
  }
  const total = all.reduce((sum, { variants }) => sum + variants.length, 0);
  return [...found.values()].map(({ diagnostic, first, count }) => {
    const others = count > 1 ? ` and ${count - 1} more` : '';
    const where = count === total && total > 1 ? 'every variant' : `the variant '${variantName(first)}'${others}`;
    return { ...diagnostic, message: `${diagnostic.message} (in ${where})` };
  });
}

/** Finds a constant that variants set and none of them has, which is most likely a misspelt name. */
export function strayConstant(all: readonly Shared<VariantResult>[]): string | undefined {
  return Object.keys(all[0]?.variants[0].specialization ?? {}).find((key) => {
    const sets = ({ specialization }: Variant): boolean => specialization[key] !== null;
    const isUsed = all.some(({ variants, result }) => sets(variants[0]) && !result.lacking?.has(key));
    return !isUsed && all.some(({ variants }) => variants.some(sets));
  });
}
