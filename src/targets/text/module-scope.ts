/** The module scope of the output. Structs, constants and globals are named and declared when they are first mentioned. */
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { partType, type Type } from '../../ir/types.js';
import { filledWith, isZeroValue, lanesOf, partsOf, type Scalar, type Value } from '../../ir/values.js';
import { type Expression, literal, primary } from './expression.js';
import type { Names } from './names.js';
import { inner, type Style } from './style.js';

export abstract class ModuleScope {
  readonly structs: string[] = [];
  readonly constants: string[] = [];
  /** The globals that the code mentions. */
  readonly used = new Set<Variable>();
  /** By id: the text of each value that is the same wherever it stands, such as a constant or a name. */
  readonly texts: (Expression | undefined)[];
  protected readonly given = new Map<object | string, string>();

  constructor(
    readonly module: Module,
    readonly names: Names,
    readonly style: Style,
  ) {
    this.texts = new Array(module.idBound);
  }

  abstract construct(type: Type, parts: readonly Expression[]): Expression;
  /** What stands before the `=` of a constant. */
  protected abstract constantHead(type: Type, name: string): string;

  /** The first call chooses the name. One that `isPublic` is of the interface, and is never minified. */
  nameOf(entity: object | string, hint = '', isPublic = false): string {
    let name = this.given.get(entity);
    if (name === undefined) {
      name = this.names.claimForGood(hint);
      if (!isPublic) name = inner(this.style, name);
      this.given.set(entity, name);
    }
    return name;
  }

  /** A constant or undefined value. Tables are declared once, under a name. */
  constant(constant: Inst): Expression {
    const { op, type } = constant;
    const value = op === Op.undef ? filledWith(type, 0) : constant.value;
    const expression = this.value(type, value);
    const isTable = type.kind === 'array' || (type.kind === 'struct' && constant.name !== '');
    if (!isTable || isZeroValue(value)) return expression;
    const name = this.nameOf(constant, constant.name || 'table');
    this.constants.push(`const ${this.constantHead(type, name)} = ${expression.text};`);
    return primary(name);
  }

  value(type: Type, value: Value): Expression {
    if (type.kind === 'scalar') return literal(type, value as Scalar);
    const parts = partsOf(value);
    if (type.kind === 'matrix' && this.style.minify)
      return this.construct(
        type,
        parts.flatMap(lanesOf).map((lane) => literal(type.scalar, lane)),
      );
    const listed = type.kind === 'vector' && isRepeated(parts) ? [parts[0]] : parts;
    return this.construct(
      type,
      listed.map((part, i) => this.value(partType(type, i), part)),
    );
  }
}

export function isRepeated(lanes: readonly Value[]): boolean {
  return lanes.every((lane) => Object.is(lane, lanes[0]));
}

/** The module's text: its sections, with an empty line between those that have anything. */
export function joinSections(sections: readonly (string | readonly string[])[]): string {
  const texts = sections.map((section) => (typeof section === 'string' ? section : section.join('\n')));
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
