/** Links the shaders of one stage, and checks its execution modes, implicit array lengths and `main`. */
import { aShader, type Modes } from '../../../ir/interface.js';
import { partCount } from '../../../ir/type-queries.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN } from '../../../source/files.js';
import { MAX } from '../builtins/declarations.js';
import type { Program } from '../check/checker.js';
import { checkColorOutputs } from '../check/finish.js';
import { fitVertexCount, vertexCount } from '../check/modes.js';
import type { Language } from '../language/language.js';
import {
  type FunctionDefinition,
  type FunctionSymbol,
  OUTERMOST,
  type Unit,
  type VariableSymbol,
} from '../tree/tree.js';
import { finalType } from './implicit-lengths.js';
import { type Merged, merge } from './merge.js';
import { checkRecursion } from './recursion.js';

export interface LinkedStage extends Merged {
  readonly main: FunctionSymbol | undefined;
  readonly startups: readonly FunctionDefinition[];
}

function checkStreams(units: readonly Unit[], modes: Modes, diagnostics: Diagnostics): void {
  for (const [stream, span] of units.flatMap((unit) => [...unit.streams])) {
    if (stream < 0 || stream >= MAX.vertexStreams)
      diagnostics.error(span, `streams are numbered from 0 to ${MAX.vertexStreams - 1}`);
    else if (stream > 0 && modes.outputPrimitive !== 'points')
      diagnostics.error(span, "only a shader that emits 'points' has more than one stream");
  }
}

/** The execution modes that at least one shader of a stage must declare. */
const REQUIRED_MODES: [gate: string, mode: keyof Modes, example: string][] = [
  ['geometry tess_evaluation', 'inputPrimitive', 'layout(triangles) in;'],
  ['geometry', 'outputPrimitive', 'layout(triangle_strip) out;'],
  ['geometry', 'outputVertices', 'layout(max_vertices = 3) out;'],
  ['tess_control', 'outputVertices', 'layout(vertices = 3) out;'],
  ['mesh', 'outputPrimitive', 'layout(triangles) out;'],
  ['mesh', 'outputVertices', 'layout(max_vertices = 64) out;'],
  ['mesh', 'outputPrimitives', 'layout(max_primitives = 124) out;'],
  ['compute', 'workgroupSize', 'layout(local_size_x = 64) in;'],
];

function completeModes(modes: Modes, language: Language, { options, diagnostics }: Program): void {
  if (language.has('compute') && (language.api === 'vulkan' || options.exports)) modes.workgroupSize ??= [1, 1, 1];
  for (const [gate, mode, example] of REQUIRED_MODES) {
    if (language.has(gate) && modes[mode] === undefined)
      diagnostics.error(NO_SPAN, `${aShader(language.stage)} needs a declaration such as '${example}'`);
  }
  // Vulkan counts rows from the top, however `gl_FragCoord` is redeclared.
  if (language.has('fragment') && language.api === 'opengl' && modes.originLowerLeft !== false)
    modes.originLowerLeft = true;
  else delete modes.originLowerLeft;
  if (!modes.pixelCenterInteger) delete modes.pixelCenterInteger;
  if (language.stage === 'tess_evaluation') {
    modes.spacing ??= 'equal_spacing';
    modes.vertexOrder ??= 'ccw';
  }
}

function checkClipping(variables: readonly VariableSymbol[], diagnostics: Diagnostics): void {
  const written = (name: string): VariableSymbol | undefined =>
    variables.find((variable) => variable.name === name && variable.written);
  const clip = written('gl_ClipDistance');
  const cull = written('gl_CullDistance');
  const distances = clip ?? cull;
  const vertex = distances && written('gl_ClipVertex');
  if (vertex) diagnostics.error(vertex.span, `a shader cannot write both 'gl_ClipVertex' and '${distances.name}'`);
  if (clip && cull && !clip.global?.perVertex && partCount(clip.type) + partCount(cull.type) > MAX.clipDistances) {
    diagnostics.error(cull.span, `there are at most ${MAX.clipDistances} clip and cull distances together`);
  }
}

export function link(units: readonly Unit[], program: Program): LinkedStage {
  const { options, diagnostics } = program;
  const merged = merge(units, diagnostics);
  const { language, globals, functions, modes } = merged;
  completeModes(modes, language, program);
  if (language.stage === 'geometry') checkStreams(units, modes, diagnostics);

  const variables = globals.map(([variable]) => variable);
  for (const variable of variables) {
    const isGiven = variable.space === 'input' && !language.has('geometry');
    const count = variable.global?.perVertex && !isGiven && vertexCount({ language, modes }, variable.space, variable);
    const error = count && fitVertexCount(variable, count);
    if (error) diagnostics.error(variable.span, error);
    for (const [slot, extent] of variable.extents ?? []) {
      if (slot !== OUTERMOST && extent === Infinity)
        diagnostics.error(
          variable.span,
          'only the last member of a buffer can lack a length and take variable indices',
        );
    }
    variable.type = finalType(variable);
  }
  checkClipping(variables, diagnostics);
  options.extensions?.checkStage(modes, variables, diagnostics);
  if (language.has('fragment')) checkColorOutputs(variables, diagnostics);

  const main = functions.find((fn) => fn.name === 'main');
  const needsMain = !options.exports || (options.exports !== 'all' && options.exports.includes('main'));
  const startups = units.map((unit) => unit.startup);
  if (!main && needsMain) diagnostics.error(NO_SPAN, "the shader has no function 'main'");
  checkRecursion(functions, diagnostics);
  diagnostics.throwIfFailed();
  return Object.assign(merged, { globals: globals.filter((symbols) => !symbols[0].global?.split), main, startups });
}
