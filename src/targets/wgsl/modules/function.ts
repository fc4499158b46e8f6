/** Writes a function of a module that keeps its author's interface. An entry point keeps its signature. */

import type { EntryPoint } from '../../../ir/module.js';
import { type Inst, isIntrinsic } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { evaluate } from '../../../ir/opcodes/table.js';
import { isPortList, type Ports } from '../../../ir/signature.js';
import { swizzleLetters } from '../../../ir/swizzle.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { U32, U64, vectorOf } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import { someInst } from '../../../ir/walk.js';
import { call, type Expression, infix, member, prefix, template, word } from '../../text/expression.js';
import { literal } from '../../text/literals.js';
import { Declaration, type Simple, simple } from '../../text/statements.js';
import type { FunctionDefinition } from '../../text/tree.js';
import { attribute } from '../emit/declarations.js';
import { stageAttributes } from '../emit/entry-point.js';
import { WgslFunction } from '../emit/function.js';
import { spellImageOperation } from '../emit/images.js';
import { hasLocation, isResource, type ModuleDeclarations, portAttributes } from './declarations.js';
import { isConvertedInteger, isQuery } from './lookups.js';

const PAIR = vectorOf(U32, 2);
const wordsOf = ({ type, value }: Inst): Value =>
  evaluate({ op: Op.bitcast, type: PAIR, args: [{ type }], imm: 0 }, [value]);

export class ModuleFunction extends WgslFunction<ModuleDeclarations> {
  private readonly entryPoint: EntryPoint | undefined = this.declarations.module.entryPoints.find(
    ({ fn }) => fn === this.fn,
  );

  override write(): FunctionDefinition {
    const { entryPoint, declarations } = this;
    const definition = super.write();
    if (!entryPoint) return definition;
    const { span, name, parameters, body } = definition;
    const { subgroupSize } = entryPoint.modes;
    const attributes = stageAttributes(entryPoint, declarations);
    if (subgroupSize)
      attributes.push(
        attribute('subgroup_size', typeof subgroupSize === 'number' ? subgroupSize : declarations.size(subgroupSize)),
      );
    const result = definition.result && {
      qualifiers: this.attributesOf(entryPoint.signature?.result),
      type: definition.result.type,
    };
    return { kind: 'function', span, name, parameters, result, body, attributes };
  }

  private attributesOf(ports: Ports | undefined): Expression[] {
    return ports && !isPortList(ports) ? portAttributes(ports, this.declarations.style) : [];
  }

  protected override parameter(param: Inst, index: number): Declaration {
    const { declarations } = this;
    const ports = this.entryPoint?.signature?.parameters[index];
    const type = declarations.parameterType(param);
    const name = hasLocation(ports) ? this.inputName(param) : this.parameterName(param);
    return new Declaration(this.attributesOf(ports), name, type, undefined, param.span);
  }

  /** An input keeps its name, unless inlining has brought in a mention of the resource that it hides. */
  private inputName(param: Inst): Expression {
    const { module } = this.declarations;
    if (!this.declarations.mayKeep(param.name)) return this.parameterName(param, true);
    const hidden = module.variables.find((one) => one.name === param.name && isResource(one))?.pointer;
    const mayHide = hidden && !someInst(this.fn.body, ({ args }) => args.includes(hidden));
    return mayHide ? this.bind(param, word(param.name)) : this.claimAsIs(param, param.name);
  }

  protected override effect(inst: Inst): Simple[] {
    if (!isIntrinsic(inst, 'mention')) return super.effect(inst);
    // What a storage buffer holds may have no size or be atomic, and then cannot be read whole.
    const [value] = inst.args;
    const mention = value.op === Op.global && value.space === 'storage' ? this.argument(value) : this.expression(value);
    return [simple('evaluate', infix(word('_'), '=', mention), inst.span)];
  }

  protected override written(inst: Inst): Expression {
    if (inst.op === Op.constant && inst.type === U64) return this.declarations.value(PAIR, wordsOf(inst));
    if (inst.op !== Op.swizzle || !this.declarations.scalarLookups.has(inst.args[0])) return super.written(inst);
    const depth = this.expression(inst.args[0]);
    return inst.type.kind === 'scalar' ? depth : this.declarations.construct(inst.type, [depth]);
  }

  override narrowed(value: Inst): Expression | undefined {
    const isDepth = value.op === Op.swizzle && this.declarations.scalarLookups.has(value.args[0]);
    return isDepth ? undefined : super.narrowed(value);
  }

  unconverted(value: Inst): Expression | undefined {
    return isConvertedInteger(value) && this.placement.isInPlace(value) ? this.expression(value.args[0]) : undefined;
  }

  protected override spell(inst: Inst): Expression {
    const expression = this.asAuthorWrote(inst) ?? super.spell(inst);
    if (this.declarations.hidesBuiltins) this.declarations.noteBuiltins(expression);
    return expression;
  }

  /** Spells the built-in functions and operators that the front end had to build from others. */
  private asAuthorWrote(inst: Inst): Expression | undefined {
    const { op, type, args } = inst;
    const [first, second] = args;
    switch (op) {
      case Op.sample:
      case Op.fetch:
        return spellImageOperation(inst, this, this.declarations.scalarLookups.has(inst));
      case Op.imageSize:
        return this.declarations.construct(type, [spellImageOperation(inst, this, true)]);
      case Op.convert:
      case Op.bitcast: {
        // WGSL holds a 64-bit integer as a pair of words.
        if (type === U64) return this.expression(first);
        const unsigned = isConvertedInteger(inst) ? this.unsignedSize(first) : undefined;
        return unsigned && type.scalar !== U32 ? this.declarations.construct(type, [unsigned]) : unsigned;
      }
      case Op.atomicAdd: {
        const amount = this.negative(second);
        return amount && call('atomicSub', [this.argument(first), amount]);
      }
      case Op.atomicMin:
      case Op.atomicMax:
        if (type !== U64) return undefined;
        return call(op === Op.atomicMin ? 'atomicStoreMin' : 'atomicStoreMax', [
          this.argument(first),
          this.expression(second),
        ]);
      case Op.intrinsic:
        return type.kind === 'pointer' ? this.view(inst) : undefined;
      case Op.ne:
        // WGSL leaves `!=` of a NaN open, so the author's operator stays, except in the test for a NaN itself.
        return first === second ? undefined : infix(this.expression(first), '!=', this.expression(second));
      default:
        return undefined;
    }
  }

  /** If a value is the result of a query or a part of it, spells it with the type that WGSL gives it. */
  private unsignedSize(value: Inst): Expression | undefined {
    if (!this.placement.isInPlace(value)) return undefined;
    if (isQuery(value)) return spellImageOperation(value, this, true);
    const whole = value.op === Op.swizzle ? this.unsignedSize(value.args[0]) : undefined;
    return whole && member(whole, swizzleLetters(value));
  }

  /** Spells the memory that a view of a buffer points to. A call narrows a buffer without being told. */
  private view({ intrinsic, args, pointee }: Inst): Expression {
    if (intrinsic === 'narrowBuffer') return this.expression(args[0]);
    const operands = args.map((arg) => this.argument(arg));
    return prefix('*', call(template(intrinsic, this.declarations.type(pointee)), operands));
  }

  /** If an integer is plainly the negation of another, spells that one. */
  private negative(value: Inst): Expression | undefined {
    if (value.op === Op.neg) return this.placement.isInPlace(value) ? this.expression(value.args[0]) : undefined;
    const magnitude = value.op === Op.constant ? -(value.number | 0) : 0;
    return magnitude > 0 && magnitude < 2 ** 31 ? literal(scalarOf(value.type), magnitude) : undefined;
  }

  protected override floatsDiffer(a: Expression, b: Expression): Expression {
    return a === b ? super.floatsDiffer(a, b) : infix(a, '!=', b);
  }
}
