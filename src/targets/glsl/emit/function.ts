/** Writes one function in GLSL. */
import { type Inst, rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait, isImageOperation } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { precisionOf } from '../../../ir/precision.js';
import { BOOL, isAggregate, partCount, partType, scalarOf, type Type, VOID } from '../../../ir/types.js';
import { filledWith } from '../../../ir/values.js';
import { DEPTH_RANGE } from '../../../target/es-builtins.js';
import { type Expression, postfix, primary } from '../../text/expression.js';
import { FunctionWriter } from '../../text/function-writer.js';
import { completes, type Simple, simple } from '../../text/statements.js';
import { marked } from '../../text/style.js';
import { type Argument, type Declarations, isClear } from './declarations.js';
import { mentionsToKeep, spellGlobal } from './globals.js';
import { spellImageOperation } from './images.js';
import { ELEMENTS } from './interface-names.js';
import { spellOperation } from './operations.js';
import { GlslRenderer } from './render.js';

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
  write(): string {
    const { fn, declarations } = this;
    const params = fn.params.map((param) => {
      const name = this.claim(param, param.name || 'unused');
      const [direction, type] = param.type.kind === 'pointer' ? ['inout ', param.pointee] : ['', param.type];
      return direction + declarations.declarator(type, name, precisionOf(param.flags));
    });
    const body = this.body();
    if (fn.returnType === VOID && body.at(-1)?.kind === 'return') body.pop();
    if (fn.returnType !== VOID && completes(body)) {
      const zero = declarations.value(fn.returnType, filledWith(fn.returnType, 0));
      body.push(simple('return', `return ${zero.text}`));
    }
    const isEntry = fn === declarations.module.entry;
    if (isEntry) body.unshift(...mentionsToKeep(declarations).map((mention) => simple('other', mention)));
    const name = isEntry ? 'main' : declarations.nameOf(fn);
    const braces = new GlslRenderer(declarations.style, () => declarations.nameOf({}, 'resumed')).braces(body, '');
    const head = `${declarations.qualified(fn.returnType, fn.precision)} ${name}(${params.join(', ')})`;
    return marked(declarations.style, fn.span, `${head} ${braces}`);
  }

  protected declaration(_mutable: boolean, name: string, declared: Inst, initial?: Expression, value?: Inst): string {
    const type = declared.op === Op.var ? declared.pointee : declared.type;
    const declarator = this.declarations.declarator(type, name, precisionOf(declared.flags));
    return initial && !(value && isClear(value)) ? `${declarator} = ${initial.text}` : declarator;
  }

  protected effect(inst: Inst): Simple[] {
    return [simple('other', this.written(inst).text, inst.span)];
  }

  protected spell(inst: Inst): Expression {
    const { declarations } = this;
    const [first, second] = inst.args;
    switch (inst.op) {
      case Op.global:
        return primary(spellGlobal(declarations, inst.variable));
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

  /** Undefined for a block that has no instance name. */
  private placeOf(pointer: Inst): Expression | undefined {
    const place = this.expression(pointer);
    return pointer.op === Op.global && pointer.variable.decorations.anonymous ? undefined : place;
  }

  /** Whether GLSL knows the memory by another type than the IR does: as a block, or with samplers in it. */
  private hasOtherType(pointer: Inst): boolean {
    const root = rootOf(pointer);
    if (root.op !== Op.global || !isAggregate(pointer.pointee)) return false;
    const { decorations, name } = root.variable;
    return decorations.block
      ? root === pointer
      : name === DEPTH_RANGE || this.declarations.module.bundles.has(root.variable);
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
    if (type.kind === 'struct') {
      if (!whole) return primary(declarations.interface.of(type.members[known as number]) as string);
      return postfix(whole, `.${declarations.memberNames(type)[known as number]}`);
    }
    if (type.kind === 'vector' && known !== undefined) return postfix(whole as Expression, `.${'xyzw'[known]}`);
    const unwrap = type.kind === 'array' && type.element.kind === 'array' ? `.${ELEMENTS}` : '';
    return postfix(whole as Expression, `[${known ?? this.expression(index as Inst).text}]${unwrap}`);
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
