/** How WGSL spells image operations. Lowering has left only the forms that it has. */

import { type ImageOperands, imageOperands } from '../../../ir/image-operands.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { axisCount } from '../../../ir/opcodes/images.js';
import { F32, I32 } from '../../../ir/types.js';
import { roundEven } from '../../../ir/values.js';
import { call, type Expression, word } from '../../text/expression.js';
import { literal } from '../../text/literals.js';

const COUNTS: Partial<Record<Op, string>> = {
  [Op.imageLayers]: 'textureNumLayers',
  [Op.imageLevels]: 'textureNumLevels',
  [Op.imageSamples]: 'textureNumSamples',
};

function samplingFunction({ compare, bias, lod, ddx }: ImageOperands): string {
  if (compare) return lod ? 'textureSampleCompareLevel' : 'textureSampleCompare';
  return `textureSample${bias ? 'Bias' : lod ? 'Level' : ddx ? 'Grad' : ''}`;
}

export function spellImageOperation(inst: Inst, spell: (value: Inst) => Expression): Expression {
  const operands = imageOperands(inst);
  const { image, coord, layer, compare, bias, lod, ddx, ddy, offset, sample, component, texel } = operands;
  const [texture, sampler] = image.op === Op.combine ? image.args : [image];
  const type = texture.imageType;
  const whole = (value: Inst | undefined): Expression | undefined => {
    if (!value || value.type === I32) return value && spell(value);
    if (value.op === Op.constant) return word(`${Math.min(Math.max(roundEven(value.number), 0), 0xffff)}`);
    return call('i32', [call('round', [spell(value)])]);
  };
  const invoke = (name: string, ...args: (Inst | Expression | undefined)[]): Expression =>
    call(
      name,
      args.filter((arg) => arg !== undefined).map((arg) => ('op' in arg ? spell(arg) : arg)),
    );
  /** A depth texture gives one number where the IR has four components. */
  const widened = (value: Expression): Expression =>
    type.depth && inst.type.kind === 'vector'
      ? call('vec4f', [value, literal(F32, 0), literal(F32, 0), literal(F32, 1)])
      : value;

  switch (inst.op) {
    case Op.sample: {
      const level = compare ? undefined : type.depth ? whole(lod) : lod;
      const name = samplingFunction(operands);
      return widened(invoke(name, texture, sampler, coord, whole(layer), compare, bias, level, ddx, ddy, offset));
    }
    case Op.sampleClamped:
      return invoke('textureSampleBaseClampToEdge', texture, sampler, coord);
    case Op.gather: {
      const channel = type.depth ? undefined : (component ?? word('0'));
      const name = compare ? 'textureGatherCompare' : 'textureGather';
      return invoke(name, channel, texture, sampler, coord, whole(layer), compare, offset);
    }
    case Op.fetch:
      return widened(invoke('textureLoad', texture, coord, layer, lod, sample));
    case Op.imageStore:
      return invoke('textureStore', texture, coord, layer, texel);
    case Op.imageSize:
      return call(axisCount(type) === 1 ? 'i32' : `vec${axisCount(type)}i`, [
        invoke('textureDimensions', texture, lod),
      ]);
    default:
      return call('i32', [invoke(COUNTS[inst.op] as string, texture)]);
  }
}
