// Writes the disassembler's table, src/spirv/assembly/syntax.generated.ts, from Khronos's JSON grammar.
//
//   npx tsx scripts/generate-spirv-syntax.ts SPIRV-Headers/include/spirv/unified1
import { core, FOREIGN, type Operand, readGrammar, wrap, write } from './spirv-grammar.js';

/** The grammar's kinds that are no enumerations, as `syntax.ts` calls them. Every other kind of id is an `id`. */
const PLAIN_KINDS: Record<string, string> = {
  IdResultType: 'type',
  IdResult: 'result',
  LiteralInteger: 'word',
  LiteralFloat: 'word',
  LiteralString: 'string',
  LiteralContextDependentNumber: 'number',
  LiteralExtInstInteger: 'extended',
  LiteralSpecConstantOpInteger: 'opcode',
  PairLiteralIntegerIdRef: 'case',
  PairIdRefLiteralInteger: 'member',
  PairIdRefIdRef: 'id',
};

function entry(name: string, value: number | string, operands: Operand[] = []): string {
  const kinds = operands.map(
    ({ kind, quantifier }) => (PLAIN_KINDS[kind] ?? kind.replace(/^Id.*/, 'id')) + (quantifier === '*' ? '*' : ''),
  );
  return `${name}=${Number(value)}${kinds.length > 0 ? `(${kinds})` : ''}`;
}

function list(key: string, entries: string[]): string {
  return wrap(`${key}: \`${entries.join(' ')}\`,`.split(' '), '    ').slice(2);
}

function extendedSet(name: string, file: string): string {
  return list(
    `'${name}'`,
    readGrammar(`extinst.${file}`).instructions.map(({ opname, opcode }) => entry(opname, opcode)),
  );
}

const instructions = core.instructions.filter(({ opname }) => !FOREIGN.test(opname));
const enumerations = core.operand_kinds
  .map((kind) => ({ ...kind, enumerants: kind.enumerants?.filter(({ enumerant }) => !FOREIGN.test(enumerant)) ?? [] }))
  .filter(({ enumerants }) => enumerants.length > 0);

const lists = [
  list(
    'Op',
    instructions.map(({ opname, opcode, operands }) => entry(opname.replace(/^Op/, ''), opcode, operands)),
  ),
  extendedSet('GLSL.std.450', 'glsl.std.450'),
  extendedSet('NonSemantic.DebugPrintf', 'nonsemantic.debugprintf'),
  ...enumerations.map(({ kind, enumerants }) =>
    list(
      kind,
      enumerants.map(({ enumerant, value, parameters }) => entry(enumerant, value, parameters)),
    ),
  ),
];
const masks = enumerations.filter(({ category }) => category === 'BitEnum').map(({ kind }) => `'${kind}',`);

write(
  'assembly/syntax',
  `
/** The instructions, the extended sets and the enumerations, each as a list of \`name=value(operands)\`. */
export const SYNTAX: Readonly<Record<string, string | undefined>> = {
${lists.join('\n')}
};

/** The enumerations whose values are bits that combine. */
export const MASKS: readonly string[] = [
${wrap(masks, '  ')}
];
`,
);
