/** Prints the JavaScript module for a shader that has variants, and its types. What variants share is printed once. */
import { getOrInsert } from '../ir/collections.js';
import { AXIS_KINDS, type Variant, type VariantValue } from '../node/variants/matrix.js';
import { fieldsOf, type ShaderModule } from './fields.js';
import { inputTypesOf, printContents, TYPES_HEADING } from './print-module.js';
import { printKey, printObject } from './print-object.js';

type Shaders = ReadonlyMap<Variant, ShaderModule>;

/** Gives each distinct text a name, and a declaration under it. */
class Declarations {
  private readonly names = new Map<string, string>();

  constructor(
    private readonly keyword: string,
    private readonly prefix: string,
  ) {}

  readonly nameOf = (text: string): string => getOrInsert(this.names, text, () => this.prefix + this.names.size);

  print(): string {
    return [...this.names].map(([text, name]) => `${this.keyword} ${name} = ${text};\n`).join('');
  }
}

/** Each macro and constant, with the value that it has if `select` is given none. */
function axesOf(shaders: Shaders): [name: string, unset: VariantValue][] {
  const [first] = shaders.keys();
  return (['defines', 'specialization'] as const).flatMap((kind) =>
    Object.keys(first[kind]).map((name): [string, VariantValue] => [name, AXIS_KINDS[kind].unset]),
  );
}

const valuesOf = ({ defines, specialization }: Variant): VariantValue[] => [
  ...Object.values(defines),
  ...Object.values(specialization),
];

const LOOKUP = `const byValues = new Map(table.map(([values, shader]) => [JSON.stringify(values), shader]));
export const variants = table.map(([values, shader]) => ({
  choice: Object.fromEntries(axes.map(([name], i) => [name, values[i]])),
  shader,
}));
export function select(choice = {}) {
  const given = new Map(Object.entries(choice));
  const shader = byValues.get(JSON.stringify(axes.map(([name, unset]) => given.get(name) ?? unset)));
  if (shader) return shader;
  throw new RangeError(\`the shader has no variant \${JSON.stringify(choice)}\`);
}
export default { variants, select };
`;

function printCode(shaders: Shaders): string {
  const parts = new Declarations('const', 'part');
  const names = new Map<ShaderModule, string>();
  const print = (shader: ShaderModule): string =>
    parts.nameOf(printContents(fieldsOf(shader, false), 'value', parts.nameOf));
  const rows = [...shaders].map(
    ([variant, shader]) =>
      `  [${JSON.stringify(valuesOf(variant))}, ${getOrInsert(names, shader, () => print(shader))}],\n`,
  );
  return `${parts.print()}const axes = ${JSON.stringify(axesOf(shaders))};\nconst table = [\n${rows.join('')}];\n${LOOKUP}`;
}

const unionOf = (types: Iterable<string>): string => [...new Set(types)].join(' | ');

function choiceType(shaders: Shaders): string {
  const rows = [...shaders.keys()].map(valuesOf);
  return printObject(
    axesOf(shaders).map(([name, unset], axis) => {
      const values = rows.map((row) => row[axis]);
      return [printKey(name) + (values.includes(unset) ? '?' : ''), unionOf(values.map((one) => JSON.stringify(one)))];
    }),
  );
}

/** Each type is the union of the variants' types, so what all of them have can be used without a test. */
function printTypes(shaders: Shaders): string {
  const parts = new Declarations('type', 'Part');
  const exported = new Map<string, string[]>();
  const add = (name: string, type: string): unknown => getOrInsert(exported, name, () => []).push(parts.nameOf(type));
  for (const shader of new Set(shaders.values())) {
    const inputs = inputTypesOf(shader);
    const members = fieldsOf(shader, false).map(([name, contents]): [string, string] => [
      name,
      printContents(contents, 'type', parts.nameOf),
    ]);
    const values = inputs.get('Values');
    add('Shader', printObject(values ? [...members, ['values?', parts.nameOf(values)]] : members));
    for (const [name, type] of inputs) add(name, type);
  }
  const choice = choiceType(shaders);
  const needsChoice = axesOf(shaders).some(([, unset], axis) =>
    [...shaders.keys()].every((variant) => valuesOf(variant)[axis] !== unset),
  );
  return [
    TYPES_HEADING,
    parts.print(),
    ...[...exported].map(([name, types]) => `export type ${name} = ${unionOf(types)};\n`),
    `export type Choice = ${choice};\n`,
    'export const variants: { choice: Required<Choice>; shader: Shader }[];\n',
    `export function select(choice${needsChoice ? '' : '?'}: Choice): Shader;\n`,
    'declare const all: { variants: typeof variants; select: typeof select };\n',
    'export default all;\n',
  ].join('');
}

export function printVariants(shaders: Shaders): { code: string; types: string } {
  return { code: printCode(shaders), types: printTypes(shaders) };
}
