/**
 * Fits the varyings, which are scalars and vectors by now, to WebGPU's rules: both ends are interpolated alike,
 * integers are flat, every input has its output, and there are at most 16, or 15 in compatibility mode. Where there
 * would be more, they are packed end to end.
 *
 *   vec3 a at 0, vec3 b at 1, vec2 c at 2   =>   a at 0.xyz, b at 0.w and 1.xy, c at 1.zw
 */

import { firstComponent, locationCount, varyingsOf } from '../../../interface/slots.js';
import { alignUp } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { componentCount, isInteger, partCount, scalarOf } from '../../../ir/type-queries.js';
import { connectVaryings, findBuiltin, makePrivate } from '../../../lower/io/io-to-temporaries.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';
import type { WebGpuOptions } from '../../webgpu-options.js';
import { COUNTED_AS_VARYINGS, defaultLimit } from '../required-limits.js';

/** A varying's output and input, or just one if its stage is compiled alone. The last sets the interpolation. */
type Ends = readonly Variable[];

export function fitVaryings(modules: readonly Module[], options: WebGpuOptions, report: Reporter): boolean {
  const vertex = modules.find(({ stage }) => stage === 'vertex');
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  const ends = (vertex ? varyingsOf(vertex, 'output') : []).concat(fragment ? varyingsOf(fragment, 'input') : []);
  if (ends.length === 0) return false;
  const varyings = vertex && fragment ? connect(vertex, fragment) : ends.map((end) => [end]);
  const requalified = varyings.filter(interpolateAlike).length > 0;
  const before = ends.map(({ decorations }) => firstComponent(decorations));
  const limit = defaultLimit('maxInterStageShaderVariables', options);
  if (varyings.length > 0) makeRoom(varyings, vertex, fragment, limit, report);
  return requalified || ends.some((end, i) => end.space === 'private' || firstComponent(end.decorations) !== before[i]);
}

function interpolateAlike(ends: Ends): boolean {
  const { type, decorations } = ends[ends.length - 1];
  const interpolation = isInteger(scalarOf(type)) || scalarOf(type).bits === 64 ? 'flat' : decorations.interpolation;
  const sampling = interpolation === 'flat' ? undefined : decorations.sampling;
  const alike = { interpolation, sampling, fromEitherVertex: decorations.fromEitherVertex, invariant: undefined };
  return ends.filter((end) => redecorate(end, alike)).length > 0;
}

function makeRoom(
  varyings: readonly Ends[],
  vertex: Module | undefined,
  fragment: Module | undefined,
  limit: number,
  { diagnostics, targetName }: Reporter,
): void {
  const distances = vertex && findBuiltin(vertex, 'output', 'clipDistance');
  const builtins = COUNTED_AS_VARYINGS.filter((builtin) => fragment && findBuiltin(fragment, 'input', builtin));
  const end = limit - Math.ceil((distances ? partCount(distances.type) : 0) / 4);
  const room = Math.min(end, limit - builtins.length);
  const used = new Set<number>();
  for (const ends of varyings) for (const location of locationsOf(ends[0])) used.add(location);
  let needed = used.size;
  if (vertex && fragment) {
    if (needed > room || [...used].some((location) => location >= end)) needed = pack(varyings, new Set());
  } else needed = fitAlone(varyings, used, limit);
  if (needed > room) {
    const message = `the varyings need ${needed} locations, and ${targetName} has room for ${room} unless the device is asked for more`;
    const hint = vertex && fragment ? '' : 'compile the vertex and fragment shaders together as a program, or ';
    diagnostics.warn(varyings[varyings.length - 1][0].span, message, `${hint}raise maxInterStageShaderVariables`);
  }
}

function locationsOf({ type, decorations }: Variable): number[] {
  const first = decorations.location as number;
  return locationCount(type) > 1 ? [first, first + 1] : [first];
}

function wordsIn({ type }: Variable): number {
  return componentCount(type) * Math.ceil(scalarOf(type).bits / 32);
}

/**
 * Packs the varyings of a stage that is compiled alone, and gives the number of locations needed. It goes by the
 * declarations alone, so that the other stage packs them alike.
 *
 * A stage that declares fewer varyings may not pack them. It must find no other varying of the right type where it
 * expects one. So each packed location holds four components, which no narrower input matches, and nothing is packed
 * into a location where a four-component varying is expected.
 */
function fitAlone(varyings: readonly Ends[], used: ReadonlySet<number>, limit: number): number {
  const variables = varyings.map(([variable]) => variable);
  const isDisplaced = ({ decorations }: Variable): boolean => decorations.displacement !== undefined;
  const fits = (variable: Variable): boolean => locationsOf(variable).every((location) => location < limit);
  const needed = used.size + Number(variables.some(isDisplaced));
  if (needed <= limit && variables.filter(isDisplaced).every(fits)) return needed;

  const reserved = new Set<number>();
  const moving: Variable[] = [];
  for (const variable of variables) {
    const isWide = wordsIn(variable) >= 4;
    const stays = isWide && !isDisplaced(variable) && fits(variable);
    const { displacement = 0 } = variable.decorations;
    if (isWide) for (const location of locationsOf(variable)) reserved.add(location - displacement);
    if (!stays) moving.push(variable);
  }
  const declaredLocations = moving.map(
    ({ decorations: { location = 0, displacement = 0 } }) => location - displacement,
  );
  const end = pack(
    moving.map((variable) => [variable]),
    reserved,
  );
  const starts = new Set(moving.map(({ decorations }) => firstComponent(decorations)));
  for (const [i, variable] of moving.entries()) {
    const { decorations } = variable;
    const words = wordsIn(variable);
    // A varying that has a location to itself is given four components only if it does not start at the first.
    if (decorations.component === 0 && words < 4 && !starts.has(firstComponent(decorations) + words))
      decorations.component = 4 - words;
    decorations.displacement = (decorations.location as number) - declaredLocations[i];
  }
  const filled = new Set(variables.flatMap(locationsOf)).size;
  return Math.max(end, filled + 1);
}

/** Pairs outputs with inputs. An output that nothing reads, and an input that nothing writes, become private. */
function connect(vertex: Module, fragment: Module): Ends[] {
  const isRead = ({ decorations }: Variable): boolean => decorations.referenced || fragment.rules.declarationIsUse;
  const varyings = connectVaryings(vertex, fragment, isRead);
  const read = new Set(varyings.flat());
  for (const output of varyingsOf(vertex, 'output')) if (!read.has(output)) makePrivate(output);
  return varyings;
}

/**
 * Packs varyings into the locations that are not `reserved`, and gives the location after the last. Varyings can share
 * a location if they have one scalar type and are interpolated alike.
 */
function pack(varyings: readonly Ends[], reserved: ReadonlySet<number>): number {
  const classes = new Map<string, Ends[]>();
  for (const ends of varyings.toSorted(([a], [b]) => firstComponent(a.decorations) - firstComponent(b.decorations))) {
    const [{ type, decorations }] = ends;
    const key = `${scalarOf(type).name} ${decorations.interpolation ?? 'smooth'} ${decorations.sampling}`;
    if (!classes.get(key)?.push(ends)) classes.set(key, [ends]);
  }
  let next = 0;
  for (const members of classes.values()) {
    for (const ends of members.sort(([a], [b]) => componentCount(b.type) - componentCount(a.type))) {
      const words = wordsIn(ends[0]);
      while (reserved.has(next >> 2) || reserved.has((next + words - 1) >> 2)) next = alignUp(next + 1, 4);
      for (const end of ends) Object.assign(end.decorations, { location: next >> 2, component: next & 3 });
      next += words;
    }
    next = alignUp(next, 4);
  }
  return next / 4;
}

export const FIT_VARYINGS: ProgramPass<WebGpuOptions> = {
  name: 'fit-varyings',
  needs: ['locations', 'scalarOrVectorIo'],
  runOnProgram: fitVaryings,
};
