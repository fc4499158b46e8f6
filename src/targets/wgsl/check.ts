/** The built-ins and images that WGSL cannot express. */

import { BUILTIN_NEEDS } from '../../features/needs.js';
import type { CheckTable, Unsupported } from '../../features/unsupported.js';
import { interfaceName } from '../../interface/resources.js';
import type { Builtin, Stage } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { partCount } from '../../ir/type-queries.js';
import type { ImageType } from '../../ir/types.js';
import { storageFormat } from './formats.js';

const SUBGROUP: Builtin[] = ['subgroupSize', 'subgroupInvocationId'];
const INPUTS: Partial<Record<Stage, readonly Builtin[]>> = {
  vertex: ['vertexIndex', 'instanceIndex'],
  fragment: ['fragCoord', 'frontFacing', 'sampleId', 'sampleMask', 'primitiveId', ...SUBGROUP],
  compute: [
    'numWorkgroups',
    'workgroupId',
    'localInvocationId',
    'localInvocationIndex',
    'globalInvocationId',
    ...SUBGROUP,
  ],
};
const OUTPUTS: typeof INPUTS = { vertex: ['position', 'clipDistance'], fragment: ['fragDepth', 'sampleMask'] };

const AS_PROGRAM = 'compile the vertex and fragment shaders together, as a program';
const BUILTIN_HINTS: Partial<Record<Builtin, string>> = {
  pointCoord: 'use the option pointSprites',
  clipDistance: AS_PROGRAM,
  cullDistance: AS_PROGRAM,
  viewIndex: 'draw each view apart, with its index in a uniform',
  samplePosition: "read an input that is declared 'sample', or look 'gl_SampleID' up in a table",
  layer: 'draw each layer apart',
};

const MAX_CLIP_DISTANCES = 8;

export const CHECK: CheckTable = {
  variable: unsupportedVariable,
  handles: [
    'int8',
    'int16',
    'storage8',
    'storage16',
    'descriptorIndexing',
    'int64Atomics',
    'imageReadWithoutFormat',
    'imageWriteWithoutFormat',
    'int64Images',
    'multiview',
    'vertexLayers',
  ],
};

function unsupportedVariable(variable: Variable, { stage }: Module): Unsupported | undefined {
  const { type, space, name, decorations } = variable;
  const { builtin } = decorations;
  if (type.kind === 'image') return unsupportedImage(variable, type);
  if (!builtin) return undefined;
  if (!(space === 'input' ? INPUTS : OUTPUTS)[stage]?.includes(builtin)) {
    const message = `has no '${name}' in a ${stage} shader`;
    return { message, hint: BUILTIN_HINTS[builtin], capability: BUILTIN_NEEDS[builtin] };
  }
  if (partCount(type) > MAX_CLIP_DISTANCES) return { message: `has at most ${MAX_CLIP_DISTANCES} clip distances` };
  return undefined;
}

function unsupportedImage(
  variable: Variable,
  { usage, texel, format, multisampled }: ImageType,
): Unsupported | undefined {
  const name = interfaceName(variable);
  if (texel.bits !== 32)
    return { message: `has no images of ${texel.bits}-bit values, such as '${name}'`, capability: 'int64Images' };
  if (usage !== 'storage' || multisampled) return undefined;
  const known = storageFormat(format);
  const { readonly, writeonly } = variable.decorations;
  if (!known) {
    const capability = readonly ? 'imageReadWithoutFormat' : 'imageWriteWithoutFormat';
    const message = `needs to know the format of the image '${name}'`;
    return { message, hint: 'declare one, as in layout(rgba8)', capability };
  }
  if (readonly || writeonly || known.readWriteTier !== undefined) return undefined;
  const message = `cannot both read and write '${name}', whose format is ${format}`;
  return { message, hint: 'read one image and write another' };
}
