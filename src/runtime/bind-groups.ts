/** Turns the state of a program into bind groups, and uploads the uniforms that have changed. */
import { getOrInsert } from '../ir/collections.js';
import type { Arena } from './arena.js';
import type { SlotState } from './program-state.js';
import { byGroup } from './slots.js';

export type PassEncoder = GPURenderPassEncoder | GPURenderBundleEncoder | GPUComputePassEncoder;

/** A trie with a level for each resource of a group. It keeps no resource alive. */
interface Cache {
  readonly next: WeakMap<object, Cache>;
  bindGroup?: GPUBindGroup;
}

/** Where a uniform block has been uploaded. */
interface Uploads {
  readonly buffer: GPUBuffer;
  /** The ranges in `buffer` by their offsets. A later frame gets the same objects, and so the same bind groups. */
  readonly ranges: Map<number, GPUBufferBinding>;
  /** The offset of the last upload. */
  offset: number;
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
  private readonly uploads = new Map<SlotState, Uploads>();
  private readonly samplers = new Map<GPUSamplerBindingType | undefined, GPUSampler>();

  constructor(
    private readonly device: GPUDevice,
    slots: readonly SlotState[],
    private readonly arena: Arena,
    private readonly label: string,
  ) {
    this.groups = byGroup(slots);
    this.layouts = this.groups.map((group) => device.createBindGroupLayout({ label, entries: group.map(entryOf) }));
    this.caches = this.groups.map(() => ({ next: new WeakMap() }));
  }

  bind(pass: PassEncoder): void {
    for (let index = 0; index < this.groups.length; index++) {
      const slots = this.groups[index];
      const resources = slots.map((slot) => slot.resource ?? this.fallback(slot));
      const offsets: number[] = [];
      for (const slot of slots)
        if (isDynamic(slot)) offsets.push(slot.resource ? 0 : (this.uploads.get(slot)?.offset ?? 0));
      pass.setBindGroup(index, this.bindGroupOf(index, resources), offsets);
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
    let uploads = this.uploads.get(slot);
    if (!uploads || slot.stale) {
      const { buffer, offset } = this.arena.upload(bytes.buffer);
      if (uploads?.buffer !== buffer) {
        uploads = { buffer, ranges: new Map(), offset };
        this.uploads.set(slot, uploads);
      }
      uploads.offset = offset;
      slot.stale = false;
    }
    const { buffer, ranges } = uploads;
    const offset = isDynamic(slot) ? 0 : uploads.offset;
    return getOrInsert(ranges, offset, () => ({ buffer, offset, size: bytes.byteLength }));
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
