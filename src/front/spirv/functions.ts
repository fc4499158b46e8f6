/**
 * Reads the functions that the entry point reaches. The IR's pointer parameters are whole local variables that do not
 * overlap, so a function is read once for each shape of the pointers that it is given:
 *
 *   f(&local, &local.x, &buffer.items[i])   =>   f(&local, i),  in which the last two are rebuilt from the first and i
 */
import { getOrInsert } from '../../ir/collections.js';
import { constantIndex, Flag, type Func, type Inst, indicesOf, NONE, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { typeName } from '../../ir/type-name.js';
import { isHandle, partType } from '../../ir/type-queries.js';
import { I32, type Type, VOID } from '../../ir/types.js';
import { Decoration, Spv } from '../../spirv/enums.generated.js';
import { Unsupported } from './binary.js';
import { Structurizer } from './control-flow.js';
import { readFlowGraph } from './flow-graph.js';
import { loadFrom } from './memory.js';
import type { Reader, SpirvType } from './reader.js';
import { isPlainData } from './scope.js';
import { VARIABLE_POINTER } from './types.js';

/** How a callee rebuilds one of its declared parameters. A number is the index of a parameter of the IR function. */
interface Passing {
  readonly root: Inst | number;
  /** For a pointer, the access chain from `root`. */
  readonly steps: readonly ({ member: number } | number)[];
}

interface Signature {
  readonly returnType: SpirvType;
  readonly parameters: readonly { readonly id: number; readonly type: SpirvType }[];
  /** Where the first block starts. */
  readonly start: number;
}

interface Variant {
  readonly signature: Signature;
  readonly fn: Func;
  readonly passings: readonly Passing[];
  readonly calls: { readonly callee: Variant; readonly at: number }[];
  /** How many of the calls the depth-first search has followed, or -1 before the variant is visited. */
  followed: number;
}

/** Returns the key of a variant. Most calls pass only data and whole locals, and their key is the function's id. */
function keyOf(id: number, args: readonly Inst[], passings: readonly Passing[]): number | string {
  let key = '';
  for (let i = 0; i < passings.length; i++) {
    const { root, steps } = passings[i];
    if (root === i && steps.length === 0 && isUsual(args[i].type)) continue;
    key += typeof root === 'number' ? ` ${i} ${root}:${args[root].type.id}` : ` ${i} @${root.id}`;
    for (const step of steps) key += typeof step === 'number' ? `[${step}` : `.${step.member}`;
  }
  return key === '' ? id : id + key;
}

/** Whether the declared parameter implies this type. An image may come combined, and a pointer as an address. */
function isUsual(type: Type): boolean {
  return type !== VARIABLE_POINTER && (type.kind === 'pointer' || isPlainData(type));
}

export class FunctionReader {
  private readonly signatures = new Map<number, Signature>();
  private readonly variants = new Map<number | string, Variant>();
  private current!: Variant;

  constructor(private readonly r: Reader) {}

  /** Reads the entry point and all that it calls. */
  read(entryId: number): Func {
    const { r } = this;
    const { returnType, parameters } = this.signature(entryId);
    if (returnType.ir !== VOID || parameters.length > 0) r.binary.invalid('an entry point takes and returns nothing');
    const entry = this.variant(entryId, [], []);
    for (const variant of this.variants.values()) this.readBody(variant);
    r.module.functions = this.calleesFirst(entry);
    return entry.fn;
  }

  /** Sorts the functions in postorder, and reports recursion: a callee with unvisited calls is still on the stack. */
  private calleesFirst(entry: Variant): Func[] {
    const { binary } = this.r;
    const order: Func[] = [];
    const stack = [entry];
    entry.followed = 0;
    while (stack.length > 0) {
      const caller = stack[stack.length - 1];
      if (caller.followed++ === caller.calls.length) {
        order.push(caller.fn);
        stack.pop();
        continue;
      }
      const { callee, at } = caller.calls[caller.followed - 1];
      if (callee.followed < 0) {
        callee.followed = 0;
        stack.push(callee);
      } else if (callee.followed <= callee.calls.length) {
        binary.seek(at);
        binary.invalid(`'${callee.fn.name}' is recursive, which no shader may be`);
      }
    }
    return order;
  }

  private signature(id: number): Signature {
    const known = this.signatures.get(id);
    if (known) return known;
    const { r } = this;
    const { binary, survey } = r;
    const resume = binary.at;
    if (survey.opcodeOf(id) !== Spv.Function) binary.invalid(`%${id} is not a function`);
    binary.seek(survey.definitionOf(id));
    const returnType = r.typeAt(1);
    if (returnType.opaque)
      throw new Unsupported('a function that returns an image or sampler', 'inline it with spirv-opt');
    const parameters = [];
    for (binary.next(); binary.opcode === Spv.FunctionParameter || survey.isNonSemantic(binary.at); binary.next()) {
      if (binary.opcode === Spv.FunctionParameter) parameters.push({ id: binary.word(2), type: r.typeAt(1) });
    }
    const signature: Signature = { returnType, parameters, start: binary.at };
    this.signatures.set(id, signature);
    binary.seek(resume);
    return signature;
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
    const callee = this.variant(id, args, passings);
    this.current.calls.push({ callee, at: binary.at });
    return b.call(callee.fn, args);
  }

  /** Appends to `args` the values from which the callee rebuilds operand `i`. */
  private pass(i: number, wanted: SpirvType, args: Inst[]): Passing {
    const { r } = this;
    const given = r.typeOf(r.binary.word(i));
    const isPointer = wanted.storageClass !== undefined;
    const from = (isPointer ? (given.parts[0] ?? given) : given).ir;
    const to = (isPointer ? wanted.parts[0] : wanted).ir;
    if (given.storageClass !== wanted.storageClass || from !== to || given.ir !== wanted.ir)
      r.binary.invalid(`a function is given ${typeName(from)} where it takes ${typeName(to)}`);
    const value = isPointer && isHandle(to) ? loadFrom(r, i) : r.value(i);
    if (value.type.kind !== 'pointer') return { root: args.push(value) - 1, steps: NONE };
    const root = rootOf(value);
    if (root.op === Op.texelPointer) throw new Unsupported('a pointer to a texel as an argument');
    if (root.op !== Op.global && !args.includes(root)) args.push(root);
    const passedRoot = root.op === Op.global ? root : args.indexOf(root);
    if (root === value) return { root: passedRoot, steps: NONE };
    let type = root.pointee;
    const steps = indicesOf(value).map((index) => {
      const member = type.kind === 'struct' ? constantIndex(index) : undefined;
      type = partType(type, member ?? 0);
      return member === undefined ? args.push(r.b.convert(index, I32)) - 1 : { member };
    });
    return { root: passedRoot, steps };
  }

  private variant(id: number, args: readonly Inst[], passings: readonly Passing[]): Variant {
    const { module, survey, binary } = this.r;
    const key = keyOf(id, args, passings);
    return getOrInsert(this.variants, key, () => {
      const signature = this.signature(id);
      const span = binary.spanAt(survey.definitionOf(id));
      const fn = module.addFunction(survey.nameOf(id) || 'function', signature.returnType.ir, span);
      for (const { type } of args) module.addParam(fn.body, type);
      return { signature, fn, passings, calls: [], followed: -1 };
    });
  }

  private readBody(variant: Variant): void {
    const { r } = this;
    const { b, binary } = r;
    const { fn, passings, signature } = variant;
    const { parameters, start } = signature;
    this.current = variant;
    r.scope.beginFunction(fn);
    b.span = fn.span;
    for (let i = 0; i < passings.length; i++) {
      const { root, steps } = passings[i];
      let value = typeof root === 'number' ? fn.params[root] : root;
      for (const step of steps) value = b.access(value, typeof step === 'number' ? fn.params[step] : step.member);
      if (value.op === Op.param) value.flags |= r.flagsOf(parameters[i].id);
      if (value.type.kind === 'address' && r.survey.annotationsOf(parameters[i].id).has(Decoration.Restrict))
        value.flags |= Flag.restrict;
      r.define(parameters[i].id, value);
    }
    binary.seek(start);
    const first = readFlowGraph(binary, r.survey);
    // Reading a function again counts as growth, because it takes time even if it emits nothing.
    b.grow(binary.at - start);
    new Structurizer(r, fn, () => this.call()).follow({ block: first, values: [] });
    r.endFunction();
  }
}
