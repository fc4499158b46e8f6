/**
 * The files of a shader's variants, and the manifest that says which variant has which.
 *
 * A file's name holds a hash of its content, as in `pbr.frag.5d41402abc4b2a76.spv`. So equal outputs are one file, and
 * an older manifest never points at newer code, even if a build is cut short.
 */
import { readFileSync, rmSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { getOrInsert, mustGet } from '../ir/collections.js';
import { attempt, identityOf } from '../node/files.js';
import { hashOf } from '../node/variants/fingerprint.js';
import { variantName } from '../node/variants/matrix.js';
import { type BuildFlags, type Job, type Outcome, urlOfMap } from './job.js';
import { type Output, outputsOf } from './outputs.js';
import { type Content, hasBeenEdited } from './overwriting.js';
import type { Built } from './variants.js';

const VERSION = 1;

const HASH_DIGITS = 16;

const HASHED_NAME = /\.[\da-f]{16}(\.[^./]+)?(\.map)?$/;

function withHash(path: string, contents: readonly Content[]): string {
  const extension = extname(path);
  return `${path.slice(0, path.length - extension.length)}.${hashOf(contents).slice(0, HASH_DIGITS)}${extension}`;
}

/** Names the outputs of one compilation. Code and its source map refer to each other, so they share a hash. */
function hashedOutputs({ outputs }: Job, { contents }: Outcome, flags: BuildFlags): Output[] {
  const { code = '', map, reflection } = contents;
  const paths: Job['outputs'] = {
    code: withHash(outputs.code as string, [code, map ?? '']),
    reflection: outputs.reflection && withHash(outputs.reflection, [reflection ?? '']),
  };
  if (!outputs.map || map === undefined) return outputsOf({ outputs: paths }, { contents }, flags);
  paths.map = `${paths.code}.map`;
  const renamed = `${code.slice(0, -`${urlOfMap(outputs.map)}\n`.length)}${urlOfMap(paths.map)}\n`;
  return outputsOf({ outputs: paths }, { contents: { ...contents, code: renamed } }, flags);
}

/** Lists the distinct files of all the variants, and then the job's own. */
export function outputsOfVariants(job: Job, built: Built, flags: BuildFlags): Output[] {
  const path = job.outputs.manifest;
  if (!path || built.exitCode) return outputsOf(job, built, flags);
  const files = new Map<string, Output>();
  const namesByVariant = new Map<string, object>();
  for (const { variants, result } of built.shared ?? []) {
    const outputs = hashedOutputs(job, result, flags).map((output) => getOrInsert(files, output.path, () => output));
    const names = outputs.map((output) => [output.kind, relative(dirname(path), output.path).replaceAll(sep, '/')]);
    // A variant that has been on another thread is a copy.
    for (const variant of variants) namesByVariant.set(JSON.stringify(variant), Object.fromEntries(names.toReversed()));
  }
  const lines = (job.variants ?? []).map((variant) =>
    JSON.stringify({ name: variantName(variant), ...variant, ...mustGet(namesByVariant, JSON.stringify(variant)) }),
  );
  const manifest = `{\n  "version": ${VERSION},\n  "variants": [\n    ${lines.join(',\n    ')}\n  ]\n}\n`;
  return [...files.values(), ...outputsOf(job, { contents: { ...built.contents, manifest } }, flags)];
}

/** Lists the files beside a manifest that it names. A manifest that is missing or damaged names none. */
export function filesListedIn(manifest: string): string[] {
  try {
    const { variants }: { variants: Record<string, string>[] } = JSON.parse(readFileSync(manifest, 'utf8'));
    const names = new Set(variants.flatMap(({ code, map, reflection }) => [code, map, reflection]));
    const isOwn = (name: string): boolean =>
      HASHED_NAME.test(name) &&
      name === basename(name) &&
      basename(manifest).startsWith(name.replace(HASHED_NAME, '.'));
    return [...names].filter(isOwn).map((name) => join(dirname(manifest), name));
  } catch {
    return [];
  }
}

/** Deletes the files of an earlier build that no variant has any longer, unless one has become a source. */
export function removeUnlisted(
  earlier: readonly string[],
  files: readonly Output[],
  inputs: ReadonlySet<string>,
): void {
  const current = new Set(files.map(({ path }) => resolve(path)));
  for (const path of earlier) {
    if (current.has(resolve(path)) || inputs.has(identityOf(path)) || hasBeenEdited(path)) continue;
    attempt('delete', path, () => rmSync(path, { force: true }));
  }
}
