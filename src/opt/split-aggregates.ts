/**
 * Scalar replacement of aggregates: splits a local struct or array that is written part by part into a variable for
 * each part, which `promote-variables` can then promote. Copies of the whole become copies of the parts.
 *
 *   %s = var $Ray;  %p = access %s, 1;  store %p, %v;  %w = load %s
 *   =>   %s_origin = var;  %s_dir = var;  store %s_dir, %v;  %w = construct (load %s_origin), (load %s_dir)
 *
 * An aggregate that is only written whole is better promoted whole. One that is indexed dynamically or passed by
 * pointer cannot be split.
 */
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { constantIndex, type Func, type Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { isAggregate, partCount, partType } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import { walk } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

/** The most parts that an aggregate is split into. With more, copying the whole costs more than splitting gains. */
const MOST_PARTS = 64;

/** A variable, or a part of one that some constant path reaches. */
class Place {
  readonly parts: Place[] = [];
  writtenInParts = false;
  indivisible = false;
  /** The new variable for this part, if the part is not split further. */
  pointer: Inst | undefined = undefined;

  constructor(
    readonly type: Type,
    readonly whole: Place | undefined,
  ) {}

  get split(): boolean {
    return this.writtenInParts && !this.indivisible && isAggregate(this.type) && partCount(this.type) <= MOST_PARTS;
  }

  part(index: number): Place {
    this.parts[index] ??= new Place(partType(this.type, index), this);
    return this.parts[index];
  }
}

export function splitAggregates(module: Module): boolean {
  if (!module.mayHave(Op.var)) return false;
  const start = module.idBound;
  const builder = new Builder(module);
  for (const fn of module.functions) {
    const places = findPlaces(fn);
    if (places.size > 0 && [...places.values()].some((place) => place.split)) rewrite(builder, fn, places);
  }
  return module.idBound > start;
}

function isLocalPath(value: Inst): boolean {
  return value.op === Op.var ? isAggregate(value.pointee) : value.op === Op.access && value.space === 'function';
}

function findPlaces(fn: Func): Map<Inst, Place> {
  const places = new Map<Inst, Place>();
  walk(fn.body, (inst) => {
    if (inst.op === Op.var && isAggregate(inst.pointee)) places.set(inst, new Place(inst.pointee, undefined));
    if (places.size === 0 || inst.op === Op.load) return;
    for (let i = 0; i < inst.args.length; i++) {
      const arg = inst.args[i];
      const place = isLocalPath(arg) ? places.get(arg) : undefined;
      if (!place) continue;
      const index = inst.op === Op.access ? (constantIndex(inst.args[1]) ?? -1) : -1;
      if (index >= 0 && index < partCount(place.type)) {
        places.set(inst, place.part(index));
        continue;
      }
      place.indivisible ||= inst.op !== Op.store;
      for (let whole = place.whole; whole; whole = whole.whole) whole.writtenInParts = true;
    }
  });
  return places;
}

function rewrite(builder: Builder, fn: Func, places: Map<Inst, Place>): void {
  /**
   * The pointers to aggregates that are being split. They are removed from the code, so their users look them up here.
   */
  const divided = new Map<Inst, Place>();

  const declare = (place: Place, name: string): void => {
    const { type } = place;
    if (!place.split) place.pointer = builder.variable(type, name);
    for (let i = 0; place.split && i < partCount(type); i++) {
      declare(place.part(i), name && `${name}_${type.kind === 'struct' ? type.members[i].name : i}`);
    }
  };
  const load = (place: Place): Inst =>
    place.pointer ? builder.load(place.pointer) : builder.construct(place.type, place.parts.map(load));
  const store = (place: Place, value: Inst): void => {
    if (place.pointer) builder.store(place.pointer, value);
    else for (const [i, part] of place.parts.entries()) store(part, builder.extract(value, i));
  };

  walk(fn.body, (inst) => {
    if (!hasTrait(inst.op, Trait.variable)) return;
    const place = inst.op === Op.var ? places.get(inst) : divided.get(inst.args[0]);
    if (!place?.split) return;
    builder.at(inst);
    if (inst.op === Op.var) {
      declare(place, inst.name);
      divided.set(inst, place);
    } else if (inst.op === Op.access) {
      const part = places.get(inst) as Place;
      if (part.pointer) inst.forwardTo(part.pointer);
      else divided.set(inst, part);
    } else if (inst.op === Op.load) inst.forwardTo(load(place));
    else store(place, inst.args[1]);
    inst.remove();
  });
}

export const SPLIT_AGGREGATES: Pass = { name: 'split-aggregates', run: splitAggregates };
