/** What a module's code does with the world around it. That decides which invocations need to run at all. */
import { hasImplicitLod } from '../ir/image-operands.js';
import type { Module } from '../ir/module.js';
import { type Inst, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { infoOf, isAtomic, isSubgroupOperation } from '../ir/opcodes/table.js';
import type { ImageType } from '../ir/types.js';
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
  const inputs = new Set<Variable>();
  const written = new Set<Variable>();
  const usage = { needsQuads: false, hasEffects: false, knowsItsPlace: false };
  walkModule(module, (inst) => {
    const { op, args } = inst;
    for (const arg of args) if (arg.op === Op.global && arg.space === 'input') inputs.add(arg.variable);
    usage.needsQuads ||= op === Op.sample ? hasImplicitLod(inst) : (infoOf(inst).effects & Effect.convergent) !== 0;
    const stores = (op === Op.store || isAtomic(op)) && isExternal(args[0]);
    if (stores && rootOf(args[0]).op === Op.global) written.add(rootOf(args[0]).variable);
    usage.hasEffects ||= stores || op === Op.print || op === Op.imageStore;
    usage.knowsItsPlace ||=
      isSubgroupOperation(inst) || (op === Op.fetch && (args[0].type as ImageType).dim === 'subpass');
  });
  const setsDepth = module.variables.some(({ decorations }) => decorations.builtin === 'fragDepth');
  const testsEarly = module.modes.earlyFragmentTests === true || !(usage.hasEffects || setsDepth);
  return { inputs: [...inputs], written, testsEarly, ...usage };
}
