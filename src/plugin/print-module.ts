/** Prints the JavaScript module for an imported shader, and its types. All text from the shader is escaped as JSON. */
import { type Field, fieldsOf, type Printed, reflectionsOf, type ShaderModule } from './fields.js';
import { printKey, printObject } from './print-object.js';
import { overridesOf, tablesOf } from './tables.js';
import { valuesType, valueType } from './value-types.js';

/** The first line of a generated `.d.ts` file. A file without it was written by hand, and is never replaced. */
export const TYPES_HEADING = '// Written by tepui/plugin from the shader beside it. Edits will be lost.\n';

/** `printLeaf` may replace the text of a field that has no fields of its own. */
export function printContents(contents: Field[1], side: keyof Printed, printLeaf = (text: string) => text): string {
  if (!Array.isArray(contents)) return printLeaf(contents[side]);
  return printObject(contents.map(([name, inner]) => [printKey(name), printContents(inner, side, printLeaf)]));
}

/** Prints the module. Each field is a separate export, so that a bundler can drop those that nothing imports. */
export function printJavaScript(shader: ShaderModule): string {
  const fields = fieldsOf(shader);
  const lines = fields.map(([name, contents]) => `export const ${name} = ${printContents(contents, 'value')};\n`);
  return `${lines.join('')}export default { ${fields.map(([name]) => name).join(', ')} };\n`;
}

/** Prints the type of a pipeline's `constants`. WebGPU takes a number for each override, even for a `bool`. */
function constantsType(shader: ShaderModule): string {
  const overrides = new Map(reflectionsOf(shader).flatMap((reflection) => [...overridesOf(reflection)]));
  const open = [...overrides.values()].filter(({ overridable }) => overridable);
  if (open.length === 0) return 'Record<string, never>';
  return printObject(open.map(({ key, name, required }) => [printKey(key ?? name) + (required ? '' : '?'), 'number']));
}

/** The types of what an application passes to the shader, by the names that they are exported under. */
export function inputTypesOf(shader: ShaderModule): Map<string, string> {
  const reflections = reflectionsOf(shader);
  const uniforms = new Map(reflections.flatMap((reflection) => [...tablesOf(reflection).uniforms]));
  const types = new Map([
    ['Uniforms', printObject([...uniforms].map(([key, one]) => [printKey(key), valueType(one)]))],
  ]);
  if (shader.kind === 'module') types.set('Constants', constantsType(shader));
  // Only WGSL has limits, and only WGSL is for `tepui/runtime`.
  if (reflections.some(({ limits }) => limits)) types.set('Values', valuesType(reflections));
  return types;
}

export function printTypes(shader: ShaderModule): string {
  const fields = fieldsOf(shader);
  const inputs = inputTypesOf(shader);
  const members = fields.map(([name]): [string, string] => [name, `typeof ${name}`]);
  if (inputs.has('Values')) members.push(['values?', 'Values']);
  return [
    TYPES_HEADING,
    ...fields.map(([name, contents]) => `export const ${name}: ${printContents(contents, 'type')};\n`),
    ...[...inputs].map(([name, type]) => `export type ${name} = ${type};\n`),
    `declare const shader: ${printObject(members)};\n`,
    'export default shader;\n',
  ].join('');
}

/** Prints the module for the target `text`, whose default export is a string. */
export function printTextModule(text: string): { code: string; types: string } {
  return {
    code: `export const code = ${JSON.stringify(text)};\nexport default code;\n`,
    types: `${TYPES_HEADING}export const code: string;\nexport default code;\n`,
  };
}
