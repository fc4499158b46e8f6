/**
 * Splits each result and loop parameter that is a vector, a matrix or a struct into one for each scalar. With
 * `scalarize`, this leaves no vector alive across control flow, and lets dead components go.
 *
 *   %v: vec2 = if %c { exit %a } else { exit %b };  use %v
 *   =>   %x, %y = if %c { exit %a.x, %a.y } else { exit %b.x, %b.y };  use (construct %x, %y)
 *
 * An array stays whole, since it may be indexed at run time. `simplify` removes the extractions and constructions.
 */
import { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isJump, NONE } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isComposite, partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

const splits = ({ type }: { type: Type }): boolean => isComposite(type) && type.kind !== 'array';

function partTypes(type: Type): Type[] {
  return Array.from({ length: partCount(type) }, (_, i) => partType(type, i));
}

function leafTypes(type: Type): Type[] {
  return splits({ type }) ? partTypes(type).flatMap(leafTypes) : [type];
}

export function splitMergedValues(module: Module): boolean {
  const b = new Builder(module);
  const leaves = new Map<Inst, Inst[]>();
  /** The leaves of values that came from one variable share ids, so that they can share registers again. */
  const firstOfVariable = new Map<number, Inst[]>();

  const takeApart = (value: Inst): Inst[] =>
    leaves.get(value) ?? (splits(value) ? b.parts(value).flatMap(takeApart) : [value]);
  const putTogether = (type: Type, rest: Inst[]): Inst => {
    if (!splits({ type })) return rest.splice(0, 1)[0];
    const parts = partTypes(type).map((part) => putTogether(part, rest));
    return b.construct(type, parts);
  };
  /** `add` makes a receiver. The caller replaces the list that it adds to with the one that this returns. */
  const split = (receivers: readonly Inst[], add: (type: Type, name: string) => Inst): Inst[] =>
    receivers.flatMap((whole) => {
      if (!splits(whole)) return [whole];
      const parts = leafTypes(whole.type).map((type) => add(type, whole.name));
      const first = whole.variableId ? getOrInsert(firstOfVariable, whole.variableId, () => parts) : NONE;
      for (const [i, part] of parts.entries()) {
        part.flags = whole.flags;
        part.variableId = first[i]?.id ?? 0;
      }
      leaves.set(whole, parts);
      return parts;
    });

  walkModule(module, (inst) => {
    b.at(inst);
    if (isJump(inst) || inst.op === Op.loop) inst.args = inst.args.flatMap(takeApart);
    else {
      // A value is rebuilt at each use, since a continuing region sees the loop's parameters but not its body.
      inst.args = inst.args.map((arg) => (leaves.has(arg) ? putTogether(arg.type, [...takeApart(arg)]) : arg));
    }
    if (inst.results.some(splits))
      inst.results = split([...inst.results], (type, name) => module.addResult(inst, type, name));
    for (const region of inst.regions) {
      if (region.params.some(splits))
        region.params = split([...region.params], (type, name) => module.addParam(region, type, name));
    }
  });
  return leaves.size > 0;
}

export const SPLIT_MERGED_VALUES: Pass = { name: 'split-merged-values', run: splitMergedValues };
