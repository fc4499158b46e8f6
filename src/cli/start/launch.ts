#!/usr/bin/env node
/**
 * The `tepui` command. A build mostly ends before V8 has warmed up, so it runs as one script whose code is cached
 * between runs. This file is bundled as CommonJS, which Node starts sooner than an ES module.
 */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hasConfig, isBuild, WORKER_FLAG } from '../command-name.js';
import { withFlagFile } from '../flag-file.js';
import { CachedScript } from './cached-script.js';
import { guessScale } from './scale.js';
import { tuneFor, tuneForTraining } from './v8-flags.js';

type Build = typeof import('./script.js');

/** The function that `scripts/bundle.ts` wraps the script in. */
type Wrapper = (load: NodeJS.Require, meta: Pick<ImportMeta, 'url' | 'resolve'>) => Build;

/**
 * A config imports `tepui/ir`, and must get the very modules that compile, so it needs the ES modules too. A persistent
 * worker lives long, so the cache would save it nothing, and the flags for short runs would slow it.
 */
function isPlainBuild(args: readonly string[]): boolean {
  const hasNodesV8 = !process.versions.bun && !process.versions.deno;
  return hasNodesV8 && !args.includes(WORKER_FLAG) && isBuild(args) && !hasConfig(args);
}

async function build(args: readonly string[]): Promise<void> {
  const file = join(__dirname, 'cli-script.js');
  const scale = guessScale(args);
  const script = new CachedScript(file, scale);
  const { runBuild } = (script.run() as Wrapper)(require, {
    get url() {
      return pathToFileURL(file).href;
    },
    resolve: (specifier) => (require(join(__dirname, 'cli-import-meta.js')) as ImportMeta).resolve(specifier),
  });
  let afterBuild: (() => void) | undefined;
  await runBuild(args, (workload) => {
    if (!script.wouldLearnFrom(workload)) return tuneFor(workload);
    const restoreFlags = tuneForTraining(workload, scale);
    afterBuild = () => {
      restoreFlags();
      script.save(workload);
    };
  });
  afterBuild?.();
}

const args = withFlagFile(process.argv.slice(2));
if (isPlainBuild(args)) build(args);
else import(pathToFileURL(join(__dirname, 'cli.js')).href);
