/** Holds the current values of a program's uniforms, textures, samplers and buffers, set by their names in the source. */
import { getOrInsert } from '../ir/collections.js';
import { blocksWith, holdsUniforms, namesOf } from '../reflect/lookup.js';
import type { Binding, BufferBinding } from '../reflect/reflection.js';
import { defaultBytes, findUniform, type UniformLocation, type UniformValue, writeAt } from '../reflect/uniforms.js';
import { isWithin, type Slot } from './slots.js';

/** What a resource can be set to. `null` unbinds it. */
export type TextureValue = GPUTexture | GPUTextureView | GPUExternalTexture | null;
export type SamplerValue = GPUSampler | null;
export type BufferValue = GPUBuffer | GPUBufferBinding | null;

/** A value that `set` accepts. */
export type Value =
  | number
  | bigint
  | boolean
  | ArrayLike<Value>
  | { readonly [member: string]: Value }
  | TextureValue
  | SamplerValue
  | BufferValue;

export interface SlotState extends Slot {
  /** The resource that the user has bound, if any. */
  resource?: GPUBindingResource;
  /** The contents of a uniform block. They are used unless the user has bound a buffer. */
  readonly bytes?: DataView<ArrayBuffer>;
  /** Whether `bytes` must be uploaded before the next draw. */
  stale: boolean;
}

/** A declaration with its slot. */
interface Named<B extends Binding = Binding> {
  readonly slot: SlotState;
  readonly binding: B;
}

/** A place where a uniform is kept. Stages that were compiled separately each have one. */
interface Owner extends Named<BufferBinding> {
  readonly location: UniformLocation;
}

/** The kinds of binding that accept each class of WebGPU object. */
const TAKERS = new Map<string, readonly Binding['kind'][]>([
  ['GPUTexture', ['texture', 'storage-texture', 'external-texture']],
  ['GPUTextureView', ['texture', 'storage-texture', 'external-texture']],
  ['GPUExternalTexture', ['external-texture']],
  ['GPUSampler', ['sampler']],
  ['GPUBuffer', ['uniform-block', 'storage-block', 'atomic-counters']],
]);

/**
 * WebGPU's classes are not globals in every runtime, so `instanceof` will not do. Deno's have no `Symbol.toStringTag`,
 * and are known by their constructors.
 */
function classOf(value: unknown): string {
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const name = tag === 'Object' ? (value as object).constructor?.name : tag;
  return TAKERS.has(name) ? name : tag;
}

function isRecord(value: unknown): value is Record<string, Value> {
  return classOf(value) === 'Object';
}

/** Returns the class of the first part of `value` that is not uniform data: a scalar, a list or a record. */
export function strayPart(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return undefined;
  if (ArrayBuffer.isView(value) && 'length' in value) return undefined;
  const parts = Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : undefined;
  if (!parts) return classOf(value);
  for (const part of parts) {
    const stray = strayPart(part);
    if (stray) return stray;
  }
  return undefined;
}

function initialBytes({ declarations }: Slot): DataView<ArrayBuffer> | undefined {
  return declarations
    .filter(holdsUniforms)
    .map(defaultBytes)
    .sort((a, b) => b.byteLength - a.byteLength)[0];
}

/** Returns the names by which a whole binding can be set. The default uniform block has none. */
function bindableNames(binding: Binding): string[] {
  return binding.kind === 'uniforms' ? [] : namesOf(binding);
}

export class ProgramState {
  readonly slots: readonly SlotState[];
  private readonly declared: readonly Named[];
  /** These two remember what each name leads to, since values are set for every draw. */
  private readonly owners = new Map<string, Owner[]>();
  private readonly named = new Map<string, Named[]>();
  private readonly ranges = new WeakMap<GPUBuffer, Map<string, GPUBufferBinding>>();
  private readonly views = new Map<SlotState, WeakMap<GPUTexture, GPUTextureView>>();

  constructor(slots: readonly Slot[]) {
    this.slots = slots.map((slot) => ({ ...slot, bytes: initialBytes(slot), stale: true }));
    this.declared = this.slots.flatMap((slot) => slot.declarations.map((binding) => ({ slot, binding })));
  }

  has(name: string): boolean {
    return this.ownersOf(name).length > 0 || this.holdsResources(name);
  }

  set(name: string, value: Value): void {
    const owners = this.ownersOf(name);
    const stray = owners.length > 0 && strayPart(value);
    if (owners.length > 0 && !stray) this.write(owners, name, value as UniformValue);
    else if (this.bindables(name).length > 0 || this.holdsResources(name)) this.setResources(name, value);
    else if (stray) throw new TypeError(`'${name}' takes numbers, not ${stray}`);
    else throw new RangeError(`the program has no '${name}'; it has ${this.listNames()}`);
  }

  private ownersOf(name: string): Owner[] {
    return getOrInsert(this.owners, name, () => {
      const blocks = blocksWith(
        this.declared.map(({ binding }) => binding),
        name,
      );
      return this.slots.flatMap((slot) => {
        const binding = blocks.find((block) => slot.declarations.includes(block));
        const location = binding && findUniform(binding, name);
        return location ? [{ slot, binding, location }] : [];
      });
    });
  }

  private write(owners: readonly Owner[], name: string, value: UniformValue): void {
    const first = owners[0].binding;
    for (const { slot, binding } of owners) {
      if (binding.name !== first.name)
        throw new RangeError(`'${name}' is in both ${first.name} and ${binding.name}: start with the block's name`);
      if (slot.resource)
        throw new TypeError(`'${name}' is in ${binding.name}, which is bound to a buffer: write to that`);
    }
    for (const { slot, location } of owners) {
      slot.stale = true;
      writeAt(slot.bytes as DataView, location, value, name);
    }
  }

  /** Returns the declarations that have exactly this name. */
  private bindables(name: string): Named[] {
    return getOrInsert(this.named, name, () =>
      this.declared.filter(({ binding }) => bindableNames(binding).includes(name)),
    );
  }

  private holdsResources(name: string): boolean {
    return this.declared.some(({ binding }) => bindableNames(binding).some((own) => isWithin(own, name)));
  }

  /** Binds a resource, or the resources in an array or struct. */
  private setResources(name: string, value: Value): void {
    const named = this.bindables(name);
    const first = named[0]?.binding;
    const given = classOf(isRecord(value) && classOf(value.buffer) === 'GPUBuffer' ? value.buffer : value);
    const takers = named.filter(({ binding }) => value === null || TAKERS.get(given)?.includes(binding.kind));
    if (takers.length > 0) {
      for (const { slot, binding } of takers) slot.resource = this.resourceOf(slot, binding, value);
    } else if (isRecord(value) && first?.kind === 'texture' && value.texture) {
      for (const part of Object.values(value)) if (part !== undefined) this.setResources(name, part);
    } else if (isRecord(value) && (!first || holdsUniforms(first))) {
      for (const [member, part] of Object.entries(value)) this.set(`${name}.${member}`, part);
    } else if (Array.isArray(value) && !first) {
      for (const [i, part] of value.entries()) this.set(`${name}[${i}]`, part);
    } else {
      const wanted = [...TAKERS].find(([, kinds]) => first && kinds.includes(first.kind))?.[0];
      throw new TypeError(`'${name}' takes a ${wanted ?? 'list or an object with its parts'}, not ${given}`);
    }
  }

  /**
   * Converts a value to a binding resource. Bind groups are cached by identity, so the same texture always gives the
   * same view, and the same range of a buffer the same object.
   */
  private resourceOf(slot: SlotState, binding: Binding, value: Value): GPUBindingResource | undefined {
    if (isRecord(value)) {
      const { buffer, offset, size } = value as unknown as GPUBufferBinding;
      const ranges = getOrInsert(this.ranges, buffer, () => new Map());
      return getOrInsert(ranges, `${offset} ${size}`, () => ({ buffer, offset, size }));
    }
    if (classOf(value) !== 'GPUTexture') return (value ?? undefined) as GPUBindingResource | undefined;
    const texture = value as GPUTexture;
    const views = getOrInsert(this.views, slot, () => new WeakMap());
    return getOrInsert(views, texture, () => texture.createView(viewFor(binding, texture)));
  }

  private listNames(): string {
    const names = this.declared.flatMap(({ binding }) => {
      const bare = holdsUniforms(binding) && !binding.instance ? binding.members.map(({ name }) => name) : [];
      return [...bindableNames(binding).slice(0, 1), ...bare];
    });
    return [...new Set(names)].join(', ') || 'no uniforms';
  }
}

function viewFor(binding: Binding, { format }: GPUTexture): GPUTextureViewDescriptor {
  if (binding.kind === 'storage-texture') return { dimension: binding.storageTexture.viewDimension, mipLevelCount: 1 };
  const dimension = binding.kind === 'texture' ? binding.texture.viewDimension : undefined;
  return { dimension, aspect: format.startsWith('depth') ? 'depth-only' : 'all' };
}
