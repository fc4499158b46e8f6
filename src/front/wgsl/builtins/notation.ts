/**
 * Families of overloads over scalars, vectors and matrices, written as the specification writes them. A signature is
 * parsed when it is first called, and errors quote it.
 *
 *   S                     one of the family's scalar types
 *   vecN<S>, matCxR<S>    a letter stands for a dimension, which the first argument that has it decides
 *   T                     S or vecN<S>
 *   T<bool>               as many components as T, of another scalar
 *   I                     i32 or u32
 *   E                     an exponent: i32, or an abstract integer if both it and S are abstract
 */
import type { Recipe } from '../../shared/recipes.js';
import { isAbstract } from '../types/queries.js';
import {
  ABSTRACT_FLOAT,
  ABSTRACT_INT,
  BOOL,
  F16,
  F32,
  I32,
  matrixOf,
  type ScalarType,
  type Type,
  U32,
  VOID,
  vectorOf,
} from '../types/types.js';
import { alternatives, type Candidate, type Family, type Meaning, type Row } from './family.js';

export const CONCRETE_INTEGERS = [I32, U32];
export const CONCRETE_NUMBERS = [I32, U32, F32, F16];
export const INTEGERS = [ABSTRACT_INT, I32, U32];
export const FLOATS = [ABSTRACT_FLOAT, F32, F16];
export const SIGNED = [ABSTRACT_INT, I32, ...FLOATS];
export const NUMBERS = [...INTEGERS, ...FLOATS];
export const SCALARS = [...NUMBERS, BOOL];

/** The scalar types of a signature that does not mention `S`. */
export const FIXED = [BOOL];

/** A type in the notation. Each dimension is a digit or a letter, and a vector has one column. */
interface Pattern {
  readonly scalar: string;
  readonly columns: string;
  readonly rows: string;
  readonly allowsScalar: boolean;
}

function parsePattern(text: string): Pattern {
  const [shape, scalar] = text.split(/[<>]/);
  if (shape === 'T') return { scalar: scalar ?? 'S', columns: '1', rows: 'N', allowsScalar: true };
  if (!scalar) return { scalar: shape, columns: '1', rows: '1', allowsScalar: true };
  const isMatrix = shape.startsWith('mat');
  return { scalar, columns: isMatrix ? shape[3] : '1', rows: shape[isMatrix ? 5 : 3], allowsScalar: false };
}

type Dimensions = Map<string, number>;

/** Reads the dimensions off the arguments. Returns undefined if one is not the right kind of type. */
function dimensionsOf(patterns: readonly Pattern[], types: readonly Type[]): Dimensions | undefined {
  const dimensions: Dimensions = new Map();
  const decide = (letter: string, size: number): void => {
    if (!dimensions.has(letter)) dimensions.set(letter, Number(letter) || size);
  };
  decide('1', 1);
  for (let i = 0; i < patterns.length; i++) {
    const { columns, rows, allowsScalar } = patterns[i];
    const type = types[i];
    if (!type.scalar || (type.kind === 'matrix') !== (columns !== '1')) return undefined;
    if (type.kind === 'scalar' && !allowsScalar) return undefined;
    decide(columns, type.length);
    decide(rows, type.kind === 'matrix' ? type.column.length : type.length);
  }
  return dimensions;
}

/** The scalar type of a parameter that takes `i32` or `u32`. An abstract argument becomes `i32`. */
export function indexType(argument: Type | undefined): ScalarType {
  return argument?.scalar === U32 ? U32 : I32;
}

function scalarIn(name: string, generic: ScalarType, argument: Type | undefined): ScalarType | undefined {
  if (name === 'S') return generic;
  if (name === 'E') return isAbstract(generic) && argument?.scalar === ABSTRACT_INT ? ABSTRACT_INT : I32;
  return name === 'I' ? indexType(argument) : SCALARS.find((scalar) => scalar.name === name);
}

function typeIn(pattern: Pattern, dimensions: Dimensions, generic: ScalarType, argument?: Type): Type {
  const scalar = scalarIn(pattern.scalar, generic, argument);
  if (!scalar) return VOID;
  const columns = dimensions.get(pattern.columns) ?? Number(pattern.columns);
  const rows = dimensions.get(pattern.rows) ?? Number(pattern.rows);
  return columns === 1 ? vectorOf(scalar, rows) : matrixOf(scalar, columns, rows);
}

interface Form {
  readonly parameters: readonly Pattern[];
  readonly result: Pattern;
}

function parseForm(text: string): Form {
  const [parameters, result = 'void'] = text.split(' -> ');
  return { parameters: parameters.match(/[\w<>]+/g)?.map(parsePattern) ?? [], result: parsePattern(result) };
}

class WrittenFamily implements Family {
  private forms: Form[] | undefined = undefined;

  constructor(
    private readonly signatures: string,
    private readonly scalars: readonly ScalarType[],
    private readonly meaning: Meaning,
  ) {}

  candidates(types: readonly Type[]): Candidate[] {
    this.forms ??= this.signatures.split('; ').map(parseForm);
    const candidates: Candidate[] = [];
    for (const form of this.forms) {
      const dimensions = form.parameters.length === types.length && dimensionsOf(form.parameters, types);
      if (!dimensions) continue;
      // Only an abstract argument converts, so a concrete one decides `S`.
      const decided = types.find((type, i) => form.parameters[i].scalar === 'S' && !isAbstract(type))?.scalar;
      for (const scalar of this.scalars) {
        if (decided && scalar !== decided) continue;
        const parameters = form.parameters.map((pattern, i) => typeIn(pattern, dimensions, scalar, types[i]));
        candidates.push({ parameters, result: typeIn(form.result, dimensions, scalar), meaning: this.meaning });
      }
    }
    return candidates;
  }

  usage(): string {
    const lists = this.signatures.split('; ').map((signature) => signature.split(' -> ')[0]);
    const text = alternatives(lists).replace(/\bI\b/g, 'i32 or u32').replace(/\bE\b/g, 'i32');
    const names = this.scalars.filter((scalar) => !isAbstract(scalar)).map((scalar) => scalar.name);
    const variables = [
      /\bT\b/.test(text) && 'T is S or vecN<S>',
      /\b[ST]\b/.test(text) && `S is ${alternatives(names)}`,
    ];
    const legend = variables.filter(Boolean).join(' and ');
    return legend ? `${text}, where ${legend}` : text;
  }
}

/** `signatures` has one or more, such as `(T, S) -> T`, separated by `;`. */
export function family(signatures: string, scalars: readonly ScalarType[], meaning: Meaning): Family {
  return new WrittenFamily(signatures, scalars, meaning);
}

/** Makes a row for each of `recipes`. They share their signatures and `traits`. */
export function rows(
  signatures: string,
  scalars: readonly ScalarType[],
  recipes: Record<string, Recipe>,
  traits: Omit<Meaning, 'recipe'>,
): Row[] {
  return Object.keys(recipes).map((name) => [name, family(signatures, scalars, { recipe: recipes[name], ...traits })]);
}

/** Makes rows for functions or operators that const-expressions may use. */
export function pure(
  signatures: string,
  scalars: readonly ScalarType[],
  recipes: Record<string, Recipe>,
  check?: Meaning['check'],
): Row[] {
  return rows(signatures, scalars, recipes, { isConst: true, check });
}
