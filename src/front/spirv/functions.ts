/**
 * Reads the functions that the entry point reaches. The IR's pointer parameters are whole local variables that do not
 * overlap, so a function is read once for each shape of the pointers that it is given:
 *
 *   f(&local, &local.x, &buffer.items[i])   =>   f(&local, i),  in which the last two are rebuilt from the first and i
 */
import { constantIndex, type Func, type Inst, indicesOf, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { I32, isHandle, partType, type Type, typeName, VOID } from '../../ir/types.js';
import { calleesFirst } from '../../ir/walk.js';
import { Spv } from '../../spirv/enums.generated.js';
import { Unsupported } from './binary.js';
import { Structurer } from './control-flow.js';
import { isRemark, readFlowGraph } from './flow-graph.js';
import { loadFrom } from './memory.js';
import type { Reader, SpirvType } from './reader.js';

/** How a callee has one of its declared parameters. A number stands for the parameter in that place in the IR. */
interface Passing {
  readonly root: Inst | number;
  /** The path from it, if it is a pointer. */
  readonly steps: readonly ({ member: number } | number)[];
}

interface Variant {
  readonly id: number;
  readonly fn: Func;
  readonly passings: readonly Passing[];
}

export class FunctionReader {
  private readonly variants = new Map<string, Variant>();
  private readonly calls: { readonly caller: Func; readonly callee: Func; readonly at: number }[] = [];
  private current!: Func;

  constructor(private readonly r: Reader) {}

  /** Reads the entry point and all that it calls. */
  read(entryId: number): Func {
    const { r } = this;
    const { returnType, parameters } = this.signature(entryId);
    if (returnType.ir !== VOID || parameters.length > 0) r.binary.invalid('an entry point takes and returns nothing');
    const entry = this.variant(entryId, VOID, [], []);
    for (const variant of this.variants.values()) this.readBody(variant);
    const order = new Map(calleesFirst([entry]).map((fn, i) => [fn, i]));
    for (const { caller, callee, at } of this.calls) {
      r.binary.seek(at);
      if ((order.get(callee) as number) >= (order.get(caller) as number))
        r.binary.invalid(`'${callee.name}' is recursive, which no shader may be`);
    }
    r.module.functions = [...order.keys()];
    return entry;
  }

  private signature(id: number): { returnType: SpirvType; parameters: { id: number; type: SpirvType }[]; end: number } {
    const { r } = this;
    const { binary, survey } = r;
    const resume = binary.at;
    if (survey.opcodeOf(id) !== Spv.Function) binary.invalid(`%${id} is not a function`);
    binary.seek(survey.definitionOf(id));
    const returnType = r.typeAt(1);
    if (returnType.opaque)
      throw new Unsupported('a function that returns an image or sampler', 'inline it with spirv-opt');
    const parameters = [];
    for (binary.next(); binary.opcode === Spv.FunctionParameter || isRemark(binary.opcode); binary.next()) {
      if (binary.opcode === Spv.FunctionParameter) parameters.push({ id: binary.word(2), type: r.typeAt(1) });
    }
    const end = binary.at;
    binary.seek(resume);
    return { returnType, parameters, end };
  }

  private call(): Inst {
    const { r } = this;
    const { binary, b } = r;
    const id = binary.word(3);
    const { returnType, parameters } = this.signature(id);
    if (parameters.length !== binary.length - 4 || returnType.ir !== r.resultType)
      binary.invalid('OpFunctionCall does not fit the function');
    const args: Inst[] = [];
    const passings = parameters.map(({ type }, i) => this.pass(4 + i, type, args));
    const callee = this.variant(id, returnType.ir, args, passings);
    this.calls.push({ caller: this.current, callee, at: binary.at });
    return b.call(callee, args);
  }

  /** Adds to `args` what the callee needs in order to have operand `i`. */
  private pass(i: number, wanted: SpirvType, args: Inst[]): Passing {
    const { r } = this;
    const given = r.typeOf(r.binary.word(i));
    const isPointer = wanted.storageClass !== undefined;
    const [from, to] = [given, wanted].map((type) => (isPointer ? (type.parts[0] ?? type) : type).ir);
    if (given.storageClass !== wanted.storageClass || from !== to)
      r.binary.invalid(`a function is given ${typeName(from)} where it takes ${typeName(to)}`);
    const value = isPointer && isHandle(to) ? loadFrom(r, i) : r.value(i);
    if (value.type.kind !== 'pointer') return { root: args.push(value) - 1, steps: [] };
    const root = rootOf(value);
    if (root.op === Op.texelPointer) throw new Unsupported('a pointer to a texel as an argument');
    if (root.op !== Op.global && !args.includes(root)) args.push(root);
    let type = root.pointee;
    const steps = indicesOf(value).map((index) => {
      const member = type.kind === 'struct' ? constantIndex(index) : undefined;
      type = partType(type, member ?? 0);
      return member === undefined ? args.push(r.b.convert(index, I32)) - 1 : { member };
    });
    return { root: root.op === Op.global ? root : args.indexOf(root), steps };
  }

  private variant(id: number, returnType: Type, args: readonly Inst[], passings: readonly Passing[]): Func {
    const { module, survey, binary } = this.r;
    const shapes = passings.map(({ root, steps }) => [typeof root === 'number' ? root : [root.id], steps]);
    const key = JSON.stringify([id, shapes, args.map(({ type }) => type.id)]);
    const known = this.variants.get(key);
    if (known) return known.fn;
    const span = binary.spanAt(survey.definitionOf(id));
    const fn = module.addFunction(survey.nameOf(id) || 'function', returnType, span);
    for (const { type } of args) module.addParam(fn.body, type);
    this.variants.set(key, { id, fn, passings });
    return fn;
  }

  private readBody({ id, fn, passings }: Variant): void {
    const { r } = this;
    const { b, binary } = r;
    const { parameters, end } = this.signature(id);
    this.current = fn;
    r.scope.beginFunction(fn);
    b.span = fn.span;
    for (const [i, { root, steps }] of passings.entries()) {
      let value = typeof root === 'number' ? fn.params[root] : root;
      for (const step of steps) value = b.access(value, typeof step === 'number' ? fn.params[step] : step.member);
      if (value.op === Op.param) value.flags |= r.flagsOf(parameters[i].id);
      r.define(parameters[i].id, value);
    }
    binary.seek(end);
    new Structurer(r, fn, () => this.call()).follow({ block: readFlowGraph(binary, r.survey), values: [] });
    r.endFunction();
  }
}
