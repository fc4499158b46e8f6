/** Finds the places in memory that an instruction touches, leaving out memory that the shader cannot write. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, countScalars } from '../../ir/type-queries.js';
import { resolve, walkModule } from '../../ir/walk.js';
import type { Group } from '../interpreter/group.js';
import { ImageAccess } from '../interpreter/images.js';
import { BufferPointer, type CellPointer, type Pointer, type SharedPointer } from '../interpreter/pointers.js';
import { Channel } from './ordering.js';

/** Takes `count` consecutive places of `memory`, which is any object that stands for a variable, buffer or image. */
export type Visit = (memory: object, first: number, count: number, lane: number) => void;

export interface Footprint {
  readonly channel: Channel;
  /** Visits what one lane touches. An access out of bounds is the checker's to report, and touches nothing here. */
  readonly visit: (lane: number) => void;
}

/** Finds the components that are used of each vector that is only swizzled, since `v.x` loads all of `v`. */
function usedComponents({ module }: Group): Map<Inst, Set<number> | undefined> {
  const used = new Map<Inst, Set<number> | undefined>();
  walkModule(module, (user) => {
    for (const value of user.args.map(resolve)) {
      if (value.op !== Op.load || value.type.kind !== 'vector') continue;
      const others = used.has(value) ? used.get(value) : new Set<number>();
      used.set(value, others && user.op === Op.swizzle ? new Set([...others, ...user.components]) : undefined);
    }
  });
  return used;
}

export class Footprints {
  private readonly components: Map<Inst, Set<number> | undefined>;
  /** For each `ArrayBuffer` that the shader may write, the bytes in a place: the size of its smallest scalar. */
  private readonly placeSizes = new Map<ArrayBufferLike, number>();

  constructor(private readonly group: Group) {
    this.components = usedComponents(group);
  }

  /** Finds the writable buffers that are bound now. Several variables may be views of one. */
  survey(): void {
    this.placeSizes.clear();
    const variables = this.group.module.variables.filter(({ space }) => space === 'storage' || space === 'counter');
    const writable = variables.filter(({ decorations }) => !decorations.readonly);
    const buffersIn = (pointer: Pointer): ArrayBufferLike[] =>
      pointer instanceof BufferPointer
        ? [pointer.bytes.buffer]
        : Array.from({ length: pointer.length }, (_, i) => buffersIn(pointer.part(i))).flat();
    for (const { type, pointer } of writable) {
      const size = [1, 2].find((bytes) => containsType(type, (part) => part.scalar?.bits === 8 * bytes)) ?? 4;
      for (const buffer of buffersIn(this.group.register<Pointer>(pointer)[0]))
        this.placeSizes.set(buffer, Math.min(size, this.placeSizes.get(buffer) ?? size));
    }
  }

  /** Prepares a load, a store or an atomic. Gives nothing for memory that is the invocation's own. */
  ofPointer(inst: Inst, visit: Visit): Footprint | undefined {
    const { space, pointee } = inst.args[0];
    const pointers = this.group.register<Pointer>(inst.args[0]);
    const components = this.components.get(inst);
    const byComponent = (channel: Channel, whole: (pointer: never, lane: number) => void): Footprint => ({
      channel,
      visit(lane) {
        if (components) for (const i of components) whole(pointers[lane].part(i) as never, lane);
        else whole(pointers[lane] as never, lane);
      },
    });
    if (space === 'workgroup') {
      const count = components ? 1 : countScalars(pointee);
      return byComponent(Channel.workgroup, ({ variable, offset, isStray }: SharedPointer, lane) => {
        if (!isStray) visit(variable, offset, count, lane);
      });
    }
    if (space === 'texel')
      return byComponent(Channel.image, ({ cells, index }: CellPointer, lane) => visit(cells, index, 1, lane));
    if (space !== 'storage' && space !== 'counter') return undefined;
    return byComponent(Channel.buffer, (pointer: Pointer, lane) => this.inBuffer(pointer, lane, visit));
  }

  /** Prepares a load from or a store to a storage image. */
  ofImage(inst: Inst, visit: Visit): Footprint {
    const image = new ImageAccess(this.group, inst);
    return {
      channel: Channel.image,
      visit(lane) {
        const [level, offset] = [image.level(lane), image.texelOffset(lane)];
        if (level && offset >= 0) visit(level.data, offset, 1, lane);
      },
    };
  }

  /** Goes scalar by scalar, so that padding is left out. */
  private inBuffer(pointer: Pointer, lane: number, visit: Visit): void {
    const size = pointer instanceof BufferPointer ? this.placeSizes.get(pointer.bytes.buffer) : 1;
    if (size === undefined) return;
    if (!(pointer instanceof BufferPointer && (pointer.type.kind === 'scalar' || pointer.type.kind === 'atomic'))) {
      for (let i = 0, { length } = pointer; i < length; i++) this.inBuffer(pointer.part(i), lane, visit);
    } else if (pointer.inside) {
      const { bytes, offset, type } = pointer;
      visit(bytes.buffer, Math.floor((bytes.byteOffset + offset) / size), Math.ceil(type.scalar.bits / 8 / size), lane);
    }
  }
}
