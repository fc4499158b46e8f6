/** Writes a function of a module that keeps its author's interface. An entry point keeps its signature. */

import type { EntryPoint } from '../../../ir/module.js';
import { type Inst, isIntrinsic } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isPortList, type Ports } from '../../../ir/signature.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { type Expression, infix, word } from '../../text/expression.js';
import { Declaration, type Simple, simple } from '../../text/statements.js';
import type { FunctionDefinition } from '../../text/tree.js';
import { attribute } from '../emit/declarations.js';
import { stageAttributes } from '../emit/entry-point.js';
import { WgslFunction } from '../emit/function.js';
import { type ModuleDeclarations, portAttributes } from './declarations.js';

const attributesOf = (ports: Ports | undefined): Expression[] =>
  ports && !isPortList(ports) ? portAttributes(ports) : [];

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
      qualifiers: attributesOf(entryPoint.signature?.result),
      type: definition.result.type,
    };
    return { kind: 'function', span, name, parameters, result, body, attributes };
  }

  protected override parameter(param: Inst, index: number): Declaration {
    const { declarations } = this;
    const ports = this.entryPoint?.signature?.parameters[index];
    const type = declarations.parameterType(param);
    const hasLocation = ports !== undefined && !isPortList(ports) && !ports.builtin;
    const name =
      hasLocation && declarations.mayKeep(param.name)
        ? this.claimAsIs(param, param.name)
        : this.parameterName(param, hasLocation);
    return new Declaration(attributesOf(ports), name, type, undefined, param.span);
  }

  protected override effect(inst: Inst): Simple[] {
    if (!isIntrinsic(inst, 'mention')) return super.effect(inst);
    // What a storage buffer holds may have no size or be atomic, and then cannot be read whole.
    const [value] = inst.args;
    const mention = value.op === Op.global && value.space === 'storage' ? this.argument(value) : this.expression(value);
    return [simple('evaluate', infix(word('_'), '=', mention), inst.span)];
  }

  /** WGSL leaves `!=` of a NaN open, so the author's operator stays, except in the test for a NaN itself. */
  protected override spell(inst: Inst): Expression {
    const { op, args } = inst;
    if (op !== Op.ne || args[0] === args[1] || scalarOf(args[0].type).class !== 'float') return super.spell(inst);
    return infix(this.expression(args[0]), '!=', this.expression(args[1]));
  }

  protected override floatsDiffer(a: Expression, b: Expression): Expression {
    return a === b ? super.floatsDiffer(a, b) : infix(a, '!=', b);
  }
}
