/** Parsers for command-line flags and their values. */
import { InvalidArgumentError, Option } from 'commander';
import type { Scalar } from '../ir/values.js';
import { describeNonNumber, itemsIn } from './table.js';

export type Pair<Value> = [name: string, value: Value];

/** Declares a long flag with one dash, such as `-MD`. Commander can match such flags, but refuses to declare them. */
export function oneDashOption(flags: string, description?: string): Option {
  const option = new Option(`-${flags.replace('=', ' ')}`, description);
  return Object.assign(option, { flags, short: option.long?.slice(1), long: undefined });
}

/** Makes a flag store its value under the name of another flag's. */
export function storedAs(name: string, option: Option): Option {
  return Object.assign(option, { attributeName: () => name });
}

/**
 * Splits flags such as `-mfmt=c` and `-MFa.d` from their values, which Commander does only for its own kinds of flags.
 * A bare `-O` gets a value, and so does `--reflect` unless a `.json` file follows, so that neither consumes the shader
 * after it. A binding base may have a stage before its number, and the two are joined.
 */
export function separateValues(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.flatMap((arg, i) => {
    if (i >= end) return arg;
    if (takesStage(args, i - 2)) return [];
    if (takesStage(args, i - 1)) return args.slice(i, i + 2).join(' ');
    if (arg === '-O') return '-O1';
    if (arg === '--reflect' && !/\.json$/i.test(args[i + 1] ?? '')) return '--reflect=';
    return (/^(-(?:f[a-z-]+|mfmt|std))=(.*)$/s.exec(arg) ?? /^(-M[FT])(.+)$/s.exec(arg))?.slice(1) ?? arg;
  });
}

function takesStage(args: readonly string[], i: number): boolean {
  return /^-f\w+-binding-base$/.test(args[i] ?? '') && /^[a-z]+$/.test(args[i + 1] ?? '');
}

/** Lets a flag be given many times. */
export function each<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function pair<Value>(parse: (value: string | undefined) => Value): (text: string) => Pair<Value> {
  return (text) => {
    const [name, value] = text.split(/=(.*)/s);
    return [name, parse(value)];
  };
}

export function refuse(reason: string): never {
  throw new InvalidArgumentError(reason);
}

export function required(text?: string): string {
  return text || refuse('Write NAME=VALUE.');
}

export function truth(text = 'true'): boolean {
  return text === 'true' || (text !== 'false' && refuse('The value must be true or false.'));
}

const INTEGER = /^([-+]?)(\d+|0x[\da-f]+)u?$/i;
const FLOAT = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)f?$/i;
const WORDS = new Map<string, Scalar>([
  ['true', true],
  ['false', false],
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

/** Parses a GLSL or JSON number, `true` or `false`. An integer that a double cannot hold becomes a `bigint`. */
export function scalarFrom(text: string): Scalar | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits) {
    const size = Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
    return sign === '-' ? -size : size;
  }
  const float = FLOAT.exec(text);
  return float ? Number(float[1]) : WORDS.get(text.toLowerCase().replace('infinity', 'inf'));
}

export function scalars(text?: string): Scalar[] {
  const items = itemsIn(required(text));
  if (items.length === 0) refuse('The list is empty.');
  return items.map((item) => scalarFrom(item) ?? refuse(`${describeNonNumber(item)}.`));
}

export function finiteNumber(text: string): number {
  const value = scalarFrom(text);
  return typeof value === 'number' && Number.isFinite(value) ? value : refuse('It must be a number.');
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most
      ? Number(text)
      : refuse(`'${text}' is not a whole number from ${least} to ${most}.`);
}
