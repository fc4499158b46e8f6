/**
 * Gives every resource of a program a set and a binding that no other has. It goes by declarations alone, so that
 * optimization changes nothing, and by rules under which two shaders compiled apart can share a pipeline.
 */
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import type { Context } from '../target/context.js';
import { bindingKey, interfaceName, pairedImageName, type ResourceKind, resourceKind } from '../target/resources.js';

/** Where a vertex shader that is compiled alone starts, clear of any fragment shader. */
const LONE_VERTEX_START = 50;
const PUSH_CONSTANTS = 99;
/** From a combined image to its sampler. */
const SAMPLER_DISTANCE = 100;
/** WebGPU's `maxBindingsPerBindGroup`. */
const BINDING_LIMIT = 1000;

interface Resource {
  readonly variable: Variable;
  readonly module: Module;
  readonly kind: ResourceKind;
  /** The binding that the source gave it, in this stage or under the same name in another. */
  declared: number | undefined;
}

const isBlock = ({ kind }: Resource): boolean => kind === 'uniform-block' || kind === 'storage-block';
const isLaterElement = ({ variable }: Resource): boolean => /\[[1-9]/.test(interfaceName(variable));
const identity = ({ kind, variable }: Resource): string => `${kind} ${interfaceName(variable)}`;

/** When two want one binding, the lower rank has it. */
function rank(resource: Resource): number {
  const { variable, kind, declared } = resource;
  if (pairedImageName(variable) !== undefined) return 6;
  if (kind === 'push-constants') return 3;
  if (declared === undefined) return kind === 'uniforms' ? 4 : 5;
  if (isLaterElement(resource) || kind === 'atomic-counters') return 2;
  return variable.decorations.referenced ? 0 : 1;
}

/** In SPIR-V, which may come from HLSL's separate registers: samplers give way to textures, and those to buffers. */
function yields({ module, kind }: Resource): number {
  if (module.modes.glsl) return 0;
  return kind === 'sampler' ? 2 : Number(kind === 'texture');
}

/** Whether one buffer or image, bound once, serves both. */
function canShare(holder: Resource, resource: Resource): boolean {
  if (holder.kind !== resource.kind || holder.declared === undefined || holder.declared !== resource.declared)
    return false;
  if (isLaterElement(holder) || isLaterElement(resource)) return identity(holder) === identity(resource);
  return isBlock(holder) || (holder.module !== resource.module && holder.variable.type === resource.variable.type);
}

/** Whether Vulkan can have both where they were declared. */
function mayAlias(holder: Resource, resource: Resource): boolean {
  const pair = [holder, resource];
  if (holder.declared !== resource.declared || pair.some(isLaterElement)) return false;
  if (pair.some(({ variable, kind }) => kind === 'atomic-counters' || pairedImageName(variable) !== undefined))
    return false;
  const isSampled = ({ kind }: Resource): boolean => kind === 'texture' || kind === 'sampler';
  return holder.kind === resource.kind || pair.every(isSampled);
}

function resourcesOf(modules: readonly Module[]): Resource[] {
  const resources = modules.flatMap((module) =>
    module.variables.flatMap((variable): Resource[] => {
      const kind = resourceKind(variable);
      return kind ? [{ variable, module, kind, declared: variable.decorations.binding }] : [];
    }),
  );
  const numbered = new Map(resources.filter(({ declared }) => declared !== undefined).map((r) => [identity(r), r]));
  for (const resource of resources) resource.declared ??= numbered.get(identity(resource))?.declared;
  return resources;
}

/** The binding that a resource would like, and a key that it shares with the same resource in other stages. */
function claimOf(resource: Resource, image: Resource | undefined): { key: string; wanted: number | undefined } {
  const beside = image?.variable.decorations.binding;
  if (beside !== undefined) return { key: `sampler of ${beside}`, wanted: beside + SAMPLER_DISTANCE };
  if (resource.kind === 'push-constants') return { key: resource.kind, wanted: PUSH_CONSTANTS };
  return { key: `${identity(resource)} ${resource.declared}`, wanted: resource.declared };
}

export function assignBindings(modules: readonly Module[], context: Context): void {
  const start = modules.length === 1 && !context.program && modules[0].stage === 'vertex' ? LONE_VERTEX_START : 0;
  const { aliasedBindings } = context.capabilities;
  const resources = resourcesOf(modules);
  const withSet = new Set(resources.filter(({ variable }) => variable.decorations.set !== undefined));
  const holders = new Map<string, Resource>();
  /** By set and the key of a claim. */
  const given = new Map<string, number>();
  const images = new Map(modules.map((module) => [module, new Map<string, Resource>()]));

  for (const resource of resources.toSorted((a, b) => rank(a) - rank(b) || yields(a) - yields(b))) {
    const { variable, module, kind } = resource;
    const { decorations } = variable;
    const set = decorations.set ?? 0;
    const image = images.get(module)?.get(pairedImageName(variable) ?? '');
    const { key, wanted } = claimOf(resource, image);
    let binding = given.get(`${set} ${key}`);
    if (binding === undefined) {
      binding = wanted;
      const holder = holders.get(bindingKey({ set, binding }));
      const aliases = holder && aliasedBindings && mayAlias(holder, resource);
      if (holder && !aliases && (context.dialect === 'vulkan' || (withSet.has(holder) && withSet.has(resource)))) {
        reportCollision(holder, resource, context);
      }
      if (
        binding === undefined ||
        (holder && !aliases && !canShare(holder, resource)) ||
        (image && binding >= BINDING_LIMIT)
      ) {
        // HLSL gives a texture and its sampler one number, so the sampler goes where a combined image's would.
        binding = !image && wanted !== undefined && yields(resource) ? wanted + SAMPLER_DISTANCE : start;
        if (binding >= BINDING_LIMIT) binding = start;
        while (holders.has(bindingKey({ set, binding }))) binding++;
      }
      given.set(`${set} ${key}`, binding);
    }
    if (binding >= BINDING_LIMIT && decorations.referenced && !aliasedBindings) {
      context.diagnostics.fatal(
        variable.span,
        `'${interfaceName(variable)}' needs binding ${binding}, but they end at ${BINDING_LIMIT - 1}`,
      );
    }
    Object.assign(decorations, { set, binding });
    if (!holders.has(bindingKey(decorations))) holders.set(bindingKey(decorations), resource);
    if (kind === 'texture') images.get(module)?.set(variable.name, resource);
  }
}

/** In Vulkan all kinds share the numbers, and only a texture and a sampler can be parts of one descriptor. */
function reportCollision(holder: Resource, resource: Resource, { diagnostics, dialect }: Context): void {
  const kinds = new Set([holder.kind, resource.kind]);
  if (rank(holder) > 0 || rank(resource) > 0 || kinds.size === 1 || (kinds.has('texture') && kinds.has('sampler')))
    return;
  const [first, second] = [holder, resource].map(
    ({ kind, variable }) => `${kind.replace('-', ' ')} '${interfaceName(variable)}'`,
  );
  const { span } = resource.variable;
  const message = `${second} and ${first} both have binding ${resource.declared}`;
  // Whoever has a module seldom has its source.
  if (resource.module.modes.glsl || dialect === 'vulkan') diagnostics.error(span, message, 'give one of them another');
  else diagnostics.warn(span, message, `${second} gets another, which reflection gives`);
}
