/**
 * Hashes all that a variant's macros and constants can change of what the compiler sees. Two variants of a shader with
 * equal fingerprints compile to the same code, debug information and diagnostics, provided that a name
 * stands for the same file in both.
 */
import { languageOf } from '../../driver/language.js';
import type { CompileOptions } from '../../driver/options.js';
import { glslStage, isText, type NamedSource, type TextSource } from '../../driver/sources.js';
import { glslOptionsForTarget } from '../../driver/targets.js';
import { isPunctuation, type Word } from '../../front/glsl/language/words.js';
import { DEFINES_FILE } from '../../front/glsl/preprocess/definitions.js';
import { preprocess } from '../../front/glsl/preprocess/preprocess.js';
import type { Preprocessed } from '../../front/glsl/preprocess/preprocessor.js';
import { hasVersion, preprocessFragment } from '../../front/glsl/shadertoy.js';
import { type Api, choiceOfDialect } from '../../ir/conventions.js';
import { Diagnostics } from '../../source/diagnostics.js';
import { SourceFile, type Span } from '../../source/files.js';

/** Returns a SHA-256 hash in hexadecimal. Node's module for it is slow to load, and most builds do without. */
export function hashOf(parts: readonly (string | Uint8Array | Int32Array)[]): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}

/** What a front end reads: the words of the code, and everything else that can reach the output, such as where the code stands. */
interface Reading {
  readonly code: string;
  readonly rest: (string | Int32Array)[];
}

/**
 * Gives a number for each token's word and one for its place, since the tokens' whole text is slow to build and to hash.
 * `listed` collects the words that the numbers stand for. Ids would not do: they count the names of unused macros too.
 */
function numberTokens(
  { tokens, spans, words }: Preprocessed,
  placeOf: (span: Span) => number,
  listed: Word[],
): Int32Array {
  const numbers = new Int32Array(2 * tokens.length);
  const byId = new Int32Array(words.all.length);
  for (let i = 0; i < tokens.length; i++) {
    const word = tokens[i];
    // Punctuation is so short that its hash is exact.
    if (isPunctuation(word) && !word.starts) numbers[2 * i] = -word.hash;
    else if (word.id < 0 || word.starts) numbers[2 * i] = listed.push(word);
    else numbers[2 * i] = byId[word.id] ||= listed.push(word);
    numbers[2 * i + 1] = placeOf(spans[i]);
  }
  return numbers;
}

function readGlsl(source: TextSource, options: CompileOptions, api: Api): Reading {
  const diagnostics = new Diagnostics();
  const stage = glslStage(options);
  const settings = { ...glslOptionsForTarget(options), stage, apiChoice: choiceOfDialect(api) };
  const read = stage === 'fragment' ? preprocessFragment : preprocess;
  const preprocessed = read(source, settings, diagnostics);
  const { language, directives } = preprocessed;

  // Each macro of the options is a file of its own, and moves the spans of the included files by its length.
  const files = diagnostics.sources.files.filter((file) => file instanceof SourceFile);
  const macros = files.filter(({ name }) => name === DEFINES_FILE);
  const start = macros[0]?.base ?? Infinity;
  const length = macros.reduce((sum, { text }) => sum + text.length + 1, 0);
  const placeOf = (span: Span): number => (span < start ? span : span - length);

  const spell = ({ text, starts }: Word): string => {
    if (!starts) return text;
    // The output may declare a macro as a named constant, and a source map then points at its definition.
    const isOption = starts.span >= start && starts.span < start + length;
    return `${text} ${starts.name} ${isOption ? diagnostics.sources.locate(starts.span).lineText : placeOf(starts.span)}`;
  };
  const listed: Word[] = [];
  const numbers = numberTokens(preprocessed, placeOf, listed);
  const code = listed.map(spell).join('\n');

  // The output may keep the comments of any file, even of one that adds no token.
  const texts = files.flatMap(({ name, text, renumberings }): unknown =>
    name !== DEFINES_FILE ? { name, renumberings } : /\/[/*]/.test(text) ? text : [],
  );
  const facts = [
    language.name,
    directives.map(({ position, span, text }) => [position, placeOf(span), text]),
    texts,
    diagnostics.list,
  ];
  return { code, rest: [numbers, JSON.stringify(facts)] };
}

/** WESL has been linked, so its conditions are already applied. */
function readLinked({ text }: TextSource, { origins }: CompileOptions): Reading {
  if (!origins) return { code: text, rest: [] };
  const places = Int32Array.from([...text.matchAll(/\w+|\S/g)].flatMap(({ index }) => origins.at(index)));
  return { code: text, rest: [places, origins.files.map(({ name }) => name).join('\0')] };
}

function hashShader(source: NamedSource, options: CompileOptions, api: Api): string {
  const constants = Object.entries(options.specialization ?? {});
  if (!isText(source)) return constants.join();
  // A dialect fixes the API, so the fingerprint for Vulkan has already said all.
  if (api === 'opengl' && options.dialect && hasVersion(source)) return '';
  const { code, rest } =
    languageOf(source, options.language) === 'glsl' ? readGlsl(source, options, api) : readLinked(source, options);
  // A constant cannot matter if the code does not name it. An id or a workgroup size needs no name.
  const mayMatter = ([key]: [string, unknown]): boolean => /^(\d|local_size_)/.test(key) || code.includes(key);
  return hashOf([code, constants.filter(mayMatter).join(), ...rest]);
}

/**
 * Which fingerprint is wanted: that of the shader or of its vertex shader, and for which API. GLSL has one for each
 * API, since only parsing it tells which it is for.
 */
export interface Aspect {
  readonly isOfPartner: boolean;
  readonly api: Api;
}

/** Returns a fingerprint of a shader, or of the one that `options.vertexShader` gives. Throws `CompileError`. */
export function fingerprintOf(source: NamedSource, options: CompileOptions, { isOfPartner, api }: Aspect): string {
  if (!isOfPartner) return hashShader(source, options, api);
  const partner = options.vertexShader?.();
  return partner ? hashShader(partner.source, { ...options, stage: 'vertex', include: partner.include }, api) : '';
}
