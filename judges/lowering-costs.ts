/**
 * Prints the costs in docs/reference/numbers.md: the arithmetic instructions in one scalar operation on unknown
 * operands, with every routine inlined and the result optimized. A loop counts once. What only moves or renames bits is
 * free. Counting instructions looks inside, so it uses src/.
 */

import { legalize } from '../src/driver/legalize.js';
import { createContext, LOWERED_OPERATIONS } from '../src/driver/options.js';
import type { Capability } from '../src/features/capabilities.js';
import { parseModule } from '../src/ir/parse.js';
import { walkModule } from '../src/ir/walk.js';
import { WEBGL2 } from '../src/targets/glsl/features.js';
import type { CPU } from '../src/targets/interpreter/features.js';
import { INTERPRETER_TARGET } from '../src/targets/interpreter/index.js';
import { WASM } from '../src/targets/wasm/features.js';
import { WGSL } from '../src/targets/wgsl/features.js';
import { isArithmetic } from './is-arithmetic.js';

/** Each is the type of the result, the operation, and the types of its operands. */
const OPERATIONS = `
  u32 bitfieldExtract u32 u32 u32, u32 bitfieldInsert u32 u32 u32 u32, u32 bitReverse u32, u32 bitCount u32,
  u32 findLsb u32, u32 findMsb u32, i32 findMsb i32, u32 addCarry u32 u32, u32 subBorrow u32 u32, u32 mulHigh u32 u32,
  i32 mulHigh i32 i32, u32 div u32 u32, i32 div i32 i32, i32 rem i32 i32, f32 frexpMantissa f32, i32 frexpExponent f32,
  f32 ldexp f32 i32, f32 fma f32 f32 f32, u32 packUnorm4x8 vec4<f32>, vec4<f32> unpackUnorm4x8 u32,
  u8 add u8 u8, i8 add i8 i8, f16 add f16 f16,
  u64 xor u64 u64, u64 add u64 u64, bool lt u64 u64, u64 shl u64 u32, u64 mul u64 u64, u64 div u64 u64,
  f32 convert u64, u64 convert f32,
  f64 add f64 f64, f64 mul f64 f64, f64 div f64 f64, f64 sqrt f64, f64 fma f64 f64 f64, bool lt f64 f64, f64 floor f64,
  f64 convert f32, f32 convert f64,
  ${'exp2 exp log2 log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh'.replace(/\w+/g, 'f32 $& f32,')}
  f32 pow f32 f32, f32 atan2 f32 f32`;

const lacking = (profile: typeof CPU): Capability[] => LOWERED_OPERATIONS.filter((name) => !profile[name]);
const COLUMNS = {
  WebGPU: lacking({ ...WGSL, storage16: true }),
  'WebGL 2': lacking(WEBGL2),
  'lower all': LOWERED_OPERATIONS,
  simd: [...lacking(WASM), 'transcendentals'] as const,
};

function costOf([result, op, ...operands]: string[], lower: readonly Capability[]): number {
  const module = parseModule(`stage vertex
    global @out: output ${result}
    ${operands.map((type, i) => `global @in${i}: input ${type}`).join('\n')}
    entry @main() {
      ${operands.map((type, i) => `%${i}: ${type} = load @in${i}`).join('\n')}
      %r: ${result} = ${op} ${operands.map((_, i) => `%${i}`).join(', ')}
      store @out, %r
      return
    }`);
  legalize([module], createContext({ lower, inline: 'all' }, INTERPRETER_TARGET));
  let count = 0;
  walkModule(module, (inst) => {
    if (isArithmetic(inst)) count++;
  });
  return count;
}

console.log(['operation', ...Object.keys(COLUMNS)].join('\t'));
for (const line of OPERATIONS.split(',').map((text) => text.trim())) {
  console.log([line, ...Object.values(COLUMNS).map((lower) => costOf(line.split(' '), lower))].join('\t'));
}
