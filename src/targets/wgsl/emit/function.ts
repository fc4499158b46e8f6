/** Writes one function in WGSL. */
import type { Inst } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { hasTrait, isAtomic, isImageOperation } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { isLaneType, type Type, VOID } from '../../../ir/types.js';
import { isZeroValue } from '../../../ir/values.js';
import { Binding, call, type Expression, postfix, prefix, primary } from '../../text/expression.js';
import { FunctionWriter } from '../../text/function-writer.js';
import { completes, type Simple, type Statement, simple } from '../../text/statements.js';
import { marked } from '../../text/style.js';
import type { Declarations } from './declarations.js';
import { spellImageOperation } from './images.js';
import { floatsDiffer, spellOperation, WGSL_INTRINSICS } from './operations.js';
import { WgslRenderer } from './render.js';

const BARRIERS: [Barrier, string][] = [
  [Barrier.bufferMemory, 'storageBarrier()'],
  [Barrier.imageMemory, 'textureBarrier()'],
  [Barrier.workgroupMemory | Barrier.waitWorkgroup, 'workgroupBarrier()'],
];

export class WgslFunction extends FunctionWriter<Declarations> {
  write(): string {
    const { fn, declarations } = this;
    const params = fn.params.map((param) => {
      const name = this.claim(param, param.name || 'unused');
      if (param.type.kind === 'pointer') this.bind(param, prefix('*', primary(name)));
      return `${name}: ${declarations.type(param.type)}`;
    });
    const result = fn.returnType === VOID ? undefined : declarations.type(fn.returnType);
    const head = `fn ${declarations.nameOf(fn)}(${params.join(', ')})${result ? ` -> ${result}` : ''}`;
    return this.finish(head, this.body(), result);
  }

  /** WGSL wants a return on every path that it cannot rule out, and needs none at the end of a void function. */
  protected finish(head: string, body: Statement[], resultType: string | undefined): string {
    const { style } = this.declarations;
    if (!resultType && body.at(-1)?.kind === 'return') body.pop();
    if (resultType && completes(body)) body.push(simple('return', `return ${resultType}()`));
    return marked(style, this.fn.span, `${head} {\n${new WgslRenderer(style).lines(body, '  ')}}`);
  }

  protected declaration(mutable: boolean, name: string, declared: Inst, initial?: Expression, value?: Inst): string {
    const type = declared.op === Op.var ? declared.pointee : declared.type;
    const startsClear =
      value?.op === Op.undef || (value?.op === Op.constant && !isLaneType(type) && isZeroValue(value.value));
    if (!initial || startsClear) return `var ${name}: ${this.declarations.type(type)}`;
    // naga sees a constant through a `let`, and checks the operations on it.
    return `${mutable || declared.op === Op.opaque ? 'var' : 'let'} ${name} = ${initial.text}`;
  }

  protected effect(inst: Inst): Simple[] {
    if (inst.op === Op.barrier)
      return BARRIERS.filter(([bits]) => inst.imm & bits).map(([, text]) => simple('other', text, inst.span));
    const mayIgnore = inst.type === VOID || inst.op === Op.call || (isAtomic(inst.op) && inst.op !== Op.atomicLoad);
    return [simple('other', `${mayIgnore ? '' : '_ = '}${this.written(inst).text}`, inst.span)];
  }

  protected spell(inst: Inst): Expression {
    const { declarations } = this;
    const { args } = inst;
    switch (inst.op) {
      case Op.override:
        return primary(declarations.nameOf(inst.override));
      case Op.global:
        return primary(declarations.nameOf(inst.variable));
      case Op.load:
        return this.expression(args[0]);
      case Op.access:
        return this.part(args[0], args[0].pointee, args[1]);
      case Op.extract:
        return this.part(args[0], args[0].type, args[1]);
      case Op.intrinsic:
        return call(WGSL_INTRINSICS[inst.intrinsic] ?? inst.intrinsic, this.operands(inst));
      default:
        if (isImageOperation(inst.op)) return spellImageOperation(inst, (value) => this.expression(value));
        return spellOperation(
          inst,
          this.operands(inst),
          hasTrait(inst.op, Trait.move) || inst.op === Op.convert || inst.op === Op.bitcast
            ? declarations.type(inst.type)
            : '',
        );
    }
  }

  protected override floatsDiffer(a: Expression, b: Expression): Expression {
    return floatsDiffer(a, b);
  }

  private part(whole: Inst, type: Type, index: Inst): Expression {
    const base = this.expression(whole);
    if (type.kind === 'struct') return postfix(base, `.${this.declarations.memberName(type, Number(index.value))}`);
    if (type.kind === 'vector' && index.op === Op.constant) return postfix(base, `.${'xyzw'[Number(index.value)]}`);
    return postfix(base, `[${this.expression(index).text}]`);
  }

  /** Arithmetic takes a scalar beside a vector, and so does the last operand of `mix`. */
  private operands({ op, args }: Inst): Expression[] {
    let narrowable = hasTrait(op, Trait.infix) || op === Op.mix;
    const operands: Expression[] = new Array(args.length);
    for (let i = args.length - 1; i >= 0; i--) {
      const scalar = narrowable ? this.narrowed(args[i]) : undefined;
      narrowable &&= !scalar && op !== Op.mix;
      operands[i] = scalar ?? this.argument(args[i]);
    }
    return operands;
  }

  /** The address of `*p` is `p`. */
  protected override argument(value: Inst): Expression {
    const text = this.expression(value);
    if (value.type.kind !== 'pointer') return text;
    return text.binding === Binding.unary ? primary(text.text.slice(1)) : prefix('&', text);
  }
}
