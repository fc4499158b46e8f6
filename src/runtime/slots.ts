/** The binding points of a program: what its stages declare at each, and the layouts that follow from that. */

import type { Binding, Reflection } from '../reflect/reflection.js';

/** `GPUShaderStage`, which is not a global in every runtime that has WebGPU. */
const VISIBILITY: Partial<Record<Reflection['stage'], number>> = { vertex: 1, fragment: 2, compute: 4 };

export interface Slot {
  readonly group: number;
  /** The declarations at this binding point: one for each stage that has it, and more where blocks alias it. */
  readonly declarations: Binding[];
  /** The layout entry, or undefined if no stage uses the slot. */
  entry?: GPUBindGroupLayoutEntry;
}

/** Whether `name` is `whole`, or an element or member of it. */
export function isWithin(name: string, whole: string): boolean {
  return name === whole || name.startsWith(`${whole}[`) || name.startsWith(`${whole}.`);
}

/**
 * Whether a binding gets a dynamic offset. Loose uniforms and push constants change from draw to draw, and would
 * otherwise need a new bind group each time.
 */
function isDynamic({ kind }: Binding): boolean {
  return kind === 'uniforms' || kind === 'push-constants';
}

/** Returns a layout entry that covers both `entry` and a stage's use of `binding`. */
function widen(entry: GPUBindGroupLayoutEntry | undefined, binding: Binding, stage: number): GPUBindGroupLayoutEntry {
  // A texture that any stage samples must be filterable for all of them.
  const isWeaker = entry?.texture?.sampleType === 'float' && binding.kind === 'texture';
  const widened = { ...structuredClone(isWeaker ? entry : binding), visibility: (entry?.visibility ?? 0) | stage };
  if (entry?.sampler?.type === 'non-filtering') return { ...entry, visibility: widened.visibility };
  if (!('buffer' in binding)) return widened as GPUBindGroupLayoutEntry;
  const { type, minBindingSize = 0 } = entry?.buffer ?? {};
  const buffer = {
    type: type === 'storage' ? type : binding.buffer.type,
    minBindingSize: Math.max(minBindingSize, binding.buffer.minBindingSize),
    hasDynamicOffset: isDynamic(binding),
  };
  return { binding: binding.binding, visibility: widened.visibility, buffer };
}

const pointOf = ({ group, binding }: Binding): string => `${group}:${binding}`;

/** Collects the slots of all stages, sorted by group and binding, which is also the order of dynamic offsets. */
export function gatherSlots(reflections: readonly Reflection[]): Slot[] {
  const slots = new Map<string, Slot>();
  const used = reflections.flatMap(({ bindings }) => bindings.filter((binding) => binding.used));
  for (const { stage, bindings } of reflections) {
    for (const binding of bindings) {
      const point = pointOf(binding);
      // Where a stage declares a resource and does not use it, another stage may have put something else.
      const users = binding.used ? [] : used.filter((other) => pointOf(other) === point);
      const isDisplaced =
        users.length > 0 && !users.some((other) => other.name === binding.name || bindings.includes(other));
      const key = isDisplaced ? `${point} ${binding.name}` : point;
      const slot = slots.get(key) ?? { group: binding.group, declarations: [] };
      slots.set(key, slot);
      slot.declarations.push(binding);
      if (binding.used) slot.entry = widen(slot.entry, binding, VISIBILITY[stage] ?? 0);
    }
  }
  return [...slots.values()].sort((a, b) => a.group - b.group || a.declarations[0].binding - b.declarations[0].binding);
}

/** Marks a texture and its sampler as unfilterable. A layout must state this, and the shader does not reveal it. */
export function forbidFiltering(slots: readonly Slot[], name: string): void {
  const named = slots.filter(({ declarations }) =>
    declarations.some((binding) => !('buffer' in binding) && isWithin(binding.name, name)),
  );
  if (named.length === 0) throw new RangeError(`unfilterable: the program has no texture or sampler '${name}'`);
  for (const { entry } of named) {
    if (entry?.texture?.sampleType === 'float') entry.texture.sampleType = 'unfilterable-float';
    if (entry?.sampler?.type === 'filtering') entry.sampler.type = 'non-filtering';
  }
}

/** The slots that are in use, by group. A group below the highest may be empty. */
export function byGroup<S extends Slot>(slots: readonly S[]): S[][] {
  const used = slots.filter(({ entry }) => entry);
  return Array.from({ length: (used.at(-1)?.group ?? -1) + 1 }, (_, i) => used.filter(({ group }) => group === i));
}
