/**
 * Implements `--watch`. File system events only trigger a check: a shader is compiled again if its files differ from
 * when they were read. So no change is lost, even if it comes during a build or its event is merged with another.
 */
import { type FSWatcher, realpathSync, watch as watchFolder } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OptionError } from '../driver/options.js';
import { FileError, stampOf } from '../node/files.js';
import { ancestors } from '../node/includes.js';
import { build } from './build.js';
import type { Input } from './glslc.js';
import type { BuildFlags } from './job.js';
import { type Plan, planJobs } from './plan.js';
import type { Built } from './variants.js';

/** How long to wait after an event, since editors save a file in several steps. */
const SETTLING_MS = 40;

/** The polling interval. Polling is needed because network drives send no events, and the system limits watchers. */
const POLLING_MS = 2000;

const isStale = (stamps: ReadonlyMap<string, string>): boolean =>
  [...stamps].some(([path, stamp]) => stampOf(path) !== stamp);

/** Returns the absolute path of a file and, if the file exists, its real path with links resolved. */
function pathsTo(path: string): string[] {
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
  const searched = new Set(folders.flatMap(pathsTo));
  const wanted = new Set([...files.flatMap(pathsTo), ...searched].flatMap(ancestors));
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
  let outcomes = new Map<string, Built>();
  let refusal = '';
  /** Plans the build again. If a new file makes the plan invalid, the old plan is kept until that is fixed. */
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
    // A shader that is deleted may have been the one that failed.
    if (due.length > 0 || outcomes.size < earlier.length || isFirst) {
      const spared = [...outcomes.values()].flatMap(({ read }) => read);
      const built = await build(due, flags, spared);
      for (const [i, outcome] of built.entries())
        outcomes.set(JSON.stringify(due[i]), { ...outcome, contents: {}, shared: undefined });
      const failing = [...outcomes.values()].filter(({ exitCode }) => exitCode).length;
      if (flags.diagnostics !== 'json')
        console.error(`Compiled ${due.length} of ${keys.length}; ${failing} failing. Watching for changes.`);
    }

    const stamps = [...outcomes.values()].map((outcome) => outcome.stamps);
    const files = new Set(stamps.flatMap((one) => [...one.keys()]).concat(flags.variants ?? []));
    await change(
      [...files],
      plan.folders,
      () => stamps.some(isStale) || JSON.stringify(replan()) !== JSON.stringify(plan),
    );
    plan = replan();
  }
}
