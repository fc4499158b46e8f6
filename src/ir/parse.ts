/** Reads the text form that `print.ts` writes. It checks the syntax; `validate` checks the rest. */
import { Diagnostics } from '../source/diagnostics.js';
import type { Span } from '../source/files.js';
import { LIMITS } from '../source/limits.js';
import { Builder } from './builder.js';
import { endOf } from './cursor.js';
import { type Decorations, STAGES } from './interface.js';
import { layoutOf, PACKINGS } from './layout.js';
import { type EntryPoint, Module } from './module.js';
import { type CaseLabels, Flag, type Func, type Inst, Region, type Variable } from './nodes.js';
import { Op, opNamed } from './op.js';
import { ALL_INTRINSICS, isIntrinsicName } from './opcodes/all-intrinsics.js';
import { IMAGE_OPERANDS, imageOperandMask } from './opcodes/images.js';
import type { IntrinsicRow } from './opcodes/intrinsic-row.js';
import { EXCHANGE_RESULTS } from './opcodes/memory.js';
import { hasTrait, isImageOperation } from './opcodes/table.js';
import { Trait } from './opcodes/traits.js';
import { FLAG_NAMES } from './print.js';
import type { StaticUse } from './signature.js';
import { packSwizzle } from './swizzle.js';
import { TextReader } from './text-reader.js';
import { containsType, isHandle, partCount } from './type-queries.js';
import {
  type AddressType,
  addressType,
  BOOL,
  F32,
  I32,
  type Override,
  SPACES,
  type StructType,
  structOf,
  type Type,
  U32,
  VOID,
} from './types.js';
import { filledWith } from './values.js';

export function parseModule(text: string, diagnostics = new Diagnostics(), fileName = 'ir'): Module {
  return new Parser(new TextReader(diagnostics.sources.add(fileName, text), diagnostics)).parse();
}

const MODULE_KEYWORDS = [
  'stage',
  'conventions',
  'rules',
  'struct',
  'address',
  'referent',
  'override',
  'global',
  'fn',
  'export',
] as const;
const ENTRY_POINT_KEYWORDS = ['workgroup', 'subgroup', 'io', 'signature', 'uses', 'entry'] as const;

interface Definition {
  key: string;
  type: Type;
  flags: Flag;
}

/** Returns the name hint in an identifier: `sum` for `%sum.2`, and nothing for `%7`. */
function hintOf(key: string): string {
  return unquoted(key.slice(1).replace(/^\d+$|\.\d+$/, ''));
}

/** The tokenizer has checked that a quoted name is a JSON string. */
function unquoted(name: string): string {
  return name.startsWith('"') ? JSON.parse(name) : name;
}

/** Lays `given` over the defaults. A complete set of fields keeps its order, so that it prints as it was read. */
function overlaid<Fields extends object>(defaults: Fields, given: object): Fields {
  const isComplete = Object.keys(defaults).every((name) => name in given);
  return { ...(isComplete && given), ...defaults, ...given };
}

function looksTheSame(a: StructType, b: StructType): boolean {
  const summary = ({ name, members }: StructType): string =>
    [name, ...members.map((one) => one.name + one.type.id)].join();
  return summary(a) === summary(b);
}

class Parser {
  private readonly module = new Module();
  private readonly builder = new Builder(this.module);
  /** The values defined so far, by name and sigil: `@` for globals, `%` for locals and `^` for constructs. */
  private readonly values = new Map<string, Inst>();
  private readonly functions = new Map<string, Func>();
  /** Calls are bound at the end, since a callee may come later. */
  private readonly calls = new Map<Inst, string>();
  /** The entry point that the last `stage` began, until `entry` gives it its function. */
  private begun: EntryPoint | undefined;

  constructor(private readonly text: TextReader) {}

  parse(): Module {
    const { text, module } = this;
    while (!text.atEnd) {
      const keyword = text.oneOf([...MODULE_KEYWORDS, ...ENTRY_POINT_KEYWORDS]);
      if (keyword === 'struct') this.struct();
      else if (keyword === 'address') this.address();
      else if (keyword === 'referent') this.referent();
      else if (keyword === 'override') this.override();
      else if (keyword === 'conventions') module.conventions = overlaid(module.conventions, text.attributes());
      else if (keyword === 'rules') module.rules = overlaid(module.rules, text.attributes());
      else if (keyword === 'global') this.global();
      else if (keyword === 'fn') this.function();
      else if (keyword === 'export') module.exports.push(this.function());
      else if (keyword !== 'stage') this.partOfEntryPoint(keyword);
      else if (this.begun) text.fail('the stage before has no entry point');
      else this.begun = module.addEntryPoint(text.oneOf(STAGES), text.attributes());
    }
    for (const [call, key] of this.calls)
      call.payload = this.functions.get(key) ?? text.fail(`unknown ${key}`, call.span);
    return this.begun || module.roots.length === 0 ? text.fail('there is no entry point') : module;
  }

  private partOfEntryPoint(keyword: (typeof ENTRY_POINT_KEYWORDS)[number]): void {
    const { text } = this;
    const entryPoint = this.begun ?? text.fail(`expected stage before ${keyword}`);
    if (keyword === 'workgroup') entryPoint.modes.workgroupSize = text.list(() => text.size());
    else if (keyword === 'io') entryPoint.io = text.parenthesized(() => this.variable());
    else if (keyword === 'subgroup') entryPoint.modes.subgroupSize = text.size();
    else if (keyword === 'signature') entryPoint.signature = { parameters: [], ...text.attributes() };
    else if (keyword === 'uses') entryPoint.staticUse = this.staticUse();
    else {
      entryPoint.fn = this.function();
      this.begun = undefined;
    }
  }

  private staticUse(): StaticUse {
    const { text } = this;
    const variables = (): Variable[] => text.parenthesized(() => this.variable());
    const pair = (): [Variable, Variable] => {
      const [texture, sampler] = variables();
      return [texture, sampler ?? text.fail('expected a texture and a sampler')];
    };
    return {
      variables: variables(),
      overrides: text.parenthesized(() => text.override()),
      samplings: text.parenthesized(pair),
    };
  }

  private variable(): Variable {
    const value = this.named(this.text.name('@'));
    return value.op === Op.global ? value.variable : this.text.fail('expected a global variable');
  }

  private struct(): void {
    const { text } = this;
    const key = text.name('$');
    const members = text.parenthesized(() => ({
      name: unquoted(text.take()),
      type: text.typeAfterColon(),
      ...text.attributes(),
    }));
    const struct = structOf(hintOf(key), members, text.accept('anonymous'));
    // An opcode's result must be the very struct that the opcode table has.
    text.structs.set(key, EXCHANGE_RESULTS.find((own) => looksTheSame(own, struct)) ?? struct);
  }

  private address(): void {
    const key = this.text.name('$');
    this.text.structs.set(key, addressType(hintOf(key)));
  }

  private referent(): void {
    const { text } = this;
    const span = text.span;
    const address = text.type();
    if (address.kind !== 'address' || address.referent) text.fail('expected an address that has no referent yet', span);
    const type = text.typeAfterColon();
    text.expect('align');
    const align = text.integer();
    const stride = text.accept('stride') ? text.integer() : undefined;
    const decorations = this.decorations(type, span);
    const layout = decorations.layout ?? text.fail('a referent needs a layout', span);
    (address as AddressType).referent = { type, align, stride, decorations: { ...decorations, layout } };
  }

  private override(): void {
    const { text } = this;
    const key = text.name('@');
    text.expect(':');
    const type = text.scalarType(text.take());
    text.expect('=');
    const base = { name: hintOf(key), type, value: text.scalar(type) };
    let override: Override = base;
    if (text.accept('id')) {
      override = { ...base, specId: text.integer() };
      if (text.accept('implicit')) override = { ...override, implicitId: true };
      if (text.accept('required')) override = { ...override, required: true };
      if (text.accept('default')) override = { ...override, initializer: text.override() };
      this.values.set(key, this.module.override(override));
    } else if (text.accept('from')) {
      override = { ...base, formula: { op: this.opcode(), operands: text.list(() => text.override()) } };
    }
    text.overrides.set(key, override);
  }

  private global(): void {
    const { text } = this;
    const span = text.span;
    const key = text.name('@');
    text.expect(':');
    const variable = this.module.addVariable(hintOf(key), text.oneOf(SPACES), text.type(), {}, span);
    variable.pointer.flags = this.flags();
    if (text.accept('=')) variable.initializer = this.operand();
    variable.decorations = this.decorations(variable.type, span);
    this.values.set(key, variable.pointer);
  }

  private decorations(type: Type, span: Span): Decorations {
    const { text } = this;
    const decorations: Decorations = text.attributes();
    if (typeof decorations.layout === 'string') {
      const packing = PACKINGS.find((one) => one === String(decorations.layout));
      const suits = packing && !containsType(type, isHandle);
      decorations.layout = suits ? layoutOf(type, packing) : text.fail('this layout does not suit the type', span);
    }
    return decorations;
  }

  private function(): Func {
    const { text, module } = this;
    const span = text.span;
    const key = text.name('@');
    const fn = module.addFunction(hintOf(key), VOID, span);
    this.params(fn.body);
    if (text.next === ':') fn.returnType = text.typeAfterColon();
    fn.precision = text.accept('mediump') ? 'medium' : text.accept('lowp') ? 'low' : 'high';
    if (this.functions.has(key)) text.fail(`${key} is defined twice`, span);
    this.region(fn.body, 0);
    this.functions.set(key, fn);
    return fn;
  }

  private params(region: Region): void {
    for (const param of this.text.parenthesized(() => this.definition())) {
      this.define(param, this.module.addParam(region, param.type));
    }
  }

  private region(region: Region, depth: number): void {
    if (depth > 2 * LIMITS.nesting) this.text.fail('regions are nested too deeply');
    this.text.expect('{');
    while (!this.text.accept('}')) this.inst(region, depth);
  }

  private inst(region: Region, depth: number): void {
    const { text, builder } = this;
    builder.moveTo(endOf(region)).span = text.span;
    const given = text.next.startsWith('%') ? text.list(() => this.definition()) : [];
    if (given.length > 0) text.expect('=');
    const op = this.opcode();
    const intrinsic = op === Op.intrinsic ? this.intrinsic() : null;
    const isConstruct = hasTrait(op, Trait.construct);
    const inst = builder.emit(op, isConstruct ? VOID : (given[0]?.type ?? VOID), [], this.immediate(op), intrinsic);
    if (isConstruct) this.values.set(text.name('^'), inst);
    else if (hasTrait(op, Trait.jump)) inst.payload = this.named(text.name('^'));
    else if (op === Op.call) this.calls.set(inst, text.name('@'));
    else if (op === Op.print)
      inst.payload = text.next.startsWith('"') ? unquoted(text.take()) : text.fail('expected a format');
    if (!text.atLineStart && !['{', '}', '(', 'case'].includes(text.next)) inst.args = text.list(() => this.operand());
    if (isConstruct) this.regions(inst, depth + 1);
    for (const value of given) this.define(value, isConstruct ? this.module.addResult(inst, value.type) : inst);
  }

  private regions(construct: Inst, depth: number): void {
    const { text } = this;
    const regions: Region[] = [];
    const cases: CaseLabels[] = [];
    do {
      const region = new Region(construct);
      if (text.accept('case')) cases.push(text.list(() => (text.accept('default') ? 'default' : text.integer())));
      if (text.next === '(') this.params(region);
      this.region(region, depth);
      regions.push(region);
    } while (text.accept('else') || text.accept('continuing') || text.next === 'case');
    construct.regions = regions;
    if (construct.op === Op.switch) construct.payload = cases;
  }

  private opcode(): Op {
    const op = opNamed(this.text.next) ?? this.text.fail(`unknown operation '${this.text.next}'`);
    this.text.take();
    return op;
  }

  private intrinsic(): IntrinsicRow {
    const name = this.text.next;
    if (!isIntrinsicName(name)) return this.text.fail(`unknown intrinsic '${name}'`);
    this.text.take();
    return ALL_INTRINSICS[name];
  }

  private immediate(op: Op): number {
    const { text } = this;
    if (!text.accept('[')) return 0;
    let imm: number;
    if (op === Op.swizzle)
      imm = packSwizzle(
        [...text.take()].map((letter) =>
          'xyzw'.includes(letter) ? 'xyzw'.indexOf(letter) : text.fail(`'${letter}' is no component`),
        ),
      );
    else if (isImageOperation(op)) imm = imageOperandMask(text.list(() => text.oneOf(IMAGE_OPERANDS)));
    else imm = hasTrait(op, Trait.reduction) ? this.opcode() : text.integer();
    text.expect(']');
    return imm;
  }

  private definition(): Definition {
    return { key: this.text.name('%'), type: this.text.typeAfterColon(), flags: this.flags() };
  }

  private flags(): Flag {
    return FLAG_NAMES.reduce((flags, name) => (this.text.accept(name) ? flags | Flag[name] : flags), Flag.none);
  }

  private define({ key, flags }: Definition, value: Inst): void {
    value.name = hintOf(key);
    value.flags = flags;
    this.values.set(key, value);
  }

  private named(key: string): Inst {
    return this.values.get(key) ?? this.text.fail(`unknown ${key}`);
  }

  private operand(): Inst {
    const { text, module } = this;
    const word = text.next;
    if (/^[%@]/.test(word)) return this.named(text.take());
    if (text.accept('undef')) return module.undef(text.type());
    if (/^(-?\d|true$|false$)/.test(word)) {
      const type = /^[tf]/.test(word) ? BOOL : word.endsWith('u') ? U32 : word.includes('.') ? F32 : I32;
      return module.constant(type, text.scalar(type));
    }
    const type = text.type();
    if (type.kind === 'scalar' || type.kind === 'address') {
      text.expect('(');
      const scalar = text.scalar(type);
      text.expect(')');
      return module.constant(type, scalar);
    }
    const value = text.composite(type);
    if (partCount(type) === 0 && type.kind !== 'cooperativeMatrix') text.fail('this type has no constants');
    return module.constant(type, value.length === 0 ? filledWith(type, 0) : value);
  }
}
