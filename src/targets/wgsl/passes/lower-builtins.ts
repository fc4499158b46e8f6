/**
 * Rewrites built-ins to those that WebGPU has, with its types. Any that cannot be rewritten stays, and is reported
 * later.
 *
 *   int gl_VertexID, gl_SampleMask[1]   =>   unsigned scalars
 *   gl_PointSize = 1.0                  =>   private
 *   gl_ClipDistance, read by a fragment shader   =>   a varying
 */

import { variableUses } from '../../../analysis/variable-uses.js';
import type { Builtin } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { partCount } from '../../../ir/type-queries.js';
import { arrayOf, F32, I32, U32 } from '../../../ir/types.js';
import {
  adjustInput,
  adjustOutput,
  builtinVariable,
  findBuiltin,
  makePrivate,
  onEachExit,
} from '../../../lower/io/io-to-temporaries.js';
import { retypePaths } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';

const UNSIGNED: readonly Builtin[] = ['vertexIndex', 'instanceIndex', 'sampleId', 'primitiveId'];
/** Outputs that are dropped unless the shader writes them, since declaring one can have an effect. */
const OPTIONAL: readonly Builtin[] = [
  'pointSize',
  'clipDistance',
  'cullDistance',
  'fragDepth',
  'sampleMask',
  'layer',
  'viewportIndex',
];

export function lowerBuiltins(modules: readonly Module[], _: unknown, report: Reporter): boolean {
  let changed = modules.length > 1 && passClipDistances(modules[0], modules[modules.length - 1]);
  for (const module of modules) {
    const count = module.variables.length;
    if (module.stage === 'vertex') builtinVariable(module, 'output', 'position');
    const lowered = module.variables.filter(isLowered);
    if (lowered.length > 0) lowerIn(module, lowered, report);
    // A built-in that changes becomes private, and the others stay as they are.
    changed ||= module.variables.length > count || lowered.some(({ space }) => space === 'private');
  }
  return changed;
}

function isLowered({ space, decorations: { builtin } }: Variable): boolean {
  return (
    builtin !== undefined && (builtin === 'sampleMask' || (space === 'input' ? UNSIGNED : OPTIONAL).includes(builtin))
  );
}

function lowerIn(module: Module, builtins: readonly Variable[], report: Reporter): void {
  const uses = variableUses(module);
  for (const variable of builtins) {
    if (variable.space === 'input') lowerInput(module, variable);
    else lowerOutput(module, variable, uses.get(variable)?.writes ?? [], report);
  }
  retypePaths(module);
}

function lowerInput(module: Module, input: Variable): void {
  const { type } = input;
  if (type.kind === 'array') {
    const rest = new Array<Inst>(type.length - 1).fill(module.number(type.element, 0));
    adjustInput(module, input, (b, mask) => b.construct(type, [b.bitcast(mask, type.element), ...rest]), U32);
  } else if (type === I32) {
    adjustInput(module, input, (b, index) => b.convert(index, I32), U32);
  }
}

function lowerOutput(
  module: Module,
  output: Variable,
  writes: readonly Inst[],
  { diagnostics, targetName }: Reporter,
): void {
  const { builtin } = output.decorations;
  if (builtin === 'pointSize') {
    const sized = writes.find(({ args }) => args[1] !== module.number(F32, 1));
    if (sized)
      diagnostics.warn(
        sized.span,
        `'gl_PointSize' has no effect: in ${targetName} a point is one pixel`,
        'use the option pointSprites',
      );
  }
  if (writes.length === 0 || builtin === 'pointSize') makePrivate(output);
  else if (builtin === 'sampleMask')
    adjustOutput(module, output, (b, masks) => b.bitcast(b.extract(masks, 0), U32), U32);
}

/**
 * Passes clip distances to a fragment shader in a varying. It needs the whole program: a vertex shader that is compiled
 * alone cannot know that they are read.
 */
function passClipDistances(first: Module, last: Module): boolean {
  const input = findBuiltin(last, 'input', 'clipDistance');
  if (!input) return false;
  input.decorations.builtin = undefined;
  const output = findBuiltin(first, 'output', 'clipDistance');
  if (!output) return true;
  const varying = first.addVariable(
    input.name,
    'output',
    arrayOf(F32, partCount(output.type)),
    { referenced: true },
    output.span,
  );
  onEachExit(first, (b) => b.store(varying.pointer, b.load(output.pointer)));
  return true;
}

export const LOWER_BUILTINS: ProgramPass = { name: 'lower-builtins', runOnProgram: lowerBuiltins };
