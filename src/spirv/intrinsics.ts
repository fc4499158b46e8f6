/** The SPIR-V instruction for each intrinsic. The reader and the writer both go by this table. */

import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { Scope, Spv, SpvCapability } from './enums.generated.js';
import { NV_RAY_TRACING } from './nv-ray-tracing.js';

/** An instruction that takes the intrinsic's operands, in their order. */
export interface SpirvIntrinsic {
  readonly opcode: Spv;
  /** The default is the capability that the grammar gives. An empty list leaves it to the stage. */
  readonly capabilities?: readonly SpvCapability[];
  /** The scope that comes before the operands. Intrinsics may share an opcode if they differ in this. */
  readonly scope?: Scope;
  /** The instruction to use if the immediate is not zero. It takes the immediate as a last, constant operand. */
  readonly withImmediate?: SpirvIntrinsic;
  /** The instruction always takes the immediate as a last, constant operand. */
  readonly takesImmediate?: boolean;
  /** A module may give its integer operands either sign, and the intrinsic takes them unsigned. */
  readonly takesUnsigned?: boolean;
}

/** The grammar lists several capabilities for some of these, of which the stage or a type declares the right one. */
const ofStage = (opcode: Spv): SpirvIntrinsic => ({ opcode, capabilities: [], takesUnsigned: true });
const ofIntersection = (opcode: Spv): SpirvIntrinsic => ({ opcode, takesImmediate: true });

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

  accelerationStructureAt: ofStage(Spv.ConvertUToAccelerationStructureKHR),
  traceRay: { opcode: Spv.TraceRayKHR, takesUnsigned: true },
  executeCallable: { opcode: Spv.ExecuteCallableKHR, takesUnsigned: true },
  traceRayByLocation: ofStage(NV_RAY_TRACING.trace),
  executeCallableByLocation: ofStage(NV_RAY_TRACING.executeCallable),
  reportIntersection: ofStage(Spv.ReportIntersectionKHR),
  ignoreIntersection: { opcode: Spv.IgnoreIntersectionKHR },
  terminateRay: { opcode: Spv.TerminateRayKHR },

  emitMeshTasks: ofStage(Spv.EmitMeshTasksEXT),
  setMeshOutputs: ofStage(Spv.SetMeshOutputsEXT),

  rayQueryInitialize: { opcode: Spv.RayQueryInitializeKHR, takesUnsigned: true },
  rayQueryProceed: { opcode: Spv.RayQueryProceedKHR },
  rayQueryTerminate: { opcode: Spv.RayQueryTerminateKHR },
  rayQueryGenerateIntersection: { opcode: Spv.RayQueryGenerateIntersectionKHR },
  rayQueryConfirmIntersection: { opcode: Spv.RayQueryConfirmIntersectionKHR },
  rayQueryRayTMin: { opcode: Spv.RayQueryGetRayTMinKHR },
  rayQueryRayFlags: { opcode: Spv.RayQueryGetRayFlagsKHR },
  rayQueryWorldRayOrigin: { opcode: Spv.RayQueryGetWorldRayOriginKHR },
  rayQueryWorldRayDirection: { opcode: Spv.RayQueryGetWorldRayDirectionKHR },
  rayQueryCandidateAABBOpaque: { opcode: Spv.RayQueryGetIntersectionCandidateAABBOpaqueKHR },
  rayQueryType: ofIntersection(Spv.RayQueryGetIntersectionTypeKHR),
  rayQueryT: ofIntersection(Spv.RayQueryGetIntersectionTKHR),
  rayQueryInstanceCustomIndex: ofIntersection(Spv.RayQueryGetIntersectionInstanceCustomIndexKHR),
  rayQueryInstanceId: ofIntersection(Spv.RayQueryGetIntersectionInstanceIdKHR),
  rayQueryRecordOffset: ofIntersection(Spv.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR),
  rayQueryGeometryIndex: ofIntersection(Spv.RayQueryGetIntersectionGeometryIndexKHR),
  rayQueryPrimitiveIndex: ofIntersection(Spv.RayQueryGetIntersectionPrimitiveIndexKHR),
  rayQueryBarycentrics: ofIntersection(Spv.RayQueryGetIntersectionBarycentricsKHR),
  rayQueryFrontFace: ofIntersection(Spv.RayQueryGetIntersectionFrontFaceKHR),
  rayQueryObjectRayOrigin: ofIntersection(Spv.RayQueryGetIntersectionObjectRayOriginKHR),
  rayQueryObjectRayDirection: ofIntersection(Spv.RayQueryGetIntersectionObjectRayDirectionKHR),
  rayQueryObjectToWorld: ofIntersection(Spv.RayQueryGetIntersectionObjectToWorldKHR),
  rayQueryWorldToObject: ofIntersection(Spv.RayQueryGetIntersectionWorldToObjectKHR),
  rayQueryTriangleVertexPositions: ofIntersection(Spv.RayQueryGetIntersectionTriangleVertexPositionsKHR),

  subgroupClock: { opcode: Spv.ReadClockKHR, scope: Scope.Subgroup },
  deviceClock: { opcode: Spv.ReadClockKHR, scope: Scope.Device },
  // The signs of the operands choose among six instructions, so the reader and the writer have code for this one.
  integerDot: { opcode: Spv.SDot },
  texelsResident: { opcode: Spv.ImageSparseTexelsResident },
  // The execution mode decides which capability the interlock takes.
  beginInterlock: { opcode: Spv.BeginInvocationInterlockEXT, capabilities: [] },
  endInterlock: { opcode: Spv.EndInvocationInterlockEXT, capabilities: [] },
  quadAll: { opcode: Spv.GroupNonUniformQuadAllKHR },
  quadAny: { opcode: Spv.GroupNonUniformQuadAnyKHR },
  subgroupRotate: { opcode: Spv.GroupNonUniformRotateKHR, scope: Scope.Subgroup },
};
