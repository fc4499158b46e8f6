/** The instructions that stand within straight code: all but constructs, jumps and calls. */

import type { Divergence } from '../../../analysis/divergence.js';
import { waitsForWorkgroup } from '../../../analysis/effects.js';
import { type Func, type Inst, indicesOf, rootOf, type Variable } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { isAtomic } from '../../../ir/opcodes/table.js';
import { partType } from '../../../ir/type-queries.js';
import { componentwise, select } from './arithmetic.js';
import { atomic } from './atomics.js';
import type { Budget } from './budget.js';
import type { Label } from './code.js';
import { constantOf, construct, extract, spill } from './composites.js';
import { Core, FENCE, i32 } from './encoding.js';
import { GEOMETRY } from './geometry.js';
import { assign, clear, load } from './memory.js';
import { collective } from './neighbours.js';
import { inFrame, isLarge, lengthOf, Memory, type MemoryRef, partAt, type Value } from './places.js';
import type { Stage } from './stage.js';
import { texelIntrinsic } from './texels.js';
import type { Variables } from './variables.js';
import type { Emitter, Word } from './word.js';

/**
 * A function that has been written. It takes its mask and arguments, and leaves its result, at offsets in the frame.
 */
export interface Callee {
  readonly index: number;
  readonly mask: number;
  readonly params: readonly number[];
  readonly result: number;
  /** The number of instructions that the function runs and has not charged to the budget. */
  readonly cost: number;
  /** The depth of nested loops in the function. */
  readonly height: number;
}

/** The state that all the functions of a module share while they are written. */
export interface Unit {
  readonly emitter: Emitter;
  readonly stage: Stage;
  readonly variables: Variables;
  /** The global variables that the code mentions, and all outputs. */
  readonly globals: ReadonlySet<Variable>;
  readonly divergence: Divergence;
  readonly budget: Budget;
  readonly callees: Map<Func, Callee>;
  readonly sites: Inst[];
  /** Where in the frame each `print` leaves its operands. */
  readonly printed: Map<Inst, number[]>;
  /**
   * The value of each instruction, by id. A pointer is an address, except that one into a computed input or a held
   * output is the words of that.
   */
  readonly values: (Value | undefined)[];
  /** Whether every function is written in place of its calls. */
  readonly inlines: boolean;
  /** Whether the entry point pauses at barriers. */
  readonly pauses: boolean;
  /** Some buffer is `coherent`, so that other threads rely on the order of its stores. */
  readonly needsFences: boolean;
}

/** What a pause and a print are charged, in instructions, beyond the usual one. */
const PAUSE_COST = 50;
const PRINT_COST = 10_000;

export class InstructionWriter {
  /** The lanes that run the code at hand. There is at least one, except in code that has no effects. */
  protected mask!: Word;
  /** The lanes that the function started with. */
  protected initialMask!: Word;
  /** Instructions not yet charged for. */
  protected cost = 0;
  /** The label that abandons the quad. Only the entry point has one. */
  protected quit: Label | undefined;
  protected readonly emitter: Emitter;

  constructor(protected readonly unit: Unit) {
    this.emitter = unit.emitter;
  }

  protected value(inst: Inst): Value {
    const { values, stage, variables } = this.unit;
    if (inst.op === Op.global)
      return (inst.space === 'input' && stage.input(inst.variable)) || variables.value(inst.variable);
    const { id } = inst;
    values[id] ??= constantOf(this.emitter, inst);
    return values[id];
  }

  protected words(inst: Inst): Word[] {
    return this.value(inst) as Word[];
  }

  protected define(inst: Inst, value: Value): void {
    const isUniform = Array.isArray(value) && inst.type.kind !== 'pointer' && !this.unit.divergence.varies(inst.id);
    this.unit.values[inst.id] = isUniform ? value.map((word) => word.asUniform()) : value;
  }

  protected load(pointer: Value): Value {
    if (Array.isArray(pointer)) return pointer;
    if (!isLarge(pointer.type)) return load(pointer);
    return pointer.memory === Memory.uniform ? pointer : spill(this.emitter, pointer.type, pointer);
  }

  /** Assigns to variables or to memory, in some lanes. */
  protected set(variable: Value, value: Value, lanes = this.emitter.int(-1)): void {
    if (!Array.isArray(variable)) assign(variable, value, lanes);
    else for (const [i, word] of variable.entries()) word.set(select(lanes, (value as Word[])[i], word.contents));
  }

  protected instruction(inst: Inst): void {
    const value = this.compute(inst);
    if (value) this.define(inst, value);
  }

  private compute(inst: Inst): Value | undefined {
    const { emitter } = this;
    const { op, type, args } = inst;
    const operands = args.map((arg) => this.value(arg));
    const words = operands as Word[][];
    const place = operands[0] as MemoryRef;
    if (isAtomic(op)) return atomic(inst, place, words.slice(1).flat(), this.writers(args[0], place));
    switch (op) {
      case Op.var: {
        const variable = inFrame(emitter, inst.pointee);
        clear(variable);
        return variable;
      }
      case Op.access:
        return Array.isArray(place) ? extract(args[0].pointee, place, words[1][0]) : partAt(place, words[1][0]);
      // A pixel has one sample, at its centre.
      case Op.interpolateAtCentroid:
      case Op.interpolateAtSample:
      case Op.load:
        if (Array.isArray(place) && args[0].space === 'output')
          return words[0].map((word) => emitter.vectorVariable(word));
        return this.load(place);
      case Op.store:
        this.set(place, operands[1], this.writers(args[0], place));
        return undefined;
      case Op.arrayLength:
        return [lengthOf(place)];
      case Op.barrier:
        return this.barrier(inst);
      case Op.uniformLoad: {
        this.barrier(inst);
        const value = this.load(place);
        this.barrier(inst);
        return value;
      }
      case Op.construct:
        return construct(emitter, type, operands);
      case Op.extract:
        return extract(args[0].type, operands[0], words[1][0]);
      case Op.opaque:
        return operands[0];
      case Op.discard:
        return this.discard();
      case Op.interpolateAtOffset:
        return this.interpolate(args[0], words[1]);
      case Op.intrinsic:
        return texelIntrinsic(inst, operands) ?? collective(inst, words, this.mask);
      case Op.print:
        return this.print(inst, words);
    }
    const result = componentwise(inst, words) ?? GEOMETRY[op]?.(inst, ...words) ?? collective(inst, words, this.mask);
    if (!result) throw new Error(`${Op[op]} should have been lowered for WebAssembly`);
    return result;
  }

  /** The mask for a store. No mask is needed for a variable that only the active lanes will ever read. */
  private writers(pointer: Inst, { memory = Memory.frame }: Partial<MemoryRef>): Word {
    if (memory === Memory.storage) return this.effective();
    const isOwn = memory === Memory.frame && (this.quit !== undefined || rootOf(pointer).op === Op.var);
    return isOwn && this.mask === this.initialMask ? this.emitter.int(-1) : this.mask;
  }

  private effective(): Word {
    return this.mask.and(this.unit.stage.fragments?.live() ?? -1);
  }

  private barrier(inst: Inst): undefined {
    const { code } = this.emitter;
    if (this.unit.needsFences && inst.imm & (Barrier.bufferMemory | Barrier.imageMemory)) code.effect(FENCE);
    if (!waitsForWorkgroup(inst) || !this.unit.pauses) return;
    code.pause();
    this.cost += PAUSE_COST;
  }

  private discard(): undefined {
    const { fragments } = this.unit.stage;
    fragments?.discard(this.mask);
    if (fragments && this.quit) this.emitter.code.jump(this.quit, fragments.live().none);
  }

  private interpolate(pointer: Inst, offset: Word[]): Value {
    const { variable } = rootOf(pointer);
    let value: Value = this.unit.stage.fragments?.interpolate(variable, offset) ?? [];
    let { type } = variable;
    for (const index of indicesOf(pointer)) {
      const [word] = this.words(index);
      value = extract(type, value, word);
      type = partType(type, word.bits ?? 0);
    }
    return value;
  }

  private print(inst: Inst, operands: Word[][]): undefined {
    const { emitter, unit } = this;
    const copies = operands.map((words, i) => spill(emitter, inst.args[i].type, words));
    const offsets = copies.map(({ offset }) => offset);
    unit.printed.set(inst, offsets);
    const site = i32(unit.sites.push(inst));
    emitter.code.effect([site, emitter.parameter(0).scalar, this.effective().bitmask, Core.call, 0]);
    this.cost += PRINT_COST;
  }
}
