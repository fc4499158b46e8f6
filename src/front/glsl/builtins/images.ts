/**
 * The texture and image functions. They have thousands of overloads, so those that a call needs are derived from the
 * function's name and the type of its image argument.
 */

import type { Builder } from '../../../ir/builder.js';
import type { ImageOperands } from '../../../ir/image-operands.js';
import { hasDerivatives } from '../../../ir/interface.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { axisCount, coordinateCount, type ImageOperand } from '../../../ir/opcodes/images.js';
import { componentCount } from '../../../ir/type-queries.js';
import { arrayOf, F32, I32, type ImageType, type Type, VOID, vectorOf } from '../../../ir/types.js';
import { everyScalar, type Value } from '../../../ir/values.js';
import type { Recipe } from '../../shared/recipes.js';
import {
  ALWAYS,
  DERIVATIVES,
  type Gate,
  IMAGES,
  LEGACY,
  MEMORY_SCOPES,
  SHADER4,
  SHADER5,
  V130,
} from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { type Expr, Kind, type Parameter } from '../tree/tree.js';
import { MAX } from './declarations.js';
import { ATOMICS, atomicRecipe, atomicTraits, scopeOperandCounts } from './memory.js';
import { type Overload, overload, parameter, type Traits } from './overload.js';

/** A parameter after the image. `position` holds the coordinates, then any layer, reference depth and projector. */
type Operand = readonly [name: ImageOperand | 'position', type: Type, isConstant?: boolean];

export interface ImageForm {
  readonly operands: readonly Operand[];
  readonly result: Type;
  readonly gates: readonly Gate[];
  /** Builds the IR. `rest` holds the arguments that follow `operands`. */
  readonly build: (b: Builder, operands: ImageOperands, rest: Inst[], type: Type) => Inst;
  readonly rest?: readonly Parameter[];
  /** The component of `position` that holds the depth reference. */
  readonly compareComponent?: number;
  readonly projected?: boolean;
  readonly traits?: Traits;
}

const floats = (length: number): Type => vectorOf(F32, length);
const ints = (length: number): Type => vectorOf(I32, length);
const texel = (image: ImageType): Type => vectorOf(image.texel, 4);
const only = <T>(present: unknown, ...items: T[]): T[] => (present ? items : []);
const hasLevels = (image: ImageType): boolean => !image.multisampled && image.dim !== 'rect' && image.dim !== 'buffer';
const isFiltered = (image: ImageType): boolean =>
  image.usage === 'combined' && !image.multisampled && image.dim !== 'buffer';
const operation =
  (op: Op): ImageForm['build'] =>
  (b, operands) =>
    b.image(op, operands);

function recipeOf({ operands, build, compareComponent, projected }: ImageForm, image: ImageType): Recipe {
  return (b, args, type) => {
    const named: ImageOperands = { image: args[0] };
    for (const [i, [name]] of operands.entries()) {
      const arg = args[i + 1];
      if (name !== 'position') {
        named[name] = arg;
        continue;
      }
      const sampled = arg.type === floats(componentCount(arg.type));
      const count = coordinateCount(image, sampled);
      named.coord = b.swizzle(arg, [0, 1, 2].slice(0, count));
      if (image.arrayed || (image.dim === 'cube' && !sampled)) named.layer = b.swizzle(arg, [count]);
      if (compareComponent !== undefined) named.compare = b.swizzle(arg, [compareComponent]);
      if (projected) named.projector = b.swizzle(arg, [componentCount(arg.type) - 1]);
    }
    return build(b, named, args.slice(operands.length + 1), type);
  };
}

// Sampling

interface Lookup {
  readonly projected: boolean;
  readonly level: string | undefined;
  readonly offset: boolean;
  readonly clamped: boolean;
}

const sample: ImageForm['build'] = (b, operands) => {
  if (!hasDerivatives(b.module) && !operands.ddx) {
    operands.lod ??= b.number(F32, 0);
    operands.bias = operands.minLod = undefined;
  }
  return b.image(Op.sample, operands);
};

/** The legacy shadow functions return a `vec4`, filled as by the default depth texture mode, `GL_LUMINANCE`. */
const sampleLuminance: ImageForm['build'] = (b, operands, rest, type) =>
  b.construct(type, [b.splat(sample(b, operands, rest, F32), 3), b.number(F32, 1)]);

function sampling(image: ImageType, { projected, level, offset, clamped }: Lookup, gates: Gate[]): ImageForm[] {
  const { depth, arrayed, dim } = image;
  const count = coordinateCount(image, true);
  const size = count + Number(arrayed);
  if (!isFiltered(image) || (projected && (arrayed || dim === 'cube')) || (offset && dim === 'cube')) return [];
  if ((level === 'Lod' && dim === 'rect') || (dim === 'external' && (level || offset))) return [];
  if (level === 'Grad' && depth && size === 4) return [];

  const compareComponent = depth && size < 4 ? Math.max(2, size) : undefined;
  const packed = compareComponent === undefined ? size : compareComponent + 1;
  const sizes = projected ? [...new Set([packed + 1, 4])] : [packed];
  const shadowLod = 'EXT_texture_shadow_lod';
  const levelGates = only(level === 'Lod' && depth && size > 2, shadowLod);
  const biasGates = [DERIVATIVES, ...only(depth && arrayed && size > 2, shadowLod)];
  return sizes.flatMap((length) => {
    const operands: Operand[] = [
      ['position', floats(length)],
      ...only<Operand>(depth && size === 4, ['compare', F32]),
      ...only<Operand>(level === 'Lod', ['lod', F32]),
      ...only<Operand>(level === 'Grad', ['ddx', floats(count)], ['ddy', floats(count)]),
      ...only<Operand>(offset, ['offset', ints(count), true]),
      ...only<Operand>(clamped, ['minLod', F32]),
    ];
    const form = { operands, result: depth ? F32 : texel(image), build: sample, compareComponent, projected };
    const biased: ImageForm = { ...form, operands: [...operands, ['bias', F32]], gates: [...gates, ...biasGates] };
    return [{ ...form, gates: [...gates, ...levelGates] }, ...only(!level && dim !== 'rect', biased)];
  });
}

function modernSampling(image: ImageType, [, projected, level, offset, clamped]: string[]): ImageForm[] {
  const lookup = { projected: !!projected, level, offset: !!offset, clamped: !!clamped };
  if (!clamped) return sampling(image, lookup, [V130]);
  // The level of detail can be clamped only when it is computed from derivatives.
  return level === 'Lod' ? [] : sampling(image, lookup, ['ARB_sparse_texture_clamp', level ? ALWAYS : DERIVATIVES]);
}

/** Whether the image has the shape that a legacy function spells in its name, such as `2DArray`. */
function hasShape(image: ImageType, shape: string): boolean {
  return (image.dim === 'external' ? '2D' : /sampler(\w+?)(Shadow)?$/.exec(spell(image))?.[1]) === shape;
}

function legacySampling(image: ImageType, [, prefix, shape, projected, level, offset, suffix]: string[]): ImageForm[] {
  const shadow = prefix === 'shadow';
  if (!hasShape(image, shape) || image.depth !== shadow) return [];
  const isShader4 = offset || (level === 'Grad' && !suffix) || image.texel !== F32 || (shadow && shape === 'Cube');
  if (isShader4 && suffix) return [];
  let gate = isShader4 ? SHADER4 : level ? `130 vertex ARB_shader_texture_lod ${SHADER4}` : ALWAYS;
  if (suffix === 'ARB') gate = level ? 'ARB_shader_texture_lod' : '';
  else if (suffix === 'EXT') gate = level ? 'EXT_shader_texture_lod' : shadow ? 'EXT_shadow_samplers' : '';
  if (!gate) return [];
  const forms = sampling(image, { projected: !!projected, level, offset: !!offset, clamped: false }, [
    `${LEGACY} ${SHADER4}`,
    gate,
  ]);
  return shadow && suffix !== 'EXT'
    ? forms.map((form) => ({ ...form, result: floats(4), build: sampleLuminance }))
    : forms;
}

/** Builds `textureGatherOffsets` from four gathers. The last component of each is the texel at its offset. */
const gatherFour: ImageForm['build'] = (b, operands, [offsets, component], type) => {
  const gathers = b.parts(offsets).map((offset) => gather(b, { ...operands, offset, component }, [], type));
  const texels = gathers.map((four) => b.extract(four, 3));
  return b.construct(type, texels);
};

const gather: ImageForm['build'] = (b, operands) => {
  if (!operands.compare) operands.component ??= b.int(0);
  return b.image(Op.gather, operands);
};

function isComponent(args: readonly Expr[]): string | undefined {
  const component = Number(args[args.length - 1].detail);
  return component >= 0 && component <= 3 ? undefined : 'the component must be 0, 1, 2 or 3';
}

function gathering(image: ImageType, [, offsets]: string[]): ImageForm[] {
  const { dim, depth } = image;
  if (!isFiltered(image) || !(dim === '2d' || dim === 'rect' || (dim === 'cube' && !offsets))) return [];
  const full = '400 es310 ARB_gpu_shader5';
  const base: Operand[] = [
    ['position', floats(coordinateCount(image, true) + Number(image.arrayed))],
    ...only<Operand>(depth, ['compare', F32]),
  ];
  const result = texel(image);
  return [false, ...only(!depth, true)].flatMap((withComponent): ImageForm[] => {
    const gates = [withComponent || depth || dim === 'rect' ? full : `${full} ARB_texture_gather`];
    const component = only<Operand>(withComponent, ['component', I32, true]);
    const traits = withComponent ? { checkArguments: isComponent } : undefined;
    if (!offsets) return [{ operands: [...base, ...component], result, gates, build: gather, traits }];
    if (offsets === 'Offsets') {
      const rest = [arrayOf(ints(2), 4), ...only(withComponent, I32)].map((type) => parameter(type, 'in', true));
      return [{ operands: base, rest, result, gates: [SHADER5], build: gatherFour, traits }];
    }
    // Where both overloads exist, resolution finds the first, whose offset need not be constant.
    return [false, true].map((isConstant) => ({
      operands: [...base, ['offset', ints(2), isConstant], ...component],
      result,
      gates: isConstant ? gates : [SHADER5],
      build: gather,
      traits,
    }));
  });
}

// Texels and queries

/** A texture with no sampler needs an extension, unless it is a buffer. Storage images have functions of their own. */
function textureGates(image: ImageType, gate: Gate): Gate[] | undefined {
  if (image.usage === 'storage' || image.dim === 'subpass') return undefined;
  return [gate, ...only(image.usage === 'texture' && image.dim !== 'buffer', 'EXT_samplerless_texture_functions')];
}

function address(image: ImageType): Operand[] {
  const layered = image.arrayed || image.dim === 'cube';
  return [
    ['position', ints(axisCount(image) + Number(layered))],
    ...only<Operand>(image.multisampled, ['sample', I32]),
  ];
}

/** EXT_gpu_shader4 has the shape in the function's name, as in `texelFetch2D`. */
function gatesByShape(image: ImageType, shape: string | undefined): Gate[] | undefined {
  return shape ? (hasShape(image, shape) ? [SHADER4] : undefined) : textureGates(image, V130);
}

function fetching(image: ImageType, [, shape, offset]: string[]): ImageForm[] {
  const gates = gatesByShape(image, shape);
  if (!gates || image.depth || image.dim === 'cube' || (offset && (image.multisampled || image.dim === 'buffer')))
    return [];
  const operands = [
    ...address(image),
    ...only<Operand>(hasLevels(image), ['lod', I32]),
    ...only<Operand>(offset, ['offset', ints(axisCount(image)), true]),
  ];
  return [{ operands, result: texel(image), gates, build: operation(Op.fetch) }];
}

function sizing(image: ImageType, operands: Operand[], gates: Gate[] | undefined): ImageForm[] {
  const build: ImageForm['build'] = (b, named, _, type) => {
    const size = b.image(Op.imageSize, named);
    return image.arrayed ? b.construct(type, [size, b.image(Op.imageLayers, { image: named.image })]) : size;
  };
  return gates ? [{ operands, result: ints(axisCount(image) + Number(image.arrayed)), gates, build }] : [];
}

function textureSizing(image: ImageType, [, shape]: string[]): ImageForm[] {
  const gates = gatesByShape(image, shape);
  const forms = sizing(image, only<Operand>(hasLevels(image), ['lod', I32]), gates);
  // Compilers differ on whether `textureSize2DRect` takes a level, which can only be 0.
  return shape === '2DRect' ? forms.flatMap((form) => [form, { ...form, rest: [parameter(I32)] }]) : forms;
}

function counting(op: Op, gates: Gate[] | undefined | false): ImageForm[] {
  return gates ? [{ operands: [], result: I32, gates, build: operation(op) }] : [];
}

function lodQuery(image: ImageType, [, spelling]: string[]): ImageForm[] {
  const gates = [DERIVATIVES, spelling === 'LOD' ? 'ARB_texture_query_lod' : '400 ARB_texture_query_lod'];
  const operands: Operand[] = [['coord', floats(coordinateCount(image, true))]];
  return only(isFiltered(image) && hasLevels(image), {
    operands,
    result: floats(2),
    gates,
    // Without quads every derivative is zero, and lookups read the first level.
    build: (b, given) => (hasDerivatives(b.module) ? b.image(Op.queryLod, given) : b.number(floats(2), 0)),
  });
}

function loadOrStore(image: ImageType, [, verb]: string[]): ImageForm[] {
  const stores = verb === 'Store';
  return only(image.usage === 'storage', {
    operands: [...address(image), ...only<Operand>(stores, ['texel', texel(image)])],
    result: stores ? VOID : texel(image),
    gates: [IMAGES],
    build: operation(stores ? Op.imageStore : Op.fetch),
    traits: { reads: !stores, writes: stores },
  });
}

function imageAtomic(image: ImageType, [, suffix]: string[]): ImageForm[] {
  const atomic = ATOMICS.find((candidate) => candidate.suffix === suffix);
  const isFloat = image.texel === F32;
  if (!atomic || image.usage !== 'storage' || (isFloat && !atomic.floats)) return [];
  const recipe = atomicRecipe(atomic);
  return scopeOperandCounts(atomic).map((scoped) => ({
    operands: address(image),
    rest: [
      ...new Array<Parameter>(atomic.operands).fill(parameter(image.texel)),
      ...new Array<Parameter>(scoped).fill(parameter(I32, 'in', true)),
    ],
    result: atomic.op === Op.atomicStore ? VOID : image.texel,
    gates: [
      scoped ? MEMORY_SCOPES : '420 es320 ARB_shader_image_load_store OES_shader_image_atomic',
      ...only(isFloat && atomic.op !== Op.atomicExchange, 'EXT_shader_atomic_float'),
    ],
    build: (b, operands, rest, type) => recipe(b, [b.image(Op.texelPointer, operands), ...rest], type),
    traits: atomicTraits(atomic, scoped),
  }));
}

function subpassLoad(image: ImageType): ImageForm[] {
  return only<ImageForm>(image.dim === 'subpass', {
    operands: only<Operand>(image.multisampled, ['sample', I32]),
    result: texel(image),
    gates: [ALWAYS],
    build: (b, operands) => b.image(Op.fetch, { ...operands, coord: b.number(ints(2), 0) }),
  });
}

const SAMPLES = '450 ARB_shader_texture_image_samples';

const FUNCTIONS: [RegExp, (image: ImageType, match: string[]) => ImageForm[]][] = [
  [/^texture(Proj)?(Lod|Grad)?(Offset)?(ClampARB)?$/, modernSampling],
  [/^(texture|shadow)(1D|2D|3D|Cube|2DRect|[12]DArray)(Proj)?(Lod|Grad)?(Offset)?(ARB|EXT)?$/, legacySampling],
  [/^textureGather(Offsets?)?$/, gathering],
  [/^texelFetch(1D|2D|3D|2DRect|[12]DArray|Buffer)?(Offset)?$/, fetching],
  [/^textureSize(1D|2D|3D|Cube|2DRect|[12]DArray|Buffer)?$/, textureSizing],
  [/^textureQuery(Lod|LOD)$/, lodQuery],
  [
    /^textureQueryLevels$/,
    (image) => counting(Op.imageLevels, hasLevels(image) && textureGates(image, '430 ARB_texture_query_levels')),
  ],
  [/^textureSamples$/, (image) => counting(Op.imageSamples, image.multisampled && textureGates(image, SAMPLES))],
  [/^image(Load|Store)$/, loadOrStore],
  [/^imageAtomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Load|Store)$/, imageAtomic],
  [/^imageSize$/, (image) => (image.usage === 'storage' ? sizing(image, [], ['430 es310 ARB_shader_image_size']) : [])],
  [
    /^imageSamples$/,
    (image) => counting(Op.imageSamples, image.usage === 'storage' && image.multisampled && [SAMPLES]),
  ],
  [/^subpassLoad$/, subpassLoad],
];

/** Checks the range of a texel offset. Gathers are exempt, because their range depends on the device. */
function isTexelOffset({ kind, detail }: Expr): string | undefined {
  if (kind !== Kind.constant) return undefined;
  const { texelOffset } = MAX;
  const fits = everyScalar(
    detail as Value,
    (component) => Number(component) >= ~texelOffset && Number(component) <= texelOffset,
  );
  return fits ? undefined : `an offset must be from ${~texelOffset} to ${texelOffset}`;
}

export function isImageFunction(name: string): boolean {
  return /^(tex|shadow|image|subpass)/.test(name) && FUNCTIONS.some(([pattern]) => pattern.test(name));
}

export function imageForms(name: string, image: ImageType): ImageForm[] {
  return FUNCTIONS.flatMap(([pattern, formsOf]) => {
    const match = pattern.exec(name);
    return match ? formsOf(image, match) : [];
  });
}

export function imageOverloads(name: string, image: ImageType, forms = imageForms(name, image)): Overload[] {
  return forms.map((form) => {
    const operands = form.operands.map(([operand, type, isConstant]) =>
      parameter(type, 'in', isConstant && operand === 'offset' ? 'specializable' : isConstant),
    );
    const parameters = [parameter(image), ...operands, ...(form.rest ?? [])];
    const offset = form.build === gather ? -1 : form.operands.findIndex(([operand]) => operand === 'offset');
    const traits =
      offset < 0 ? form.traits : { checkArguments: (args: readonly Expr[]) => isTexelOffset(args[offset + 1]) };
    return overload(name, form.result, parameters, form.gates, recipeOf(form, image), traits);
  });
}
