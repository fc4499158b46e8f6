/** The last check: it names, at the source line, whatever the code still uses that the target does not have. */

import { mayHaveAny, mayMentionUncommon, UNCOMMON } from '../../analysis/mentions.js';
import { BUILTIN_NEEDS, lacksScalar, SCALAR_NEEDS, STAGE_NEEDS, writesResource } from '../../features/needs.js';
import { interfaceName } from '../../interface/resources.js';
import { isOpen } from '../../interface/sizes.js';
import { glslTypeName } from '../../interface/type-names.js';
import type { Builtin, Stage } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { type ImageType, partCount, type ScalarType, scalarOf } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { storageFormat } from '../../target/formats.js';
import { type Fault, reportFaults } from './faults.js';

const SUBGROUP: Builtin[] = ['subgroupSize', 'subgroupInvocationId'];
const WEBGPU_INPUTS: Partial<Record<Stage, readonly Builtin[]>> = {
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
const WEBGPU_OUTPUTS: typeof WEBGPU_INPUTS = {
  vertex: ['position', 'clipDistance'],
  fragment: ['fragDepth', 'sampleMask'],
};

const BUILTIN_HINTS: Partial<Record<Builtin, string>> = {
  pointCoord: 'draw a quad for each point, and pass its corners in a varying',
  clipDistance: 'compile the vertex and fragment shaders together, as a program',
  viewIndex: 'draw each view apart, with its index in a uniform',
  samplePosition: "read an input that is declared 'sample', or look 'gl_SampleID' up in a table",
  layer: 'draw each layer apart',
};

const MAX_CLIP_DISTANCES = 8;

export function checkStage({ stage, entry }: Module, { capabilities, diagnostics, targetName }: Context): void {
  const capability = stage === 'compute' ? stage : STAGE_NEEDS[stage];
  if (capability && !capabilities[capability])
    diagnostics.fatal(entry.span, `${targetName} has no ${capability} shaders`);
}

/** Most shaders have nothing that could be at fault, and their code need not be looked at. */
export function checkSupport(module: Module, context: Context): void {
  const { stage, variables, modes } = module;
  for (const size of modes.workgroupSize ?? []) {
    if (typeof size === 'number' ? size < 1 : Number(size.value) < 1 && !isOpen(module, size))
      context.diagnostics.fatal(
        module.entry.span,
        "the workgroup's size must be at least 1",
        'specialize its constant',
      );
  }
  const mindsStores = stage === 'vertex' || modes.earlyFragmentTests;
  const isSuspect = (variable: Variable): unknown =>
    variableFault(variable, stage, context) ?? (mindsStores && variable.space === 'storage');
  if (
    mayMentionUncommon(module) ||
    mayHaveAny(module, Trait.atomic) ||
    (mindsStores && module.mayHave(Op.imageStore)) ||
    variables.some(isSuspect)
  )
    checkCode(module, context);
}

function checkCode(module: Module, context: Context): void {
  const { capabilities, diagnostics, targetName } = context;
  // One error for each scalar type is enough to say that the shader needs it.
  const lacking = new Set(UNCOMMON.filter((scalar) => lacksScalar(scalar, capabilities)));
  let hasEffects = false;
  const instructionFault = (inst: Inst): Fault | undefined => {
    const scalars = inst.args.reduce((all, { type }) => all | type.scalars, inst.type.scalars);
    for (const scalar of lacking) if (scalars & scalar.scalars && lacking.delete(scalar)) return scalarFault(scalar);
    if (writesResource(inst)) {
      hasEffects = true;
      if (module.stage === 'vertex' && !capabilities.vertexStores)
        return ['does not let a vertex shader write to a buffer or image', 'do it in a compute shader', 'vertexStores'];
    }
    return isAtomic(inst.op) ? atomicFault(inst, context) : undefined;
  };
  reportFaults(module, context, (variable) => variableFault(variable, module.stage, context), instructionFault);
  if (hasEffects && module.modes.earlyFragmentTests && !capabilities.earlyFragmentTests) {
    diagnostics.warn(
      module.entry.span,
      `${targetName} has no early_fragment_tests: hidden fragments may write to buffers and images too`,
    );
  }
}

function scalarFault(scalar: ScalarType): Fault {
  const family = scalar.class === 'float' ? 'floats' : 'integers';
  const message = `has no ${scalar.bits}-bit ${family}, such as '${glslTypeName(scalar)}'`;
  return [message, `use '${scalar.class}'`, SCALAR_NEEDS[scalar.name]];
}

function atomicFault({ args: [pointer] }: Inst, { capabilities }: Context): Fault | undefined {
  if (rootOf(pointer).op === Op.texelPointer) {
    return capabilities.imageAtomics
      ? undefined
      : ['has no atomic operations on images', 'keep the values in a storage buffer', 'imageAtomics'];
  }
  if (scalarOf(pointer.pointee).class !== 'float' || capabilities.floatAtomics) return undefined;
  return [
    'has no atomic operations on floats',
    'use integers, or atomicCompSwap in a loop on their bits',
    'floatAtomics',
  ];
}

function variableFault(variable: Variable, stage: Stage, context: Context): Fault | undefined {
  const { type, space, name, decorations } = variable;
  const { builtin } = decorations;
  const element = type.kind === 'array' ? type.element : type;
  if (element.kind === 'image') return imageFault(variable, element, context);
  if (!builtin || context.capabilities.allBuiltins) return undefined;
  if (!(space === 'input' ? WEBGPU_INPUTS : WEBGPU_OUTPUTS)[stage]?.includes(builtin)) {
    const need = BUILTIN_NEEDS[builtin];
    const lacking = need && !context.capabilities[need] ? need : undefined;
    return [`has no '${name}' in a ${stage} shader`, BUILTIN_HINTS[builtin], lacking];
  }
  return partCount(type) > MAX_CLIP_DISTANCES ? [`has at most ${MAX_CLIP_DISTANCES} clip distances`] : undefined;
}

function imageFault(variable: Variable, image: ImageType, { capabilities }: Context): Fault | undefined {
  const { usage, dim, multisampled, arrayed, texel } = image;
  const name = interfaceName(variable);
  if (dim === 'buffer' && !capabilities.texelBuffers)
    return [`has no texel buffers, such as '${name}'`, 'use a storage buffer', 'texelBuffers'];
  if (multisampled && (arrayed || usage === 'storage') && !capabilities.allMultisampledImages) {
    return [
      `has no multisampled ${arrayed ? 'arrays' : 'storage images'}, such as '${name}'`,
      undefined,
      'allMultisampledImages',
    ];
  }
  if (capabilities.allImageFormats) return undefined;
  if (texel.bits !== 32)
    return [`has no images of ${texel.bits}-bit values, such as '${name}'`, undefined, 'int64Images'];
  if (usage !== 'storage') return undefined;
  const format = storageFormat(image.format);
  const { readonly, writeonly } = variable.decorations;
  const need = readonly ? 'imageReadWithoutFormat' : 'imageWriteWithoutFormat';
  if (!format) return [`needs to know the format of the image '${name}'`, 'declare one, as in layout(rgba8)', need];
  if (readonly || writeonly || format.readWriteTier !== undefined) return undefined;
  return [`cannot both read and write '${name}', whose format is ${image.format}`, 'read one image and write another'];
}

export const CHECK_STAGE: Pass<Context> = { name: 'check-stage', run: checkStage };

export const CHECK_SUPPORT: Pass<Context> = { name: 'check-support', run: checkSupport };
