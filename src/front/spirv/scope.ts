/**
 * Bridges SPIR-V's dominance and the IR's lexical scope. A value may be used wherever its block dominates, such as after
 * the loop that computes it. Such a use goes through a variable, which promotion turns into results again.
 */
import type { Builder } from '../../ir/builder.js';
import { after, type Cursor, endOf, startOf } from '../../ir/cursor.js';
import { Flag, type Func, type Inst, Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, isHandle, type Type } from '../../ir/types.js';
import { Unsupported } from './binary.js';

/** Pointers, images and samplers can be neither kept in variables nor passed on by jumps. */
export function isPlainData(type: Type): boolean {
  return type.kind !== 'pointer' && !containsType(type, isHandle);
}

export class Scope {
  /** Holds the code that computes constants from open specialization constants. It belongs to no function. */
  private readonly globalRegion = new Region(null);
  private region = this.globalRegion;
  private readonly open = new Set([this.globalRegion]);
  private body = this.globalRegion;
  /** The last of the variables and constants with which the function opens. */
  private prologueEnd: Inst | null = null;
  /** For a value out of scope, its variable; for one in `globalRegion`, its copy in this function. */
  private readonly standIns = new Map<Inst, Inst>();

  constructor(private readonly b: Builder) {
    b.moveTo(endOf(this.globalRegion));
  }

  /** How many regions are open. */
  get depth(): number {
    return this.open.size;
  }

  get inFunction(): boolean {
    return this.body !== this.globalRegion;
  }

  beginFunction({ body }: Func): void {
    this.region = this.body = body;
    this.prologueEnd = null;
    this.standIns.clear();
    this.open.clear();
    this.open.add(body);
    this.b.moveTo(endOf(body));
  }

  within(region: Region, fill: () => void): void {
    const outer = this.region;
    this.region = region;
    this.open.add(region);
    this.b.moveTo(endOf(region));
    fill();
    this.open.delete(region);
    this.region = outer;
    this.b.moveTo(endOf(outer));
  }

  /** A variable that the whole function sees. */
  local(type: Type): Inst {
    return this.inPrologue(() => this.b.variable(type));
  }

  /** The value, as it can be had where the builder is. */
  reach(value: Inst): Inst {
    const home = value.parent;
    if (home === this.region || home === null || this.open.has(home)) return value;
    if (home === this.globalRegion) return this.standIns.get(value) ?? this.copyConstant(value);
    const isLoopParam = value.op === Op.param && home === value.target.regions[0];
    if (isLoopParam && this.open.has(value.target.regions[1])) return value;
    return isPlainData(value.type) ? this.b.load(this.standIns.get(value) ?? this.spill(value)) : this.remake(value);
  }

  private spill(value: Inst): Inst {
    const variable = this.local(value.type);
    variable.name = value.name;
    const source = value.op === Op.result ? value.target : value;
    this.elsewhere(value.op === Op.param ? startOf(value.parent as Region) : after(source), () =>
      this.b.store(variable, value),
    );
    this.standIns.set(value, variable);
    return variable;
  }

  /** Paths and handles are made anew. They do not depend on when that is done, and their chains are as short as types. */
  private remake(value: Inst): Inst {
    if (value.op === Op.result || value.op === Op.param)
      throw new Unsupported('an image or sampler that depends on control flow');
    return this.copy(value, (arg) => this.reach(arg));
  }

  private copyConstant(constant: Inst): Inst {
    const missing = new Set([constant]);
    for (const { args } of missing) {
      for (const arg of args) if (arg.parent && !this.standIns.has(arg)) missing.add(arg);
    }
    for (const value of [...missing].sort((a, b) => a.id - b.id)) {
      const copy = this.inPrologue(() => this.copy(value, (arg) => this.standIns.get(arg) ?? arg));
      this.standIns.set(value, copy);
    }
    return this.standIns.get(constant) as Inst;
  }

  private copy({ op, type, args, imm, name }: Inst, operand: (arg: Inst) => Inst): Inst {
    const copy = this.b.emit(op, type, args.map(operand), imm);
    copy.suggestName(name, 0);
    return copy;
  }

  private inPrologue(build: () => Inst): Inst {
    this.prologueEnd = this.elsewhere(this.prologueEnd ? after(this.prologueEnd) : startOf(this.body), build);
    return this.prologueEnd;
  }

  private elsewhere(cursor: Cursor, build: () => Inst): Inst {
    const { b } = this;
    const { cursor: here, flags } = b;
    b.moveTo(cursor).flags = Flag.none;
    const built = build();
    b.moveTo(here).flags = flags;
    return built;
  }
}
