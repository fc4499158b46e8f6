/** Prints the JavaScript module for an imported shader, and its types. All text from the shader is escaped as JSON. */
import type { CompiledStage } from '../driver/compile.js';
import { numericTypeNamed } from '../interface/type-names.js';
import { isInt64 } from '../ir/values.js';
import type { BlockMember } from '../reflect/reflection.js';
import { tablesOf } from './tables.js';

export interface ShaderModule extends CompiledStage<string | Uint32Array> {
  /** The vertex shader that this one was linked with. */
  vertex?: ShaderModule;
}

/** The first line of a generated `.d.ts` file. A file without it was written by hand, and is never replaced. */
export const TYPES_HEADING = '// Written by tepui/plugin from the shader beside it. Edits will be lost.\n';

/** An export's name, and its value or its type. */
type Field = [name: string, text: string];

function printObject(fields: Field[]): string {
  return `{${fields.map(([name, text]) => `\n${name}: ${text},`.replaceAll('\n', '\n  ')).join('')}\n}`;
}

/** Prints a property key. `__proto__` needs a computed key, since it would otherwise set the prototype. */
function printKey(name: string): string {
  return name === '__proto__' ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}

/**
 * Prints the interface tables, for both the module and its types: JSON is also a valid TypeScript type, and WebGPU's
 * types accept its literals.
 */
function tableFields({ reflection }: ShaderModule): Field[] {
  return Object.entries(tablesOf(reflection)).map(([name, table]: [string, Map<string, object>]) => [
    name,
    printObject([...table].map(([key, entry]) => [printKey(key), JSON.stringify(entry)])),
  ]);
}

function valueFields(shader: ShaderModule): Field[] {
  const { code, reflection, map, vertex } = shader;
  const fields: Field[] = [
    ['code', typeof code === 'string' ? JSON.stringify(code) : `/* @__PURE__ */ new Uint32Array([${code}])`],
    ['reflection', JSON.stringify(reflection)],
    ...tableFields(shader),
  ];
  if (map) fields.push(['map', JSON.stringify(map)]);
  if (vertex) fields.push(['vertex', printObject(valueFields(vertex))]);
  return fields;
}

function typeFields(shader: ShaderModule): Field[] {
  const fields: Field[] = [
    ['code', typeof shader.code === 'string' ? 'string' : 'Uint32Array'],
    ['reflection', "import('tepui').Reflection"],
    ...tableFields(shader),
  ];
  if (shader.map) fields.push(['map', "NonNullable<import('tepui').CompileResult['map']>"]);
  if (shader.vertex) fields.push(['vertex', printObject(typeFields(shader.vertex))]);
  return fields;
}

/** Prints the module. Each field is a separate export, so that a bundler can drop those that nothing imports. */
export function printJavaScript(shader: ShaderModule): string {
  const fields = valueFields(shader);
  const lines = fields.map(([name, value]) => `export const ${name} = ${value};\n`);
  return `${lines.join('')}export default { ${fields.map(([name]) => name).join(', ')} };\n`;
}

const TYPED_ARRAYS = { float: 'Float32Array', int: 'Int32Array', uint: 'Uint32Array' };

/** Prints the type of a uniform's value. A vector is a tuple, but a matrix is any list, as in maths libraries. */
function valueType({ type, array = [], members }: BlockMember): string {
  const listOf = (element: string, flat = ''): string => array.reduce((inner) => `ArrayLike<${inner}>${flat}`, element);
  const numeric = numericTypeNamed(type);
  if (members || !numeric) {
    const fields = (members ?? []).map((member) => `${printKey(member.name)}: ${valueType(member)}`);
    return listOf(`{ ${fields.join('; ')} }`);
  }
  const { scalar, kind, length } = numeric;
  const component = scalar.class === 'bool' ? 'boolean' : isInt64(scalar) ? 'bigint' : 'number';
  if (kind === 'scalar') return listOf(component);
  const typedArray = scalar.class !== 'bool' && scalar.bits === 32 ? ` | ${TYPED_ARRAYS[scalar.class]}` : '';
  const element = kind === 'matrix' ? 'ArrayLike<number>' : `readonly [${Array(length).fill(component).join(', ')}]`;
  return listOf(kind === 'matrix' ? element : element + typedArray, ` | ArrayLike<${component}>`);
}

export function printTypes(shader: ShaderModule): string {
  const fields = typeFields(shader);
  const stages = shader.vertex ? [shader.vertex, shader] : [shader];
  const uniforms = new Map(stages.flatMap(({ reflection }) => [...tablesOf(reflection).uniforms]));
  const values = [...uniforms].map(([key, uniform]): Field => [printKey(key), valueType(uniform)]);
  return [
    TYPES_HEADING,
    ...fields.map(([name, type]) => `export const ${name}: ${type};\n`),
    `export type Uniforms = ${printObject(values)};\n`,
    `declare const shader: ${printObject(fields.map(([name]) => [name, `typeof ${name}`]))};\n`,
    'export default shader;\n',
  ].join('');
}
