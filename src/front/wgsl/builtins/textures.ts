/**
 * The texture functions. Their several hundred overloads follow from the texture's shape, so each function has a rule
 * that lists the operands for one texture type.
 */
import type { Builder } from '../../../ir/builder.js';
import type { ImageOperands } from '../../../ir/image-operands.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import type { ImageOperand } from '../../../ir/opcodes/images.js';
import * as Ir from '../../../ir/types.js';
import type { Recipe } from '../../shared/recipes.js';
import { typeName } from '../types/queries.js';
import {
  COMPARISON_SAMPLER,
  F32,
  I32,
  SAMPLER,
  type TextureType,
  type Type,
  U32,
  VOID,
  vectorOf,
} from '../types/types.js';
import { inRange } from './checks.js';
import { convertOperand } from './conversions.js';
import { alternatives, type Candidate, type Check, type Family, type Meaning, type Row } from './family.js';
import { indexType } from './notation.js';

/** A parameter: what it is to the IR, and its type. `u32` stands for `i32` or `u32`, except in a texel. */
type Operand = readonly [role: ImageOperand | 'image' | 'sampler', type: Type];

interface Form {
  readonly operands: readonly Operand[];
  readonly result: Type;
  readonly build: (b: Builder, operands: ImageOperands) => Inst;
  /** The level of detail comes from derivatives. */
  readonly isFragmentOnly?: boolean;
}

/** Lists the overloads of a function for one texture type. */
type Rule = (texture: TextureType) => Form[];

function only<T>(condition: boolean, ...items: T[]): T[] {
  return condition ? items : [];
}

const axisCount = ({ dim }: TextureType): number => (dim === '1d' ? 1 : dim === '3d' ? 3 : 2);
const directionOf = (texture: TextureType): Type => vectorOf(F32, texture.dim === 'cube' ? 3 : axisCount(texture));
const texelOf = (texture: TextureType): Type => (texture.usage === 'depth' ? F32 : vectorOf(texture.texel, 4));
const hasLevels = ({ usage, multisampled }: TextureType): boolean =>
  (usage === 'sampled' || usage === 'depth') && !multisampled;
const isFilterable = (texture: TextureType): boolean => hasLevels(texture) && texture.texel === F32;
const isPlanar = ({ dim }: TextureType): boolean => dim === '2d' || dim === 'cube';

// Lookups through a sampler

/** The forms of a lookup without an offset and, where the texture allows one, with it. */
function lookups(texture: TextureType, extra: Operand[], form: Omit<Form, 'operands'>, first: Operand[] = []): Form[] {
  const operands: Operand[] = [
    ...first,
    ['image', texture],
    ['sampler', extra[0]?.[0] === 'compare' ? COMPARISON_SAMPLER : SAMPLER],
    ['coord', directionOf(texture)],
    ...only<Operand>(texture.arrayed, ['layer', U32]),
    ...extra,
  ];
  const offset: Operand = ['offset', vectorOf(I32, axisCount(texture))];
  const lists = [operands, ...only(texture.dim === '2d' || texture.dim === '3d', [...operands, offset])];
  return lists.map((list) => ({ operands: list, ...form }));
}

const sample: Form['build'] = (b, operands) => b.image(Op.sample, operands);
const gather: Form['build'] = (b, operands) => {
  if (!operands.compare) operands.component ??= b.int(0);
  return b.image(Op.gather, operands);
};
const sampleBase: Form['build'] = (b, operands) => {
  operands.lod = b.number(Ir.F32, 0);
  return b.image(Op.sample, operands);
};

const sampleClamped: Form['build'] = (b, { image, coord }) => b.image(Op.sampleClamped, { image, coord });

const COMPARE: Operand[] = [['compare', F32]];

function sampling(texture: TextureType, extra: Operand[], isFragmentOnly: boolean): Form[] {
  return isFilterable(texture)
    ? lookups(texture, extra, { result: texelOf(texture), build: sample, isFragmentOnly })
    : [];
}

/** A bias and gradients need a colour texture with at least two dimensions. */
const takesGradients = ({ usage, dim }: TextureType): boolean => usage === 'sampled' && dim !== '1d';
const isComparable = (texture: TextureType): boolean => texture.usage === 'depth' && hasLevels(texture);

function gathering(texture: TextureType): Form[] {
  if (!hasLevels(texture) || !isPlanar(texture)) return [];
  const component = only<Operand>(texture.usage === 'sampled', ['component', U32]);
  return lookups(texture, [], { result: vectorOf(texture.texel, 4), build: gather }, component);
}

function samplingToEdge(texture: TextureType): Form[] {
  const isPlain = texture.usage === 'external' || (texture.name === 'texture_2d' && texture.texel === F32);
  return isPlain ? lookups(texture, [], { result: texelOf(texture), build: sampleClamped }).slice(0, 1) : [];
}

// Texels and queries

function address(texture: TextureType): Operand[] {
  return [
    ['image', texture],
    ['coord', vectorOf(U32, axisCount(texture))],
    ...only<Operand>(texture.arrayed, ['layer', U32]),
    ...only<Operand>(hasLevels(texture), ['lod', U32]),
    ...only<Operand>(texture.multisampled, ['sample', U32]),
  ];
}

const operation =
  (op: Op): Form['build'] =>
  (b, operands) =>
    b.image(op, operands);

function loading(texture: TextureType): Form[] {
  if (texture.dim === 'cube' || texture.access === 'write') return [];
  return [{ operands: address(texture), result: texelOf(texture), build: operation(Op.fetch) }];
}

function storing(texture: TextureType): Form[] {
  if (texture.access === 'read') return [];
  const operands: Operand[] = [...address(texture), ['texel', texelOf(texture)]];
  return [{ operands, result: VOID, build: operation(Op.imageStore) }];
}

function sizing(texture: TextureType): Form[] {
  const build: Form['build'] = (b, operands) => {
    if (hasLevels(texture)) operands.lod ??= b.int(0);
    return b.image(Op.imageSize, operands);
  };
  const image: Operand = ['image', texture];
  const lists = [[image], ...only<Operand[]>(hasLevels(texture), [image, ['lod', U32]])];
  return lists.map((operands) => ({ operands, result: vectorOf(U32, axisCount(texture)), build }));
}

function counting(op: Op, applies: (texture: TextureType) => boolean): Rule {
  return (texture) =>
    only<Form>(applies(texture), { operands: [['image', texture]], result: U32, build: operation(op) });
}

// From forms to overloads

/** The IR has signed integers throughout, and takes the layer and the level of a lookup as floats. */
function recipeOf({ operands, build }: Form): Recipe {
  return (b, args, type) => {
    const argument = (role: Operand[0]): Inst | undefined => args[operands.findIndex(([name]) => name === role)];
    const sampler = argument('sampler');
    const named = { image: argument('image') as Inst } as ImageOperands;
    for (const [i, [role]] of operands.entries()) {
      if (role === 'image' || role === 'sampler') continue;
      const isFloat = sampler && role !== 'offset' && role !== 'component';
      named[role] = role === 'texel' ? args[i] : convertOperand(b, args[i], isFloat ? Ir.F32 : Ir.I32);
    }
    if (sampler) {
      const { dim, texel, arrayed } = named.image.imageType;
      const combined = Ir.imageOf({ usage: 'combined', dim, texel, arrayed, depth: named.compare !== undefined });
      named.image = b.emit(Op.combine, combined, [named.image, sampler]);
    }
    const result = build(b, named);
    if (!type.scalar) return result;
    // The IR reads four components from a depth texture too.
    return b.convert(type.kind === 'scalar' ? b.swizzle(result, [0]) : result, type.scalar);
  };
}

/** The operands that must be const-expressions, with their ranges. */
const IMMEDIATES: Partial<Record<Operand[0], readonly [what: string, low: number, high: number]>> = {
  offset: ['each component of the offset', -8, 7],
  component: ['the component to gather', 0, 3],
};

function meaningOf(form: Form): Meaning {
  const checks: Check[] = [];
  let constantParameters = 0;
  for (const [i, [role]] of form.operands.entries()) {
    const range = IMMEDIATES[role];
    if (!range) continue;
    checks.push(inRange(i, ...range));
    constantParameters |= 1 << i;
  }
  const check: Check = (args, signature) => checks.map((each) => each(args, signature)).find(Boolean);
  return {
    recipe: recipeOf(form),
    check: constantParameters ? check : undefined,
    constantParameters,
    stages: form.isFragmentOnly ? ['fragment'] : undefined,
  };
}

const isIndex = ([role, type]: Operand): boolean => role !== 'texel' && type.scalar === U32;

function parameterType(operand: Operand, argument: Type): Type {
  const [, type] = operand;
  return isIndex(operand) && type.scalar ? vectorOf(indexType(argument), type.length) : type;
}

/** WGSL's names for the parameters that the IR calls otherwise. */
const PARAMETER_NAMES: Partial<Record<Operand[0], string>> = {
  coord: 'coords',
  layer: 'array_index',
  compare: 'depth_ref',
  lod: 'level',
  sample: 'sample_index',
  texel: 'value',
};

function describe(operand: Operand): string {
  const [role, type] = operand;
  if (role === 'image' || role === 'sampler') return typeName(type);
  return `${PARAMETER_NAMES[role] ?? role}: ${isIndex(operand) ? typeName(type).replace('u32', 'i32|u32') : typeName(type)}`;
}

/** `takes` describes the textures that have any overload. */
function textureFamily(takes: string, rule: Rule): Family {
  const formsFor = (types: readonly Type[]): Form[] => {
    const texture = types.find((type) => type.kind === 'texture');
    return texture ? rule(texture) : [];
  };
  return {
    candidates: (types): Candidate[] =>
      formsFor(types)
        .filter(({ operands }) => operands.length === types.length)
        .map((form) => ({
          parameters: form.operands.map((operand, i) => parameterType(operand, types[i])),
          result: form.result,
          meaning: meaningOf(form),
        })),
    usage(types) {
      const lists = formsFor(types).map(({ operands }) => `(${operands.map(describe).join(', ')})`);
      return lists.length > 0 ? alternatives(lists) : takes;
    },
  };
}

export function textureFunctions(): Row[] {
  const row = (name: string, takes: string, rule: Rule): Row => [name, textureFamily(takes, rule)];
  const filterable = "a depth texture or a texture of 'f32', with one sample in a texel";
  const colour = "a 2D, 3D or cube texture of 'f32', with one sample in a texel";
  const depth = 'a depth texture with one sample in a texel';
  const comparing =
    (form: Omit<Form, 'operands'>): Rule =>
    (t) =>
      isComparable(t) ? lookups(t, COMPARE, form) : [];
  const gradients = (t: TextureType): Operand[] => [
    ['ddx', directionOf(t)],
    ['ddy', directionOf(t)],
  ];
  return [
    row('textureSample', filterable, (t) => sampling(t, [], true)),
    row('textureSampleLevel', filterable, (t) => sampling(t, [['lod', t.usage === 'depth' ? U32 : F32]], false)),
    row('textureSampleBias', colour, (t) => (takesGradients(t) ? sampling(t, [['bias', F32]], true) : [])),
    row('textureSampleGrad', colour, (t) => (takesGradients(t) ? sampling(t, gradients(t), false) : [])),
    row('textureSampleCompare', depth, comparing({ result: F32, build: sample, isFragmentOnly: true })),
    row('textureSampleCompareLevel', depth, comparing({ result: F32, build: sampleBase })),
    row('textureSampleBaseClampToEdge', "a 'texture_2d<f32>' or a 'texture_external'", samplingToEdge),
    row('textureGather', 'a 2D or cube texture with one sample in a texel', gathering),
    row('textureGatherCompare', depth, comparing({ result: vectorOf(F32, 4), build: gather })),
    row('textureLoad', 'a texture that can be read, and is not a cube', loading),
    row('textureStore', "a storage texture with the access mode 'write' or 'read_write'", storing),
    row('textureDimensions', 'a texture', sizing),
    row(
      'textureNumLayers',
      'a texture array',
      counting(Op.imageLayers, (t) => t.arrayed),
    ),
    row(
      'textureNumLevels',
      'a sampled or depth texture with one sample in a texel',
      counting(Op.imageLevels, hasLevels),
    ),
    row(
      'textureNumSamples',
      'a multisampled texture',
      counting(Op.imageSamples, (t) => t.multisampled),
    ),
  ];
}
