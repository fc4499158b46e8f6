/** Seeded mutations of SPIR-V modules. Most keep the framing whole, so that they reach the code behind the survey. */
import { Decoration, Spv } from '../../../src/spirv/enums.generated.js';
import { HEADER_WORDS, resultWords } from '../../../src/spirv/grammar.js';
import { randomNumbers } from '../../support/random-program.js';

/** The opcode, and then the operands. */
type Instruction = number[];

const EDGES = [
  0,
  1,
  2,
  3,
  4,
  5,
  8,
  12,
  16,
  31,
  32,
  33,
  64,
  255,
  4096,
  2 ** 16,
  2 ** 22,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
];
const FLOAT_EDGES = [0x7f800000, 0xff800000, 0x7fc00001, 0x7f7fffff, 0xbf800000];

function split(words: Uint32Array): Instruction[] {
  const instructions: Instruction[] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
    instructions.push([words[at] & 0xffff, ...words.subarray(at + 1, at + (words[at] >>> 16))]);
  return instructions;
}

const resultsOf = ([opcode]: Instruction): number => resultWords(opcode);
const idOf = (instruction: Instruction): number | undefined =>
  resultsOf(instruction) ? instruction[resultsOf(instruction)] : undefined;
const isNaming = ([opcode]: Instruction): boolean => opcode >= Spv.SourceContinued && opcode <= Spv.ExtInstImport;

class Mutator {
  private readonly code: Instruction[];

  constructor(
    private readonly original: Uint32Array,
    private readonly below: (bound: number) => number,
  ) {
    this.code = split(original);
  }

  mutate(): Uint32Array {
    const { below } = this;
    const changes = [
      ...Array<() => void>(4).fill(() => this.replaceId()),
      ...Array<() => void>(3).fill(() => this.replaceLiteral()),
      ...Array<() => void>(2).fill(() => this.replaceOpcode()),
      ...Array<() => void>(2).fill(() => this.addDecoration()),
      () => this.addMode(),
      () => this.rearrange(),
      () => this.resize(),
    ];
    const spoilsWords = below(8) === 0;
    for (let count = spoilsWords ? 0 : below(4) === 0 ? 2 + below(2) : 1; count > 0; count--) this.oneOf(changes)();
    const words = [...this.original.subarray(0, HEADER_WORDS)];
    for (const [opcode, ...operands] of this.code) words.push(((operands.length + 1) << 16) | opcode, ...operands);
    if (spoilsWords) this.spoil(words);
    return Uint32Array.from(words);
  }

  private oneOf<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  private pick(test: (instruction: Instruction) => boolean = () => true): Instruction {
    return this.oneOf(this.code.filter((instruction) => !isNaming(instruction) && test(instruction))) ?? [Spv.Nop];
  }

  /** Knows nothing of instructions. */
  private spoil(words: number[]): void {
    const at = this.below(words.length);
    this.oneOf([
      () => words.splice(at, 1, words[at] ^ (1 << this.below(32))),
      () => words.splice(at, 1, this.oneOf(EDGES)),
      () => words.splice(at, 1, this.below(words[3])),
      () => words.splice(at, 1, this.oneOf(words)),
      () => words.splice(at, 0, this.oneOf(words)),
      () => words.splice(at, this.oneOf([1, words.length])),
    ])();
  }

  /** By an earlier one of the same type, or of the same opcode, which the type checks are likely to let through. */
  private replaceId(): void {
    const user = this.pick((instruction) => instruction.length > 1);
    const i = 1 + this.below(user.length - 1);
    const old = this.code.find((instruction) => idOf(instruction) === user[i]) ?? this.pick();
    const byType = resultsOf(old) === 2 && this.below(4) > 0;
    const isType = (opcode: Spv): boolean => opcode >= Spv.TypeVoid && opcode <= Spv.TypeStruct;
    const isAlike = (other: Instruction): boolean =>
      byType
        ? resultsOf(other) === 2 && other[1] === old[1]
        : other[0] === old[0] || (isType(old[0]) && isType(other[0]));
    const end = Math.max(this.code.indexOf(user), this.code.indexOf(old) + 1);
    const candidates = this.code.slice(0, old[0] === Spv.Label ? undefined : end).filter(isAlike);
    user[i] = idOf(this.oneOf(candidates) ?? old) ?? user[i];
  }

  /** Declarations hold most of a module's literals: widths, lengths, values, storage classes and decorations. */
  private replaceLiteral(): void {
    const instruction = this.pick(
      ([opcode]) =>
        opcode <= Spv.Variable || opcode === Spv.Decorate || opcode === Spv.MemberDecorate || this.below(4) === 0,
    );
    const first = resultsOf(instruction) + 1;
    if (instruction.length <= first) return;
    const i = this.below(2) ? instruction.length - 1 : first + this.below(instruction.length - first);
    instruction[i] = this.oneOf([
      instruction[i] + this.below(7) - 3,
      this.below(48),
      this.oneOf(EDGES),
      this.oneOf([...EDGES, ...FLOAT_EDGES]),
    ]);
  }

  /** Opcodes that are near each other take like operands. */
  private replaceOpcode(): void {
    const instruction = this.pick(([opcode]) => opcode === Spv.ExtInst || opcode > Spv.Load || this.below(4) === 0);
    if (instruction[0] === Spv.ExtInst) instruction[4] = 1 + this.below(81);
    else instruction[0] = this.below(4) ? Math.max(0, instruction[0] + this.below(13) - 6) : this.below(404);
  }

  private addDecoration(): void {
    const target = this.pick(
      ([opcode]) => opcode === Spv.Variable || opcode === Spv.TypeStruct || this.below(16) === 0,
    );
    const id = idOf(target) ?? 1;
    const kind = this.below(Decoration.Alignment);
    const operand = this.below(2) ? this.below(44) : this.oneOf(EDGES);
    const onMember = target[0] === Spv.TypeStruct && this.below(4) > 0;
    const added = onMember
      ? [Spv.MemberDecorate, id, this.below(target.length - 1), kind, operand]
      : [Spv.Decorate, id, kind, operand];
    this.code.splice(
      this.code.findIndex(([opcode]) => opcode >= Spv.TypeVoid),
      0,
      added,
    );
  }

  private addMode(): void {
    const entry = this.pick(([opcode]) => opcode === Spv.EntryPoint);
    if (this.below(3) === 0) entry[1] = this.below(6);
    else
      this.code.splice(this.code.indexOf(entry) + 1, 0, [
        Spv.ExecutionMode,
        entry[2] ?? 1,
        this.below(32),
        this.oneOf(EDGES),
        1,
        1,
      ]);
  }

  /** Removes an instruction, moves it, or puts it somewhere else as well. */
  private rearrange(): void {
    const { code, below } = this;
    const instruction = this.pick();
    const at = code.indexOf(instruction);
    const way = below(3);
    if (way < 2) code.splice(at, 1);
    if (way > 0) code.splice(Math.max(0, at + below(41) - 20), 0, [...instruction]);
  }

  private resize(): void {
    const instruction = this.pick((candidate) => candidate.length > 1);
    if (this.below(2) && instruction.length > 1) instruction.pop();
    else instruction.push(this.oneOf([0, 1, this.oneOf(instruction)]));
  }
}

export function mutate(original: Uint32Array, seed: number): Uint32Array {
  return new Mutator(original, randomNumbers(seed)).mutate();
}
