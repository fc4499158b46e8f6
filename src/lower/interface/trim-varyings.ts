/**
 * Saves varyings between the last two stages of a program: those that no fragment reads, those that are constant, and
 * those that repeat another.
 *
 *   store @a, %v;  store @b, %v;  store @c, 1.0   ||   load @a;  load @b;  load @c   =>   store @a, %v   ||   load @a;  1.0
 *
 * The others keep their locations. Where the API picks outputs by name for transform feedback, all outputs stay.
 */
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isLaneType } from '../../ir/types.js';
import { someInst, walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { matchVaryings } from '../../target/match-varyings.js';
import { locationCount, slotsOf, varyingsOf } from '../../target/slots.js';
import { retypePaths } from '../resources/retype.js';
import { variableUses } from '../resources/variable-uses.js';
import { computeInput, makePrivate } from './stand-ins.js';

export function trimVaryings(modules: readonly Module[], { capabilities }: Context): void {
  const [producer, consumer] = modules.slice(-2);
  if (consumer?.stage !== 'fragment' || modules.some(takesInterfacePointers)) return;
  const outputs = matchVaryings(producer, consumer);
  const [reads, values] = [variableUses(consumer), finalValues(producer)];
  const interpolated = interpolatedAgain(consumer);
  const carriers = new Map<string, Variable>();
  const needed: Variable[] = [];
  for (const input of varyingsOf(consumer, 'input')) {
    const output = outputs.get(input);
    const isPlain = output && isLaneType(input.type) && input.type === output.type && !interpolated.has(input.pointer);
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

function interpolatedAgain(module: Module): Set<Inst> {
  const inputs = new Set<Inst>();
  walkModule(module, ({ op, args }) => {
    if (op >= Op.interpolateAtCentroid && op <= Op.interpolateAtOffset) inputs.add(rootOf(args[0]));
  });
  return inputs;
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
