/** `GL_KHR_cooperative_matrix`: its constants and functions. `matrix-checks.ts` has its types and operators. */
import { fitProduct } from '../../../ir/cooperative-matrices.js';
import type { Inst } from '../../../ir/nodes.js';
import { MATRIX_INTRINSICS } from '../../../ir/opcodes/vulkan/cooperative-matrices.js';
import { isScalarOrVector } from '../../../ir/type-queries.js';
import { BOOL, I32, isSharedSpace, type Type, U32, VOID } from '../../../ir/types.js';
import { withLayout } from '../../shared/cooperative-matrices.js';
import type { Recipe } from '../../shared/recipes.js';
import { type Overload, overload, parameter } from '../builtins/overload.js';
import { type Expr, Kind, rootVariable } from '../tree/tree.js';
import type { Feature } from './feature.js';

const GATE = 'KHR_cooperative_matrix';
const SATURATING = 0x10;
const [ROW_MAJOR, COLUMN_MAJOR] = [0, 1];

const { coopLoad, coopMulAdd, coopStore } = MATRIX_INTRINSICS;

const load: Recipe = (b, [matrix, array, first, stride, layout]) => {
  const build = (constant: Inst): Inst =>
    b.intrinsic(coopLoad, [b.access(array, first), constant, stride], 0, matrix.pointee);
  return b.store(matrix, withLayout(b, layout, build));
};

const store: Recipe = (b, [matrix, array, first, stride, layout]) =>
  withLayout(b, layout, (constant) =>
    b.intrinsic(coopStore, [b.access(array, first), constant, stride, matrix], 0, VOID),
  );

const mulAdd: Recipe = (b, args, type) =>
  b.intrinsic(coopMulAdd, args.slice(0, 3), Number(args[3]?.number === SATURATING), type);

function checkPlace([, array, , , layout]: readonly Expr[]): string | undefined {
  if (!isSharedSpace(rootVariable(array)?.space ?? 'function')) return "the array must be in a buffer, or 'shared'";
  if (!layout.isConstant) return 'the layout must be a constant expression';
  const isUnknown = layout.kind === Kind.constant && layout.detail !== ROW_MAJOR && layout.detail !== COLUMN_MAJOR;
  return isUnknown ? `there is no layout ${layout.detail}` : undefined;
}

function checkOperands([, , { type }, operands]: readonly Expr[]): string | undefined {
  if (!operands?.detail) return undefined;
  if (operands.detail !== SATURATING) return 'the last argument must be 0 or gl_MatrixOperandsSaturatingAccumulation';
  return type.kind === 'cooperativeMatrix' && type.element.class === 'float' ? 'only integers saturate' : undefined;
}

function transfers(name: string, [matrix, array]: readonly (Type | undefined)[]): Overload[] {
  if (matrix?.kind !== 'cooperativeMatrix' || array?.kind !== 'array') return [];
  if (!isScalarOrVector(array.element) || array.element.scalar === BOOL) return [];
  const reads = name === 'coopMatLoad';
  const place = [parameter(array, 'memory'), ...[U32, U32, I32].map((type) => parameter(type))];
  const traits = { reads, writes: !reads, checkArguments: checkPlace };
  return [
    overload(name, VOID, [parameter(matrix, reads ? 'out' : 'in'), ...place], [GATE], reads ? load : store, traits),
  ];
}

function products(name: string, types: readonly Type[]): Overload[] {
  const [a, b, sum] = types.filter((type) => type.kind === 'cooperativeMatrix');
  if (!sum || !fitProduct(a, b, sum)) return [];
  const matrices = [a, b, sum].map((type) => parameter(type));
  return [matrices, [...matrices, parameter(I32, 'in', true)]].map((parameters) =>
    overload(name, sum, parameters, [GATE], mulAdd, { checkArguments: checkOperands }),
  );
}

export const COOPERATIVE_MATRICES: Feature = {
  extensions: GATE,
  capability: 'cooperativeMatrices',
  // The parser makes the type from the parameters that follow the word.
  types: () => [['coopmat', VOID, GATE]],
  overloads(name, _, types) {
    if (name === 'coopMatLoad' || name === 'coopMatStore') return transfers(name, types);
    return name === 'coopMatMulAdd' ? products(name, types) : undefined;
  },
  constants: [
    ['int', GATE, { MatrixUseA: 0, MatrixUseB: 1, MatrixUseAccumulator: 2 }],
    ['int', GATE, { CooperativeMatrixLayoutRowMajor: ROW_MAJOR, CooperativeMatrixLayoutColumnMajor: COLUMN_MAJOR }],
    ['int', GATE, { MatrixOperandsSaturatingAccumulation: SATURATING }],
  ],
};
