/**
 * Gathers the offsets and strides that decorate types into the layout that the IR keeps on a variable. They are held to
 * the loosest rules that Vulkan has, those of the scalar layout: each scalar is aligned, and no two share a byte.
 */
import { alignUp, type Layout, layoutOf, matrixLayout, structLayout } from '../../ir/layout.js';
import { typeName } from '../../ir/type-name.js';
import { type ArrayType, innermostElement, type MatrixType } from '../../ir/types.js';
import { Decoration } from '../../spirv/enums.generated.js';
import { Annotations } from './annotations.js';
import { Unsupported } from './binary.js';
import type { Reader, SpirvType } from './reader.js';

/** The largest block. No device binds a larger buffer, and this keeps offsets within `i32`. */
const MOST_BYTES = 2 ** 31 - 1;

interface MeasuredLayout {
  readonly layout: Layout;
  /** The size of the type's widest scalar, which is its alignment in the scalar layout. */
  readonly unit: number;
  /** The size without trailing padding. The next member may lie in that padding. */
  readonly end: number;
}

/** SPIR-V gives no sizes. A struct ends with its last byte, and a whole block is padded as std140 or std430 would. */
export class Layouts {
  private readonly structs = new Map<SpirvType, MeasuredLayout>();

  constructor(private readonly r: Reader) {}

  ofBlock(block: SpirvType, isUniform: boolean): Layout {
    const { layout } = this.struct(block);
    if (layout.size > MOST_BYTES) this.r.binary.fail(`a block may have at most ${MOST_BYTES} bytes`);
    const { size, align, stride, members } = layout;
    return block.unsized ? layout : { size: alignUp(size, isUniform ? 16 : align), align, stride, members };
  }

  /** A matrix gets its layout from the struct around it, so one that is pointed to on its own is taken to be packed. */
  ofReferent(type: SpirvType): Layout {
    const inner = innermostElement(type.ir);
    const packed = new Annotations();
    if (inner.kind === 'matrix') packed.add(Decoration.MatrixStride, layoutOf(inner.column, 'scalar').size);
    return this.of(type, packed).layout;
  }

  /** Lays out a type. `ofMember` has the enclosing member's decorations, which give a matrix its order and stride. */
  private of(type: SpirvType, ofMember: Annotations): MeasuredLayout {
    const { ir } = type;
    if (type.opaque || (type.storageClass !== undefined && ir.kind !== 'address'))
      throw new Unsupported('a pointer, image or sampler in a buffer');
    if (ir.kind === 'struct') return this.struct(type);
    if (ir.kind === 'array') return this.array(type, ir, ofMember);
    if (ir.kind === 'matrix') return this.matrix(type, ir, ofMember);
    const layout = layoutOf(ir, 'std430');
    return { layout, unit: layout.stride || layout.size, end: layout.size };
  }

  private matrix(type: SpirvType, ir: MatrixType, ofMember: Annotations): MeasuredLayout {
    const rowMajor = ofMember.has(Decoration.RowMajor);
    const unit = ir.scalar.bits / 8;
    const vectorSize = unit * (rowMajor ? ir.length : ir.column.length);
    const stride = this.checked(type, 'MatrixStride', ofMember.get(Decoration.MatrixStride), vectorSize, unit);
    const layout = matrixLayout(ir, stride, rowMajor, layoutOf(ir, 'std430', rowMajor).align);
    return { layout, unit, end: layout.size - stride + vectorSize };
  }

  private array(type: SpirvType, { length }: ArrayType, ofMember: Annotations): MeasuredLayout {
    if (type.parts[0].unsized) this.r.binary.invalid('an array in a buffer has elements of unknown size');
    const { layout: element, unit, end } = this.of(type.parts[0], ofMember);
    const declared = this.r.survey.annotationsOf(type.id).get(Decoration.ArrayStride);
    const stride = this.checked(type, 'ArrayStride', declared, end, unit);
    const layout = { size: stride * length, align: element.align, stride, element };
    return { layout, unit, end: length === 0 ? Infinity : layout.size - stride + end };
  }

  private struct(type: SpirvType): MeasuredLayout {
    const known = this.structs.get(type);
    if (known) return known;
    const { survey, binary } = this.r;
    if (type.parts.length === 0) throw new Unsupported('an empty struct in a buffer');
    const annotations = survey.annotationsOf(type.id);
    const members = type.parts.map((member, i) => {
      if (member.unsized && i < type.parts.length - 1) binary.invalid('an array of unknown length must end its block');
      const { layout, unit, end } = this.of(member, annotations.member(i));
      const offset = this.checked(type, 'Offset', annotations.member(i).get(Decoration.Offset), 0, unit);
      return { layout, unit, end, offset };
    });
    const placed = { layout: structLayout(members, 'scalar'), unit: 1, end: 0 };
    for (const { offset, unit, end } of members.sort((a, b) => a.offset - b.offset)) {
      if (offset < placed.end) binary.invalid(`the members of ${typeName(type.ir)} overlap at byte ${offset}`);
      placed.unit = Math.max(placed.unit, unit);
      placed.end = offset + end;
    }
    this.structs.set(type, placed);
    return placed;
  }

  private checked({ ir }: SpirvType, what: string, bytes: number | undefined, least: number, unit: number): number {
    const refuse = (error: string): never => this.r.binary.invalid(`${typeName(ir)} is in a buffer but ${error}`);
    if (bytes === undefined) return refuse(`lacks its ${what}`);
    if (bytes < least || bytes > MOST_BYTES) refuse(`has too ${bytes < least ? 'small' : 'large'} a value of ${what}`);
    if (bytes % unit !== 0) refuse(`has a value of ${what}, ${bytes}, that is no multiple of ${unit}`);
    return bytes;
  }
}
