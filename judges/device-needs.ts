/**
 * What reflection says that a device must have, against Dawn, for the corpus's shaders for the web. A pipeline must be
 * refused by a default device exactly if reflection lists limits, and be accepted by a device that has just those. The
 * same holds in compatibility mode, for the shaders that compile with that option. `--slice` takes every twentieth shader.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { create, globals } from 'webgpu';
import type { CompileResult } from '../src/index.js';
import { getOrInsert } from '../src/ir/collections.js';
import { CompileError, compile } from './packed.js';
import { corpus, Score, useLavapipe } from './setup.js';
import { pipelineError } from './wgsl/pipelines.js';

Object.assign(globalThis, globals);
useLavapipe();
/** The null backend compiles nothing, but has only the default limits. */
const backends = [create(['backend=null']), create(['disable-dawn-features=tiered_adapter_limits'])];
const devices = new Map<string, Promise<GPUDevice | undefined>>();

/** Gives undefined if no adapter reaches the limits. */
async function openDevice(compatibility: boolean, requiredLimits: Record<string, number>) {
  const CORE = 'core-features-and-limits';
  for (const gpu of backends) {
    const adapter = await gpu.requestAdapter({ featureLevel: compatibility ? 'compatibility' : 'core' });
    assert(adapter, 'WebGPU has no adapter');
    if (Object.entries(requiredLimits).some(([name, value]) => adapter.limits[name as 'maxBindGroups'] < value))
      continue;
    const requiredFeatures = [...adapter.features].filter((name) => name !== CORE) as GPUFeatureName[];
    const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
    assert.equal(device.features.has(CORE), !compatibility, 'the device is in the wrong mode');
    return device;
  }
  return undefined;
}

function deviceWith(...needs: Parameters<typeof openDevice>): Promise<GPUDevice | undefined> {
  return getOrInsert(devices, JSON.stringify(needs), () => openDevice(...needs));
}

const shaders = [...corpus('glsl'), ...corpus('spirv')]
  .filter(({ web }) => web)
  .filter((_, i) => !process.argv.includes('--slice') || i % 20 === 0);
const score = new Score();
for (const compatibility of [false, true]) {
  const counts = { refused: 0, limited: 0, beyond: 0 };
  for (const { path, file, language, stage } of shaders) {
    await score.check(`${path}${compatibility ? ' in compatibility mode' : ''}`, async () => {
      let compiled: CompileResult;
      try {
        const source = language === 'glsl' ? readFileSync(file, 'utf8') : readFileSync(file);
        compiled = compile(source, { stage, fileName: path, compatibility });
      } catch (error) {
        if (!(error instanceof CompileError && /compatibility mode/.test(error.message))) throw error;
        return counts.refused++;
      }
      const { code, reflection } = compiled;
      const { limits = {} } = reflection;
      // The other stage is made to fit the WGSL itself, in which varyings may have been packed.
      const entry = stage === 'compute' ? reflection : compile(code, { optimize: false }).reflection;
      const errorOn = (device: GPUDevice) => pipelineError(device, code, entry);
      if (Object.keys(limits).length > 0) {
        counts.limited++;
        assert(
          await errorOn((await deviceWith(compatibility, {})) as GPUDevice),
          `it does not need ${JSON.stringify(limits)}`,
        );
      }
      const device = await deviceWith(compatibility, limits);
      if (device) assert.equal(await errorOn(device), undefined);
      else counts.beyond++;
    });
  }
  console.log(
    `${compatibility ? 'compatibility' : 'core'}: of ${shaders.length} shaders, ${counts.refused} are refused and ` +
      `${counts.limited} list limits, of which ${counts.beyond} are beyond lavapipe's`,
  );
}
score.finish('device needs');
