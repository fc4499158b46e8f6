/** `GL_EXT_ray_tracing`: the six stages of a ray tracing pipeline. */
import type { Builtin, Stage } from '../../../ir/interface.js';
import { Op } from '../../../ir/op.js';
import type { IntrinsicRow } from '../../../ir/opcodes/intrinsic-row.js';
import { TRACING_INTRINSICS } from '../../../ir/opcodes/vulkan/rays.js';
import { F32, matrixOf, type Space, U32, VOID } from '../../../ir/types.js';
import { RAY_INPUTS } from '../../shared/ray-stages.js';
import { direct, intrinsic, type Recipe } from '../../shared/recipes.js';
import type { Row } from '../builtins/declarations.js';
import { type Family, family, overload, type Traits } from '../builtins/overload.js';
import type { Checker } from '../check/checker.js';
import { implicitArgument } from '../check/names.js';
import { allowOnly, type Qualifiers } from '../check/qualifiers.js';
import { type Gate, inStage } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { Kind, node } from '../tree/tree.js';
import type { Feature, NamedSymbol } from './feature.js';
import { checkSpace, handedOverBy, isAt } from './payloads.js';

const TRACING = 'EXT_ray_tracing';
const { traceRay, executeCallable, reportIntersection, ignoreIntersection, terminateRay } = TRACING_INTRINSICS;

const SPACES: Readonly<Record<string, Space>> = {
  rayPayloadEXT: 'payload',
  rayPayloadInEXT: 'incomingPayload',
  callableDataEXT: 'callableData',
  callableDataInEXT: 'incomingCallableData',
  hitAttributeEXT: 'hitAttribute',
};

/** The inputs that come with an extension of their own. */
const OWN_EXTENSIONS: Partial<Record<Builtin, string>> = {
  cullMask: 'EXT_ray_cull_mask',
  hitTriangleVertexPositions: 'EXT_ray_tracing_position_fetch',
};

function gateOf(stages: readonly Stage[] = [], extension = TRACING): Gate {
  return inStage(extension, stages.join(' '));
}

/** Declares a function whose last argument is the location of the variable that it hands over. */
function handing(name: string, operands: string, row: IntrinsicRow, word: string): Family {
  const space = SPACES[word];
  const recipe: Recipe = (b, args) => {
    const { number } = args[args.length - 1];
    const handed = b.module.variables.filter((variable) => isAt(variable.space, variable.decorations, space, number));
    return b.intrinsic(row, [...args.slice(0, -1), handed[0].pointer]);
  };
  const checkArguments: Traits['checkArguments'] = (args, globals) => {
    const location = Number(args[args.length - 1].detail);
    const isDeclared = globals.some((variable) => isAt(variable.space, variable.global?.decorations, space, location));
    return isDeclared ? undefined : `no '${word}' has location ${location}`;
  };
  return family(`void(${operands}, const int)`, [U32], gateOf(row.stages), { [name]: recipe }, { checkArguments });
}

/** A statement such as `ignoreIntersectionEXT;` is checked as a name for a call. */
function jump(name: string, row: IntrinsicRow): NamedSymbol {
  const callee = overload(name, VOID, [], [], intrinsic(row));
  return [
    name,
    gateOf(row.stages),
    (_, span) => ({ kind: 'constant', value: node(Kind.call, VOID, span, [], callee), depth: 0 }),
  ];
}

function transposed(name: string): NamedSymbol {
  return [
    `gl_${name}3x4EXT`,
    gateOf(RAY_INPUTS.objectToWorld?.input),
    (c, span) => {
      const args = [implicitArgument(c, `gl_${name}EXT`, span)];
      return {
        kind: 'constant',
        value: node(Kind.apply, matrixOf(F32, 3, 4), span, args, direct(Op.transpose)),
        depth: 0,
      };
    },
  ];
}

function shaderRecord(c: Checker, q: Qualifiers): Space {
  if (q.storage !== 'buffer') c.fail(q.span, "a 'shaderRecordEXT' must be a 'buffer' block");
  allowOnly(c, q, 'a shader record', ['storage', 'memory'], ['shaderrecordext', 'packing', 'order', 'align']);
  checkSpace(c, q, 'shaderRecordEXT', 'shaderRecord');
  return 'shaderRecord';
}

const handedOver = handedOverBy(SPACES);

export const RAY_TRACING: Feature = {
  extensions: `${TRACING} EXT_ray_cull_mask`,
  gate: '460',
  capability: 'rayTracing',
  qualifiers: [[`${Object.keys(SPACES).join(' ')} shadercallcoherent`, TRACING]],
  layouts: [['shaderrecordext', TRACING]],
  spaceOf: (c, q, type) => (q.layout?.shaderrecordext && !type ? shaderRecord(c, q) : handedOver(c, q, type)),
  inputs: [
    ...Object.entries(RAY_INPUTS).map(([key, { type, name, input }]): Row => {
      const builtin = key as Builtin;
      return [`${spell(type)} ${name}`, gateOf(input, OWN_EXTENSIONS[builtin]), builtin];
    }),
    ['float HitTEXT', gateOf(['any_hit', 'closest_hit']), 'rayTmax'],
    ['int PrimitiveID', gateOf(RAY_INPUTS.geometryIndex?.input), 'primitiveId'],
  ],
  constants: [['int', TRACING, { ScopeShaderCallEXT: 6 }]],
  symbols: [
    jump('ignoreIntersectionEXT', ignoreIntersection),
    jump('terminateRayEXT', terminateRay),
    transposed('ObjectToWorld'),
    transposed('WorldToObject'),
  ],
  functions: () => [
    handing(
      'traceRayEXT',
      'accelerationStructureEXT, uint, uint, uint, uint, uint, vec3, float, vec3, float',
      traceRay,
      'rayPayloadEXT',
    ),
    handing('executeCallableEXT', 'uint', executeCallable, 'callableDataEXT'),
    family('bool(float, uint)', [U32], gateOf(reportIntersection.stages), {
      reportIntersectionEXT: intrinsic(reportIntersection),
    }),
  ],
};
