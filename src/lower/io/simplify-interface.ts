/**
 * Leaves the inputs and outputs that GLSL ES 3.00 can declare and link. The others are split into scalars and vectors:
 * blocks, nested aggregates, arrays of attributes, colours that are indexed at run time, and varyings that go by location.
 *
 *   out Surface { vec3 normal; };   =>   out vec3 Surface.normal;
 *   noperspective out float t;      =>   t * gl_Position.w, which the fragment shader multiplies by gl_FragCoord.w
 *
 * `noperspective` stays in a GLSL ES shader, which has enabled the extension for it.
 * A uniform block that std140 cannot lay out becomes an array of words.
 */

import { interpolationsIn } from '../../analysis/interpolations.js';
import { type Uses, variableUses } from '../../analysis/variable-uses.js';
import { matchByName } from '../../interface/match-varyings.js';
import { isVarying, shadesSamples } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import {
  containsType,
  F32,
  isAggregate,
  isInteger,
  isLaneType,
  laneCount,
  type StructType,
  scalarOf,
} from '../../ir/types.js';
import { isZeroValue } from '../../ir/values.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { std140Members } from '../../target/std140.js';
import { holdAsWords } from '../numbers/word-buffers.js';
import { type Fault, report } from '../resources/faults.js';
import { inlineTaking, retypePaths } from '../resources/retype.js';
import { adjustInput, adjustOutput, builtinVariable, connectVaryings, onEntry } from './io-to-temporaries.js';
import { splitVaryingsWhere } from './split-varyings.js';

export function simplifyInterface(modules: readonly Module[], context: Context): void {
  const [vertex, fragment] = modules;
  if (fragment) declareAlike(vertex, fragment);
  const keepsNoPerspective = context.capabilities.noPerspective && modules.some(({ rules }) => rules.acceptsExtensions);
  for (const module of modules) {
    if (!context.capabilities.beyondEs3) holdAsWords(module, module.variables.filter(defiesStd140), context);
    // `inout` copies, which only a local cannot tell from being passed by reference.
    inlineTaking(module, context, (type) => type.kind === 'pointer' && type.space !== 'function');
    // The two ends of a block agree on its name, but one of them may have no instance name.
    for (const variable of module.variables)
      if (isVarying(variable, module.stage)) variable.decorations.anonymous = undefined;
    splitVaryingsWhere(module, context, (variable, uses) => mustSplit(variable, uses, module, keepsNoPerspective));
  }
  if (fragment) connect(vertex, fragment);
  for (const module of modules) {
    const uses = variableUses(module);
    // A block of built-ins in SPIR-V lists them all, and merely declaring some has an effect.
    module.variables = module.variables.filter(
      (variable) => !variable.decorations.builtin || uses.has(variable) || shadesSamples(variable, module.stage),
    );
    for (const variable of [...module.variables]) {
      const { space, initializer, pointer, span } = variable;
      if (space === 'output' && initializer && !isZeroValue(initializer.value))
        onEntry(module, span).store(pointer, initializer);
      if (isVarying(variable, module.stage)) settleInterpolation(module, variable, keepsNoPerspective);
    }
    retypePaths(module);
    for (const { args, span } of interpolationsIn(module)) report(interpolantFault(args[0]), span, context);
  }
}

function defiesStd140({ space, type, decorations: { layout } }: Variable): boolean {
  return space === 'uniform' && layout !== undefined && !std140Members(type as StructType, layout);
}

function mustSplit(
  variable: Variable,
  uses: Uses | undefined,
  { stage }: Module,
  keepsNoPerspective: boolean,
): boolean {
  const { type, name, space, decorations } = variable;
  if (decorations.builtin) return false;
  if (stage === 'fragment' && space === 'output' && uses?.isIndexed) return true;
  if (isLaneType(type)) return false;
  if (decorations.block || name.startsWith('gl_')) return true;
  if (!isVarying(variable, stage)) {
    if (space === 'input' || type.kind !== 'array' || !isLaneType(type.element)) return isAggregate(type);
    return (uses?.direct ?? []).some(({ op }) => op !== Op.access);
  }
  if (decorations.location !== undefined || (decorations.interpolation === 'noperspective' && !keepsNoPerspective))
    return true;
  if (type.kind === 'struct') return type.members.some((member) => isAggregate(member.type));
  return type.kind === 'array' && isAggregate(type.element);
}

/** The two ends must be split alike. A varying that has a location at one end only goes by its name. */
function declareAlike(vertex: Module, fragment: Module): void {
  for (const [input, output] of matchByName(vertex, fragment)) {
    for (const { decorations } of [input, output]) decorations.location = decorations.component = undefined;
    if (!input.name.startsWith('gl_')) output.decorations.interpolation = input.decorations.interpolation;
  }
}

/** Both ends of a varying must have one type and one interpolation, and every input that is read needs an output. */
function connect(vertex: Module, fragment: Module): void {
  for (const [output, input] of connectVaryings(vertex, fragment)) {
    const { type, decorations } = input;
    // The fragment shader decides, but the compatibility profile's colours may be qualified in the vertex shader alone.
    if (input.name.startsWith('gl_')) decorations.interpolation ??= output.decorations.interpolation;
    Object.assign(output.decorations, { interpolation: decorations.interpolation, sampling: decorations.sampling });
    if (isLaneType(type) && type !== output.type) {
      const lanes = [0, 1, 2, 3].slice(0, type.length);
      adjustInput(fragment, input, (b, value) => b.swizzle(value, lanes), output.type);
    }
  }
}

/** The extension interpolates only an input itself, or an element of it. */
function interpolantFault(pointer: Inst): Fault | undefined {
  const { name, space, type } = rootOf(pointer).variable;
  if (type.kind === 'struct') return [`cannot interpolate a member of the struct '${name}'`, 'make it a block'];
  const hint = "give both its ends one type, and leave out 'noperspective'";
  return space === 'input'
    ? undefined
    : [`cannot interpolate '${name}', which it has to compute from another input`, hint];
}

function settleInterpolation(module: Module, varying: Variable, keepsNoPerspective: boolean): void {
  const { type, space, decorations } = varying;
  if (containsType(type, (part) => part.kind === 'scalar' && isInteger(part))) decorations.interpolation = 'flat';
  if (decorations.interpolation === 'flat' && decorations.sampling === 'centroid') decorations.sampling = undefined;
  if (keepsNoPerspective || decorations.interpolation !== 'noperspective' || scalarOf(type) !== F32) return;
  decorations.interpolation = undefined;
  const position = builtinVariable(module, space, space === 'input' ? 'fragCoord' : 'position');
  (space === 'input' ? adjustInput : adjustOutput)(module, varying, (b, value) =>
    b.op(Op.mul, value, b.splat(b.extract(b.load(position.pointer), 3), laneCount(type))),
  );
}

export const SIMPLIFY_INTERFACE: ProgramPass<Context> = { name: 'simplify-interface', runOnProgram: simplifyInterface };
