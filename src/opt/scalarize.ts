/**
 * On request, splits operations on vectors into one for each component. `simplify` then sees through the vectors
 * between them.
 *
 *   add %a, %b   =>   construct (add %a.x, %b.x), (add %a.y, %b.y)
 *   dot %a, %b   =>   add (mul %a.x, %b.x), (mul %a.y, %b.y)
 */
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { componentCount, scalarOf } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import { rewriteModule } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

/** What joins the components of an operation that gives a scalar. */
const REDUCTIONS: Partial<Record<Op, Op>> = { [Op.dot]: Op.add, [Op.any]: Op.or, [Op.all]: Op.and };

/** Derivatives and subgroup operations mix invocations, but not the components of a value. */
function keepsComponentsApart({ op, type, args }: Inst): boolean {
  if (op === Op.bitcast) return componentCount(type) === componentCount(args[0].type);
  return OPCODES[op].componentwise || hasTrait(op, Trait.derivative | Trait.shuffle | Trait.reduction);
}

export function scalarize(module: Module): boolean {
  const b = new Builder(module);
  const eachComponent = (shape: Type, { args }: Inst, build: (components: Inst[]) => Inst): Inst[] =>
    Array.from({ length: componentCount(shape) }, (_, i) => build(args.map((arg) => b.swizzle(arg, [i]))));
  return rewriteModule(module, (inst) => {
    const { op, type, args, imm } = inst;
    const join = REDUCTIONS[op];
    b.at(inst);
    if (join) {
      const terms = eachComponent(args[0].type, inst, (components) =>
        op === Op.dot ? b.op(Op.mul, ...components) : components[0],
      );
      return terms.reduce((sum, term) => b.op(join, sum, term));
    }
    if (type.kind !== 'vector' || !keepsComponentsApart(inst)) return undefined;
    const components = eachComponent(type, inst, (operands) => b.emit(op, scalarOf(type), operands, imm));
    return b.construct(type, components);
  });
}

export const SCALARIZE: Pass = { name: 'scalarize', run: scalarize };
