/** The names and the operands of all instructions and enumerants, which only the disassembler needs. */
import { getOrInsert } from '../../ir/collections.js';
import { SYNTAX } from './syntax.generated.js';

export interface Entry {
  readonly name: string;
  /**
   * The kinds of the operands that follow. Those at the end may be absent, and one that ends in `*` repeats. A kind is
   * the name of an enumeration, or one of these:
   *
   *   type, result, id   an id
   *   word, string       a literal
   *   number             a literal of the instruction's type
   *   extended, opcode   the instruction that an `OpExtInst` or an `OpSpecConstantOp` runs
   *   case               a literal of the selector's type, and a label
   *   member             an id and a word
   */
  readonly operands: readonly string[];
}

const tables = new Map<string, Map<number, Entry>>();

function readTable(list = ''): Map<number, Entry> {
  const entries = [...list.matchAll(/(\w+)=(\d+)(?:\((.*?)\))?/g)];
  return new Map(entries.map(([, name, value, kinds]) => [Number(value), { name, operands: kinds?.split(',') ?? [] }]));
}

/** Looks a value up in `table`, which is `Op`, an enumeration, or the name of an extended instruction set. */
export function entryOf(table: string, value: number): Entry | undefined {
  if (!Object.hasOwn(SYNTAX, table)) return undefined;
  return getOrInsert(tables, table, () => readTable(SYNTAX[table])).get(value);
}
