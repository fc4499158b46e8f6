/**
 * `--watch`. Events only say when to look: what is compiled again is decided by comparing files with how they were when
 * they were read. So a change that comes during a build, or that the watcher merges with another, is not lost.
 */
import { once } from 'node:events';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import chokidar from 'chokidar';
import { FileError, statOf } from '../node/files.js';
import { ancestors } from '../node/includes.js';
import { OptionError } from '../options.js';
import { build } from './build.js';
import type { Input } from './glslc.js';
import { type BuildFlags, type Outcome, stampOf } from './job.js';
import { type Plan, planJobs } from './plan.js';

/** Editors save in several steps. */
const SETTLING_MS = 40;

const isStale = (stamps: ReadonlyMap<string, string>): boolean =>
  [...stamps].some(([path, stamp]) => stampOf(path) !== stamp);

/** Waits for an event at one of `files`, which need not exist, or in one of `folders`; or until `isLate` holds. */
async function change(files: readonly string[], folders: readonly string[], isLate: () => boolean): Promise<void> {
  const searched = new Set(folders.map((folder) => resolve(folder)));
  const paths = files.map((file) => resolve(file));
  const wanted = new Set([...paths, ...searched].flatMap(ancestors));
  const nearest = paths.map(
    (path) => ancestors(dirname(path)).find((folder) => statOf(folder)?.isDirectory()) as string,
  );
  const watcher = chokidar.watch([...new Set([...nearest, ...searched])], {
    depth: 0,
    ignoreInitial: true,
    ignored: (path) => !wanted.has(resolve(path)) && !searched.has(dirname(resolve(path))),
  });
  try {
    const event = once(watcher, 'all');
    await Promise.race([event, once(watcher, 'ready')]);
    if (!isLate()) await event;
  } catch (error) {
    const { path = '.', message } = error as NodeJS.ErrnoException;
    throw new FileError(path, `cannot watch it: ${message}`);
  } finally {
    await watcher.close();
  }
  await setTimeout(SETTLING_MS);
}

export async function watch(inputs: readonly Input[], flags: BuildFlags): Promise<never> {
  let plan = planJobs(inputs, flags);
  let outcomes = new Map<string, Outcome>();
  let refusal = '';
  /** A new file may collide with another. The old plan then holds until that is mended. */
  const replan = (): Plan => {
    try {
      const next = planJobs(inputs, flags);
      refusal = '';
      return next;
    } catch (error) {
      if (!(error instanceof OptionError || error instanceof FileError)) throw error;
      if (refusal !== error.message) console.error(`error: ${error.message}`);
      refusal = error.message;
      return plan;
    }
  };

  for (let isFirst = true; ; isFirst = false) {
    const keys = plan.jobs.map((job) => JSON.stringify(job));
    const [planned, earlier] = [new Set(keys), [...outcomes]];
    outcomes = new Map(earlier.filter(([key, { stamps }]) => planned.has(key) && !isStale(stamps)));
    const due = plan.jobs.filter((_, i) => !outcomes.has(keys[i]));
    if (due.length > 0 || isFirst) {
      const built = await build(
        due,
        flags,
        [...outcomes.values()].flatMap(({ read }) => read),
      );
      for (const [i, outcome] of built.entries()) outcomes.set(JSON.stringify(due[i]), { ...outcome, contents: {} });
      const failing = [...outcomes.values()].filter(({ exitCode }) => exitCode).length;
      if (flags.diagnostics !== 'json')
        console.error(`Compiled ${due.length} of ${keys.length}; ${failing} failing. Watching for changes.`);
    }

    const stamps = [...outcomes.values()].map((outcome) => outcome.stamps);
    const files = new Set(stamps.flatMap((one) => [...one.keys()]));
    await change(
      [...files],
      plan.folders,
      () => stamps.some(isStale) || JSON.stringify(replan()) !== JSON.stringify(plan),
    );
    plan = replan();
  }
}
