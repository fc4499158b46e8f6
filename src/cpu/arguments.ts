/** Run-time checks of the arguments to `tepui/cpu`, for callers in plain JavaScript. */
import { unknownName } from '../driver/option-checks.js';

export function oneOf<T>(name: string, value: T, allowed: readonly unknown[]): T {
  if (allowed.includes(value)) return value;
  throw new RangeError(`${name} must be one of ${allowed.join(', ')}, not ${String(value)}`);
}

export function wholeNumber(name: string, value: number, least: number, most = 2 ** 32 - 1): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${String(value)}`);
}

/** Throws if `value` has a field outside `fields`, since a misspelled field would otherwise be silently ignored. */
export function withFields<T extends object>(name: string, value: T, fields: readonly string[]): T {
  if (typeof value !== 'object' || value === null || 'length' in value)
    throw new TypeError(`${name} must be an object, with fields among ${fields.join(', ')}`);
  const stray = Object.keys(value).find((key) => !fields.includes(key));
  if (stray === undefined) return value;
  throw unknownName(`'${stray}' is unknown in ${name}`, stray, fields);
}

/** Checks a colour, and pads it to four channels with zeros. */
export function rgba(name: string, color: readonly number[]): number[] {
  if (color?.length <= 4 && Array.from(color).every((x) => typeof x === 'number'))
    return [0, 1, 2, 3].map((channel) => color[channel] ?? 0);
  throw new TypeError(`${name} must be a list of up to four numbers`);
}
