/** Random expressions. None has a side effect, so the order in which they are evaluated does not matter. */
import type { Constants } from './constants.js';
import { BIT_TESTS, COMPARISONS, formsOf, GUARDED, MATRIX_PRODUCTS, PRODUCTS } from './forms.js';
import { code, joined, type Node, type Part } from './tree.js';
import {
  BOOL,
  componentsOf,
  FLOAT,
  holds,
  INT,
  matrixOf,
  oneOf,
  type Scalar,
  type Type,
  UINT,
  vectorOf,
} from './types.js';

export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly writable: boolean;
  /** Of a loop's counter: it is at least 0 and less than this. */
  readonly bound?: number;
}

export const inBuffer = ({ name }: Pick<Variable, 'name'>): boolean => /^(slots|views)/.test(name);

export interface Callee {
  readonly name: string;
  readonly result?: Type;
  readonly params: readonly { type: Type; direction: 'in' | 'out' | 'inout' }[];
  /** It writes nothing but its own variables. */
  readonly pure: boolean;
  /** How often its innermost statement may run in one call. */
  readonly trips: number;
}

const MOST_TRIPS = 48;
const DIVISORS = [2, 2, 3, 4, 5, 6, 7, 8, 10, 16, 25, 32, 100, 127, 255, 256, 641, 1000, 65536, 1000003, 2 ** 30];
const RELATIONS = { '<': 'lessThan', '<=': 'lessThanEqual', '>': 'greaterThan', '>=': 'greaterThanEqual' };
const ANY_RELATIONS = Object.entries({ ...RELATIONS, '==': 'equal', '!=': 'notEqual' });

type Numeric = Type & { scalar: Scalar };

export class Expressions {
  variables: Variable[] = [];
  /** Those that are still in scope. Optimizers live on repetition, which chance alone would not give. */
  earlier: Node[] = [];
  readonly callees: Callee[] = [];
  /** How often the code at hand may run in one call of its function, and the most that this has been. */
  trips = 1;
  mostTrips = 1;

  constructor(
    readonly below: (bound: number) => number,
    readonly scalars: readonly Scalar[],
    readonly constants?: Constants,
  ) {}

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  /** Whether code that runs so many times can be put here. If so, it is counted. */
  affords(trips: number): boolean {
    if (this.trips * trips > MOST_TRIPS) return false;
    this.mostTrips = Math.max(this.mostTrips, this.trips * trips);
    return true;
  }

  value(type: Type, depth: number): Node {
    const isBool = type.name === 'bool';
    const alike = this.oneIn(isBool ? 3 : 6) ? this.earlier.filter(({ kind }) => kind === type.name) : [];
    if (alike.length > 0) return this.pick(alike);
    const isLeaf = isBool ? depth < 0 || this.oneIn(12) : depth <= 0 || this.oneIn(5);
    const node = {
      kind: type.name,
      least: oneOf(type),
      parts: [isLeaf ? this.leaf(type) : this.compound(type, depth - 1)],
    };
    if (depth === 1 || (depth === 0 && !isLeaf)) this.earlier.push(node);
    return node;
  }

  /** A variable that holds the type, more likely a recent one. */
  holder(type: Type, allowed: (variable: Variable) => boolean = () => true): Variable | undefined {
    const holders = this.variables.filter((variable) => allowed(variable) && holds(variable.type, type));
    return holders.length > 0 ? this.pick(this.oneIn(2) ? holders.slice(-3) : holders) : undefined;
  }

  /** A part of `base` that has the type `wanted`. No lane comes twice, so it can be assigned to. */
  partOf(base: Part, type: Type, wanted: Type): Part {
    if (type.name === wanted.name && (type.parts.length === 0 || !type.scalar || !this.oneIn(4))) return base;
    if (type.members) {
      const at = this.pick([...type.parts.keys()].filter((i) => holds(type.parts[i], wanted)));
      return this.partOf(code`${base}.${type.members[at]}`, type.parts[at], wanted);
    }
    if (!type.scalar || (wanted.parts.length === 0 && this.oneIn(5)))
      return this.partOf(code`${base}[${this.index(type.parts.length)}]`, type.parts[0], wanted);
    const unused = [...'xyzw'.slice(0, type.parts.length)];
    const lanes = Array.from({ length: componentsOf(wanted) }, () => unused.splice(this.below(unused.length), 1));
    return code`${base}.${lanes.join('')}`;
  }

  /** Often one of a few values that may well be equal, or a constant apart. */
  index(length: number): Part {
    const counters = this.variables.filter(({ bound = Infinity }) => bound <= length);
    if (counters.length > 0 && !this.oneIn(3)) {
      const { name, bound = 0, type } = this.pick(counters);
      const suffix = type === UINT ? 'u' : '';
      return this.pick([
        name,
        `${name} + ${this.below(length - bound + 1)}${suffix}`,
        `${length - 1}${suffix} - ${name}`,
      ]);
    }
    if (!this.oneIn(2)) return String(this.below(length));
    const base = this.oneIn(4) ? this.value(UINT, 0) : this.pick(['p', 'q']);
    const moved = this.oneIn(2) ? base : code`(${base} ${this.pick(['+', '+', '^', '*'])} ${1 + this.below(4)}u)`;
    if (this.oneIn(8)) return code`clamp(int(${moved}), 0, ${length - 1})`;
    return length & (length - 1) ? code`${moved} % ${length}u` : code`${moved} & ${length - 1}u`;
  }

  literal(type: Type): string {
    const text = this.bareLiteral(type);
    return this.constants?.spell(type, text) ?? text;
  }

  private bareLiteral(type: Type): string {
    const { scalar } = type;
    if (!scalar || (type.parts.length > 0 && this.oneIn(2)))
      return `${type.name}(${type.parts.map((part) => this.literal(part)).join(', ')})`;
    if (scalar.family === 'bool') return type.parts.length ? `${type.name}(${this.oneIn(2)})` : String(this.oneIn(2));
    if (scalar.family === 'float') {
      const text = (this.oneIn(2) ? this.pick([0, 1, 1, -1, 2, 0.5]) : this.below(33) / 2 - 8).toFixed(1);
      return type.name === 'float' && text[0] !== '-' ? text : `${type.name}(${text})`;
    }
    const power = 1n << BigInt(this.oneIn(3) ? scalar.bits - 1 : this.below(scalar.bits));
    const noise = BigInt(this.below(2 ** 24)) * 0x9e3779b97f4a7c15n;
    const small = BigInt(this.below(9));
    return integer(
      type as Numeric,
      this.pick([0n, 1n, -1n, 2n, small, small, small, -small, power, power - 1n, -power, noise]),
    );
  }

  arguments({ params }: Callee, depth: number): Node {
    return joined(
      params.map(({ type }) => this.value(type, depth)),
      ', ',
    );
  }

  private leaf(type: Type): Part {
    const variable = this.oneIn(8) ? undefined : this.holder(type);
    if (variable) return this.partOf(variable.name, variable.type, type);
    if (this.oneIn(type.name === 'bool' ? 8 : 2) || type.name === 'uint') return this.literal(type);
    return type.parts.length > 0 ? this.constructed(type, 0) : this.fromWord(type as Numeric, this.value(UINT, 0));
  }

  fromWord({ name, scalar }: Numeric, word: Part): Node {
    if (scalar.family === 'bool') return code`((${word} & 1u) != 0u)`;
    return scalar.family === 'float' ? code`${name}(float(${word} & 31u) * 0.5 - 8.0)` : code`${name}(${word})`;
  }

  private constructed(type: Type, depth: number): Node {
    let { parts } = type;
    if (type.scalar && this.oneIn(2)) {
      const first = 1 + this.below(parts.length - 1);
      parts = this.oneIn(3) ? [parts[0]] : [vectorOf(type.scalar, first), vectorOf(type.scalar, parts.length - first)];
    }
    const values = parts.map((part) => this.value(part, depth));
    return code`${type.name}(${joined(values, ', ')})`;
  }

  private compound(type: Type, depth: number): Part {
    const { scalar, parts } = type;
    const choice = this.below(20);
    if (choice < 2) return code`(${this.value(BOOL, depth)} ? ${this.value(type, depth)} : ${this.value(type, depth)})`;
    if (choice < 6) {
      const callee = this.callees.find(({ pure, result }) => pure && result?.name === type.name);
      if (callee && this.affords(callee.trips)) return code`${callee.name}(${this.arguments(callee, depth - 1)})`;
    }
    if (!scalar || (choice < 5 && parts.length > 0)) return this.constructed(type, depth - 1);
    if (choice === 6) {
      const width = 2 + this.below(3);
      const lanes = Array.from({ length: componentsOf(type) }, () => 'xyzw'[this.below(width)]);
      return code`${this.value(vectorOf(scalar, width), depth + 1)}.${lanes.join('')}`;
    }
    if (choice === 7 && parts.length === 0 && scalar.family === 'unsigned') return this.guarded(type as Numeric, depth);
    if (choice === 7 && parts.length > 0) return this.laneByLane(type as Numeric, depth);
    return this.filled(this.pick(formsOf(scalar, componentsOf(type))), type as Numeric, depth);
  }

  /** What is only defined where a test lets it be computed, and tempts an optimizer to compute it anyway. */
  private guarded(type: Numeric, depth: number): Node {
    const array = this.variables.find(
      ({ type: { scalar, members, parts } }) => !scalar && !members && parts[0].name === type.name,
    );
    if (!array || this.oneIn(2)) return this.filled(this.pick(GUARDED), type, depth);
    const index = code`((${this.value(UINT, depth)} ^ p) & ${this.pick([3, 7, 31])}u)`;
    return code`(${index} < ${array.type.parts.length}u ? ${array.name}[${index}] : ${this.value(type, 0)})`;
  }

  /** What a vectorizer looks for: `vec2(a.x + b.y, a.y + b.x)`. */
  private laneByLane(type: Numeric, depth: number): Node {
    const { family } = type.scalar;
    const [a, b] = [this.value(type, depth), this.value(type, depth)];
    const operator = this.pick(family === 'bool' ? ['&&', '||'] : family === 'float' ? ['min', 'max'] : [...'+-*&^']);
    const lanes = type.parts.map((_, i) => {
      const [x, y] = [code`${a}[${i}]`, code`${b}[${this.oneIn(4) ? 0 : i}]`];
      return family === 'float' ? code`${operator}(${x}, ${y})` : code`${x} ${operator} ${y}`;
    });
    return code`${type.name}(${joined(lanes, ', ')})`;
  }

  filled(form: string, type: Numeric, depth: number): Node {
    const operands: Node[] = [];
    const parts = form.split(/(\$\w*|\bT\b)/).map((piece, i): Part => {
      if (i % 2 === 0) return piece;
      if (piece === 'T') return type.name;
      if (piece !== '$') return operands[Number(piece[1]) - 1] ?? this.hole(piece.slice(1), type, depth);
      operands.push(this.value(type, operands.length > 1 ? depth - 1 : depth));
      return operands[operands.length - 1];
    });
    return { parts };
  }

  private hole(name: string, type: Numeric, depth: number): Part {
    const { scalar } = type;
    const lanes = componentsOf(type);
    const some = (test: (other: Scalar) => boolean, count = lanes): Numeric => {
      const choices = this.scalars.filter(test);
      return vectorOf(choices.length > 0 ? this.pick(choices) : FLOAT.scalar, count) as Numeric;
    };
    const ofLanes = (other: Scalar): Node => this.value(vectorOf(other, lanes), depth);
    switch (name) {
      case 'literal':
        return this.literal(type);
      case 'wholeLiteral':
        return `${type.name}(${this.below(17) - 8})`;
      case 'scalar':
        return this.value(vectorOf(scalar), depth);
      case 'flags':
        return ofLanes(BOOL.scalar);
      case 'int':
        return ofLanes(INT.scalar);
      case 'uint':
        return ofLanes(UINT.scalar);
      case 'float32':
        return ofLanes(FLOAT.scalar);
      case 'float':
        return this.value(
          some(({ family }) => family === 'float'),
          depth,
        );
      case 'integer':
        return this.value(
          some(({ family }) => family.endsWith('signed')),
          depth,
        );
      case 'bvec':
        return this.value(vectorOf(scalar, 2 + this.below(3)), depth + 1);
      case 'matrix':
        return this.value(matrixOf(lanes, lanes), depth - 1);
      case 'mask':
        return integer(type, (1n << BigInt(1 + this.below(this.oneIn(2) ? 5 : scalar.bits - 1))) - 1n);
      case 'divisor':
        return integer(type, BigInt(this.pick(DIVISORS.filter((divisor) => divisor < 2 ** (scalar.bits - 1)))));
      case 'shift':
        if (this.oneIn(4)) return code`(${this.value(this.pick([INT, UINT]), 0)} & ${scalar.bits - 1})`;
        return String(this.pick([0, 1, 2, 4, scalar.bits / 2, scalar.bits - 1, this.below(scalar.bits)]));
      case 'field': {
        const offset = this.below(32);
        if (this.oneIn(3)) return code`${this.value(INT, 0)} & 15, ${this.value(INT, 0)} & 15`;
        return `${offset}, ${this.below(33 - offset)}`;
      }
      case 'wide': {
        const forms = scalar === FLOAT.scalar && lanes > 1 && this.oneIn(4) ? MATRIX_PRODUCTS : PRODUCTS;
        return code`${this.pick(['floor', 'ceil', 'trunc', 'roundEven'])}(${this.filled(this.pick(forms), type, depth)})`;
      }
      case 'relation':
        return this.pick(ANY_RELATIONS)[0];
      case 'comparison': {
        const compared = some(() => true);
        const forms = compared.scalar.family !== 'float' && !this.oneIn(3) ? BIT_TESTS : COMPARISONS;
        return this.filled(this.pick(forms), compared, depth);
      }
      case 'laneComparison':
        return this.filled(
          `${this.pick(ANY_RELATIONS)[1]}($, $)`,
          some(() => true),
          depth,
        );
      case 'equality':
        return this.filled(this.pick(['($ == $)', '($ != $)']), this.pick(this.variables).type as Numeric, depth);
      default:
        throw new Error(`no hole is called ${name}`);
    }
  }
}

function integer({ name, scalar: { bits } }: Numeric, value: bigint): string {
  const word = BigInt.asUintN(Math.max(bits, 32), value);
  const text = `${word < 1024n ? word : `0x${word.toString(16)}`}${bits === 64 ? 'ul' : 'u'}`;
  if (name === 'uint') return text;
  return name === 'int' && word < 1024n ? String(word) : `${name}(${text})`;
}
