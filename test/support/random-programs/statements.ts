/** Random statements. Every loop is counted, whatever else may end it sooner. */
import { type Callee, Expressions, inBuffer, type Variable } from './expressions.js';
import { code, joined, type Node, type Part, statement } from './tree.js';
import { BOOL, componentsOf, INT, type Scalar, type Type, UINT, vectorOf } from './types.js';

type Numeric = Type & { scalar: Scalar };

const UPDATES = [
  '+= $',
  '-= $',
  '*= $',
  '^= $',
  '|= $',
  '&= $',
  '+= $literal',
  '<<= $shift',
  '>>= $shift',
  '/= $divisor',
];
const ATOMICS = ['Add', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange'];

export class Statements extends Expressions {
  aggregates: Type[] = [];
  /** Of the function at hand. Without a `return`, all invocations get to its end. */
  fn: { result?: Type; pure: boolean; returns: boolean } = { pure: false, returns: false };
  /** How many more statements there may be. */
  budget = 0;
  atomics = false;
  private jumps: string[] = [];
  private names = 0;

  name(prefix: string): string {
    return prefix + this.names++;
  }

  someType(): Type {
    if (this.aggregates.length > 0 && this.oneIn(4)) return this.pick(this.aggregates);
    return vectorOf(this.oneIn(8) ? BOOL.scalar : this.pick(this.scalars), this.oneIn(3) ? 2 + this.below(3) : 1);
  }

  declaration(type = this.someType(), value: Part = this.value(type, 2)): Node {
    const name = this.name('v');
    this.variables.push({ name, type, writable: true });
    return statement(code`${type.name} ${name} = ${value};`);
  }

  /** Mixes a value into this invocation's hash. */
  observation(value: Part, type: Type): Node {
    const words = (part: Part, of: Type): Part[] => {
      const { scalar, parts, members } = of;
      if (parts.length > 0)
        return parts.flatMap((inner, i) => words(members ? code`${part}.${members[i]}` : code`${part}[${i}]`, inner));
      if (scalar?.family === 'float') return [code`uint(int(float(${part}) * 2.0))`];
      return scalar?.bits === 64 ? [code`uint(${part})`, code`uint(${part} >> 32)`] : [code`uint(${part})`];
    };
    // Some parts go unseen, and so are dead.
    const seen = words(value, type).filter((_, i, { length }) => length === 1 || this.below(length) < 4 - (i & 1));
    const terms = seen.map((word, i): Node => ({ kind: 'term', least: '', parts: [` + ${2 * i + 1}u * `, word] }));
    return statement(code`slots[id].hash = slots[id].hash * 16777619u${joined(terms)};`);
  }

  /** Statements with a scope of their own. `last` may still use their variables. */
  block(count: number, depth: number, last?: () => Part): Node {
    const { variables, earlier } = this;
    [this.variables, this.earlier] = [[...variables], [...earlier]];
    const parts: Part[] = [];
    while (parts.length < count && (parts.length === 0 || this.budget > 0)) parts.push(this.statement(depth));
    for (const { name, type } of this.variables.slice(variables.length))
      if (!this.fn.pure && !this.oneIn(3)) parts.push(this.observation(name, type));
    if (last) parts.push(last());
    [this.variables, this.earlier] = [variables, earlier];
    return joined(parts);
  }

  statement(depth: number): Node {
    this.budget--;
    const choice = this.below(depth > 0 ? 24 : 14);
    if (choice < 2) return this.declaration();
    if (choice < 4) return this.call() ?? this.assignment();
    if (choice === 4 && !this.fn.pure) return this.formula();
    if (choice === 5) return this.exchange();
    if (choice === 6 && this.jumps.length > 0) return statement(code`if (${this.value(BOOL, 1)}) {\n${this.jump()}}`);
    if (choice < 14) return this.assignment();
    if (choice < 19) return statement(this.branch(depth - 1));
    if (choice < 20) return this.switch(depth - 1);
    return this.loop(depth - 1) ?? this.assignment();
  }

  /** An expression whose value is sure to be seen. */
  formula(): Node {
    const type = vectorOf(this.oneIn(5) ? BOOL.scalar : this.pick(this.scalars), this.oneIn(3) ? 2 + this.below(3) : 1);
    const declaration = this.declaration(type, this.value(type, 1 + this.below(3)));
    return joined([declaration, this.observation(this.variables[this.variables.length - 1].name, type)]);
  }

  /** Something to assign to, and its type. */
  private place(): [Part, Type] {
    const writable = this.variables.filter((variable) => variable.writable);
    const variable = this.pick(this.oneIn(2) ? writable : writable.slice(-4));
    let { type } = variable;
    while (type.parts.length > 0 && !this.oneIn(type.scalar ? 3 : 6))
      type = type.scalar ? vectorOf(type.scalar, 1 + this.below(componentsOf(type) - 1)) : this.pick(type.parts);
    return [this.partOf(variable.name, variable.type, type), type];
  }

  private placeOf(type: Type, taken: Variable[] = []): Part | undefined {
    const overlaps = (one: Variable): boolean =>
      taken.some((other) => one === other || (inBuffer(one) && inBuffer(other)));
    const variable = this.holder(type, (other) => other.writable && !overlaps(other));
    if (variable) taken.push(variable);
    return variable && this.partOf(variable.name, variable.type, type);
  }

  private assignment(): Node {
    const [place, type] = this.place();
    if (!type.scalar?.family.endsWith('signed') || this.oneIn(2))
      return statement(code`${place} = ${this.value(type, this.below(4))};`);
    if (this.oneIn(8)) return statement(code`${place}${this.pick(['++', '--'])};`);
    return statement(code`${place} ${this.filled(this.pick(UPDATES), type as Numeric, 1)};`);
  }

  /** A swap, a store that may be dead, an atomic, or a built-in with `out` parameters. */
  private exchange(): Node {
    const [name, high] = [this.name('t'), this.name('t')];
    if (this.oneIn(4)) {
      const operands = code`${this.value(UINT, 1)}, ${this.value(UINT, 1)}`;
      let call = this.pick([
        code`uint ${high}, ${name} = ${this.pick(['uaddCarry', 'usubBorrow'])}(${operands}, ${high});`,
        code`uint ${high}, ${name};\numulExtended(${operands}, ${high}, ${name});`,
      ]);
      if (this.atomics && !this.fn.pure && !this.oneIn(3)) {
        const cell = code`${this.pick(['slots[id].cells', 'tiles[id].cells'])}[${this.index(4)}]`;
        call = code`uint ${high} = ${this.value(UINT, 1)}, ${name} = atomic${this.pick(ATOMICS)}(${cell}, ${high});`;
      }
      this.variables.push(...[name, high].map((each) => ({ name: each, type: UINT, writable: true })));
      return statement(call);
    }
    const [first, type] = this.place();
    const second = this.placeOf(type) ?? first;
    if (this.oneIn(2))
      return statement(code`${type.name} ${name} = ${first};\n${first} = ${second};\n${second} = ${name};`);
    return statement(
      joined([first, second, first].map((place) => statement(code`${place} = ${this.value(type, 1)};`))),
    );
  }

  /** A call that may have effects stands where GLSL fixes the order of evaluation. */
  private call(): Node | undefined {
    const callee: Callee | undefined = this.pick(this.callees.filter(({ pure }) => pure || !this.fn.pure));
    if (!callee || !this.affords(callee.trips)) return undefined;
    const taken: Variable[] = [];
    const lines: Part[] = [];
    const args = callee.params.map(({ type, direction }) => {
      if (direction === 'in') return this.value(type, 1);
      const place = this.placeOf(type, taken);
      if (place) return place;
      lines.push(this.declaration(type));
      return this.placeOf(type, taken) as Part;
    });
    const call = code`${callee.name}(${joined(args, ', ')})`;
    const { result } = callee;
    if (!result || this.oneIn(5)) lines.push(statement(code`${call};`));
    else if (this.oneIn(2)) lines.push(this.declaration(result, call));
    else if (this.oneIn(3))
      lines.push(this.declaration(result, code`${this.value(BOOL, 0)} ? ${call} : ${this.value(result, 1)}`));
    else {
      const logic = this.pick(['&&', '||']);
      lines.push(this.declaration(BOOL, code`${this.value(BOOL, 0)} ${logic} ${call} != ${this.literal(result)}`));
    }
    return joined(lines);
  }

  private jump(): Part {
    if (this.jumps.length > 0 && !this.oneIn(5)) return statement(this.pick(this.jumps));
    if (!this.fn.returns) return '';
    return statement(this.fn.result ? code`return ${this.value(this.fn.result, 1)};` : 'return;');
  }

  private body(depth: number, jumps: string[] = []): Node {
    const outer = this.jumps;
    this.jumps = [...outer, ...jumps];
    const body = this.block(1 + this.below(3), depth, () => (jumps.length < 2 && this.oneIn(5) ? this.jump() : ''));
    this.jumps = outer;
    return body;
  }

  private branch(depth: number): Node {
    const condition = this.value(BOOL, this.below(3));
    if (this.oneIn(6)) return this.twinArms(condition, depth);
    const head = code`if (${condition}) {\n${this.body(depth)}}`;
    const choice = this.below(8);
    if (choice < 3) return head;
    if (choice === 3) return code`${head} else ${this.branch(0)}`;
    if (choice === 4) return code`${head}\nif (${this.pick(['', '!'])}${condition}) {\n${this.body(0)}}`;
    return code`${head} else {\n${this.body(depth)}}`;
  }

  /** Arms that end in a store to one place, of values that may share a part which nothing before them computes. */
  private twinArms(condition: Node, depth: number): Node {
    const [place, type] = this.place();
    const shared = this.value(type, 2);
    const arm = (): Node => {
      const value = this.pick([
        shared,
        code`${this.value(BOOL, 0)} ? ${shared} : ${this.value(type, 0)}`,
        this.value(type, 1),
      ]);
      return joined([this.oneIn(2) ? this.body(depth) : '', statement(code`${place} = ${value};`)]);
    };
    return code`if (${condition}) {\n${arm()}} else {\n${arm()}}`;
  }

  private switch(depth: number): Node {
    const selector = code`${this.value(INT, 1)}${this.pick([' & 3', ' & 7', ' >> 30', ''])}`;
    const labels = ['case 0:', 'case 1:', 'case 2:', 'case 3:', 'case -1:', 'case 6:', 'default:'];
    const label = (): string => labels.splice(this.below(labels.length), 1)[0];
    const cases = Array.from({ length: 1 + this.below(3) }, () => {
      const head = this.oneIn(3) ? `${label()} ${label()}` : label();
      return statement(code`${head} {\n${this.body(depth, ['break;'])}${this.oneIn(3) ? '' : 'break;\n'}}`);
    });
    return statement(code`switch (${selector}) {\n${joined(cases)}}`);
  }

  private loop(depth: number): Node | undefined {
    const count = this.pick([0, 1, 2, 2, 3, 3, 4, 4, 5, 8, 17]);
    if (!this.affords(count + 1)) return undefined;
    const type = this.pick([INT, INT, UINT]);
    const [i, T] = [this.name('i'), type.name];
    const of = (value: number): string => (type === INT ? `${value}` : `${value >>> 0}u`);
    const end = this.oneIn(4) ? code`${T}(${this.value(UINT, 0)} % ${count + 1}u)` : of(count);
    const [step, start] = [1 + this.below(3), this.pick([-3, 1, 2 ** 31 - 2, 2 ** 31 - 20])];
    const also: Node = { kind: 'also', least: '', parts: this.oneIn(5) ? [' && ', this.value(BOOL, 0)] : [] };
    // Each is the text before the body, the text after it, and the bound of the counter inside it.
    const [head, tail, bound] = this.pick<[Part, Part, number?]>([
      [code`for (${T} ${i} = ${of(0)}; ${i} < ${end}${also}; ${i}++) {`, '}', count],
      [code`for (${T} ${i} = ${of(0)}; ${end} > ${i}; ++${i}) {`, '}', count],
      [code`for (${T} ${i} = ${of(0)}; ${i} <= ${end}; ${i} += ${of(step)}) {`, '}', count + 1],
      [code`for (${T} ${i} = ${end}; ${i} > ${of(0)}${also}; ${i}--) {`, '}', count + 1],
      [code`for (int ${i} = int(${end}) - 1; ${i} >= 0; ${i} -= ${step}) {`, '}', type === INT ? count : undefined],
      [code`for (${T} ${i} = ${of(start)}; ${i} != ${of((start + count * step) | 0)}; ${i} += ${of(step)}) {`, '}'],
      [code`for (${T} ${i} = ${of(1)}; ${i} < ${of(2 ** count)}; ${i} ${this.pick(['*= ', '<<= '])}${of(2)}) {`, '}'],
      [code`${T} ${i} = ${of(0)};\nwhile (${i}++ < ${end}${also}) {`, '}', count + 1],
      [code`${T} ${i} = ${of(0)};\ndo {`, code`} while (++${i} < ${end}${also});`, count + 1],
      [code`${T} ${i} = ${of(0)};\nwhile (true) {\nif (${i} >= ${end}) break;\n${i}++;`, '}', count + 1],
    ]);
    const { variables, trips } = this;
    const isSigned = (head as Node).parts[0] === 'for (int ';
    const counter = { name: i, type: isSigned ? INT : type, writable: false };
    this.variables = [...variables, { ...counter, bound: bound === undefined ? bound : Math.max(bound, 1) }];
    this.trips *= count + 1;
    const body = this.body(depth, ['break;', 'continue;']);
    const outlives = (head as Node).parts[0] === '';
    [this.variables, this.trips] = [outlives ? [...variables, counter] : variables, trips];
    return statement(code`${head}\n${body}${tail}`);
  }
}
