/** The extensions that add to the operations of subgroups and quads. */
import { BALLOT_INTRINSICS, QUAD_INTRINSICS, ROTATE_INTRINSICS } from '../../../ir/opcodes/vulkan/subgroups.js';
import { BOOL } from '../../../ir/types.js';
import { intrinsic } from '../../shared/recipes.js';
import { FLOATS, family, INTEGERS } from '../builtins/overload.js';
import { isClusterSize } from '../builtins/subgroups.js';
import type { Feature } from './feature.js';

const QUADS = 'EXT_shader_quad_control';

export const QUAD_CONTROL: Feature = {
  extensions: QUADS,
  capability: 'quadControl',
  modes: [
    ['full_quads', `fragment&${QUADS}`, 'in', { fullQuads: true }],
    ['quad_derivatives', `fragment&${QUADS}`, 'in', { quadDerivatives: true }],
  ],
  functions: () => [
    family('S(S)', [BOOL], QUADS, {
      subgroupQuadAll: intrinsic(QUAD_INTRINSICS.quadAll),
      subgroupQuadAny: intrinsic(QUAD_INTRINSICS.quadAny),
    }),
  ],
};

const ROTATE = 'KHR_shader_subgroup_rotate';
const ANY = [...FLOATS, ...INTEGERS, BOOL];
const rotate = intrinsic(ROTATE_INTRINSICS.subgroupRotate);

export const SUBGROUP_ROTATE: Feature = {
  extensions: ROTATE,
  implies: { [ROTATE]: 'KHR_shader_subgroup_basic' },
  capability: 'subgroupRotate',
  functions: () => [
    family('T(T, uint)', ANY, ROTATE, { subgroupRotate: rotate }),
    family('T(T, uint, uint)', ANY, ROTATE, { subgroupClusteredRotate: rotate }, { checkArguments: isClusterSize }),
  ],
};

/** `builtins/subgroups.ts` declares the functions, and the core has their extension. */
export const BALLOTS: Feature = {
  nativeRecipes: {
    subgroupBallotBitExtract: intrinsic(BALLOT_INTRINSICS.ballotBit),
    subgroupInverseBallot: intrinsic(BALLOT_INTRINSICS.ballotOwnBit),
    subgroupBallotBitCount: intrinsic(BALLOT_INTRINSICS.ballotCount),
    subgroupBallotInclusiveBitCount: intrinsic(BALLOT_INTRINSICS.ballotInclusiveCount),
    subgroupBallotExclusiveBitCount: intrinsic(BALLOT_INTRINSICS.ballotExclusiveCount),
    subgroupBallotFindLSB: intrinsic(BALLOT_INTRINSICS.ballotLowest),
    subgroupBallotFindMSB: intrinsic(BALLOT_INTRINSICS.ballotHighest),
  },
};
