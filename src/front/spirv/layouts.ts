/** Gathers the offsets and strides that decorate types into the layout that the IR keeps on a variable. */
import { alignUp, type Layout, layoutOf, matrixLayout, structLayout } from '../../ir/layout.js';
import { type ArrayType, typeName } from '../../ir/types.js';
import { Decoration } from '../../spirv/enums.generated.js';
import { Unsupported } from './binary.js';
import type { Reader, SpirvType } from './reader.js';

/** What a struct says of the matrices in one of its members. */
interface MatrixOrder {
  readonly stride: number | undefined;
  readonly rowMajor: boolean;
}

/** SPIR-V gives no sizes. A struct ends with its last byte, and a whole block is padded as std140 or std430 would. */
export class Layouts {
  private readonly structs = new Map<SpirvType, Layout>();

  constructor(private readonly r: Reader) {}

  ofBlock(block: SpirvType, isUniform: boolean): Layout {
    const layout = this.struct(block);
    return block.unsized ? layout : { ...layout, size: alignUp(layout.size, isUniform ? 16 : layout.align) };
  }

  private of(type: SpirvType, order: MatrixOrder): Layout {
    const { ir } = type;
    if (type.opaque || type.storageClass !== undefined)
      throw new Unsupported('a pointer, image or sampler in a buffer');
    if (ir.kind === 'struct') return this.struct(type);
    if (ir.kind === 'array') return this.array(type, ir, order);
    const natural = layoutOf(ir, 'std430', order.rowMajor);
    if (ir.kind !== 'matrix') return natural;
    const lanes = order.rowMajor ? ir.length : ir.column.length;
    const stride = this.checked(order.stride, 'MatrixStride', type, (lanes * ir.scalar.bits) / 8);
    return matrixLayout(ir, stride, order.rowMajor, natural.align);
  }

  private array(type: SpirvType, { length }: ArrayType, order: MatrixOrder): Layout {
    if (type.parts[0].unsized) this.r.binary.invalid('an array in a buffer has elements of unknown size');
    const element = this.of(type.parts[0], order);
    const declared = this.r.survey.annotationsOf(type.id).get(Decoration.ArrayStride);
    const stride = this.checked(declared, 'ArrayStride', type, 1);
    return { size: stride * length, align: element.align, stride, element };
  }

  private struct(type: SpirvType): Layout {
    const known = this.structs.get(type);
    if (known) return known;
    const { survey, binary } = this.r;
    if (type.parts.length === 0) throw new Unsupported('an empty struct in a buffer');
    const annotations = survey.annotationsOf(type.id);
    const placements = type.parts.map((member, i) => {
      if (member.unsized && i < type.parts.length - 1) binary.invalid('an array of unknown length must end its block');
      const order = {
        stride: annotations.get(Decoration.MatrixStride, i),
        rowMajor: annotations.has(Decoration.RowMajor, i),
      };
      const offset = this.checked(annotations.get(Decoration.Offset, i), 'Offset', type, 0);
      return { layout: this.of(member, order), offset };
    });
    const layout = structLayout(placements, 'scalar');
    this.structs.set(type, layout);
    return layout;
  }

  private checked(bytes: number | undefined, decoration: string, { ir }: SpirvType, least: number): number {
    if (bytes !== undefined && bytes >= least) return bytes;
    const fault = bytes === undefined ? `lacks its ${decoration}` : `has too small a ${decoration}`;
    return this.r.binary.invalid(`${typeName(ir)} is in a buffer but ${fault}`);
  }
}
