/** The analyses, for users. Each result describes the module as it was when it was asked for. */
import * as effects from '../analysis/effects.js';
import { Induction, inductionRange } from '../analysis/loops.js';
import { Ranges as RangeAnalysis } from '../analysis/ranges.js';
import { Uniformity as UniformityAnalysis } from '../analysis/uniformity.js';
import { getOrInsert } from '../ir/collections.js';
import { type Inst, rootOf as rootOfPath } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import type * as Public from '../ir/public.js';
import { typeName } from '../ir/type-name.js';
import { isScalarOrVector } from '../ir/type-queries.js';
import type { Scalar } from '../ir/values.js';
import { calleesFirst, callsIn, resolveAll, resolveOperands, walk, walkModule } from '../ir/walk.js';
import type { Location } from '../source/files.js';
import { ownInst, ownModule, ownValue, wrongArgument } from './arguments.js';
import { settle } from './editing.js';

/** What is known of a number. A bool counts as 0 or 1. */
export interface Range {
  /** Inclusive bounds on every value other than NaN. */
  readonly min: number;
  readonly max: number;
  /** Whether it may be NaN. */
  readonly nan: boolean;
  /** The masks of the bits that are known to be clear and set, in an integer of up to 32 bits. */
  readonly zeros: number;
  readonly ones: number;
  /** The value, if only one is possible. */
  readonly value: Scalar | undefined;
}

export interface Ranges {
  /** Returns a range that covers a scalar, or those components of a vector whose bits are set in `mask`. */
  of(value: Public.Inst, mask?: number): Range;
}

/** Ranges follow SSA values and not variables, so they say most after `optimize`. */
export function analyzeRanges(module: Public.Module): Ranges {
  return checkedRanges(new RangeAnalysis(settle(module)));
}

export function checkedRanges(ranges: RangeAnalysis): Ranges {
  return {
    of(given, mask) {
      const value = ownValue(given);
      if (!isScalarOrVector(value.type)) throw wrongArgument('a scalar or a vector', typeName(value.type));
      if (mask !== undefined && !(mask > 0 && mask < 1 << value.type.length))
        throw wrongArgument(`a mask of the components of ${typeName(value.type)}`, mask);
      const { min, max, nan, zeros, ones, value: only } = ranges.of(value, mask);
      return { min, max, nan, zeros, ones, value: only };
    },
  };
}

/** Both answers are false unless the analysis can show otherwise. */
export interface Uniformity {
  /** Whether all invocations of a draw or a workgroup have the same value. */
  isUniform(value: Public.Inst): boolean;
  /** Whether either all invocations reach the instruction, or none. */
  isReachedUniformly(inst: Public.Inst): boolean;
}

export function analyzeUniformity(module: Public.Module): Uniformity {
  const own = settle(module);
  const uniformity = UniformityAnalysis.of(own);
  const { idBound } = own;
  return {
    isUniform(given) {
      const value = ownValue(given);
      return value.op === Op.constant || (value.id < idBound && !uniformity.varies(value));
    },
    isReachedUniformly: (inst) => ownInst(inst).id < idBound && !uniformity.isDivergent(ownInst(inst)),
  };
}

export interface LoopFacts {
  /** How often the loop repeats before a test of its counters ends it, if known. Another exit may end it sooner. */
  readonly tripCount: number | undefined;
  /** The parameters that go up or down in constant steps, with the least and the greatest value of each. */
  readonly counters: readonly { readonly param: Public.Inst; readonly min: number; readonly max: number }[];
}

/** A loop is counted by running its counters, so a longer one has no known trip count. */
const MOST_TRIPS = 2 ** 16;

/** Counters are parameters of the loop, so this needs SSA form, as `optimize` or `build-ssa` leaves it. */
export function analyzeLoop(loop: Public.Inst): LoopFacts {
  const own = ownInst(loop);
  if (own.op !== Op.loop) throw wrongArgument('a loop', own);
  resolveOperands(own);
  for (const region of own.regions) resolveAll(region);
  const counters = own.regions[0].params.flatMap((param) => {
    const range = inductionRange(param);
    return range ? [{ param, min: range[0], max: range[1] }] : [];
  });
  return { tripCount: new Induction(own).repeats(MOST_TRIPS), counters };
}

export interface Effects {
  /** The result depends on memory that may change while the shader runs. */
  readonly reads: boolean;
  /** It changes memory or the state of the invocation, so it must stay even if its result is unused. */
  readonly writes: boolean;
  /** It communicates with other invocations, so it must not move into or out of control flow. */
  readonly convergent: boolean;
}

/** Returns the effects of an instruction, including those of the code that it contains or calls. */
export function effectsOf(inst: Public.Inst): Effects {
  const own = ownInst(inst);
  resolveOperands(own);
  const calls = own.op === Op.call ? [own] : own.regions.flatMap((region) => callsIn(region));
  const bodies = calleesFirst(calls.map(({ callee }) => callee)).map(({ body }) => body);
  let all = effects.effectsOf(own);
  for (const region of [...own.regions, ...bodies]) {
    walk(region, (nested) => {
      all |= effects.effectsOf(nested);
    });
  }
  const has = (effect: Effect): boolean => (all & effect) !== 0;
  return {
    reads: has(Effect.reads),
    writes: has(Effect.writes),
    convergent: has(Effect.convergent | Effect.activeSet),
  };
}

export interface Uses {
  /** Returns the instructions that have the value as an operand, once for each use. */
  of(value: Public.Inst): readonly Public.Inst[];
}

export function findUses(module: Public.Module): Uses {
  const users = new Map<Inst, Inst[]>();
  walkModule(ownModule(module), (inst) => {
    for (const arg of inst.args) getOrInsert(users, arg, () => []).push(inst);
  });
  return { of: (value) => users.get(ownInst(value)) ?? [] };
}

/** Returns the `global`, `var` or `param` at which a chain of `access` instructions starts. */
export function rootOf(pointer: Public.Inst): Public.Inst {
  const own = ownValue(pointer);
  if (own.type.kind !== 'pointer') throw wrongArgument('a pointer', own);
  for (let step = own; step.op === Op.access; step = step.args[0]) resolveOperands(step);
  return rootOfPath(own);
}

/** Returns the place in the source that an instruction came from, if it has one. */
export function locationOf(module: Public.Module, inst: Public.Inst): Location | undefined {
  const { span } = ownInst(inst);
  return span ? ownModule(module).sources?.locate(span) : undefined;
}
