/** What a module's code does with the world around it. That decides which invocations need to run at all. */
import { variableUses } from '../analysis/variable-uses.js';
import { hasImplicitLod } from '../ir/image-operands.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { infoOf, isAtomic, isSubgroupOperation } from '../ir/opcodes/table.js';
import { walkModule } from '../ir/walk.js';

export interface Usage {
  /** The inputs that it reads. */
  readonly inputs: readonly Variable[];
  /** It looks at the other fragments of its quad, so those must run even where nothing is covered. */
  readonly needsQuads: boolean;
  /** It writes memory that outlives it, or prints. */
  readonly hasEffects: boolean;
  /** The buffers that it stores to by their names. */
  readonly written: ReadonlySet<Variable>;
  /** The depth test cannot be changed by it, or must not be, so fragments that fail it need not run. */
  readonly testsEarly: boolean;
  /** It can tell invocations apart by other means than their inputs. */
  readonly knowsItsPlace: boolean;
}

/** Whether a store through the pointer can be seen by others than the invocation and its workgroup. */
export function isExternal(pointer: Inst): boolean {
  return pointer.space === 'storage' || pointer.space === 'counter' || pointer.space === 'texel';
}

export function usageOf(module: Module): Usage {
  const inputs: Variable[] = [];
  const written = new Set<Variable>();
  for (const [variable, { writes, atomics }] of variableUses(module)) {
    if (variable.space === 'input') inputs.push(variable);
    if (isExternal(variable.pointer) && writes.length + atomics.length > 0) written.add(variable);
  }
  const usage = { needsQuads: false, hasEffects: false, knowsItsPlace: false };
  walkModule(module, (inst) => {
    const { op, args } = inst;
    usage.needsQuads ||= op === Op.sample ? hasImplicitLod(inst) : (infoOf(inst).effects & Effect.convergent) !== 0;
    const stores = (op === Op.store || isAtomic(op)) && isExternal(args[0]);
    usage.hasEffects ||= stores || op === Op.print || op === Op.imageStore;
    usage.knowsItsPlace ||= isSubgroupOperation(inst) || (op === Op.fetch && args[0].imageType.dim === 'subpass');
  });
  const setsDepth = module.variables.some(({ decorations }) => decorations.builtin === 'fragDepth');
  const testsEarly = module.modes.earlyFragmentTests === true || !(usage.hasEffects || setsDepth);
  return { inputs, written, testsEarly, ...usage };
}
