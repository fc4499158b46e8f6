/** Decodes a global `OpVariable` and its decorations, and checks what its storage class may hold. */

import { holdsAddress } from '../../ir/addresses.js';
import { aShader, type Decorations, hasWorkgroup } from '../../ir/interface.js';
import { holdsRayQuery } from '../../ir/type-queries.js';
import { type Space, U32 } from '../../ir/types.js';
import { RAY_STORAGE_CLASSES } from '../../spirv/enumerants.js';
import { Decoration, StorageClass } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { STAGES_OF_SPACES } from '../shared/ray-stages.js';
import { addAccess, addFromMembers } from './access-decorations.js';
import type { Annotations } from './annotations.js';
import { Unsupported, unsupported } from './binary.js';
import type { Reader, SpirvType } from './reader.js';
import { addVarying } from './types.js';

const SPACES: Partial<Record<StorageClass, Space>> = {
  [StorageClass.UniformConstant]: 'uniform',
  [StorageClass.Input]: 'input',
  [StorageClass.Uniform]: 'uniform',
  [StorageClass.Output]: 'output',
  [StorageClass.Workgroup]: 'workgroup',
  [StorageClass.Private]: 'private',
  [StorageClass.PushConstant]: 'push',
  [StorageClass.AtomicCounter]: 'counter',
  [StorageClass.StorageBuffer]: 'storage',
  ...Object.fromEntries(Object.entries(RAY_STORAGE_CLASSES).map(([space, storageClass]) => [storageClass, space])),
};

const BUFFERS: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.StorageBuffer,
  StorageClass.ShaderRecordBufferKHR,
];

/** The largest set or binding number. Later passes may increase it, and it must still fit in `i32`. */
const MOST_BINDINGS = 2 ** 30;

export interface Declaration {
  readonly id: number;
  readonly storageClass: StorageClass;
  readonly space: Space;
  readonly type: SpirvType;
  /** The type within any arrays. */
  readonly inner: SpirvType;
  readonly annotations: Annotations;
  readonly ofInner: Annotations;
  /** The decorations of the members of `inner`, if that is a block. */
  readonly members: readonly Annotations[] | undefined;
}

export function declarationAt(r: Reader): Declaration {
  const { binary, survey } = r;
  const id = binary.word(2);
  const storageClass: StorageClass = binary.word(3);
  const pointer = r.typeAt(1);
  if (pointer.storageClass !== storageClass || storageClass === StorageClass.Function)
    binary.invalid('a global variable has the wrong storage class');
  const type = pointer.parts[0];
  let inner = type;
  while (inner.ir.kind === 'array') inner = inner.parts[0];
  const ofInner = survey.annotationsOf(inner.id);
  const isOldBuffer = ofInner.has(Decoration.BufferBlock);
  const space = isOldBuffer && storageClass === StorageClass.Uniform ? 'storage' : SPACES[storageClass];
  if (!space) throw unsupported('StorageClass', storageClass, 'storage class');
  const isBlock = inner.ir.kind === 'struct' && (isOldBuffer || ofInner.has(Decoration.Block));
  const members = isBlock ? inner.parts.map((_, i) => ofInner.member(i)) : undefined;
  return { id, storageClass, space, type, inner, annotations: survey.annotationsOf(id), ofInner, members };
}

export function isBuffer({ storageClass }: Declaration): boolean {
  return BUFFERS.includes(storageClass);
}

export function hasLayout(declared: Declaration): boolean {
  return isBuffer(declared) || (declared.space === 'workgroup' && declared.members !== undefined);
}

function addDecoration(decorations: Decorations, kind: Decoration, operand: number): void {
  if (kind === Decoration.DescriptorSet) decorations.set = operand;
  else if (kind === Decoration.Binding) decorations.binding = operand;
  else if (kind === Decoration.Index) decorations.index = operand;
  else if (kind === Decoration.InputAttachmentIndex) decorations.attachment = operand;
  else if (kind === Decoration.RelaxedPrecision) decorations.precision = 'medium';
  else addVarying(decorations, kind, operand);
  addAccess(decorations, kind);
}

/** These decorations are dropped from anything but a resource, since the passes would otherwise act on them. */
const OF_RESOURCES = [
  Decoration.Aliased,
  Decoration.DescriptorSet,
  Decoration.Binding,
  Decoration.NonWritable,
  Decoration.NonReadable,
];

export function decorationsOf({ space, annotations, members }: Declaration): Decorations {
  const decorations = noDecorations();
  const isResource = space === 'uniform' || space === 'storage' || space === 'counter';
  for (let each = annotations.first; each; each = each.next)
    if (isResource || !OF_RESOURCES.includes(each.kind)) addDecoration(decorations, each.kind, each.operand);
  if (members?.length) {
    addFromMembers(decorations, members);
    if (members.every((member) => member.has(Decoration.Patch))) decorations.patch = true;
    if (members.every((member) => member.has(Decoration.PerPrimitiveEXT))) decorations.perPrimitive = true;
    if (decorations.interpolation !== 'pervertex' && members.some((member) => member.has(Decoration.PerVertexKHR)))
      throw new Unsupported('the decoration PerVertexKHR on only a part of a variable');
  }
  if (space === 'counter') decorations.offset = annotations.get(Decoration.Offset);
  if (space !== 'output') return decorations;
  // These may stand on the members of a block instead, and are then the same on all.
  const ofWhole = (kind: Decoration): number | undefined =>
    annotations.get(kind) ?? members?.find((member) => member.has(kind))?.get(kind);
  decorations.stream = ofWhole(Decoration.Stream);
  const buffer = ofWhole(Decoration.XfbBuffer);
  if (buffer !== undefined) {
    const offsets = (members ?? [annotations]).map((captured) => captured.get(Decoration.Offset) ?? null);
    decorations.feedback = { buffer, stride: ofWhole(Decoration.XfbStride) ?? 0, offsets };
  }
  return decorations;
}

export function unlegalized(): Unsupported {
  return new Unsupported('a variable that holds an image or sampler', 'run spirv-opt --legalize-hlsl on the module');
}

function contentError(declared: Declaration): string | undefined {
  const { storageClass, space, type, inner, members } = declared;
  const isBlock = members !== undefined;
  const isResource = storageClass === StorageClass.UniformConstant;
  if (isBuffer(declared) ? !isBlock : isBlock && isResource) return isBlock ? 'cannot be a block' : 'must be a block';
  if ((space === 'input' || space === 'output') && holdsAddress(type.ir)) return 'cannot hold a pointer';
  if ((space === 'push' || space === 'shaderRecord') && type !== inner) return 'cannot be an array';
  if (space === 'counter' && inner.ir !== U32) return 'must be of u32';
  const isResourceArray = (isBuffer(declared) || inner.opaque) && !inner.unsized;
  return type.unsized && space !== 'storage' && !isResourceArray ? 'cannot hold an array of unknown length' : undefined;
}

export function checkContents({ binary, module }: Reader, declared: Declaration): void {
  const { storageClass, space, type, inner, members, annotations } = declared;
  const isAttachment = inner.ir.kind === 'image' && inner.ir.dim === 'subpass';
  if (space === 'workgroup' ? !hasWorkgroup(module.stage) : isAttachment && module.stage !== 'fragment')
    throw new Unsupported(`${isAttachment ? 'an input attachment' : 'workgroup memory'} in ${aShader(module.stage)}`);
  if (STAGES_OF_SPACES[space]?.includes(module.stage) === false)
    throw new Unsupported(`the storage class ${spirvName('StorageClass', storageClass)} in ${aShader(module.stage)}`);
  if (space !== 'private' && holdsRayQuery(type.ir)) binary.invalid('a global ray query must be private');
  if (isAttachment && !annotations.has(Decoration.InputAttachmentIndex))
    binary.invalid('an input attachment must have an InputAttachmentIndex');
  if (
    Math.max(annotations.get(Decoration.DescriptorSet) ?? 0, annotations.get(Decoration.Binding) ?? 0) > MOST_BINDINGS
  )
    binary.fail(`a set or a binding may be at most ${MOST_BINDINGS}`);
  if (type.opaque && storageClass !== StorageClass.UniformConstant && !isBuffer(declared)) throw unlegalized();
  if (space === 'workgroup' && members !== undefined && type !== inner)
    throw new Unsupported('an array of blocks in workgroup memory');
  const error = contentError(declared);
  if (error) binary.invalid(`a variable of the storage class ${spirvName('StorageClass', storageClass)} ${error}`);
}

/** Lists every field that a module can set, so that V8 sees one object shape. That saves 1 to 2% of a compile. */
export function noDecorations(): Decorations {
  return {
    builtin: undefined,
    block: undefined,
    anonymous: undefined,
    location: undefined,
    component: undefined,
    interpolation: undefined,
    sampling: undefined,
    invariant: undefined,
    patch: undefined,
    perPrimitive: undefined,
    set: undefined,
    binding: undefined,
    offset: undefined,
    index: undefined,
    stream: undefined,
    feedback: undefined,
    attachment: undefined,
    readonly: undefined,
    writeonly: undefined,
    coherent: undefined,
    volatile: undefined,
    restrict: undefined,
    aliased: undefined,
    precision: undefined,
    layout: undefined,
    referenced: undefined,
  };
}
