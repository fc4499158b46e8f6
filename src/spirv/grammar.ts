/** What Khronos's grammar says of each opcode and enumerant: its name, its capability and its shape. */
import { getOrInsert } from '../ir/collections.js';
import { Spv, type SpvCapability, type Std450 } from './enums.generated.js';
import { ENUMERANTS, enabledValues, extensions, instructions } from './grammar.generated.js';

export const MAGIC = 0x07230203;
/** Magic number, version, generator, id bound and schema. */
export const HEADER_WORDS = 5;
/** One of the specification's universal limits: no consumer need take more. */
export const MAX_ID_BOUND = 4_194_303;

/** Extensions have the values from here on. */
const FIRST_EXTENSION = 4096;

/** `Op`, `Std450`, or an operand kind as the specification calls it. */
export type Kind = 'Op' | 'Std450' | keyof typeof ENUMERANTS;

/** Reads a list of the generated tables. An entry whose name is left out has an empty one. */
function forEachEntry(list: string, visit: (value: number, name: string) => void): void {
  const entry = /(\d+\b)|(\w+)(?:=(\d+))?/g;
  let value = -1;
  for (let match = entry.exec(list); match; match = entry.exec(list)) {
    value = Number(match[1] ?? match[3] ?? value + 1);
    visit(value, match[2] ?? '');
  }
}

/** Only messages and extensions need names, so each kind's are indexed on first use. */
const names = new Map<Kind, Map<number, string>>();

export function namesOf(kind: Kind): ReadonlyMap<number, string> {
  const known = names.get(kind);
  if (known) return known;
  const byValue = new Map<number, string>();
  const lists = kind === 'Op' || kind === 'Std450' ? instructions()[kind].map((row) => row[2]) : [ENUMERANTS[kind]];
  for (const list of lists) forEachEntry(list, (value, name) => byValue.set(value, name));
  names.set(kind, byValue);
  return byValue;
}

/** As a disassembler shows it, such as `OpIAdd` or `Float64`. Unknown values, and most vendors', go by number. */
export function spirvName(kind: Kind, value: number): string {
  const name = namesOf(kind).get(value);
  if (kind === 'Op') return name ? `Op${name}` : `opcode ${value}`;
  return name || `number ${value}`;
}

let enabled: ReturnType<typeof enabledValues> | undefined;
const capabilities = new Map<Kind, Map<number, SpvCapability>>();

/** Returns a capability that enables an opcode or enumerant, or undefined if every shader may use it. */
export function capabilityOf(kind: Kind, value: number): SpvCapability | undefined {
  enabled ??= enabledValues();
  const byCapability = enabled[kind] ?? {};
  return getOrInsert(capabilities, kind, () => {
    // The first capability that lists a value comes last, and so wins.
    const lists = Object.entries(byCapability).reverse();
    return new Map(lists.flatMap(([capability, values]) => values.map((one) => [one, Number(capability)] as const)));
  }).get(value);
}

let provided: ReturnType<typeof extensions> | undefined;

/** Returns the extension that provides a capability in SPIR-V 1.`minor`, or undefined if the core has it. */
export function extensionFor(capability: SpvCapability, minor: number): string | undefined {
  if (capability < FIRST_EXTENSION) return undefined;
  provided ??= extensions();
  return provided.find(([, inCoreFrom, capabilities]) => minor < inCoreFrom && capabilities.includes(capability))?.[0];
}

/** The operand counts of an instruction. */
interface Shape {
  /** 1 if the operands start with a result id, 2 if with a type and a result id, and else 0. */
  readonly resultWords: number;
  /** The least number of operands, the results included. */
  readonly requiredWords: number;
}

/** Every opcode of the grammar is below this. An array that is made at its full length stays dense. */
const OPCODE_BOUND = 8192;

function indexShapes(kind: 'Op' | 'Std450'): (Shape | undefined)[] {
  const shapes = new Array<Shape | undefined>(OPCODE_BOUND);
  for (const [resultWords, requiredWords, list] of instructions()[kind]) {
    const shape = { resultWords, requiredWords };
    forEachEntry(list, (opcode) => {
      shapes[opcode] = shape;
    });
  }
  return shapes;
}

let opShapes: (Shape | undefined)[] | undefined;
let std450Shapes: typeof opShapes;

/** Returns an opcode's shape, or undefined if the opcode is unknown or not allowed in shaders. */
export function shapeOf(opcode: Spv): Shape | undefined {
  opShapes ??= indexShapes('Op');
  return opShapes[opcode];
}

export function std450Shape(instruction: Std450): Shape | undefined {
  std450Shapes ??= indexShapes('Std450');
  return std450Shapes[instruction];
}

export function resultWords(opcode: Spv): number {
  return shapeOf(opcode)?.resultWords ?? 0;
}

const OTHER_TERMINATORS = [
  Spv.TerminateInvocation,
  Spv.IgnoreIntersectionKHR,
  Spv.TerminateRayKHR,
  Spv.EmitMeshTasksEXT,
];

export function endsBlock(opcode: Spv): boolean {
  if (opcode <= Spv.Unreachable) return opcode >= Spv.Branch;
  return opcode >= Spv.TerminateInvocation && OTHER_TERMINATORS.includes(opcode);
}
