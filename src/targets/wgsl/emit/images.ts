/** How WGSL spells image operations. Lowering has left only the forms that it has. */

import { type ImageOperands, imageOperands } from '../../../ir/image-operands.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { axisCount } from '../../../ir/opcodes/images.js';
import { F32, I32 } from '../../../ir/types.js';
import { roundEven } from '../../../ir/values.js';
import { isZero } from '../../../lower/images/texel-units.js';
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

/** What an image operation needs of the function that it is written in. */
export interface ImageWriter {
  expression(value: Inst): Expression;
  /** If a value is a converted integer, may spell that integer, since WGSL takes indices of either signedness. */
  unconverted?(value: Inst): Expression | undefined;
}

/** With `isBare`, the result has the type that WGSL gives it: unsigned for a query, and a scalar for a depth. */
export function spellImageOperation(inst: Inst, writer: ImageWriter, isBare = false): Expression {
  const spell = (value: Inst): Expression => writer.expression(value);
  const index = (value: Inst | undefined): Expression | undefined =>
    value && (writer.unconverted?.(value) ?? spell(value));
  const operands = imageOperands(inst);
  const { image, coord, layer, compare, bias, lod, ddx, ddy, offset, sample, component, texel } = operands;
  const [texture, sampler] = image.op === Op.combine ? image.args : [image];
  const type = texture.imageType;
  const whole = (value: Inst | undefined): Expression | undefined => {
    if (!value || value.type === I32) return index(value);
    if (value.op === Op.constant) return word(`${Math.min(Math.max(roundEven(value.number), 0), 0xffff)}`);
    return writer.unconverted?.(value) ?? call('i32', [call('round', [spell(value)])]);
  };
  const invoke = (name: string, ...args: (Inst | Expression | undefined)[]): Expression =>
    call(
      name,
      args.filter((arg) => arg !== undefined).map((arg) => ('op' in arg ? spell(arg) : arg)),
    );
  /** A depth texture gives one number where the IR has four components. */
  const widened = (value: Expression): Expression =>
    type.depth && inst.type.kind === 'vector' && !isBare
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
      return widened(invoke('textureLoad', texture, ...[coord, layer, lod, sample].map(index)));
    case Op.imageStore:
      return invoke('textureStore', texture, index(coord), index(layer), texel);
    case Op.imageSize: {
      const size = invoke('textureDimensions', texture, isBare && isZero(lod) ? undefined : index(lod));
      return isBare ? size : call(axisCount(type) === 1 ? 'i32' : `vec${axisCount(type)}i`, [size]);
    }
    default: {
      const count = invoke(COUNTS[inst.op] as string, texture);
      return isBare ? count : call('i32', [count]);
    }
  }
}
