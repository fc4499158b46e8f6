/** A `.shader_test` file: shaders, and a script that draws with them and probes the result. */

import type { CompileOptions } from '../driver/options.js';
import type { SpirvSource } from '../driver/sources.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import type { Stage } from '../ir/interface.js';
import type { Diagnostic } from '../source/diagnostics.js';
import type { Backend, TestProgram } from './backend.js';
import { BUFFER_COMMANDS } from './commands/buffers.js';
import { DRAW_COMMANDS } from './commands/draws.js';
import { PROBE_COMMANDS } from './commands/probes.js';
import { STATE_COMMANDS } from './commands/state.js';
import { TEXTURE_COMMANDS } from './commands/textures.js';
import { compileShaders, expectRefusal } from './compile-test.js';
import { FIXED_STAGES, passthroughShader } from './fixed-function.js';
import { parseNumber } from './literals.js';
import { type Requirements, readRequirements, requireSpirv } from './requirements.js';
import { type Line, parseShaderTest, type ShaderTest } from './sections.js';
import { type Command, command, matchCommand, Session } from './session.js';
import { SPIRV_COMMANDS } from './spirv/commands.js';
import { readInterface } from './spirv/interface.js';
import { QUERY_COMMANDS } from './spirv/queries.js';
import { SpirvState } from './spirv/state.js';
import { Failure, Unsupported } from './verdict.js';
import { parseVertexData } from './vertex-data.js';

const COMMANDS: readonly Command[] = [
  ...STATE_COMMANDS,
  ...DRAW_COMMANDS,
  ...PROBE_COMMANDS,
  ...BUFFER_COMMANDS,
  ...TEXTURE_COMMANDS,
  // Linking has happened by the time that any command runs.
  command('link (?:success|error)', () => {}),
];

/** Commands of piglit's that this runner does not have. */
const UNSUPPORTED_COMMAND =
  /^(active|blend|blit|block|clear depth|depthfunc|disable|draw elements|enable|fb|frustum|hint|image|memory barrier|multidraw|parameter|patch|polygon|probe (depth|xfb|warn)|provoking|resident|shade model|subuniform|texcoord|texture (cube|integer|junk|shadow|storage|buffer)|verify|vertex attrib|viewport|xfb)/;

type Action = (session: Session) => Promise<void>;

/** In a command, parentheses and commas only separate words. */
const wordsOf = ({ text }: Line): string => text.replace(/[(),]/g, ' ').replace(/ +/g, ' ').trim();

/**
 * Looks up a command. All commands are looked up before any runs, so an early exit cannot hide a typo in the script.
 */
function actionFor(line: Line, commands: readonly Command[]): Action {
  const { text, number } = line;
  const words = wordsOf(line);
  for (const candidate of commands) {
    const args = matchCommand(candidate, words);
    if (!args) continue;
    return async (session) => {
      try {
        await candidate.run(session, args);
      } catch (error) {
        throw error instanceof Failure ? new Failure(`line ${number}: ${text}\n${error.message}`) : error;
      }
    };
  }
  if (UNSUPPORTED_COMMAND.test(text)) throw new Unsupported(`the command '${text}'`);
  throw new Failure(`line ${number}: unknown command '${text}'`);
}

const says = ({ commands }: ShaderTest, start: string): boolean =>
  commands.some((line) => wordsOf(line).startsWith(start));

/** Builds the test's program. Each shader is named after the file and the line of its section's heading. */
function programOf(name: string, test: ShaderTest, requirements: Requirements, options: CompileOptions): TestProgram {
  const { es, version } = requirements;
  const stages = new Map<Stage, GlslSource[]>();
  for (const { stage, line, text = passthroughShader(requirements) } of test.shaders) {
    stages.set(stage, [...(stages.get(stage) ?? []), { name: `${name}[${line}]`, text }]);
  }
  const has = (stage: Stage): boolean =>
    stages.has(stage) || test.assemblies.some((section) => section.stage === stage);
  if (says(test, 'compute') && !has('compute')) throw new Failure('there is no [compute shader] to dispatch');
  for (const [stage, text] of says(test, 'draw') && !says(test, 'link error') ? FIXED_STAGES : []) {
    if (!has(stage)) stages.set(stage, [{ name: `the fixed-function ${stage} stage`, text }]);
  }
  const planes = test.commands.map(({ text }) => Number(/^clip plane ([0-7]) /.exec(text)?.[1] ?? -1));
  const clipPlanes = planes.reduce((count, plane) => Math.max(count, plane + 1), 0);
  return {
    stages,
    defaultVersion: es && version > 100 ? `${version} es` : `${version}`,
    options: { ...options, dialect: es ? 'es' : 'opengl', ...(clipPlanes > 0 && { clipPlanes }) },
  };
}

async function assembleAll(file: string, { assemblies }: ShaderTest): Promise<Map<Stage, SpirvSource>> {
  const { assemble } = await import('./spirv/node-assembler.js');
  return new Map(
    assemblies.map(({ stage, line, text = '' }) => {
      const name = `${file}[${line}]`;
      return [stage, { name, words: assemble(name, text.replace(/^#.*/gm, '')) }];
    }),
  );
}

/** Maps a diagnostic's line in a shader section to its line in the test's file. */
export function relocate(diagnostic: Diagnostic): Diagnostic {
  const [, file, heading] = /^(.*)\[(\d+)\]$/.exec(diagnostic.file) ?? [];
  return heading ? { ...diagnostic, file, line: diagnostic.line + Number(heading) } : diagnostic;
}

export async function runScriptTest(file: GlslSource, backend: Backend, options: CompileOptions): Promise<void> {
  const test = parseShaderTest(file.text);
  const requirements = readRequirements(test.requirements, backend);
  const isSpirv = test.assemblies.length > 0;
  if (isSpirv) requireSpirv(backend);
  const commands = isSpirv ? [...SPIRV_COMMANDS, ...QUERY_COMMANDS, ...COMMANDS] : COMMANDS;
  const actions = test.commands.map((line) => actionFor(line, commands));
  const modules = isSpirv ? await assembleAll(file.name, test) : undefined;
  const program = { ...programOf(file.name, test, requirements, options), modules };
  const { width, height } = requirements;
  if (says(test, 'link error')) {
    compileShaders(program);
    const link = async (): Promise<void> => (await backend.link(program, width, height)).dispose();
    return expectRefusal(link, 'linking must fail, but it succeeds');
  }
  const device = await backend.link(program, width, height);
  try {
    const elements = test.elements.flatMap(({ text }) => text.split(' ').map(parseNumber));
    const spirv = modules && device.spirv && new SpirvState(readInterface(modules), device.spirv, elements);
    const session = new Session(device, requirements, parseVertexData(test.vertexData), spirv);
    for (const action of actions) await action(session);
  } finally {
    device.dispose();
  }
}
