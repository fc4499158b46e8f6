/**
 * Assigns a location to every input and output that has none. Attributes and colour outputs take the lowest free
 * locations in declaration order. Varyings take them in name order, unless the adjacent stage is compiled separately:
 * see `place-varyings-by-name`.
 */

import { hasLocation, matchByName } from '../interface/match-varyings.js';
import { interfaceName } from '../interface/resources.js';
import { locationCount, type Slot, slotsOf, typePerVertex, varyingName, varyingsOf } from '../interface/slots.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { partType } from '../ir/type-queries.js';
import type { Pass, ProgramPass, Reporter } from '../pass/pass.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { LinkOptions } from './options.js';
import { placeVaryingsByName } from './place-varyings-by-name.js';

/** The most locations that one variable may need: far more than any GPU has, but few enough to enumerate. */
const MAX_LOCATIONS = 1024;
const MAX_ATTRIBUTES = 16;

/** Whether `path` leads into a struct or matrix. Such a part takes whole locations, however few components it has. */
function isInStructOrMatrix(variable: Variable, { stage }: Module, path: readonly number[]): boolean {
  let type = typePerVertex(variable, stage);
  let structs = variable.decorations.block ? -1 : 0;
  for (const index of path) {
    if (type.kind === 'matrix' || (type.kind === 'struct' && ++structs > 0)) return true;
    type = partType(type, index);
  }
  return false;
}

/** The components of one location that a variable occupies, as a bit mask. */
interface Claim {
  readonly name: string;
  readonly slot: Slot;
  readonly components: number;
}

/** A key that variables must agree on to share a location. Interpolation counts only for a fragment shader's inputs. */
function kindOf({ type: { scalar }, interpolation = 'smooth', sampling }: Slot, interpolated: boolean): string {
  return `${scalar.class === 'float'} ${scalar.bits} ${interpolated && interpolation + sampling}`;
}

/** Allocates the locations of one interface: a stage's inputs, its outputs, or the varyings between two stages. */
class Locations {
  readonly taken = new Set<number>();
  /** For each length, where the last free run of that length was found. The next search starts there. */
  private readonly found: number[] = [];

  constructor(private readonly diagnostics: Diagnostics) {}

  /** Reserves the locations that the source declares, and returns the variables that have none. */
  reserve(module: Module, space: 'input' | 'output'): Variable[] {
    const open: Variable[] = [];
    const claims = new Map<number, Claim[]>();
    for (const variable of varyingsOf(module, space)) {
      if (countIn(module, variable) > MAX_LOCATIONS)
        this.diagnostics.fatal(
          variable.span,
          `'${interfaceName(variable)}' needs more than ${MAX_LOCATIONS} locations`,
        );
      if (!hasLocation(variable)) open.push(variable);
      else for (const slot of slotsOf(variable, module.stage)) this.claim(slot, variable, module, claims);
    }
    return open;
  }

  private claim(slot: Slot, variable: Variable, module: Module, claims: Map<number, Claim[]>): void {
    const { type, path, component = 0 } = slot;
    const whole = path.length > 0 && isInStructOrMatrix(variable, module, path);
    const count = whole ? 4 * locationCount(type) : type.length * Math.ceil(type.scalar.bits / 32);
    let location = slot.location ?? 0;
    for (let rest = ((1 << count) - 1) << component; rest !== 0; rest >>>= 4, location++) {
      this.taken.add(location);
      // OpenGL lets attributes alias, so long as only one is read.
      if (module.stage === 'vertex' && variable.space === 'input') continue;
      const key = 4 * location + (variable.decorations.index ? 2 : 0) + (slot.patch ? 1 : 0);
      const claim: Claim = { name: interfaceName(variable), slot, components: rest & 15 };
      const earlier = claims.get(key);
      if (!earlier) claims.set(key, [claim]);
      else if (this.canShare(claim, earlier, location, variable, module)) earlier.push(claim);
    }
  }

  private canShare(
    claim: Claim,
    earlier: readonly Claim[],
    location: number,
    variable: Variable,
    module: Module,
  ): boolean {
    const interpolated = module.stage === 'fragment' && variable.space === 'input';
    const owner = earlier.find(({ components }) => components & claim.components);
    if (!owner && kindOf(claim.slot, interpolated) === kindOf(earlier[0].slot, interpolated)) return true;
    const message = owner
      ? `overlap at location ${location}`
      : `share location ${location}, but not a type and an interpolation`;
    this.diagnostics.error(variable.span, `'${claim.name}' and '${(owner ?? earlier[0]).name}' ${message}`);
    return false;
  }

  /** Assigns the first run of `count` free locations to the variables, which are the ends of one varying. */
  place(variables: readonly Variable[], count: number): void {
    let location = this.found[count] ?? 0;
    for (let end = location; end < location + count; end++) if (this.taken.has(end)) location = end + 1;
    this.found[count] = location;
    for (let i = 0; i < count; i++) this.taken.add(location + i);
    for (const { decorations } of variables) decorations.location = location;
  }
}

export function assignLocations(
  modules: readonly Module[],
  { apart }: LinkOptions,
  { diagnostics }: Reporter,
): boolean {
  return [
    assignOneSide(modules[0], 'input', diagnostics, apart),
    ...modules.slice(1).map((consumer, i) => assignBetween(modules[i], consumer, diagnostics)),
    assignOneSide(modules[modules.length - 1], 'output', diagnostics, apart),
  ].includes(true);
}

/** Assigns locations to colour outputs only, for a target that matches attributes and varyings by name. */
export function assignColorLocations(module: Module, _: unknown, { diagnostics }: Reporter): boolean {
  return module.stage === 'fragment' && assignOneSide(module, 'output', diagnostics);
}

/** Compares varyings by name. `gl_TexCoord` sorts last, since its length may differ between shaders. */
function byName(a: Variable, b: Variable): number {
  const isLast = ({ decorations }: Variable): number => Number(decorations.predeclared === 'texCoord');
  return isLast(a) - isLast(b) || (varyingName(a) < varyingName(b) ? -1 : 1);
}

function countIn(module: Module, variable: Variable): number {
  return locationCount(typePerVertex(variable, module.stage));
}

function assignOneSide(module: Module, space: 'input' | 'output', diagnostics: Diagnostics, apart = false): boolean {
  const locations = new Locations(diagnostics);
  const open = locations.reserve(module, space);
  if (open.length === 0) return false;
  const isVarying = module.stage !== (space === 'input' ? 'vertex' : 'fragment');
  if (isVarying) {
    open.sort(byName);
  } else if (open.reduce((sum, variable) => sum + countIn(module, variable), 0) > MAX_ATTRIBUTES) {
    open.sort((a, b) => Number(!a.decorations.referenced) - Number(!b.decorations.referenced));
  }
  const runs = open.map((variable) => ({ variable, count: countIn(module, variable) }));
  if (isVarying && apart) placeVaryingsByName(runs, locations.taken);
  else for (const { variable, count } of runs) locations.place([variable], count);
  return true;
}

function assignBetween(producer: Module, consumer: Module, diagnostics: Diagnostics): boolean {
  const locations = new Locations(diagnostics);
  const outputs = locations.reserve(producer, 'output');
  const inputs = locations.reserve(consumer, 'input');
  for (const [input, output] of [...matchByName(producer, consumer)].sort(([a], [b]) => byName(a, b))) {
    const placed = [input, output].find(hasLocation);
    if (placed) {
      const [{ location, component }] = slotsOf(placed, placed === input ? consumer.stage : producer.stage);
      Object.assign((placed === input ? output : input).decorations, { location, component });
    } else {
      locations.place([input, output], Math.max(countIn(consumer, input), countIn(producer, output)));
    }
  }
  for (const output of outputs) if (!hasLocation(output)) locations.place([output], countIn(producer, output));
  for (const input of inputs) if (!hasLocation(input)) locations.place([input], countIn(consumer, input));
  return outputs.length + inputs.length > 0;
}

export const ASSIGN_COLOR_LOCATIONS: Pass = { name: 'assign-color-locations', run: assignColorLocations };

export const ASSIGN_LOCATIONS: ProgramPass<LinkOptions> = { name: 'assign-locations', runOnProgram: assignLocations };
