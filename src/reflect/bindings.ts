/** Describes a shader's resources for reflection: their declared types, and the bindings that they end up with. */

import type { Uses } from '../analysis/variable-uses.js';
import { textureFormatName } from '../interface/formats.js';
import { imageBlock } from '../interface/image-blocks.js';
import { bindingKey, interfaceName, type ResourceKind, resourceKind } from '../interface/resources.js';
import type { TypeNamer } from '../interface/type-names.js';
import { wgslTypeName } from '../interface/wgsl-type-names.js';
import { alignUp, type Layout, layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { partType } from '../ir/type-queries.js';
import { type ImageType, type Type, withUsage } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import { defined } from './json.js';
import { describeMembers, minimumSize } from './members.js';
import type {
  Binding,
  BindingPoint,
  BufferBinding,
  SamplerBinding,
  StorageTextureBinding,
  TextureBinding,
  ViewDimension,
} from './reflection.js';

/** A resource as it was before lowering. Passes change variables in place, so `variable` shows its final state. */
export interface DeclaredResource {
  readonly variable: Variable;
  readonly kind: ResourceKind;
  readonly type: Type;
  readonly binding: number | undefined;
  readonly layout: Layout | undefined;
  readonly instance: string | undefined;
  readonly initial: Value | undefined;
}

export function noteResources({ variables }: Module): DeclaredResource[] {
  const resources: DeclaredResource[] = [];
  for (const variable of variables) {
    const kind = resourceKind(variable);
    if (!kind) continue;
    const { binding, layout, block, anonymous } = variable.decorations;
    const instance = block === undefined || anonymous ? undefined : variable.name;
    const initial = variable.initializer?.value;
    resources.push({ variable, kind, type: variable.type, binding, layout, instance, initial });
  }
  return resources;
}

export type Sampling = Pick<Uses, 'isSampled' | 'samplesUnfilterable'>;

/** What the final code of all the stages of a program does with their variables. */
export type ProgramUses = ReadonlyMap<Variable, Sampling>;

/** The `bindingKey`s that have this kind of use in any stage. Stages that share a binding must describe it alike. */
function keysWhere(uses: ProgramUses, kindOfUse: keyof Sampling): Set<string> {
  const keys = new Set<string>();
  for (const [{ decorations }, itsUses] of uses) if (itsUses[kindOfUse]) keys.add(bindingKey(decorations));
  return keys;
}

/** `complete` may add to the description of each resource. */
export function describeBindings(
  resources: readonly DeclaredResource[],
  uses: ProgramUses,
  nameOf: TypeNamer,
  complete = (binding: Binding, _: Variable): Binding => binding,
): Binding[] {
  const combined = new Set(resources.map(({ variable }) => variable.decorations.samplerOf));
  /** A sampler that was split from an image comes after it. */
  const imageBindings = new Map<string, number | undefined>();
  const [sampled, unfiltered] = [keysWhere(uses, 'isSampled'), keysWhere(uses, 'samplesUnfilterable')];
  const bindings: Binding[] = [];
  for (const resource of resources) {
    const { variable, type: declared } = resource;
    const { set = 0, binding } = variable.decorations;
    if (binding === undefined) continue;
    // An array is one of resources, unless it is the contents of a buffer that is no block.
    const isMany = declared.kind === 'array' && !(resource.layout && !variable.decorations.block);
    const type = isMany ? declared.element : declared;
    const imageName = variable.decorations.samplerOf;
    const point: BindingPoint = {
      name: imageName ?? interfaceName(variable),
      group: set,
      binding,
      declaredBinding: imageName === undefined ? resource.binding : imageBindings.get(imageName),
      count: isMany ? declared.length : undefined,
      used: uses.has(variable),
      emulates: variable.decorations.emulates,
    };
    let described: Binding;
    if (type.kind === 'image' && variable.space === 'storage') {
      const block = imageBlock(type);
      const layout = layoutOf(block, 'std430');
      described = describeBuffer(point, { ...resource, kind: 'storage-block', layout }, block, nameOf);
    } else if (type.kind === 'image') {
      imageBindings.set(variable.name, resource.binding);
      const name = nameOf(combined.has(variable.name) ? withUsage(type, 'combined') : type, variable.decorations);
      described = describeImage(point, type, name, variable, sampled);
    } else if (type.kind === 'sampler') {
      const filtering = unfiltered.has(bindingKey(variable.decorations)) ? 'non-filtering' : 'filtering';
      described = bound<SamplerBinding>('sampler', point, {
        sampler: { type: type.comparison ? 'comparison' : filtering },
      });
    } else if (type.kind === 'opaque') described = bound('acceleration-structure', point, {});
    else described = describeBuffer(point, resource, type, nameOf);
    bindings.push(complete(described, variable));
  }
  return bindings.sort((a, b) => a.group - b.group || a.binding - b.binding);
}

function bound<B extends Binding>(kind: B['kind'], point: BindingPoint, rest: Omit<B, 'kind' | keyof BindingPoint>): B {
  return defined(rest, defined(point, { kind })) as B;
}

function describeBuffer(point: BindingPoint, resource: DeclaredResource, type: Type, nameOf: TypeNamer): Binding {
  const { variable, kind, initial } = resource;
  const layout = resource.layout as Layout;
  const { holdsBuffer } = variable.decorations;
  const lowered = holdsBuffer ? layout : variable.layout;
  const stored = holdsBuffer ? type : point.count === undefined ? variable.type : partType(variable.type, 0);
  const least = Math.max(minimumSize(type, layout), alignUp(minimumSize(stored, lowered), lowered.align));
  const access = variable.decorations.readonly ? 'read-only-storage' : 'storage';
  // A WGSL variable that is no struct has been wrapped in a block without an instance name.
  const declared = type.kind === 'struct' && !resource.instance ? type.members[0]?.type : type;
  return bound<BufferBinding>(kind as BufferBinding['kind'], point, {
    instance: resource.instance,
    type: nameOf === wgslTypeName ? nameOf(declared) : undefined,
    size: layout.size,
    members: type.kind === 'struct' ? describeMembers(type, layout, nameOf, initial) : [],
    buffer: {
      type: variable.space === 'storage' || holdsBuffer ? access : 'uniform',
      minBindingSize: alignUp(least, 4),
    },
  });
}

/** Shapes that `ViewDimension` cannot fully express are bound as 2D, and a storage cube as an array of its faces. */
function viewDimension({ dim, arrayed, usage }: ImageType): ViewDimension {
  if (dim === '3d') return dim;
  if (dim === 'cube' && usage !== 'storage') return arrayed ? 'cube-array' : 'cube';
  return arrayed || dim === 'cube' ? '2d-array' : '2d';
}

function describeImage(
  point: BindingPoint,
  image: ImageType,
  type: string,
  variable: Variable,
  sampled: ReadonlySet<string>,
): Binding {
  const { decorations } = variable;
  const view = viewDimension(image);
  if (image.usage === 'storage') {
    const access = decorations.readonly ? 'read-only' : decorations.writeonly ? 'write-only' : 'read-write';
    const format = textureFormatName(image.format) ?? '';
    return bound<StorageTextureBinding>('storage-texture', point, {
      type,
      storageTexture: { access, format, viewDimension: view },
    });
  }
  const fetchedOnly = image.multisampled || (point.used && !sampled.has(bindingKey(decorations)));
  const float = image.depth ? 'depth' : fetchedOnly ? 'unfilterable-float' : 'float';
  const sampleType = image.texel.class === 'float' ? float : image.texel.class === 'int' ? 'sint' : 'uint';
  return bound<TextureBinding>('texture', point, {
    type,
    combines: decorations.combines,
    texture: { sampleType, viewDimension: view, multisampled: image.multisampled },
  });
}
