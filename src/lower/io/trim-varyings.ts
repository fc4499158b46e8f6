/**
 * Saves varyings between the last two stages of a program: those that no fragment reads, those that are constant, and
 * those that repeat another.
 *
 *   store @a, %v;  store @b, %v;  store @c, 1.0   ||   load @a;  load @b;  load @c   =>   store @a, %v   ||   load @a;  1.0
 *
 * The others keep their locations. Where the API picks outputs by name for transform feedback, all outputs stay.
 */

import { variableUses } from '../../analysis/variable-uses.js';
import { matchVaryings } from '../../interface/match-varyings.js';
import { locationCount, slotsOf, varyingsOf } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isLaneType } from '../../ir/types.js';
import { someInst } from '../../ir/walk.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { retypePaths } from '../resources/retype.js';
import { computeInput, makePrivate } from './io-to-temporaries.js';

export function trimVaryings(modules: readonly Module[], context: Context): void {
  const last = modules.length - 1;
  if (last > 0 && modules[last].stage === 'fragment' && !modules.some(takesInterfacePointers))
    trimBetween(modules[last - 1], modules[last], context);
}

function trimBetween(producer: Module, consumer: Module, { capabilities }: Context): void {
  const outputs = matchVaryings(producer, consumer);
  const [reads, values] = [variableUses(consumer), finalValues(producer)];
  const carriers = new Map<string, Variable>();
  const needed: Variable[] = [];
  for (const input of varyingsOf(consumer, 'input')) {
    const output = outputs.get(input);
    const isOnlyLoaded = reads.get(input)?.direct.every(({ op }) => op === Op.load);
    const isPlain = output && isOnlyLoaded && isLaneType(input.type) && input.type === output.type;
    const value = isPlain && !isPerSample(input) ? values.get(output.pointer) : undefined;
    const { interpolation, sampling, precision } = input.decorations;
    const key = `${value?.id} ${interpolation} ${sampling} ${precision} ${output?.decorations.precision}`;
    const twin = carriers.get(key);
    if (!reads.has(input) && !isPerSample(input)) makePrivate(input);
    else if (value?.op === Op.constant) computeInput(consumer, input, () => consumer.constant(value.type, value.value));
    else if (twin) computeInput(consumer, input, (b) => b.load(twin.pointer));
    else {
      if (value) carriers.set(key, input);
      needed.push(input);
    }
  }
  retypePaths(consumer);
  if (capabilities.implicitLocations || !capabilities.locatedVaryings) return;
  const taken = new Set(needed.flatMap((input) => locationsOf(input, consumer)));
  for (const output of varyingsOf(producer, 'output')) {
    if (!output.decorations.feedback && !locationsOf(output, producer).some((location) => taken.has(location)))
      makePrivate(output);
  }
  retypePaths(producer);
}

/** Merely to have such an input makes the shader run for each sample. */
function isPerSample({ decorations }: Variable): boolean {
  return decorations.sampling === 'sample';
}

function locationsOf(variable: Variable, { stage }: Module): number[] {
  return slotsOf(variable, stage).flatMap(({ location = 0, type }) =>
    locationCount(type) > 1 ? [location, location + 1] : [location],
  );
}

function takesInterfacePointers({ functions }: Module): boolean {
  const isInterface = ({ type }: Inst): boolean => type.kind === 'pointer' && ['input', 'output'].includes(type.space);
  return functions.some((fn) => fn.params.some(isInterface));
}

/** What each output holds in the end, for those that are written once, whole, and whichever way the shader goes. */
function finalValues(module: Module): Map<Inst, Inst> {
  const values = new Map<Inst, Inst>();
  if (module.stage === 'geometry') return values;
  const uses = variableUses(module);
  for (let inst = module.entry.body.first; inst; inst = inst.next) {
    if (inst.regions.some((region) => someInst(region, ({ op }) => op === Op.return))) break;
    const [pointer, value] = inst.args;
    if (inst.op === Op.store && pointer.op === Op.global && uses.get(pointer.variable)?.writes.length === 1)
      values.set(pointer, value);
  }
  return values;
}

export const TRIM_VARYINGS: ProgramPass<Context> = { name: 'trim-varyings', runOnProgram: trimVaryings };
