/** Handles `#pragma` and `#extension`. */
import { extensionGate, unsupportedFeature } from '../language/extensions.js';
import { Tok } from '../language/words.js';
import type { Preprocessor } from './preprocessor.js';

function isInBraces({ output, braces }: Preprocessor): boolean {
  for (; braces.counted < output.count; braces.counted++) {
    const { kind } = output.words[braces.counted];
    braces.open += Number(kind === Tok.leftBrace) - Number(kind === Tok.rightBrace);
  }
  return braces.open > 0;
}

export function pragma(p: Preprocessor): void {
  const text = p.keep('pragma');
  if (text === 'once') p.includedOnce.add(p.current.file.name);
  else if (text === 'use_vulkan_memory_model') p.language.usesVulkanModel = true;
  else if (/^STDGL\s+invariant\s*\(\s*all\s*\)$/.test(text)) p.invariantAll = p.at;
  else if (/^(debug|optimize)\s*\(\s*(on|off)\s*\)$/.test(text) && p.language.dialect === 'opengl' && isInBraces(p)) {
    p.error('this pragma belongs outside functions');
  }
}

export function extension(p: Preprocessor): void {
  const [, fullName, behavior] =
    /^(\w+)\s*:\s*(require|enable|warn|disable)$/.exec(p.keep('extension')) ??
    p.fatal("expected '#extension name : behavior', with require, enable, warn or disable");
  const { language } = p;
  const name = fullName.replace(/^GL_/, '');
  const on = behavior !== 'disable';
  if (p.output.count > 0 && language.dialect && language.dialect !== 'vulkan' && language.has('es300')) {
    p.error('in GLSL ES, #extension must come before all declarations');
  }
  const isSupported = fullName !== name && language.supports(name);
  const isAdded = language.added?.extension(name) !== undefined;
  const feature = isSupported || isAdded ? undefined : unsupportedFeature(name);
  if (fullName === 'all' && (behavior === 'require' || behavior === 'enable')) {
    p.error(`all extensions can be set to 'warn' or 'disable', but not to '${behavior}'`);
  } else if (fullName === 'all' || isSupported) {
    p.extensionChanges.push({ position: p.output.count, name, on });
    // Define the extension's macro now: that may depend on this file, which can be closed before the macro is used.
    if (isSupported) p.words.named(fullName);
  } else if (feature) {
    if (on) p.unsupported.add(feature);
  } else {
    const message = `the extension ${fullName} is not supported${isAdded || extensionGate(name) ? ` in ${language.name}` : ''}`;
    if (behavior === 'require') p.error(message);
    else if (on) p.diagnostics.warn(p.at, message);
  }
}

/** Reports the first use of a feature whose extension is enabled but not supported. */
export function refuseUnsupported({ unsupported, words, output, diagnostics, language }: Preprocessor): void {
  const { words: tokens, spans } = output;
  const where = language.added ? '' : ' on WebGPU';
  for (const [feature, , spellings] of unsupported) {
    const uses = new Set(words.all.filter((word) => spellings.test(word.text)));
    const index = tokens.findIndex((word) => uses.has(word));
    if (index >= 0)
      diagnostics.fatal(spans[index], `'${tokens[index].text}' needs ${feature}, which tepui does not support${where}`);
  }
}
