/** Checks the `enable`, `requires` and `diagnostic` directives, and diagnostic filters wherever they stand. */
import type { Directive, Name } from '../parse/syntax.js';
import { EXTENSIONS } from '../tree/overload.js';
import type { DiagnosticFilter } from '../tree/statements.js';
import type { Checker } from './checker.js';
import { didYouMean, hintAtChoices } from './hints.js';

/** The language features. A module has them all, whether it requires them or not. */
const LANGUAGE_FEATURES = [
  'buffer_view',
  'fragment_depth',
  'immediate_address_space',
  'linear_indexing',
  'packed_4x8_integer_dot_product',
  'pointer_composite_access',
  'readonly_and_readwrite_storage_textures',
  'subgroup_id',
  'subgroup_uniformity',
  'swizzle_assignment',
  'texture_and_sampler_let',
  'texture_formats_tier1',
  'uniform_buffer_standard_layout',
  'unrestricted_pointer_parameters',
];

const SEVERITIES = ['error', 'warning', 'info', 'off'] as const;
const RULES = ['derivative_uniformity', 'subgroup_uniformity'];

/** Reads a word that must be one of `choices`. */
export function choice<T extends string>(c: Checker, { word, span }: Name, choices: readonly T[], what: string): T {
  const chosen = choices.find((one) => one === word.text);
  if (chosen) return chosen;
  return c.fail(span, `'${word.text}' is not ${what}`, hintAtChoices(word.text, choices));
}

/** A rule of two parts belongs to some other tool, and draws no warning. */
export function diagnosticFilter(c: Checker, [severity, ...parts]: readonly Name[]): DiagnosticFilter {
  const rule = parts.map((part) => part.word.text).join('.');
  if (parts.length === 1 && !RULES.includes(rule))
    c.diagnostics.warn(parts[0].span, `there is no diagnostic rule '${rule}'`, didYouMean(rule, RULES));
  return { rule, severity: choice(c, severity, SEVERITIES, 'a severity') };
}

function enable(c: Checker, name: Name): void {
  const { text } = name.word;
  if (LANGUAGE_FEATURES.includes(text))
    c.fail(name.span, `'${text}' is a language feature`, `write 'requires ${text};'`);
  const extension = choice(c, name, EXTENSIONS, 'an extension that tepui knows');
  c.program.extensions.add(extension);
  if (extension === 'subgroup_size_control') c.program.extensions.add('subgroups');
}

function requireFeature(c: Checker, name: Name): void {
  const { text } = name.word;
  if (EXTENSIONS.some((extension) => extension === text))
    c.fail(name.span, `'${text}' is an extension`, `write 'enable ${text};'`);
  c.program.requires.add(choice(c, name, LANGUAGE_FEATURES, 'a language feature that tepui knows'));
}

export function checkDirectives(c: Checker, directives: readonly Directive[]): void {
  const severities = new Map<string, string>();
  for (const { kind, names } of directives) {
    if (kind !== 'diagnostic') {
      for (const name of names) c.attempt(kind === 'enable' ? enable : requireFeature, name);
      continue;
    }
    const filter = c.attempt(diagnosticFilter, names);
    if (!filter) continue;
    const earlier = severities.get(filter.rule) ?? filter.severity;
    if (earlier !== filter.severity)
      c.error(names[0].span, `an earlier directive sets '${filter.rule}' to '${earlier}'`);
    if (!severities.has(filter.rule)) c.program.filters.push(filter);
    severities.set(filter.rule, earlier);
  }
}
