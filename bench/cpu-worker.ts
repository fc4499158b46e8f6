/** Times one engine for `cpu.ts`, in a process of its own. Every run uploads its inputs and reads its results back. */
import { writeFileSync } from 'node:fs';
import { createProgram, loadShader } from '../judges/packed.js';
import { bufferWith, openDevice, readBuffer, readTexture, submit } from '../src/shader-test/webgpu/dawn.js';
import { type ComputeWork, MAP_SIZE, type PictureWork, WORKLOADS, type Work } from './cpu-workloads.js';

/** In milliseconds: by the clock, and in CPU time over all threads. */
export interface Duration {
  wall: number;
  cpu: number;
}

export interface Timing {
  /** From the GLSL to a small result, in a process that has run other shaders. */
  first: Duration;
  /** Of one run at full size. */
  steady: Duration;
  /** The result, in Base64. */
  result: string;
}

/** Compiles, and gives a function that runs. */
type Engine = (work: Work, salt: number) => () => Promise<ArrayBufferView>;

const SMALL = 1 / 16;
const RUNS = 3;
const NAP_MS = 0.25;
const STEADY_MS = 1000;

const MESH_STATE = {
  buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }],
  depthStencil: { format: 'depth32float', depthCompare: 'less', depthWriteEnabled: true },
} satisfies { buffers: GPUVertexBufferLayout[]; depthStencil: GPUDepthStencilState };

const simd: Engine = (work, salt) => {
  const options = { engine: 'simd', defines: { SALT: salt } } as const;
  if ('compute' in work) {
    const shader = loadShader(work.compute, { ...options, stage: 'compute' });
    const buffers = Object.fromEntries([...work.inputs, work.output].entries());
    return () => shader.dispatch(work.groups, { buffers }).then(() => work.output);
  }
  const { vertex, fragment, size, uniforms, map, mesh } = work;
  const shader = loadShader({ vertex, fragment }, options);
  const sampler = { magFilter: 'linear', minFilter: 'linear', wrap: 'repeat' } as const;
  const textures = map && { map: { width: MAP_SIZE, height: MAP_SIZE, data: map, sampler } };
  const geometry = mesh
    ? ({ attributes: { position: mesh.positions }, indices: mesh.indices, depthTest: 'less' } as const)
    : { vertexCount: 3 };
  return async () => (await shader.render({ width: size, height: size, uniforms, textures, ...geometry })).data;
};

function computeOnDawn(device: GPUDevice, work: ComputeWork, salt: number): ReturnType<Engine> {
  const program = createProgram(device, { compute: work.compute }, { defines: { SALT: salt } });
  const pipeline = device.createComputePipeline({ layout: program.layout, compute: program.compute });
  const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffers = [...work.inputs, work.output].map((data) => bufferWith(device, data, STORAGE | COPY_SRC | COPY_DST));
  for (const { name, binding } of program.compute.reflection.bindings) program.set({ [name]: buffers[binding] });
  return () => {
    for (const [i, data] of work.inputs.entries()) device.queue.writeBuffer(buffers[i], 0, data as BufferSource);
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      program.bind(pass);
      pass.dispatchWorkgroups(work.groups[0], work.groups[1]);
      pass.end();
    });
    return readBuffer(device, buffers[work.inputs.length]);
  };
}

function drawOnDawn(device: GPUDevice, work: PictureWork, salt: number): ReturnType<Engine> {
  const { vertex, fragment, size, uniforms, map, mesh } = work;
  const format = 'rgba8unorm';
  const program = createProgram(device, { vertex, fragment }, { defines: { SALT: salt }, flipY: 'fragCoord' });
  const pipeline = device.createRenderPipeline(
    program.renderPipelineDescriptor({ targets: [{ format }], ...(mesh && MESH_STATE) }),
  );
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const target = device.createTexture({ size: [size, size], format, usage: RENDER_ATTACHMENT | COPY_SRC });
  const sides = [MAP_SIZE, MAP_SIZE];
  const texture = map && device.createTexture({ size: sides, format, usage: TEXTURE_BINDING | COPY_DST });
  const depth = mesh && device.createTexture({ size: [size, size], format: 'depth32float', usage: RENDER_ATTACHMENT });
  const arrays = mesh ? [mesh.positions, mesh.indices] : [];
  const { VERTEX, INDEX } = GPUBufferUsage;
  const buffers = arrays.map((data) => bufferWith(device, data, VERTEX | INDEX | GPUBufferUsage.COPY_DST));
  program.set({ ...uniforms, ...(texture && { map: texture }) });
  return () => {
    if (texture) device.queue.writeTexture({ texture }, map as BufferSource, { bytesPerRow: 4 * MAP_SIZE }, sides);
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
        pass.setVertexBuffer(0, buffers[0]);
        pass.setIndexBuffer(buffers[1], 'uint32');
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
  if (name === 'simd') return simd;
  const device = await openDevice();
  return (work, salt) => {
    const run = 'compute' in work ? computeOnDawn(device, work, salt) : drawOnDawn(device, work, salt);
    return () => napping(run());
  };
}

async function timed(action: () => Promise<unknown>): Promise<Duration> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await action();
  const { user, system } = process.cpuUsage(usage);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

/** Of at least `RUNS` runs, and as many more as fit in so many milliseconds. */
async function best(action: (round: number) => Promise<unknown>, milliseconds = 0): Promise<Duration> {
  const least = { wall: Infinity, cpu: Infinity };
  for (let round = 0, spent = 0; round < RUNS || spent < milliseconds; round++) {
    const { wall, cpu } = await timed(() => action(round));
    [least.wall, least.cpu, spent] = [Math.min(least.wall, wall), Math.min(least.cpu, cpu), spent + wall];
  }
  return least;
}

async function measure(engine: Engine, workload: string): Promise<Timing> {
  const small = WORKLOADS[workload](SMALL);
  const first = await best((round) => engine(small, round + 1)());
  const run = engine(WORKLOADS[workload](1), RUNS + 1);
  const { buffer, byteOffset, byteLength } = await run();
  const result = Buffer.from(buffer, byteOffset, byteLength).toString('base64');
  return { first, steady: await best(run, STEADY_MS), result };
}

/** In a fresh process: from the GLSL to a small result, with the opening of the device. */
function cold(name: string, workload: string): Promise<Duration> {
  const work = WORKLOADS[workload](SMALL);
  return timed(async () => (await openEngine(name))(work, 1)());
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
