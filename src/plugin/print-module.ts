/** Prints the JavaScript module for an imported shader, and its types. All text from the shader is escaped as JSON. */
import { numericTypeNamed } from '../interface/type-names.js';
import { isInt64 } from '../ir/values.js';
import type { BlockMember } from '../reflect/reflection.js';
import { type Field, fieldsOf, type Printed, reflectionsOf, type ShaderModule } from './fields.js';
import { overridesOf, tablesOf } from './tables.js';

/** The first line of a generated `.d.ts` file. A file without it was written by hand, and is never replaced. */
export const TYPES_HEADING = '// Written by tepui/plugin from the shader beside it. Edits will be lost.\n';

function printObject(properties: [key: string, text: string][]): string {
  return `{${properties.map(([key, text]) => `\n${key}: ${text},`.replaceAll('\n', '\n  ')).join('')}\n}`;
}

/** Prints a property key. `__proto__` needs a computed key, since it would otherwise set the prototype. */
function printKey(name: string): string {
  return name === '__proto__' ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}

function printContents(contents: Field[1], side: keyof Printed): string {
  if (!Array.isArray(contents)) return contents[side];
  return printObject(contents.map(([name, inner]) => [printKey(name), printContents(inner, side)]));
}

/** Prints the module. Each field is a separate export, so that a bundler can drop those that nothing imports. */
export function printJavaScript(shader: ShaderModule): string {
  const fields = fieldsOf(shader);
  const lines = fields.map(([name, contents]) => `export const ${name} = ${printContents(contents, 'value')};\n`);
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

/** Prints the type of a pipeline's `constants`. WebGPU takes a number for each override, even for a `bool`. */
function constantsType(shader: ShaderModule): string {
  const overrides = new Map(reflectionsOf(shader).flatMap((reflection) => [...overridesOf(reflection)]));
  const open = [...overrides.values()].filter(({ overridable }) => overridable);
  return printObject(open.map(({ key, name, required }) => [printKey(key ?? name) + (required ? '' : '?'), 'number']));
}

export function printTypes(shader: ShaderModule): string {
  const fields = fieldsOf(shader);
  const uniforms = new Map(reflectionsOf(shader).flatMap((reflection) => [...tablesOf(reflection).uniforms]));
  return [
    TYPES_HEADING,
    ...fields.map(([name, contents]) => `export const ${name}: ${printContents(contents, 'type')};\n`),
    `export type Uniforms = ${printObject([...uniforms].map(([key, uniform]) => [printKey(key), valueType(uniform)]))};\n`,
    shader.kind === 'module' ? `export type Constants = ${constantsType(shader)};\n` : '',
    `declare const shader: ${printObject(fields.map(([name]) => [name, `typeof ${name}`]))};\n`,
    'export default shader;\n',
  ].join('');
}
