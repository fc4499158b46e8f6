/** Writes a graph of IR values as SMT terms, a term for each scalar, and says where it is defined. */
import { assemble, scalarsOf } from '../../cpu/scalars.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { OPCODES } from '../../ir/opcodes/table.js';
import { unpackSwizzle } from '../../ir/swizzle.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import { BOOL, F64, type ScalarType } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import { everyComponent, input, isFloat, sizeOf, term } from '../claim.js';
import { fromBits, toBits } from './bits.js';
import { DEFINITIONS } from './definitions.js';
import { domainOf } from './domains.js';
import { IDENTITIES } from './identities.js';
import { all, call, plain, type Scalars, Script, type Theory } from './theory.js';

const BOOLS: Scalars = {
  sort: () => 'Bool',
  literal: String,
  variable: (script) => plain(script.declare('Bool')),
  read: (text) => text === 'true',
  meanings: {
    [Op.eq]: call('='),
    [Op.not]: call('not'),
    [Op.and]: call('and'),
    [Op.or]: call('or'),
    [Op.xor]: call('xor'),
  },
};

/** One use of a function that the solver is not told the meaning of. */
interface Application {
  readonly op: Op;
  readonly type: ScalarType;
  readonly to: ScalarType;
  readonly operands: readonly string[];
  readonly result: string;
}

/** Each tells the solver less, so what it proves is still true. */
interface Shortcuts {
  /** Operations with large circuits are unknown functions. */
  readonly hidesCircuits?: boolean;
  /** Unknown functions are not even taken to be functions, which spares a long list of cases its square. */
  readonly isForgetful?: boolean;
}

export class Encoder {
  readonly script = new Script();
  /** Whether anything was assumed of a transcendental function. */
  usesIdentities = false;
  private readonly terms = new Map<Inst, readonly string[]>();
  private readonly domains = [new Map<Inst, string>(), new Map<Inst, string>()];
  private readonly applications: Application[] = [];

  constructor(
    private readonly theory: Theory,
    private readonly shortcuts: Shortcuts = {},
  ) {}

  /** Makes an input unknown, and gives the terms to look up in a model. */
  declare(value: Inst): string[] {
    const type = scalarOf(value.type);
    const variables = Array.from({ length: sizeOf(value.type) }, () => this.kind(type).variable(this.script, type));
    this.terms.set(
      value,
      variables.map(({ term }) => term),
    );
    return variables.map(({ source }) => source);
  }

  /** Takes an input's value off the front of a model. */
  read({ type }: Inst, model: string[]): Value {
    return assemble(type, (scalar) => this.kind(scalar).read(model.shift() as string, scalar));
  }

  /** Column by column. */
  components(value: Inst): readonly string[] {
    let components = this.terms.get(value);
    if (!components) {
      const type = scalarOf(value.type);
      components = this.compute(value).map((component) => this.script.define(this.kind(type).sort(type), component));
      this.terms.set(value, components);
    }
    return components;
  }

  /** Unlike `eq`, this tells the zeros apart and takes NaN for NaN. */
  same(a: Inst, b: Inst): string {
    return all(this.components(a).map((component, i) => `(= ${component} ${this.components(b)[i]})`));
  }

  /** Of a scalar bool. */
  holds(condition: Inst): string {
    return `(and ${this.defined(condition)} ${this.components(condition)[0]})`;
  }

  /**
   * Unless `strict`, an operand that cannot matter may be undefined: what a `select` does not choose, or what stands
   * beside a bool that decides an `and` or an `or`. That is what `b != 0 && a / b > 1` becomes.
   */
  defined(value: Inst, strict = false): string {
    const known = this.domains[Number(strict)];
    if (!known.has(value)) known.set(value, this.script.define('Bool', this.definedness(value, strict)));
    return known.get(value) as string;
  }

  /** Whether the operands are in the domain of this operation alone. */
  inDomain(inst: Inst): string {
    if (this.theory.hasSpecials && isFloat(inst)) return 'true';
    const domain = domainOf(inst, !this.theory.hasBits);
    return domain ? this.components(domain)[0] : 'true';
  }

  /** Assumes the identities for the functions met so far. */
  assumeIdentities(): void {
    for (const { of, isOfPairs, says } of IDENTITIES) {
      const uses = this.applications.filter(({ op }) => op === of).map(({ operands }) => operands);
      const pairs = uses.flatMap((first, i) => uses.slice(i).map((second) => [...first, ...second]));
      for (const operands of isOfPairs ? pairs : uses) {
        const [x, y] = operands.map((operand) => term(this.standIn(operand)));
        const [left, right] = [says(x, y)].flat().map(({ inst }) => inst);
        const [guard, fact] = right
          ? [this.defined(right), this.same(left, right)]
          : ['true', this.components(left)[0]];
        this.script.assume(`(=> (and ${this.defined(left)} ${guard}) ${fact})`);
        this.usesIdentities = true;
      }
    }
  }

  /** An input that has this value, though no meaning can see that it is a constant. */
  pin(value: Inst): Inst {
    const pinned = input(value.type, '');
    const sort = this.kind(scalarOf(value.type)).sort(scalarOf(value.type));
    this.terms.set(
      pinned,
      this.components(value).map((component) => this.script.define(sort, `(ite true ${component} ${component})`)),
    );
    return pinned;
  }

  private standIn(component: string): Inst {
    const value = input(F64, '');
    this.terms.set(value, [component]);
    return value;
  }

  private kind(type: ScalarType): Scalars {
    return type === BOOL ? BOOLS : type.class === 'float' ? this.theory.floats : this.theory.integers;
  }

  private definedness(inst: Inst, strict: boolean): string {
    const { op, type, args } = inst;
    const operands = args.map((arg) => this.defined(arg, strict));
    const everywhere = [...operands, this.inDomain(inst)].filter((condition) => condition !== 'true');
    if (everywhere.length === 0) return 'true';
    const always = (value: Inst, truth: boolean): string =>
      this.holds(everyComponent(truth ? term(value) : term(value).not()).inst);
    const excuses: string[] = [];
    if (!strict && op === Op.select) {
      excuses.push(`(and ${always(args[0], true)} ${operands[1]})`, `(and ${always(args[0], false)} ${operands[2]})`);
    } else if (!strict && (op === Op.and || op === Op.or) && type.scalar === BOOL) {
      excuses.push(...args.map((arg) => always(arg, op === Op.or)));
    }
    return `(or ${all(everywhere)} ${excuses.join(' ')})`;
  }

  private compute(inst: Inst): readonly string[] {
    const { op, args } = inst;
    const to = scalarOf(inst.type);
    if (op === Op.constant) return scalarsOf(inst.value).map((x) => this.kind(to).literal(x, to));
    const type = scalarOf(args[0].type);
    const operands = args.map((arg) => this.components(arg));
    const [first, second] = operands;
    // A scalar among vectors serves every component.
    const byComponent = (component: (...operands: string[]) => string): string[] =>
      Array.from({ length: componentCount(inst.type) }, (_, i) =>
        component(...operands.map((components) => components[i] ?? components[0])),
      );

    if (op === Op.construct) return operands.flat();
    if (op === Op.splat) return byComponent((x) => x);
    if (op === Op.swizzle) return unpackSwizzle(inst).map((component) => first[component]);
    if (op === Op.select) return byComponent((condition, a, b) => `(ite ${condition} ${a} ${b})`);
    if (op === Op.extract) return this.extract(inst, first, second[0]);
    if (op === Op.bitcast) return this.bitcast(inst, first);
    if (op === Op.convert && type === to) return first;
    if (op === Op.convert && to === BOOL) return this.components(term(args[0]).ne(0).inst);
    if (op === Op.convert && type === BOOL)
      return this.components(term(args[0]).pick(term(args[0]).like(1, to), 0).inst);

    const meaning = this.kind(type).meanings[op];
    const definition = DEFINITIONS[op];
    if (!meaning && definition) return this.components(definition(inst, ...args.map(term)).inst);
    if (!meaning) throw new Error(`${Op[op]} has no meaning for the solver`);
    return byComponent((...components) => {
      const unknown = (): string => this.apply({ op, type, to, operands: components });
      const circuit = (whole: string, ...operands: string[]): string =>
        this.shortcuts.hidesCircuits ? this.apply({ op, type, to, operands }) : whole;
      return meaning({ type, to, script: this.script, unknown, circuit }, ...components);
    });
  }

  private extract({ type, args }: Inst, components: readonly string[], index: string): string[] {
    const size = sizeOf(type);
    const indexType = scalarOf(args[1].type);
    const choose = (component: number, part: number): string => {
      const here = components[part * size + component];
      return part === 0
        ? here
        : `(ite (= ${index} ${this.kind(indexType).literal(part, indexType)}) ${here} ${choose(component, part - 1)})`;
    };
    return Array.from({ length: size }, (_, component) => choose(component, components.length / size - 1));
  }

  private bitcast(inst: Inst, components: readonly string[]): readonly string[] {
    const [type, to] = [scalarOf(inst.args[0].type), scalarOf(inst.type)];
    const count = componentCount(inst.type);
    if (this.theory.hasBits) {
      const whole = components
        .map((component) => toBits(this.script, component, type))
        .reduce((low, high) => `(concat ${high} ${low})`);
      const part = (i: number): string =>
        count === 1 ? whole : `((_ extract ${(i + 1) * to.bits - 1} ${i * to.bits}) ${whole})`;
      return Array.from({ length: count }, (_, i) => fromBits(this.script, part(i), to));
    }
    if (type.class !== 'float' && to.class !== 'float' && type.bits === to.bits)
      return this.components(term(inst.args[0]).to(to).inst);
    this.script.isLoose = true;
    return Array.from({ length: count }, () => this.kind(to).variable(this.script, to).term);
  }

  /** Ackermann's reduction: a new unknown, which equals each earlier result whose operands equal these. */
  private apply(application: Omit<Application, 'result'>): string {
    const { op, type, to, operands } = application;
    const isReal = (scalar: ScalarType): boolean => scalar.class === 'float' && !this.theory.hasBits;
    const alike = (a: ScalarType, b: ScalarType): boolean => a === b || (isReal(a) && isReal(b));
    const earlier = this.applications.filter(
      (other) => other.op === op && alike(other.type, type) && alike(other.to, to),
    );
    const repeated = earlier.find((other) => other.operands.join() === operands.join());
    if (repeated) return repeated.result;
    const result = this.kind(to).variable(this.script, to).term;
    const orders = OPCODES[op].commutative ? [operands, [operands[1], operands[0], ...operands.slice(2)]] : [operands];
    for (const [other, order] of earlier.flatMap((one) => orders.map((each) => [one, each] as const))) {
      this.script.assume(
        `(=> ${all(order.map((x, i) => `(= ${x} ${other.operands[i]})`))} (= ${result} ${other.result}))`,
      );
    }
    if (!this.shortcuts.isForgetful) this.applications.push({ ...application, result });
    this.script.isLoose = true;
    return result;
  }
}
