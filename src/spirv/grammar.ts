/** What Khronos's grammar says of each opcode and enumerant: its name, its capability and its shape. */
import { Spv, type SpvCapability, type Std450 } from './enums.generated.js';
import { CORE_SHAPES, GRAMMAR, STD450_SHAPES } from './grammar.generated.js';

export const MAGIC = 0x07230203;
/** Magic number, version, generator, id bound and schema. */
export const HEADER_WORDS = 5;
/** One of the specification's universal limits: no consumer need take more. */
export const MAX_ID_BOUND = 4_194_303;

/** `Op`, `Std450`, or an operand kind as the specification calls it. */
export type Kind = keyof typeof GRAMMAR;

/** The rows of each kind, by value. Only messages and extensions need them, so most compiles index none. */
const tables = new Map<Kind, Map<number, string>>();

export function rowsOf(kind: Kind): ReadonlyMap<number, string> {
  let rows = tables.get(kind);
  if (rows) return rows;
  rows = new Map();
  let value = -1;
  for (const row of GRAMMAR[kind].trim().split(/\s/)) {
    const plus = row.indexOf('+');
    value += plus < 0 ? 1 : Number(row.slice(0, plus));
    rows.set(value, row.slice(plus + 1));
  }
  tables.set(kind, rows);
  return rows;
}

function fieldOf(kind: Kind, value: number, field: number): string | undefined {
  return rowsOf(kind).get(value)?.split(':')[field];
}

/** As a disassembler shows it, such as `OpIAdd` or `Float64`. Unknown values, and most vendors', go by number. */
export function spirvName(kind: Kind, value: number): string {
  const name = fieldOf(kind, value, 0);
  if (kind === 'Op') return name ? `Op${name}` : `opcode ${value}`;
  return name || `number ${value}`;
}

/** One that enables an instruction, a format or what an extension brings, unless every shader may use that. */
export function capabilityOf(kind: Kind, value: number): SpvCapability | undefined {
  return Number(fieldOf(kind, value, 1)) || undefined;
}

/** What an instruction's operands are like, packed in a number. It is negative for an unknown instruction. */
type Shape = number;

const FIRST_SHAPE = 64;

export function shapeOf(opcode: Spv): Shape {
  const code = opcode < CORE_SHAPES.length ? CORE_SHAPES.charCodeAt(opcode) : fieldOf('Op', opcode, 2)?.charCodeAt(0);
  return (code ?? 0) - FIRST_SHAPE;
}

export function std450Shape(instruction: Std450): Shape {
  return (STD450_SHAPES.charCodeAt(instruction) || 0) - FIRST_SHAPE;
}

/** 1 if the operands start with a result id, 2 if with a type and a result id. */
export function resultWords(shape: Shape): number {
  return shape & 3;
}

/** How many operands there are at least, those included. */
export function requiredWords(shape: Shape): number {
  return shape >> 2;
}

export function endsBlock(opcode: Spv): boolean {
  return (opcode >= Spv.Branch && opcode <= Spv.Unreachable) || opcode === Spv.TerminateInvocation;
}
