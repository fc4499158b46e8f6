/** The blend equations, written once over an abstract arithmetic: numbers in the interpreter, and code in a kernel. */

export const BLEND_OPERATIONS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'] as const;

/** The terms that a factor may be, or be one minus. `src1` is the second output of dual-source blending. */
const TERMS = ['src', 'src-alpha', 'dst', 'dst-alpha', 'constant', 'constant-alpha', 'src1', 'src1-alpha'] as const;

export type BlendFactor =
  'zero' | 'one' | 'src-alpha-saturated' | (typeof TERMS)[number] | `one-minus-${(typeof TERMS)[number]}`;

export const BLEND_FACTORS = [
  ...['zero', 'one', 'src-alpha-saturated'],
  ...TERMS.flatMap((term) => [term, `one-minus-${term}`]),
];

export interface BlendEquation {
  readonly operation: (typeof BLEND_OPERATIONS)[number];
  readonly srcFactor: BlendFactor;
  readonly dstFactor: BlendFactor;
}

export interface Blend {
  readonly color: BlendEquation;
  readonly alpha: BlendEquation;
}

export interface Arithmetic<T> extends Record<'add' | 'sub' | 'mul' | 'min' | 'max', (a: T, b: T) => T> {
  readonly zero: T;
  readonly one: T;
  /** Clamps to the range from 0 to 1. A NaN becomes 0. */
  readonly saturate: (x: T) => T;
}

/** The colours that blending reads, each with four channels. */
type Colors<Channel> = Record<'src' | 'src1' | 'dst' | 'constant', readonly Channel[]>;

/** Returns the blended colour. Channels that are missing are taken from (0, 0, 0, 1). */
export type Formula<T> = (colors: Colors<T | undefined>) => T[];

type ChannelFormula<T> = (inputs: Colors<T>, channel: number) => T;

const CHANNELS = [0, 1, 2, 3];
const ALPHA = 3;

function factorFormula<T>(factor: string, math: Arithmetic<T>): ChannelFormula<T> {
  if (factor === 'src-alpha-saturated')
    return ({ src, dst }, channel) =>
      channel === ALPHA ? math.one : math.min(src[ALPHA], math.sub(math.one, dst[ALPHA]));
  if (factor.startsWith('one-minus-')) {
    const term = factorFormula(factor.replace('one-minus-', ''), math);
    return (inputs, channel) => math.sub(math.one, term(inputs, channel));
  }
  const [color, isAlpha] = factor.split('-') as [keyof Colors<T>, string?];
  return (inputs, channel) => inputs[color][isAlpha ? ALPHA : channel];
}

/** A colour times its factor. The factor `zero` drops even an infinity or a NaN. */
function productFormula<T>(color: 'src' | 'dst', factor: BlendFactor, math: Arithmetic<T>): ChannelFormula<T> {
  if (factor === 'zero') return () => math.zero;
  if (factor === 'one') return (inputs, channel) => inputs[color][channel];
  const weight = factorFormula(factor, math);
  return (inputs, channel) => math.mul(inputs[color][channel], weight(inputs, channel));
}

function equationFormula<T>(
  { operation, srcFactor, dstFactor }: BlendEquation,
  math: Arithmetic<T>,
): ChannelFormula<T> {
  if (operation === 'min' || operation === 'max')
    return ({ src, dst }, channel) => math[operation](src[channel], dst[channel]);
  const products = [productFormula('src', srcFactor, math), productFormula('dst', dstFactor, math)];
  const [first, second] = operation === 'reverse-subtract' ? products.reverse() : products;
  const combine = operation === 'add' ? math.add : math.sub;
  return (inputs, channel) => combine(first(inputs, channel), second(inputs, channel));
}

/** For an attachment that `isNormalized`, the colours are first clamped to its range (OpenGL 4.6, section 17.3.6). */
export function blendFormula<T>(blend: Blend, isNormalized: boolean, math: Arithmetic<T>): Formula<T> {
  const [color, alpha] = [equationFormula(blend.color, math), equationFormula(blend.alpha, math)];
  const complete = (channels: readonly (T | undefined)[]): T[] =>
    CHANNELS.map((i) => channels[i] ?? (i === ALPHA ? math.one : math.zero));
  const clamped = (channels: readonly (T | undefined)[]): T[] =>
    isNormalized ? complete(channels).map(math.saturate) : complete(channels);
  return ({ src, src1, dst, constant }) => {
    const inputs = { src: clamped(src), src1: clamped(src1), dst: complete(dst), constant: clamped(constant) };
    return CHANNELS.map((channel) => (channel === ALPHA ? alpha : color)(inputs, channel));
  };
}
