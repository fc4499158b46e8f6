/**
 * Turns images and samplers into indices into tables, and image operations into loads and stores on buffers.
 *
 *   %t: image<combined, 2d, f32> = load @day        %t: vec2<i32> = load @day
 *   %c = sample[coord, lod] %t, %uv, 0.0       =>   %c = call @sample_2d_f32 %t, %uv, …
 *
 * `image-tables.ts` has the layout of the buffers, and `cpu/pack-images.ts` fills them. A texel outside its image reads
 * as zero and is never written.
 */

import { holdsHandles } from '../../interface/resources.js';
import { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import { imageOperands } from '../../ir/image-operands.js';
import { layoutOf } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst, type Variable } from '../../ir/nodes.js';
import { Derivative, Op } from '../../ir/op.js';
import { axisCount, type ImageOperand } from '../../ir/opcodes/images.js';
import { isImageOperation } from '../../ir/opcodes/table.js';
import { isHandle } from '../../ir/type-queries.js';
import { F32, I32, type ImageType, VOID } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { functionsTaking, inlineRequired } from '../inline-required.js';
import { readBuiltin } from '../io/io-to-temporaries.js';
import { typeMapper } from '../numbers/representation.js';
import { branch, Term, terms, vector } from '../operations/term.js';
import { retype } from '../resources/retype.js';
import { dependsOnLod, gather, type Lookup, lodFromGradients, queryLod, sample } from './filtering.js';
import { type Address, Image, leading, type Origin, toXyz, when } from './image.js';
import { HANDLE, type HandleState, Packing, poolOf, ROLES } from './image-tables.js';

type Operands = Partial<Record<ImageOperand, Term>> & { coord: Term };

function lookupOf({ coord, layer, compare, offset, projector }: Operands): Lookup {
  if (!projector) return { coord, layer, compare, offset };
  return { coord: coord.div(projector), layer, compare: compare?.div(projector), offset };
}

function derivedLod(image: Image, coord: Term, { ddx, ddy }: Operands): Term {
  const derivative = (op: Op): Term => new Term(coord.b, coord.b.opWith(op, Derivative.coarse, [coord.inst]));
  return lodFromGradients(image, coord, ddx ?? derivative(Op.ddx), ddy ?? derivative(Op.ddy));
}

function addressOf(image: Image, { coord, layer = image.int(0), lod, offset, sample }: Operands): Address {
  const { b } = coord;
  const pixel = (): Term => leading(new Term(b, readBuiltin(b, 'fragCoord')), 2);
  const moved = coord.add(image.type.dim === 'subpass' ? pixel().to(I32) : (offset ?? 0));
  return image.address(image.levelOrNone(lod), vector(...toXyz(moved.parts(), layer)), sample);
}

const OPERATIONS: Partial<Record<Op, (image: Image, operands: Operands) => Term | undefined>> = {
  [Op.sample]: (image, operands) => {
    const lookup = lookupOf(operands);
    const { lod, bias = 0, minLod } = operands;
    const derived = (): Term => derivedLod(image, lookup.coord, operands);
    return sample(image, lookup, () => {
      const base = lod ?? when(dependsOnLod(image), derived, () => image.constant(F32, 0));
      const biased = base.add(image.sampler('lodBias').add(bias));
      return minLod ? biased.max(minLod) : biased;
    });
  },
  [Op.gather]: (image, operands) => gather(image, lookupOf(operands), operands.component ?? image.int(0)),
  [Op.queryLod]: (image, operands) =>
    queryLod(image, derivedLod(image, operands.coord, operands).add(image.sampler('lodBias'))),
  [Op.fetch]: (image, operands) => {
    const { index, isInside } = addressOf(image, operands);
    return branch(
      isInside,
      () => image.read(index),
      () => image.constant(image.type.texel, 0, 0, 0, 0),
    );
  },
  [Op.imageStore]: (image, operands) => {
    const { index, isInside } = addressOf(image, operands);
    index.b.if(isInside.inst, () => image.write(index, operands.texel as Term));
    return undefined;
  },
  [Op.imageSize]: (image, { lod }) => leading(image.levelOrNone(lod), axisCount(image.type)),
  [Op.imageLayers]: (image) =>
    image
      .level()
      .swizzle(2)
      .add(image.isCube ? 5 : 0)
      .div(image.isCube ? 6 : 1),
  [Op.imageLevels]: (image) => image.texture('levels'),
  [Op.imageSamples]: (image) => image.texture('samples'),
};

/** Replaces each handle type with `HANDLE`, and returns the original type of each value that was an image. */
function retypeHandles(module: Module): Map<Inst, ImageType> {
  const images = new Map<Inst, ImageType>();
  const lowered = typeMapper((type) => (isHandle(type) ? HANDLE : type));
  const visit = (value: Inst): void => {
    if (value.type.kind === 'image') images.set(value, value.type);
    value.type = lowered(value.type);
  };
  for (const variable of module.variables) {
    if (variable.space === 'uniform' && isHandle(variable.type) && variable.type.kind !== 'opaque') {
      ROLES.set(variable, variable.type);
      variable.decorations.layout = layoutOf(HANDLE, 'std430');
    }
    retype(variable.pointer, variable.space, lowered(variable.type));
  }
  for (const fn of module.functions) {
    fn.params.forEach(visit);
    fn.returnType = lowered(fn.returnType);
  }
  walkModule(module, (inst) => {
    visit(inst);
    for (const arg of inst.args) if (arg.op === Op.undef) visit(arg);
  });
  return images;
}

/** The state of what is bound to each image and sampler variable. Code for other variables reads it from the tables. */
export type HandleStates = ReadonlyMap<Variable, HandleState>;

function lowerImages(module: Module, states: HandleStates, report: Reporter): boolean {
  const takesHandles = functionsTaking(module, holdsHandles).length > 0;
  if (!takesHandles && !module.variables.some(({ type }) => holdsHandles(type))) return false;
  const images = retypeHandles(module);
  const b = new Builder(module);
  const texels = new Map<Inst, [Image, Address]>();

  const combinations = new Map<Inst, Origin | undefined>();
  const originOf = (handle: Inst): Origin | undefined => {
    if (handle.op !== Op.load || handle.args[0].op !== Op.global) return combinations.get(handle);
    const { variable } = handle.args[0];
    const state = states.get(variable);
    return state && { variables: [variable, variable], state };
  };

  /** Rebuilds an atomic operation on a texel, which is skipped if the texel is out of bounds. */
  const guard = (atomic: Inst, image: Image, { index, isInside }: Address): void => {
    const { op, type, args, imm } = atomic;
    const results = (value: () => Inst): Inst[] => (type === VOID ? [] : [value()]);
    const operate = (): Inst[] => {
      const old = b.emit(op, type, args.with(0, image.pointer(poolOf(image.type, Packing.words), index, 0).inst), imm);
      return results(() => old);
    };
    const construct = b.if(isInside.inst, operate, () => results(() => b.number(type, 0)));
    atomic.replaceWith(construct.results[0] ?? construct);
  };

  walkModule(module, (inst) => {
    const { op, args } = inst;
    const texel = texels.get(args[0]);
    if (op !== Op.combine && !isImageOperation(op) && !texel) return;
    // `toIndex` relies on how its sum is rounded, so the optimizer must not reassociate it.
    b.at(inst).flags = Flag.precise;
    if (texel) return guard(inst, ...texel);
    if (op === Op.combine) {
      const [texture, sampler] = terms(b, args);
      const combined = vector(texture.swizzle(0), sampler.swizzle(1)).inst;
      images.set(combined, images.get(inst) as ImageType);
      const [first, second] = args.map(originOf);
      const state = first && second && { texture: first.state.texture, sampler: second.state.sampler };
      combinations.set(combined, state && { variables: [first.variables[0], second.variables[1]], state });
      return inst.replaceWith(combined);
    }
    const { image: handle, ...given } = imageOperands(inst);
    const image = new Image(new Term(b, handle), mustGet(images, handle), originOf(handle));
    if (image.type.texel.bits !== 32)
      report.diagnostics.fatal(inst.span, `${report.targetName} has no images of ${image.type.texel.bits}-bit values`);
    const operands = Object.fromEntries(
      Object.entries(given).map(([name, value]) => [name, new Term(b, value)]),
    ) as Operands;
    if (op === Op.texelPointer) texels.set(inst, [image, addressOf(image, operands)]);
    const value = OPERATIONS[op]?.(image, operands);
    if (value) inst.replaceWith(value.inst);
    else inst.remove();
  });
  return true;
}

export function lowerImagesFor(states: HandleStates): Pass {
  return {
    name: 'lower-images',
    requires: inlineRequired((module) =>
      functionsTaking(module, (type) => type.kind === 'pointer' && holdsHandles(type)),
    ),
    run: (module, _, report) => lowerImages(module, states, report),
  };
}

export const LOWER_IMAGES: Pass = lowerImagesFor(new Map());
