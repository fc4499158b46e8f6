/** The module scope of WGSL: types, constants and globals. */

import { isOpen } from '../../../interface/sizes.js';
import { alignUp, type Layout, layoutOf } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { isExchangeResult } from '../../../ir/opcodes/memory.js';
import {
  F16,
  F32,
  I32,
  type ImageType,
  isHandle,
  isLaneType,
  type Override,
  type ScalarType,
  type StructType,
  type Type,
  U32,
} from '../../../ir/types.js';
import { isZeroValue, type Value } from '../../../ir/values.js';
import { storageFormat } from '../../../target/formats.js';
import { call, type Expression, literal, primary } from '../../text/expression.js';
import type { LimitCheck } from '../../text/limits.js';
import { ModuleScope } from '../../text/module-scope.js';
import { Names } from '../../text/names.js';
import { inner, type Style } from '../../text/style.js';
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

export class Declarations extends ModuleScope {
  private readonly structNames = new Map<StructType, StructNames>();
  /** Of the structs in buffers. */
  private readonly layouts = new Map<StructType, Layout>();

  /** Module-scope names are chosen before any local's, which could otherwise hide them. */
  constructor(
    module: Module,
    private readonly limits: LimitCheck,
    style: Style,
  ) {
    super(module, new Names(isReserved), style);
    for (const variable of module.variables) {
      const { space, type, decorations } = variable;
      if (space !== 'input' && space !== 'output')
        this.nameOf(variable, hintFor(variable), decorations.binding !== undefined);
      if (decorations.layout) this.noteLayout(type, decorations.layout);
    }
    for (const override of module.overrides.keys()) this.nameOf(override, override.name, true);
    for (const fn of module.functions) if (fn !== module.entry) this.nameOf(fn, fn.name);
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
        this.limits.aggregate(type);
        const length =
          type.override && isOpen(this.module, type.override) ? this.size(type.override).text : type.length;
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
    this.limits.aggregate(type);
    const memberNames = new Names(isKeyword);
    const isPublic = this.layouts.has(type);
    const members = type.members.map(({ name }) => inner(isPublic ? {} : this.style, memberNames.claim(name).text));
    const lines = type.members.map(
      (member, i) => `  ${this.padding(type, i)}${members[i]}: ${this.type(member.type)},\n`,
    );
    const names = { name: this.nameOf(type, type.name || 'Struct', isPublic), members };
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
    if (!isOpen(this.module, override)) return literal(override.type, override.value);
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

  construct(type: Type, parts: readonly Expression[]): Expression {
    if (type.kind === 'array') this.limits.aggregate(type, parts.length);
    return call(this.type(type), parts);
  }

  protected constantHead(_type: Type, name: string): string {
    return name;
  }

  override value(type: Type, value: Value): Expression {
    return !isLaneType(type) && isZeroValue(value) ? this.construct(type, []) : super.value(type, value);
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
  const initials = /^[A-Z]+(?![a-z])|^.?/.exec(name)?.[0] ?? '';
  const lowered = initials.toLowerCase() + name.slice(initials.length);
  return lowered === name ? `${name}_block` : lowered;
}

function textureType({ usage, dim, arrayed, multisampled, depth, texel, format }: ImageType, access: string): string {
  const shape = `${multisampled ? 'multisampled_' : ''}${dim}${arrayed ? '_array' : ''}`;
  if (usage === 'storage') return `texture_storage_${shape}<${storageFormat(format)?.name}, ${access}>`;
  return depth ? `texture_depth_${shape}` : `texture_${shape}<${texel.name}>`;
}
