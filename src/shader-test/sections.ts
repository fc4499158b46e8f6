/** Splits a `.shader_test` file into its sections. */
import type { Stage } from '../ir/interface.js';
import { Failure, Unsupported } from './verdict.js';

export interface Line {
  /** The line's number in the file, from 1. */
  readonly number: number;
  /** The line's text without its comment, a trailing `;`, or repeated spaces. It is never empty. */
  readonly text: string;
}

export interface ShaderSection {
  readonly stage: Stage;
  /** The line of the section's heading. */
  readonly line: number;
  /** The shader's source. It is undefined for the passthrough vertex shader. */
  readonly text: string | undefined;
}

export interface ShaderTest {
  readonly requirements: Line[];
  readonly shaders: ShaderSection[];
  /** The sections of SPIR-V assembly. If there are any, they are run instead of the GLSL. */
  readonly assemblies: ShaderSection[];
  readonly elements: Line[];
  readonly vertexData: Line[];
  readonly commands: Line[];
}

const STAGE_SECTIONS = new Map<string, Stage>([
  ['vertex shader', 'vertex'],
  ['tessellation control shader', 'tess_control'],
  ['tessellation evaluation shader', 'tess_evaluation'],
  ['geometry shader', 'geometry'],
  ['fragment shader', 'fragment'],
  ['compute shader', 'compute'],
]);

const LINE_SECTIONS = new Map<string, 'requirements' | 'elements' | 'vertexData' | 'commands'>([
  ['require', 'requirements'],
  ['elements', 'elements'],
  ['vertex data', 'vertexData'],
  ['test', 'commands'],
]);

/** Sections of piglit's that this runner does not read. */
const UNSUPPORTED_SECTION = / (specializations|program)$/;

function meaningfulLines(lines: readonly string[], first: number): Line[] {
  const clean = (line: string): string => line.split('#')[0].trim().replace(/;$/, '').trim().replace(/\s+/g, ' ');
  return lines.map((line, i) => ({ number: first + i, text: clean(line) })).filter(({ text }) => text !== '');
}

/**
 * Returns the section name if a line is a heading. GLSL can look like a heading, so a line that is indented or has
 * capitals counts only if its name is known.
 */
function headingOf(line: string): string | undefined {
  const [, indent, text] = /^(\s*)\[([a-z]{2}[a-z ]*)\]\s*(?:#.*)?$/i.exec(line) ?? [];
  if (text === undefined) return undefined;
  const name = text.toLowerCase().trim();
  const isKnown = LINE_SECTIONS.has(name) || STAGE_SECTIONS.has(name.replace(/ (spirv|passthrough)$/, ''));
  return isKnown || (indent === '' && name === text) ? name : undefined;
}

export function parseShaderTest(text: string): ShaderTest {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const headings = lines.flatMap((line, index) => {
    const name = headingOf(line);
    return name === undefined ? [] : [{ name, line: index + 1 }];
  });
  const test: ShaderTest = {
    requirements: [],
    shaders: [],
    assemblies: [],
    elements: [],
    vertexData: [],
    commands: [],
  };
  for (const [i, { name, line }] of headings.entries()) {
    const body = lines.slice(line, i + 1 < headings.length ? headings[i + 1].line - 1 : undefined);
    const stage = STAGE_SECTIONS.get(name.replace(/ spirv$/, ''));
    const field = LINE_SECTIONS.get(name);
    if (stage)
      test[name.endsWith('spirv') ? 'assemblies' : 'shaders'].push({ stage, line, text: `${body.join('\n')}\n` });
    else if (field) for (const entry of meaningfulLines(body, line + 1)) test[field].push(entry);
    else if (name === 'vertex shader passthrough') test.shaders.push({ stage: 'vertex', line, text: undefined });
    else if (UNSUPPORTED_SECTION.test(name)) throw new Unsupported(`the section [${name}]`);
    else throw new Failure(`line ${line}: there is no such section as [${name}]`);
  }
  if (test.assemblies.length > 0) return { ...test, shaders: test.shaders.filter(({ text }) => text === undefined) };
  if (test.shaders.length === 0) throw new Failure('the file has no shader section, such as [fragment shader]');
  return test;
}
