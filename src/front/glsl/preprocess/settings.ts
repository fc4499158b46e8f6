/** `#version`, `#extension` and `#pragma`: the directives that are meant for the compiler. */
import type { Span } from '../../../source/files.js';
import { extensionGate, unsupportedFeature } from '../language/extensions.js';
import { existsInVulkan, parseVersion, type Version } from '../language/language.js';
import type { Preprocessor } from './preprocessor.js';
import { NEWLINE, Tok } from './words.js';

/** One that preprocessed text has to keep. */
export interface KeptDirective {
  /** The index of the token that follows it. */
  readonly position: number;
  readonly span: Span;
  readonly text: string;
}

export interface ExtensionChange {
  /** The index of the first token that it holds for. */
  readonly position: number;
  /** Without `GL_`, or `all`. */
  readonly name: string;
  readonly on: boolean;
}

/** Reads the rest of the directive. */
function keep(p: Preprocessor, name: string): string {
  const rest = p.lexer.restOfLine();
  p.directives.push({ position: p.count, span: p.at, text: `#${name} ${rest}` });
  return rest;
}

const DEFAULT_VERSIONS = { vulkan: '450', opengl: '110', es: '100' };

export function readVersion(p: Preprocessor): Version {
  const { lexer } = p;
  const { dialect, defaultVersion } = p.options;
  let first = lexer.next();
  while (first === NEWLINE) first = lexer.next();
  p.at = lexer.span;
  const written = first.kind === Tok.hash && lexer.next().text === 'version';
  if (!written) lexer.rewind();
  const version = parseVersion(written ? keep(p, 'version') : (defaultVersion ?? DEFAULT_VERSIONS[dialect ?? 'es']));
  if (typeof version === 'string') p.fatal(version);
  if (dialect === 'es' && !version.es) p.fatal(`version ${version.number} is not GLSL ES`);
  if (dialect === 'vulkan' && !existsInVulkan(version)) {
    p.fatal('Vulkan needs GLSL 1.40 or GLSL ES 3.10 or later, in the core profile');
  }
  return version;
}

function isInBraces({ tokens, count, braces }: Preprocessor): boolean {
  for (; braces.counted < count; braces.counted++) {
    const { kind } = tokens[braces.counted];
    braces.open += Number(kind === Tok.leftBrace) - Number(kind === Tok.rightBrace);
  }
  return braces.open > 0;
}

export function pragma(p: Preprocessor): void {
  const text = keep(p, 'pragma');
  if (text === 'once') p.includedOnce.add(p.current.file.name);
  else if (/^STDGL\s+invariant\s*\(\s*all\s*\)$/.test(text)) p.invariantAll = p.at;
  else if (/^(debug|optimize)\s*\(\s*(on|off)\s*\)$/.test(text) && p.language.dialect === 'opengl' && isInBraces(p)) {
    p.error('this pragma belongs outside functions');
  }
}

export function extension(p: Preprocessor): void {
  const [, fullName, behavior] =
    /^(\w+)\s*:\s*(require|enable|warn|disable)$/.exec(keep(p, 'extension')) ??
    p.fatal("expected '#extension name : behavior', with require, enable, warn or disable");
  const { language } = p;
  const name = fullName.replace(/^GL_/, '');
  const on = behavior !== 'disable';
  if (p.count > 0 && language.dialect && language.has('es300')) {
    p.error('in GLSL ES, #extension must come before all declarations');
  }
  const isSupported = fullName !== name && language.supports(name);
  const feature = isSupported ? undefined : unsupportedFeature(name);
  if (fullName === 'all' && (behavior === 'require' || behavior === 'enable')) {
    p.error(`all extensions can be set to 'warn' or 'disable', but not to '${behavior}'`);
  } else if (fullName === 'all' || isSupported) {
    p.extensionChanges.push({ position: p.count, name, on });
    // The macro may depend on this directive, whose file may be closed before anything names the macro.
    if (isSupported) p.words.named(fullName);
  } else if (feature) {
    if (on) p.unsupported.add(feature);
  } else {
    const message = `the extension ${fullName} is not supported${extensionGate(name) ? ` in ${language.name}` : ''}`;
    if (behavior === 'require') p.error(message);
    else if (on) p.diagnostics.warn(p.at, message);
  }
}

/** Reports the first use of a feature that was enabled in vain. */
export function refuseUnsupported({ unsupported, words, tokens, spans, diagnostics }: Preprocessor): void {
  for (const [feature, , spellings] of unsupported) {
    const uses = new Set(words.all.filter((word) => spellings.test(word.text)));
    const index = tokens.findIndex((word) => uses.has(word));
    if (index >= 0)
      diagnostics.fatal(spans[index], `'${tokens[index].text}' needs ${feature}, which tepui does not support`);
  }
}
