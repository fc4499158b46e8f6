/** Checks where attributes stand and how many arguments they have, and reads those that take one number. */
import { NONE } from '../../../ir/nodes.js';
import type { Attribute } from '../parse/syntax.js';
import type { DiagnosticFilter } from '../tree/statements.js';
import type { Checker } from './checker.js';
import { constantInteger, requireAtLeast } from './conversions.js';
import { diagnosticFilter } from './directives.js';
import { didYouMean } from './hints.js';

/** The places where attributes can stand, in the words of the error messages. */
export type Place =
  | 'a statement'
  | 'a function'
  | 'a member'
  | "an entry point's parameter or result"
  | 'the parameter or result of a function that is no entry point'
  | 'a variable'
  | 'an override';

const INTERFACE: readonly Place[] = ['a member', "an entry point's parameter or result"];

/** For each attribute: the fewest and the most arguments, and the places where it can stand. */
const RULES = {
  align: [1, 1, ['a member']],
  size: [1, 1, ['a member']],
  group: [1, 1, ['a variable']],
  binding: [1, 1, ['a variable']],
  id: [1, 1, ['an override']],
  builtin: [1, 2, INTERFACE],
  location: [1, 1, INTERFACE],
  interpolate: [1, 2, INTERFACE],
  invariant: [0, 0, INTERFACE],
  blend_src: [1, 1, ['a member']],
  vertex: [0, 0, ['a function']],
  fragment: [0, 0, ['a function']],
  compute: [0, 0, ['a function']],
  workgroup_size: [1, 3, ['a function']],
  subgroup_size: [1, 1, ['a function']],
  must_use: [0, 0, ['a function']],
  diagnostic: [2, 3, ['a function', 'a statement']],
} satisfies Record<string, readonly [number, number, readonly Place[]]>;

type AttributeName = keyof typeof RULES;

/** The attributes of one declaration, by name. Diagnostic filters, which may repeat, are read by `filtersOf`. */
export type Attributes = ReadonlyMap<AttributeName, Attribute>;

const NO_ATTRIBUTES: Attributes = new Map();

function checkAttribute(c: Checker, { word: { text }, span, args, names }: Attribute, place: Place): AttributeName {
  if (!Object.hasOwn(RULES, text)) {
    const hint = text === 'stage' ? "write '@vertex', '@fragment' or '@compute'" : didYouMean(text, Object.keys(RULES));
    c.fail(
      span,
      text === 'const' ? "'@const' is only for built-in functions" : `there is no attribute '@${text}'`,
      hint,
    );
  }
  const [least, most, places]: readonly [number, number, readonly Place[]] = RULES[text as AttributeName];
  if (!places.includes(place))
    c.fail(span, `'@${text}' cannot be on ${place}`, `it belongs on ${places.join(', or on ')}`);
  const count = args.length + names.length;
  if (count < least || count > most) {
    const wanted = least === most ? least || 'no' : `${least} to ${most}`;
    c.fail(span, `'@${text}' takes ${wanted} argument${most === 1 ? '' : 's'}`);
  }
  return text as AttributeName;
}

export function readAttributes(c: Checker, list: readonly Attribute[], place: Place): Attributes {
  if (list.length === 0) return NO_ATTRIBUTES;
  const attributes = new Map<AttributeName, Attribute>();
  for (const attribute of list) {
    const name = checkAttribute(c, attribute, place);
    if (attributes.has(name) && name !== 'diagnostic') c.error(attribute.span, `'@${name}' is given twice`);
    attributes.set(name, attribute);
  }
  return attributes;
}

/** The diagnostic filters among attributes that `readAttributes` has accepted. */
export function filtersOf(c: Checker, list: readonly Attribute[]): readonly DiagnosticFilter[] {
  const filters = new Map<string, DiagnosticFilter>();
  for (const { word, names, span } of list) {
    if (word.text !== 'diagnostic') continue;
    const filter = diagnosticFilter(c, names);
    if (filters.has(filter.rule)) c.error(span, `another attribute here already sets '${filter.rule}'`);
    filters.set(filter.rule, filter);
  }
  return [...filters.values()];
}

export function statementFilters(c: Checker, list: readonly Attribute[]): readonly DiagnosticFilter[] {
  if (list.length === 0) return NONE;
  readAttributes(c, list, 'a statement');
  return filtersOf(c, list);
}

/** The argument of an attribute that takes a constant integer of at least `lowest`, if the attribute is there. */
export function numberOf(c: Checker, attribute: Attribute | undefined, lowest = 0): number | undefined {
  if (!attribute) return undefined;
  const what = `the argument of '@${attribute.word.text}'`;
  const number = constantInteger(c, attribute.args[0], what);
  requireAtLeast(c, number, lowest, attribute.args[0].span, what);
  return number;
}
