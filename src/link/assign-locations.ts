/**
 * Gives a location to every input and output that has none. Attributes and colour outputs take the lowest free ones in
 * the order declared. Varyings go by name, so that two shaders compiled apart agree if they declare the same ones.
 */
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { partType } from '../ir/types.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { Context } from '../target/context.js';
import { interfaceName } from '../target/resources.js';
import { firstLane, locationCount, slotsOf, typePerVertex, varyingName, varyingsOf } from '../target/slots.js';
import { hasLocation, matchByName } from './match-varyings.js';

/** Far more than any GPU has, and few enough to list one by one. */
const MAX_LOCATIONS = 1024;
const MAX_ATTRIBUTES = 16;

/**
 * A shader declares the compatibility profile's varyings only by using them, so two shaders seldom have the same ones.
 * Compiled apart, they find each at a place of its own.
 */
const HOMES = new Map(
  ['gl_FrontColor', 'gl_FrontSecondaryColor', 'gl_FogFragCoord', 'gl_BackColor', 'gl_BackSecondaryColor'].map(
    (name, i) => [name, 13 - i],
  ),
);

/** Such a part shares its location with nothing, however few components it has. */
function isInStructOrMatrix(variable: Variable, { stage }: Module, path: readonly number[]): boolean {
  let type = typePerVertex(variable, stage);
  let structs = variable.decorations.block ? -1 : 0;
  for (const index of path) {
    if (type.kind === 'matrix' || (type.kind === 'struct' && ++structs > 0)) return true;
    type = partType(type, index);
  }
  return false;
}

/** The locations on one side of a stage, or between two. */
class Locations {
  private readonly taken = new Set<number>();

  constructor(private readonly diagnostics: Diagnostics) {}

  /** Takes the locations that are written out, and gives the variables that have none. */
  reserve(module: Module, space: 'input' | 'output'): Variable[] {
    const variables = varyingsOf(module, space);
    const owners = new Map<number, Variable>();
    // OpenGL lets attributes alias, so long as only one is read.
    const exclusive = module.stage !== 'vertex' || space === 'output';
    for (const variable of variables) {
      const name = interfaceName(variable);
      if (locationCount(variable.type) > MAX_LOCATIONS) {
        this.diagnostics.fatal(variable.span, `'${name}' needs more than ${MAX_LOCATIONS} locations`);
      }
      for (const slot of hasLocation(variable) ? slotsOf(variable, module.stage) : []) {
        const whole = isInStructOrMatrix(variable, module, slot.path);
        const lanes = whole ? 4 * locationCount(slot.type) : slot.type.length * Math.ceil(slot.type.scalar.bits / 32);
        for (let i = 0; i < lanes; i++) {
          const lane = firstLane(slot) + i;
          const key = 4 * lane + (variable.decorations.index ? 2 : 0) + (slot.patch ? 1 : 0);
          const owner = owners.get(key);
          if (owner && exclusive) {
            this.diagnostics.error(
              variable.span,
              `'${name}' and '${interfaceName(owner)}' overlap at location ${lane >> 2}`,
            );
          }
          owners.set(key, variable);
          this.taken.add(lane >> 2);
        }
      }
    }
    return variables.filter((variable) => !hasLocation(variable));
  }

  /** Puts the variables, which are the ends of one varying, in the first run of `count` free locations from `from` on. */
  place(variables: readonly Variable[], count: number, from = 0): void {
    let location = from;
    for (let end = from; end < location + count; end++) if (this.taken.has(end)) location = end + 1;
    for (let i = 0; i < count; i++) this.taken.add(location + i);
    for (const { decorations } of variables) decorations.location = location;
  }
}

export function assignLocations(modules: readonly Module[], { diagnostics }: Context): void {
  const [first, last] = [modules[0], modules[modules.length - 1]];
  assignOneSide(first, 'input', diagnostics);
  for (let i = 1; i < modules.length; i++) assignBetween(modules[i - 1], modules[i], diagnostics);
  assignOneSide(last, 'output', diagnostics);
}

/** For a target that matches all else by name. */
export function assignColorLocations(module: Module, { diagnostics }: Context): void {
  if (module.stage === 'fragment') assignOneSide(module, 'output', diagnostics);
}

/** `gl_TexCoord` comes last, since its length is only as great as each shader needs. */
function byName(a: Variable, b: Variable): number {
  const [first, second] = [varyingName(a), varyingName(b)];
  return Number(first === 'gl_TexCoord') - Number(second === 'gl_TexCoord') || (first < second ? -1 : 1);
}

function countIn(module: Module, variable: Variable): number {
  return locationCount(typePerVertex(variable, module.stage));
}

function assignOneSide(module: Module, space: 'input' | 'output', diagnostics: Diagnostics): void {
  const locations = new Locations(diagnostics);
  const open = locations.reserve(module, space);
  const isVarying = module.stage !== (space === 'input' ? 'vertex' : 'fragment');
  if (isVarying) {
    open.sort(byName);
  } else if (open.reduce((sum, variable) => sum + countIn(module, variable), 0) > MAX_ATTRIBUTES) {
    open.sort((a, b) => Number(!a.decorations.referenced) - Number(!b.decorations.referenced));
  }
  for (const variable of open) {
    locations.place([variable], countIn(module, variable), isVarying ? HOMES.get(varyingName(variable)) : 0);
  }
}

function assignBetween(producer: Module, consumer: Module, diagnostics: Diagnostics): void {
  const locations = new Locations(diagnostics);
  locations.reserve(producer, 'output');
  locations.reserve(consumer, 'input');
  for (const [input, output] of [...matchByName(producer, consumer)].sort(([a], [b]) => byName(a, b))) {
    const placed = [input, output].find(hasLocation);
    if (placed) {
      const [{ location, component }] = slotsOf(placed, placed === input ? consumer.stage : producer.stage);
      Object.assign((placed === input ? output : input).decorations, { location, component });
    } else {
      locations.place([input, output], Math.max(countIn(consumer, input), countIn(producer, output)));
    }
  }
  for (const [module, space] of [
    [producer, 'output'],
    [consumer, 'input'],
  ] as const) {
    for (const variable of varyingsOf(module, space)) {
      if (!hasLocation(variable)) locations.place([variable], countIn(module, variable));
    }
  }
}
