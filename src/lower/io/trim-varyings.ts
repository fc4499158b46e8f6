/**
 * Removes varyings between the last two stages of a program: those that the fragment shader does not read, those that
 * are constant, and those that duplicate another.
 *
 *   store @a, %v;  store @b, %v;  store @c, 1.0   ||   load @a;  load @b;  load @c
 *   =>   store @a, %v   ||   load @a;  1.0
 *
 * The remaining varyings keep their locations.
 */

import { variableUses } from '../../analysis/variable-uses.js';
import { matchVaryings } from '../../interface/match-varyings.js';
import { locationCount, slotsOf, varyingsOf } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isScalarOrVector } from '../../ir/type-queries.js';
import { someInst } from '../../ir/walk.js';
import type { ProgramPass } from '../../pass/pass.js';
import { takingPointersInto } from '../inline-required.js';
import { retypePaths } from '../resources/retype.js';
import { computeInput, makePrivate } from './io-to-temporaries.js';

export interface TrimOptions {
  /** Whether all outputs stay, as they must where the API picks them by name for transform feedback. */
  readonly keepOutputs: boolean;
}

export function trimVaryings(modules: readonly Module[], { keepOutputs }: TrimOptions): boolean {
  const [producer, consumer] = modules.slice(-2);
  if (consumer?.stage !== 'fragment' || modules.some(takesInterfacePointers)) return false;
  const inputs = varyingsOf(consumer, 'input');
  const needed = trimInputs(producer, consumer, inputs);
  const taken = new Set(needed.flatMap((input) => locationsOf(input, consumer)));
  return (!keepOutputs && trimOutputs(producer, taken)) || needed.length < inputs.length;
}

/** Makes the unneeded inputs private, and returns those that remain. */
function trimInputs(producer: Module, consumer: Module, inputs: readonly Variable[]): Variable[] {
  const outputs = matchVaryings(producer, consumer);
  const [reads, values] = [variableUses(consumer), finalValues(producer)];
  const carriers = new Map<string, Variable>();
  const needed: Variable[] = [];
  for (const input of inputs) {
    const output = outputs.get(input);
    const isOnlyLoaded = reads.get(input)?.direct.every(({ op }) => op === Op.load);
    const isPlain = output && isOnlyLoaded && isScalarOrVector(input.type) && input.type === output.type;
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
  return needed;
}

function trimOutputs(producer: Module, taken: ReadonlySet<number>): boolean {
  const unread = varyingsOf(producer, 'output').filter(
    (output) => !output.decorations.feedback && !locationsOf(output, producer).some((location) => taken.has(location)),
  );
  unread.forEach(makePrivate);
  retypePaths(producer);
  return unread.length > 0;
}

/** Whether the input is interpolated per sample. Even an unused one turns on sample shading, so it must stay. */
function isPerSample({ decorations }: Variable): boolean {
  return decorations.sampling === 'sample';
}

function locationsOf(variable: Variable, { stage }: Module): number[] {
  return slotsOf(variable, stage).flatMap(({ location = 0, type }) =>
    locationCount(type) > 1 ? [location, location + 1] : [location],
  );
}

const takesInterfacePointers = (module: Module): boolean => takingPointersInto('input', 'output')(module).length > 0;

/** Finds the final value of each output that is written exactly once, as a whole and unconditionally. */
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

export const TRIM_VARYINGS: ProgramPass<TrimOptions> = { name: 'trim-varyings', runOnProgram: trimVaryings };
