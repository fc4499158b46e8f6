/** Declares address types as pointers of the storage class `PhysicalStorageBuffer`, together with their referents. */
import { getOrInsert } from '../../../ir/collections.js';
import { type AddressType, type Referent, U32 } from '../../../ir/types.js';
import { Decoration, Spv, SpvCapability, StorageClass } from '../../../spirv/enums.generated.js';
import { storageCapabilities } from './requirements.js';
import type { Sections } from './sections.js';
import type { Stored, StoredTypes } from './stored-types.js';
import type { Types } from './types.js';
import { decorateAccess } from './variables.js';

export class AddressTypes {
  private readonly ids = new Map<AddressType, number>();
  private readonly stored = new Map<AddressType, Stored | undefined>();
  /** The types that are declared forward, and not defined yet. */
  private readonly pending: AddressType[] = [];

  constructor(
    private readonly sections: Sections,
    private readonly types: Types,
    private readonly storedTypes: StoredTypes,
  ) {}

  /**
   * A pointer to a struct is declared forward, and defined once no other struct is being declared. That breaks every
   * cycle, and keeps a long chain of types from taking a deep recursion.
   */
  idOf(address: AddressType): number {
    const known = this.ids.get(address);
    if (known) return known;
    const { sections, pending } = this;
    sections.require(SpvCapability.PhysicalStorageBufferAddresses);
    if (address.referent?.type.kind !== 'struct') return this.define(address);
    const id = sections.newId();
    this.ids.set(address, id);
    sections.declarations.write([Spv.TypeForwardPointer, id, StorageClass.PhysicalStorageBuffer]);
    if (pending.push(address) > 1) return id;
    for (const next of pending) this.define(next);
    pending.length = 0;
    return id;
  }

  /** The type that the referent has in memory. */
  storedAt(address: AddressType): Stored | undefined {
    this.idOf(address);
    return this.stored.get(address);
  }

  private define(address: AddressType): number {
    const { sections, storedTypes } = this;
    const { referent } = address;
    const stored = referent && this.referentType(referent);
    const pointee = storedTypes.idOf(referent?.type ?? U32, stored);
    // Declaring the referent may have come back to this type.
    if (this.stored.has(address)) return this.idOf(address);
    const id = getOrInsert(this.ids, address, () => sections.newId());
    this.stored.set(address, stored);
    sections.declarations.write([Spv.TypePointer, StorageClass.PhysicalStorageBuffer, pointee], 0, id);
    if (referent?.stride) sections.decorate(id, Decoration.ArrayStride, referent.stride);
    this.types.adoptPointer(StorageClass.PhysicalStorageBuffer, pointee, id);
    return id;
  }

  private referentType({ type, decorations }: Referent): Stored | undefined {
    const { sections, storedTypes } = this;
    const { block, layout } = decorations;
    for (const capability of storageCapabilities({ type, space: 'storage' }, false)) sections.require(capability);
    if (block === undefined) return storedTypes.laidOut(type, layout);
    return storedTypes.block(type, block, layout, (id, { members }) => {
      sections.decorate(id, Decoration.Block);
      for (const i of members.keys())
        decorateAccess(sections, decorations, (access) => sections.decorateMember(id, i, access));
    });
  }
}
