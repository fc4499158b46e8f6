/** What the code does with each global variable. Functions that take pointers to them must have been inlined. */
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { walkModule } from '../../ir/walk.js';

export interface Uses {
  /** The instructions that have the variable itself as an operand. There is at least one. */
  readonly direct: Inst[];
  /** Those that read or write any part of it. For an image, those that read or write its texels. */
  readonly reads: Inst[];
  readonly writes: Inst[];
  inCallees: boolean;
}

export function variableUses(module: Module): Map<Variable, Uses> {
  const found = new Map<Variable, Uses>();
  const usesOf = ({ variable }: Inst): Uses => {
    if (!found.has(variable)) found.set(variable, { direct: [], reads: [], writes: [], inCallees: false });
    return found.get(variable) as Uses;
  };
  walkModule(module, (inst, fn) => {
    const { op, args } = inst;
    for (let i = 0; i < args.length; i++) {
      if (args[i].op !== Op.global) continue;
      const uses = usesOf(args[i]);
      uses.direct.push(inst);
      uses.inCallees ||= fn !== module.entry;
    }
    const onTexels = op === Op.fetch || op === Op.imageStore || op === Op.texelPointer;
    const onMemory = op === Op.store || isAtomic(op) || (op === Op.load && inst.type.kind !== 'image');
    if (!onMemory && !(onTexels && args[0].op === Op.load)) return;
    const root = rootOf(onTexels ? args[0].args[0] : args[0]);
    if (root.op !== Op.global) return;
    const uses = usesOf(root);
    if (op !== Op.store && op !== Op.imageStore) uses.reads.push(inst);
    if (op !== Op.load && op !== Op.atomicLoad && op !== Op.fetch) uses.writes.push(inst);
  });
  return found;
}
