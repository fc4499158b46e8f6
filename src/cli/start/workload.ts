import { extensionOf } from '../../node/files.js';
import type { BuildFlags, Job } from '../job.js';
import { shadersIn, sizeOf, threadCountFor } from '../threads.js';
import { isWgslName } from '../wgsl-files.js';

/** What a build will ask of the compiler, as far as can be told before it runs. */
export interface Workload {
  /** Its ways through the compiler, such as `glsl to spirv`. Each runs code that the others do not. */
  routes: string[];
  shaders: number;
  /** The size of the shaders, without what they include. */
  bytes: number;
}

export function workloadOf(jobs: readonly Job[], flags: BuildFlags): Workload {
  const languageOf = (path: string): string =>
    flags.language ?? (isWgslName(path) ? 'wgsl' : extensionOf(path) === 'spv' ? 'spirv' : 'glsl');
  const manner = `${flags.O === '0' ? 'unoptimized ' : ''}${flags.minify ? 'minified ' : ''}`;
  const result = `${manner}${flags.target ?? 'any'} ${flags.product}`;
  // Workers compile with their own copies of the code, so such a build takes none of the compiler's routes here.
  const routes =
    threadCountFor(jobs, flags) > 1 ? ['threads'] : jobs.map(({ path }) => `${languageOf(path)} to ${result}`);
  return {
    routes: [...new Set(routes)],
    shaders: shadersIn(jobs),
    bytes: jobs.reduce((sum, job) => sum + sizeOf(job) * (job.variants?.length ?? 1), 0),
  };
}
