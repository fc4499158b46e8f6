/** The SPIR-V instruction for each intrinsic. The reader and the writer both go by this table. */
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { Scope, Spv, SpvCapability } from './enums.generated.js';

/** An instruction that takes the intrinsic's operands, in their order. */
export interface SpirvIntrinsic {
  readonly opcode: Spv;
  /** The default is the capability that the grammar gives. An empty list leaves it to the stage. */
  readonly capabilities?: readonly SpvCapability[];
  /** The scope that comes before the operands. Intrinsics may share an opcode if they differ in this. */
  readonly scope?: Scope;
  /** The instruction to use if the immediate is not zero. It takes the immediate as a last, constant operand. */
  readonly withImmediate?: SpirvIntrinsic;
}

export const SPIRV_INTRINSICS: IntrinsicTable<SpirvIntrinsic> = {
  emitVertex: {
    opcode: Spv.EmitVertex,
    withImmediate: { opcode: Spv.EmitStreamVertex },
  },
  endPrimitive: {
    opcode: Spv.EndPrimitive,
    withImmediate: { opcode: Spv.EndStreamPrimitive },
  },
  subgroupElect: { opcode: Spv.GroupNonUniformElect, scope: Scope.Subgroup },
  subgroupBallot: {
    opcode: Spv.GroupNonUniformBallot,
    scope: Scope.Subgroup,
    capabilities: [SpvCapability.GroupNonUniform, SpvCapability.GroupNonUniformBallot],
  },

  subgroupClock: { opcode: Spv.ReadClockKHR, scope: Scope.Subgroup },
  deviceClock: { opcode: Spv.ReadClockKHR, scope: Scope.Device },
  texelsResident: { opcode: Spv.ImageSparseTexelsResident },
  // The execution mode decides which capability the interlock takes.
  beginInterlock: { opcode: Spv.BeginInvocationInterlockEXT, capabilities: [] },
  endInterlock: { opcode: Spv.EndInvocationInterlockEXT, capabilities: [] },
  quadAll: { opcode: Spv.GroupNonUniformQuadAllKHR },
  quadAny: { opcode: Spv.GroupNonUniformQuadAnyKHR },
  subgroupRotate: { opcode: Spv.GroupNonUniformRotateKHR, scope: Scope.Subgroup },
};
