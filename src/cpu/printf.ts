/** The formats of `debugPrintfEXT`: those of C, and `%v3f` and the like for vectors. */
import type { ScalarType } from '../ir/types.js';
import { componentsOf, type Scalar, type Value } from '../ir/values.js';

const SPECIFIER = /%(?:%|([-+ #0]*)(\d{0,3})(?:\.(\d{0,2}))?(?:v[234])?l?(ul|[diuoxXaAeEfFgG]))/g;

export interface PrintedValue {
  value: Value;
  scalar: ScalarType;
}

function exponential(x: number, precision: number): string {
  return x.toExponential(precision).replace(/e([+-])(\d)$/, 'e$10$2');
}

function general(x: number, precision: number): string {
  const digits = Math.max(precision, 1);
  const exponent = Number(x.toExponential(digits - 1).split('e')[1]);
  const fixed = exponent >= -4 && exponent < digits;
  const text = fixed ? x.toFixed(Math.min(digits - 1 - exponent, 100)) : exponential(x, digits - 1);
  return text.includes('.') ? text.replace(/\.?0*(e|$)/, '$1') : text;
}

function hexadecimal(x: number): string {
  const exponent = x === 0 ? 0 : Math.floor(Math.log2(x));
  return `0x${(x / 2 ** exponent).toString(16)}p${exponent < 0 ? '' : '+'}${exponent}`;
}

function fixed(x: number, precision: number): string {
  return x < 1e21 ? x.toFixed(precision) : `${BigInt(x)}${(0).toFixed(precision).slice(1)}`;
}

const FLOAT_FORMATS: Record<string, (size: number, precision: number) => string> = {
  f: fixed,
  e: exponential,
  g: general,
  a: hexadecimal,
};

const RADIXES: Record<string, number> = { o: 8, x: 16, ul: 16 };

function digitsOf(x: Scalar, { bits }: ScalarType, conversion: string, precision: number | undefined): string {
  const float = FLOAT_FORMATS[conversion];
  const n = Number(x);
  if (Number.isNaN(n)) return 'nan';
  const sign = n < 0 || Object.is(n, -0) ? '-' : '';
  if (!Number.isFinite(n)) return `${sign}inf`;
  if (float) return sign + float(Math.abs(n), precision ?? 6);
  const whole = typeof x === 'bigint' ? x : BigInt(Math.trunc(n));
  const wrapped = 'di'.includes(conversion) ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole);
  return wrapped.toString(RADIXES[conversion] ?? 10).replace(/[^-]+/, (digits) => digits.padStart(precision ?? 0, '0'));
}

function padded(digits: string, flags: string, width: number): string {
  const text = digits.startsWith('-') ? digits : (flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '') + digits;
  if (flags.includes('-')) return text.padEnd(width);
  if (!flags.includes('0')) return text.padStart(width);
  return text.replace(/^[-+ ]?/, (sign) => sign + '0'.repeat(Math.max(0, width - text.length)));
}

/** Formats `values` as C's `printf` does. A specifier with no value left for it is printed unchanged. */
export function printf(format: string, values: readonly PrintedValue[]): string {
  let next = 0;
  return format.replace(SPECIFIER, (specifier, flags: string, width: string, precision?: string, letters?: string) => {
    if (!letters) return '%';
    const printed = values[next++];
    if (!printed) return specifier;
    const conversion = letters.toLowerCase();
    const component = (x: Scalar): string => {
      const digits = digitsOf(x, printed.scalar, conversion, precision === undefined ? undefined : Number(precision));
      return padded(letters === conversion ? digits : digits.toUpperCase(), flags, Number(width));
    };
    return componentsOf(printed.value).map(component).join(', ');
  });
}
