/** How GLSL spells the operations on images: the layer, the depth and the projector go in with the coordinates. */
import { imageOperands } from '../../../ir/image-operands.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { componentCount, scalarOf } from '../../../ir/type-queries.js';
import { I32, vectorOf } from '../../../ir/types.js';
import { type Expression, member, word } from '../../text/expression.js';
import type { Argument, Declarations } from './declarations.js';

const FIRST_LEVEL: Argument = [I32, word('0')];

export function spellImageOperation(
  declarations: Declarations,
  inst: Inst,
  spell: (value: Inst) => Expression,
): Expression {
  const { image, coord, layer, compare, projector, bias, lod, ddx, ddy, offset } = imageOperands(inst);
  const present = (...values: (Inst | undefined)[]): Argument[] =>
    values
      .filter((value) => value !== undefined)
      .map((value) => [value.type, spell(value), value === offset ? value : undefined]);
  const level = (): Argument => present(lod)[0] ?? FIRST_LEVEL;
  if (!coord) {
    const { arrayed, dim } = image.imageType;
    const type = vectorOf(I32, arrayed || dim === '3d' ? 3 : 2);
    const size = declarations.builtin('textureSize', type, [...present(image), level()]);
    return arrayed ? member(size, inst.op === Op.imageLayers ? 'z' : 'xy') : size;
  }
  const parts = present(coord, layer, compare, projector);
  const type = vectorOf(
    scalarOf(coord.type),
    parts.reduce((sum, [part]) => sum + componentCount(part), 0),
  );
  const values = parts.map(([, value]) => value);
  const address: Argument = [type, parts.length === 1 ? values[0] : declarations.construct(type, values)];
  const isFetch = inst.op === Op.fetch;
  const name = isFetch ? 'texelFetch' : `texture${projector ? 'Proj' : ''}${lod ? 'Lod' : ddx ? 'Grad' : ''}`;
  const detail = isFetch ? [level()] : present(lod, ddx, ddy);
  return declarations.builtin(offset ? `${name}Offset` : name, inst.type, [
    ...present(image),
    address,
    ...detail,
    ...present(offset, bias),
  ]);
}
