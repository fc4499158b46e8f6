/**
 * Bridges SPIR-V's dominance and the IR's lexical scope. A value may be used wherever its block dominates, such as
 * after the loop that computes it. Such a use goes through a variable, which promotion turns into results again.
 */

import type { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import { endOf } from '../../ir/cursor.js';
import { Flag, type Func, type Inst, isTerminator, Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, isHandle } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { Unsupported } from './binary.js';

/** Pointers, images and samplers can be neither kept in variables nor passed on by jumps. */
export function isPlainData(type: Type): boolean {
  return type.kind !== 'pointer' && !containsType(type, isHandle);
}

/** Whether a region encloses the builder. Inner regions end first, so these are the ones with no terminator yet. */
function isOpen({ last }: Region): boolean {
  return last === null || !isTerminator(last);
}

export class Scope {
  /** How many regions are open. */
  depth = 1;
  /** Holds the code that computes constants from open specialization constants. It belongs to no function. */
  private readonly globalRegion = new Region(null);
  private region = this.globalRegion;
  private body = this.globalRegion;
  /** The last of the variables and constants with which the function opens. */
  private prologueEnd: Inst | null = null;
  /** Maps a value that is out of scope to its spill variable, and one in `globalRegion` to its local copy. */
  private readonly substitutes = new Map<Inst, Inst>();

  constructor(private readonly b: Builder) {
    b.moveTo(endOf(this.globalRegion));
  }

  get inFunction(): boolean {
    return this.body !== this.globalRegion;
  }

  beginFunction({ body }: Func): void {
    this.region = this.body = body;
    this.prologueEnd = null;
    if (this.substitutes.size > 0) this.substitutes.clear();
    this.b.moveTo(endOf(body));
  }

  within(region: Region, fill: () => void): void {
    const outer = this.region;
    this.region = region;
    this.depth++;
    this.b.moveTo(endOf(region));
    fill();
    this.depth--;
    this.region = outer;
    this.b.moveTo(endOf(outer));
  }

  /** Creates a variable at the top of the current function. */
  local(type: Type): Inst {
    return this.hoist(this.b.variable(type));
  }

  /** Makes a value available at the builder's cursor, by spilling or rematerializing it if it is out of scope. */
  reach(value: Inst): Inst {
    const definedIn = value.parent;
    const isNear =
      definedIn === this.region || definedIn === null || (definedIn !== this.globalRegion && isOpen(definedIn));
    return isNear ? value : this.fetch(value);
  }

  private fetch(value: Inst): Inst {
    if (value.parent === this.globalRegion) return this.substitutes.get(value) ?? this.copyConstant(value);
    const isLoopParam = value.op === Op.param && value.parent === value.region.owner?.regions[0];
    if (isLoopParam && isOpen(value.target.regions[1])) return value;
    if (!isPlainData(value.type)) return this.rematerialize(value);
    const load = this.b.load(this.substitutes.get(value) ?? this.spill(value));
    load.flags = Flag.none;
    return load;
  }

  private spill(value: Inst): Inst {
    const variable = this.local(value.type);
    variable.name = value.name;
    const source = value.op === Op.result ? value.target : value.op === Op.param ? null : value;
    moveAfter(this.b.store(variable, value), value.region, source);
    this.substitutes.set(value, variable);
    return variable;
  }

  /** Pointers and handles cannot be spilled, so they are recomputed. That is pure, and their chains are short. */
  private rematerialize(value: Inst): Inst {
    if (value.op === Op.result || value.op === Op.param)
      throw new Unsupported('an image or sampler that depends on control flow');
    return this.copy(value, (arg) => this.reach(arg));
  }

  private copyConstant(constant: Inst): Inst {
    const missing = new Set([constant]);
    for (const { args } of missing) {
      for (const arg of args) if (arg.parent && !this.substitutes.has(arg)) missing.add(arg);
    }
    for (const value of [...missing].sort((a, b) => a.id - b.id)) {
      this.substitutes.set(value, this.hoist(this.copy(value, (arg) => this.substitutes.get(arg) ?? arg)));
    }
    return mustGet(this.substitutes, constant);
  }

  private copy({ op, type, args, imm, payload, name }: Inst, operand: (arg: Inst) => Inst): Inst {
    const copy = this.b.emit(op, type, args.map(operand), imm, payload);
    copy.suggestName(name, 0);
    return copy;
  }

  private hoist(inst: Inst): Inst {
    moveAfter(inst, this.body, this.prologueEnd);
    this.prologueEnd = inst;
    return inst;
  }
}

/** Moves `inst` after `previous`, or to the region's start, and clears the flags that it got from the builder. */
function moveAfter(inst: Inst, region: Region, previous: Inst | null): void {
  inst.remove();
  inst.flags = Flag.none;
  region.insert(inst, previous ? previous.next : region.first);
}
