/** Specialization constants for both front ends: checks the caller's values, and builds formulas for sizes. */
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { evaluate, OPCODES } from '../../ir/opcodes/table.js';
import { swizzleAt } from '../../ir/swizzle.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import { BOOL, type Override, type ScalarType } from '../../ir/types.js';
import { asScalar, componentsOf, type Scalar, wrapper } from '../../ir/values.js';
import { LIMITS } from '../../source/limits.js';

/** Values for specialization constants, by id or name. */
export type Specialization = Record<string, Scalar>;

/** Converts the caller's value to `type`, or returns undefined if it does not fit. */
export function fitScalar(given: Scalar, type: ScalarType): Scalar | undefined {
  if (type === BOOL) return Number(given) === 0 || Number(given) === 1 ? Boolean(given) : undefined;
  if (typeof given !== 'number' && typeof given !== 'bigint') return undefined;
  if (type.class === 'float') return wrapper(type)(Number(given));
  if (typeof given === 'number' && !Number.isInteger(given)) return undefined;
  const value = wrapper(type)(type.bits === 64 ? given : Number(given));
  return BigInt(value) === BigInt(given) ? value : undefined;
}

export const TOO_COMPLEX = 'this size is too complex to be computed from specialization constants';

/** Turns IR over specialization constants into formulas. They are interned, so equal lengths give one array type. */
export class Formulas {
  private readonly byKey = new Map<string, Override>();
  private readonly numbers = new Map<Override, number>();
  private readonly components = new Map<Inst, Override[]>();

  /** Returns the formula for `scalar`. Calls `refuse` with an error message if no formula can express it. */
  of(scalar: Inst, refuse: (message: string) => never): Override {
    const tooComplex = (): never => refuse(TOO_COMPLEX);
    const componentsIn = (inst: Inst, depth: number): Override[] => {
      if (depth > LIMITS.nesting) tooComplex();
      const inner = (arg: Inst): Override[] => componentsIn(arg, depth + 1);
      const components =
        this.components.get(inst) ??
        Array.from(
          { length: componentCount(inst.type) },
          (_, component) => this.component(inst, component, inner) ?? tooComplex(),
        );
      this.components.set(inst, components);
      return components;
    };
    return componentsIn(scalar, 0)[0];
  }

  private component(inst: Inst, component: number, componentsIn: (arg: Inst) => Override[]): Override | undefined {
    const { op, args } = inst;
    const type = scalarOf(inst.type);
    if (op === Op.override) return inst.override;
    if (op === Op.constant) return this.intern({ name: '', type, value: componentsOf(inst.value)[component] });
    if (op === Op.splat) return componentsIn(args[0])[0];
    if (op === Op.swizzle) return componentsIn(args[0])[swizzleAt(inst.imm, component)];
    if (op === Op.construct) return args.flatMap((arg) => componentsIn(arg))[component];
    if (op === Op.extract && args[0].op === Op.construct && args[0].type.kind !== 'vector') {
      const part = args[0].args[constantIndex(args[1]) ?? -1];
      return part && componentsIn(part)[component];
    }
    if (!OPCODES[op].componentwise) return undefined;
    const operands = args.map((arg) => componentsIn(arg)[component] ?? componentsIn(arg)[0]);
    const values = operands.map((operand) => operand.value);
    const value = asScalar(evaluate({ op, type, args: operands, imm: 0 }, values));
    return this.intern({ name: '', type, value, formula: { op, operands } });
  }

  private intern(override: Override): Override {
    const { type, value, formula } = override;
    const operands = formula?.operands.map((part) => this.numbers.get(part) ?? `${part.specId} ${part.name}`);
    const key = `${type.name} ${value} ${formula?.op} ${operands}`;
    const known = this.byKey.get(key);
    if (known) return known;
    this.byKey.set(key, override);
    this.numbers.set(override, this.numbers.size);
    return override;
  }
}
