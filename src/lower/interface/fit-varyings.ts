/**
 * Fits the varyings, which are scalars and vectors by now, to WebGPU's rules: both ends are interpolated alike, integers
 * are flat, every input has its output, and there are at most 16. Where there would be more, they are packed end to end.
 *
 *   vec3 a at 0, vec3 b at 1, vec2 c at 2   =>   a at 0.xyz, b at 0.w and 1.xy, c at 1.zw
 */
import type { Builtin } from '../../ir/interface.js';
import { alignUp } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { isInteger, laneCount, partCount, scalarOf } from '../../ir/types.js';
import type { Context } from '../../target/context.js';
import { firstLane, locationCount, varyingsOf } from '../../target/slots.js';
import { connectVaryings, findBuiltin, makePrivate } from './stand-ins.js';

/** WebGPU's `maxInterStageShaderVariables`, unless a device is asked for more. */
const LIMIT = 16;
/** Each counts as a varying. */
const COUNTED: readonly Builtin[] = [
  'frontFacing',
  'sampleId',
  'sampleMask',
  'primitiveId',
  'subgroupSize',
  'subgroupInvocationId',
];
/** So many leave room for all of those, even at two locations each. */
const ALWAYS_FIT = (LIMIT - COUNTED.length) / 2;

/** The ends of a varying, of which a shader that is compiled alone has one. The last decides how it is interpolated. */
type Ends = readonly Variable[];

export function fitVaryings(modules: readonly Module[], context: Context): void {
  const vertex = modules.find(({ stage }) => stage === 'vertex');
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  const outputs = vertex ? varyingsOf(vertex, 'output') : [];
  const inputs = fragment ? varyingsOf(fragment, 'input') : [];
  const varyings = vertex && fragment ? connect(vertex, fragment) : outputs.concat(inputs).map((end) => [end]);
  varyings.forEach(interpolateAlike);
  if (modules.length > 1 || varyings.length > ALWAYS_FIT) makeRoom(varyings, vertex, fragment, context);
}

function interpolateAlike(ends: Ends): void {
  const { type, decorations } = ends[ends.length - 1];
  const interpolation = isInteger(scalarOf(type)) || scalarOf(type).bits === 64 ? 'flat' : decorations.interpolation;
  const sampling = interpolation === 'flat' ? undefined : decorations.sampling;
  for (const { decorations: own } of ends) {
    if (own.interpolation !== interpolation || own.sampling !== sampling || own.invariant)
      Object.assign(own, { interpolation, sampling, invariant: undefined });
  }
}

function makeRoom(
  varyings: readonly Ends[],
  vertex: Module | undefined,
  fragment: Module | undefined,
  context: Context,
): void {
  const { diagnostics, targetName } = context;
  const isAlone = !vertex || !fragment;
  const distances = vertex && findBuiltin(vertex, 'output', 'clipDistance');
  const builtins = COUNTED.filter((builtin) => fragment && findBuiltin(fragment, 'input', builtin));
  const end = LIMIT - Math.ceil((distances ? partCount(distances.type) : 0) / 4);
  const room = Math.min(end, LIMIT - builtins.length);
  const locations = new Set<number>();
  for (const [{ type, decorations }] of varyings)
    locations.add(decorations.location as number).add((decorations.location as number) + locationCount(type) - 1);
  if (
    locations.size === 0 ||
    (locations.size <= room && (isAlone || [...locations].every((location) => location < end)))
  )
    return;
  const needed = pack(varyings);
  const { span } = varyings[varyings.length - 1][0];
  if (isAlone) {
    const message = `the varyings are packed to fit ${targetName}, and a stage that is compiled apart may not find them`;
    diagnostics.warn(span, message, 'compile the vertex and fragment shaders together, as a program');
  }
  if (needed > room) {
    const message = `the varyings fill ${needed} locations, and ${targetName} has room for ${room} unless the device is asked for more`;
    diagnostics.warn(span, message, 'raise maxInterStageShaderVariables');
  }
}

/** An output that nothing reads, and an input that nothing writes, become private. */
function connect(vertex: Module, fragment: Module): Ends[] {
  const isRead = ({ decorations }: Variable): boolean => decorations.referenced || !fragment.modes.glsl;
  const varyings = connectVaryings(vertex, fragment, isRead);
  const read = new Set(varyings.flat());
  for (const output of varyingsOf(vertex, 'output')) if (!read.has(output)) makePrivate(output);
  return varyings;
}

/** Varyings can share a location if they have one scalar type and are interpolated alike. Gives the locations filled. */
function pack(varyings: readonly Ends[]): number {
  const classes = new Map<string, Ends[]>();
  for (const ends of varyings.toSorted(([a], [b]) => firstLane(a.decorations) - firstLane(b.decorations))) {
    const [{ type, decorations }] = ends;
    const key = `${scalarOf(type).name} ${decorations.interpolation ?? 'smooth'} ${decorations.sampling}`;
    if (!classes.get(key)?.push(ends)) classes.set(key, [ends]);
  }
  let lane = 0;
  for (const members of classes.values()) {
    for (const ends of members.sort(([a], [b]) => laneCount(b.type) - laneCount(a.type))) {
      for (const end of ends) Object.assign(end.decorations, { location: lane >> 2, component: lane & 3 });
      lane += laneCount(ends[0].type) * Math.ceil(scalarOf(ends[0].type).bits / 32);
    }
    lane = alignUp(lane, 4);
  }
  return lane / 4;
}
