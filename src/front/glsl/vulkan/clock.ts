/** `GL_ARB_shader_clock` and `GL_EXT_shader_realtime_clock`. */
import { CLOCK_INTRINSICS } from '../../../ir/opcodes/vulkan/clock.js';
import { U32, U64 } from '../../../ir/types.js';
import { intrinsic } from '../../shared/recipes.js';
import { family } from '../builtins/overload.js';
import type { Feature } from './feature.js';

const { subgroupClock, deviceClock } = CLOCK_INTRINSICS;

export const CLOCK: Feature = {
  extensions: 'ARB_shader_clock EXT_shader_realtime_clock',
  capability: 'shaderClock',
  functions: () => [
    family('uvec2()', [U32], 'ARB_shader_clock', { clock2x32ARB: intrinsic(subgroupClock) }),
    family('S()', [U64], 'ARB_shader_clock', { clockARB: intrinsic(subgroupClock) }),
    family('uvec2()', [U32], 'EXT_shader_realtime_clock', { clockRealtime2x32EXT: intrinsic(deviceClock) }),
    family('S()', [U64], 'EXT_shader_realtime_clock', { clockRealtimeEXT: intrinsic(deviceClock) }),
  ],
};
