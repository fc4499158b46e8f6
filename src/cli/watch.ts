/**
 * `--watch`. Events only say when to look: what is compiled again is decided by comparing files with how they were when
 * they were read. So a change that comes during a build, or that the watcher merges with another, is not lost.
 */
import { type FSWatcher, realpathSync, watch as watchFolder } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OptionError } from '../driver/options.js';
import { FileError } from '../node/files.js';
import { ancestors } from '../node/includes.js';
import { build } from './build.js';
import type { Input } from './glslc.js';
import { type BuildFlags, type Outcome, stampOf } from './job.js';
import { type Plan, planJobs } from './plan.js';

/** Editors save in several steps. */
const SETTLING_MS = 40;

/** How often to look with no event, since a network drive sends none and the system limits how much can be watched. */
const POLLING_MS = 2000;

const isStale = (stamps: ReadonlyMap<string, string>): boolean =>
  [...stamps].some(([path, stamp]) => stampOf(path) !== stamp);

/** The absolute path, and where it leads if it goes through a link. */
function waysTo(path: string): string[] {
  try {
    return [resolve(path), realpathSync.native(path)];
  } catch {
    return [resolve(path)];
  }
}

/**
 * Waits for an event at one of `files`, which need not exist, or in one of `folders`; or until `isLate` holds. Every
 * folder above them is watched too, since a folder that is renamed sends no event for the files in it.
 */
async function change(files: readonly string[], folders: readonly string[], isLate: () => boolean): Promise<void> {
  const searched = new Set(folders.flatMap(waysTo));
  const wanted = new Set([...files.flatMap(waysTo), ...searched].flatMap(ancestors));
  const watchers: FSWatcher[] = [];
  let polling: NodeJS.Timeout | undefined;
  await new Promise<void>((changed) => {
    for (const folder of new Set([...[...wanted].map(dirname), ...searched])) {
      const hear = (_: string, name: string | null): void => {
        if (!name || searched.has(folder) || wanted.has(join(folder, name))) changed();
      };
      try {
        watchers.push(watchFolder(folder, hear).on('error', () => changed()));
      } catch {
        // The folder above reports a folder that is missing, and polling covers one that cannot be watched.
      }
    }
    const look = (): unknown => isLate() && changed();
    polling = setInterval(look, POLLING_MS);
    look();
  });
  clearInterval(polling);
  for (const watcher of watchers) watcher.close();
  await sleep(SETTLING_MS);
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
