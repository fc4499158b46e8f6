/** Writes one function in WGSL. */
import type { Func, Inst } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { isImageOperation } from '../../ir/opcodes/table.js';
import { swizzleLetters } from '../../ir/swizzle.js';
import { isLaneType, type Type, VOID } from '../../ir/types.js';
import { isZeroValue } from '../../ir/values.js';
import { Binding, call, type Expression, postfix, prefix, primary } from '../text/expression.js';
import { FunctionWriter } from '../text/function-writer.js';
import type { Placement } from '../text/placement.js';
import { completes, type Simple, type Statement } from '../text/statements.js';
import type { Declarations } from './declarations.js';
import { spellImageOperation } from './images.js';
import { spellOperation } from './operations.js';
import { RENDERER } from './render.js';

const BARRIERS: [Barrier, string][] = [
  [Barrier.bufferMemory, 'storageBarrier()'],
  [Barrier.imageMemory, 'textureBarrier()'],
  [Barrier.workgroupMemory | Barrier.waitWorkgroup, 'workgroupBarrier()'],
];

export class WgslFunction extends FunctionWriter {
  constructor(
    fn: Func,
    protected readonly declarations: Declarations,
    placement: Placement,
  ) {
    super(fn, declarations.names, placement);
  }

  write(): string {
    const { fn, declarations } = this;
    const params = fn.params.map((param) => {
      const name = primary(this.claim(param.name || 'unused'));
      this.bind(param, param.type.kind === 'pointer' ? prefix('*', name) : name);
      return `${name.text}: ${declarations.type(param.type)}`;
    });
    const result = fn.returnType === VOID ? undefined : declarations.type(fn.returnType);
    return `fn ${declarations.nameOf(fn)}(${params.join(', ')})${result ? ` -> ${result}` : ''} ${this.finish(this.body(), result)}`;
  }

  /** WGSL wants a return on every path that it cannot rule out, and needs none at the end of a void function. */
  protected finish(body: Statement[], resultType: string | undefined): string {
    if (!resultType && body.at(-1)?.kind === 'return') body.pop();
    if (resultType && completes(body)) body.push({ kind: 'return', text: `return ${resultType}()` });
    return `{\n${RENDERER.lines(body, '  ')}}`;
  }

  protected declaration(mutable: boolean, name: string, declared: Inst, initial?: Expression, value?: Inst): string {
    const type = declared.op === Op.var ? declared.pointee : declared.type;
    const startsClear =
      value?.op === Op.undef || (value?.op === Op.constant && !isLaneType(type) && isZeroValue(value.value));
    if (!initial || startsClear) return `var ${name}: ${this.declarations.type(type)}`;
    return `${mutable ? 'var' : 'let'} ${name} = ${initial.text}`;
  }

  protected effect(inst: Inst): Simple[] {
    if (inst.op === Op.return)
      return [{ kind: 'return', text: inst.args[0] ? `return ${this.expression(inst.args[0]).text}` : 'return' }];
    if (inst.op === Op.discard) return [{ kind: 'other', text: 'discard' }];
    if (inst.op === Op.barrier)
      return BARRIERS.filter(([bits]) => inst.imm & bits).map(([, text]) => ({ kind: 'other', text }));
    const mayIgnore = inst.type === VOID || inst.op === Op.call || (inst.op > Op.atomicLoad && inst.op < Op.barrier);
    return [{ kind: 'other', text: `${mayIgnore ? '' : '_ = '}${this.spell(inst).text}` }];
  }

  protected spell(inst: Inst): Expression {
    const { declarations } = this;
    const [first, second] = inst.args;
    switch (inst.op) {
      case Op.constant:
      case Op.undef:
        return declarations.constant(inst);
      case Op.override:
        return primary(declarations.nameOf(inst.override));
      case Op.global:
        declarations.used.add(inst.variable);
        return primary(declarations.nameOf(inst.variable));
      case Op.load:
        return this.expression(first);
      case Op.access:
        return this.part(first, first.pointee, second);
      case Op.extract:
        return this.part(first, first.type, second);
      case Op.swizzle:
        return postfix(this.expression(first), `.${swizzleLetters(inst)}`);
      case Op.call:
        return call(declarations.nameOf(inst.callee), this.operands(inst));
      default:
        if (isImageOperation(inst.op)) return spellImageOperation(inst, (value) => this.expression(value));
        return spellOperation(
          inst,
          this.operands(inst),
          inst.op >= Op.construct && inst.op <= Op.bitcast ? declarations.type(inst.type) : '',
        );
    }
  }

  private part(whole: Inst, type: Type, index: Inst): Expression {
    const base = this.expression(whole);
    if (type.kind === 'struct') return postfix(base, `.${this.declarations.memberName(type, Number(index.value))}`);
    if (type.kind === 'vector' && index.op === Op.constant) return postfix(base, `.${'xyzw'[Number(index.value)]}`);
    return postfix(base, `[${this.expression(index).text}]`);
  }

  /** Arithmetic takes a scalar beside a vector, and so does the last operand of `mix`. */
  private operands({ op, args }: Inst): Expression[] {
    let narrowable = (op >= Op.add && op <= Op.rem) || op === Op.mix;
    const operands: Expression[] = new Array(args.length);
    for (let i = args.length - 1; i >= 0; i--) {
      const scalar = narrowable ? this.narrowed(args[i]) : undefined;
      narrowable &&= !scalar && op !== Op.mix;
      operands[i] =
        scalar ?? (args[i].type.kind === 'pointer' ? addressOf(this.expression(args[i])) : this.expression(args[i]));
    }
    return operands;
  }
}

/** The address of `*p` is `p`. */
function addressOf(place: Expression): Expression {
  return place.binding === Binding.unary ? primary(place.text.slice(1)) : prefix('&', place);
}
