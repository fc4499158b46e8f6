/** Checks the scopes and semantics that GL_KHR_memory_scope_semantics adds to atomic functions and barriers. */
import { Op } from '../../../ir/op.js';
import { SCOPES, SEMANTICS, STORAGE_SEMANTICS } from '../../shared/memory-order.js';
import type { Expr } from '../tree/tree.js';

const { Acquire, Release, AcquireRelease, MakeAvailable, MakeVisible, Volatile } = SEMANTICS;
const ORDERS = Acquire | Release | AcquireRelease;
const ANY_STORAGE = Object.values(STORAGE_SEMANTICS).reduce((all, bit) => all | bit);
/** `gl_ScopeShaderCallEXT` */
const LAST_SCOPE = 6;

/** `op` is what the semantics are for. A compare-and-exchange that fails is a load. */
function semanticsError(op: Op, storage: number, semantics: number): string | undefined {
  const order = semantics & ORDERS;
  const [acquires, releases] = [order & ~Release, order & ~Acquire];
  if (storage & ~ANY_STORAGE || semantics & ~(ORDERS | MakeAvailable | MakeVisible | Volatile))
    return "the scope must be followed by 'gl_StorageSemantics' constants, and then by 'gl_Semantics' constants";
  if (order & (order - 1)) return "to both acquire and release, use 'gl_SemanticsAcquireRelease' alone";
  if (!releases && semantics & MakeAvailable) return 'only a release can make writes available';
  if (!acquires && semantics & MakeVisible) return 'only an acquire can make writes visible';
  if (op === Op.atomicLoad && releases) return 'a load cannot release';
  if (op === Op.atomicStore && acquires) return 'a store cannot acquire';
  return op === Op.barrier && semantics & Volatile ? 'a barrier cannot be volatile' : undefined;
}

/** `args` are the last arguments of a call: none, or a scope and one or two pairs of storage classes and semantics. */
export function scopedError(op: Op, args: readonly Expr[]): string | undefined {
  if (args.length === 0) return undefined;
  const [scope, storage, semantics, storageOnFailure = 0, onFailure = 0] = args.map(({ detail }) => Number(detail));
  if (scope < SCOPES.Device || scope > LAST_SCOPE) return "the scope must be a 'gl_Scope' constant";
  return semanticsError(op, storage, semantics) ?? semanticsError(Op.atomicLoad, storageOnFailure, onFailure);
}

export function controlBarrierError([execution, ...rest]: readonly Expr[]): string | undefined {
  const canWait = [SCOPES.Workgroup, SCOPES.Subgroup, SCOPES.Invocation].includes(Number(execution.detail));
  return canWait ? scopedError(Op.barrier, rest) : 'only a workgroup or a subgroup can be waited for';
}
