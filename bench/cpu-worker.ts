/** Times one engine for `cpu.ts`, in a process of its own. Every run uploads its inputs and reads its results back. */
import { writeFileSync } from 'node:fs';
import { compile, createProgram, loadShader } from '../judges/packed.js';
import { bufferWith, openDevice, readBuffer, readTexture, submit } from '../src/shader-test/webgpu/dawn.js';
import { type ComputeWork, type PictureWork, WORKLOADS, type Work } from './cpu-workloads.js';

/** In milliseconds: by the clock, and in CPU time over all threads. */
export interface Duration {
  wall: number;
  cpu: number;
}

export interface Timing {
  /** From the source to a small result, in a process that has run other shaders. */
  first: Duration;
  /** Of one run at full size. */
  steady: Duration;
  /** The result, in Base64. */
  result: string;
}

/** Compiles, and gives a function that runs. */
type Engine = (work: Work) => () => Promise<ArrayBufferView>;

const SMALL = 1 / 16;
const RUNS = 3;
const NAP_MS = 0.25;
const STEADY_MS = 1000;
/** Once the runs have taken this long, there are no more. */
const PATIENCE_MS = 2000;

const SAMPLER = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear', wrap: 'repeat' } as const;
const DEPTH_STATE = { format: 'depth32float', depthCompare: 'less', depthWriteEnabled: true } as const;

function withSalt(work: Work, salt: number): Work {
  const salted = (source: string): string => source.replaceAll('SALT', String(salt));
  if ('compute' in work) return { ...work, compute: salted(work.compute) };
  return { ...work, vertex: salted(work.vertex), fragment: salted(work.fragment) };
}

function onSimd(work: Work, threads?: number): ReturnType<Engine> {
  const options = { engine: 'simd', threads } as const;
  if ('compute' in work) {
    const shader = loadShader(work.compute, { ...options, stage: 'compute' });
    const buffers = Object.fromEntries(work.buffers.entries());
    return () => shader.dispatch(work.groups, { buffers }).then(() => buffers[work.output]);
  }
  const { vertex, fragment, size, uniforms, maps = {}, mesh = { vertexCount: 3 }, testsDepth } = work;
  const shader = loadShader({ vertex, fragment }, options);
  const textures = Object.fromEntries(
    Object.entries(maps).map(([name, { size, levels }]) => [
      name,
      { width: size, height: size, data: levels[0], mipmaps: levels.slice(1), sampler: SAMPLER },
    ]),
  );
  const depthTest = testsDepth ? 'less' : undefined;
  return async () => (await shader.render({ width: size, height: size, uniforms, textures, depthTest, ...mesh })).data;
}

function computeOnDawn(device: GPUDevice, work: ComputeWork): ReturnType<Engine> {
  // WGSL goes to Dawn as it is.
  const code = work.compute.includes('@compute') ? work.compute : compile(work.compute, { stage: 'compute' }).code;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffers = work.buffers.map((data) => bufferWith(device, data, STORAGE | UNIFORM | COPY_SRC | COPY_DST));
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return () => {
    for (const [i, data] of work.buffers.entries())
      if (i !== work.output) device.queue.writeBuffer(buffers[i], 0, data as BufferSource);
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(work.groups[0], work.groups[1]);
      pass.end();
    });
    return readBuffer(device, buffers[work.output]);
  };
}

function drawOnDawn(device: GPUDevice, work: PictureWork): ReturnType<Engine> {
  const { vertex, fragment, size, uniforms, maps = {}, mesh, testsDepth } = work;
  const format = 'rgba8unorm';
  const program = createProgram(device, { vertex, fragment }, { flipY: 'fragCoord' });
  const attributes = Object.entries(mesh?.attributes ?? {});
  const layouts = attributes.map(([name, { size }]) => ({
    arrayStride: 4 * size,
    attributes: [
      { shaderLocation: program.attributeLocation(name), offset: 0, format: `float32x${size}` as GPUVertexFormat },
    ],
  }));
  const pipeline = device.createRenderPipeline(
    program.renderPipelineDescriptor({
      targets: [{ format }],
      buffers: layouts,
      ...(testsDepth && { depthStencil: DEPTH_STATE }),
    }),
  );
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const target = device.createTexture({ size: [size, size], format, usage: RENDER_ATTACHMENT | COPY_SRC });
  const depth = testsDepth
    ? device.createTexture({ size: [size, size], format: DEPTH_STATE.format, usage: RENDER_ATTACHMENT })
    : undefined;
  const uploads = Object.entries(maps).flatMap(([name, { size, format, levels }]) => {
    const usage = TEXTURE_BINDING | COPY_DST;
    const texture = device.createTexture({ size: [size, size], mipLevelCount: levels.length, format, usage });
    program.set({ [name]: texture });
    return levels.map((data, mipLevel) => ({ texture, mipLevel, data, side: size >> mipLevel }));
  });
  const arrays = mesh ? [...attributes.map(([, { data }]) => data), mesh.indices] : [];
  const { VERTEX, INDEX } = GPUBufferUsage;
  const buffers = arrays.map((data) => bufferWith(device, data, VERTEX | INDEX | GPUBufferUsage.COPY_DST));
  program.set(uniforms);
  return () => {
    for (const { data, side, ...level } of uploads)
      device.queue.writeTexture(level, data as BufferSource, { bytesPerRow: data.byteLength / side }, [side, side]);
    for (const [i, data] of arrays.entries()) device.queue.writeBuffer(buffers[i], 0, data as BufferSource);
    submit(device, (encoder) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: depth && {
          view: depth.createView(),
          depthClearValue: 1,
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
        },
      });
      pass.setPipeline(pipeline);
      program.bind(pass, target);
      if (mesh) {
        for (const slot of attributes.keys()) pass.setVertexBuffer(slot, buffers[slot]);
        pass.setIndexBuffer(buffers[attributes.length], 'uint32');
        pass.drawIndexed(mesh.indices.length);
      } else pass.draw(3);
      pass.end();
    });
    program.endFrame();
    return readTexture(device, target, 4);
  };
}

/** While Dawn waits for a driver it polls without pause, which would take a core from the driver and count as its work. */
async function napping<T>(work: Promise<T>): Promise<T> {
  const nobody = new Int32Array(new SharedArrayBuffer(4));
  let next = setImmediate(function nap(): void {
    Atomics.wait(nobody, 0, 0, NAP_MS);
    next = setImmediate(nap);
  });
  return work.finally(() => clearImmediate(next));
}

/** The driver is the one that `VK_ICD_FILENAMES` names. */
async function openEngine(name: string): Promise<Engine> {
  if (name === 'simd') return onSimd;
  if (name === 'one thread') return (work) => onSimd(work, 1);
  const device = await openDevice();
  return (work) => {
    const run = 'compute' in work ? computeOnDawn(device, work) : drawOnDawn(device, work);
    return () => napping(run());
  };
}

async function timed(action: () => Promise<unknown>): Promise<Duration> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await action();
  const { user, system } = process.cpuUsage(usage);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

/** Of `RUNS` runs unless they are very slow, and of as many more as fit in so many milliseconds. */
async function best(action: (round: number) => Promise<unknown>, milliseconds = 0): Promise<Duration> {
  const least = { wall: Infinity, cpu: Infinity };
  for (let round = 0, spent = 0; spent < (round < RUNS ? PATIENCE_MS : milliseconds); round++) {
    const { wall, cpu } = await timed(() => action(round));
    [least.wall, least.cpu, spent] = [Math.min(least.wall, wall), Math.min(least.cpu, cpu), spent + wall];
  }
  return least;
}

async function measure(engine: Engine, workload: string): Promise<Timing> {
  const small = WORKLOADS[workload](SMALL);
  const first = await best((round) => engine(withSalt(small, round + 1))());
  const run = engine(withSalt(WORKLOADS[workload](1), RUNS + 1));
  const { buffer, byteOffset, byteLength } = await run();
  const result = Buffer.from(buffer, byteOffset, byteLength).toString('base64');
  return { first, steady: await best(run, STEADY_MS), result };
}

/** In a fresh process: from the source to a small result, with the opening of the device. */
function cold(name: string, workload: string): Promise<Duration> {
  const work = WORKLOADS[workload](SMALL);
  return timed(async () => (await openEngine(name))(withSalt(work, 1))());
}

const [name, task, ...workloads] = process.argv.slice(2);
const answers: (Timing | Duration)[] = [];
if (task === 'cold') answers.push(await cold(name, workloads[0]));
else {
  const engine = await openEngine(name);
  for (const workload of workloads) answers.push(await measure(engine, workload));
}
writeFileSync(process.env.ANSWER as string, JSON.stringify(answers));
process.exit();
