/**
 * In the IR a layout belongs to a variable; in SPIR-V it is part of a type. So what lies in a buffer, or in a block of
 * inputs or outputs, has a type of its own, and is converted when it is loaded or stored whole. A bool lies in a
 * `uint`.
 */
import { elementLayout, type Layout, matrixOrder, memberLayouts } from '../../../ir/layout.js';
import { asStruct, isScalarOrVector, withScalar } from '../../../ir/type-queries.js';
import { type ArrayType, BOOL, type StructType, type Type, U32 } from '../../../ir/types.js';
import { Decoration, Spv } from '../../../spirv/enums.generated.js';
import type { Sections } from './sections.js';
import type { Types } from './types.js';

/** The type that a value has in memory. It is undefined wherever it equals the type of the value. */
export interface Stored {
  readonly id: number;
  /** One part for each member of a struct, or one for all the elements of any other composite. */
  readonly parts: readonly (Stored | undefined)[];
}

export function storedPart(stored: Stored | undefined, type: Type, index: number): Stored | undefined {
  return stored?.parts[type.kind === 'struct' ? index : 0];
}

export class StoredTypes {
  constructor(
    private readonly types: Types,
    private readonly sections: Sections,
  ) {}

  idOf(type: Type, stored: Stored | undefined): number {
    return stored ? stored.id : this.types.of(type);
  }

  /** A block, or an array of blocks. Each gets a struct of its own, which `decorate` may add to. */
  block(
    type: Type,
    name: string,
    layout: Layout | undefined,
    decorate: (id: number, type: StructType) => void,
  ): Stored {
    if (type.kind === 'array') {
      const element = this.block(type.element, name, layout, decorate);
      return { id: this.types.shape(this.types.arrayOf(element.id, type)), parts: [element] };
    }
    const struct = asStruct(type);
    const parts = layout ? this.laidOutMembers(struct, layout) : [];
    const id = this.sections.declare([Spv.TypeStruct, ...this.memberIds(struct, parts)]);
    this.types.describe(id, struct, name);
    if (layout) this.placeMembers(id, placements(struct, layout));
    decorate(id, struct);
    return { id, parts };
  }

  laidOut(type: Type, layout: Layout): Stored | undefined {
    if (type.kind === 'array') return this.array(type, layout);
    if (type.kind === 'struct') return this.struct(type, layout);
    if (!isScalarOrVector(type) || type.scalar !== BOOL) return undefined;
    return { id: this.types.of(withScalar(type, U32)), parts: [{ id: this.types.of(U32), parts: [] }] };
  }

  private array(type: ArrayType, layout: Layout): Stored {
    const part = this.laidOut(type.element, elementLayout(layout));
    const decorate = (id: number): void => this.sections.decorate(id, Decoration.ArrayStride, layout.stride);
    const declaration = this.types.arrayOf(this.idOf(type.element, part), type);
    return { id: this.types.shape(declaration, `${layout.stride}`, decorate), parts: [part] };
  }

  private struct(type: StructType, layout: Layout): Stored {
    const parts = this.laidOutMembers(type, layout);
    const places = placements(type, layout);
    const id = this.types.shape([Spv.TypeStruct, ...this.memberIds(type, parts)], `${type.id} ${places}`, (struct) => {
      this.types.describe(struct, type);
      this.placeMembers(struct, places);
    });
    return { id, parts };
  }

  private laidOutMembers(type: StructType, layout: Layout): (Stored | undefined)[] {
    return memberLayouts(layout).map((member, i) => this.laidOut(type.members[i].type, member.layout));
  }

  private memberIds(type: StructType, parts: Stored['parts']): number[] {
    return type.members.map((member, i) => this.idOf(member.type, parts[i]));
  }

  private placeMembers(struct: number, places: readonly Placement[]): void {
    const { sections } = this;
    for (const [i, [offset, order, stride]] of places.entries()) {
      sections.decorateMember(struct, i, Decoration.Offset, offset);
      if (order === undefined || stride === undefined) continue;
      sections.decorateMember(struct, i, order);
      sections.decorateMember(struct, i, Decoration.MatrixStride, stride);
    }
  }
}

/** A member's offset and, if it is a matrix or an array of them, their order and stride. */
type Placement = readonly [offset: number, order?: Decoration, stride?: number];

function placements(struct: StructType, whole: Layout): Placement[] {
  return memberLayouts(whole).map((member, i) => {
    let [type, layout] = [struct.members[i].type, member.layout];
    while (type.kind === 'array') [type, layout] = [type.element, elementLayout(layout)];
    if (type.kind !== 'matrix') return [member.offset];
    const { rowMajor, vectorStride } = matrixOrder(layout);
    return [member.offset, rowMajor ? Decoration.RowMajor : Decoration.ColMajor, vectorStride];
  });
}
