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

export interface GrammarEntry {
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

const tables = new Map<Kind, Map<number, GrammarEntry>>();

function parseRow(text: string, start: number): GrammarEntry {
  const row = /\S+/y;
  row.lastIndex = start;
  const [, name, shape, minor, capabilities, extensions] = (row.exec(text) as string[])[0].split(':');
  return {
    name,
    minor: minor === '-' ? Infinity : Number(minor ?? 0),
    capabilities: capabilities ? capabilities.split(',').map(Number) : [],
    extensions: extensions ? extensions.split(',').map((suffix) => `SPV_${suffix}`) : [],
    results: shape ? Number(shape[0]) : 0,
    required: shape ? Number.parseInt(shape[1], 36) : 0,
  };
}

/** A shader uses a few dozen of the grammar's thousands of rows, so each is found when it is first asked for. */
export function grammarOf(kind: Kind, value: number): GrammarEntry | undefined {
  const known = tables.get(kind)?.get(value);
  if (known) return known;
  const start = GRAMMAR[kind].indexOf(`#${value}:`);
  if (start < 0) return undefined;
  const entry = parseRow(GRAMMAR[kind], start);
  tables.set(kind, (tables.get(kind) ?? new Map()).set(value, entry));
  return entry;
}

/** Every value of a kind, by its name. */
export function valuesOf(kind: Kind): Map<string, number> {
  return new Map(Array.from(GRAMMAR[kind].matchAll(/#(\d+):(\w+)/g), ([, value, name]) => [name, Number(value)]));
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

/** The capabilities, with all those that they imply. */
export function withImplied(capabilities: Iterable<SpvCapability>): Set<SpvCapability> {
  const all = new Set(capabilities);
  for (const capability of all) {
    for (const implied of grammarOf('Capability', capability)?.capabilities ?? []) all.add(implied);
  }
  return all;
}
