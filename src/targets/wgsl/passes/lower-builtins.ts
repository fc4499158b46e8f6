/**
 * Rewrites built-ins to those that WebGPU has, with its types. Any that cannot be rewritten stays, and is reported
 * later.
 *
 *   int gl_VertexID, gl_SampleMask[1]   =>   unsigned scalars
 *   gl_PointSize = 1.0                  =>   private
 *   gl_ClipDistance, read by a fragment shader   =>   a varying
 *   gl_CullDistance                              =>   a varying, and a discard
 */

import { variableUses } from '../../../analysis/variable-uses.js';
import type { Builtin } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { partCount } from '../../../ir/type-queries.js';
import { arrayOf, F32, I32, type Space, U32, VOID } from '../../../ir/types.js';
import {
  adjustInput,
  adjustOutput,
  builtinVariable,
  findBuiltin,
  makePrivate,
  onEachExit,
  onEntry,
} from '../../../lower/io/io-to-temporaries.js';
import { terms } from '../../../lower/operations/term.js';
import { retypePaths } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';

const UNSIGNED: readonly Builtin[] = ['vertexIndex', 'instanceIndex', 'sampleId', 'primitiveId'];
const DISTANCES: readonly Builtin[] = ['clipDistance', 'cullDistance'];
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
  const [vertex, fragment] = modules;
  let changed = fragment !== undefined && DISTANCES.filter((name) => passDistances(vertex, fragment, name)).length > 0;
  if (fragment) changed = cullFragments(vertex, fragment) || changed;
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

/** Declares a varying with a float for each distance in `output`. */
function declareVarying(module: Module, name: string, space: Space, output: Variable): Inst {
  return module.addVariable(name, space, arrayOf(F32, partCount(output.type)), { referenced: true }, output.span)
    .pointer;
}

/**
 * Passes clip or cull distances to a fragment shader in a varying. It needs the whole program: a vertex shader that is
 * compiled alone cannot know that they are read.
 */
function passDistances(vertex: Module, fragment: Module, builtin: Builtin): boolean {
  const input = findBuiltin(fragment, 'input', builtin);
  if (!input) return false;
  input.decorations.builtin = undefined;
  const output = findBuiltin(vertex, 'output', builtin);
  if (!output) return true;
  const varying = declareVarying(vertex, input.name, 'output', output);
  onEachExit(vertex, (b) => b.store(varying, b.load(output.pointer)));
  return true;
}

/**
 * A primitive is culled if one of its distances is negative at every vertex. A varying is 0 at such a vertex and 1 at
 * any other, so only in a culled primitive are the varying and its derivatives all 0.
 */
function cullFragments(vertex: Module, fragment: Module): boolean {
  const output = findBuiltin(vertex, 'output', 'cullDistance');
  if (!output || !variableUses(vertex).get(output)?.writes.length) return false;
  const written = declareVarying(vertex, 'gl_Unculled', 'output', output);
  makePrivate(output);
  retypePaths(vertex);
  onEachExit(vertex, (b) => {
    const flags = terms(b, b.parts(b.load(output.pointer))).map((distance) => distance.ge(0).to(F32).inst);
    b.store(written, b.construct(written.pointee, flags));
  });
  const b = onEntry(fragment, fragment.entry.span);
  const flags = terms(b, b.parts(b.load(declareVarying(fragment, 'gl_Unculled', 'input', output))));
  const isCulled = flags.map((flag) => flag.max(flag.op(Op.fwidth)).eq(0)).reduce((x, y) => x.or(y));
  b.if(isCulled.inst, () => void b.emit(Op.discard, VOID, []));
  return true;
}

export const LOWER_BUILTINS: ProgramPass = { name: 'lower-builtins', runOnProgram: lowerBuiltins };
