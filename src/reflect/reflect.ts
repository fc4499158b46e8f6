/**
 * Makes a `Reflection` in two steps. The names and types that the author wrote are noted before lowering replaces them;
 * what is bound where, and what the code still uses, is read from the final modules.
 */
import type { Decorations } from '../ir/interface.js';
import { alignUp, type Layout, layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { type ImageType, type Override, partType, structOf, type Type, withUsage } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import { requiredFeatures } from '../target/features.js';
import { storageFormat } from '../target/formats.js';
import {
  bindingKey,
  interfaceName,
  isLooseUniform,
  pairedImageName,
  type ResourceKind,
  resourceKind,
} from '../target/resources.js';
import { firstLane, slotsOf, varyingsOf } from '../target/slots.js';
import { glslTypeName } from '../target/type-names.js';
import { emittedVertices } from './emitted-vertices.js';
import { describeMembers, jsonScalar, minimumSize } from './members.js';
import type {
  Binding,
  BindingPoint,
  BlockMember,
  BufferBinding,
  Reflection,
  StageVariable,
  ViewDimension,
} from './reflection.js';
import { findUsage, type Usage } from './usage.js';

/** A resource before lowering. Passes change a variable in place, so `variable` is also what it has become. */
interface DeclaredResource {
  readonly variable: Variable;
  readonly kind: ResourceKind;
  readonly type: Type;
  readonly decorations: Readonly<Decorations>;
  readonly initial: Value | undefined;
}

export interface DeclaredInterface {
  readonly module: Module;
  readonly overrides: readonly Override[];
  readonly resources: readonly DeclaredResource[];
  readonly uniforms: BlockMember[];
  readonly inputs: readonly StageVariable[];
  readonly outputs: readonly StageVariable[];
}

/** `overrides` are the specialization constants that were open at the start. */
export function noteInterface(module: Module, overrides: readonly Override[]): DeclaredInterface {
  const resources: DeclaredResource[] = [];
  for (const variable of module.variables) {
    const kind = resourceKind(variable);
    const { type, decorations, initializer } = variable;
    if (kind) resources.push({ variable, kind, type, decorations: { ...decorations }, initial: initializer?.value });
  }
  return {
    module,
    overrides,
    resources,
    uniforms: noteLooseUniforms(module),
    inputs: noteVaryings(module, 'input'),
    outputs: noteVaryings(module, 'output'),
  };
}

function noteLooseUniforms({ variables }: Module): BlockMember[] {
  const loose = variables.filter(isLooseUniform);
  if (loose.length === 0) return [];
  const members = loose.map(({ name, type, decorations: { location } }) => ({ name, type, location }));
  const block = structOf('', members);
  const values = loose.map(({ initializer }) => initializer?.value ?? 0);
  return describeMembers(block, layoutOf(block, 'std140'), values);
}

function noteVaryings(module: Module, space: 'input' | 'output'): StageVariable[] {
  const described = varyingsOf(module, space).flatMap((variable) =>
    slotsOf(variable, module.stage).map(({ name, type, location, component, interpolation, sampling }) => ({
      name,
      type: glslTypeName(type),
      ...(location !== undefined && { location }),
      ...(component && { component }),
      ...(variable.decorations.index !== undefined && { index: variable.decorations.index }),
      ...(interpolation && interpolation !== 'smooth' && { interpolation }),
      ...(sampling && { sampling }),
      used: true,
    })),
  );
  return described.sort((a, b) => firstLane(a) - firstLane(b));
}

export function reflectProgram(stages: readonly DeclaredInterface[]): Reflection[] {
  const usage = findUsage(stages.map(({ module }) => module));
  return stages.map(({ module, overrides, resources, uniforms, inputs, outputs }) => {
    const places = new Set<number | string>();
    for (const input of varyingsOf(module, 'input'))
      if (usage.variables.has(input))
        for (const { location, name } of slotsOf(input, module.stage)) places.add(location ?? name);
    const size = module.modes.workgroupSize?.map((n) => (typeof n === 'number' ? n : Number(n.value)));
    const emitted = module.stage === 'geometry' ? emittedVertices(module) : undefined;
    return {
      version: 1,
      stage: module.stage,
      entryPoint: 'main',
      inputs: inputs.map((input) => Object.assign(input, { used: places.has(input.location ?? input.name) })),
      outputs: [...outputs],
      bindings: describeBindings(resources, usage),
      ...(uniforms.length > 0 && { uniforms }),
      ...(module.stage === 'compute' && { workgroupSize: [size?.[0] ?? 1, size?.[1] ?? 1, size?.[2] ?? 1] }),
      ...(emitted !== undefined && { emittedVertices: emitted }),
      overrides: overrides.map((override) => ({
        name: override.name,
        id: override.specId as number,
        type: glslTypeName(override.type),
        default: jsonScalar(override.value),
        overridable: module.overrides.has(override),
      })),
      features: requiredFeatures(module),
    };
  });
}

function describeBindings(resources: readonly DeclaredResource[], usage: Usage): Binding[] {
  const byName = new Map(resources.map((resource) => [resource.variable.name, resource]));
  const combined = new Set(resources.map(({ variable }) => pairedImageName(variable)));
  const bindings = resources.flatMap((resource): Binding[] => {
    const { variable, kind, type: declared } = resource;
    const { set = 0, binding } = variable.decorations;
    if (binding === undefined) return [];
    const type = declared.kind === 'array' ? declared.element : declared;
    const imageName = pairedImageName(variable);
    const declaredBinding = (imageName === undefined ? resource : byName.get(imageName))?.decorations.binding;
    const point: BindingPoint = {
      name: imageName ?? interfaceName(variable),
      group: set,
      binding,
      ...(declaredBinding !== undefined && { declaredBinding }),
      ...(declared.kind === 'array' && { count: declared.length }),
      used: usage.variables.has(variable),
    };
    if (type.kind === 'image') return [describeImage(point, type, combined.has(variable.name), variable, usage)];
    if (type.kind !== 'sampler') return [describeBuffer(point, kind as BufferBinding['kind'], resource, type)];
    const filtering = usage.unfiltered.has(bindingKey(variable.decorations)) ? 'non-filtering' : 'filtering';
    return [{ kind: 'sampler', ...point, sampler: { type: type.comparison ? 'comparison' : filtering } }];
  });
  return bindings.sort((a, b) => a.group - b.group || a.binding - b.binding);
}

function describeBuffer(
  point: BindingPoint,
  kind: BufferBinding['kind'],
  resource: DeclaredResource,
  type: Type,
): Binding {
  const { variable, decorations, initial } = resource;
  const layout = decorations.layout as Layout;
  const lowered = variable.decorations.layout as Layout;
  const stored = point.count === undefined ? variable.type : partType(variable.type, 0);
  const least = Math.max(minimumSize(type, layout), alignUp(minimumSize(stored, lowered), lowered.align));
  const access = variable.decorations.readonly ? 'read-only-storage' : 'storage';
  return {
    kind,
    ...point,
    ...(decorations.block && !decorations.anonymous && { instance: variable.name }),
    size: layout.size,
    members: type.kind === 'struct' ? describeMembers(type, layout, initial) : [],
    buffer: { type: variable.space === 'storage' ? access : 'uniform', minBindingSize: alignUp(least, 4) },
  };
}

/** Shapes that WebGPU lacks are bound as 2D textures, and a cube that is written as an array of its faces. */
function viewDimension({ dim, arrayed, usage }: ImageType): ViewDimension {
  if (dim === '3d') return dim;
  if (dim === 'cube' && usage !== 'storage') return arrayed ? 'cube-array' : 'cube';
  return arrayed || dim === 'cube' ? '2d-array' : '2d';
}

function describeImage(
  point: BindingPoint,
  image: ImageType,
  combined: boolean,
  variable: Variable,
  usage: Usage,
): Binding {
  const { decorations } = variable;
  const type = glslTypeName(combined ? withUsage(image, 'combined') : image);
  const view = viewDimension(image);
  if (image.usage === 'storage') {
    const access = decorations.readonly ? 'read-only' : decorations.writeonly ? 'write-only' : 'read-write';
    const format = storageFormat(image.format)?.name ?? '';
    return { kind: 'storage-texture', ...point, type, storageTexture: { access, format, viewDimension: view } };
  }
  const fetchedOnly = image.multisampled || (point.used && !usage.sampled.has(bindingKey(decorations)));
  const float = image.depth ? 'depth' : fetchedOnly ? 'unfilterable-float' : 'float';
  const sampleType = image.texel.class === 'float' ? float : image.texel.class === 'int' ? 'sint' : 'uint';
  return {
    kind: 'texture',
    ...point,
    type,
    ...(decorations.combines && { combines: decorations.combines }),
    texture: { sampleType, viewDimension: view, multisampled: image.multisampled },
  };
}
