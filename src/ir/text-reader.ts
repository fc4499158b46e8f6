/** The tokenizer of the IR's text form, with readers for types, numbers and attributes. */
import type { Diagnostics } from '../source/diagnostics.js';
import type { SourceFile, Span } from '../source/files.js';
import { LIMITS } from '../source/limits.js';
import { cooperativeMatrixOf, findShapeError } from './cooperative-matrices.js';
import { partCount, partType } from './type-queries.js';
import {
  ACCELERATION_STRUCTURE,
  type AddressType,
  arrayOf,
  atomicOf,
  COMPARISON_SAMPLER,
  IMAGE_DIMS,
  imageOf,
  matrixOf,
  type Override,
  pointerTo,
  RAY_QUERY,
  SAMPLER,
  SCALARS,
  type ScalarType,
  SPACES,
  type StructType,
  type Type,
  U64,
  vectorOf,
} from './types.js';
import { isInt64, type Scalar, type Value, wrapper } from './values.js';

const NAMED_TYPES = [...SCALARS, ACCELERATION_STRUCTURE, RAY_QUERY];

/** Matches whitespace and comments, then one token: a string, a name, a number or any other character. */
const WORD =
  /((?:\s|\/\/.*)*)([%@$]?"(?:[^"\\\p{Cc}]|[\x7f-\x9f]|\\["\\/bfnrt]|\\u\p{AHex}{4})*"(?:\.\d+)?|[%@^$-]?[\w.]+(?:(?<=\de)[+-]\d+)?|.|$)/uy;

export class TextReader {
  readonly structs = new Map<string, StructType | AddressType>();
  readonly overrides = new Map<string, Override>();
  /** The token that `take` returns next. It is empty at the end of the text. */
  next = '';
  atLineStart = true;
  private offset = 0;
  private depth = 0;

  constructor(
    private readonly file: SourceFile,
    private readonly diagnostics: Diagnostics,
  ) {
    this.take();
  }

  get atEnd(): boolean {
    return this.next === '';
  }

  get span(): Span {
    return this.file.base + this.offset;
  }

  fail(message: string, span: Span = this.span): never {
    return this.diagnostics.fatal(span, message);
  }

  take(): string {
    const taken = this.next;
    WORD.lastIndex = this.offset + taken.length;
    const [, space, word] = WORD.exec(this.file.text) as RegExpExecArray;
    this.offset += taken.length + space.length;
    this.next = word;
    this.atLineStart = space.includes('\n');
    return taken;
  }

  accept(word: string): boolean {
    return this.next === word && this.take() === word;
  }

  expect(word: string): void {
    this.oneOf([word]);
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    return words.find((word) => this.accept(word)) ?? this.fail(`expected ${words.join(' or ')}`);
  }

  name(sigil: string): string {
    return this.next.startsWith(sigil) ? this.take() : this.fail(`expected a name that starts with ${sigil}`);
  }

  list<T>(item: (index: number) => T): T[] {
    const items = [item(0)];
    while (this.accept(',')) items.push(item(items.length));
    return items;
  }

  parenthesized<T>(item: (index: number) => T): T[] {
    this.expect('(');
    const items = this.next === ')' ? [] : this.list(item);
    this.expect(')');
    return items;
  }

  /** Reads a JSON string, or a JSON object that ends on the same line. */
  json(): unknown {
    const span = this.span;
    let text = '';
    for (let depth = 0; text === '' || (depth > 0 && !this.atEnd); ) {
      depth += Number(this.next === '{') - Number(this.next === '}');
      text += this.take();
    }
    try {
      return JSON.parse(text);
    } catch {
      return this.fail('expected JSON', span);
    }
  }

  attributes(): object {
    return this.next === '{' ? (this.json() as object) : {};
  }

  integer(): number {
    return /^-?\d+$/.test(this.next) ? Number(this.take()) : this.fail('expected an integer');
  }

  scalar(type: ScalarType | AddressType): Scalar {
    if (type.kind === 'address') return this.scalar(U64);
    if (type.class === 'bool') return this.oneOf(['true', 'false']) === 'true';
    const pattern = type.class === 'float' ? /^(-?(\d[\d.e+-]*|Infinity)|NaN)$/ : /^-?\d+u?$/;
    if (!pattern.test(this.next)) this.fail(`expected a number of type ${type.name}`);
    const digits = this.take().replace(/u$/, '');
    return wrapper(type)(isInt64(type) ? BigInt(digits) : Number(digits));
  }

  composite(type: Type): Value[] {
    return this.parenthesized((i) => {
      const part =
        i < (type.kind === 'cooperativeMatrix' ? 1 : partCount(type)) ? partType(type, i) : this.fail('too many parts');
      return part.kind === 'scalar' || part.kind === 'address' ? this.scalar(part) : this.composite(part);
    });
  }

  override(): Override {
    const override = this.overrides.get(this.next) ?? this.fail(`unknown ${this.next}`);
    this.take();
    return override;
  }

  size(): number | Override {
    return this.next.startsWith('@') ? this.override() : this.integer();
  }

  typeAfterColon(): Type {
    this.expect(':');
    return this.type();
  }

  type(): Type {
    const span = this.span;
    const word = this.take();
    if (word === 'sampler') return SAMPLER;
    if (word === 'sampler_comparison') return COMPARISON_SAMPLER;
    const plain = this.structs.get(word) ?? NAMED_TYPES.find(({ name }) => name === word);
    if (plain) return plain;
    if (!/^(vec[2-4]|mat[2-4]x[2-4]|coopmat|atomic|array|ptr|image)$/.test(word))
      this.fail(`unknown type '${word}'`, span);
    this.expect('<');
    if (++this.depth > 2 * LIMITS.nesting) this.fail('types are nested too deeply');
    const type = this.typeArguments(word);
    this.depth--;
    this.expect('>');
    return type;
  }

  private typeArguments(word: string): Type {
    if (word === 'ptr') {
      const space = this.oneOf(SPACES);
      this.expect(',');
      return pointerTo(space, this.type());
    }
    if (word === 'array') {
      const element = this.type();
      this.expect(',');
      const size = this.size();
      if (typeof size === 'number' && (size < 0 || size >= 2 ** 32)) this.fail('no array has this length');
      return typeof size === 'number' ? arrayOf(element, size) : arrayOf(element, Number(size.value), size);
    }
    if (word === 'image') return this.image();
    const scalar = this.scalarType(this.take());
    if (word === 'atomic') return atomicOf(scalar);
    if (word === 'coopmat') return this.cooperativeMatrix(scalar);
    return word.startsWith('vec')
      ? vectorOf(scalar, Number(word[3]))
      : matrixOf(scalar, Number(word[3]), Number(word[5]));
  }

  scalarType(name: string): ScalarType {
    return SCALARS.find((scalar) => scalar.name === name) ?? this.fail(`'${name}' is not a scalar type`);
  }

  private cooperativeMatrix(element: ScalarType): Type {
    this.expect(',');
    const shape = this.list(() => this.size());
    const error = shape.length !== 4 || element.class === 'bool' ? 'there is no such matrix' : findShapeError(shape);
    return error ? this.fail(error) : cooperativeMatrixOf(element, shape);
  }

  private image(): Type {
    const usage = this.oneOf(['combined', 'texture', 'storage']);
    this.expect(',');
    const dim = this.oneOf(IMAGE_DIMS);
    this.expect(',');
    const [texel, ...traits] = this.list(() => this.take());
    const [arrayed, multisampled, depth] = ['arrayed', 'multisampled', 'depth'].map((trait) => traits.includes(trait));
    const format = traits.find((trait) => /^(r|bgra)/.test(trait)) ?? '';
    return imageOf({ usage, dim, texel: this.scalarType(texel), arrayed, multisampled, depth, format });
  }
}
