/**
 * Decides which values are printed where they are used, and which get a `let`.
 *
 * Printing a value in place moves it down to the statement that finally holds its text. A walk from the end knows that
 * statement, and the nearest write, read and construct still ahead, so it can tell whether the move changes anything.
 * Names and swizzles of names cost nothing and are repeated at every use; anything else is printed once.
 */

import { effectsOf, functionsWithSideEffects } from '../../analysis/effects.js';
import { shortCircuitArm } from '../../analysis/short-circuit.js';
import type { Module } from '../../ir/module.js';
import { type Func, type Inst, type Region, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { Effect } from '../../ir/opcodes/info.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { isHandle } from '../../ir/type-queries.js';
import { BOOL, VOID } from '../../ir/types.js';
import { countUses } from '../../ir/walk.js';
import type { Style } from './style.js';

/** An expression is cut at about this many operations, for its readers and for the nesting limits of targets. */
const LARGEST_EXPRESSION = 24;
/** `a[b[c[i]]]` is cut at this many indices inside one another. */
const DEEPEST_INDEX = 4;
const NEVER = 0x7fffffff;

enum Use {
  /** The value is used in another region than its own. */
  elsewhere = 1,
  /** The value is used on the right of `&&` or `||`, where it may not be evaluated. */
  guarded = 2,
  /** The value is used in a call or a `&&` that moves down to a read, so its text may come after that read. */
  overtaken = 4,
}

export class Placement {
  // These tables are indexed by instruction id. A position counts instructions from the start of the module.
  private readonly position: Int32Array;
  /** For a construct, the position of its last instruction. */
  private readonly end: Int32Array;
  /** The last position at which the value's text is evaluated. */
  private readonly horizon: Int32Array;
  /** How many times the value's text is needed, up to 2. */
  private readonly copies: Uint8Array;
  private readonly use: Uint8Array;
  private readonly size: Uint8Array;
  /** How deeply indices nest in the value's text. */
  private readonly indices: Uint8Array;
  /** Whether the value's only use is a store to the global of the same name. */
  private readonly storedToSameName: Uint8Array;
  private readonly inline: Uint8Array;
  /** For a variable, the positions of the nearest store and the nearest load ahead. */
  private readonly nextStore: Int32Array;
  private readonly nextLoad: Int32Array;
  private readonly effectful: Set<Func>;
  private count = 0;
  /** The nearest positions ahead of each kind. A clobber may write any global. */
  private ahead = {
    clobber: NEVER,
    bufferWrite: NEVER,
    globalWrite: NEVER,
    write: NEVER,
    globalRead: NEVER,
    read: NEVER,
    construct: NEVER,
  };

  /** `lazySelect` says that the language evaluates only the operand that a `select` picks, as `?:` does. */
  constructor(
    module: Module,
    private readonly style: Style,
    private readonly lazySelect = false,
  ) {
    const { idBound } = module;
    // The tables share one buffer, since each buffer is a slow allocation outside V8's heap.
    const buffer = new ArrayBuffer((5 * 4 + 6) * idBound);
    const words = (i: number): Int32Array => new Int32Array(buffer, 4 * i * idBound, idBound);
    const bytes = (i: number): Uint8Array => new Uint8Array(buffer, (5 * 4 + i) * idBound, idBound);
    this.position = words(0);
    this.end = words(1);
    this.horizon = words(2);
    this.nextStore = words(3).fill(NEVER);
    this.nextLoad = words(4).fill(NEVER);
    this.copies = bytes(0);
    this.use = bytes(1);
    this.size = bytes(2);
    this.indices = bytes(3);
    this.storedToSameName = bytes(4);
    this.inline = bytes(5);
    this.effectful = functionsWithSideEffects(module);
    for (const fn of module.functions) {
      countUses(fn);
      this.measure(fn.body);
    }
    for (const fn of module.functions.toReversed()) this.place(fn.body);
  }

  /** Whether a value is printed where it is used, with no name. For `a && b`, pass the `if`. */
  isInPlace(value: Inst): boolean {
    return this.inline[value.id] === 1;
  }

  isUsedAfter(value: Inst, construct: Inst): boolean {
    return this.horizon[value.id] > this.end[construct.id];
  }

  private keepsName({ name }: Inst): boolean {
    return name !== '' && !this.style.minify;
  }

  private measure(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      this.position[inst.id] = ++this.count;
      const { args } = inst;
      const costsNothing = isFree(inst);
      let size = costsNothing ? 0 : 1;
      for (let i = 0; i < args.length; i++) {
        const operand = this.size[args[i].id];
        if (operand <= LARGEST_EXPRESSION) size += operand;
      }
      if (costsNothing || inst.op === Op.convert) this.countIndices(inst);
      else if (inst.op === Op.store && storesToSameName(inst)) this.storedToSameName[inst.args[1].id] = 1;
      // The author's names stay, unless they stand for next to nothing.
      const standsAlone = size > (this.keepsName(inst) ? 0 : LARGEST_EXPRESSION) || this.isTooIndexed(inst);
      this.size[inst.id] = standsAlone ? LARGEST_EXPRESSION + 1 : inst.uses > 1 ? 0 : size;
      if (inst.regions.length === 0) continue;
      for (let i = 0; i < inst.regions.length; i++) this.measure(inst.regions[i]);
      this.end[inst.id] = this.count;
      if (inst.results.length === 1) this.size[inst.results[0].id] = Math.min(size + 2, LARGEST_EXPRESSION + 1);
    }
  }

  private countIndices({ id, args }: Inst): void {
    for (let i = 0; i < args.length; i++) {
      const inner = this.isTooIndexed(args[i]) ? 0 : this.indices[args[i].id];
      const isIndex = i === 1 && args[i].op !== Op.constant;
      this.indices[id] = Math.max(this.indices[id], isIndex ? inner + 1 : inner);
    }
  }

  private isTooIndexed({ id, op }: Inst): boolean {
    return this.indices[id] >= DEEPEST_INDEX && op !== Op.access;
  }

  /** Places a region's instructions, and returns whether it is no more than an expression and its terminator. */
  private place(region: Region): boolean {
    let isExpression = true;
    for (let inst = region.last; inst; inst = inst.prev) {
      const inPlace = inst.regions.length > 0 ? this.placeConstruct(inst) : this.placeOperation(inst);
      if (inPlace) this.inline[inst.id] = 1;
      else if (inst.next) isExpression = false;
    }
    return isExpression;
  }

  private placeConstruct(construct: Inst): boolean {
    const { ahead } = this;
    const isLogic = shortCircuitArm(construct) !== undefined;
    const result = construct.results[0];
    const { write, construct: nextConstruct } = ahead;
    let inPlace =
      isLogic &&
      !this.keepsName(result) &&
      this.size[result.id] <= LARGEST_EXPRESSION &&
      this.isUsedOnceHere(result) &&
      !(this.use[result.id] & Use.guarded);
    const overtaken = inPlace ? this.overtaken(result) : 0;
    for (let i = construct.regions.length - 1; i >= 0; i--) inPlace = this.place(construct.regions[i]) && inPlace;
    inPlace &&= Math.min(write, nextConstruct) >= this.horizon[result.id] && !(overtaken && ahead.write < write);
    if (!inPlace) ahead.construct = this.position[construct.id];
    this.noteOperands(construct, false, inPlace ? overtaken : 0);
    return inPlace;
  }

  private placeOperation(inst: Inst): boolean {
    const effects = this.effects(inst);
    const inPlace =
      mustBeInPlace(inst) || (inst.type !== VOID && inst.op !== Op.var && this.canBeInPlace(inst, effects));
    // No write lies between an operation with effects and its statement, so its operands are needed just where it is.
    if (inPlace && effects & Effect.writes) this.noteOperands(inst, false, this.overtaken(inst));
    else this.noteOperands(inst, inPlace, inPlace ? this.use[inst.id] : 0);
    if (effects & (Effect.reads | Effect.writes)) this.noteMemory(inst, effects);
    return inPlace;
  }

  private overtaken({ id }: Inst): number {
    return this.ahead.read <= this.horizon[id] ? Use.overtaken : this.use[id] & Use.overtaken;
  }

  private effects(inst: Inst): Effect {
    if (inst.op !== Op.call) return effectsOf(inst);
    const writes = this.effectful.has(inst.callee) || inst.args.some((arg) => arg.type.kind === 'pointer');
    return Effect.reads | Effect.convergent | (writes ? Effect.writes : Effect.none);
  }

  private isUsedOnceHere({ id }: Inst): boolean {
    return this.copies[id] === 1 && !(this.use[id] & Use.elsewhere);
  }

  private canBeInPlace(inst: Inst, effects: Effect): boolean {
    const { ahead } = this;
    const horizon = this.horizon[inst.id];
    if (inst.op === Op.opaque || inst.op === Op.atomicCompareExchangeWeak || this.copies[inst.id] === 0) return false;
    if (effects & Effect.reads && this.nextOverwrite(inst) < horizon) return false;
    if (this.isRepeatable(inst) && (!this.keepsName(inst) || inst.uses === 1 || isAlias(inst))) return true;
    if (!this.isUsedOnceHere(inst) || ahead.construct < horizon) return false;
    if (this.size[inst.id] > LARGEST_EXPRESSION && !isStoredOrReturnedNext(inst) && !this.storedToSameName[inst.id])
      return false;
    if (effects & ~Effect.reads && this.use[inst.id] & Use.guarded) return false;
    // A call may discard, and leave a derivative without its neighbours.
    if (!(effects & Effect.writes)) return !(effects & Effect.convergent) || ahead.clobber >= horizon;
    if (this.use[inst.id] & Use.overtaken) return false;
    return Math.min(ahead.write, ahead.globalRead) >= horizon && !this.isReadBy(inst.args, horizon);
  }

  /**
   * Whether a pointer argument's variable is loaded by `position`, inclusive: GLSL copies an `inout` argument in before
   * it evaluates the next.
   */
  private isReadBy(args: readonly Inst[], position: number): boolean {
    return args.some((arg) => arg.type.kind === 'pointer' && this.nextLoad[rootOf(arg).id] <= position);
  }

  /** Whether repeating a value's text costs nothing, and does not force a name on its operand. */
  private isRepeatable(inst: Inst): boolean {
    if (this.isTooIndexed(inst)) return false;
    if (!isFree(inst)) return inst.uses > 1 && !this.style.minify && this.isSlight(inst);
    const source = inst.args[0];
    if (inst.op === Op.load) return source.space !== 'storage' && source.space !== 'workgroup' && !isComputed(source);
    if (inst.op === Op.extract && inst.args[1].op !== Op.constant) return false;
    if (inst.op === Op.splat || !source.parent || source.uses > 1 || hasTrait(source.op, Trait.leaf)) return true;
    return this.keepsName(source) || this.isRepeatable(source);
  }

  /** `f32(i)`, `!done` and `SIZE >> 2u` read better than a name that the author did not give, and leave a loop its head. */
  private isSlight({ op, args }: Inst): boolean {
    if (op === Op.convert) return args[0].op === Op.param || (args[0].op === Op.load && this.isRepeatable(args[0]));
    if (op === Op.not && args[0].type === BOOL)
      return this.keepsName(args[0]) || (args[0].op === Op.load && this.isRepeatable(args[0]));
    const isSimple = op !== Op.neg && hasTrait(op, Trait.arithmetic | Trait.comparison | Trait.logic);
    return isSimple && args.every((arg) => arg.op === Op.override || arg.op === Op.constant);
  }

  /** The nearest position ahead that may change what `inst` reads. Buffers, and views of them, may alias one another. */
  private nextOverwrite(inst: Inst): number {
    if (inst.op !== Op.load) return this.ahead.globalWrite;
    const root = rootOf(inst.args[0]);
    if (root.space === 'function') return this.nextStore[root.id];
    if (root.op === Op.intrinsic) return this.ahead.globalWrite;
    return Math.min(this.ahead.clobber, root.space === 'storage' ? this.ahead.bufferWrite : this.nextStore[root.id]);
  }

  private noteMemory(inst: Inst, effects: Effect): void {
    const { ahead } = this;
    const position = this.position[inst.id];
    const isPlain = inst.op === Op.load || inst.op === Op.store;
    for (let i = 0; i < inst.args.length; i++) {
      const arg = inst.args[i];
      if (arg.type.kind !== 'pointer') continue;
      if (effects & Effect.reads) this.nextLoad[rootOf(arg).id] = position;
      if (effects & Effect.writes) this.nextStore[rootOf(arg).id] = position;
    }
    const isGlobal = !isPlain || inst.args[0].space !== 'function';
    if (effects & Effect.reads) {
      ahead.read = position;
      if (isGlobal) ahead.globalRead = position;
    }
    if (effects & Effect.writes) {
      ahead.write = position;
      if (isGlobal) ahead.globalWrite = position;
      if (!isPlain) ahead.clobber = position;
      else if (inst.args[0].space === 'storage') ahead.bufferWrite = position;
    }
  }

  /** `moved` says that `user` is evaluated where its own users are. Its operands take on `use`. */
  private noteOperands(user: Inst, moved: boolean, use: number): void {
    const horizon = moved ? this.horizon[user.id] : this.position[user.id];
    const copies = moved ? this.copies[user.id] : 1;
    const shortCircuits =
      user.op === Op.select ? this.lazySelect : (user.op === Op.and || user.op === Op.or) && user.type === BOOL;
    const { args } = user;
    for (let i = 0; i < args.length; i++) {
      const { id, parent } = args[i];
      if (!parent) continue;
      let last = horizon;
      // A use in a loop comes round again, after all that the loop does.
      for (let region = user.parent; region !== parent && region?.owner; ) {
        if (region.owner.op === Op.loop) last = Math.max(last, this.end[region.owner.id]);
        region = region.owner.parent;
      }
      this.horizon[id] = Math.max(this.horizon[id], last);
      this.copies[id] = Math.min(this.copies[id] + copies, 2);
      this.use[id] |= use | (user.parent === parent ? 0 : Use.elsewhere) | (shortCircuits && i > 0 ? Use.guarded : 0);
    }
  }
}

/** Paths and handles cannot be given names. */
function mustBeInPlace({ op, type }: Inst): boolean {
  return op === Op.access || isHandle(type) || (op === Op.intrinsic && type.kind === 'pointer');
}

/** Whether an instruction reads as part of a name, and so adds nothing to an expression's size. */
function isFree({ op }: Inst): boolean {
  return (
    op === Op.access || op === Op.load || op === Op.swizzle || op === Op.extract || op === Op.splat || op === Op.var
  );
}

/** A whole variable's value needs no second name. */
function isAlias({ op, args }: Inst): boolean {
  return op === Op.load && args[0].op === Op.global;
}

/** Whether a path has an index that is more than a name. */
function isComputed(pointer: Inst): boolean {
  for (let step = pointer; step.op === Op.access; step = step.args[0]) {
    const index = step.args[1];
    if (!hasTrait(index.op, Trait.leaf) && index.op !== Op.load && index.uses === 1) return true;
  }
  return false;
}

/** Whether a store hands a value that has no other use to the global that it is named after. */
function storesToSameName({ args }: Inst): boolean {
  return args[0].op === Op.global && args[1].uses === 1 && args[1].name === args[0].name;
}

/** `x = …` and `return …` need no second name for their value. */
function isStoredOrReturnedNext(inst: Inst): boolean {
  const user = inst.successor;
  return user.op === Op.return ? user.args[0] === inst : user.op === Op.store && user.args[1] === inst;
}
