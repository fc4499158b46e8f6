/** Runs the jobs of a build, reports on each in order, and writes what those that succeed have made. */
import { availableParallelism } from 'node:os';
import { FileError, isStream, makeFolderFor, writeOutput } from '../node/files.js';
import type { Diagnostic } from '../source/diagnostics.js';
import {
  type BuildFlags,
  type Job,
  OUTPUT_KINDS,
  type Outcome,
  runJob,
  STANDARD_STREAM,
  shaderName,
  stampOf,
} from './job.js';
import { type Content, refuseToLoseSource, withChecksum } from './overwriting.js';
import { identityOf } from './plan.js';
import { describeError, diagnosticText, ExitCode, Progress, standardOutput, type Verdict } from './report.js';
import { writeBetweenSignals } from './signals.js';

/**
 * How many threads pay for `count` shaders. Each thread has V8 optimize the compiler anew, in the background. Where no
 * core is left for that, it takes more shaders to repay it.
 */
function payingThreads(count: number): number {
  const cores = availableParallelism();
  const withSpareCores = Math.min(Math.floor(cores / 2), Math.floor(count / 150));
  return Math.max(withSpareCores, Math.min(cores, Math.floor(count / 400)));
}

async function* outcomesOf(jobs: readonly Job[], flags: BuildFlags): AsyncGenerator<Outcome> {
  const threads = Math.min(flags.jobs ?? payingThreads(jobs.length), jobs.length);
  if (threads <= 1) {
    for (const job of jobs) yield runJob({ job, flags });
    return;
  }
  const { Tinypool } = await import('tinypool');
  const filename = new URL('./cli-worker.js', import.meta.url).href;
  // Deno can neither wake nor end a worker that waits for its next task in `Atomics.wait`.
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads, useAtomics: false });
  const lost = { contents: {}, read: [], stamps: new Map(), trace: '' };
  try {
    yield* jobs.map((job) =>
      pool.run({ job, flags }).catch((error): Outcome => ({ ...lost, ...describeError(error, shaderName(job)) })),
    );
  } finally {
    await pool.destroy();
  }
}

interface Output {
  path: string;
  content: Content;
}

const isFile = ({ path }: Output): boolean => path !== STANDARD_STREAM && !isStream(path);

function outputsOf(job: Job, { contents }: Outcome, flags: BuildFlags): Output[] {
  return OUTPUT_KINDS.flatMap((kind) => {
    const [path, content] = [job.outputs[kind], contents[kind]];
    if (path === undefined || content === undefined) return [];
    const isShaderText =
      kind === 'code' && (flags.product === 'text' || ['wgsl', 'glsl-es'].includes(flags.target ?? ''));
    const output = { path, content };
    const isAssembly = kind === 'code' && flags.S && !isShaderText;
    if (!(isShaderText || isAssembly) || !isFile(output)) return output;
    return { path, content: withChecksum(content as string, flags.minify, isAssembly ? ';' : '//') };
  });
}

/** Writes none of a job's files unless all may be written. */
function writeFiles(job: Job, outcome: Outcome, files: Output[], flags: BuildFlags, inputs: ReadonlySet<string>): void {
  for (const { path, content } of files) {
    if (inputs.has(identityOf(path)))
      throw new FileError(shaderName(job), `its output would overwrite ${path}, which a shader includes`);
    try {
      refuseToLoseSource(path, content, outcome.isText && flags.target === 'spirv' && path === job.outputs.code);
    } catch (error) {
      // `--watch` tries again once the file is out of the way.
      outcome.stamps.set(path, stampOf(path));
      throw error;
    }
  }
  for (const { path, content } of files) {
    if (flags.outDir) makeFolderFor(path);
    writeOutput(path, content);
  }
}

function writeStream({ path, content }: Output): void {
  if (path === STANDARD_STREAM) standardOutput().write(content);
  else writeOutput(path, content);
}

/** Runs a build. `spared` lists files that must not be overwritten, besides those that these jobs read. */
export async function build(
  jobs: readonly Job[],
  flags: BuildFlags,
  spared: readonly string[] = [],
): Promise<Outcome[]> {
  const asJson = flags.diagnostics === 'json';
  const progress = new Progress(jobs.length);
  // An error in the flags, or in a file that many shaders include, is shown only once.
  const shown = new Set<string>();
  const isNew = (key: string): unknown => !shown.has(key) && shown.add(key);
  const show = ({ diagnostics, exitCode, trace }: Verdict & { trace?: string }): void => {
    const keyOf = (one: Diagnostic): string => (exitCode === ExitCode.wrongCall ? one.message : diagnosticText(one));
    const texts = asJson ? [] : diagnostics.filter((one) => isNew(keyOf(one))).map(diagnosticText);
    progress.clear();
    if (trace) texts.unshift(trace);
    if (texts.length > 0) console.error(texts.join('\n'));
  };

  const outcomes: Outcome[] = [];
  for await (const outcome of outcomesOf(jobs, flags)) {
    show(outcome);
    progress.advance(shaderName(jobs[outcomes.push(outcome) - 1]));
  }
  progress.clear();

  // Only now is it known what the shaders include.
  const inputs = new Set([...new Set([...spared, ...outcomes.flatMap(({ read }) => read)])].map(identityOf));
  const unlessFailed = (i: number, write: () => void): void => {
    const outcome = outcomes[i];
    try {
      if (!outcome.exitCode) write();
    } catch (error) {
      const verdict = describeError(error, shaderName(jobs[i]));
      show(verdict);
      outcome.diagnostics.push(...verdict.diagnostics);
      outcome.exitCode = verdict.exitCode;
    }
  };
  const outputs = outcomes.map((outcome, i) => outputsOf(jobs[i], outcome, flags));
  await writeBetweenSignals(
    outputs.flatMap((all, i) => {
      const files = all.filter(isFile);
      return files.length > 0
        ? () => unlessFailed(i, () => writeFiles(jobs[i], outcomes[i], files, flags, inputs))
        : [];
    }),
  );
  for (const [i, all] of outputs.entries())
    for (const output of all) if (!isFile(output)) unlessFailed(i, () => writeStream(output));

  const failed = jobs.filter((_, i) => outcomes[i].exitCode).map(shaderName);
  if (asJson) {
    const all = outcomes.flatMap(({ diagnostics }, i) =>
      diagnostics.map((one) => ({ shader: shaderName(jobs[i]), ...one })),
    );
    console.error(JSON.stringify(all));
  } else if (failed.length > 0 && jobs.length > 1) {
    console.error(`${failed.length} of ${jobs.length} shaders failed: ${failed.join(', ')}`);
  }
  return outcomes;
}
