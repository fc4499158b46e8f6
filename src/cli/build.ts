/** Runs the jobs of a build, reports on each in order, and writes what those that succeed have made. */
import { FileError, identityOf, makeFolderFor, stampOf, writeOutput } from '../node/files.js';
import { type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';
import { type BuildFlags, type Job, type Outcome, shaderName } from './job.js';
import { filesListedIn, outputsOfVariants, removeUnlisted } from './manifest.js';
import { isFile, type Output, outputsOf } from './outputs.js';
import { refuseToLoseSource } from './overwriting.js';
import { describeError, ExitCode, Progress, standardOutput, type Verdict } from './report.js';
import { writeBetweenSignals } from './signals.js';
import { STANDARD_STREAM } from './streams.js';
import { compilationsIn, startThreads } from './threads.js';
import { type Built, buildVariants, strayConstantError } from './variants.js';

async function* outcomesOf(jobs: readonly Job[], flags: BuildFlags, progress: Progress): AsyncGenerator<Built> {
  const threads = await startThreads(jobs, flags);
  const start = (job: Job): Promise<Built> =>
    (job.variants
      ? buildVariants(job, flags, threads, (count) => progress.advance(shaderName(job), count))
      : threads.run('job', { job, flags })
    ).catch((error) => ({
      contents: {},
      read: [],
      stamps: new Map(),
      trace: '',
      ...describeError(error, shaderName(job)),
    }));
  try {
    if (threads.count > 1) yield* jobs.map(start);
    else for (const job of jobs) yield start(job);
  } finally {
    await threads.end();
  }
}

/** Writes none of a job's files unless all may be written. */
function writeFiles(job: Job, outcome: Outcome, files: Output[], flags: BuildFlags, inputs: ReadonlySet<string>): void {
  for (const { path, content, kind } of files) {
    if (inputs.has(identityOf(path)))
      throw new FileError(shaderName(job), `its output would overwrite ${path}, which a shader includes`);
    try {
      refuseToLoseSource(path, content, outcome.isText && flags.target === 'spirv' && kind === 'code');
    } catch (error) {
      // `--watch` tries again once the file is out of the way.
      outcome.stamps.set(path, stampOf(path));
      throw error;
    }
  }
  const earlier = job.outputs.manifest ? filesListedIn(job.outputs.manifest) : [];
  for (const { path, content } of files) {
    if (flags.outDir) makeFolderFor(path);
    writeOutput(path, content);
  }
  removeUnlisted(earlier, files, inputs);
}

function writeStream({ path, content }: Output): void {
  if (path === STANDARD_STREAM) standardOutput().write(content);
  else writeOutput(path, content);
}

/** Runs a build. `spared` lists files that must not be overwritten, besides those that these jobs read. */
export async function build(jobs: readonly Job[], flags: BuildFlags, spared: readonly string[] = []): Promise<Built[]> {
  const asJson = flags.diagnostics === 'json';
  const progress = new Progress(compilationsIn(jobs));
  // An error in the flags, or in a file that many shaders include, is shown only once.
  const shown = new Set<string>();
  const isNew = (key: string): unknown => !shown.has(key) && shown.add(key);
  const show = ({ diagnostics, exitCode, trace }: Verdict & { trace?: string }): void => {
    const keyOf = (one: Diagnostic): string => (exitCode === ExitCode.wrongCall ? one.message : formatDiagnostic(one));
    const texts = asJson ? [] : diagnostics.filter((one) => isNew(keyOf(one))).map(formatDiagnostic);
    progress.clear();
    if (trace) texts.unshift(trace);
    if (texts.length > 0) console.error(texts.join('\n'));
  };

  const outcomes: Built[] = [];
  for await (const outcome of outcomesOf(jobs, flags, progress)) {
    show(outcome);
    const job = jobs[outcomes.push(outcome) - 1];
    if (!job.variants) progress.advance(shaderName(job));
  }
  progress.clear();

  // Only now is it known what the shaders include.
  const inputs = new Set([...new Set([...spared, ...outcomes.flatMap(({ read }) => read)])].map(identityOf));
  const fail = (i: number, error: unknown): void => {
    const verdict = describeError(error, shaderName(jobs[i]));
    show(verdict);
    outcomes[i].diagnostics.push(...verdict.diagnostics);
    outcomes[i].exitCode = verdict.exitCode;
  };
  const unlessFailed = (i: number, write: () => void): void => {
    try {
      if (!outcomes[i].exitCode) write();
    } catch (error) {
      fail(i, error);
    }
  };
  // When `--watch` rebuilds only some shaders, a constant may be in one of the others.
  if (flags.variants !== undefined && spared.length === 0 && outcomes.every(({ exitCode }) => !exitCode)) {
    const error = strayConstantError(outcomes, flags.variants);
    if (error) for (const i of outcomes.keys()) fail(i, error);
  }
  const outputs = outcomes.map((outcome, i) =>
    (jobs[i].variants ? outputsOfVariants : outputsOf)(jobs[i], outcome, flags),
  );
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
