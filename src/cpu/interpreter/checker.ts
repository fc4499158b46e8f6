/**
 * The checking mode: finds what a shader leaves undefined, and says where and in which invocation.
 *
 * A scalar that was never set holds a symbol in place of a number. Copying it is harmless, and so is computing with
 * it, which propagates the symbol component by component. It is reported only when it decides a branch or an address,
 * or leaves the shader. The report points at the first load of the scalar from its variable.
 */
import { isGuaranteed } from '../../analysis/domains.js';
import { getOrInsert, mustGet } from '../../ir/collections.js';
import { type Inst, rootOf } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import type { Evaluator } from '../../ir/opcodes/info.js';
import { isAtomic, OPCODES } from '../../ir/opcodes/table.js';
import { componentCount, isHandle, partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { everyScalar, filledWith, partsOf, type Value } from '../../ir/values.js';
import type { Diagnostic } from '../../source/diagnostics.js';
import { NO_SPAN, type SourceFiles, type Span } from '../../source/files.js';
import { LIMITS } from '../../source/limits.js';
import { describeOperation, formatValue } from './describe.js';
import type { Group, Lanes, Step } from './group.js';
import { ImageAccess } from './images.js';
import { BufferPointer, type Pointer } from './pointers.js';

/** The origin of an unset scalar. `read` is the first load of it, and is missing until there is one. */
interface Origin {
  readonly name: string;
  readonly declared: Span;
  readonly read?: Span;
}

/** For each opcode, the number of leading operands that it only copies, and that may therefore be unset. */
const MOVED_OPERANDS: Partial<Record<Op, number>> = {
  [Op.construct]: Infinity,
  [Op.splat]: 1,
  [Op.extract]: 1,
  [Op.swizzle]: 1,
  [Op.opaque]: 1,
  [Op.loop]: Infinity,
  [Op.exit]: Infinity,
  [Op.continue]: Infinity,
  [Op.repeat]: Infinity,
  [Op.return]: 1,
  [Op.call]: Infinity,
  [Op.subgroupBroadcast]: 1,
  [Op.subgroupBroadcastFirst]: 1,
  [Op.subgroupShuffle]: 1,
  [Op.subgroupShuffleXor]: 1,
  [Op.subgroupShuffleUp]: 1,
  [Op.subgroupShuffleDown]: 1,
  [Op.quadBroadcast]: 1,
  [Op.quadSwap]: 1,
};

const mark = (symbol: symbol): Value => symbol as unknown as Value;

/** Finds the first unset scalar of a value. Pointers and handles have none. */
function findUnset(value: unknown): symbol | undefined {
  if (!Array.isArray(value)) return typeof value === 'symbol' ? value : undefined;
  for (const part of value) {
    const found = findUnset(part);
    if (found) return found;
  }
  return undefined;
}

function replaceUnset(value: Value, type: Type, replace: (symbol: symbol, type: Type) => Value): Value {
  if (typeof value === 'symbol') return replace(value, type);
  return Array.isArray(value) ? value.map((part, i) => replaceUnset(part, partType(type, i), replace)) : value;
}

function allUnset(type: Type, symbol: symbol): Value {
  if (partCount(type) === 0) return mark(symbol);
  return Array.from({ length: partCount(type) }, (_, i) => allUnset(partType(type, i), symbol));
}

const zeroed = (value: Value, type: Type): Value => replaceUnset(value, type, (_, scalar) => filledWith(scalar, 0));
const componentAt = (value: Value, i: number): Value => (typeof value === 'object' ? value[i] : value);
const hasNan = (value: Value): boolean => !everyScalar(value, (x) => !Number.isNaN(x));

/**
 * Finds the unset operand that makes one component of a componentwise operation unset. An operand that cannot affect
 * the result does not count, as in `false && x` or the arm that `select` drops.
 */
function unsetComponent({ op }: Inst, [first, ...rest]: readonly Value[]): symbol | undefined {
  if (op === Op.select) return findUnset(first) ?? findUnset(first ? rest[0] : rest[1]);
  const decided = (op === Op.and || op === Op.or) && [first, ...rest].includes(op === Op.or);
  return decided ? undefined : findUnset([first, ...rest]);
}

export class Checker {
  private readonly findings = new Map<string, Diagnostic>();
  private readonly origins = new Map<symbol, Origin>();

  constructor(private readonly sources: SourceFiles) {}

  /** Returns and clears the errors found so far. Each error is listed once for each source location. */
  takeFindings(): Diagnostic[] {
    const findings = [...this.findings.values()];
    this.findings.clear();
    return findings;
  }

  /** Records an error that involves the lines of its notes too, once for each set of lines. */
  add(error: Diagnostic): void {
    const lines = [error, ...(error.notes ?? [])].map(({ file, line, wordOffset }) => `${file}:${line || wordOffset}`);
    const key = [...new Set(lines)].sort().join();
    if (!this.findings.has(key) && this.findings.size < LIMITS.errors) this.findings.set(key, error);
  }

  blank(type: Type, { name, span }: Inst): Value {
    return allUnset(type, this.symbolFor({ name, declared: span }));
  }

  /** Reports an error if `value` has unset scalars, and returns it with zeros in their place. */
  settle(value: Value, type: Type, group: Group, lane: number, user: Span = NO_SPAN): Value {
    const symbol = findUnset(value);
    if (!symbol) return value;
    const { name, declared, read } = mustGet(this.origins, symbol);
    const subject = name ? `'${name}'` : 'a value';
    if (read === undefined) {
      const problem = user === NO_SPAN ? 'is not set, or not in full' : 'is used but was never set';
      this.report(group, lane, user || declared, `${subject} ${problem}`);
    } else {
      const hint = user === NO_SPAN ? 'it ends up in a result' : `it matters on line ${this.sources.locate(user).line}`;
      this.report(group, lane, read, `${subject} is read before it is set`, '', hint);
    }
    return zeroed(value, type);
  }

  /** Puts checks around the step of an instruction. */
  watch(group: Group, inst: Inst, step: Step): Step {
    const { op, args } = inst;
    const evaluator = OPCODES[op].evaluator;
    if (evaluator && !(op in MOVED_OPERANDS)) return this.computation(group, inst, evaluator(inst));
    const staysInside = op === Op.store && args[0].space !== 'storage';
    const needed = staysInside ? [] : args.slice(MOVED_OPERANDS[op] ?? 0).filter((arg) => !isHandle(arg.type));
    const inspect = this.inspection(group, inst);
    const stamp = op === Op.load || op === Op.uniformLoad ? this.stamping(group, inst) : undefined;
    return (active) => {
      for (const arg of needed) {
        const register = group.register(arg);
        for (const lane of active) register[lane] = this.settle(register[lane], arg.type, group, lane, inst.span);
      }
      if (inspect) for (const lane of active) inspect(lane, active);
      step(active);
      stamp?.(active);
    };
  }

  private symbolFor(origin: Origin): symbol {
    const symbol = Symbol(origin.name);
    this.origins.set(symbol, origin);
    return symbol;
  }

  /**
   * Records an error once for each span and `problem`; `details` may vary between occurrences. Errors in helper
   * invocations are ignored, since their inputs are extrapolated.
   */
  private report(group: Group, lane: number, span: Span, problem: string, details = '', hint?: string): void {
    const key = `${span} ${problem}`;
    if (group.helpers[lane] || this.findings.has(key) || this.findings.size >= LIMITS.errors) return;
    const message = `${problem}${details && `: ${details}`}${group.describe(lane)}`;
    this.findings.set(key, { severity: 'error', message, ...this.sources.locate(span), ...(hint && { hint }) });
  }

  /** Returns a step that records `load` as the first read of each unset scalar that it loads. */
  private stamping(group: Group, load: Inst): Step {
    const result = group.register(load);
    const stamped = new Map<symbol, symbol>();
    const stamp = (symbol: symbol): Value => {
      const origin = mustGet(this.origins, symbol);
      if (origin.read !== undefined) return mark(symbol);
      return mark(getOrInsert(stamped, symbol, () => this.symbolFor({ ...origin, read: load.span })));
    };
    return (active) => {
      for (const lane of active)
        if (findUnset(result[lane])) result[lane] = replaceUnset(result[lane], load.type, stamp);
    };
  }

  /** Prepares a pure operation that propagates unset scalars, and reports operands outside its domain and new NaNs. */
  private computation(group: Group, inst: Inst, evaluate: Evaluator): Step {
    const { op, type, span } = inst;
    const isDefined = group.module.rules.guarantees && isGuaranteed(op) ? undefined : OPCODES[op].domain?.(inst);
    const result = group.register(inst);
    const compute = (args: Value[], lane: number): Value => {
      const value = evaluate(args);
      if (isDefined && !isDefined(args)) {
        this.report(group, lane, span, 'the result is undefined', describeOperation(inst, args));
      } else if (op !== Op.bitcast && hasNan(value) && !args.some(hasNan)) {
        this.report(group, lane, span, 'a NaN arises here', describeOperation(inst, args));
      }
      return value;
    };
    const propagate = (args: Value[], symbol: symbol): Value => {
      if (!OPCODES[op].componentwise) return allUnset(type, symbol);
      const value = evaluate(args.map((arg, i) => zeroed(arg, inst.args[i].type)));
      const components = Array.from({ length: componentCount(type) }, (_, i) => {
        const operands = args.map((arg) => componentAt(arg, i));
        const unset = unsetComponent(inst, operands);
        return unset ? mark(unset) : componentAt(value, i);
      });
      return type.kind === 'scalar' ? components[0] : components;
    };
    return (active) => {
      for (const lane of active) {
        const args = inst.args.map((arg) => group.register(arg)[lane]);
        const symbol = findUnset(args);
        result[lane] = symbol ? propagate(args, symbol) : compute(args, lane);
      }
    };
  }

  /** Returns the check, if any, that each lane must pass before an instruction runs. */
  private inspection(group: Group, inst: Inst): ((lane: number, active: Lanes) => void) | undefined {
    const { op, args, span } = inst;
    const report = (lane: number, problem: string, details?: string): void =>
      this.report(group, lane, span, problem, details);
    const pointers = args[0]?.type.kind === 'pointer' ? group.register<Pointer>(args[0]) : [];
    if (op === Op.access || op === Op.extract) {
      return (lane) => {
        const index = group.register<number>(args[1])[lane];
        const { length } = op === Op.access ? pointers[lane] : partsOf(group.register(args[0])[lane]);
        if (index < 0 || index >= length)
          report(lane, 'an index is out of bounds', `${index} where the length is ${length}`);
      };
    }
    if (op === Op.load || op === Op.store || isAtomic(op)) {
      return (lane) => {
        const pointer = pointers[lane];
        if (pointer instanceof BufferPointer && !pointer.inside && !pointer.isStray) {
          const { name, decorations } = rootOf(args[0]).variable;
          report(
            lane,
            `the buffer of '${decorations.block ?? name}' is too short`,
            `it has ${pointer.bytes.byteLength} bytes`,
          );
        }
        if (isAtomic(op) && op !== Op.atomicStore && args[0].space === 'workgroup') {
          pointer.store(this.settle(pointer.load(), args[0].pointee, group, lane, span));
        }
      };
    }
    if (op === Op.fetch || op === Op.imageStore || op === Op.texelPointer) {
      const image = new ImageAccess(group, inst);
      return (lane) => {
        if (image.texelOffset(lane) < 0)
          report(lane, 'a texel is out of bounds', formatValue(group.register(args[1])[lane]));
      };
    }
    if (op === Op.barrier && inst.imm & Barrier.waitWorkgroup) {
      return (lane, { length }) => {
        if (length < group.width)
          report(lane, 'not all invocations reach this barrier', `${length} of ${group.width} do`);
      };
    }
    return op === Op.unreachable ? (lane) => report(lane, 'control must not reach this place') : undefined;
  }
}
