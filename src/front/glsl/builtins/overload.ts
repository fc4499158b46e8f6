/**
 * Built-in functions are written as families, in a notation near the specification's, and expanded when first called.
 *
 *   T(T, S)   T is a scalar or vector of the family's scalars, and S its scalar
 *   V, M, Q   a vector, a matrix, a square matrix; `Mt`, `Mcolumn` and `Mrow` follow from the matrix
 *   T<bool>   as many components as T or V, of another scalar
 *
 * A parameter may be marked `out`, `memory` or `const`.
 */

import { scalarOf, withScalar } from '../../../ir/type-queries.js';
import {
  F16,
  F32,
  F64,
  I8,
  I16,
  I32,
  I64,
  type MatrixType,
  matrixOf,
  type ScalarType,
  type Type,
  U8,
  U16,
  U32,
  U64,
  vectorOf,
} from '../../../ir/types.js';
import type { Recipe } from '../../shared/recipes.js';
import { ALWAYS, DOUBLES, FLOAT16, FULL_INTEGERS, type Gate, INT8, INT16, INT64 } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import type { BuiltinCallee, Direction, Expr, Parameter, VariableSymbol } from '../tree/tree.js';

export interface Traits {
  /** A call with constant arguments is a constant expression. */
  readonly pure?: boolean;
  /** Built-in variables that the recipe gets after the arguments. */
  readonly implicit?: readonly string[];
  /** Whether the function reads or writes its first `memory` argument, or else the image that is its first. */
  readonly reads?: boolean;
  readonly writes?: boolean;
  /** Checks arguments whose types already match, and returns an error message if they are invalid. */
  readonly checkArguments?: (args: readonly Expr[], globals: readonly VariableSymbol[]) => string | undefined;
}

export interface Overload extends BuiltinCallee, Traits {
  /** The overload is available where all of these gates are open. */
  readonly gates: readonly Gate[];
}

export interface Family extends Traits {
  /** The recipe for each name. */
  readonly recipes: Record<string, Recipe>;
  /** One or more signatures, separated by `;`. */
  readonly signatures: string;
  readonly scalars: readonly ScalarType[];
  readonly gate: Gate;
}

/** Families that are built together, when a shader first calls a function whose name matches `pattern`. */
export interface Group {
  readonly pattern: RegExp;
  readonly families: () => Family[];
}

export const FLOAT = [F32];
/** The types of the transcendental functions, which have no overloads for doubles. */
export const TRANSCENDENTAL_FLOATS = [F32, F16];
export const FLOATS = [F32, F64, F16];
export const SIGNED = [I32, I64, I16, I8];
export const INTEGERS = [...SIGNED, U32, U64, U16, U8];

export function family(
  signatures: string,
  scalars: readonly ScalarType[],
  gate: Gate,
  recipes: Record<string, Recipe>,
  traits: Traits = {},
): Family {
  return { signatures, scalars, gate, recipes, ...traits };
}

export function pure(
  signatures: string,
  scalars: readonly ScalarType[],
  gate: Gate,
  recipes: Record<string, Recipe>,
): Family {
  return family(signatures, scalars, gate, recipes, { pure: true });
}

const ARITHMETIC_GATES = new Map<Type, Gate>([
  [U32, FULL_INTEGERS],
  [F64, DOUBLES],
  [F16, FLOAT16],
  [I64, INT64],
  [U64, INT64],
  [I16, INT16],
  [U16, INT16],
  [I8, INT8],
  [U8, INT8],
]);

/** Returns the gate for arithmetic on a type. Some extensions only allow the type to be stored. */
export function arithmeticGate(type: Type): Gate {
  return (type.scalar && ARITHMETIC_GATES.get(type.scalar)) ?? ALWAYS;
}

export function overload(
  name: string,
  returnType: Type,
  parameters: readonly Parameter[],
  gates: readonly Gate[],
  recipe: Recipe,
  { pure, implicit, reads, writes, checkArguments }: Traits = {},
): Overload {
  return {
    kind: 'builtin',
    name,
    returnType,
    parameters,
    gates,
    recipe,
    pure,
    implicit,
    reads,
    writes,
    checkArguments,
  };
}

export function parameter(
  type: Type,
  direction: Direction = 'in',
  isConstant: Parameter['isConstant'] = false,
): Parameter {
  return { type, direction, isConstant, memory: undefined };
}

/** Lists the types that the generic type of a signature (`T`, `V`, `M` or `Q`) stands for. */
function instances(variable: string | undefined, scalar: ScalarType): Type[] {
  const sizes = [2, 3, 4];
  if (variable === 'Q') return sizes.map((n) => matrixOf(scalar, n, n));
  if (variable === 'M') return sizes.flatMap((columns) => sizes.map((rows) => matrixOf(scalar, columns, rows)));
  const lengths = variable === 'T' ? [1, ...sizes] : variable === 'V' ? sizes : [1];
  return lengths.map((length) => vectorOf(scalar, length));
}

function typeIn(notation: string, generic: Type, typeNamed: (name: string) => Type): Type {
  const { scalar, length, column } = generic as MatrixType;
  if (notation === 'S') return scalar;
  if (notation === 'S3') return vectorOf(scalar, 3);
  if (notation === 'Mt') return matrixOf(scalar, column.length, length);
  if (notation === 'Mcolumn') return column;
  if (notation === 'Mrow') return vectorOf(scalar, length);
  if (notation.length === 1) return generic;
  return notation[1] === '<' ? withScalar(generic, scalarOf(builtinType(notation.slice(2, -1)))) : typeNamed(notation);
}

export function expandFamily(name: string, from: Family, typeNamed = builtinType): Overload[] {
  const overloads: Overload[] = [];
  for (const signature of from.signatures.split('; ')) {
    const [result, ...notations] = signature.split(/[(,)] ?/).filter(Boolean);
    const marked = notations.map((notation) => notation.split(' ').reverse());
    const variable = /\b[QMTV]\b/.exec(signature)?.[0];
    for (const scalar of from.scalars) {
      const gates = [from.gate, arithmeticGate(scalar)];
      for (const generic of instances(variable, scalar)) {
        const parameters = marked.map(([notation, mark = 'in']) =>
          parameter(
            typeIn(notation, generic, typeNamed),
            mark === 'const' ? 'in' : (mark as Direction),
            mark === 'const',
          ),
        );
        overloads.push(overload(name, typeIn(result, generic, typeNamed), parameters, gates, from.recipes[name], from));
      }
    }
  }
  return overloads;
}
