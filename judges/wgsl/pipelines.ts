/**
 * What Dawn makes of an entry point with `layout: 'auto'`. WebGPU has no way to read a layout, but Dawn lists one in the
 * error for a bind group that does not fit it.
 */
import type { Reflection } from '../../src/index.js';

/** The lines that Dawn prints for each group, or its reason for refusing the pipeline. */
export type Outcome = { readonly groups: string[][] } | { readonly refused: string };

const GROUPS = [0, 1, 2, 3];
const VERTEX_FORMATS: Record<string, GPUVertexFormat> = { f: 'float32', h: 'float32', i: 'sint32', u: 'uint32' };
const COLOR_FORMATS: Record<string, GPUTextureFormat> = { f: 'r8unorm', h: 'r8unorm', i: 'r8sint', u: 'r8uint' };
const DEPTH: GPUDepthStencilState = { format: 'depth32float', depthWriteEnabled: false, depthCompare: 'always' };

/** The letter for the scalar type in a name such as `vec3u` or `f32`. */
const letterOf = (type: string): string => (type.startsWith('vec') ? type[4] : type[0]);

/** A vertex shader with the outputs that reflection says a fragment shader takes. */
function vertexShaderFor({ inputs }: Reflection): string {
  const members = inputs.map(({ location, type, interpolation = 'perspective', sampling }) => {
    const how = [interpolation.replace('noperspective', 'linear'), ...(sampling ? [sampling] : [])];
    return `@location(${location}) @interpolate(${how}) v${location}: ${type},`;
  });
  return `enable f16; struct Out { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn main() -> Out { return Out(); }`;
}

function createPipeline(device: GPUDevice, stage: GPUProgrammableStage, entry: Reflection): GPUPipelineBase {
  const layout = 'auto';
  if (entry.stage === 'compute') return device.createComputePipeline({ layout, compute: stage });
  if (entry.stage === 'vertex') {
    const attributes = entry.inputs.map(({ location = 0, type }) => ({
      shaderLocation: location,
      offset: 0,
      format: VERTEX_FORMATS[letterOf(type)],
    }));
    const vertex = { ...stage, buffers: [{ arrayStride: 16, attributes }] };
    return device.createRenderPipeline({ layout, vertex, depthStencil: DEPTH });
  }
  const targets: (GPUColorTargetState | null)[] = [];
  for (const { location = 0, type } of entry.outputs) targets[location] = { format: COLOR_FORMATS[letterOf(type)] };
  return device.createRenderPipeline({
    layout,
    vertex: { module: device.createShaderModule({ code: vertexShaderFor(entry) }) },
    fragment: { ...stage, targets: Array.from(targets, (target) => target ?? null) },
    depthStencil: DEPTH,
  });
}

async function errorOf(device: GPUDevice, work: () => void): Promise<string | undefined> {
  device.pushErrorScope('validation');
  work();
  return (await device.popErrorScope())?.message;
}

/** Dawn's reason for refusing a pipeline with this entry point, if it has one. */
export function pipelineError(device: GPUDevice, code: string, entry: Reflection): Promise<string | undefined> {
  const stage = () => ({ module: device.createShaderModule({ code }), entryPoint: entry.entryPoint });
  return errorOf(device, () => createPipeline(device, stage(), entry));
}

/** `entry` supplies the entry point's name, and the attributes and targets that the pipeline must have. */
export async function automaticLayout(
  device: GPUDevice,
  module: GPUShaderModule,
  entry: Reflection,
  constants: Record<string, number>,
): Promise<Outcome> {
  let pipeline: GPUPipelineBase;
  const refusal = await errorOf(device, () => {
    pipeline = createPipeline(device, { module, entryPoint: entry.entryPoint, constants }, entry);
  });
  if (refusal) return { refused: refusal.split('\n')[0] };
  return listLayouts(device, (group) => pipeline.getBindGroupLayout(group));
}

/** The same lines for layouts that are made from reflection. */
export function reflectedLayout(device: GPUDevice, { stage, bindings }: Reflection): Promise<Outcome> {
  const visibility = GPUShaderStage[stage.toUpperCase() as 'VERTEX'];
  return listLayouts(device, (group) => {
    const used = bindings.filter((one) => one.used && one.group === group);
    return device.createBindGroupLayout({
      entries: used.map((one) => ({ ...one, visibility }) as GPUBindGroupLayoutEntry),
    });
  });
}

async function listLayouts(device: GPUDevice, layoutOf: (group: number) => GPUBindGroupLayout): Promise<Outcome> {
  const groups: string[][] = [];
  for (const group of GROUPS) {
    const error = await errorOf(device, () => device.createBindGroup({ layout: layoutOf(group), entries: [] }));
    const listed = error === undefined ? '' : /Expected layout: \[(.*)\]/.exec(error)?.[1];
    if (listed === undefined) throw new Error(`Dawn lists no layout: ${error}`);
    groups.push((listed.match(/binding: \d+.*?\} \}/g) ?? []).sort());
  }
  return { groups };
}
