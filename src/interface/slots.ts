/** How inputs and outputs fill locations: each scalar or vector in them takes one, or two if it is over 16 bytes. */
import { isVulkanOnly, type Predeclared, type Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { type Declaration, NONE, type Variable } from '../ir/nodes.js';
import { isScalarOrVector, partCount, partType } from '../ir/type-queries.js';
import { innermostElement, type ScalarOrVector, type Space, type Type, type Varying } from '../ir/types.js';
import { interfaceName } from './resources.js';

/** A scalar or vector within an input or output, with the qualifiers that apply to it. */
export interface Slot extends Varying {
  readonly name: string;
  readonly type: ScalarOrVector;
  /** The indices that lead to it, after the index of the vertex if there is one. */
  readonly path: readonly number[];
}

/** The inputs or outputs that are not built in. */
export function varyingsOf(module: Module, space: 'input' | 'output'): Variable[] {
  return module.variables.filter((variable) => variable.space === space && !variable.decorations.builtin);
}

/** Whether the stage can have inputs, or outputs, that are not built in. */
export function hasVaryings(stage: Stage, space: Space): boolean {
  return stage === 'mesh' ? space === 'output' : stage !== 'compute' && !isVulkanOnly(stage);
}

/** Geometry, tessellation and mesh shaders see most variables as arrays, with an element for each vertex or primitive. */
export function isArrayed(stage: Stage, space: Space): boolean {
  if (stage === 'mesh') return space === 'output';
  return stage === 'tess_control' || (space === 'input' && (stage === 'geometry' || stage === 'tess_evaluation'));
}

/** Whether the variable, or any member of it, has one value for each primitive. */
export function isPerPrimitive(type: Type, decorations: Varying): boolean {
  const block = innermostElement(type);
  return decorations.perPrimitive ?? (block.kind === 'struct' && block.members.some((member) => member.perPrimitive));
}

export function typePerVertex({ type, space, decorations }: Variable, stage: Stage): Type {
  const hasVertices = isArrayed(stage, space) ? !decorations.patch : decorations.interpolation === 'pervertex';
  return hasVertices && type.kind === 'array' ? type.element : type;
}

export function locationCount(type: Type): number {
  if (isScalarOrVector(type)) return type.scalar.bits * type.length > 128 ? 2 : 1;
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + locationCount(member.type), 0);
  return partCount(type) * locationCount(partType(type, 0));
}

function qualified(outer: Varying, inner: Varying): Varying {
  return {
    component: inner.component ?? outer.component,
    interpolation: inner.interpolation ?? outer.interpolation,
    sampling: inner.sampling ?? outer.sampling,
    invariant: inner.invariant ?? outer.invariant,
    patch: inner.patch ?? outer.patch,
    perPrimitive: inner.perPrimitive ?? outer.perPrimitive,
  };
}

function slotAt(
  location: number | undefined,
  name: string,
  type: ScalarOrVector,
  path: Slot['path'],
  qualifiers: Varying,
): Slot {
  const { component, interpolation, sampling, invariant, patch, perPrimitive } = qualifiers;
  return { location, name, type, path, component, interpolation, sampling, invariant, patch, perPrimitive };
}

export function slotsOf(variable: Variable, stage: Stage): Slot[] {
  const { decorations } = variable;
  const whole = typePerVertex(variable, stage);
  const name = decorations.anonymous ? '' : interfaceName(variable);
  if (isScalarOrVector(whole)) return [slotAt(decorations.location, name, whole, NONE, decorations)];
  const slots: Slot[] = [];
  let location = decorations.location;
  const visit = (type: Type, name: string, path: number[], qualifiers: Varying): void => {
    if (isScalarOrVector(type)) {
      slots.push(slotAt(location, name, type, path, qualifiers));
      if (location !== undefined) location += locationCount(type);
    } else if (type.kind === 'struct') {
      for (const [i, member] of type.members.entries()) {
        location = member.location ?? location;
        visit(member.type, name ? `${name}.${member.name}` : member.name, [...path, i], qualified(qualifiers, member));
      }
    } else {
      for (let i = 0; i < partCount(type); i++) visit(partType(type, i), `${name}[${i}]`, [...path, i], qualifiers);
    }
  };
  visit(whole, name, [], decorations);
  return slots;
}

/** Returns the index of a varying's first component, counting four components for each location. */
export function firstComponent({ location = 0, component = 0 }: Pick<Varying, 'location' | 'component'>): number {
  return 4 * location + component;
}

/** The vertex outputs that feed the compatibility profile's colour inputs, which have different names. */
const COLOR_OUTPUTS = new Map<Predeclared | undefined, string>([
  ['color', 'gl_FrontColor'],
  ['secondaryColor', 'gl_FrontSecondaryColor'],
]);

/** The name that both ends of a varying share. */
export function varyingName(variable: Declaration): string {
  return COLOR_OUTPUTS.get(variable.decorations.predeclared) ?? interfaceName(variable);
}

/** Whether a variable passes between two stages, and so is not a vertex attribute, a fragment output or a built-in. */
export function isVarying({ space, decorations }: Variable, stage: Stage): boolean {
  return !decorations.builtin && (space === 'input' ? stage !== 'vertex' : space === 'output' && stage !== 'fragment');
}

/** Whether the input makes a fragment shader run for each sample, which it does even if its value is not needed. */
export function shadesSamples({ space, decorations }: Variable, stage: Stage): boolean {
  const { builtin, sampling, referenced } = decorations;
  const isPerSample = sampling === 'sample' || builtin === 'sampleId' || builtin === 'samplePosition';
  return isPerSample && stage === 'fragment' && space === 'input' && referenced === true;
}

/** Whether an input must stay in the interface even if the code does not read it. */
export function isAlwaysActive(input: Variable, stage: Stage): boolean {
  return input.decorations.alwaysActive === true || shadesSamples(input, stage);
}

/**
 * Hashes a name with FNV-1a, and folds in the high half. Locations depend on it, so it must not change between
 * releases.
 */
export function hashOfName(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return (hash ^ (hash >>> 16)) >>> 0;
}
