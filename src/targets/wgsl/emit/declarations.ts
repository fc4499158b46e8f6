/** The module scope of WGSL: types, constants and globals. */

import { isOpen } from '../../../interface/sizes.js';
import { templateOf } from '../../../interface/wgsl-type-names.js';
import { alignUp, type Layout, layoutOf } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { isExchangeResult } from '../../../ir/opcodes/memory.js';
import { asStruct, isHandle, isScalarOrVector } from '../../../ir/type-queries.js';
import type { Override, StructType, Type } from '../../../ir/types.js';
import { isZeroValue, type Value } from '../../../ir/values.js';
import { call, type Expression, leaf, template, word, wordOr } from '../../text/expression.js';
import type { LimitCheck } from '../../text/limits.js';
import { literal } from '../../text/literals.js';
import { ModuleScope } from '../../text/module-scope.js';
import { Names } from '../../text/names.js';
import { Declaration } from '../../text/statements.js';
import type { Style } from '../../text/style.js';
import { struct } from '../../text/tree.js';
import { spellOperation } from './operations.js';
import { isKeyword, isReserved } from './reserved.js';

interface StructNames {
  readonly name: Expression;
  readonly members: Expression[];
}

export class Declarations extends ModuleScope {
  private readonly structNames = new Map<StructType, StructNames>();
  /** The layout of each struct that is in a buffer. */
  private readonly layouts = new Map<StructType, Layout>();

  constructor(
    module: Module,
    private readonly limits: LimitCheck,
    style: Style,
  ) {
    super(module, new Names(isReserved), style);
  }

  /** Module-scope names are chosen before any local's, which could otherwise hide them. */
  nameGlobals(): void {
    const { module } = this;
    this.claimExports();
    for (const variable of module.variables) {
      const { space, type, decorations } = variable;
      if (space !== 'input' && space !== 'output')
        this.nameOf(variable, hintFor(variable), decorations.binding !== undefined);
      if (decorations.layout) this.noteLayout(type, decorations.layout);
    }
    for (const override of module.overrides.keys()) this.nameOf(override, override.name, true);
    for (const fn of module.functions) if (!module.isEntry(fn)) this.nameOf(fn, fn.name);
  }

  private noteLayout(type: Type, layout: Layout): void {
    if (type.kind === 'array') this.noteLayout(type.element, layout.element as Layout);
    if (type.kind !== 'struct' || this.layouts.has(type)) return;
    this.layouts.set(type, layout);
    for (const [i, member] of layout.members?.entries() ?? []) this.noteLayout(type.members[i].type, member.layout);
  }

  protected spellType(type: Type): Expression {
    switch (type.kind) {
      case 'scalar':
        return word(type.name);
      case 'vector':
      case 'matrix':
      case 'image':
        return spelledTemplate(templateOf(type));
      case 'array': {
        this.limits.aggregate(type);
        const length = type.override && isOpen(this.module, type.override) ? this.size(type.override) : type.length;
        return template('array', this.type(type.element), ...(length ? [length] : []));
      }
      case 'struct':
        return this.struct(type).name;
      case 'pointer':
        return template('ptr', type.space, this.type(type.pointee));
      case 'atomic':
        return template('atomic', type.scalar.name);
      case 'sampler':
        return word(type.comparison ? 'sampler_comparison' : 'sampler');
      default:
        throw new Error(`WGSL has no ${type.kind} type`);
    }
  }

  memberName(type: Type, index: number): Expression {
    const struct = asStruct(type);
    // The result of a weak exchange is WGSL's own struct, and is never declared.
    return isExchangeResult(struct) ? word(struct.members[index].name) : this.struct(struct).members[index];
  }

  private struct(type: StructType): StructNames {
    const known = this.structNames.get(type);
    if (known) return known;
    this.limits.aggregate(type);
    const members = this.memberNames(type);
    const declared = type.members.map(
      (member, i) => new Declaration(this.memberAttributes(type, i), members[i], this.type(member.type)),
    );
    const names = { name: this.nameOf(type, type.name || 'Struct', this.layouts.has(type)), members };
    this.structs.push(struct(names.name, declared));
    this.structNames.set(type, names);
    return names;
  }

  protected memberNames(type: StructType): Expression[] {
    const names = new Names(isKeyword);
    const isPublic = this.layouts.has(type) || this.exportedStructs.has(type);
    return type.members.map(({ name }) => leaf(isPublic ? 'word' : 'field', names.claim(name).text));
  }

  /** The attribute that puts the next member, or the end of the struct, where its layout has it. */
  protected memberAttributes(type: StructType, index: number): Expression[] {
    const layout = this.layouts.get(type);
    if (!layout?.members) return [];
    const member = type.members[index].type;
    if (member.kind === 'array' && member.length === 0) return [];
    const { offset } = layout.members[index];
    const next = type.members[index + 1]?.type ?? type;
    const wanted = layout.members[index + 1]?.offset ?? layout.size;
    const end = offset + this.naturalSize(member);
    return wanted > end && wanted > alignUp(end, layoutOf(next, 'std430').align)
      ? [attribute('size', wanted - offset)]
      : [];
  }

  /** WGSL lays out as std430 does, but for the padding that this printer asks for. */
  private naturalSize(type: Type): number {
    const { size, align } = layoutOf(type, 'std430');
    if (type.kind === 'array') return alignUp(this.naturalSize(type.element), align) * type.length;
    return type.kind === 'struct' ? alignUp(this.layouts.get(type)?.size ?? size, align) : size;
  }

  /** Spells a size: as a formula if it depends on an `override` that the application can set, and else as a number. */
  size(override: Override): Expression {
    if (!isOpen(this.module, override)) return literal(override.type, override.value);
    if (!override.formula) return this.nameOf(override);
    // Arrays have one type only if their lengths are one name.
    if (!this.given.has(override)) {
      const { op, operands } = override.formula;
      const type = this.type(override.type);
      const value = spellOperation(
        { op, type: override.type, args: operands, imm: 0 },
        operands.map((operand) => this.size(operand)),
        this,
      );
      this.constants.push(
        new Declaration([word('override')], this.nameOf(override, override.name || 'size'), type, value),
      );
    }
    return this.nameOf(override);
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    if (type.kind === 'array') this.limits.aggregate(type, parts.length);
    return call(this.type(type), parts);
  }

  /** A scalar states its type, since it would otherwise be abstract. */
  declareConstant(type: Type, name: Expression, value: Expression): Declaration {
    return new Declaration([word('const')], name, type.kind === 'scalar' ? this.type(type) : undefined, value);
  }

  override value(type: Type, value: Value): Expression {
    return !isScalarOrVector(type) && isZeroValue(value) ? this.construct(type, []) : super.value(type, value);
  }

  global(variable: Variable): Declaration {
    const { space, type, initializer, decorations, span } = variable;
    const name = this.nameOf(variable);
    if (space === 'private' || space === 'workgroup') {
      const initial = initializer && !isZeroValue(initializer.value) ? this.value(type, initializer.value) : undefined;
      return new Declaration([template('var', space)], name, this.type(type), initial, span);
    }
    const { set = 0, binding = 0, readonly } = decorations;
    const access = readonly ? 'read' : 'read_write';
    // Minified code leaves out `read`, which is the default.
    const mode = space !== 'storage' ? ['uniform'] : readonly && this.style.minify ? [space] : [space, access];
    const keyword = isHandle(type) ? word('var') : template('var', ...mode);
    const spelled = type.kind === 'image' ? spelledTemplate(templateOf(type, decorations)) : this.type(type);
    const qualifiers = [attribute('group', set), attribute('binding', binding), keyword];
    return new Declaration(qualifiers, name, spelled, undefined, span);
  }
}

export function attribute(name: string, ...args: (Expression | string | number)[]): Expression {
  // A number without a suffix is read as an `i32`.
  const words = args.map((arg) => wordOr(typeof arg === 'number' && arg >= 2 ** 31 ? `${arg}u` : arg));
  return args.length > 0 ? call(`@${name}`, words) : word(`@${name}`);
}

/** A block with no instance name is named after its type, in lower case so that the struct can keep the name. */
function hintFor({ name, type }: Variable): string {
  if (type.kind !== 'struct' || name !== type.name) return name || 'block';
  const initials = /^[A-Z]+(?![a-z])|^.?/.exec(name)?.[0] ?? '';
  const lowered = initials.toLowerCase() + name.slice(initials.length);
  return lowered === name ? `${name}_block` : lowered;
}

export function spelledTemplate([name, ...args]: readonly string[]): Expression {
  return args.length > 0 ? template(name, ...args) : word(name);
}
