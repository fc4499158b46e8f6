/** Pure expressions over parameters: seeded inputs for them, and their values by the opcode table. */
import type { Inst } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { evaluate, isDefined } from '../../src/ir/opcodes/table.js';
import { partCount, partType } from '../../src/ir/type-queries.js';
import { BOOL, type Type } from '../../src/ir/types.js';
import { filledWith, type Scalar, type Value } from '../../src/ir/values.js';

export type Pick = <T>(choices: readonly T[]) => T;

export function picker(seed: number): Pick {
  let state = seed * 7919 + 1;
  return (choices) => {
    state = (state * 48271) % 0x7fffffff;
    return choices[(state >> 4) % choices.length];
  };
}

const INTEGERS = [0, 1, -1, 2, 3, 4, 7, 8, -4, 24, 31, 32, 255, 2 ** 31 - 1, 2 ** 31, 128, -256, 0x12345678];
export const REALS = [0, 1, -1, 2, 4, 0.25, 0.5, -0.75, 7];
const FLOATS = [...REALS, -0, 0.1, -1e-9, 1e-40, 60000, 3e38, Infinity, -Infinity, Number.NaN];

/** A value made of numbers that lie on edges. */
export function sample(type: Type, pick: Pick, floats = FLOATS): Value {
  if (type.kind !== 'scalar')
    return Array.from({ length: partCount(type) }, () => sample(partType(type, 0), pick, floats));
  return filledWith(type, pick(type === BOOL ? [0, 1] : type.class === 'float' ? floats : INTEGERS));
}

/** Undefined where any operation leaves its domain. `known` starts with the parameters, and gains what is computed. */
export function run(value: Inst, known: Map<Inst, Value | undefined>): Value | undefined {
  if (value.op === Op.constant) return value.value;
  if (!known.has(value)) {
    const operands = value.args.map((arg) => run(arg, known)) as Value[];
    const defined = !operands.includes(undefined as never) && isDefined(value, operands);
    known.set(value, defined ? evaluate(value, operands) : undefined);
  }
  return known.get(value);
}

export const scalarsOf = (value: Value): Scalar[] => (typeof value === 'object' ? value.flatMap(scalarsOf) : [value]);
