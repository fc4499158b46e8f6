/** Image instructions. A texel outside its image reads as zero and is never written. */

import { imageOperands } from '../../ir/image-operands.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { axisCount, type ImageOperand } from '../../ir/opcodes/images.js';
import type { ImageType } from '../../ir/types.js';
import { componentsOf, type Value, wrapper } from '../../ir/values.js';
import type { Vector } from '../raster/primitive.js';
import { dependsOnLod, gather, type Lookup, lodFromGradients, queryLod, sample } from '../sampling.js';
import { type Handle, type Level, readTexel, texelOffset, writeTexel } from '../texture.js';
import { eachLane, type Group, type Lanes, type Preparer, type Step } from './group.js';
import { Axis, derivativePair } from './neighbours.js';
import { CellPointer } from './pointers.js';

/** Reads the operands of one image instruction. */
export class ImageAccess {
  readonly type: ImageType;
  readonly handles: Handle[];
  private readonly registers: Partial<Record<ImageOperand, Value[]>> = {};

  constructor(
    private readonly group: Group,
    inst: Inst,
  ) {
    const { image, ...operands } = imageOperands(inst);
    this.type = image.imageType;
    this.handles = group.register<Handle>(image);
    for (const [name, value] of Object.entries(operands)) this.registers[name as ImageOperand] = group.register(value);
  }

  scalar(name: ImageOperand, lane: number): number | undefined {
    return this.registers[name]?.[lane] as number | undefined;
  }

  vector(name: ImageOperand, lane: number): Vector | undefined {
    const register = this.registers[name];
    return register && (componentsOf(register[lane]) as Vector);
  }

  lookup(lane: number): Lookup {
    const { texture, sampler } = this.handles[lane];
    const compare = this.scalar('compare', lane);
    return {
      texture,
      sampler,
      type: this.type,
      coord: this.coord(lane),
      layer: this.scalar('layer', lane),
      compare: compare && Math.fround(compare / (this.scalar('projector', lane) ?? 1)),
      offset: this.vector('offset', lane),
    };
  }

  lod(lookup: Lookup, lane: number, active: Lanes): number {
    const gradient = (name: 'ddx' | 'ddy', axis: Axis): Vector => {
      const given = this.vector(name, lane);
      if (given) return given;
      const [low, high] = derivativePair(lane, axis, true, active).map((neighbour) => this.coord(neighbour));
      return high.map((x, i) => x - low[i]);
    };
    const lod = this.scalar('lod', lane) ?? lodFromGradients(lookup, gradient('ddx', Axis.x), gradient('ddy', Axis.y));
    return lod + (this.scalar('bias', lane) ?? 0);
  }

  level(lane: number): Level | undefined {
    return this.handles[lane].texture.levels[this.scalar('lod', lane) ?? 0];
  }

  /** Returns the index of the addressed texel in its level's data, or -1 if it is out of bounds. */
  texelOffset(lane: number): number {
    const level = this.level(lane);
    if (!level) return -1;
    const offset = this.type.dim === 'subpass' ? this.group.batch?.pixel?.(lane) : this.vector('offset', lane);
    const [x, y = 0, z = this.scalar('layer', lane) ?? 0] = this.coord(lane).map((c, i) => c + (offset?.[i] ?? 0));
    return texelOffset(this.handles[lane].texture, level, x, y, z, this.scalar('sample', lane));
  }

  /** Returns the first `count` components of a texel, rounded to the image's texel type. */
  result(texel: Vector, count = 4): Value {
    const wrap = wrapper(this.type.texel);
    return count === 1 ? wrap(texel[0]) : texel.map((x) => wrap(x));
  }

  private coord(lane: number): Vector {
    const coord = this.vector('coord', lane) as Vector;
    const projector = this.scalar('projector', lane);
    return projector === undefined ? coord : coord.map((x) => Math.fround(x / projector));
  }
}

function imageStep(compute: (image: ImageAccess, lane: number, active: Lanes, group: Group) => unknown): Preparer {
  return (group, inst) => {
    const image = new ImageAccess(group, inst);
    return eachLane(group, inst, (lane, active) => compute(image, lane, active, group));
  };
}

export const IMAGE_STEPS = {
  [Op.combine]: (group: Group, inst: Inst): Step => {
    const [textures, samplers] = inst.args.map((arg) => group.register<Handle>(arg));
    return eachLane(group, inst, (lane) => ({ texture: textures[lane].texture, sampler: samplers[lane].sampler }));
  },
  [Op.sample]: imageStep((image, lane, active) => {
    const lookup = image.lookup(lane);
    const texel = sample(
      lookup,
      dependsOnLod(lookup) ? image.lod(lookup, lane, active) : 0,
      image.scalar('minLod', lane),
    );
    return image.result(texel, lookup.compare === undefined ? 4 : 1);
  }),
  [Op.gather]: imageStep((image, lane) =>
    image.result(gather(image.lookup(lane), image.scalar('component', lane) ?? 0)),
  ),
  [Op.queryLod]: imageStep((image, lane, active) => {
    const lookup = image.lookup(lane);
    return queryLod(lookup, image.lod(lookup, lane, active)).map(Math.fround);
  }),
  [Op.fetch]: imageStep((image, lane) => {
    const offset = image.texelOffset(lane);
    if (offset < 0) return image.result([0, 0, 0, 0]);
    return image.result(readTexel(image.handles[lane].texture, image.level(lane) as Level, offset, image.type.texel));
  }),
  [Op.imageStore]: imageStep((image, lane, _, { helpers }) => {
    const offset = image.texelOffset(lane);
    if (offset < 0 || helpers[lane]) return;
    const texel = image.vector('texel', lane) as Vector;
    writeTexel(image.handles[lane].texture, image.level(lane) as Level, offset, image.type.texel, texel);
  }),
  [Op.texelPointer]: imageStep((image, lane) => {
    const offset = image.texelOffset(lane);
    const data = image.level(lane)?.data ?? [];
    return offset in data ? new CellPointer(data as number[], offset) : new CellPointer([0], 0);
  }),
  [Op.imageSize]: imageStep((image, lane) => {
    const { width = 0, height = 0, depth = 0 } = image.level(lane) ?? {};
    return axisCount(image.type) === 1 ? width : [width, height, depth].slice(0, axisCount(image.type));
  }),
  [Op.imageLayers]: imageStep((image, lane) =>
    Math.ceil((image.level(lane) as Level).depth / (image.type.dim === 'cube' ? 6 : 1)),
  ),
  [Op.imageLevels]: imageStep((image, lane) => image.handles[lane].texture.levels.length),
  [Op.imageSamples]: imageStep((image, lane) => image.handles[lane].texture.samples),
};
