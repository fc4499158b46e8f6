/** The global scope of GLSL: types, constants and names. */
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { precisionOf } from '../../ir/precision.js';
import {
  type ArrayType,
  F32,
  hasScalar,
  imageOf,
  isAggregate,
  isHandle,
  type Precision,
  type StructType,
  scalarOf,
  type Type,
} from '../../ir/types.js';
import { isZeroValue } from '../../ir/values.js';
import { walkModule } from '../../ir/walk.js';
import { glslTypeName } from '../../target/type-names.js';
import { call, type Expression } from '../text/expression.js';
import { ModuleScope } from '../text/module-scope.js';
import { Names } from '../text/names.js';
import type { Style } from '../text/style.js';
import { ELEMENTS, InterfaceNames } from './interface-names.js';
import { isKeyword, legalName, legalStem } from './reserved.js';

/** An argument of a built-in function. */
export type Argument = readonly [type: Type, text: Expression];

export class Declarations extends ModuleScope {
  readonly interface: InterfaceNames;
  /** The precision of floats that have no qualifier. That of integers is high. */
  readonly defaultPrecision: Precision;
  /** Functions that call a built-in one, from before the uniform or varying that hides it. */
  readonly forwarders = new Set<string>();
  private readonly members = new Map<StructType, string[]>();

  constructor(module: Module, style: Style) {
    const names = new InterfaceNames(module);
    super(module, names.scope, style);
    this.interface = names;
    this.defaultPrecision = commonestPrecision(module);
    for (const variable of module.variables) if (variable.space === 'private') this.nameOf(variable, variable.name);
    for (const fn of module.functions) if (fn !== module.entry) this.nameOf(fn, fn.name);
  }

  type(type: Type): string {
    if (type.kind === 'array') return `${this.element(type)}[${type.length}]`;
    if (type.kind === 'struct') return this.struct(type);
    // A uniform that holds several images is declared with its first type, though each of them has become 2D.
    if (type.kind === 'image' && type.dim !== '3d' && type.dim !== 'cube')
      return glslTypeName(imageOf({ ...type, dim: '2d' }));
    return glslTypeName(type);
  }

  /** The type with its precision, if that is not the default. */
  qualified(type: Type, precision: Precision = 'high'): string {
    return this.qualifier(type, precision) + this.type(type);
  }

  /** Such as `mediump vec2 offsets[4]`. */
  declarator(type: Type, name: string, precision: Precision = 'high'): string {
    if (type.kind !== 'array') return `${this.qualified(type, precision)} ${name}`;
    return `${this.qualifier(type, precision)}${this.element(type)} ${name}[${type.length}]`;
  }

  private qualifier(type: Type, precision: Precision): string {
    if (type.kind === 'array') return type.element.kind === 'array' ? '' : this.qualifier(type.element, precision);
    if (isHandle(type)) return `${precision}p `;
    if (type.kind === 'struct' || type.kind === 'void' || scalarOf(type).class === 'bool') return '';
    return precision === (scalarOf(type) === F32 ? this.defaultPrecision : 'high') ? '' : `${precision}p `;
  }

  /** An inner array is wrapped in a struct, which std140 lays out just as it would the array. */
  private element({ element }: ArrayType): string {
    if (element.kind !== 'array') return this.type(element);
    const key = this.type(element);
    if (!this.given.has(key)) {
      this.structs.push(
        `struct ${this.nameOf(key, `array_${key}`, true)} {\n  ${this.declarator(element, ELEMENTS)};\n};`,
      );
    }
    return this.nameOf(key);
  }

  memberNames(type: StructType): string[] {
    let names = this.members.get(type);
    if (!names) {
      const scope = new Names(isKeyword, legalStem);
      names = type.members.map(({ name }) => scope.claimAsIs(legalName(name)));
      this.members.set(type, names);
    }
    return names;
  }

  private struct(type: StructType): string {
    const known = this.given.get(type);
    if (known) return known;
    const names = this.memberNames(type);
    const lines = type.members.map((member, i) => `  ${this.declarator(member.type, names[i], member.precision)};\n`);
    const name = this.interface.of(type) ?? this.nameOf(type, type.name || 'Struct');
    this.given.set(type, name);
    this.structs.push(`struct ${name} {\n${lines.join('')}};`);
    return name;
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    const wraps = type.kind === 'array' && type.element.kind === 'array';
    return call(this.type(type), wraps ? parts.map((part) => call(this.element(type), [part])) : parts);
  }

  protected constantHead(type: Type, name: string): string {
    return this.declarator(type, name);
  }

  /** Calls a built-in function, even one whose name the interface has taken, as `uniform sampler2D texture` does. */
  builtin(name: string, result: Type, args: readonly Argument[]): Expression {
    const texts = args.map(([, text]) => text);
    if (!this.interface.has(name)) return call(name, texts);
    const forwarder = this.nameOf(`${name}()`, `builtin_${name}`);
    const params = args.map(([type], i) => this.declarator(type, `p${i}`));
    const body = `return ${name}(${args.map((_, i) => `p${i}`).join(', ')});`;
    this.forwarders.add(`${this.qualified(result)} ${forwarder}(${params.join(', ')}) { ${body} }`);
    return call(forwarder, texts);
  }
}

/** Whether a variable needs no initializer to start with this value: WebGL clears what has none. */
export function isClear({ op, type, value }: Inst): boolean {
  return op === Op.undef || (op === Op.constant && isAggregate(type) && isZeroValue(value));
}

function commonestPrecision(module: Module): Precision {
  let lead = 0;
  walkModule(module, ({ type, flags }) => {
    if (hasScalar(type) && type.scalar === F32) lead += { high: -1, medium: 1, low: 0 }[precisionOf(flags)];
  });
  return lead > 0 ? 'medium' : 'high';
}
