/**
 * Folds `neg` and `abs` of floats into the operands of their users, for hardware that applies them for free as it reads
 * a source.
 *
 *   %n = neg %a;  %m = abs %n;  %x = mul %n, %m   =>   %x = mul (neg folded %a), (abs folded %a)
 *
 * An operand has no fields of its own, so a modifier is an instruction with the flag `folded`, which stands just before
 * its only user. It still means what it did, so the IR stays valid for any other target. An emitter skips it, and reads
 * each operand with `sourceOf`. This must be the last pass, since the optimizer would merge and move the modifiers.
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Func, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { unpackSwizzle } from '../../ir/swizzle.js';
import { countUses, walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export interface FoldModifiersOptions {
  /** Whether an operand of a float type can have modifiers. By default, those of arithmetic and comparisons can. */
  readonly accepts?: (user: Inst, operand: number) => boolean;
  /** The hardware has no `sub` of floats, and adds the negated operand instead. */
  readonly subtractsByAdding?: boolean;
}

/** An operand as hardware reads it: some components of a value, then their absolute values, then those negated. */
export interface Source {
  readonly value: Inst;
  /** The components that are read, if a swizzle lies under the modifiers. */
  readonly swizzle?: readonly number[];
  readonly abs: boolean;
  readonly negate: boolean;
}

const ALU = Trait.arithmetic | Trait.comparison | Trait.floatFunction | Trait.geometric;

const isAlu = ({ op }: Inst): boolean => hasTrait(op, ALU) || op === Op.convert;
const isFloat = ({ type }: Inst): boolean => type.scalar?.class === 'float';
const isModifier = ({ op }: Inst): boolean => op === Op.neg || op === Op.abs || op === Op.swizzle;

export const isFolded = ({ flags }: Inst): boolean => (flags & Flag.folded) !== 0;

/** Looks through the chain of modifiers that pass `test`. Under an `abs`, signs no longer matter. */
function chase(operand: Inst, test: (inst: Inst) => boolean): Source {
  let [value, abs, negate] = [operand, false, false];
  let swizzle: number[] | undefined;
  for (; isModifier(value) && test(value); value = value.args[0]) {
    if (value.op === Op.abs) abs = true;
    else if (value.op === Op.neg) negate = abs ? negate : !negate;
    else {
      const inner = unpackSwizzle(value);
      swizzle = swizzle?.map((component) => inner[component]) ?? inner;
    }
  }
  return { value, swizzle, abs, negate };
}

/** Returns the value that an operand reads, with the modifiers that `fold-modifiers` has folded into it. */
export function sourceOf(operand: Inst): Source {
  return chase(operand, isFolded);
}

function buildOperand(b: Builder, { value, swizzle, abs, negate }: Source): Inst {
  let operand = swizzle ? b.swizzle(value, swizzle) : value;
  if (abs) operand = b.op(Op.abs, operand);
  return negate ? b.op(Op.neg, operand) : operand;
}

export function foldModifiers(module: Module, { accepts = isAlu, subtractsByAdding }: FoldModifiersOptions): boolean {
  const b = new Builder(module);
  let changed = false;
  for (const fn of module.functions) {
    walk(fn.body, (user) => {
      if (isFolded(user) || user.op === Op.swizzle) return;
      b.at(user);
      if (subtractsByAdding && user.op === Op.sub && isFloat(user)) {
        module.opcodes[Op.add] = 1;
        user.op = Op.add;
        user.args = [user.args[0], b.op(Op.neg, user.args[1])];
        changed = true;
      }
      b.flags |= Flag.folded;
      for (const [i, operand] of user.args.entries()) {
        if (!isFloat(operand) || !isModifier(operand) || isFolded(operand) || !accepts(user, i)) continue;
        // A swizzle alone is left as it is, and two negations leave no modifier.
        const source = chase(operand, () => true);
        if (!source.abs && !source.negate && operand.op === Op.swizzle) continue;
        user.args[i] = buildOperand(b, source);
        changed = true;
      }
    });
    if (changed) removeUnusedModifiers(fn);
  }
  return changed;
}

function removeUnusedModifiers(fn: Func): void {
  const modifiers: Inst[] = [];
  walk(fn.body, (inst) => void (isModifier(inst) && modifiers.push(inst)));
  countUses(fn);
  for (const modifier of modifiers.reverse()) {
    if (modifier.uses > 0) continue;
    modifier.args[0].uses--;
    modifier.remove();
  }
}

export const FOLD_MODIFIERS: Pass<FoldModifiersOptions> = { name: 'fold-modifiers', run: foldModifiers };
