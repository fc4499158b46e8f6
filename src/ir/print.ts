/** Writes a module in the text form, which `parse.ts` reads back. `docs/internals/ir.md` describes it. */
import { getOrInsert } from './collections.js';
import { CONVENTIONS } from './conventions.js';
import type { Decorations } from './interface.js';
import { layoutOf, type Packing } from './layout.js';
import type { EntryPoint, Module } from './module.js';
import { Flag, type Func, type Inst, isJump, type Region, type Variable } from './nodes.js';
import { Op } from './op.js';
import { imageOperandNames } from './opcodes/images.js';
import { hasTrait, isImageOperation } from './opcodes/table.js';
import { Trait } from './opcodes/traits.js';
import { EXPLICIT_RULES } from './source-rules.js';
import { swizzleLetters } from './swizzle.js';
import { typeName } from './type-name.js';
import { partType, scalarOf } from './type-queries.js';
import { type AddressType, BOOL, F32, I32, type Override, type StructType, type Type, U32, VOID } from './types.js';
import { fewestDigits, isZeroValue, type Value } from './values.js';

export const FLAG_NAMES = [
  'precise',
  'mediump',
  'lowp',
  'readonly',
  'writeonly',
  'folded',
  'checked',
  'checkedRest',
  'restrict',
] as const;

/** Calls that share `kept` give each value the same name, so that a diff of their output shows only real changes. */
export function printModule(module: Module, kept = new Map<Func, Names>()): string {
  return new Printer(module, kept).print();
}

/** A name that is no plain word is quoted, since those of the interface must come back exactly as they were. */
function spelled(name: string): string {
  return /^([A-Za-z_]\w*)?$/.test(name) ? name : JSON.stringify(name);
}

/** Gives each entity a name of its own: its hint, then `hint.1` and so on; without a hint, a number. */
class Names {
  private readonly given = new Map<object, string>();
  private readonly counts = new Map<string, number>();

  has(entity: object): boolean {
    return this.given.has(entity);
  }

  of(entity: object, wanted: string): string {
    return getOrInsert(this.given, entity, () => {
      const hint = spelled(wanted);
      const count = this.counts.get(hint) ?? 0;
      this.counts.set(hint, count + 1);
      return hint === '' ? `${count}` : count === 0 ? hint : `${hint}.${count}`;
    });
  }
}

function attributes(fields: object): string {
  const json = JSON.stringify(fields);
  return json === '{}' ? '' : ` ${json}`;
}

function numbers(value: Value, type: Type): string {
  if (typeof value === 'object') return `(${value.map((part, i) => numbers(part, partType(type, i))).join(', ')})`;
  if (Object.is(value, -0)) return '-0';
  const isExact = typeof value !== 'number' || Number.isSafeInteger(value);
  return `${isExact ? value : fewestDigits(value, scalarOf(type))}`;
}

/** Returns a variable's decorations, with a standard layout abbreviated to the name of its packing. */
function abbreviatedDecorations({
  type,
  decorations,
}: Pick<Variable, 'type' | 'decorations'>): Decorations | { layout: Packing } {
  const { layout } = decorations;
  if (!layout) return decorations;
  const matches = (packing: Packing): boolean => JSON.stringify(layoutOf(type, packing)) === JSON.stringify(layout);
  const packing = (['std430', 'std140', 'scalar'] as const).find(matches);
  return packing ? { ...decorations, layout: packing } : decorations;
}

class Printer {
  private readonly heading: string[] = [];
  /** Structs and overrides are declared when they are first named. */
  private readonly declarations: string[] = [];
  /** The address types named so far. Their referents come after all structs, since those may contain them. */
  private readonly addresses: AddressType[] = [];
  private readonly lines: string[] = [];
  private readonly globals = new Names();
  private readonly structs = new Names();
  private locals = new Names();
  private labels = new Names();

  constructor(
    private readonly module: Module,
    private readonly kept: Map<Func, Names>,
  ) {}

  print(): string {
    const { entryPoints, conventions, rules, overrides, variables, functions } = this.module;
    for (const override of overrides.keys()) this.overrideName(override);
    // A lone entry point is described at the top, unless it lists globals, which must be declared first.
    const atTop = entryPoints.length === 1 && !entryPoints[0].io && !entryPoints[0].staticUse;
    if (atTop) this.describe(entryPoints[0], this.heading);
    if (conventions !== CONVENTIONS.vulkan) this.lines.push(`conventions${attributes(conventions)}`);
    if (rules !== EXPLICIT_RULES) this.lines.push(`rules${attributes(rules)}`);
    for (const variable of variables) {
      const { pointer, space, type, initializer } = variable;
      const start = initializer ? ` = ${this.operand(initializer)}` : '';
      const head = `global ${this.operand(pointer)}: ${space} ${this.type(type)}${this.flags(pointer)}`;
      this.lines.push(head + start + attributes(abbreviatedDecorations(variable)));
    }
    for (const fn of functions) {
      const entryPoint = entryPoints.find((candidate) => candidate.fn === fn);
      this.lines.push('');
      if (entryPoint && !atTop) this.describe(entryPoint, this.lines);
      this.function(fn, entryPoint ? 'entry' : this.module.exports.includes(fn) ? 'export' : 'fn');
    }
    for (const address of this.addresses) this.referent(address);
    return `${[...this.heading, ...this.declarations, ...this.lines].join('\n')}\n`;
  }

  private describe({ stage, modes, io, signature, staticUse }: EntryPoint, heading: string[]): void {
    const { workgroupSize, subgroupSize, ...otherModes } = modes;
    const { lines } = this;
    const size = (n: number | Override): string => (typeof n === 'number' ? `${n}` : `@${this.overrideName(n)}`);
    const listed = (variables: readonly Variable[]): string =>
      `(${variables.map(({ pointer }) => this.operand(pointer)).join(', ')})`;
    heading.push(`stage ${stage}${attributes(otherModes)}`);
    if (workgroupSize) lines.push(`workgroup ${workgroupSize.map(size).join(', ')}`);
    if (subgroupSize) lines.push(`subgroup ${size(subgroupSize)}`);
    if (io) lines.push(`io ${listed(io)}`);
    if (signature) lines.push(`signature${attributes(signature)}`);
    if (!staticUse) return;
    const { variables, overrides, samplings } = staticUse;
    lines.push(`uses ${listed(variables)} (${overrides.map(size).join(', ')}) (${samplings.map(listed).join(', ')})`);
  }

  private type(type: Type): string {
    return typeName(type, (entity) => {
      if (!('kind' in entity)) return this.overrideName(entity);
      return entity.kind === 'struct' ? this.structName(entity) : this.addressName(entity);
    });
  }

  private addressName(address: AddressType): string {
    if (!this.structs.has(address)) {
      this.addresses.push(address);
      this.declarations.push(`address $${this.structs.of(address, address.name)}`);
    }
    return `$${this.structs.of(address, address.name)}`;
  }

  private referent(address: AddressType): void {
    const { referent } = address;
    if (!referent) return;
    const head = `referent ${this.addressName(address)}: ${this.type(referent.type)} align ${referent.align}`;
    const stride = referent.stride ? ` stride ${referent.stride}` : '';
    this.declarations.push(head + stride + attributes(abbreviatedDecorations(referent)));
  }

  private structName(struct: StructType): string {
    if (!this.structs.has(struct)) {
      const members = struct.members.map(
        ({ name, type, ...rest }) => `${spelled(name) || '""'}: ${this.type(type)}${attributes(rest)}`,
      );
      this.declarations.push(
        `struct $${this.structs.of(struct, struct.name)} (${members.join(', ')})${struct.anonymous ? ' anonymous' : ''}`,
      );
    }
    return `$${this.structs.of(struct, struct.name)}`;
  }

  private overrideName(override: Override): string {
    if (!this.globals.has(override)) {
      const { name, type, value, specId, formula, implicitId, required, initializer } = override;
      const operands = formula?.operands.map((operand) => `@${this.overrideName(operand)}`);
      const initial = required ? ' required' : initializer ? ` default @${this.overrideName(initializer)}` : '';
      const open = this.module.overrides.has(override) ? ` id ${specId}${implicitId ? ' implicit' : ''}${initial}` : '';
      const origin = formula ? ` from ${Op[formula.op]} ${operands?.join(', ')}` : open;
      this.declarations.push(
        `override @${this.globals.of(override, name)}: ${type.name} = ${numbers(value, type)}${origin}`,
      );
    }
    return this.globals.of(override, override.name);
  }

  private function(fn: Func, keyword: string): void {
    this.locals = this.kept.get(fn) ?? new Names();
    this.kept.set(fn, this.locals);
    this.labels = new Names();
    const result = fn.returnType === VOID ? '' : `: ${this.type(fn.returnType)}`;
    const precision = fn.precision === 'high' ? '' : ` ${fn.precision}p`;
    this.lines.push(
      `${keyword} @${this.globals.of(fn, fn.name)}(${this.definitions(fn.params)})${result}${precision} {`,
    );
    this.region(fn.body, '  ');
    this.lines.push('}');
  }

  private region(region: Region, indent: string): void {
    for (let inst = region.first; inst; inst = inst.next) {
      const given = inst.type === VOID ? inst.results : [inst];
      const head = `${indent}${given.length > 0 ? `${this.definitions(given)} = ` : ''}${this.operation(inst)}`;
      if (inst.regions.length === 0) {
        this.lines.push(head);
        continue;
      }
      for (const [i, nested] of inst.regions.entries()) {
        this.lines.push(`${i === 0 ? head : `${indent}}`}${this.regionHead(inst, i)} {`);
        this.region(nested, `${indent}  `);
      }
      this.lines.push(`${indent}}`);
    }
  }

  private regionHead(construct: Inst, index: number): string {
    if (construct.op === Op.switch) return ` case ${construct.cases[index].join(', ')}`;
    const { params } = construct.regions[index];
    const keyword = index === 0 ? '' : construct.op === Op.if ? ' else' : ' continuing';
    return params.length > 0 ? `${keyword} (${this.definitions(params)})` : keyword;
  }

  private operation(inst: Inst): string {
    const words = [(inst.op === Op.intrinsic ? `intrinsic ${inst.intrinsic}` : Op[inst.op]) + this.immediate(inst)];
    if (inst.regions.length > 0) words.push(`^${this.labels.of(inst, '')}`);
    else if (isJump(inst)) words.push(`^${this.labels.of(inst.target, '')}`);
    else if (inst.op === Op.call) words.push(`@${this.globals.of(inst.callee, inst.callee.name)}`);
    else if (inst.op === Op.print) words.push(JSON.stringify(inst.format));
    if (inst.args.length > 0) words.push(inst.args.map((arg) => this.operand(arg)).join(', '));
    return words.join(' ');
  }

  private immediate(inst: Inst): string {
    if (inst.op === Op.swizzle) return `[${swizzleLetters(inst)}]`;
    if (inst.imm === 0) return '';
    if (isImageOperation(inst.op)) return `[${imageOperandNames(inst.imm).join(', ')}]`;
    return `[${hasTrait(inst.op, Trait.reduction) ? Op[inst.imm] : inst.imm}]`;
  }

  private definitions(values: readonly Inst[]): string {
    return values.map((value) => `${this.operand(value)}: ${this.type(value.type)}${this.flags(value)}`).join(', ');
  }

  private flags(value: Inst): string {
    return FLAG_NAMES.map((name) => (value.flags & Flag[name] ? ` ${name}` : '')).join('');
  }

  private operand(value: Inst): string {
    switch (value.op) {
      case Op.constant:
        return this.constant(value.type, value.value);
      case Op.undef:
        return `undef ${this.type(value.type)}`;
      case Op.global:
        return `@${this.globals.of(value, value.name)}`;
      case Op.override:
        return `@${this.overrideName(value.override)}`;
      default:
        return `%${this.locals.of(value, value.name.replace(/[^\p{XID_Continue}]/gu, '_'))}`;
    }
  }

  private constant(type: Type, value: Value): string {
    const text = numbers(value, type);
    if (typeof value === 'object') return this.type(type) + (isZeroValue(value) ? '()' : text);
    if (type === BOOL || type === I32) return text;
    if (type === U32) return `${text}u`;
    if (type === F32 && /^-?[\d.]+$/.test(text)) return text.includes('.') ? text : `${text}.0`;
    return `${this.type(type)}(${text})`;
  }
}
