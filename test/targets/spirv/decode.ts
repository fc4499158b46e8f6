/** Takes a SPIR-V module apart, independently of the front end, to say what it declares. */
import { Decoration, Spv } from '../../../src/spirv/enums.generated.js';
import { HEADER_WORDS, spirvName } from '../../../src/spirv/grammar.js';

export class Decoded {
  private readonly instructions: { opcode: Spv; operands: number[] }[] = [];

  constructor(readonly words: Uint32Array) {
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      this.instructions.push({
        opcode: words[at] & 0xffff,
        operands: [...words.subarray(at + 1, at + (words[at] >>> 16))],
      });
    }
  }

  /** The operands of each instruction with the opcode. */
  all(opcode: Spv): number[][] {
    return this.instructions.filter((instruction) => instruction.opcode === opcode).map(({ operands }) => operands);
  }

  /** For each instruction with the opcode, the values of its operands, which must be ids of scalar constants. */
  constantsOf(opcode: Spv): (number | undefined)[][] {
    const values = new Map(this.all(Spv.Constant).map(([, id, value]) => [id, value]));
    return this.all(opcode).map((operands) => operands.map((id) => values.get(id)));
  }

  /** The literal strings that start at an operand. */
  strings(opcode: Spv, operand: number): string[] {
    return this.all(opcode).map(
      (operands) => new TextDecoder().decode(Uint32Array.from(operands.slice(operand))).split('\0')[0],
    );
  }

  get capabilities(): string[] {
    return this.all(Spv.Capability).map(([capability]) => spirvName('Capability', capability));
  }

  get extensions(): string[] {
    return this.strings(Spv.Extension, 0);
  }

  get modes(): string[] {
    return this.all(Spv.ExecutionMode).map(([, mode, ...literals]) =>
      [spirvName('ExecutionMode', mode), ...literals].join(' '),
    );
  }

  /** The names of the instructions in functions, without `Op`. */
  get code(): string[] {
    const start = this.instructions.findIndex(({ opcode }) => opcode === Spv.Function);
    return this.instructions.slice(start).map(({ opcode }) => spirvName('Op', opcode).slice(2));
  }

  /** Such as `Location 1` or `BuiltIn Position`: of one id, or else of all ids and members. */
  decorations(id?: number): string[] {
    const onIds = this.all(Spv.Decorate).filter(([target]) => id === undefined || target === id);
    const onMembers = id === undefined ? this.all(Spv.MemberDecorate).map((operands) => operands.slice(1)) : [];
    return [...onIds, ...onMembers].map(([, decoration, ...literals]) => {
      const rest = decoration === Decoration.BuiltIn ? [spirvName('BuiltIn', literals[0])] : literals;
      return [spirvName('Decoration', decoration), ...rest].join(' ');
    });
  }

  /** The decorations of each global variable, sorted and joined. */
  get variables(): string[] {
    return this.all(Spv.Variable)
      .map(([, id]) => this.decorations(id).sort().join(', '))
      .filter(Boolean);
  }
}
