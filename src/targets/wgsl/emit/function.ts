/** Writes one function in WGSL. */

import { type Inst, innermostLoop } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { hasTrait, isAtomic, isImageOperation } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { isScalarOrVector } from '../../../ir/type-queries.js';
import { type Type, VOID } from '../../../ir/types.js';
import { isZeroValue } from '../../../ir/values.js';
import { completes } from '../../text/control-flow.js';
import { call, type Expression, element, infix, member, prefix, word } from '../../text/expression.js';
import { FunctionWriter } from '../../text/function-writer.js';
import { Declaration, nestedIn, type Simple, type Statement, simple } from '../../text/statements.js';
import type { FunctionDefinition } from '../../text/tree.js';
import type { Declarations } from './declarations.js';
import { spellImageOperation } from './images.js';
import { floatsDiffer, spellOperation, WGSL_INTRINSICS } from './operations.js';

const BARRIERS: [Barrier, string][] = [
  [Barrier.bufferMemory, 'storageBarrier'],
  [Barrier.imageMemory, 'textureBarrier'],
  [Barrier.workgroupMemory, 'workgroupBarrier'],
];

const VAR = [word('var')];
const LET = [word('let')];

/** Each of WGSL's barriers waits for the workgroup, so one that orders no memory may be any of them. */
function barriersFor(bits: Barrier): string[] {
  const names = BARRIERS.filter(([memory]) => bits & memory).map(([, name]) => name);
  return names.length > 0 ? names : ['workgroupBarrier'];
}

/** naga expects control to run on after any loop, even one that only a `return` leaves. */
function endsInLoop(statements: readonly Statement[]): boolean {
  const last = statements.at(-1);
  return last !== undefined && (last.kind === 'loop' || nestedIn(last).some(endsInLoop));
}

export class WgslFunction<Scope extends Declarations = Declarations> extends FunctionWriter<Scope> {
  write(): FunctionDefinition {
    const { fn, declarations } = this;
    const parameters = fn.params.map((param, i) => this.parameter(param, i));
    const result = fn.returnType === VOID ? undefined : { qualifiers: [], type: declarations.type(fn.returnType) };
    const body = this.body();
    this.finish(body, result?.type);
    return { kind: 'function', span: fn.span, name: declarations.nameOf(fn), parameters, result, body };
  }

  protected parameter(param: Inst, _index: number): Declaration {
    return new Declaration([], this.parameterName(param), this.declarations.type(param.type));
  }

  protected parameterName(param: Inst, isPublic = false): Expression {
    const name = this.claim(param, param.name || 'unused', isPublic);
    if (param.type.kind === 'pointer') this.bind(param, prefix('*', name));
    return name;
  }

  /** WGSL wants a return on every path that it cannot rule out, and needs none at the end of a void function. */
  protected finish(body: Statement[], resultType: Expression | undefined): void {
    if (!resultType && body.at(-1)?.kind === 'return') body.pop();
    if (resultType && (completes(body) || endsInLoop(body))) body.push(simple('return', call(resultType, [])));
  }

  protected local(name: Expression, declared: Inst, isMutable: boolean, initial?: Expression): Declaration {
    const type = initial ? undefined : this.declarations.type(declared.pointee);
    // naga sees a constant through a `let`, and checks the operations on it.
    const keyword = isMutable || declared.op === Op.opaque ? VAR : LET;
    return new Declaration(keyword, name, type, initial, declared.span);
  }

  /** WGSL clears a variable each time that it is declared, but in a loop Dawn and naga may do so only once. */
  protected isClear(value: Inst, variable: Inst): boolean {
    if (value.op === Op.undef) return true;
    return (
      value.op === Op.constant && !isScalarOrVector(value.type) && isZeroValue(value.value) && !innermostLoop(variable)
    );
  }

  protected override effect(inst: Inst): Simple[] {
    const { op, imm, span } = inst;
    if (op === Op.barrier) return barriersFor(imm).map((name) => simple('evaluate', call(name, []), span));
    const mayIgnore = inst.type === VOID || op === Op.call || (isAtomic(op) && op !== Op.atomicLoad);
    const value = this.written(inst);
    return [simple('evaluate', mayIgnore ? value : infix(word('_'), '=', value), span)];
  }

  protected spell(inst: Inst): Expression {
    const { declarations } = this;
    const { args } = inst;
    switch (inst.op) {
      case Op.override:
        return declarations.nameOf(inst.override);
      case Op.global:
        return declarations.nameOf(inst.variable);
      case Op.load:
        return this.expression(args[0]);
      case Op.access:
        return this.part(args[0], args[0].pointee, args[1]);
      case Op.extract:
        return this.part(args[0], args[0].type, args[1]);
      case Op.intrinsic:
        return call(WGSL_INTRINSICS[inst.intrinsic] ?? inst.intrinsic, this.operands(inst));
      default:
        if (isImageOperation(inst.op)) return spellImageOperation(inst, this);
        return spellOperation(inst, this.operands(inst), declarations);
    }
  }

  protected override floatsDiffer(a: Expression, b: Expression): Expression {
    return floatsDiffer(a, b);
  }

  private part(whole: Inst, type: Type, index: Inst): Expression {
    const base = this.expression(whole);
    if (type.kind === 'struct') return member(base, this.declarations.memberName(type, Number(index.value)));
    if (type.kind === 'vector' && index.op === Op.constant) return member(base, 'xyzw'[Number(index.value)]);
    return element(base, this.expression(index));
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
    const expression = this.expression(value);
    if (value.type.kind !== 'pointer') return expression;
    return expression.kind === 'prefix' ? expression.operands[0] : prefix('&', expression);
  }
}
