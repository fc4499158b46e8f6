/**
 * The page that draws the scenes: with tepui if its address ends in `?tepui`, else with Babylon's own compilers.
 * `engine.ts` is the example in docs/guide/babylon.md.
 */
import * as B from '@babylonjs/core';
import { ThinParticleSystem } from '@babylonjs/core/Particles/thinParticleSystem.js';
import { startEngine } from './engine.js';
import { mistake, SCENES } from './scenes.js';

const SIZE = 128;

B.Tools.CDNBaseUrl = `${location.origin}/assets`;
for (const exported of [...Object.values(B), ThinParticleSystem])
  if (typeof exported === 'function' && 'ForceGLSL' in exported) exported.ForceGLSL = true;

const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
document.body.append(canvas);

async function startOwnEngine(): Promise<B.WebGPUEngine> {
  const engine = new B.WebGPUEngine(canvas, { antialias: false });
  await engine.initAsync();
  return engine;
}

/** The shaders that have gone through the hooks. One that Babylon has a WGSL twin of does not. */
let compiled = 0;

function counted(engine: B.WebGPUEngine): B.WebGPUEngine {
  const compileToSpirv = engine._compileRawShaderToSpirV.bind(engine);
  engine._compileRawShaderToSpirV = (source, stage) => {
    compiled++;
    return compileToSpirv(source, stage);
  };
  return engine;
}

const ready = (location.search === '?tepui' ? startEngine(canvas, false) : startOwnEngine()).then(counted);

async function stage(): Promise<B.Scene> {
  const engine = await ready;
  let seed = 1;
  Math.random = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed / 0x7fffffff;
  };
  const scene = Object.assign(new B.Scene(engine), { useConstantAnimationDeltaTime: true });
  new B.ArcRotateCamera('camera', -1.3, 0.9, 6, B.Vector3.Zero(), scene).maxZ = 20;
  new B.HemisphericLight('sky', B.Vector3.Up(), scene).intensity = 0.3;
  new B.DirectionalLight('sun', new B.Vector3(-0.6, -1, -0.1), scene).position.set(3, 5, 0.5);
  return scene;
}

async function draw(name: string): Promise<{ pixels: number[]; compiled: number }> {
  const [engine, scene] = [await ready, await stage()];
  const before = compiled;
  SCENES[name](scene);
  const copy = new OffscreenCanvas(SIZE, SIZE).getContext('2d') as OffscreenCanvasRenderingContext2D;
  // Some effects are only made by a first frame.
  for (let frame = 0; frame < 3; frame++) {
    await scene.whenReadyAsync(true);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    copy.drawImage(canvas, 0, 0);
    await engine._device.queue.onSubmittedWorkDone();
  }
  scene.dispose();
  return { pixels: [...copy.getImageData(0, 0, SIZE, SIZE).data], compiled: compiled - before };
}

Object.assign(globalThis, { draw, names: Object.keys(SCENES), mistake: async () => mistake(await stage()) });
