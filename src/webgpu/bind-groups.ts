/** Turns the state of a program into bind groups, and uploads the uniforms that have changed. */
import { getOrInsert, mustGet } from '../ir/collections.js';
import type { SlotState } from './program-state.js';
import { byGroup } from './slots.js';
import { UniformArena } from './uniform-arena.js';

export type PassEncoder = GPURenderPassEncoder | GPURenderBundleEncoder | GPUComputePassEncoder;

/** A trie with a level for each resource of a group. It keeps no resource alive. */
interface Cache {
  readonly next: WeakMap<object, Cache>;
  bindGroup?: GPUBindGroup;
}

/** The location of the last upload of a uniform block. */
interface Upload {
  readonly range: GPUBufferBinding;
  readonly dynamicOffset: number;
}

/** Describes OpenGL's default sampler, which filters and repeats, as far as the layout allows. */
function defaultSampler(type: GPUSamplerBindingType | undefined): GPUSamplerDescriptor {
  const filter = type === 'non-filtering' ? 'nearest' : 'linear';
  return {
    addressModeU: 'repeat',
    addressModeV: 'repeat',
    addressModeW: 'repeat',
    magFilter: filter,
    minFilter: filter,
    mipmapFilter: filter,
    ...(type === 'comparison' && { compare: 'less-equal' }),
  };
}

export class BindGroups {
  readonly layouts: GPUBindGroupLayout[];
  private readonly groups: SlotState[][];
  private readonly caches: Cache[];
  private readonly arena: UniformArena;
  private readonly uploads = new Map<SlotState, Upload>();
  private readonly samplers = new Map<GPUSamplerBindingType | undefined, GPUSampler>();

  constructor(
    private readonly device: GPUDevice,
    slots: readonly SlotState[],
    private readonly label: string,
  ) {
    this.groups = byGroup(slots);
    this.layouts = this.groups.map((group) => device.createBindGroupLayout({ label, entries: group.map(entryOf) }));
    this.caches = this.groups.map(() => ({ next: new WeakMap() }));
    this.arena = new UniformArena(device, label);
  }

  bind(pass: PassEncoder): void {
    for (const [index, slots] of this.groups.entries()) {
      const resources = slots.map((slot) => slot.resource ?? this.fallback(slot));
      const bindGroup = this.bindGroupOf(index, resources);
      const offsets = slots.filter(isDynamic).map((slot) => mustGet(this.uploads, slot).dynamicOffset);
      pass.setBindGroup(index, bindGroup, offsets);
    }
  }

  recycle(): void {
    this.arena.rewind();
    for (const slot of this.uploads.keys()) slot.stale = true;
  }

  /** Returns the resource for a slot that the user has not bound: the uploaded uniforms, or a default sampler. */
  private fallback(slot: SlotState): GPUBindingResource {
    if (slot.bytes) return this.upload(slot, slot.bytes);
    const { sampler, buffer } = entryOf(slot);
    if (!sampler) {
      const [binding] = slot.declarations;
      const { name } = binding.kind === 'atomic-counters' ? binding.members[0] : binding;
      throw new TypeError(`the program uses '${name}': set it to a ${buffer ? 'GPUBuffer' : 'GPUTexture'} first`);
    }
    return getOrInsert(this.samplers, sampler.type, () => this.device.createSampler(defaultSampler(sampler.type)));
  }

  private upload(slot: SlotState, bytes: DataView<ArrayBuffer>): GPUBufferBinding {
    const last = this.uploads.get(slot)?.range;
    if (last && !slot.stale) return last;
    const { buffer, offset } = this.arena.upload(bytes);
    const dynamicOffset = isDynamic(slot) ? offset : 0;
    const fresh = { buffer, offset: offset - dynamicOffset, size: bytes.byteLength };
    const range = last?.buffer === buffer && last.offset === fresh.offset ? last : fresh;
    this.uploads.set(slot, { range, dynamicOffset });
    slot.stale = false;
    return range;
  }

  private bindGroupOf(index: number, resources: readonly GPUBindingResource[]): GPUBindGroup {
    let cache = this.caches[index];
    for (const resource of resources) cache = getOrInsert(cache.next, resource, emptyCache);
    cache.bindGroup ??= this.device.createBindGroup({
      label: this.label,
      layout: this.layouts[index],
      entries: this.groups[index].map((slot, i) => ({ binding: entryOf(slot).binding, resource: wrap(resources[i]) })),
    });
    return cache.bindGroup;
  }
}

const emptyCache = (): Cache => ({ next: new WeakMap() });

function entryOf({ entry }: SlotState): GPUBindGroupLayoutEntry {
  return entry as GPUBindGroupLayoutEntry;
}

function isDynamic({ entry }: SlotState): boolean {
  return entry?.buffer?.hasDynamicOffset === true;
}

/** Wraps a bare buffer in a `GPUBufferBinding`, which some browsers require. */
function wrap(resource: GPUBindingResource): GPUBindingResource {
  return 'mapAsync' in resource ? { buffer: resource } : resource;
}
