/**
 * Assigns a set and a binding to every resource of a program. Only declarations count, so optimization does not change
 * the numbers. The rules also let two separately compiled shaders share a pipeline.
 */

import { bindingKey, interfaceName, type ResourceKind, resourceKind } from '../interface/resources.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { BoundResource, LinkOptions } from './options.js';

/** The first automatic binding of a separately compiled vertex shader, chosen to be clear of a fragment shader's. */
const LONE_VERTEX_START = 50;
const PUSH_CONSTANTS = 99;
/** The sampler that is split from a combined image gets the image's binding plus this distance. */
const SAMPLER_DISTANCE = 100;
/** Every device has this many bindings in a set. `SAMPLER_DISTANCE` only applies while the result is below it. */
export const PORTABLE_BINDINGS = 1000;

export interface BindingOptions {
  readonly linking: LinkOptions;
  /** Whether resources of compatible kinds may share a binding, if the source declares them with the same one. */
  readonly aliasing?: boolean;
  /** The number of bindings in a set. It is an error if a referenced resource needs a binding beyond them. */
  readonly limit?: number;
}

interface Resource {
  readonly variable: Variable;
  readonly module: Module;
  readonly kind: ResourceKind;
  readonly name: string;
  /** For a sampler that was split from a combined image, the texture of that image. */
  readonly image: Resource | undefined;
  /** The set and binding that the source declares, in this stage or under the same name in another stage. */
  set: number | undefined;
  declared: number | undefined;
  rank: number;
}

/** The bindings of one set. */
interface Group {
  readonly set: number;
  readonly holders: Map<number, Resource>;
  /** The bindings assigned so far, by `claimKey`. */
  readonly given: Map<string, number>;
  /** Where the search for a free binding resumes. */
  free: number;
}

const isBlock = ({ kind }: Resource): boolean => kind === 'uniform-block' || kind === 'storage-block';
const isLaterElement = ({ variable }: Resource): boolean =>
  variable.decorations.path?.some((step) => typeof step === 'number' && step > 0) ?? false;
const identity = ({ kind, name }: Resource): string => `${kind} ${name}`;

/** Orders the resources for assignment. If two want the same binding, the one with the lower rank gets it. */
function rankOf(resource: Resource): number {
  const { variable, kind, declared } = resource;
  if (resource.image) return 6;
  if (kind === 'push-constants') return 3;
  if (declared === undefined) return kind === 'uniforms' ? 4 : 5;
  if (isLaterElement(resource) || kind === 'atomic-counters') return 2;
  return variable.decorations.referenced ? 0 : 1;
}

/** Breaks ties in rank for a source with separate registers, such as HLSL: buffers, then textures, then samplers. */
function registerOrder({ module, kind }: Resource): number {
  if (!module.rules.separateRegisters) return 0;
  return kind === 'sampler' ? 2 : Number(kind === 'texture');
}

/** Whether one buffer or image, bound once, can serve both resources. */
function canShare(holder: Resource, resource: Resource): boolean {
  if (holder.kind !== resource.kind || holder.declared === undefined || holder.declared !== resource.declared)
    return false;
  if (isLaterElement(holder) || isLaterElement(resource)) return holder.name === resource.name;
  return isBlock(holder) || (holder.module !== resource.module && holder.variable.type === resource.variable.type);
}

/** Whether both resources can keep their declared binding, on a target that allows aliasing. */
function mayAlias(holder: Resource, resource: Resource): boolean {
  const pair = [holder, resource];
  if (holder.declared !== resource.declared || pair.some(isLaterElement)) return false;
  if (pair.some(({ image, kind }) => image || kind === 'atomic-counters')) return false;
  return holder.kind === resource.kind || pair.every(({ kind }) => kind === 'texture' || kind === 'sampler');
}

function addResources(module: Module, resources: Resource[]): void {
  const textures = new Map<string | undefined, Resource>();
  for (const variable of module.variables) {
    const kind = resourceKind(variable);
    if (!kind) continue;
    const { set, binding: declared } = variable.decorations;
    const image = textures.get(variable.decorations.samplerOf);
    const resource: Resource = { variable, module, kind, name: interfaceName(variable), image, set, declared, rank: 0 };
    if (kind === 'texture') textures.set(variable.name, resource);
    resources.push(resource);
  }
}

function shareDeclarations(resources: readonly Resource[]): void {
  const numbered = new Map(resources.filter(({ declared }) => declared !== undefined).map((r) => [identity(r), r]));
  for (const resource of resources) {
    if (resource.declared !== undefined) continue;
    const sameName = numbered.get(identity(resource));
    resource.declared = sameName?.declared;
    resource.set ??= sameName?.set;
  }
}

/** A key that is equal for the declarations of one resource in different stages. */
function claimKey(resource: Resource): string {
  if (resource.image) return `sampler of ${resource.image.variable.decorations.binding}`;
  return resource.kind === 'push-constants' ? resource.kind : `${identity(resource)} ${resource.declared}`;
}

export function assignBindings(
  modules: readonly Module[],
  options: BindingOptions,
  { diagnostics }: Reporter,
): boolean {
  const { linking, limit = Infinity } = options;
  const isShared = modules.length > 1;
  const start = !isShared && !linking.program && modules[0].stage === 'vertex' ? LONE_VERTEX_START : 0;
  const resources: Resource[] = [];
  for (const module of modules) addResources(module, resources);
  if (isShared) shareDeclarations(resources);
  for (const resource of resources) resource.rank = rankOf(resource);
  const groups = new Map<number, Group>();
  let changed = false;
  for (const resource of resources.sort((a, b) => a.rank - b.rank || registerOrder(a) - registerOrder(b))) {
    const { decorations, span } = resource.variable;
    const set = (resource.image ?? resource).set ?? 0;
    const group = groups.get(set) ?? { set, holders: new Map(), given: new Map(), free: start };
    const key = isShared ? claimKey(resource) : '';
    const binding = group.given.get(key) ?? chooseBinding(resource, group, options, diagnostics);
    if (binding >= limit && decorations.referenced)
      diagnostics.fatal(span, `'${resource.name}' needs binding ${binding}, but they end at ${limit - 1}`);
    groups.set(set, group);
    if (isShared) group.given.set(key, binding);
    if (!group.holders.has(binding)) group.holders.set(binding, resource);
    changed ||= decorations.set !== set || decorations.binding !== binding;
    decorations.set = set;
    decorations.binding = binding;
  }
  return changed;
}

/** Finds the resource that the paired vertex shader has at a binding, if the module has a paired vertex shader. */
function heldByVertexStage(binding: number, { set }: Group, linking: LinkOptions): BoundResource | undefined {
  return linking.vertexStage?.()?.resources.get(bindingKey({ set, binding }));
}

/** Whether the paired vertex shader has a different resource at `binding`, which `resource` would otherwise get. */
function mustAvoid(resource: Resource, binding: number, group: Group, linking: LinkOptions): boolean {
  const { kind, image, declared, set } = resource;
  // In Vulkan the author numbers the resources of all stages jointly.
  if (!image && declared !== undefined && (linking.dialect === 'vulkan' || set !== undefined)) return false;
  const other = heldByVertexStage(binding, group, linking);
  if (!other) return false;
  if (other.kind !== kind) return true;
  if (image) return other.declaredBinding === undefined || other.declaredBinding !== image.declared;
  return kind !== 'push-constants' && other.declaredBinding !== declared;
}

function chooseBinding(
  resource: Resource,
  group: Group,
  { linking, aliasing }: BindingOptions,
  diagnostics: Diagnostics,
): number {
  const { image, kind, declared } = resource;
  const { holders } = group;
  const isTaken = (binding: number): boolean => holders.has(binding) || !!heldByVertexStage(binding, group, linking);
  let wanted = kind === 'push-constants' ? PUSH_CONSTANTS : declared;
  if (image) wanted = (image.variable.decorations.binding as number) + SAMPLER_DISTANCE;
  if (wanted !== undefined && !(image && wanted >= PORTABLE_BINDINGS) && !mustAvoid(resource, wanted, group, linking)) {
    const holder = holders.get(wanted);
    if (!holder || (aliasing && mayAlias(holder, resource))) return wanted;
    reportCollision(holder, resource, linking, diagnostics);
    if (canShare(holder, resource)) return wanted;
    // HLSL gives a texture and its sampler one number, so the sampler goes where a combined image's would.
    let binding = wanted + SAMPLER_DISTANCE;
    if (!image && registerOrder(resource) && binding < PORTABLE_BINDINGS) {
      while (isTaken(binding)) binding++;
      return binding;
    }
  }
  while (isTaken(group.free)) group.free++;
  return group.free;
}

/**
 * Reports two resources of different kinds with one declared binding. In Vulkan all kinds share one range of numbers,
 * and only a texture and a sampler can be parts of one descriptor.
 */
function reportCollision(
  holder: Resource,
  resource: Resource,
  { dialect }: LinkOptions,
  diagnostics: Diagnostics,
): void {
  if (dialect !== 'vulkan' && (holder.set === undefined || resource.set === undefined)) return;
  const kinds = new Set([holder.kind, resource.kind]);
  if (holder.rank > 0 || resource.rank > 0 || kinds.size === 1 || (kinds.has('texture') && kinds.has('sampler')))
    return;
  const [first, second] = [holder, resource].map(({ kind, name }) => `${kind.replace('-', ' ')} '${name}'`);
  const { span } = resource.variable;
  const message = `${second} and ${first} both have binding ${resource.declared}`;
  if (!resource.module.rules.separateRegisters || dialect === 'vulkan')
    diagnostics.error(span, message, 'give one of them another');
  else diagnostics.warn(span, message, `${second} gets another, which reflection gives`);
}

export const ASSIGN_BINDINGS: ProgramPass<BindingOptions> = { name: 'assign-bindings', runOnProgram: assignBindings };
