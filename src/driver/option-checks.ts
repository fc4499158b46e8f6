/** Checks the names and the types of the options that a caller passes, since not every caller has a type checker. */
import { nearestName } from '../source/nearest-name.js';

/** An invalid option. This is an error in the call, whereas a `CompileError` is an error in the shader. */
export class OptionError extends TypeError {}

interface ValueType {
  /** What the value must be, in the words of the error message. */
  readonly wanted: string;
  readonly accepts: (value: unknown) => boolean;
  /** The option is for tepui's own tools, so no message suggests it. */
  readonly internal?: boolean;
}

/** Every option of `Options`, with the type of its value or the list of the values that it may have. */
export type OptionTable<Options> = { readonly [Name in keyof Options]-?: ValueType | readonly unknown[] };

/** Whether the value is a plain object. An array or a `Map` does not count, because its entries would be ignored. */
function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

export const BOOLEAN: ValueType = { wanted: 'true or false', accepts: (value) => typeof value === 'boolean' };
export const NUMBER: ValueType = { wanted: 'a number', accepts: (value) => typeof value === 'number' };
export const STRING: ValueType = { wanted: 'a string', accepts: (value) => typeof value === 'string' };
export const FUNCTION: ValueType = { wanted: 'a function', accepts: (value) => typeof value === 'function' };
export const RECORD: ValueType = { wanted: 'an object of values by name', accepts: isRecord };

export const COUNT: ValueType = {
  wanted: 'a whole number',
  accepts: (value) => typeof value === 'number' && Number.isInteger(value) && value >= 0,
};

export const STRINGS: ValueType = {
  wanted: 'an array of strings',
  accepts: (value) => Array.isArray(value) && value.every(STRING.accepts),
};

export function allOr(what: string): ValueType {
  return { wanted: `'all' or an array of ${what}`, accepts: (value) => value === 'all' || STRINGS.accepts(value) };
}

export const REGEXP: ValueType = {
  wanted: 'a regular expression',
  accepts: (value) => Object.prototype.toString.call(value) === '[object RegExp]',
};

/** An object whose values have one of `types`, as `typeof` names them. */
export function recordOf(...types: string[]): ValueType {
  return {
    wanted: `an object in which each value is a ${types.join(' or a ')}`,
    accepts: (value) => isRecord(value) && Object.values(value).every((one) => types.includes(typeof one)),
  };
}

/** An array of what a function of `tepui/ir` returns, which has a `descriptor` and the given field. */
export function listMadeBy(maker: string, field: string): ValueType {
  return {
    wanted: `an array of what ${maker} from tepui/ir returns`,
    accepts: (value) => Array.isArray(value) && value.every((one) => isRecord(one) && one.descriptor && one[field]),
  };
}

/** One of `choices`, or what a function of `tepui/ir` returns. `field` is one that only such an object has. */
export function choiceOrMadeBy(option: string, choices: readonly string[], maker: string, field: string): ValueType {
  return {
    wanted: `${choices.join(', ')} or what ${maker} from tepui/ir returns`,
    accepts(value) {
      if (isRecord(value)) return Boolean(value.descriptor && value[field]);
      checkChoice(option, value, choices);
      return true;
    },
  };
}

export function without<Table extends object, Name extends keyof Table>(
  table: Table,
  ...names: Name[]
): Omit<Table, Name> {
  const kept = Object.entries(table).filter(([name]) => names.every((other) => other !== name));
  return Object.fromEntries(kept) as Omit<Table, Name>;
}

/** Builds the error for an unknown `name`: `message`, then the nearest of `names`, or all of them if none is near. */
export function unknownName(message: string, name: string, names: readonly string[]): OptionError {
  const nearest = nearestName(name, names);
  return new OptionError(`${message}: ${nearest ? `did you mean '${nearest}'?` : `use ${names.join(', ')}`}`);
}

/**
 * Checks a list that may also hold other tools' names, as a bundler's query does. An unknown name is an error only if
 * it looks like a misspelling of one in `known`.
 */
export function refuseMisspelled(where: string, names: readonly string[], known: readonly string[]): void {
  const stray = names.find((name) => !known.includes(name) && nearestName(name, known));
  if (stray !== undefined) throw unknownName(`'${stray}' is unknown in ${where}`, stray, known);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `, not the string '${value}'`;
  return Object(value) === value ? '' : `, not ${String(value)}`;
}

export function checkChoice(option: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return;
  const isQuoted = choices.some((choice) => String(choice) === String(value));
  const listed = choices.map((choice) => (isQuoted ? JSON.stringify(choice) : choice)).join(', ');
  throw new OptionError(`unknown ${option} '${String(value)}': use ${listed}`);
}

/**
 * Throws an `OptionError` that names `callee` unless `options` fits `table`. An undefined option counts as left out.
 */
export function checkOptions(callee: string, options: unknown, table: OptionTable<Record<string, unknown>>): void {
  if (!isRecord(options)) throw new OptionError(`the options of ${callee} must be an object${describe(options)}`);
  for (const name in options) {
    const value = options[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(table, name)) {
      const names = Object.keys(table).filter((one) => !('internal' in table[one]));
      throw unknownName(`${callee} has no option '${name}'`, name, names);
    }
    const type = table[name];
    if (!('accepts' in type)) checkChoice(name, value, type);
    else if (!type.accepts(value)) throw new OptionError(`the option ${name} must be ${type.wanted}${describe(value)}`);
  }
}
