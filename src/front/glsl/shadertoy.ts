/**
 * Shadertoy's convention: a fragment shader that has `mainImage` and no `main` gets the site's uniforms and a `main`.
 *
 *   void mainImage(out vec4 c, vec2 p) { ... }   =>   uniform vec3 iResolution; ...
 *                                                     void mainImage(out vec4 c, vec2 p) { ... }
 *                                                     void main() { ... mainImage(color, gl_FragCoord.xy); ... }
 *
 * What is added is tokens, not text, and each has the span of the author's `mainImage`. So errors, debug lines and
 * source maps name the author's files alone, and a `main` in a comment or behind `#ifdef` does not count.
 */

import { CompileError, Diagnostics } from '../../source/diagnostics.js';
import { NO_SPAN } from '../../source/files.js';
import type { GlslOptions, GlslSource } from './language/options.js';
import { END, Tok, type Word } from './language/words.js';
import { Expander } from './preprocess/expander.js';
import { lexFragment } from './preprocess/lexer.js';
import { preprocess } from './preprocess/preprocess.js';
import type { Preprocessed } from './preprocess/preprocessor.js';

export const UNIFORMS = {
  iResolution: 'vec3',
  iTime: 'float',
  iTimeDelta: 'float',
  iFrameRate: 'float',
  iFrame: 'int',
  iSampleRate: 'float',
  iMouse: 'vec4',
  iDate: 'vec4',
  iChannelTime: 'float[4]',
  iChannelResolution: 'vec3[4]',
  iChannel0: 'sampler2D',
  iChannel1: 'sampler2D',
  iChannel2: 'sampler2D',
  iChannel3: 'sampler2D',
};

/** A source with no `#version` may be read in the site's dialect, whatever the options say. */
export function hasVersion({ text }: GlslSource): boolean {
  return /^[^\S\r\n]*#\s*version/m.test(text);
}

/** Preprocesses a fragment shader, and completes it if it follows the convention. */
export const preprocessFragment: typeof preprocess = (source, options, diagnostics) => {
  const input = preprocess(source, hasVersion(source) ? options : optionsFor(source, options), diagnostics);
  const entry = entryOf(input);
  return entry ? complete(input, entry, diagnostics) : input;
};

/** Chooses the options for a source with no `#version`, by preprocessing it once as Shadertoy would. */
function optionsFor(source: GlslSource, options: GlslOptions): GlslOptions {
  const [saysImage, saysMain] = [source.text.includes('mainImage'), /\bvoid\s+main\b/.test(source.text)];
  if (saysMain && !saysImage) return options;
  const defines = { HW_PERFORMANCE: 1, ...options.defines };
  const asOnTheSite = { ...options, dialect: undefined, defaultVersion: options.defaultVersion ?? '300 es', defines };
  try {
    return entryOf(preprocess(source, asOnTheSite, new Diagnostics())) ? asOnTheSite : options;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return saysImage && !saysMain ? asOnTheSite : options;
  }
}

/** Finds `mainImage` in a shader that has no `main`. Code-golfed shaders define it as a macro. */
function entryOf({ words, tokens }: Preprocessed): Word | undefined {
  const entry = words.all.find(({ text }) => text === 'mainImage');
  if (!entry || tokens.some(({ text }, i) => text === 'main' && tokens[i + 1].kind === Tok.leftParen)) return undefined;
  return entry.macro || tokens.includes(entry) ? entry : undefined;
}

/** The words of the author's own uniform declarations, such as `uniform samplerCube iChannel0`. */
function declaredUniforms(tokens: readonly Word[]): Set<string> {
  const names = new Set<string>();
  let isUniform = false;
  let depth = 0;
  for (const { text, kind } of tokens) {
    depth += Number(kind === Tok.leftBrace) - Number(kind === Tok.rightBrace);
    isUniform = text === 'uniform' || (isUniform && (depth > 0 || kind !== Tok.semicolon));
    if (isUniform) names.add(text);
  }
  return names;
}

function complete(input: Preprocessed, entry: Word, diagnostics: Diagnostics): Preprocessed {
  const { language, words, tokens, spans } = input;
  const span = spans[tokens.indexOf(entry)] ?? NO_SPAN;
  const lex = (text: string): Word[] => lexFragment(text, span, words, diagnostics);
  const unused = (name: string): string => (words.all.some(({ text }) => text === name) ? unused(`${name}1`) : name);

  const declared = declaredUniforms(tokens);
  const precise = language.es ? ['float', 'int', 'sampler2D', 'samplerCube'] : [];
  if (language.has('es300')) precise.push('sampler3D');
  const head = lex(
    [
      ...precise.map((type) => `precision highp ${type};`),
      ...Object.entries(UNIFORMS)
        .filter(([name]) => !declared.has(name))
        .map(([name, type]) => `uniform ${type.replace(/^\w+/, `$& ${name}`)};`),
    ].join(''),
  );

  // The site's canvas is opaque, so shaders leave anything in alpha.
  const hasOutputs = language.has('130 es300');
  const [output, color] = [hasOutputs ? unused('outColor') : 'gl_FragColor', unused('pixel')];
  const call = lex(`mainImage(${color}, gl_FragCoord.xy)`);
  const tail = [
    ...lex(`${hasOutputs ? `out highp vec4 ${output};` : ''} void main() { vec4 ${color} = vec4(0.0);`),
    ...new Expander({ nextWord: () => END, span }, words, diagnostics).expandLine(call, span, false),
    ...lex(`; ${output} = vec4(${color}.rgb, 1.0); }`),
    END,
  ];

  const all = head.concat(tokens, tail);
  const isAdded = (i: number): boolean => i < head.length || i >= all.length - tail.length;
  return {
    ...input,
    tokens: all,
    spans: Int32Array.from(all, (_, i) => (isAdded(i) ? span : spans[i - head.length])),
    extensionChanges: input.extensionChanges.map((change) => ({ ...change, position: change.position + head.length })),
  };
}
