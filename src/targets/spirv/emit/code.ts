/**
 * The state of the writer, and the stream of instructions that it writes functions to.
 *
 * One SPIR-V instruction often says what takes several in the IR: a whole access path, or a shuffle of two vectors. So
 * a step that its users may look through is deferred. It gets an id when something asks for one, and only then is it
 * written, at the place where it stood.
 */

import type { Capability } from '../../../features/capabilities.js';
import { findNeeds } from '../../../features/needs.js';
import { getOrInsert } from '../../../ir/collections.js';
import type { Module } from '../../../ir/module.js';
import { constantIndex, Flag, type Func, type Inst, rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { RELAXED } from '../../../ir/precision.js';
import { isNarrow, partCount } from '../../../ir/type-queries.js';
import type { AddressType, Override, Type } from '../../../ir/types.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { Decoration, Spv, type Std450 } from '../../../spirv/enums.generated.js';
import type { Context } from '../../target.js';
import { AddressTypes } from './address-types.js';
import { decoratePrecise } from './precise.js';
import type { Sections } from './sections.js';
import { type Stored, StoredTypes, storedPart } from './stored-types.js';
import { Types } from './types.js';
import { decorateAliasing, isRelaxable, STORAGE_CLASSES, Variables } from './variables.js';
import { type Instruction, Words } from './words.js';

/**
 * Translates one IR instruction. It writes any leading instructions itself, and returns the last one, or else the id of
 * an equal value.
 */
export type Writer = (code: Code, inst: Inst) => Instruction | number;

export type Writers = Partial<Record<Op, Writer>>;

interface Deferred {
  readonly inst: Inst;
  readonly writer: Writer;
  /** The instruction's position in `body`. */
  readonly position: number;
  /** The range of the instruction's words in `late`. */
  start: number;
  end: number;
}

enum Constancy {
  fixed = 1,
  specialized = 2,
}

/** The opcodes that `OpSpecConstantOp` takes in a shader, as ranges. */
const SPECIALIZABLE: readonly (readonly [first: Spv, last: Spv])[] = [
  [Spv.SConvert, Spv.SConvert],
  [Spv.SNegate, Spv.SNegate],
  [Spv.IAdd, Spv.IAdd],
  [Spv.ISub, Spv.ISub],
  [Spv.IMul, Spv.IMul],
  [Spv.UDiv, Spv.SDiv],
  [Spv.UMod, Spv.SMod],
  [Spv.LogicalEqual, Spv.SLessThanEqual],
  [Spv.ShiftRightLogical, Spv.Not],
];

export class Code {
  readonly types: Types;
  readonly storedTypes: StoredTypes;
  readonly variables: Variables;
  private readonly addressTypes: AddressTypes;
  readonly overrideIds = new Map<Override, number>();
  /** For each load that needs converting from its stored type, the id of the value before conversion. */
  readonly unconverted = new Map<Inst, number>();
  /** The images and samplers that the current block has made: no other block may use them. */
  readonly handles = new Map<Inst, number>();
  /** The current function from its first label on, without its variables and deferred instructions. */
  readonly body = new Words(1024);
  readonly locals = new Words();
  /** The source span of the instruction being written. */
  span: Span = NO_SPAN;
  private readonly late = new Words(256);
  private foundNeeds: Map<Capability, Span> | undefined = undefined;
  private out = this.body;
  private deferred: Deferred[] = [];
  private readonly ids: Int32Array;
  private readonly functionIds = new Map<Func, number>();
  /** Which SPIR-V ids are constants. It is kept only for a module that has specialization constants. */
  private readonly constancy: Map<number, Constancy> | undefined;

  constructor(
    readonly module: Module,
    readonly sections: Sections,
    readonly context: Context,
    private readonly declareOverride: (code: Code, override: Override) => number,
  ) {
    this.types = new Types(
      module,
      sections,
      (override) => declareOverride(this, override),
      (address) => this.addressTypes.idOf(address),
    );
    this.storedTypes = new StoredTypes(this.types, sections);
    this.addressTypes = new AddressTypes(sections, this.types, this.storedTypes);
    this.variables = new Variables(module, sections, this.types, this.storedTypes);
    this.ids = new Int32Array(module.idBound);
    this.constancy = module.overrides.size > 0 ? new Map() : undefined;
  }

  /** The capabilities that the module needs. Finding them takes a walk, so it is done only on demand. */
  get needs(): ReadonlyMap<Capability, Span> {
    this.foundNeeds ??= findNeeds(this.module);
    return this.foundNeeds;
  }

  id(value: Inst): number {
    return this.ids[value.id] || this.bind(value, this.firstId(value));
  }

  idsOf(values: readonly Inst[]): number[] {
    const ids: number[] = [];
    for (let i = 0; i < values.length; i++) ids.push(this.id(values[i]));
    return ids;
  }

  private firstId(value: Inst): number {
    if (value.op === Op.global) return this.variables.get(value.variable).id;
    if (value.op === Op.override) return this.declareOverride(this, value.override);
    if (value.op !== Op.constant && value.op !== Op.undef) return this.sections.newId();
    const id = this.types.constant(value);
    if (value.op === Op.constant) this.constancy?.set(id, Constancy.fixed);
    return id;
  }

  /** A constant that was made while writing lies past the table's end, and is looked up each time. */
  bind(value: Inst, id: number): number {
    if (value.id < this.ids.length) this.ids[value.id] = id;
    return id;
  }

  functionId(fn: Func): number {
    return getOrInsert(this.functionIds, fn, () => this.sections.newId());
  }

  // Types

  typeOf(value: Inst): number {
    if (value.type.kind !== 'pointer') return this.types.of(value.type);
    if (value.op === Op.dereference) return this.typeOf(value.args[0]);
    const root = rootOf(value);
    const storageClass =
      root.op === Op.global ? this.variables.get(root.variable).storageClass : STORAGE_CLASSES[value.space];
    return this.types.pointer(storageClass, this.storedTypes.idOf(value.pointee, this.storedAt(value)));
  }

  /** The type that a pointer's pointee has in memory. */
  storedAt(pointer: Inst): Stored | undefined {
    if (pointer.op === Op.global) return this.variables.get(pointer.variable).stored;
    if (pointer.op === Op.dereference) return this.addressTypes.storedAt(pointer.args[0].type as AddressType);
    if (pointer.op !== Op.access) return undefined;
    const base = pointer.args[0];
    const whole = this.storedAt(base);
    return whole && storedPart(whole, base.pointee, constantIndex(pointer.args[1]) ?? 0);
  }

  // Instructions

  /** Writes an instruction that has no result. */
  effect(instruction: Instruction): void {
    this.out.write(instruction);
  }

  /** Writes an instruction whose result is of `type`, or of the type with that id. */
  emit(type: Type | number, instruction: Instruction): number {
    const id = this.sections.newId();
    this.out.write(instruction, typeof type === 'number' ? type : this.types.of(type), id);
    return id;
  }

  /** Emits what a writer returned, unless that is already an id, and returns the id. */
  materialize(type: Type, form: Instruction | number): number {
    return typeof form === 'number' ? form : this.emit(type, form);
  }

  extended(instruction: Std450, ...operands: number[]): Instruction {
    return [Spv.ExtInst, this.sections.instructionSet('GLSL.std.450'), instruction, ...operands];
  }

  write(inst: Inst, writer: Writer): void {
    const form = writer(this, inst);
    if (typeof form === 'number') this.bind(inst, form);
    else if (inst.type.kind === 'void') this.effect(form);
    else if (this.followsFromOverrides(inst, form)) this.bind(inst, this.specialize(this.typeOf(inst), form));
    else this.define(inst, form);
  }

  /** Writes the instruction that gives `value`, with the value's name and flags. */
  define(value: Inst, instruction: Instruction, out = this.out): void {
    const { sections } = this;
    const id = this.id(value);
    out.write(instruction, this.typeOf(value), id);
    if (sections.keepsNames) sections.name(id, value.name);
    if (value.op === Op.var || (value.op === Op.param && !value.region.owner)) decorateAliasing(sections, id, value);
    if (value.flags === Flag.none) return;
    if (value.flags & RELAXED && mayBeRelaxed(value)) sections.decorate(id, Decoration.RelaxedPrecision);
    if (value.flags & Flag.precise) decoratePrecise(this.module, sections, value, id);
  }

  defer(inst: Inst, writer: Writer): void {
    if (this.constancy && inst.args.every((arg) => this.isConstant(arg))) this.write(inst, writer);
    else this.deferred.push({ inst, writer, position: this.body.length, start: 0, end: 0 });
  }

  /**
   * Moves the function's variables and body to the function section. Deferred instructions are visited in reverse,
   * because writing a user may ask for the id of an earlier one.
   */
  finishBody(): void {
    const { body, late, locals, deferred } = this;
    const { functions } = this.sections;
    this.out = late;
    for (let i = deferred.length - 1; i >= 0; i--) {
      const entry = deferred[i];
      if (!this.ids[entry.inst.id]) continue;
      this.span = entry.inst.span;
      entry.start = late.length;
      const form = entry.writer(this, entry.inst);
      this.define(entry.inst, typeof form === 'number' ? [Spv.CopyObject, form] : form);
      entry.end = late.length;
    }
    functions.append(locals);
    let copied = 0;
    for (const { position, start, end } of deferred) {
      if (start === end) continue;
      functions.append(body, copied, position);
      functions.append(late, start, end);
      copied = position;
    }
    functions.append(body, copied);
    body.length = late.length = locals.length = 0;
    this.deferred = [];
    this.out = body;
  }

  /** Reports a fatal error at the current instruction, for something that the target cannot do. */
  refuse(what: string, hint?: string): never {
    return this.context.diagnostics.fatal(this.span, `${this.context.targetName} ${what}`, hint);
  }

  // A value computed only from specialization constants is one itself, so it may stand where a constant must.

  isConstant(value: Inst): boolean {
    if (value.op === Op.constant || value.op === Op.override) return true;
    return this.constancy?.has(this.ids[value.id]) ?? false;
  }

  canSpecialize(opcode: Spv): boolean {
    if (opcode === Spv.UConvert) return this.sections.minor >= 4;
    return SPECIALIZABLE.some(([first, last]) => opcode >= first && opcode <= last);
  }

  specialize(type: number, [opcode, ...operands]: Instruction): number {
    const declaration: Instruction =
      opcode === Spv.CompositeConstruct
        ? [Spv.SpecConstantComposite, ...operands]
        : [Spv.SpecConstantOp, opcode, ...operands];
    return this.markSpecialized(this.sections.declare(declaration, type));
  }

  markSpecialized(id: number): number {
    this.constancy?.set(id, Constancy.specialized);
    return id;
  }

  private followsFromOverrides({ type }: Inst, instruction: Instruction): boolean {
    const { constancy } = this;
    // A narrow constant would take the capability for arithmetic on its type.
    if (!constancy || isNarrow(type)) return false;
    let seen = 0;
    for (let i = 1; i < instruction.length; i++) {
      const operand = constancy.get(instruction[i]);
      if (!operand) return false;
      seen |= operand;
    }
    if (!(seen & Constancy.specialized)) return false;
    // A constant vector is made of scalars alone.
    const [opcode] = instruction;
    return opcode === Spv.CompositeConstruct ? instruction.length === 1 + partCount(type) : this.canSpecialize(opcode);
  }
}

/** A cast, a packing or a count of bits needs every bit, whatever precision its neighbours have. */
function mayBeRelaxed(value: Inst): boolean {
  const { op } = value;
  if (op === Op.bitcast || hasTrait(op, Trait.pack)) return false;
  return isRelaxable(op === Op.var ? value.pointee : value.type);
}
