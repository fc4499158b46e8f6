/** The matrix of macros and constants that a shader's variants are made from, as `--variants` and the plugin take it. */
import { checkOptions, OptionError, type OptionTable, RECORD, unknownName } from '../../driver/option-checks.js';
import type { CompileOptions } from '../../driver/options.js';
import { getOrInsert } from '../../ir/collections.js';
import { LIMITS } from '../../source/limits.js';
import { blamingFile, parseJson, readUtf8 } from '../files.js';

type MacroValue = string | number | boolean;
type ConstantValue = number | boolean | null;
export type VariantValue = MacroValue | ConstantValue;

export interface VariantMatrix {
  /** The values of each macro. `false` leaves it undefined, and `true` defines it as 1. */
  defines?: Readonly<Record<string, readonly MacroValue[]>>;
  /** The values of each specialization constant or override, by name or id. `null` leaves it overridable. */
  specialization?: Readonly<Record<string, readonly ConstantValue[]>>;
  /** A combination is left out if it has all the values of one of these. A list stands for any of its values. */
  exclude?: readonly Readonly<Record<string, VariantValue | readonly VariantValue[]>>[];
}

/** One combination. All the variants of a shader have the same names, in the same order. */
export interface Variant {
  readonly defines: Record<string, MacroValue>;
  readonly specialization: Record<string, ConstantValue>;
}

const MATRIX: OptionTable<VariantMatrix> = {
  defines: RECORD,
  specialization: RECORD,
  exclude: { wanted: 'an array of objects', accepts: (rules) => Array.isArray(rules) && rules.every(RECORD.accepts) },
};

const isNumberOrBoolean = (value: unknown): boolean => Number.isFinite(value) || typeof value === 'boolean';

/** The two kinds of axis. `unset` is the value that changes nothing. */
export const AXIS_KINDS = {
  defines: {
    unset: false,
    wanted: 'true, false, numbers or strings',
    accepts: (value: unknown) => isNumberOrBoolean(value) || typeof value === 'string',
  },
  specialization: {
    unset: null,
    wanted: 'true, false, numbers or null',
    accepts: (value: unknown) => isNumberOrBoolean(value) || value === null,
  },
} as const;

type Kind = keyof typeof AXIS_KINDS;
type Axes = Map<string, readonly VariantValue[]>;

/** Checks a matrix's axes and returns them. `kinds` collects the kind of each name, over all matrices. */
function axesOf(matrix: VariantMatrix, kinds: Map<string, Kind>): Axes {
  if (!RECORD.accepts(matrix)) throw new OptionError('a matrix of variants must be an object');
  checkOptions('a matrix of variants', matrix, MATRIX);
  const axes: Axes = new Map();
  for (const kind of ['defines', 'specialization'] as const) {
    const { accepts, wanted } = AXIS_KINDS[kind];
    for (const [name, values] of Object.entries<readonly VariantValue[]>(matrix[kind] ?? {})) {
      if (kind === 'defines' && !/^[a-z_]\w*$/i.test(name)) throw new OptionError(`'${name}' is no name for a macro`);
      if (getOrInsert(kinds, name, () => kind) !== kind)
        throw new OptionError(`'${name}' is both a macro and a constant`);
      if (!Array.isArray(values) || values.length === 0 || !values.every(accepts))
        throw new OptionError(`the values of '${name}' must be a list of ${wanted}, with at least one`);
      // A set also turns -0 into 0, as JSON does in the manifest.
      axes.set(name, [...new Set(values)]);
    }
  }
  return axes;
}

/** For each axis that an exclusion names, its index and the values that match. */
type Exclusion = [axis: number, values: Set<VariantValue>][];

function exclusionsOf({ exclude = [] }: VariantMatrix, axes: Axes): Exclusion[] {
  if (exclude.length > LIMITS.exclusions)
    throw new OptionError(`a matrix has more exclusions than the limit of ${LIMITS.exclusions}`);
  const names = [...axes.keys()];
  return exclude.map((rule) =>
    Object.entries(rule).map(([name, given]) => {
      const known = axes.get(name);
      if (!known) throw unknownName(`an exclusion names '${name}', which the matrix does not have`, name, names);
      const values = [given].flat();
      const stray = values.findIndex((value) => !known.includes(value));
      if (stray >= 0)
        throw new OptionError(
          `an exclusion names the value ${JSON.stringify(values[stray])}, which '${name}' never has`,
        );
      return [names.indexOf(name), new Set(values)];
    }),
  );
}

const countOf = (axes: Axes): number => [...axes.values()].reduce((count, { length }) => count * length, 1);

/** Yields the combinations that are not excluded. The last axis changes fastest. */
function* combinationsOf(axes: Axes, exclusions: readonly Exclusion[]): Generator<Map<string, VariantValue>> {
  const [names, lists, count] = [[...axes.keys()], [...axes.values()], countOf(axes)];
  for (let index = 0; index < count; index++) {
    let stride = count;
    const values = lists.map((list) => {
      stride /= list.length;
      return list[Math.floor(index / stride) % list.length];
    });
    if (!exclusions.some((rule) => rule.every(([axis, matching]) => matching.has(values[axis]))))
      yield new Map(names.map((name, axis) => [name, values[axis]]));
  }
}

/**
 * Lists the variants of a matrix, or those of several matrices without repeats.
 *
 * @throws {OptionError} if a matrix is invalid, or beyond the limits.
 */
export function variantsOf(given: VariantMatrix | readonly VariantMatrix[]): Variant[] {
  const matrices: readonly VariantMatrix[] = Array.isArray(given) ? given : [given];
  const kinds = new Map<string, Kind>();
  const axes = matrices.map((matrix) => axesOf(matrix, kinds));
  if (kinds.size > LIMITS.axes)
    throw new OptionError(`there are more macros and constants than the limit of ${LIMITS.axes}`);
  if (axes.reduce((sum, one) => sum + countOf(one), 0) > LIMITS.combinations)
    throw new OptionError(`there are more combinations than the limit of ${LIMITS.combinations}, before exclusions`);

  const variants = new Map<string, Variant>();
  for (const [i, matrix] of matrices.entries()) {
    for (const values of combinationsOf(axes[i], exclusionsOf(matrix, axes[i]))) {
      const pick = (wanted: Kind): object => {
        const names = [...kinds.keys()].filter((name) => kinds.get(name) === wanted);
        return Object.fromEntries(names.map((name) => [name, values.get(name) ?? AXIS_KINDS[wanted].unset]));
      };
      const variant = { defines: pick('defines'), specialization: pick('specialization') } as Variant;
      if (variants.set(JSON.stringify(variant), variant).size > LIMITS.variants)
        throw new OptionError(`there are more variants than the limit of ${LIMITS.variants}`);
    }
  }
  if (variants.size === 0) throw new OptionError('the matrix leaves no variant');
  return [...variants.values()];
}

/** Reads a matrix from a JSON file. Throws `FileError`. */
export function readVariants(path: string): Variant[] {
  return blamingFile(path, () => variantsOf(parseJson(path, readUtf8(path)) as VariantMatrix));
}

/** Names a variant by what it sets, as in `SHADOWS LIGHTS=4`. */
export function variantName({ defines, specialization }: Variant): string {
  const macros = Object.entries(defines).filter(([, value]) => value !== false);
  const constants = Object.entries(specialization).filter(([, value]) => value !== null);
  return (
    [
      ...macros.map(([name, value]) => (value === true ? name : `${name}=${value}`)),
      ...constants.map(([name, value]) => `${name}=${value}`),
    ].join(' ') || 'default'
  );
}

/**
 * Returns the options that compile a variant. Its values replace those in `options`. A shader need not have every
 * constant, since one may belong to another stage or stand under `#ifdef`: those that it lacks are added to `lacking`.
 */
export function optionsOfVariant(options: CompileOptions, variant: Variant, lacking: Set<string>): CompileOptions {
  const merge = <Value>(own: Record<string, Value> | undefined, kind: Kind): Record<string, Value> => {
    const isUnset = (name: string): boolean => variant[kind][name] === AXIS_KINDS[kind].unset;
    const entries = Object.entries({ ...own, ...variant[kind] }).filter(([name]) => !isUnset(name));
    return Object.fromEntries(entries) as Record<string, Value>;
  };
  const specialization = merge(options.specialization, 'specialization');
  return {
    ...options,
    defines: merge(options.defines, 'defines'),
    specialization: Object.keys(specialization).length > 0 ? specialization : options.specialization && {},
    mayLackConstant: (key) => Object.hasOwn(variant.specialization, key) && Boolean(lacking.add(key)),
  };
}
