/**
 * The module scope of the output. Structs, constants and globals are named and declared when they are first mentioned.
 */

import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { asScalar, componentsOf, filledWith, isZeroValue, partsOf, type Value } from '../../ir/values.js';
import { type Expression, leaf } from './expression.js';
import { literal } from './literals.js';
import type { Names } from './names.js';
import type { Declaration } from './statements.js';
import type { ConstantSpeller, Style } from './style.js';
import type { Struct } from './tree.js';

export abstract class ModuleScope {
  readonly speller: ConstantSpeller | undefined;
  readonly structs: Struct[] = [];
  readonly constants: Declaration[] = [];
  /** The globals that the code mentions. */
  readonly used = new Set<Variable>();
  /** By id: the expression for each value that is the same wherever it stands, such as a constant or a name. */
  readonly expressions: (Expression | undefined)[];
  protected readonly given = new Map<object | string, Expression>();
  /** The structs that a library's callers build or read, whose members keep their names. */
  protected readonly exportedStructs = new Set<Type>();
  private readonly types = new Map<Type, Expression>();

  constructor(
    readonly module: Module,
    readonly names: Names,
    readonly style: Style,
  ) {
    this.expressions = new Array(module.idBound);
    this.speller = style.constantNames?.(this);
  }

  protected abstract spellType(type: Type): Expression;
  abstract construct(type: Type, parts: readonly Expression[]): Expression;
  abstract declareConstant(type: Type, name: Expression, value: Expression): Declaration;

  /**
   * Returns an entity's name, which the first call chooses. A name that `isPublic` belongs to the shader's interface,
   * and is never minified.
   */
  nameOf(entity: object | string, hint = '', isPublic = false): Expression {
    const known = this.given.get(entity);
    if (known) return known;
    const prefix = isPublic ? '' : this.module.privatePrefix;
    const name = leaf(isPublic || prefix ? 'word' : 'symbol', this.names.claimForGood(prefix + hint));
    this.given.set(entity, name);
    return name;
  }

  /** Claims the names that a library's callers use: those of its functions, and of the structs in their signatures. */
  protected claimExports(): void {
    const { exports } = this.module;
    for (const fn of exports) {
      const name = getOrInsert(this.given, `fn ${fn.name}`, () => leaf('word', this.names.claimAsIs(fn.name)));
      this.given.set(fn, name);
    }
    for (const { params, returnType } of exports)
      for (const type of [...params.map((param) => param.type), returnType]) this.exportType(type);
  }

  private exportType(type: Type): void {
    if (type.kind === 'pointer') this.exportType(type.pointee);
    else if (type.kind === 'array') this.exportType(type.element);
    if (type.kind !== 'struct' || this.exportedStructs.has(type)) return;
    this.exportedStructs.add(type);
    this.nameOf(type, type.name || 'Struct', true);
    for (const member of type.members) this.exportType(member.type);
  }

  /** The first call for a struct declares it. */
  type(type: Type): Expression {
    const known = this.types.get(type);
    if (known) return known;
    const spelled = this.spellType(type);
    this.types.set(type, spelled);
    return spelled;
  }

  /** A constant or undefined value. Tables are declared once, under a name. */
  constant(constant: Inst): Expression {
    const { op, type } = constant;
    const value = op === Op.undef ? filledWith(type, 0) : constant.value;
    const expression = this.value(type, value);
    const isTable = type.kind === 'array' || (type.kind === 'struct' && constant.name !== '');
    if (!isTable || isZeroValue(value)) return expression;
    const name = this.nameOf(constant, constant.name || 'table');
    this.constants.push(this.declareConstant(type, name, expression));
    return name;
  }

  value(type: Type, value: Value): Expression {
    return type.kind === 'scalar' ? literal(type, asScalar(value)) : this.composite(type, partsOf(value));
  }

  private composite(type: Type, parts: readonly Value[]): Expression {
    if (type.kind === 'matrix' && this.style.minify)
      return this.construct(
        type,
        parts.flatMap(componentsOf).map((component) => literal(type.scalar, component)),
      );
    const listed = type.kind === 'vector' && isRepeated(parts) ? [parts[0]] : parts;
    return this.construct(
      type,
      listed.map((part, i) => this.value(partType(type, i), part)),
    );
  }
}

export function isRepeated(components: readonly Value[]): boolean {
  for (let i = 1; i < components.length; i++) if (!Object.is(components[i], components[0])) return false;
  return true;
}
