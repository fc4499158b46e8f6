/** The module scope of the output. Structs, constants and globals are named and declared when they are first mentioned. */
import { alignUp, type Layout, layoutOf } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isExchangeResult } from '../../ir/opcodes/memory.js';
import {
  F16,
  F32,
  I32,
  type ImageType,
  isHandle,
  type Override,
  partType,
  type ScalarType,
  type StructType,
  type Type,
  U32,
} from '../../ir/types.js';
import { filledWith, isZeroValue, partsOf, type Scalar, type Value } from '../../ir/values.js';
import { storageFormat } from '../../target/formats.js';
import { call, type Expression, literal, primary } from '../text/expression.js';
import { Names } from '../text/names.js';
import { spellOperation } from './operations.js';
import { isKeyword, isReserved } from './reserved.js';

const SUFFIXES = new Map<ScalarType, string>([
  [F32, 'f'],
  [F16, 'h'],
  [I32, 'i'],
  [U32, 'u'],
]);

interface StructNames {
  readonly name: string;
  readonly members: string[];
}

export class Declarations {
  readonly names = new Names(isReserved);
  readonly structs: string[] = [];
  readonly constants: string[] = [];
  /** The globals that the code mentions. */
  readonly used = new Set<Variable>();
  private readonly given = new Map<Variable | Func | Override | Inst, string>();
  private readonly structNames = new Map<StructType, StructNames>();
  private readonly layouts = new Map<StructType, Layout>();
  private readonly literals = new Map<Inst, Expression>();

  /** Module-scope names are chosen before any local's, which could otherwise hide them. */
  constructor(private readonly module: Module) {
    for (const variable of module.variables) {
      if (variable.space !== 'input' && variable.space !== 'output') this.nameOf(variable, hintFor(variable));
      if (variable.decorations.layout) this.noteLayout(variable.type, variable.decorations.layout);
    }
    for (const override of module.overrides.keys()) this.nameOf(override, override.name);
    for (const fn of module.functions) if (fn !== module.entry) this.nameOf(fn, fn.name);
  }

  nameOf(entity: Variable | Func | Override | Inst, hint = ''): string {
    let name = this.given.get(entity);
    if (name === undefined) {
      name = this.names.claimForGood(hint);
      this.given.set(entity, name);
    }
    return name;
  }

  private noteLayout(type: Type, layout: Layout): void {
    if (type.kind === 'array') this.noteLayout(type.element, layout.element as Layout);
    if (type.kind !== 'struct' || this.layouts.has(type)) return;
    this.layouts.set(type, layout);
    for (const [i, member] of layout.members?.entries() ?? []) this.noteLayout(type.members[i].type, member.layout);
  }

  type(type: Type): string {
    switch (type.kind) {
      case 'scalar':
        return type.name;
      case 'vector':
        return `vec${type.length}${SUFFIXES.get(type.scalar) ?? `<${type.scalar.name}>`}`;
      case 'matrix':
        return `mat${type.length}x${type.column.length}${SUFFIXES.get(type.scalar)}`;
      case 'array': {
        const length = type.override ? this.size(type.override).text : type.length;
        return `array<${this.type(type.element)}${length ? `, ${length}` : ''}>`;
      }
      case 'struct':
        return this.struct(type).name;
      case 'pointer':
        return `ptr<${type.space}, ${this.type(type.pointee)}>`;
      case 'atomic':
        return `atomic<${type.scalar.name}>`;
      case 'sampler':
        return type.comparison ? 'sampler_comparison' : 'sampler';
      case 'image':
        return textureType(type, 'read_write');
      case 'void':
        throw new Error('WGSL has no name for void');
    }
  }

  memberName(type: Type, index: number): string {
    const struct = type as StructType;
    // The result of a weak exchange is WGSL's own struct, and is never declared.
    return isExchangeResult(struct) ? struct.members[index].name : this.struct(struct).members[index];
  }

  private struct(type: StructType): StructNames {
    const known = this.structNames.get(type);
    if (known) return known;
    const memberNames = new Names(isKeyword);
    const members = type.members.map(({ name }) => memberNames.claim(name));
    const lines = type.members.map(
      (member, i) => `  ${this.padding(type, i)}${members[i]}: ${this.type(member.type)},\n`,
    );
    const names = { name: this.names.claimForGood(type.name || 'Struct'), members };
    this.structs.push(`struct ${names.name} {\n${lines.join('')}}`);
    this.structNames.set(type, names);
    return names;
  }

  /** The attribute that puts the next member, or the end of the struct, where its layout has it. */
  private padding(type: StructType, index: number): string {
    const layout = this.layouts.get(type);
    if (!layout?.members) return '';
    const member = type.members[index].type;
    if (member.kind === 'array' && member.length === 0) return '';
    const { offset } = layout.members[index];
    const next = type.members[index + 1]?.type ?? type;
    const wanted = layout.members[index + 1]?.offset ?? layout.size;
    const natural = alignUp(offset + this.naturalSize(member), layoutOf(next, 'std430').align);
    return wanted > natural ? `@size(${wanted - offset}) ` : '';
  }

  /** WGSL lays out as std430 does, but for the padding that this printer asks for. */
  private naturalSize(type: Type): number {
    const { size, align } = layoutOf(type, 'std430');
    if (type.kind === 'array') return alignUp(this.naturalSize(type.element), align) * type.length;
    return type.kind === 'struct' ? alignUp(this.layouts.get(type)?.size ?? size, align) : size;
  }

  /** A size that specialization may change: its formula while any of it is open, else its value. */
  size(override: Override): Expression {
    const isOpen = (part: Override): boolean =>
      this.module.overrides.has(part) || Boolean(part.formula?.operands.some(isOpen));
    if (!isOpen(override)) return literal(override.type, override.value);
    if (!override.formula) return primary(this.nameOf(override));
    // Arrays have one type only if their lengths are one name.
    if (!this.given.has(override)) {
      const { op, operands } = override.formula;
      const text = spellOperation(
        { op, type: override.type, args: operands, imm: 0 },
        operands.map((operand) => this.size(operand)),
        override.type.name,
      ).text;
      this.constants.push(
        `override ${this.nameOf(override, override.name || 'size')}: ${override.type.name} = ${text};`,
      );
    }
    return primary(this.nameOf(override));
  }

  /** A constant or undefined value. Tables are declared once, under a name. */
  constant(constant: Inst): Expression {
    let expression = this.literals.get(constant);
    if (!expression) {
      const value = constant.op === Op.undef ? filledWith(constant.type, 0) : constant.value;
      expression = this.value(constant.type, value);
      if (
        (constant.type.kind === 'array' || (constant.type.kind === 'struct' && constant.name)) &&
        !isZeroValue(value)
      ) {
        const name = this.nameOf(constant, constant.name || 'table');
        this.constants.push(`const ${name} = ${expression.text};`);
        expression = primary(name);
      }
      this.literals.set(constant, expression);
    }
    return expression;
  }

  value(type: Type, value: Value): Expression {
    if (type.kind === 'scalar') return literal(type, value as Scalar);
    const parts = partsOf(value);
    if (type.kind !== 'vector' && isZeroValue(value)) return call(this.type(type), []);
    const listed = type.kind === 'vector' && parts.every((lane) => Object.is(lane, parts[0])) ? [parts[0]] : parts;
    return call(
      this.type(type),
      listed.map((part, i) => this.value(partType(type, i), part)),
    );
  }

  global(variable: Variable): string {
    const { space, type, initializer, decorations } = variable;
    const name = this.nameOf(variable);
    if (space === 'private' || space === 'workgroup') {
      const initial =
        initializer && !isZeroValue(initializer.value) ? ` = ${this.value(type, initializer.value).text}` : '';
      return `var<${space}> ${name}: ${this.type(type)}${initial};`;
    }
    const { set = 0, binding, readonly, writeonly } = decorations;
    const access = readonly ? 'read' : writeonly && type.kind === 'image' ? 'write' : 'read_write';
    const keyword = isHandle(type) ? 'var' : space === 'storage' ? `var<storage, ${access}>` : 'var<uniform>';
    return `@group(${set}) @binding(${binding}) ${keyword} ${name}: ${type.kind === 'image' ? textureType(type, access) : this.type(type)};`;
  }
}

/** A block with no instance name goes by its own, which is better left to its struct. */
function hintFor({ name, type }: Variable): string {
  if (type.kind !== 'struct' || name !== type.name) return name || 'block';
  const lowered = name.replace(/^[A-Z]+(?![a-z])|^./, (initials) => initials.toLowerCase());
  return lowered === name ? `${name}_block` : lowered;
}

function textureType({ usage, dim, arrayed, multisampled, depth, texel, format }: ImageType, access: string): string {
  const shape = `${multisampled ? 'multisampled_' : ''}${dim}${arrayed ? '_array' : ''}`;
  if (usage === 'storage') return `texture_storage_${shape}<${storageFormat(format)?.name}, ${access}>`;
  return depth ? `texture_depth_${shape}` : `texture_${shape}<${texel.name}>`;
}
