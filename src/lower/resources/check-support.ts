/** The last check: it names, at the source line, whatever the code still uses that the target does not have. */
import type { Builtin, Stage } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { BOOL, F32, I32, type ImageType, partCount, scalarOf, type Type, U32 } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { storageFormat } from '../../target/formats.js';
import { BUILTIN_NEEDS, type Need, STAGE_NEEDS, writesResource } from '../../target/needs.js';
import { interfaceName } from '../../target/resources.js';
import { lackingScalar, reportLackingType } from './scalar-support.js';

/** What follows the target's name in a message, the way out, and the capability that would do too. */
type Fault = readonly [message: string, hint?: string, need?: Need];

const SUBGROUP: Builtin[] = ['subgroupSize', 'subgroupInvocationId'];
const WEBGPU_BUILTINS: Record<string, readonly Builtin[] | undefined> = {
  'vertex input': ['vertexIndex', 'instanceIndex'],
  'vertex output': ['position', 'clipDistance'],
  'fragment input': ['fragCoord', 'frontFacing', 'sampleId', 'sampleMask', 'primitiveId', ...SUBGROUP],
  'fragment output': ['fragDepth', 'sampleMask'],
  'compute input': [
    'numWorkgroups',
    'workgroupId',
    'localInvocationId',
    'localInvocationIndex',
    'globalInvocationId',
    ...SUBGROUP,
  ],
};

const BUILTIN_HINTS: Partial<Record<Builtin, string>> = {
  pointCoord: 'draw a quad for each point, and pass its corners in a varying',
  clipDistance: 'compile the vertex and fragment shaders together, as a program',
  viewIndex: 'draw each view apart, with its index in a uniform',
  layer: 'draw each layer apart',
};

const MAX_CLIP_DISTANCES = 8;

export function checkStage({ stage, entry }: Module, { capabilities, diagnostics, targetName }: Context): void {
  const capability = stage === 'compute' ? stage : STAGE_NEEDS[stage];
  if (capability && !capabilities[capability])
    diagnostics.fatal(entry.span, `${targetName} has no ${capability} shaders`);
}

export function checkSupport(module: Module, context: Context): void {
  const { capabilities, diagnostics, targetName } = context;
  const checked = new Set<Variable | Type>();
  const isNew = (item: Variable | Type): boolean => checked.size < checked.add(item).size;
  const common = BOOL.scalars | I32.scalars | U32.scalars | F32.scalars;
  const lacking = new Set<Type>();
  const checkType = (type: Type, { span }: Inst): void => {
    const scalar = type.scalars & ~common && isNew(type) && lackingScalar(type, capabilities);
    // One error for each scalar type is enough to say that the shader needs it.
    if (scalar && lacking.size < lacking.add(scalar).size) reportLackingType(scalar, span, context);
  };
  const report = (fault: Fault | undefined, { span }: Inst): void => {
    if (!fault) return;
    const [message, hint, need] = fault;
    const ways = [hint, need && `use a target with the capability '${need}'`].filter(Boolean);
    diagnostics.error(span, `${targetName} ${message}`, ways.join(', or '));
  };
  let hasEffects = false;
  walkModule(module, (inst) => {
    checkType(inst.type, inst);
    for (const arg of inst.args) {
      if (arg.parent) continue;
      checkType(arg.type, inst);
      if (arg.op === Op.global && isNew(arg.variable)) report(variableFault(arg.variable, module.stage, context), inst);
    }
    if (isAtomic(inst.op)) report(atomicFault(inst, context), inst);
    if (!writesResource(inst)) return;
    hasEffects = true;
    if (module.stage === 'vertex' && !capabilities.vertexStores) {
      report(
        ['does not let a vertex shader write to a buffer or image', 'do it in a compute shader', 'vertexStores'],
        inst,
      );
    }
  });
  if (hasEffects && module.modes.earlyFragmentTests && !capabilities.earlyFragmentTests) {
    diagnostics.warn(
      module.entry.span,
      `${targetName} has no early_fragment_tests: hidden fragments may write to buffers and images too`,
    );
  }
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
  if (!WEBGPU_BUILTINS[`${stage} ${space}`]?.includes(builtin)) {
    return [`has no '${name}' in a ${stage} shader`, BUILTIN_HINTS[builtin], BUILTIN_NEEDS[builtin]];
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
