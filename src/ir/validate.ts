/** Checks the rules of the IR. A compilation runs it only on IR that a user made, and tests after every pass. */
import { NO_SPAN, type Span } from '../source/files.js';
import { referentOf } from './addresses.js';
import { hasImplicitLod } from './image-operands.js';
import { isReadOnlySpace, type Stage } from './interface.js';
import type { EntryPoint, Module } from './module.js';
import {
  constantIndex,
  type Func,
  type Inst,
  isConstruct,
  isContinuing,
  isIo,
  isJump,
  isTerminator,
  type Region,
  receiversOf,
} from './nodes.js';
import { Op } from './op.js';
import { sameTypes } from './opcodes/info.js';
import { infoOf } from './opcodes/table.js';
import { typeName } from './type-name.js';
import { containsType, holdsRayQuery, isHandle, partCount, partType } from './type-queries.js';
import { type Type, U64, VOID } from './types.js';
import { faultInDecorations } from './validate-decorations.js';
import { type Value, wrapper } from './values.js';
import { calleesFirst, callsIn, globalsReachedBy } from './walk.js';

/** The IR breaks one of its rules. No shader should be able to cause that, but IR text and a user's pass can. */
export class InvalidIr extends Error {
  override readonly name = 'InvalidIr';

  /** `span` is that of the instruction at fault, if there is one. */
  constructor(
    message: string,
    readonly span: Span = NO_SPAN,
  ) {
    super(message);
  }
}

/** Names an instruction in an error. */
export function describeInst(inst: Inst, fn?: Func): string {
  const name = inst.op === Op.intrinsic ? inst.intrinsic : Op[inst.op];
  const operands = inst.args.map((arg) => typeName(arg.type)).join(', ');
  return `${fn ? `@${fn.name}: ` : ''}${name}(${operands}): ${typeName(inst.type)}`;
}

function describeValue({ op, name }: Inst): string {
  return name ? `${Op[op]} '${name}'` : `a value from ${Op[op]}`;
}

/**
 * Checks an instruction's types. A signature throws a `TypeError` if it reads a missing operand, which is a mismatch
 * too.
 */
export function fitsSignature(inst: Inst): boolean {
  try {
    return infoOf(inst).accepts(typesOf(inst.args), inst.type, inst.imm);
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

export function validate(module: Module): void {
  const { roots, functions } = module;
  if (!roots.every((fn) => functions.includes(fn)))
    throw new InvalidIr('an entry point or export is not in the module');
  if (new Set(roots).size < roots.length) throw new InvalidIr('a function is an entry point or export twice');
  for (const entryPoint of module.entryPoints) checkEntryPoint(module, entryPoint);
  for (const variable of module.variables) {
    const { name, type, initializer, span } = variable;
    if (
      initializer &&
      (initializer.op !== Op.constant || initializer.type !== type || !isValueOf(type, initializer.value))
    ) {
      throw new InvalidIr(`@${name}: the initializer is not a constant of its type`, span);
    }
    const fault = faultInDecorations(variable);
    if (fault) throw new InvalidIr(`@${name} ${fault}`, span);
  }
  const validator = new Validator(module);
  for (const fn of calleesFirst(functions)) {
    if (!functions.includes(fn)) throw new InvalidIr(`@${fn.name} is called but is not in the module`);
    validator.checkFunction(fn);
  }
}

function checkEntryPoint({ variables }: Module, { fn, io, signature }: EntryPoint): void {
  const { parameters = [], result } = signature ?? {};
  if (fn.params.length !== parameters.length || (fn.returnType === VOID) !== (result === undefined))
    throw new InvalidIr('the entry point takes or returns values that its signature does not have');
  if (!io) return;
  const foreign = io.find((variable) => !isIo(variable) || !variables.includes(variable));
  if (foreign) throw new InvalidIr(`@${fn.name} lists @${foreign.name}, which is no input or output of the module`);
  const unlisted = [...globalsReachedBy([fn])].find((variable) => isIo(variable) && !io.includes(variable));
  if (unlisted) throw new InvalidIr(`@${fn.name} uses @${unlisted.name} but does not list it`);
}

const typesOf = (values: readonly Inst[]): Type[] => values.map((value) => value.type);

export function isValueOf(type: Type, value: Value): boolean {
  if (type.kind === 'cooperativeMatrix')
    return Array.isArray(value) && value.length === 1 && isValueOf(type.element, value[0]);
  if (typeof value === 'object') {
    return value.length === partCount(type) && value.every((part, i) => isValueOf(partType(type, i), part));
  }
  if (type.kind === 'address') return isValueOf(U64, value);
  if (type.kind !== 'scalar' || (typeof value === 'boolean') !== (type.class === 'bool')) return false;
  return (typeof value !== 'bigint' || type.bits === 64) && Object.is(wrapper(type)(value), value);
}

class Validator {
  private readonly visible = new Set<Inst>();
  private readonly seen = new Set<Inst>();
  private readonly checked = new Set<Func>();
  /** The regions that enclose the current instruction, outermost first. */
  private readonly open: Region[] = [];
  /** The stages of the entry points that reach each function. */
  private readonly stages = new Map<Func, Stage[]>();
  private fn!: Func;

  constructor(private readonly module: Module) {
    for (const variable of module.variables) this.visible.add(variable.pointer);
    for (const value of module.overrides.values()) this.visible.add(value);
    for (const { fn: entry, stage } of module.entryPoints)
      for (const fn of calleesFirst([entry])) this.stages.set(fn, [...(this.stages.get(fn) ?? []), stage]);
  }

  private runsOnlyIn(allowed: readonly Stage[] | undefined): boolean {
    return !allowed || (this.stages.get(this.fn) ?? []).every((stage) => allowed.includes(stage));
  }

  checkFunction(fn: Func): void {
    this.fn = fn;
    for (const call of callsIn(fn.body)) {
      this.expect(this.checked.has(call.callee), call, 'is recursive');
      this.expect(!this.module.isEntry(call.callee), call, 'calls the entry point');
    }
    this.checkRegion(fn.body, null);
    this.checked.add(fn);
  }

  private expect(holds: boolean, inst: Inst, message: string): void {
    if (!holds) throw new InvalidIr(`${describeInst(inst, this.fn)} ${message}`, inst.span);
  }

  private checkRegion(region: Region, owner: Inst | null, inherited: readonly Inst[] = []): void {
    if (region.owner !== owner) throw new InvalidIr(`@${this.fn.name}: a region has the wrong owner`);
    if (!region.last) throw new InvalidIr(`@${this.fn.name}: a region is empty`);
    const defined = [...inherited];
    const define = (value: Inst): void => {
      this.expect(value.parent === region, value, 'has the wrong parent');
      this.expect(!this.seen.has(value), value, 'is defined twice');
      this.expect(!value.forward, value, 'was replaced but is still there');
      this.seen.add(value);
      this.visible.add(value);
      defined.push(value);
    };
    for (const value of inherited) this.visible.add(value);
    for (const param of region.params) define(param);
    this.open.push(region);
    for (let inst = region.first; inst; inst = inst.next) {
      this.expect(inst.next ? inst.next.prev === inst : inst === region.last, inst, 'is wrongly linked');
      this.expect(isTerminator(inst) === (inst === region.last), inst, 'is where only a terminator may, or must, be');
      this.checkInst(inst);
      define(inst);
      for (const result of inst.results) define(result);
    }
    this.open.pop();
    for (const value of defined) this.visible.delete(value);
  }

  private checkInst(inst: Inst): void {
    for (const arg of inst.args) this.checkOperand(arg, inst);
    this.expect(fitsSignature(inst), inst, 'does not fit its signature');
    this.expect(inst.type !== VOID || inst.variableId === 0, inst, 'has no value, yet belongs to a variable');
    if (isJump(inst)) this.checkJump(inst);
    else if (isConstruct(inst)) this.checkConstruct(inst);
    else if (inst.op === Op.access) this.checkMember(inst, inst.args[0].pointee, inst.pointee);
    else if (inst.op === Op.dereference) this.checkReferent(inst);
    else if (inst.op === Op.extract) this.checkMember(inst, inst.args[0].type, inst.type);
    else if (inst.op === Op.return) {
      this.expect((inst.args[0]?.type ?? VOID) === this.fn.returnType, inst, 'returns the wrong type');
      this.expect(!this.open.some(isContinuing), inst, 'is in a continuing region');
    } else if (inst.op === Op.call) {
      const fits = sameTypes(typesOf(inst.args), typesOf(inst.callee.params)) && inst.type === inst.callee.returnType;
      this.expect(fits, inst, `does not fit @${inst.callee.name}`);
    } else if (inst.op === Op.load) this.expect(!holdsRayQuery(inst.type), inst, 'copies a ray query');
    else if (inst.op === Op.store) {
      this.expect(!isReadOnlySpace(inst.args[0].space), inst, 'writes read-only memory');
    } else if (inst.op === Op.intrinsic) {
      this.expect(this.runsOnlyIn(inst.intrinsicRow.stages), inst, 'is in the wrong stage');
    } else if (inst.op === Op.sample) {
      const inQuads =
        this.runsOnlyIn(['fragment']) || this.module.entryPoints.some(({ modes }) => modes.derivativeGroup);
      this.expect(inQuads || !hasImplicitLod(inst), inst, 'needs a level of detail');
    }
  }

  private checkOperand(arg: Inst, user: Inst): void {
    this.expect(!arg.forward, user, 'uses a value that was replaced');
    if (arg.op === Op.constant) {
      this.expect(isValueOf(arg.type, arg.value), user, 'uses a constant that does not fit its type');
      this.expect(this.module.constant(arg.type, arg.value) === arg, user, 'uses a constant of another module');
    } else if (arg.op !== Op.undef) {
      if (!this.visible.has(arg))
        this.expect(
          false,
          user,
          `uses ${describeValue(arg)}, which ${arg.parent ? 'is not in scope' : 'was removed, or is not in this module'}`,
        );
    }
    this.expect(arg.type !== VOID, user, 'uses something that has no value');
  }

  private checkMember(inst: Inst, composite: Type, part: Type): void {
    if (composite.kind !== 'struct') return;
    this.expect(composite.members[constantIndex(inst.args[1]) ?? -1]?.type === part, inst, 'names no such member');
  }

  private checkReferent(dereference: Inst): void {
    const referent = referentOf(dereference.args[0].type);
    const fault = faultInDecorations({ ...referent, space: 'storage' });
    this.expect(!fault, dereference, `has a referent that ${fault}`);
    this.expect(Number.isInteger(Math.log2(referent.align)), dereference, 'has an alignment that is no power of two');
  }

  private checkJump(jump: Inst): void {
    const depth = this.open.findLastIndex((region) => region.owner === jump.target);
    this.expect(depth >= 0, jump, 'targets a construct that is not around it');
    this.expect(!this.open.slice(depth + 1).some(isContinuing), jump, "leaves another loop's continuing region");
    const from = this.open[depth];
    if (jump.op === Op.repeat)
      this.expect(isContinuing(from) && jump.parent === from, jump, 'must end a continuing region');
    if (jump.op === Op.continue)
      this.expect(jump.target.op === Op.loop && !isContinuing(from), jump, "must be in a loop's body");
    this.expect(sameTypes(typesOf(jump.args), typesOf(receiversOf(jump))), jump, 'does not fit what receives it');
  }

  private checkConstruct(construct: Inst): void {
    const { op, regions, results } = construct;
    const regionCount = op === Op.switch ? construct.cases.length : op === Op.block ? 1 : 2;
    this.expect(regions.length === regionCount, construct, 'has the wrong number of regions');
    if (op === Op.switch) {
      const labels = construct.cases.flat();
      const distinct = new Set(labels).size === labels.length;
      this.expect(distinct && labels.includes('default'), construct, 'needs distinct labels and a default');
    }
    const params = regions.flatMap((region) => region.params);
    if (op === Op.loop) {
      this.expect(
        sameTypes(typesOf(construct.args), typesOf(regions[0].params)),
        construct,
        'does not fit its parameters',
      );
    } else {
      this.expect(params.length === 0, construct, 'has parameters');
    }
    for (const value of [...results, ...params]) {
      this.expect(value.target === construct, value, 'belongs to another construct');
      const merged = value.type.kind !== 'pointer' && !containsType(value.type, isHandle);
      this.expect(merged, value, 'is a pointer or a handle, which must not depend on control flow');
    }
    for (const region of regions) this.checkRegion(region, construct, isContinuing(region) ? regions[0].params : []);
  }
}
