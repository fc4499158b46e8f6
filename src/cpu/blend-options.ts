/** The option `blend` of `render`, which has the form of WebGPU's `GPUBlendState`. */
import { BLEND_FACTORS, BLEND_OPERATIONS, type Blend, type BlendEquation } from '../interface/blending.js';
import { type ColorOutput, colorOutputs } from '../interface/color-outputs.js';
import type { Module } from '../ir/module.js';
import { oneOf, withFields } from './arguments.js';

/** An equation is by default `add`, with the factors `one` and `zero`. That of `alpha` is by default that of `color`. */
export interface BlendOptions {
  color: Partial<BlendEquation>;
  alpha?: Partial<BlendEquation>;
}

function equationOf(name: string, given: Partial<BlendEquation>, { location, sources }: ColorOutput): BlendEquation {
  const fields = ['operation', 'srcFactor', 'dstFactor'];
  const { operation = 'add', srcFactor = 'one', dstFactor = 'zero' } = withFields(name, given, fields);
  oneOf(`${name}.operation`, operation, BLEND_OPERATIONS);
  for (const [field, factor] of Object.entries({ srcFactor, dstFactor })) {
    if (oneOf(`${name}.${field}`, factor, BLEND_FACTORS).includes('src1') && !sources[1].some(Boolean))
      throw new RangeError(
        `${name}.${field} is ${factor}, but the shader has no second output at location ${location}`,
      );
  }
  return { operation, srcFactor, dstFactor };
}

/** Returns how each attachment is blended, by location. */
export function blendsOf(
  given: BlendOptions | readonly (BlendOptions | undefined)[] | undefined,
  fragment: Module,
): (Blend | undefined)[] {
  const blends: (Blend | undefined)[] = [];
  for (const output of given ? colorOutputs(fragment) : []) {
    const own: BlendOptions | undefined = Array.isArray(given) ? given[output.location] : given;
    if (!own) continue;
    const { color, alpha = color } = withFields('blend', own, ['color', 'alpha']);
    blends[output.location] = {
      color: equationOf('blend.color', color, output),
      alpha: equationOf('blend.alpha', alpha, output),
    };
  }
  return blends;
}
