/** Finds a module's inputs and side effects, which decide which invocations the engines can skip. */
import { variableUses } from '../analysis/variable-uses.js';
import { hasImplicitLod } from '../ir/image-operands.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { infoOf, isAtomic, isSubgroupOperation } from '../ir/opcodes/table.js';
import { everyScalar } from '../ir/values.js';
import { walkModule } from '../ir/walk.js';

export interface Usage {
  /** The inputs that the shader reads. */
  readonly inputs: readonly Variable[];
  /** The outputs that may end up other than zero. */
  readonly outputs: ReadonlySet<Variable>;
  /** Whether the shader reads from other fragments of its quad, so that helper invocations must run. */
  readonly needsQuads: boolean;
  /** Whether the shader prints, or writes to buffers or images. */
  readonly hasEffects: boolean;
  /** The buffers that the shader writes directly through their variables. */
  readonly written: ReadonlySet<Variable>;
  /** Whether the depth test can run before the shader: it asks for early tests, or cannot tell the difference. */
  readonly testsEarly: boolean;
  /** Whether results can differ between invocations with equal inputs, through subgroup operations or subpass loads. */
  readonly dependsOnInvocation: boolean;
  /** Whether workgroups may communicate: through atomics, or through memory that is coherent or volatile. */
  readonly meetsOtherGroups: boolean;
}

/** Whether a store through the pointer is visible outside the invocation's workgroup. */
export function isExternal(pointer: Inst): boolean {
  return pointer.space === 'storage' || pointer.space === 'counter' || pointer.space === 'texel';
}

function isZero(initializer: Inst): boolean {
  return initializer.op === Op.constant && everyScalar(initializer.value, (x) => Object.is(x, 0));
}

export function usageOf(module: Module): Usage {
  const inputs: Variable[] = [];
  const outputs = new Set(
    module.variables.filter(({ space, initializer }) => space === 'output' && initializer && !isZero(initializer)),
  );
  const written = new Set<Variable>();
  let meetsOtherGroups = false;
  for (const [variable, { writes, atomics }] of variableUses(module)) {
    if (variable.space === 'input') inputs.push(variable);
    if (variable.space === 'output') outputs.add(variable);
    if (isExternal(variable.pointer) && writes.length + atomics.length > 0) written.add(variable);
    meetsOtherGroups ||= Boolean(variable.decorations.coherent || variable.decorations.volatile);
  }
  const usage = { needsQuads: false, hasEffects: false, dependsOnInvocation: false };
  walkModule(module, (inst) => {
    const { op, args } = inst;
    usage.needsQuads ||= op === Op.sample ? hasImplicitLod(inst) : (infoOf(inst).effects & Effect.convergent) !== 0;
    const storesAtOffset = op === Op.intrinsic && args.length > 0 && (infoOf(inst).effects & Effect.writes) !== 0;
    const stores = (op === Op.store || isAtomic(op) || storesAtOffset) && isExternal(args[0]);
    meetsOtherGroups ||= isAtomic(op) && isExternal(args[0]);
    usage.hasEffects ||= stores || op === Op.print || op === Op.imageStore;
    usage.dependsOnInvocation ||= isSubgroupOperation(inst) || (op === Op.fetch && args[0].imageType.dim === 'subpass');
  });
  const setsDepth = module.variables.some(({ decorations }) => decorations.builtin === 'fragDepth');
  const testsEarly = module.modes.earlyFragmentTests === true || !(usage.hasEffects || setsDepth);
  return { inputs, outputs, written, testsEarly, meetsOtherGroups, ...usage };
}
