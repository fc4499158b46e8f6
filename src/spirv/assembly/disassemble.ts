/** SPIR-V as the text that `spirv-as` reads. Its table is large, so only the command line and the playground load it. */
import { Spv } from '../enums.generated.js';
import { decode } from './decode.js';
import { nameIds } from './names.js';

/** The column of the opcodes, which is that of `spirv-dis`. */
const OPCODE_COLUMN = 15;

/**
 * Disassembles a valid module, whose words are in the host's byte order.
 *
 * @throws {RangeError} if an instruction does not fit the grammar.
 */
export function disassemble(words: Uint32Array): string {
  const [, version, generator, bound, schema] = words;
  const lines = [
    '; SPIR-V',
    `; Version: ${version >>> 16}.${(version >>> 8) & 0xff}`,
    `; Generator: ${generator >>> 16}; ${generator & 0xffff}`,
    `; Bound: ${bound}`,
    `; Schema: ${schema}`,
  ];
  const instructions = decode(words);
  const spell = nameIds(instructions);
  for (const { opcode, name, result, operands } of instructions) {
    if (opcode === Spv.Function) lines.push('');
    const definition = (result ? `${spell(result)} = ` : '').padStart(OPCODE_COLUMN);
    lines.push(definition + [`Op${name}`, ...operands.map(spell)].join(' '));
  }
  return `${lines.join('\n')}\n`;
}
