/** Constant expressions are folded by running their recipes on a builder that evaluates instead of emitting. */
import { Builder } from '../../../ir/builder.js';
import type { Inst, Payload } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { evaluate, OPCODES } from '../../../ir/opcodes/table.js';
import type { Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Recipe } from '../../shared/recipes.js';
import { ScratchModule } from '../../shared/scratch-module.js';
import { constant, type Expr, Kind, node } from './tree.js';

export class FoldingBuilder extends Builder {
  /** Receives the error for too many instructions. A short expression, such as comparing arrays, can emit many. */
  diagnostics: Diagnostics | undefined = undefined;

  override emit(op: Op, type: Type, args: Inst[], imm = 0, payload: Payload = null): Inst {
    if (this.module.idBound > LIMITS.instructions)
      this.diagnostics?.fatal(this.span, `the shader needs more than the limit of ${LIMITS.instructions} instructions`);
    let known = 0;
    while (known < args.length && args[known].op === Op.constant) known++;
    if (known < args.length || !OPCODES[op].evaluator) return super.emit(op, type, args, imm, payload);
    const values = args.map((arg) => arg.value);
    return this.module.constant(type, evaluate({ op, type, args, imm }, values));
  }
}

const folder = new FoldingBuilder(new ScratchModule());

/** The expression for a pure recipe: a constant if its operands are. */
export function apply(recipe: Recipe, type: Type, span: Span, args: readonly Expr[]): Expr {
  for (let i = 0; i < args.length; i++) {
    if (args[i].kind !== Kind.constant) return node(Kind.apply, type, span, args, recipe);
  }
  const operands = args.map((arg) => folder.module.constant(arg.type, arg.detail as Value));
  return constant(type, recipe(folder, operands, type).value, span);
}
