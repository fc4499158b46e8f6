// Writes src/spirv/*.generated.ts from Khronos's JSON grammar.
//
//   npx tsx scripts/generate-spirv-tables.ts SPIRV-Headers/include/spirv/unified1
import { core, FOREIGN, type Instruction, type Operand, readGrammar, wrap, write } from './spirv-grammar.js';

/** An instruction or an enumerant. Only an instruction has a shape. */
interface Entry {
  name: string;
  value: number;
  shape?: [resultWords: number, requiredWords: number];
  aliases?: string[];
  capabilities?: string[];
  extensions?: string[];
  version?: string;
}

type Table = [enumName: string, kind: string, entries: Entry[]];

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
  RayFlags: 'RayFlags',
  RayQueryIntersection: 'RayQueryIntersection',
  CooperativeMatrixOperands: 'CooperativeMatrixOperands',
  CooperativeMatrixLayout: 'CooperativeMatrixLayout',
  CooperativeMatrixUse: 'CooperativeMatrixUse',
};

/** Code uses their values, but no message names them. */
const UNNAMED_KINDS = /^(AddressingModel|Memory|ImageOperands|Scope|Ray|Cooperative)/;

/** No code handles these. */
const VENDOR = /(AMD|AMDX|ARM|NV|NVX|QCOM|HUAWEI|VALVE|INTEL|ALTERA)$/;
/** Extensions have the values from here on. */
const FIRST_EXTENSION = 4096;

function shapeOf(operands: Operand[]): Entry['shape'] {
  const kinds = operands.map(({ kind }) => kind);
  const results = kinds.includes('IdResultType') ? 2 : kinds.includes('IdResult') ? 1 : 0;
  return [results, operands.filter(({ quantifier }) => !quantifier).length];
}

function fromInstruction({ opname, opcode, operands = [], ...rest }: Instruction): Entry {
  return { ...rest, name: opname.replace(/^Op/, ''), value: opcode, shape: shapeOf(operands) };
}

function enumerantsOf(kind: string): Entry[] {
  const enumerants = core.operand_kinds.find((candidate) => candidate.kind === kind)?.enumerants;
  if (!enumerants) throw new Error(`the grammar has no operand kind ${kind}`);
  return enumerants.map(({ enumerant, value, ...rest }) => ({ ...rest, name: enumerant, value: Number(value) }));
}

/** The grammar refers to a capability by any of its names. Those that are in no enum go by number. */
const capabilityKeys = new Map<string | undefined, string>(
  enumerantsOf('Capability').flatMap(({ name, aliases = [], value }) =>
    [name, ...aliases].map((key) => [key, VENDOR.test(name) ? `${value}` : `[Capability.${name}]`] as const),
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

/** Of the core, only these need their capabilities: to refuse an instruction, and to write a format. */
const CORE_WITH_CAPABILITIES = ['Op', 'ImageFormat'];

/** What every shader has goes without saying. */
function capabilityOf(kind: string, { value, capabilities = [] }: Entry): string | undefined {
  if (value < FIRST_EXTENSION && !CORE_WITH_CAPABILITIES.includes(kind)) return undefined;
  if (kind === 'Capability' || capabilities.includes('Shader') || capabilities.includes('Matrix')) return undefined;
  return capabilities.find((name) => !VENDOR.test(name) && !impliesKernel(name)) ?? capabilities[0];
}

/** Whether a message names only the entry's capability. Stages and types are most often refused, and keep their names. */
function isNameless(kind: string, entry: Entry): boolean {
  const { name, value } = entry;
  const capability = capabilityOf(kind, entry);
  const isRare = value >= FIRST_EXTENSION && kind !== 'ExecutionModel' && !name.startsWith('Type');
  return isRare && capability !== undefined && VENDOR.test(name);
}

function enumOf([enumName, kind, entries]: Table): string {
  const members = entries
    .filter((entry) => !VENDOR.test(entry.name) && !isNameless(kind, entry))
    .filter((entry) => isOfShaders(kind, entry) || (kind !== 'Op' && !FOREIGN.test(entry.name)))
    .map(({ name, value }) => `${name.replace(/^\d/, 'Dim$&')} = ${value},`);
  return `export const enum ${enumName} {\n${wrap(members, '  ')}\n}\n`;
}

/** Groups the entries that shaders use. One whose key is undefined is left out. */
function groupsOf([, kind, entries]: Table, keyOf: (entry: Entry) => string | undefined): [string, Entry[]][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = isOfShaders(kind, entry) ? keyOf(entry) : undefined;
    if (key !== undefined) groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  return [...groups];
}

/** The words of a list of entries, in the form that the generated file describes. */
function listOf(kind: string, entries: Entry[]): string[] {
  return entries.map((entry, i) => {
    const { name, value } = entry;
    if (isNameless(kind, entry)) return `${value}`;
    return value === (entries[i - 1]?.value ?? -1) + 1 ? name : `${name}=${value}`;
  });
}

function enumerantListOf([, kind, all]: Table): string {
  const entries = all.filter((entry) => isOfShaders(kind, entry));
  return wrap(`${kind}: \`${listOf(kind, entries).join(' ')}\`,`.split(' '), '    ').slice(2);
}

function capabilitiesOf(table: Table): string[] {
  const [, kind] = table;
  const lists = groupsOf(table, (entry) => capabilityKeys.get(capabilityOf(kind, entry))).flatMap(([name, entries]) =>
    `${name}: [${entries.map(({ value }) => value).join(', ')}],`.split(entries.length > 12 ? ' ' : '\n'),
  );
  return lists.length > 0 ? [`  ${kind}: {\n${wrap(lists, '    ')}\n  },`] : [];
}

function shapesOf(table: Table): string {
  const [, kind] = table;
  const groups = groupsOf(table, ({ shape }) => shape?.join(', '));
  groups.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const rows = groups.map(([shape, entries]) =>
    wrap(`[${shape}, \`${listOf(kind, entries).join(' ')}\`],`.split(' '), '      ').slice(2),
  );
  return `  ${kind}: [\n${rows.join('\n')}\n  ],`;
}

/** Of the extensions that provide a capability, Khronos's is preferred to a multi-vendor one, and a vendor's left out. */
function extensionRows(): string[] {
  const extensionOf = ({ name, extensions = [], version = 'None' }: Entry): string | undefined => {
    const extension =
      extensions.find((one) => one.includes('_KHR_')) ?? extensions.find((one) => one.includes('_EXT_'));
    if (!extension || VENDOR.test(name)) return undefined;
    return `'${extension}', ${version === 'None' ? 'Infinity' : version.slice('1.'.length)}`;
  };
  return groupsOf(['', 'Capability', enumerantsOf('Capability')], extensionOf).map(
    ([key, entries]) => `  [${key}, [${entries.map(({ value }) => value).join(', ')}]],`,
  );
}

write(
  'enums',
  `// biome-ignore-all lint/suspicious/noConstEnum: bundling leaves only the numbers\n\n${tables.map(enumOf).join('\n')}`,
);

const namedTables = tables.filter(([, kind]) => !UNNAMED_KINDS.test(kind));
write(
  'grammar',
  `import { SpvCapability as Capability } from './enums.generated.js';

// Names are listed as in a C enum: one without a value has the value after that of the entry before it. A bare number is
// an entry whose name is left out, since a message about it names only its capability.

/** The instructions that have one \`Shape\` (see grammar.ts). */
export type ShapeRow = [resultWords: number, requiredWords: number, instructions: string];

/** The operands of GLSL.std.450 are counted from after the number of the instruction. */
export const instructions = (): Record<'Op' | 'Std450', ShapeRow[]> => ({
${tables.slice(0, 2).map(shapesOf).join('\n')}
});

export const ENUMERANTS = {
${namedTables.slice(2).map(enumerantListOf).join('\n')}
};

/** For each kind, the values that each capability enables. A vendor's capability goes by number. */
export const enabledValues = (): Record<string, Record<number, number[]> | undefined> => ({
${namedTables.flatMap(capabilitiesOf).join('\n')}
});

/** Each row has an extension, the minor version whose core took it over, and the capabilities that it provides. */
export const extensions = (): [name: string, inCoreFrom: number, capabilities: number[]][] => [
${extensionRows().join('\n')}
];
`,
);
