/**
 * The intrinsics of ray tracing, ray queries and mesh shading. Their operands are those of SPIR-V's instructions.
 *
 * One that runs other shaders both reads and writes, so no load or store of a payload, an attribute or a buffer moves
 * across it. One that `ends` the invocation reads too, which keeps the stores that come before it.
 */
import type { Stage } from '../../interface.js';
import {
  ACCELERATION_STRUCTURE,
  arrayOf,
  BOOL,
  F32,
  I32,
  matrixOf,
  type PointerType,
  RAY_QUERY,
  type Type,
  U32,
  U64,
  VOID,
  vectorOf,
} from '../../types.js';
import { Effect, single } from '../info.js';
import { type IntrinsicInfo, intrinsicRows } from '../intrinsic-row.js';

const VEC3 = vectorOf(F32, 3);
const TRANSFORM = matrixOf(F32, 4, 3);
/** The origin, the least distance, the direction and the greatest distance. */
const RAY = [VEC3, F32, VEC3, F32];
const TRACING: readonly Stage[] = ['ray_generation', 'closest_hit', 'miss'];

/** An operand's type, or a test of an operand that is a pointer. */
type Operand = Type | ((pointer: PointerType) => boolean);

function fits(given: Type, wanted: Operand): boolean {
  return typeof wanted === 'function' ? given.kind === 'pointer' && wanted(given) : given === wanted;
}

function row(operands: readonly Operand[], result: Type = VOID, stages?: readonly Stage[]): IntrinsicInfo {
  return {
    accepts: (given, type) =>
      type === result && given.length === operands.length && given.every((one, i) => fits(one, operands[i])),
    result: () => result,
    effects: Effect.reads | Effect.writes,
    varies: true,
    stages,
  };
}

const query: Operand = ({ pointee }) => pointee === RAY_QUERY;
const payload: Operand = ({ space }) => space === 'payload' || space === 'incomingPayload';
const callableData: Operand = ({ space }) => space === 'callableData' || space === 'incomingCallableData';
const taskPayload: Operand = ({ space }) => space === 'taskPayload';

const getter = (result: Type): IntrinsicInfo => ({ ...row([query], result), effects: Effect.reads });
const ending = (operands: Operand[], stage: Stage): IntrinsicInfo => ({ ...row(operands, VOID, [stage]), ends: true });

/** Both ray tracing and ray queries have this. */
export const STRUCTURE_INTRINSICS = intrinsicRows({
  /** Gives the acceleration structure at a device address. */
  accelerationStructureAt: {
    ...single(
      (address) => address === U64 || address === vectorOf(U32, 2),
      () => ACCELERATION_STRUCTURE,
    ),
    effects: Effect.none,
  },
});

export const TRACING_INTRINSICS = intrinsicRows({
  traceRay: row([ACCELERATION_STRUCTURE, U32, U32, U32, U32, U32, ...RAY, payload], VOID, TRACING),
  executeCallable: row([U32, callableData], VOID, [...TRACING, 'callable']),
  // These two take the location of their variable, as NVIDIA's instructions do.
  traceRayByLocation: row([ACCELERATION_STRUCTURE, U32, U32, U32, U32, U32, ...RAY, U32], VOID, TRACING),
  executeCallableByLocation: row([U32, U32], VOID, [...TRACING, 'callable']),
  reportIntersection: row([F32, U32], BOOL, ['intersection']),
  ignoreIntersection: ending([], 'any_hit'),
  terminateRay: ending([], 'any_hit'),
});

const LAUNCHES = [ending([U32, U32, U32], 'task'), ending([U32, U32, U32, taskPayload], 'task')];

export const MESH_INTRINSICS = intrinsicRows({
  /** Takes the counts of mesh workgroups, and then the payload if there is one. */
  emitMeshTasks: { ...LAUNCHES[0], accepts: (...types) => LAUNCHES.some(({ accepts }) => accepts(...types)) },
  setMeshOutputs: row([U32, U32], VOID, ['mesh']),
});

export const QUERY_INTRINSICS = intrinsicRows({
  rayQueryInitialize: row([query, ACCELERATION_STRUCTURE, U32, U32, ...RAY]),
  rayQueryProceed: row([query], BOOL),
  rayQueryTerminate: row([query]),
  rayQueryGenerateIntersection: row([query, F32]),
  rayQueryConfirmIntersection: row([query]),
  rayQueryRayTMin: getter(F32),
  rayQueryRayFlags: getter(U32),
  rayQueryWorldRayOrigin: getter(VEC3),
  rayQueryWorldRayDirection: getter(VEC3),
  rayQueryCandidateAABBOpaque: getter(BOOL),
  // The immediate of the rest is 1 for the committed intersection, and 0 for the candidate.
  rayQueryType: getter(U32),
  rayQueryT: getter(F32),
  rayQueryInstanceCustomIndex: getter(I32),
  rayQueryInstanceId: getter(I32),
  rayQueryRecordOffset: getter(U32),
  rayQueryGeometryIndex: getter(I32),
  rayQueryPrimitiveIndex: getter(I32),
  rayQueryBarycentrics: getter(vectorOf(F32, 2)),
  rayQueryFrontFace: getter(BOOL),
  rayQueryObjectRayOrigin: getter(VEC3),
  rayQueryObjectRayDirection: getter(VEC3),
  rayQueryObjectToWorld: getter(TRANSFORM),
  rayQueryWorldToObject: getter(TRANSFORM),
  rayQueryTriangleVertexPositions: getter(arrayOf(VEC3, 3)),
});
