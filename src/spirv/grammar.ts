/** What Khronos's grammar says of each opcode and enumerant: its name, and what a module needs in order to use it. */
import { Spv, type SpvCapability } from './enums.generated.js';
import { GRAMMAR } from './grammar.generated.js';

export const MAGIC = 0x07230203;
/** Magic number, version, generator, id bound and schema. */
export const HEADER_WORDS = 5;
/** One of the specification's universal limits: no consumer need take more. */
export const MAX_ID_BOUND = 4_194_303;

/** `Op`, `Std450`, or an operand kind as the specification calls it. */
export type Kind = keyof typeof GRAMMAR;

interface GrammarEntry {
  readonly name: string;
  /** It is in the core from SPIR-V 1.`minor` on. Infinity if only an extension brings it. */
  readonly minor: number;
  /** Any one of these enables it. Of a capability: those that declaring it declares too. */
  readonly capabilities: readonly SpvCapability[];
  /** Any one of these brings it to an earlier version. */
  readonly extensions: readonly string[];
  /** Of an opcode: 1 if its operands start with a result id, 2 if with a type and a result id. */
  readonly results: number;
  /** Of an opcode: how many operands it has at least, those included. */
  readonly required: number;
}

/** By value. A row stays text until it is asked for. */
type Table = Map<number, GrammarEntry | string>;

const tables = new Map<Kind, Table>();

function tableOf(kind: Kind): Table {
  let table = tables.get(kind);
  if (table) return table;
  table = new Map();
  let value = -1;
  for (const row of GRAMMAR[kind].trim().split(/\s/)) {
    const plus = row.indexOf('+');
    value += plus < 0 ? 1 : Number(row.slice(0, plus));
    table.set(value, row.slice(plus + 1));
  }
  tables.set(kind, table);
  return table;
}

function parseRow(row: string): GrammarEntry {
  const [name, shape, minor, capabilities, extensions] = row.split(':');
  return {
    name,
    minor: minor === '-' ? Infinity : Number(minor ?? 0),
    capabilities: capabilities ? capabilities.split(',').map(Number) : [],
    extensions: extensions ? extensions.split(',').map((suffix) => `SPV_${suffix}`) : [],
    results: shape ? Number(shape[0]) : 0,
    required: shape ? Number.parseInt(shape[1], 36) : 0,
  };
}

export function grammarOf(kind: Kind, value: number): GrammarEntry | undefined {
  const table = tableOf(kind);
  const row = table.get(value);
  if (typeof row !== 'string') return row;
  const entry = parseRow(row);
  table.set(value, entry);
  return entry;
}

/** Every value of a kind, by its name. */
export function valuesOf(kind: Kind): Map<string, number> {
  return new Map(
    [...tableOf(kind)].map(([value, row]) => [typeof row === 'string' ? row.split(':')[0] : row.name, value]),
  );
}

export function endsBlock(opcode: Spv): boolean {
  return (opcode >= Spv.Branch && opcode <= Spv.Unreachable) || opcode === Spv.TerminateInvocation;
}

/** As a disassembler shows it, such as `OpIAdd` or `Float64`. An unknown value goes by its number. */
export function spirvName(kind: Kind, value: number): string {
  const name = grammarOf(kind, value)?.name;
  if (kind === 'Op') return name ? `Op${name}` : `opcode ${value}`;
  return name ?? `number ${value}`;
}
