/** What a global `OpVariable` and its decorations say, and what each storage class may hold. */
import type { Decorations } from '../../ir/interface.js';
import { BOOL, containsType, type Space, U32 } from '../../ir/types.js';
import { Decoration, StorageClass } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { Unsupported, unsupported } from './binary.js';
import type { Reader, SpirvType } from './reader.js';
import type { Annotations } from './survey.js';
import { varyingOf } from './types.js';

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
};

const BUFFERS: readonly StorageClass[] = [StorageClass.Uniform, StorageClass.PushConstant, StorageClass.StorageBuffer];

const NUMBERS = [
  [Decoration.DescriptorSet, 'set'],
  [Decoration.Binding, 'binding'],
  [Decoration.Index, 'index'],
  [Decoration.Stream, 'stream'],
  [Decoration.InputAttachmentIndex, 'attachment'],
] as const;

/** Far more locations than any device has, yet few enough to list. */
const MAX_VARYING_SIZE = 1 << 16;

export interface Declaration {
  readonly id: number;
  readonly storageClass: StorageClass;
  readonly space: Space;
  readonly type: SpirvType;
  /** The type within any arrays. */
  readonly inner: SpirvType;
  readonly annotations: Annotations;
  readonly ofInner: Annotations;
  /** Undefined unless `inner` is a block. */
  readonly memberCount: number | undefined;
}

export function declarationAt(r: Reader): Declaration {
  const { binary, survey } = r;
  const id = binary.word(2);
  const storageClass: StorageClass = binary.word(3);
  const pointer = r.typeAt(1);
  if (pointer.storageClass !== storageClass || storageClass === StorageClass.Function)
    binary.invalid('a global variable has the wrong storage class');
  const [type] = pointer.parts;
  let inner = type;
  while (inner.ir.kind === 'array') [inner] = inner.parts;
  const ofInner = survey.annotationsOf(inner.id);
  const isOldBuffer = ofInner.has(Decoration.BufferBlock);
  const space = isOldBuffer && storageClass === StorageClass.Uniform ? 'storage' : SPACES[storageClass];
  if (!space) throw unsupported('StorageClass', storageClass, 'storage class');
  const isBlock = inner.ir.kind === 'struct' && (isOldBuffer || ofInner.has(Decoration.Block));
  const memberCount = isBlock ? inner.parts.length : undefined;
  return { id, storageClass, space, type, inner, annotations: survey.annotationsOf(id), ofInner, memberCount };
}

export function isBuffer({ storageClass }: Declaration): boolean {
  return BUFFERS.includes(storageClass);
}

/** The IR keeps access qualifiers on the variable, so those of a block's members are summed up. */
export function decorationsOf({ space, annotations, ofInner, memberCount = 0 }: Declaration): Decorations {
  const decorations: Decorations = varyingOf(annotations);
  const members = Array.from({ length: memberCount }, (_, i) => i);
  const onAll = (kind: Decoration): boolean =>
    annotations.has(kind) || (memberCount > 0 && members.every((i) => ofInner.has(kind, i)));
  const onAny = (kind: Decoration): boolean => annotations.has(kind) || members.some((i) => ofInner.has(kind, i));
  for (const [kind, key] of NUMBERS) if (annotations.has(kind)) decorations[key] = annotations.get(kind);
  if (onAll(Decoration.NonWritable)) decorations.readonly = true;
  if (onAll(Decoration.NonReadable)) decorations.writeonly = true;
  if (onAll(Decoration.Patch)) decorations.patch = true;
  if (onAny(Decoration.Coherent) || onAny(Decoration.Volatile)) decorations.coherent = true;
  if (onAny(Decoration.Volatile)) decorations.volatile = true;
  if (annotations.has(Decoration.RelaxedPrecision)) decorations.precision = 'medium';
  const offset = annotations.get(Decoration.Offset);
  if (space === 'counter') decorations.offset = offset;
  const buffer = annotations.get(Decoration.XfbBuffer);
  if (space === 'output' && buffer !== undefined) {
    const offsets = memberCount > 0 ? members.map((i) => ofInner.get(Decoration.Offset, i) ?? null) : [offset ?? null];
    decorations.feedback = { buffer, stride: annotations.get(Decoration.XfbStride) ?? 0, offsets };
  }
  return decorations;
}

export function unlegalized(): Unsupported {
  return new Unsupported('a variable that holds an image or sampler', 'run spirv-opt --legalize-hlsl on the module');
}

function contentFault(declared: Declaration): string | undefined {
  const { storageClass, space, type, inner, memberCount } = declared;
  const isBlock = memberCount !== undefined;
  const isResource = storageClass === StorageClass.UniformConstant;
  if (isBuffer(declared) ? !isBlock : isBlock && isResource) return isBlock ? 'cannot be a block' : 'must be a block';
  if (space === 'push' && type !== inner) return 'cannot be an array';
  if (space === 'counter' && inner.ir !== U32) return 'must be of u32';
  const isResourceArray = (isBuffer(declared) || inner.opaque) && !inner.unsized;
  return type.unsized && space !== 'storage' && !isResourceArray ? 'cannot hold an array of unknown length' : undefined;
}

export function checkContents({ binary }: Reader, declared: Declaration): void {
  const { storageClass, space, type, memberCount } = declared;
  if (type.opaque && storageClass !== StorageClass.UniformConstant && !isBuffer(declared)) throw unlegalized();
  if (space === 'workgroup' && memberCount !== undefined) throw new Unsupported('workgroup memory with a layout');
  const fault = contentFault(declared);
  if (fault) binary.invalid(`a variable of the storage class ${spirvName('StorageClass', storageClass)} ${fault}`);
}

export function checkVarying({ binary }: Reader, { type, annotations }: Declaration): void {
  const component = annotations.get(Decoration.Component) ?? 0;
  if (annotations.has(Decoration.PerVertexKHR)) throw unsupported('Decoration', Decoration.PerVertexKHR, 'decoration');
  if (type.size > MAX_VARYING_SIZE) binary.fail(`an input or output may hold at most ${MAX_VARYING_SIZE} scalars`);
  if (containsType(type.ir, (part) => part === BOOL)) binary.invalid('an input or output cannot hold a bool');
  if (component > 3) binary.invalid(`a location has no component ${component}`);
}
