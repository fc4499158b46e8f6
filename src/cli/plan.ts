/** Decides which files a build reads and writes, and refuses a build in which one would be lost. */
import { basename, join, parse, relative, resolve } from 'node:path';
import { OptionError, type TargetName } from '../driver/options.js';
import { loadedConfig } from '../node/config.js';
import { entriesOf, extensionOf, identityOf, statOf } from '../node/files.js';
import { partnersAmong } from '../node/pairs.js';
import { isShaderName, isVertexShaderName, stageNamedBy } from '../node/stages.js';
import { readVariants } from '../node/variants/matrix.js';
import { targetFromFlags } from './compile-flags.js';
import { GLSLC_STAGES, type Input, speaksGlslc } from './glslc.js';
import type { BuildFlags, Job } from './job.js';
import { isOwnText } from './overwriting.js';
import { isFilePath, STANDARD_STREAM } from './streams.js';
import { entryPointsAt, isWgslName, sourcesAmong } from './wgsl-files.js';

const TARGET_EXTENSIONS = new Map<string, TargetName>([
  ['wgsl', 'wgsl'],
  ['glsl', 'glsl-es'],
  ['vert', 'glsl-es'],
  ['frag', 'glsl-es'],
  ['spv', 'spirv'],
  ['ir', 'ir'],
]);

/** With `--variants`, the manifest takes the name that the code would have had, and this. */
const MANIFEST_SUFFIX = '.variants.json';

/** Each extension with its target's name. A user's target may share an extension, and then needs `--target`. */
function extensionsOf({ config }: BuildFlags): [extension: string, target: string][] {
  const { targets = [] } = loadedConfig(config);
  return [...TARGET_EXTENSIONS, ...targets.map(({ extension, name }): [string, string] => [extension, name])];
}

export function targetOf(flags: BuildFlags, writesCode: boolean): string {
  const { output = STANDARD_STREAM } = flags;
  const byExtension = extensionsOf(flags).find(([extension]) => extension.toLowerCase() === extensionOf(output))?.[1];
  const named = flags.target ?? (writesCode && !flags.V ? byExtension : undefined);
  if (named) return named;
  if (speaksGlslc(flags)) return 'spirv';
  if (!writesCode || !isFilePath(output)) return 'wgsl';
  throw new OptionError(`cannot tell the target of ${output} from its name: pass --target`);
}

export interface Plan {
  jobs: Job[];
  /** The folders that were searched for shaders. */
  folders: string[];
}

/** Searches a folder for shaders, skipping the build's output folder. */
function shadersIn(folder: string, outDir: string | undefined, searched: string[]): string[] {
  searched.push(folder);
  return entriesOf(folder).flatMap(({ path, isFolder }) => {
    if (isFolder) return identityOf(path) === outDir ? [] : shadersIn(path, outDir, searched);
    return isShaderName(path) || isWgslName(path) ? [path] : [];
  });
}

/** `water.frag` and `water.frag.glsl` become `water.frag.wgsl`, and `water.wgsl` becomes `water.spv`. glslc keeps fewer extensions. */
function outputName(name: string, entryPoint: string | undefined, flags: BuildFlags): string {
  const { dir, name: stem, base, ext } = parse(name === STANDARD_STREAM ? 'a' : name);
  const keeps = flags.outDir ? !/^\.(glsl|spv|w[ge]sl)$/i.test(ext) : /^\.(vert|frag|comp|geom|tesc|tese)$/.test(ext);
  const ownLanguage = isWgslName(name) ? 'wgsl' : 'glsl-es';
  const target = flags.product === 'text' && flags.outDir ? ownLanguage : flags.target;
  const suffix = entryPoint === undefined ? '' : `.${entryPoint}`;
  const extension =
    flags.S && target === 'spirv' ? 'spvasm' : extensionsOf(flags).find(([, one]) => one === target)?.[0];
  return join(dir, `${keeps ? base : stem}${suffix}.${extension}`);
}

/** glslangValidator names an output for its stage, such as `vert.spv`. */
function glslangName({ path, stage = stageNamedBy(path) }: Input): string {
  const name = [...GLSLC_STAGES].findLast(([, one]) => one === stage)?.[0];
  if (!name)
    throw new OptionError(`-V names the output for its stage, which the name of ${path} does not say: pass -o`);
  return `${name}.spv`;
}

function jobFor(input: Input & Pick<Job, 'entryPoint'>, name: string, flags: BuildFlags): Job {
  const { product, outDir, reflect } = flags;
  if (product === 'nothing') return { ...input, outputs: {} };
  const ownName = join(outDir ?? '', outputName(name, input.entryPoint, flags));
  const isNamed = product === 'code' ? outDir || flags.c || flags.S : product === 'text' && outDir;
  const isByStage = flags.V && product === 'code';
  const code = flags.output ?? (isNamed ? ownName : isByStage ? glslangName(input) : STANDARD_STREAM);
  const isFile = code !== STANDARD_STREAM;
  const suffix = flags.variants === undefined ? '' : MANIFEST_SUFFIX;
  const ruleTarget = (isFile && product !== 'rule' ? code : ownName) + suffix;
  if (product === 'rule') return { ...input, ruleTarget, outputs: { rule: flags.MF ?? code } };

  const outputs: Job['outputs'] = { code };
  if (suffix) outputs.manifest = code + suffix;
  if (flags.MD) outputs.rule = flags.MF ?? `${ruleTarget}.d`;
  if (flags.sourceMap && isFile) outputs.map = `${code}.map`;
  if (reflect !== undefined) outputs.reflection = reflect || (isFile ? `${code}.json` : code);
  if (outputs.reflection === STANDARD_STREAM && !isFile) delete outputs.code;
  return { ...input, ruleTarget, outputs };
}

/**
 * Plans the jobs for one file. Only WGSL output holds several entry points, so for any other target each entry point of
 * a WGSL file gets its own job, provided that the build names its outputs itself.
 */
function jobsFor(input: Input, name: string, flags: BuildFlags): Job[] {
  const { product, target = 'wgsl', output, outDir, c, S, V } = flags;
  const isWgsl =
    input.path !== STANDARD_STREAM && (flags.language ? flags.language === 'wgsl' : isWgslName(input.path));
  if (!isWgsl || target === 'wgsl' || flags.exports) return [jobFor(input, name, flags)];
  // In `-o water.frag` or `-o water.frag.spv`, the name says which entry point is meant.
  const stage =
    input.stage ??
    (output && !(flags.entryPoint ?? flags.fentryPoint) ? stageNamedBy(output.replace(/\.spv$/i, '')) : undefined);
  const splits = product === 'nothing' || (product === 'code' && !output && (outDir || c || S || V));
  const entryPoints = splits ? entryPointsAt({ path: input.path, stage }, flags) : [];
  if (entryPoints.length <= 1) return [jobFor({ ...input, stage: entryPoints[0]?.stage ?? stage }, name, flags)];
  return entryPoints.map((entry) => jobFor({ ...input, stage: entry.stage, entryPoint: entry.name }, name, flags));
}

function checkFlags(flags: BuildFlags, count: number): void {
  const { product, target, output } = flags;
  const isText = product === 'code' && (target === 'wgsl' || target === 'glsl-es');
  const isBuiltIn = typeof targetFromFlags(flags) !== 'object';
  const errors: [unknown, string][] = [
    [(flags.MF || flags.MT || flags.MP) && !flags.M && !flags.MD, '-MF, -MT and -MP need -MD or -M'],
    [
      ((flags.minify && isBuiltIn) || flags.sourceMap) && !isText,
      '--minify and --source-map are for WGSL and GLSL output',
    ],
    [flags.reflect !== undefined && product !== 'code', '--reflect does not go with -E or -M'],
    [flags.mfmt && (product !== 'code' || target !== 'spirv'), '-mfmt is for SPIR-V output'],
    [flags.S && (flags.mfmt || (product === 'code' && target !== 'spirv')), '-S is for SPIR-V output, without -mfmt'],
    [output === '' || flags.outDir === '', 'the name of the output is empty'],
    [count > 1 && output, '-o names one file: for several shaders pass --out-dir'],
    [
      count > 1 && product === 'code' && !flags.outDir && !flags.c && !flags.S && !flags.V,
      'several shaders need --out-dir',
    ],
  ];
  const error = errors.find(([holds]) => holds);
  if (error) throw new OptionError(error[1]);
}

function checkOutputs(jobs: readonly Job[], flags: BuildFlags): void {
  const inputs = new Map(jobs.map(({ path }) => [identityOf(path), path]));
  const writers = new Map<string, string>();
  for (const { path, outputs } of jobs) {
    const { manifest, code = STANDARD_STREAM, reflection = code } = outputs;
    if (manifest && [code, reflection].some((output) => !isFilePath(output)))
      throw new OptionError('--variants writes several files: pass --out-dir');
    if (outputs.code === STANDARD_STREAM && process.stdout.isTTY && isBinary(flags))
      throw new OptionError('SPIR-V is not text: pass -o, or pipe it');
    for (const output of Object.values(outputs)) {
      if (!isFilePath(output)) continue;
      const identity = identityOf(output);
      const other = writers.get(identity);
      if (inputs.has(identity)) throw new OptionError(`the output of ${path} would overwrite ${inputs.get(identity)}`);
      if (other === path) throw new OptionError(`two outputs of ${path} would both be written to ${output}`);
      if (other) throw new OptionError(`${other} and ${path} would both be written to ${output}`);
      writers.set(identity, path);
    }
  }
}

function isBinary({ product, target, S, mfmt = 'bin' }: BuildFlags): boolean {
  return product === 'code' && target === 'spirv' && mfmt === 'bin' && !S;
}

function isInPlace({ path, outputs: { code } }: Job): boolean {
  return code !== undefined && basename(code) === basename(path) && identityOf(code) === identityOf(path);
}

/** Pairs every shader that is not a vertex shader with one, since its stage is only known once it has been read. */
function pairStages(jobs: readonly Job[]): void {
  const isVertexShader = ({ path, stage }: Job): boolean =>
    path !== STANDARD_STREAM && !isWgslName(path) && (stage ? stage === 'vertex' : isVertexShaderName(path));
  const partnerOf = partnersAmong(jobs.filter(isVertexShader).map(({ path }) => path));
  for (const job of jobs) if (!isVertexShader(job)) job.vertexPath = partnerOf(job.path);
}

/**
 * Plans a job for each shader; one that is named twice is compiled once. Shaders found in a folder keep their relative
 * paths in the output folder.
 */
export function planJobs(inputs: readonly Input[], flags: BuildFlags): Plan {
  const folders: string[] = [];
  const jobs = new Map<string, Job>();
  for (const { path, stage } of inputs) {
    const isFolder = path !== STANDARD_STREAM && statOf(path)?.isDirectory();
    const files = isFolder
      ? sourcesAmong(shadersIn(path, flags.outDir && identityOf(flags.outDir), folders), flags)
      : [path];
    if (files.length === 0 && !flags.watch)
      throw new OptionError(`${path} holds no file with a stage's extension, and no WGSL with an entry point`);
    const hasGlsl = !files.every(isWgslName);
    for (const file of files) {
      const name = isFolder && flags.outDir ? relative(path, file) : basename(file);
      for (const job of jobsFor({ path: file, stage }, name, flags)) {
        // Where a folder is its own output folder, the search also finds what the last build wrote.
        if (isFolder && isInPlace(job) && isOwnText(file)) continue;
        // WGSL that lies beside GLSL there is already what the build is for, and could only overwrite itself.
        if (isFolder && hasGlsl && isWgslName(file) && isInPlace(job)) continue;
        const key = JSON.stringify([resolve(file), job.stage, job.entryPoint, job.outputs]);
        if (!jobs.has(key)) jobs.set(key, job);
      }
    }
  }
  pairStages([...jobs.values()]);
  checkFlags(flags, jobs.size);
  checkOutputs([...jobs.values()], flags);
  const variants = flags.variants === undefined ? undefined : readVariants(flags.variants);
  if (variants) for (const job of jobs.values()) job.variants = variants;
  return { jobs: [...jobs.values()], folders };
}
