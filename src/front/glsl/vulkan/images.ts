/** `GL_ARB_sparse_texture2` and `GL_EXT_shader_image_int64`, whose functions follow from those of the core. */
import { Op } from '../../../ir/op.js';
import { SPARSE_INTRINSICS } from '../../../ir/opcodes/vulkan/sparse.js';
import { I32, I64, type ImageType, imageWith, U64 } from '../../../ir/types.js';
import { intrinsic } from '../../shared/recipes.js';
import { type ImageForm, imageForms, imageOverloads } from '../builtins/images.js';
import { family, type Overload, parameter } from '../builtins/overload.js';
import { wordsIn } from '../language/lists.js';
import { builtinType } from '../language/type-names.js';
import type { Feature } from './feature.js';

const SPARSE = 'ARB_sparse_texture2';
const SPARSE_NAME =
  /^sparse(Texture(?:Lod|Grad)?(?:Offset)?(Clamp)?|TextureGather(?:Offsets?)?|TexelFetch(?:Offset)?|ImageLoad)ARB$/;

/** The form that gives a struct of a residency code and the texel. */
function withResidency(form: ImageForm): ImageForm {
  const build: ImageForm['build'] = (b, operands, rest, type) => {
    operands.sparse = b.bool(true);
    if (rest.length === 0) return form.build(b, operands, rest, type);
    const [offsets, component = operands.compare ? undefined : b.int(0)] = rest;
    return b.image(Op.gather, { ...operands, offsets, component });
  };
  return { ...form, build };
}

/** Makes a lookup return the code. The texel goes to an `out` parameter, which precedes any bias or component. */
function returningCode(lookup: Overload, form: ImageForm): Overload {
  const { parameters, returnType, checkArguments } = lookup;
  const [last] = form.operands[form.operands.length - 1];
  const at = parameters.length - Number(last === 'bias' || last === 'component' || form.rest?.length === 2);
  const others = <T>(args: readonly T[]): T[] => args.filter((_, i) => i !== at);
  return {
    ...lookup,
    returnType: I32,
    parameters: [...parameters.slice(0, at), parameter(returnType, 'out'), ...parameters.slice(at)],
    // The functions that clamp the level of detail have the gate of their own extension already.
    gates: form.operands.some(([name]) => name === 'minLod') ? lookup.gates : [SPARSE, ...lookup.gates],
    checkArguments: checkArguments && ((args, globals) => checkArguments(others(args), globals)),
    recipe(b, args) {
      const [code, texel] = b.parts(lookup.recipe(b, others(args), returnType));
      b.store(args[at], texel);
      return code;
    },
  };
}

export const SPARSE_IMAGES: Feature = {
  extensions: SPARSE,
  gate: '450',
  capability: 'sparseImages',
  functions: () => [
    family('bool(S)', [I32], `${SPARSE} ARB_sparse_texture_clamp`, {
      sparseTexelsResidentARB: intrinsic(SPARSE_INTRINSICS.texelsResident),
    }),
  ],
  overloads(name, image) {
    const [, stem, clamps] = SPARSE_NAME.exec(name) ?? [];
    if (!stem) return undefined;
    if (image?.kind !== 'image' || image.dim === '1d' || image.dim === 'buffer') return [];
    const forms = imageForms(stem[0].toLowerCase() + stem.slice(1) + (clamps ? 'ARB' : ''), image).map(withResidency);
    return imageOverloads(name, image, forms).map((lookup, i) => returningCode(lookup, forms[i]));
  },
};

const WIDE = 'EXT_shader_image_int64';
const SHAPES = '1D 1DArray 2D 2DArray 2DMS 2DMSArray 2DRect 3D Cube CubeArray Buffer';

export const INT64_IMAGES: Feature = {
  extensions: WIDE,
  capability: 'int64Images',
  layouts: [['r64i r64ui', WIDE, 'format']],
  types: () =>
    wordsIn(SHAPES).flatMap((shape) => {
      const image = builtinType(`image${shape}`) as ImageType;
      return [I64, U64].map((texel) => [`${texel.name}image${shape}`, imageWith(image, { texel }), WIDE] as const);
    }),
};
