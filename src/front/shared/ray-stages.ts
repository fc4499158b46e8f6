/** What GLSL and SPIR-V agree on about the ray tracing and mesh stages: which has which input and which address space. */
import { type Builtin, RAY_STAGES, type Stage } from '../../ir/interface.js';
import { arrayOf, F32, I32, matrixOf, type Space, type Type, U32, vectorOf } from '../../ir/types.js';

const VEC3 = vectorOf(F32, 3);
const UVEC3 = vectorOf(U32, 3);
const TRANSFORM = matrixOf(F32, 4, 3);

const ON_HIT: readonly Stage[] = ['any_hit', 'closest_hit'];
const ON_PRIMITIVE: readonly Stage[] = [...ON_HIT, 'intersection'];
const ON_RAY: readonly Stage[] = [...ON_PRIMITIVE, 'miss'];

interface RayInput {
  readonly type: Type;
  /** The GLSL name without `gl_`. */
  readonly name: string;
  /** The stages that have the input. */
  readonly input: readonly Stage[];
}

export const RAY_INPUTS: Readonly<Partial<Record<Builtin, RayInput>>> = {
  launchId: { type: UVEC3, name: 'LaunchIDEXT', input: RAY_STAGES },
  launchSize: { type: UVEC3, name: 'LaunchSizeEXT', input: RAY_STAGES },
  worldRayOrigin: { type: VEC3, name: 'WorldRayOriginEXT', input: ON_RAY },
  worldRayDirection: { type: VEC3, name: 'WorldRayDirectionEXT', input: ON_RAY },
  rayTmin: { type: F32, name: 'RayTminEXT', input: ON_RAY },
  rayTmax: { type: F32, name: 'RayTmaxEXT', input: ON_RAY },
  incomingRayFlags: { type: U32, name: 'IncomingRayFlagsEXT', input: ON_RAY },
  cullMask: { type: U32, name: 'CullMaskEXT', input: ON_RAY },
  objectRayOrigin: { type: VEC3, name: 'ObjectRayOriginEXT', input: ON_PRIMITIVE },
  objectRayDirection: { type: VEC3, name: 'ObjectRayDirectionEXT', input: ON_PRIMITIVE },
  hitInstance: { type: I32, name: 'InstanceID', input: ON_PRIMITIVE },
  instanceCustomIndex: { type: I32, name: 'InstanceCustomIndexEXT', input: ON_PRIMITIVE },
  geometryIndex: { type: I32, name: 'GeometryIndexEXT', input: ON_PRIMITIVE },
  objectToWorld: { type: TRANSFORM, name: 'ObjectToWorldEXT', input: ON_PRIMITIVE },
  worldToObject: { type: TRANSFORM, name: 'WorldToObjectEXT', input: ON_PRIMITIVE },
  hitKind: { type: U32, name: 'HitKindEXT', input: ON_HIT },
  hitTriangleVertexPositions: { type: arrayOf(VEC3, 3), name: 'HitTriangleVertexPositionsEXT', input: ON_HIT },
};

export const STAGES_OF_SPACES: Readonly<Partial<Record<Space, readonly Stage[]>>> = {
  payload: ['ray_generation', 'closest_hit', 'miss'],
  incomingPayload: [...ON_HIT, 'miss'],
  callableData: ['ray_generation', 'closest_hit', 'miss', 'callable'],
  incomingCallableData: ['callable'],
  hitAttribute: ON_PRIMITIVE,
  shaderRecord: RAY_STAGES,
  taskPayload: ['task', 'mesh'],
};
