/**
 * Random programs whose expressions are dense in side effects, to try the order in which a back end prints them.
 *
 * GLSL fixes the order of arguments, of `&&`, `||`, `?:` and the comma, but not that of other operands. So arithmetic on
 * values with effects goes through tiny functions, which the optimizer inlines.
 */
import { code, joined, type Node, type Part, statement } from './tree.js';

const COMMON = `uint g0 = 1u, g1 = 2u, row[4] = uint[4](3u, 4u, 5u, 6u);
uint join(uint a, uint b) { return b * 3u - a; }
uint choose(bool c, uint a, uint b) { return c ? a : b; }
bool both(bool a, bool b) { return b && a; }
bool less(uint a, uint b) { return (b & 7u) > (a & 7u); }
`;
const GLOBALS = ['g0', 'g1', 'slots[id].last'];

/** `$` stands for a value, and `?` after `$` for a condition. */
const WORDS = [
  'join($, $)',
  'join($, $)',
  'choose($?, $, $)',
  '($? ? $ : $)',
  'uint($?)',
  '($, $)',
  '(uvec2($, $).y | 0u)',
];
const CONDITIONS = ['less($, $)', '($ % 3u == 1u)', '($? && $?)', '($? || $?)', '($? && $?)', '!$?', 'both($?, $?)'];

export class Effects {
  private locals: string[] = [];
  private flags: string[] = [];
  /** The functions so far, each with the directions of its parameters. */
  private readonly callees: { name: string; directions: string[] }[] = [];
  private names = 0;

  constructor(private readonly below: (bound: number) => number) {}

  program(): Node {
    const functions = Array.from({ length: 1 + this.below(3) }, () => this.function());
    this.locals = ['x', 'y'];
    const start = 'id = INVOCATION;\nuint x = source[id], y = source[id + 4u];\n';
    const end =
      'slots[id].quad = uvec4(x, y, g0, g1);\nslots[id].hash = row[0] + 3u * row[1] + 5u * row[2] + 7u * row[3];\n';
    return code`${COMMON}${joined(functions)}void main() {\n${start}${this.block(2 + this.below(6), 2)}${end}}\n`;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  private function(): Node {
    const name = `f${this.callees.length}`;
    const directions = this.pick([
      [],
      ['in'],
      ['inout'],
      ['inout'],
      ['inout', 'in'],
      ['in', 'inout'],
      ['inout', 'inout'],
    ]);
    this.locals = directions.map((_, i) => `a${i}`);
    const list = directions.map((direction, i) => `${direction} uint a${i}`).join(', ');
    const steps = this.locals.map((local) =>
      statement(`${local} = ${local} * 5u + (${local} >> 3) + ${this.pick(['1u', 'g0'])};`),
    );
    const body = code`${joined(steps)}${this.block(this.below(3), 1)}return ${this.word(1)} + 1u;\n`;
    this.callees.push({ name, directions });
    return code`uint ${name}(${list}) {\n${body}}\n`;
  }

  private variable(): string {
    return this.pick(this.locals.length > 0 && this.below(2) ? this.locals : GLOBALS);
  }

  private filled(form: string, depth: number): Part[] {
    return form
      .split(/(\$\??)/)
      .map((piece) => (piece === '$' ? this.word(depth - 1) : piece === '$?' ? this.condition(depth - 1) : piece));
  }

  private word(depth: number): Node {
    return { kind: 'word', least: '1u', parts: this.filled(this.wordForm(depth), depth) };
  }

  private wordForm(depth: number): string {
    const choice = this.below(depth > 0 ? 12 : 4);
    // glslang reads an argument that is a bare variable only after it has evaluated the others.
    if (choice < 3) return `(${this.variable()} | 0u)`;
    if (choice < 6) return this.call(depth > 0 ? '$' : '2u');
    if (choice === 6)
      return this.pick([
        `${this.variable()}++`,
        `--${this.variable()}`,
        `(${this.variable()} = $)`,
        '(row[$ & 3u] | 0u)',
      ]);
    return this.pick(WORDS);
  }

  /** Compilers differ on when an `inout` argument is read, so nothing after one has effects. */
  private call(argument: string): string {
    if (this.callees.length === 0) return `${this.pick(GLOBALS)}++`;
    const { name, directions } = this.pick(this.callees);
    const args: string[] = [];
    for (const direction of directions) {
      const free = [...this.locals, ...GLOBALS].filter((variable) => !args.includes(variable));
      if (direction === 'inout') args.push(this.pick(this.below(4) ? free.slice(0, 2) : free));
      else args.push(args.length > 0 ? `${this.variable()} | 0u` : argument);
    }
    return `${name}(${args.join(', ')})`;
  }

  private condition(depth: number): Node {
    const simple = this.flags.length > 0 && this.below(2) ? this.pick(this.flags) : '($ % 3u == 1u)';
    return { kind: 'condition', least: 'true', parts: this.filled(depth > 0 ? this.pick(CONDITIONS) : simple, depth) };
  }

  private block(count: number, depth: number, jumps = false): Node {
    const { locals, flags } = this;
    const parts = Array.from({ length: count }, () => statement(this.statement(depth, jumps)));
    [this.locals, this.flags] = [locals, flags];
    return joined(parts);
  }

  private statement(depth: number, jumps: boolean): Node {
    const name = `t${this.names++}`;
    const size = 1 + this.below(3);
    const choice = this.below(depth > 0 ? 11 : 8);
    if (choice < 3) {
      const declaration =
        choice < 2 ? code`uint ${name} = ${this.word(size)};` : code`bool ${name} = ${this.condition(size)};`;
      if (choice < 2) this.locals = [name, ...this.locals];
      else this.flags = [name, ...this.flags];
      return declaration;
    }
    if (choice < 6) return code`${this.variable()} = ${this.word(size)};`;
    if (choice === 6) return code`uint ${name} = ${this.word(size)};\nrow[${this.variable()} & 3u] += ${name};`;
    if (choice === 7)
      return jumps ? code`if (${this.condition(1)}) ${this.pick(['break', 'continue'])};` : code`${this.word(size)};`;
    if (choice === 8) return code`if (${this.condition(size)}) {\n${this.block(2, depth - 1, jumps)}}`;
    const body = this.block(1 + this.below(2), depth - 1, true);
    return choice === 9
      ? code`for (int ${name} = 0; ${name} < 3 && ${this.condition(1)}; ${name}++, ${this.word(2)}) {\n${body}}`
      : code`int ${name} = 0;\ndo {\n${body}} while (both(${this.condition(2)}, ++${name} < 3));`;
  }
}
