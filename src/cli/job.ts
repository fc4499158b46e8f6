/** Compiles one shader of a build. It may run on any thread, so it takes and gives plain data, and writes nothing. */
import { basename, dirname, relative, sep } from 'node:path';
import { type CompileOptions, OptionError, type VertexShader } from '../driver/options.js';
import { named } from '../driver/sources.js';
import { glslOptionsForTarget } from '../driver/targets.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import { preprocess } from '../front/glsl/preprocess/preprocess.js';
import { findApi } from '../front/glsl/read-units.js';
import { preprocessFragment } from '../front/glsl/shadertoy.js';
import { type CompileResult, check, compile } from '../index.js';
import { FileError, stampOf } from '../node/files.js';
import { FileCache, includeFrom } from '../node/includes.js';
import { prepareSource } from '../node/sources.js';
import { type Aspect, fingerprintOf } from '../node/variants/fingerprint.js';
import { optionsOfVariant, type Variant } from '../node/variants/matrix.js';
import type { VariantResult } from '../node/variants/sharing.js';
import { CompileError, Diagnostics } from '../source/diagnostics.js';
import type { Location } from '../source/files.js';
import { disassemble } from '../spirv/assembly/disassemble.js';
import { type CompileFlags, optionsFromFlags, targetFromFlags } from './compile-flags.js';
import { makeRule } from './depfile.js';
import { applyShaderFlags, formatWords, type GlslcFlags, type Input } from './glslc.js';
import { preprocessedText } from './preprocessed-text.js';
import { describeError, ExitCode, type Verdict } from './report.js';
import { glslStageOf, PortableNames } from './shader-file.js';
import { inputName } from './streams.js';
import { Trace, type TraceFlags } from './trace.js';

export interface BuildFlags extends CompileFlags, GlslcFlags, TraceFlags {
  /** What the build produces: code, the preprocessed text of `-E`, the Make rule of `-M`, or nothing for `check`. */
  product: 'code' | 'text' | 'rule' | 'nothing';
  /** The name of a built-in target, or of one in the config. */
  target?: string;
  output?: string;
  outDir?: string;
  minify?: boolean;
  comments?: CompileOptions['comments'];
  sourceMap?: boolean;
  /** The file for `--reflect`. It is empty if the flag is given without a file. */
  reflect?: string;
  /** The file with the matrix of variants. */
  variants?: string;
  jobs?: number;
  watch?: boolean;
  diagnostics?: 'text' | 'json';
  E?: boolean;
  M?: boolean;
  MD?: boolean;
  MF?: string;
  MT?: string;
  MP?: boolean;
}

/** The kinds of output, in the order they are written. Build tools check the timestamp of the last. */
export const OUTPUT_KINDS = ['rule', 'reflection', 'map', 'code', 'manifest'] as const;

type Outputs<T> = { [Kind in (typeof OUTPUT_KINDS)[number]]?: T };

export interface Job extends Input {
  /** The source, if it was read from standard input. */
  bytes?: Uint8Array;
  outputs: Outputs<string>;
  ruleTarget?: string;
  /** The entry point, if the build makes an output for each one in a WGSL file. */
  entryPoint?: string;
  /** The vertex shader in the same build that is paired with this shader, if this is a fragment shader. */
  vertexPath?: string;
  /** With `--variants`, all of them. The outputs of each are named after `outputs`. */
  variants?: readonly Variant[];
}

export interface Outcome extends Verdict, Omit<VariantResult, 'diagnostics'> {
  contents: Outputs<string | Uint8Array>;
  /** Whether the shader is text, and not SPIR-V. */
  isText?: boolean;
  /** The files that were read. */
  read: string[];
  /** With `--watch`, the stamp of each file that was read or searched for, taken just before the access. */
  stamps: Map<string, string>;
  /** The output of `--print-after` and `--stats`. */
  trace: string;
  fingerprint?: string;
}

export function shaderName({ path }: Input): string {
  return inputName(path);
}

export interface Task {
  job: Job;
  flags: BuildFlags;
  variant?: Variant;
  /** Asks for the variant's fingerprint in place of its outputs. */
  aspect?: Aspect;
}

/** The files that every shader of a build depends on. */
function settingsFiles({ config, variants }: BuildFlags): string[] {
  return [config ?? [], variants ?? []].flat();
}

/** The means by which a task reads files, and what it learns on the way. */
interface Reader {
  readonly names: PortableNames;
  readonly cache: FileCache;
  /** Is called for each file that is read or searched for. */
  readonly observe: (path: string) => unknown;
  readonly lacking: Set<string>;
  readPartner: boolean;
}

export function runJob(task: Task, cache = new FileCache()): Outcome {
  const { job, flags } = task;
  const stamps = new Map<string, string>();
  const observe = (path: string): unknown => flags.watch && !stamps.has(path) && stamps.set(path, stampOf(path));
  const names = new PortableNames(shaderName(job), flags.I ?? [], observe, cache);
  const reader: Reader = { names, cache, observe, lacking: new Set(), readPartner: false };
  const trace = new Trace(shaderName(job), flags);
  const read = (): string[] => [...names.paths.values()].slice(job.bytes ? 1 : 0).concat(settingsFiles(flags));
  let contents: Outcome['contents'] = {};
  let verdict: Verdict & Pick<Outcome, 'fingerprint'>;
  let isText = false;
  try {
    observe(job.path);
    const source = cache.readSource(shaderName(job), job.bytes);
    isText = typeof source === 'string';
    const { diagnostics, fingerprint, ...made } = produce(source, task, reader, trace);
    verdict = { diagnostics, exitCode: ExitCode.success, fingerprint };
    contents = made;
    if (job.outputs.rule && !task.variant) contents.rule = makeRule(job.ruleTarget as string, read(), flags);
  } catch (error) {
    verdict = describeError(error, shaderName(job));
  }

  let { diagnostics, exitCode } = verdict;
  const withPath = <Remark extends Location>(remark: Remark): Remark => ({
    ...remark,
    file: names.pathOf(remark.file),
  });
  diagnostics = diagnostics.map((one) => withPath(one.notes ? { ...one, notes: one.notes.map(withPath) } : one));
  if (flags.w || flags.product === 'rule') diagnostics = diagnostics.filter(({ severity }) => severity === 'error');
  if (flags.Werror && diagnostics.some(({ severity }) => severity === 'warning')) {
    diagnostics = diagnostics.map((one) => (one.severity === 'warning' ? { ...one, severity: 'error' } : one));
    exitCode ||= ExitCode.invalidInput;
  }
  const { lacking, readPartner } = reader;
  const learnt = { isText, read: read(), stamps, lacking, readPartner };
  return { ...verdict, diagnostics, exitCode, contents, trace: trace.text, ...learnt };
}

type Product = Outcome['contents'] & Pick<Outcome, 'diagnostics' | 'fingerprint'>;

/** Replaces the source's `#version` with the one that `-std` gives. */
function withVersion(source: string | Uint8Array, { std }: BuildFlags): string | Uint8Array {
  return std && typeof source === 'string' ? source.replace(/^([ \t]*#[ \t]*version)[ \t\w]*/m, `$1 ${std} `) : source;
}

/** Reads the paired vertex shader. Returns undefined if it cannot be read, which that shader's own job reports. */
function readVertexShader(path: string, flags: BuildFlags, reader: Reader): VertexShader | undefined {
  const { observe, cache } = reader;
  reader.readPartner = true;
  observe(path);
  try {
    const source = named(withVersion(cache.readSource(path), flags), path);
    return { source, include: includeFrom(flags.I ?? [], observe, undefined, cache) };
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

function produce(given: string | Uint8Array, task: Task, reader: Reader, trace: Trace): Product {
  const { job, flags, variant, aspect } = task;
  const { names, observe } = reader;
  const { product, minify, comments, sourceMap, std } = flags;
  const target = targetFromFlags(flags);
  const path = shaderName(job);
  const name = names.root;
  const onlyPreprocesses = product === 'text' || product === 'rule';
  const common = optionsFromFlags(flags);
  const options: CompileOptions = {
    ...(variant
      ? { ...optionsOfVariant(common, variant, reader.lacking), lexedTexts: reader.cache.lexedTexts }
      : common),
    ...{ target, minify, comments, sourceMap },
    ...{ stage: job.stage, fileName: name, include: names.include, defaultVersion: std },
  };
  const access = { observe, nameOf: (file: string) => names.imported(file) };
  const { source, ...reading } = prepareSource(path, withVersion(given, flags), options, access);
  Object.assign(options, reading, { entryPoint: job.entryPoint ?? options.entryPoint });
  const glsl = reading.language === 'glsl' && typeof source === 'string' ? { name, text: source } : undefined;
  // A shader can be preprocessed without a stage.
  if (glsl) options.stage = glslStageOf(path, glsl, options, onlyPreprocesses ? 'fragment' : undefined);
  applyShaderFlags(options, flags, glsl !== undefined);

  // WGSL states all its locations and bindings, so it needs no partner to agree with.
  const vertexPath = reading.language === 'wgsl' ? undefined : job.vertexPath;
  const vertexShader = vertexPath === undefined ? undefined : () => readVertexShader(vertexPath, flags, reader);
  // Preprocessing is all the work of `-E` and `-M`, so their variants have nothing to share.
  if (aspect && onlyPreprocesses) return { diagnostics: [] };
  if (aspect) {
    const fingerprint = fingerprintOf(named(source, name), { ...options, vertexShader }, aspect);
    return { fingerprint: [fingerprint, ...names.paths.values()].join('\0'), diagnostics: [] };
  }

  if (glsl && onlyPreprocesses) return preprocessGlsl(glsl, options, product === 'text');
  if (onlyPreprocesses && typeof source === 'string') return { code: source.replace(/\n?$/, '\n'), diagnostics: [] };
  if (product === 'text') throw new OptionError('SPIR-V cannot be preprocessed');
  if (onlyPreprocesses || !target) {
    const diagnostics = check(source, options);
    if (diagnostics.some(({ severity }) => severity === 'error')) throw new CompileError(diagnostics);
    return { diagnostics };
  }
  const compiled = trace.follow((hooks) => compile(source, { ...options, ...hooks, vertexShader }));
  return { ...print(compiled, job, flags, names), diagnostics: compiled.diagnostics };
}

/** Preprocesses a shader for its text, or only to find out what it includes. */
function preprocessGlsl(shader: GlslSource, options: CompileOptions, wantsText: boolean): Product {
  const diagnostics = new Diagnostics();
  const settings = { ...glslOptionsForTarget(options), stage: options.stage ?? 'fragment' };
  const read = settings.stage === 'fragment' ? preprocessFragment : preprocess;
  // Only the declarations tell whether `VULKAN` is defined.
  settings.apiChoice = findApi([shader], settings, read) ?? settings.apiChoice;
  const tokens = (wantsText ? preprocess : read)(shader, settings, diagnostics);
  const code = wantsText ? preprocessedText(tokens, diagnostics.sources) : undefined;
  diagnostics.throwIfFailed();
  return { code, diagnostics: diagnostics.list };
}

function print(
  compiled: CompileResult<string | Uint32Array>,
  { outputs }: Job,
  flags: BuildFlags,
  names: PortableNames,
): Outcome['contents'] {
  const { code, map } = compiled;
  const reflection = outputs.reflection && `${JSON.stringify(compiled.reflection, null, 2)}\n`;
  if (typeof code !== 'string')
    return { reflection, code: outputs.code && (flags.S ? disassemble(code) : formatWords(code, flags.mfmt)) };
  if (!map) return { reflection, code };

  // A source map's paths are relative to the map's file. A map without a file is inlined in the code.
  const mapPath = outputs.map;
  const sourceOf = (name: string): string =>
    mapPath && names.paths.has(name) ? relative(dirname(mapPath), names.pathOf(name)).replaceAll(sep, '/') : name;
  const json = JSON.stringify({ ...map, sources: map.sources.map(sourceOf) });
  const url = mapPath ? urlOfMap(mapPath) : `data:application/json;base64,${Buffer.from(json).toString('base64')}`;
  return { reflection, map: json, code: `${code.replace(/\n?$/, '\n')}//# sourceMappingURL=${url}\n` };
}

/** How code refers to the source map beside it. */
export function urlOfMap(path: string): string {
  return encodeURIComponent(basename(path));
}
