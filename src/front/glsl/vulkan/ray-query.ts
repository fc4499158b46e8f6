/** `GL_EXT_ray_query`, and what it has in common with `GL_EXT_ray_tracing`. */
import { QUERY_INTRINSICS, STRUCTURE_INTRINSICS } from '../../../ir/opcodes/vulkan/rays.js';
import { ACCELERATION_STRUCTURE, arrayOf, BOOL, F32, RAY_QUERY, U32, U64, VOID, vectorOf } from '../../../ir/types.js';
import { intrinsic, type Recipe } from '../../shared/recipes.js';
import { type Family, family, overload, parameter } from '../builtins/overload.js';
import { inStage } from '../language/gates.js';
import { constant } from '../tree/tree.js';
import type { Feature } from './feature.js';

const QUERY = 'EXT_ray_query';
const EITHER = `${QUERY} EXT_ray_tracing`;
const CULLING = 'EXT_ray_flags_primitive_culling';

export const ACCELERATION_STRUCTURES: Feature = {
  extensions: `${CULLING} EXT_ray_tracing_position_fetch EXT_opacity_micromap`,
  gate: '460',
  capability: 'rayQuery',
  types: () => [['accelerationStructureEXT', ACCELERATION_STRUCTURE, EITHER]],
  modes: [['primitive_culling', CULLING, undefined, { primitiveCulling: true }]],
  functions: () => {
    const constructors = { accelerationStructureEXT: intrinsic(STRUCTURE_INTRINSICS.accelerationStructureAt) };
    return [
      family('accelerationStructureEXT(uvec2)', [U32], EITHER, constructors),
      family('accelerationStructureEXT(S)', [U64], EITHER, constructors),
    ];
  },
  constants: [
    [
      'uint',
      EITHER,
      {
        RayFlagsNoneEXT: 0,
        RayFlagsOpaqueEXT: 1,
        RayFlagsNoOpaqueEXT: 2,
        RayFlagsTerminateOnFirstHitEXT: 4,
        RayFlagsSkipClosestHitShaderEXT: 8,
        RayFlagsCullBackFacingTrianglesEXT: 16,
        RayFlagsCullFrontFacingTrianglesEXT: 32,
        RayFlagsCullOpaqueEXT: 64,
        RayFlagsCullNoOpaqueEXT: 128,
        HitKindFrontFacingTriangleEXT: 254,
        HitKindBackFacingTriangleEXT: 255,
      },
    ],
  ],
  // A module that uses one of these flags must declare a capability.
  symbols: (
    [
      ['gl_RayFlagsSkipTrianglesEXT', EITHER, 256, 'primitiveCulling'],
      ['gl_RayFlagsSkipAABBEXT', EITHER, 512, 'primitiveCulling'],
      ['gl_RayFlagsForceOpacityMicromap2StateEXT', 'EXT_opacity_micromap', 1024, 'opacityMicromaps'],
    ] as const
  ).map(([name, gate, value, mode]) => [
    name,
    gate,
    (c, span) => {
      c.unit.modes[mode] = true;
      return { kind: 'constant', value: constant(U32, value, span), depth: 0 };
    },
  ]),
};

type Name = keyof typeof QUERY_INTRINSICS;

function onQuery(result: string, name: string, row: Name, operands = ''): Family {
  const recipes = { [`rayQuery${name}EXT`]: intrinsic(QUERY_INTRINSICS[row]) };
  return family(`${result}(memory rayQueryEXT${operands})`, [U32], QUERY, recipes);
}

/** The second argument, which says whether the intersection is the committed one, becomes the immediate. */
function ofIntersection(row: Name): Recipe {
  return (b, [query, committed]) => b.intrinsic(QUERY_INTRINSICS[row], [query], Number(committed.value));
}

const OF_INTERSECTION: readonly (readonly [result: string, name: string, row: Name])[] = [
  ['uint', 'Type', 'rayQueryType'],
  ['float', 'T', 'rayQueryT'],
  ['int', 'InstanceCustomIndex', 'rayQueryInstanceCustomIndex'],
  ['int', 'InstanceId', 'rayQueryInstanceId'],
  ['uint', 'InstanceShaderBindingTableRecordOffset', 'rayQueryRecordOffset'],
  ['int', 'GeometryIndex', 'rayQueryGeometryIndex'],
  ['int', 'PrimitiveIndex', 'rayQueryPrimitiveIndex'],
  ['vec2', 'Barycentrics', 'rayQueryBarycentrics'],
  ['bool', 'FrontFace', 'rayQueryFrontFace'],
  ['vec3', 'ObjectRayOrigin', 'rayQueryObjectRayOrigin'],
  ['vec3', 'ObjectRayDirection', 'rayQueryObjectRayDirection'],
  ['mat4x3', 'ObjectToWorld', 'rayQueryObjectToWorld'],
  ['mat4x3', 'WorldToObject', 'rayQueryWorldToObject'],
];

const POSITIONS = 'rayQueryGetIntersectionTriangleVertexPositionsEXT';

const fetchPositions: Recipe = (b, args, type) =>
  b.store(args[2], ofIntersection('rayQueryTriangleVertexPositions')(b, args, type));

export const RAY_QUERIES: Feature = {
  extensions: QUERY,
  gate: '460',
  capability: 'rayQuery',
  types: () => [['rayQueryEXT', RAY_QUERY, QUERY]],
  functions: () => [
    onQuery(
      'void',
      'Initialize',
      'rayQueryInitialize',
      ', accelerationStructureEXT, uint, uint, vec3, float, vec3, float',
    ),
    onQuery('bool', 'Proceed', 'rayQueryProceed'),
    onQuery('void', 'Terminate', 'rayQueryTerminate'),
    onQuery('void', 'GenerateIntersection', 'rayQueryGenerateIntersection', ', float'),
    onQuery('void', 'ConfirmIntersection', 'rayQueryConfirmIntersection'),
    onQuery('float', 'GetRayTMin', 'rayQueryRayTMin'),
    onQuery('uint', 'GetRayFlags', 'rayQueryRayFlags'),
    onQuery('vec3', 'GetWorldRayOrigin', 'rayQueryWorldRayOrigin'),
    onQuery('vec3', 'GetWorldRayDirection', 'rayQueryWorldRayDirection'),
    onQuery('bool', 'GetIntersectionCandidateAABBOpaque', 'rayQueryCandidateAABBOpaque'),
    ...OF_INTERSECTION.map(([result, name, row]) =>
      family(`${result}(memory rayQueryEXT, const bool)`, [U32], QUERY, {
        [`rayQueryGetIntersection${name}EXT`]: ofIntersection(row),
      }),
    ),
  ],
  overloads(name) {
    if (name !== POSITIONS) return undefined;
    const corners = parameter(arrayOf(vectorOf(F32, 3), 3), 'out');
    const parameters = [parameter(RAY_QUERY, 'memory'), parameter(BOOL, 'in', true), corners];
    return [overload(name, VOID, parameters, [inStage(QUERY, 'EXT_ray_tracing_position_fetch')], fetchPositions)];
  },
  constants: [
    [
      'uint',
      QUERY,
      {
        RayQueryCandidateIntersectionEXT: 0,
        RayQueryCommittedIntersectionEXT: 1,
        RayQueryCommittedIntersectionNoneEXT: 0,
        RayQueryCommittedIntersectionTriangleEXT: 1,
        RayQueryCommittedIntersectionGeneratedEXT: 2,
        RayQueryCandidateIntersectionTriangleEXT: 0,
        RayQueryCandidateIntersectionAABBEXT: 1,
      },
    ],
  ],
};
