/** The SPIR-V instruction for each intrinsic. The reader and the writer both go by this table. */
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { Spv, SpvCapability } from './enums.generated.js';

/** An instruction that takes the intrinsic's operands, in their order. */
export interface SpirvIntrinsic {
  readonly opcode: Spv;
  readonly capabilities?: readonly SpvCapability[];
  /** Whether the scope `Subgroup` comes before the operands. */
  readonly scoped?: boolean;
  /** The instruction to use if the immediate is not zero. It takes the immediate as a last, constant operand. */
  readonly withImmediate?: SpirvIntrinsic;
}

export const SPIRV_INTRINSICS: IntrinsicTable<SpirvIntrinsic> = {
  emitVertex: {
    opcode: Spv.EmitVertex,
    withImmediate: { opcode: Spv.EmitStreamVertex, capabilities: [SpvCapability.GeometryStreams] },
  },
  endPrimitive: {
    opcode: Spv.EndPrimitive,
    withImmediate: { opcode: Spv.EndStreamPrimitive, capabilities: [SpvCapability.GeometryStreams] },
  },
  subgroupElect: { opcode: Spv.GroupNonUniformElect, scoped: true },
  subgroupBallot: {
    opcode: Spv.GroupNonUniformBallot,
    scoped: true,
    capabilities: [SpvCapability.GroupNonUniformBallot],
  },
};
