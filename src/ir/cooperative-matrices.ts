/** The types of cooperative matrices. Only the front ends that read Vulkan's extensions, and the text form, make them. */
import { getOrInsert, WeakCache } from './collections.js';
import { type CooperativeMatrixType, type MatrixParameter, makeType, type Override, type ScalarType } from './types.js';

/** The scopes that Vulkan allows: the workgroup and the subgroup. */
const SCOPES = [2, 3];
/** The uses are numbered as the operands of a product are: A, B and the accumulator. */
const USES = [0, 1, 2];

const interned = new WeakCache<CooperativeMatrixType>();
const overrideKeys = new WeakMap<Override, string>();
let overrideCount = 0;

function keyOf(parameter: MatrixParameter): string {
  return typeof parameter === 'number'
    ? `${parameter}`
    : getOrInsert(overrideKeys, parameter, () => `@${overrideCount++}`);
}

export function cooperativeMatrixOf(element: ScalarType, shape: CooperativeMatrixType['shape']): CooperativeMatrixType {
  return interned.getOrInsert(`${element.name} ${shape.map(keyOf)}`, () =>
    makeType<CooperativeMatrixType>({ kind: 'cooperativeMatrix', element, shape }),
  );
}

/** Says what is wrong with a shape, as far as it is known before the pipeline is created. */
export function findShapeError([scope, rows, columns, use]: readonly MatrixParameter[]): string | undefined {
  if (!SCOPES.some((one) => mayAgree(one, scope)))
    return 'the scope of a cooperative matrix must be the subgroup or the workgroup';
  if (!USES.some((one) => mayAgree(one, use))) return `a cooperative matrix has no use ${use}`;
  const isEmpty = [rows, columns].some((size) => typeof size === 'number' && size < 1);
  return isEmpty ? 'a cooperative matrix must have rows and columns' : undefined;
}

/** Whether two parameters are equal, or may become so when the pipeline is created. */
function mayAgree(a: MatrixParameter, b: MatrixParameter): boolean {
  return a === b || typeof a === 'object' || typeof b === 'object';
}

/** Whether one matrix can be converted to the other, which changes only the type of its elements. */
export function haveOneShape(a: CooperativeMatrixType, b: CooperativeMatrixType): boolean {
  return a.shape.every((parameter, i) => mayAgree(parameter, b.shape[i]));
}

/** Whether `a` times `b` can be added to `sum`. */
export function fitProduct(a: CooperativeMatrixType, b: CooperativeMatrixType, sum: CooperativeMatrixType): boolean {
  const [scope, m, n] = sum.shape;
  const k = a.shape[2];
  const expected = [
    [scope, m, k],
    [scope, k, n],
    [scope, m, n],
  ];
  return [a, b, sum].every(({ shape }, use) =>
    [...expected[use], use].every((wanted, i) => mayAgree(wanted, shape[i])),
  );
}
