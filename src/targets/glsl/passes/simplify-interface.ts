/**
 * Leaves the inputs and outputs that GLSL ES 3.00 can declare and link. The others are split into scalars and vectors:
 * blocks, nested aggregates, arrays of attributes, colours that are indexed at run time, and varyings that go by
 * location.
 *
 *   out Surface { vec3 normal; };   =>   out vec3 Surface.normal;
 *   noperspective out float t;      =>   t * gl_Position.w, which the fragment shader multiplies by gl_FragCoord.w
 *
 * `noperspective` stays in a GLSL ES shader, which has enabled the extension for it.
 */

import { interpolationsIn } from '../../../analysis/interpolations.js';
import { type Uses, variableUses } from '../../../analysis/variable-uses.js';
import type { Capabilities } from '../../../features/capabilities.js';
import { matchByName } from '../../../interface/match-varyings.js';
import { isVarying, shadesSamples, varyingsOf } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { containsType, isAggregate, isInteger, isScalarOrVector } from '../../../ir/type-queries.js';
import { isZeroValue } from '../../../ir/values.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import { adjustInput, connectVaryings, onEntry } from '../../../lower/io/io-to-temporaries.js';
import { undoPerspective } from '../../../lower/io/lower-noperspective.js';
import { splitVaryings } from '../../../lower/io/split-varyings.js';
import { redecorate, retypePaths } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';

type Options = Pick<Capabilities, 'noPerspective'>;

export function simplifyInterface(modules: readonly Module[], { noPerspective }: Options, report: Reporter): boolean {
  const [vertex, fragment] = modules;
  let changed = fragment !== undefined && declareAlike(vertex, fragment);
  const keepsNoPerspective = noPerspective && modules.some(({ rules }) => rules.acceptsExtensions);
  for (const module of modules) {
    // The two ends of a block agree on its name, but one of them may have no instance name.
    for (const variable of module.variables)
      if (isVarying(variable, module.stage)) changed = redecorate(variable, { anonymous: undefined }) || changed;
    changed =
      splitVaryings(module, (variable, uses) => mustSplit(variable, uses, module, keepsNoPerspective)) || changed;
  }
  if (fragment) changed = connect(vertex, fragment) || changed;
  for (const module of modules) {
    changed = settleVariables(module, keepsNoPerspective) || changed;
    for (const inst of interpolationsIn(module)) checkInterpolant(inst, report);
  }
  return changed;
}

function settleVariables(module: Module, keepsNoPerspective: boolean): boolean {
  const { variables, stage } = module;
  const uses = variableUses(module);
  // A block of built-ins in SPIR-V lists them all, and merely declaring some has an effect.
  module.variables = variables.filter(
    (variable) => !variable.decorations.builtin || uses.has(variable) || shadesSamples(variable, stage),
  );
  let changed = module.variables.length < variables.length;
  for (const variable of [...module.variables]) {
    const { space, initializer, pointer, span } = variable;
    if (space === 'output' && initializer && !isZeroValue(initializer.value)) {
      onEntry(module, span).store(pointer, initializer);
      changed = true;
    }
    if (isVarying(variable, stage)) changed = settleInterpolation(module, variable, keepsNoPerspective) || changed;
  }
  retypePaths(module);
  return changed;
}

function mustSplit(
  variable: Variable,
  uses: Uses | undefined,
  { stage }: Module,
  keepsNoPerspective: boolean,
): boolean {
  const { type, space, decorations } = variable;
  if (decorations.builtin) return false;
  if (stage === 'fragment' && space === 'output' && uses?.isIndexed) return true;
  if (isScalarOrVector(type)) return false;
  if (decorations.block || decorations.predeclared) return true;
  if (!isVarying(variable, stage)) {
    if (space === 'input' || type.kind !== 'array' || !isScalarOrVector(type.element)) return isAggregate(type);
    return (uses?.direct ?? []).some(({ op }) => op !== Op.access);
  }
  if (decorations.location !== undefined || (decorations.interpolation === 'noperspective' && !keepsNoPerspective))
    return true;
  if (type.kind === 'struct') return type.members.some((member) => isAggregate(member.type));
  return type.kind === 'array' && isAggregate(type.element);
}

/** The two ends must be split alike. A varying that has a location at one end only goes by its name. */
function declareAlike(vertex: Module, fragment: Module): boolean {
  let changed = false;
  for (const [input, output] of matchByName(vertex, fragment)) {
    const { interpolation } = (input.decorations.predeclared ? output : input).decorations;
    changed = redecorate(input, { location: undefined, component: undefined }) || changed;
    changed = redecorate(output, { location: undefined, component: undefined, interpolation }) || changed;
  }
  return changed;
}

/** Both ends of a varying must have one type and one interpolation, and every input that is read needs an output. */
function connect(vertex: Module, fragment: Module): boolean {
  const inputs = varyingsOf(fragment, 'input');
  let changed = false;
  for (const [output, input] of connectVaryings(vertex, fragment)) {
    const { type, decorations } = input;
    // The fragment shader decides, but the compatibility profile's colours may be qualified in the vertex shader alone.
    const { sampling, interpolation = decorations.predeclared ? output.decorations.interpolation : undefined } =
      decorations;
    for (const end of [input, output]) changed = redecorate(end, { interpolation, sampling }) || changed;
    if (isScalarOrVector(type) && type !== output.type) {
      const components = [0, 1, 2, 3].slice(0, type.length);
      adjustInput(fragment, input, (b, value) => b.swizzle(value, components), output.type);
    }
  }
  return changed || inputs.some(({ space }) => space === 'private');
}

/** The extension interpolates only an input itself, or an element of it. */
function checkInterpolant({ args, span }: Inst, { diagnostics, targetName }: Reporter): void {
  const { name, space, type } = rootOf(args[0]).variable;
  const refuse = (what: string, hint: string): void =>
    diagnostics.error(span, `${targetName} cannot interpolate ${what}`, hint);
  const hint = "give both its ends one type, and leave out 'noperspective'";
  if (type.kind === 'struct') refuse(`a member of the struct '${name}'`, 'make it a block');
  else if (space !== 'input') refuse(`'${name}', which it has to compute from another input`, hint);
}

function settleInterpolation(module: Module, varying: Variable, keepsNoPerspective: boolean): boolean {
  const { type, decorations } = varying;
  const hasIntegers = containsType(type, (part) => part.kind === 'scalar' && isInteger(part));
  const interpolation = hasIntegers ? 'flat' : decorations.interpolation;
  const sampling = interpolation === 'flat' && decorations.sampling === 'centroid' ? undefined : decorations.sampling;
  const changed = redecorate(varying, { interpolation, sampling });
  return (!keepsNoPerspective && undoPerspective(module, varying)) || changed;
}

export const SIMPLIFY_INTERFACE: ProgramPass<Options> = {
  name: 'simplify-interface',
  // An `inout` parameter is passed by copy, which equals passing by reference only if the argument is a local.
  requires: inlineRequired((module) =>
    functionsTaking(module, (type) => type.kind === 'pointer' && type.space !== 'function'),
  ),
  runOnProgram: simplifyInterface,
};
