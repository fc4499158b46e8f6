// Writes src/spirv/*.generated.ts from Khronos's JSON grammar.
//
//   npx tsx scripts/generate-spirv-tables.ts SPIRV-Headers/include/spirv/unified1
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2];
if (!folder) {
  console.error('usage: generate-spirv-tables.ts FOLDER, where FOLDER holds spirv.core.grammar.json');
  process.exit(2);
}

interface Operand {
  kind: string;
  quantifier?: string;
}

interface Instruction {
  opname: string;
  opcode: number;
  operands?: Operand[];
  capabilities?: string[];
}

interface Enumerant {
  enumerant: string;
  value: number | string;
  aliases?: string[];
  capabilities?: string[];
}

interface Grammar {
  copyright: string[];
  major_version: number;
  minor_version: number;
  revision: number;
  instructions: Instruction[];
  operand_kinds: { kind: string; enumerants: Enumerant[] }[];
}

/** An instruction or an enumerant. Only an instruction has a shape. */
interface Entry {
  name: string;
  value: number;
  shape?: string;
  aliases?: string[];
  capabilities?: string[];
}

type Table = [enumName: string, kind: string, entries: Entry[]];

const readGrammar = (name: string): Grammar => JSON.parse(readFileSync(join(folder, `${name}.grammar.json`), 'utf8'));
const core = readGrammar('spirv.core');

/** The operand kinds that shaders use, by the name of their enum. */
const KINDS = {
  SpvCapability: 'Capability',
  ExecutionModel: 'ExecutionModel',
  ExecutionMode: 'ExecutionMode',
  AddressingModel: 'AddressingModel',
  MemoryModel: 'MemoryModel',
  StorageClass: 'StorageClass',
  Decoration: 'Decoration',
  SpvBuiltIn: 'BuiltIn',
  Dim: 'Dim',
  ImageFormat: 'ImageFormat',
  ImageOperandBit: 'ImageOperands',
  Scope: 'Scope',
  MemorySemantics: 'MemorySemantics',
  MemoryAccess: 'MemoryAccess',
  GroupOperation: 'GroupOperation',
};

/** Code uses their values, but no message names them. */
const UNNAMED_KINDS = ['AddressingModel', 'MemoryModel', 'ImageOperands', 'Scope', 'MemorySemantics', 'MemoryAccess'];

/** These never occur in a shader. */
const FOREIGN = /(INTEL|ALTERA)$/;
/** No code handles these. */
const VENDOR = /(AMD|AMDX|ARM|NV|NVX|QCOM|HUAWEI|VALVE|INTEL|ALTERA)$/;
/** Capabilities that bring dozens of names, of which a message needs none but the capability's own. */
const BULKY = /Ray|Reorder|Cooperative|Untyped/;
/** Extensions have the values from here on. */
const FIRST_EXTENSION = 4096;

/** One character: see `shapeOf` in src/spirv/grammar.ts. */
function shapeOf(operands: Operand[]): string {
  const kinds = operands.map(({ kind }) => kind);
  const results = kinds.includes('IdResultType') ? 2 : kinds.includes('IdResult') ? 1 : 0;
  const required = operands.filter(({ quantifier }) => !quantifier).length;
  return String.fromCharCode(64 + 4 * required + results);
}

function fromInstruction({ opname, opcode, operands = [], ...rest }: Instruction): Entry {
  return { ...rest, name: opname.replace(/^Op/, ''), value: opcode, shape: shapeOf(operands) };
}

function enumerantsOf(kind: string): Entry[] {
  const enumerants = core.operand_kinds.find((candidate) => candidate.kind === kind)?.enumerants;
  if (!enumerants) throw new Error(`the grammar has no operand kind ${kind}`);
  return enumerants.map(({ enumerant, value, ...rest }) => ({ ...rest, name: enumerant, value: Number(value) }));
}

const capabilityNumbers = new Map<string | undefined, number>(
  enumerantsOf('Capability').flatMap(({ name, aliases = [], value }) =>
    [name, ...aliases].map((key) => [key, value] as const),
  ),
);

const tables: Table[] = [
  ['Spv', 'Op', core.instructions.map(fromInstruction)],
  ['Std450', 'Std450', readGrammar('extinst.glsl.std.450').instructions.map(fromInstruction)],
  ...Object.entries(KINDS).map(([name, kind]): Table => [name, kind, enumerantsOf(kind)]),
];

function impliesKernel(capability: string): boolean {
  const { capabilities = [] } = enumerantsOf('Capability').find(({ name }) => name === capability) ?? {};
  return capability === 'Kernel' || capabilities.some(impliesKernel);
}

function isOfShaders(kind: string, { name, capabilities = [] }: Entry): boolean {
  const isOfKernels = capabilities.length > 0 && capabilities.every(impliesKernel);
  return !FOREIGN.test(name) && !(isOfKernels && kind !== 'Capability' && kind !== 'ExecutionModel');
}

/** Fills lines of up to 120 columns. */
function wrap(items: string[], indent: string): string {
  const lines: string[] = [];
  for (const item of items) {
    if (lines.length > 0 && lines[lines.length - 1].length + item.length < 120) lines[lines.length - 1] += ` ${item}`;
    else lines.push(indent + item);
  }
  return lines.join('\n');
}

function enumOf([enumName, , entries]: Table): string {
  const members = entries
    .filter(({ name }) => !VENDOR.test(name))
    .map(({ name, value }) => `${name.replace(/^\d/, 'Dim$&')} = ${value},`);
  return `export const enum ${enumName} {\n${wrap(members, '  ')}\n}\n`;
}

/** Of the core, only these need their capabilities: to refuse an instruction, and to write a format. */
const CORE_WITH_CAPABILITIES = ['Op', 'ImageFormat'];

/** What every shader has goes without saying. */
function capabilityOf(kind: string, { value, capabilities = [] }: Entry): string | undefined {
  if (value < FIRST_EXTENSION && !CORE_WITH_CAPABILITIES.includes(kind)) return undefined;
  if (kind === 'Capability' || capabilities.includes('Shader') || capabilities.includes('Matrix')) return undefined;
  return capabilities.find((name) => !VENDOR.test(name) && !impliesKernel(name)) ?? capabilities[0];
}

function rowOf(kind: string, entry: Entry, previous: Entry | undefined): string {
  const { name, value, shape } = entry;
  const capability = capabilityOf(kind, entry);
  const isExtension = value >= FIRST_EXTENSION;
  // Stages and types are where a module is most often refused, so those keep their names.
  const isRare = isExtension && kind !== 'ExecutionModel' && !name.startsWith('Type');
  const isNameless = isRare && capability && (VENDOR.test(name) || BULKY.test(capability));
  const step = value - (previous?.value ?? -1);
  const fields = [isNameless ? '' : name, capabilityNumbers.get(capability), isExtension ? shape : ''];
  return (step === 1 ? '' : `${step}+`) + fields.join(':').replace(/:+$/, '');
}

function rowsOf([, kind, all]: Table): string {
  const entries = all.filter((entry) => isOfShaders(kind, entry));
  const rows = entries.map((entry, i) => rowOf(kind, entry, entries[i - 1]));
  return `  ${kind}: \`\n${wrap(rows, '').replace(/[\\`]/g, '\\$&')}\`,`;
}

function shapesOf([, kind, all]: Table): string {
  const entries = all.filter((entry) => entry.value < FIRST_EXTENSION && isOfShaders(kind, entry));
  const shapes = new Array<string | undefined>(entries[entries.length - 1].value + 1).fill(' ');
  for (const { value, shape } of entries) shapes[value] = shape;
  return JSON.stringify(shapes.join(''));
}

function write(name: string, body: string): void {
  const header = `// Generated by scripts/generate-spirv-tables.ts from the grammar of SPIR-V ${core.major_version}.${core.minor_version}, revision ${core.revision}. Do not edit.
// The grammar is ${core.copyright[0].replace('Copyright:', 'copyright')}, under the MIT licence.
// biome-ignore-all format: packed to stay small
`;
  writeFileSync(new URL(`../src/spirv/${name}.generated.ts`, import.meta.url), header + body);
}

write(
  'enums',
  `// biome-ignore-all lint/suspicious/noConstEnum: bundling leaves only the numbers\n\n${tables.map(enumOf).join('\n')}`,
);
write(
  'grammar',
  `
/** A character for each opcode of the core, and for each instruction of GLSL.std.450. A space stands for none. */
export const CORE_SHAPES = ${shapesOf(tables[0])};
export const STD450_SHAPES = ${shapesOf(tables[1])};

/** Rows of \`name:capability:shape\`. Values count up from 0, and \`5+\` is a step of 5. */
export const GRAMMAR = {
${tables
  .filter(([, kind]) => !UNNAMED_KINDS.includes(kind))
  .map(rowsOf)
  .join('\n')}
};
`,
);
