/** Writes one function in GLSL. */

import { type Inst, rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait, isImageOperation } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { precisionOf } from '../../../ir/precision.js';
import { isAggregate, partCount, partType, scalarOf } from '../../../ir/type-queries.js';
import { BOOL, type Type, VOID } from '../../../ir/types.js';
import { filledWith } from '../../../ir/values.js';
import { completes } from '../../text/control-flow.js';
import { type Expression, word } from '../../text/expression.js';
import { FunctionWriter } from '../../text/function-writer.js';
import { type Declaration, type Statement, simple } from '../../text/statements.js';
import type { FunctionDefinition } from '../../text/tree.js';
import { type Argument, type Declarations, isClear } from './declarations.js';
import { mentionsToKeep, spellGlobal } from './globals.js';
import { spellImageOperation } from './images.js';
import { adaptLoop } from './loops.js';
import { spellOperation } from './operations.js';

const SCALAR_OPERANDS: Partial<Record<Op, number[][]>> = {
  [Op.clamp]: [[1, 2]],
  [Op.mix]: [[2]],
  [Op.step]: [[0]],
  [Op.smoothstep]: [[0, 1]],
};

/** The operands that may be scalars beside a vector, if all of them are. Of two choices, the first is tried first. */
function scalarOperands(op: Op): number[][] {
  if (hasTrait(op, Trait.infix) || op === Op.and || op === Op.or || op === Op.xor) return [[1], [0]];
  if (op === Op.shl || op === Op.shr || op === Op.mod || op === Op.min || op === Op.max) return [[1]];
  return SCALAR_OPERANDS[op] ?? [];
}

export class GlslFunction extends FunctionWriter<Declarations> {
  write(): FunctionDefinition {
    const { fn, declarations } = this;
    const parameters = fn.params.map((param) => {
      const name = this.claim(param, param.name || 'unused');
      const [direction, type] = param.type.kind === 'pointer' ? [[word('inout')], param.pointee] : [[], param.type];
      return declarations.declare(type, name, precisionOf(param.flags), direction);
    });
    const body = this.body();
    if (fn.returnType === VOID && body.at(-1)?.kind === 'return') body.pop();
    if (fn.returnType !== VOID && completes(body))
      body.push(simple('return', declarations.value(fn.returnType, filledWith(fn.returnType, 0))));
    const isEntry = declarations.module.isEntry(fn);
    if (isEntry) body.unshift(...mentionsToKeep(declarations).map((mention) => simple('evaluate', mention)));
    for (const loop of this.loops) adaptLoop(loop, declarations);
    const name = isEntry ? word('main') : declarations.nameOf(fn);
    const result = declarations.qualified(fn.returnType, fn.precision);
    return { kind: 'function', span: fn.span, name, parameters, result, body };
  }

  protected local(name: Expression, declared: Inst, _isMutable: boolean, initial?: Expression): Declaration {
    const type = declared.op === Op.var ? declared.pointee : declared.type;
    const declaration = this.declarations.declare(type, name, precisionOf(declared.flags));
    declaration.span = declared.span;
    declaration.value = initial;
    return declaration;
  }

  protected readonly isClear = isClear;

  protected override caseBody(statements: Statement[]): Statement[] {
    return completes(statements) ? [...statements, simple('break')] : statements;
  }

  protected spell(inst: Inst): Expression {
    const { declarations } = this;
    const [first, second] = inst.args;
    switch (inst.op) {
      case Op.global:
        return spellGlobal(declarations, inst.variable);
      case Op.load:
        return this.hasOtherType(first) ? this.copy(this.placeOf(first), inst.type) : this.expression(first);
      case Op.access:
        return this.part(this.placeOf(first), first.pointee, second);
      case Op.extract: {
        // An output cannot be indexed at run time, but a copy of it can.
        const isOutput = first.op === Op.load && first.args[0].space === 'output' && first.type.kind === 'vector';
        const whole = this.expression(first);
        return this.part(isOutput ? declarations.construct(first.type, [whole]) : whole, first.type, second);
      }
      default:
        if (isImageOperation(inst.op))
          return spellImageOperation(declarations, inst, (value) => this.expression(value));
        return spellOperation(declarations, inst, this.operands(inst));
    }
  }

  /** The expression for the memory at a pointer, or undefined for a block that has no instance name. */
  private placeOf(pointer: Inst): Expression | undefined {
    const place = this.expression(pointer);
    return pointer.op === Op.global && pointer.variable.decorations.anonymous ? undefined : place;
  }

  /** Whether GLSL knows the memory by another type than the IR does: as a block, or with samplers in it. */
  private hasOtherType(pointer: Inst): boolean {
    const root = rootOf(pointer);
    if (root.op !== Op.global || !isAggregate(pointer.pointee)) return false;
    const { decorations } = root.variable;
    return decorations.block
      ? root === pointer
      : decorations.predeclared === 'depthRange' || this.declarations.module.splitFrom.has(root.variable);
  }

  private copy(place: Expression | undefined, type: Type): Expression {
    if (!isAggregate(type)) return place as Expression;
    const parts = Array.from({ length: partCount(type) }, (_, i) =>
      this.copy(this.part(place, type, i), partType(type, i)),
    );
    return this.declarations.construct(type, parts);
  }

  private part(whole: Expression | undefined, type: Type, index: Inst | number): Expression {
    const { declarations } = this;
    const known = typeof index === 'number' ? index : index.op === Op.constant ? Number(index.value) : undefined;
    if (!whole && type.kind === 'struct') return declarations.interface.of(type.members[known as number]) as Expression;
    return declarations.part(whole as Expression, type, known ?? this.expression(index as Inst));
  }

  private operands({ op, type, args }: Inst): Argument[] {
    const choices = type.kind === 'vector' && type.scalar !== BOOL ? scalarOperands(op) : [];
    const scalars: (Expression | undefined)[] = [];
    for (const positions of choices) {
      const narrowed = positions.map((i) => this.narrowed(args[i]));
      if (narrowed.includes(undefined)) continue;
      for (const [k, i] of positions.entries()) scalars[i] = narrowed[k];
      break;
    }
    return args.map((arg, i) => (scalars[i] ? [scalarOf(arg.type), scalars[i]] : [arg.type, this.expression(arg)]));
  }
}
