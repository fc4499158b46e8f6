/** The global scope of GLSL: types, constants and names. */

import { glslTypeName } from '../../../interface/type-names.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { precisionOf } from '../../../ir/precision.js';
import {
  type ArrayType,
  BOOL,
  F32,
  hasScalar,
  imageOf,
  isAggregate,
  isHandle,
  type Precision,
  type StructType,
  scalarOf,
  type Type,
} from '../../../ir/types.js';
import { isZeroValue } from '../../../ir/values.js';
import { walkModule } from '../../../ir/walk.js';
import type { Context } from '../../../target/context.js';
import { DEPTH_RANGE } from '../../../target/es-builtins.js';
import { call, type Expression } from '../../text/expression.js';
import { ModuleScope } from '../../text/module-scope.js';
import { Names } from '../../text/names.js';
import { inner, type Style } from '../../text/style.js';
import { ELEMENTS, InterfaceNames } from './interface-names.js';
import { isKeyword, legalName, legalStem } from './reserved.js';

/** An argument of a built-in function. A constant is one that GLSL would not take from a variable. */
export type Argument = readonly [type: Type, text: Expression, isConstant?: boolean];

type Defaults = Readonly<Record<'float' | 'int', Precision>>;

export class Declarations extends ModuleScope {
  readonly interface: InterfaceNames;
  /** The precision of what has no qualifier. */
  readonly defaults: Defaults;
  /** Functions that call a built-in one, from before the uniform or varying that hides it. */
  readonly forwarders = new Set<string>();
  private readonly members = new Map<StructType, string[]>();
  /** Besides the structs that the interface names, those whose members keep theirs: blocks, and `gl_DepthRange`. */
  private readonly blocks = new Set<Type>();

  constructor(module: Module, context: Context, style: Style) {
    const names = new InterfaceNames(module, context, style);
    super(module, names.scope, style);
    this.interface = names;
    this.defaults = commonestPrecisions(module, style);
    for (const variable of module.variables) {
      const bundle = module.bundles.get(variable);
      if (variable.space === 'private') this.nameOf(variable, variable.name);
      else if (variable.decorations.block || variable.name === DEPTH_RANGE) this.blocks.add(variable.type);
      else if (bundle) this.nameAlike(variable.type, bundle.type);
    }
    for (const fn of module.functions) if (fn !== module.entry) this.nameOf(fn, fn.name);
  }

  /** Minified code does not repeat the language's own defaults. */
  precisionStatements(): string[] {
    const given: Partial<Defaults> =
      this.module.stage === 'vertex' ? { float: 'high', int: 'high' } : { int: 'medium' };
    return (['float', 'int'] as const)
      .filter((kind) => !this.style.minify || given[kind] !== this.defaults[kind])
      .map((kind) => `precision ${this.defaults[kind]}p ${kind};`);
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
    if (isHandle(type))
      return this.style.minify && precision === 'low' && /^sampler(2D|Cube)$/.test(this.type(type))
        ? ''
        : `${precision}p `;
    if (type.kind === 'struct' || type.kind === 'void' || scalarOf(type).class === 'bool') return '';
    return precision === this.defaults[scalarOf(type) === F32 ? 'float' : 'int'] ? '' : `${precision}p `;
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
      const isPublic = this.interface.of(type) || this.blocks.has(type);
      names = type.members.map(({ name }) => inner(isPublic ? {} : this.style, scope.claimAsIs(legalName(name))));
      this.members.set(type, names);
    }
    return names;
  }

  /** What is left of a uniform without its samplers is reached through the whole, and so by the names of that. */
  private nameAlike(rest: Type, whole: Type): void {
    if (rest.kind === 'array' && whole.kind === 'array') this.nameAlike(rest.element, whole.element);
    if (rest.kind !== 'struct' || whole.kind !== 'struct' || rest === whole || this.members.has(rest)) return;
    const indices = new Map(whole.members.map(({ name }, i) => [name, i]));
    const names = rest.members.map(({ name, type }) => {
      const index = indices.get(name) as number;
      this.nameAlike(type, whole.members[index].type);
      return this.memberNames(whole)[index];
    });
    this.members.set(rest, names);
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
    const texts = (list: readonly Argument[]): Expression[] => list.map(([, text]) => text);
    if (!this.interface.has(name)) return call(name, texts(args));
    const passed = args.filter(([, , isConstant]) => !isConstant);
    const operands = args.map((arg) => (arg[2] ? arg[1].text : `p${passed.indexOf(arg)}`));
    const forwarder = this.nameOf(`${name}(${operands.filter((_, i) => args[i][2])})`, `builtin_${name}`);
    const params = passed.map(([type], i) => this.declarator(type, `p${i}`));
    const body = `return ${name}(${operands.join(', ')});`;
    this.forwarders.add(`${this.qualified(result)} ${forwarder}(${params.join(', ')}) { ${body} }`);
    return call(forwarder, texts(passed));
  }
}

/** Whether a variable needs no initializer to start with this value: WebGL clears what has none. */
export function isClear({ op, type, value }: Inst): boolean {
  return op === Op.undef || (op === Op.constant && isAggregate(type) && isZeroValue(value));
}

function commonestPrecisions(module: Module, { minify }: Style): Defaults {
  const [floats, ints] = [0, 1].map(() => ({ high: 0, medium: 0, low: 0 }));
  // With nothing else to go by, a fragment shader's own default saves a statement.
  if (minify && module.stage === 'fragment') ints.medium = 0.5;
  walkModule(module, ({ type, flags }) => {
    if (hasScalar(type) && type.scalar !== BOOL) (type.scalar === F32 ? floats : ints)[precisionOf(flags)]++;
  });
  const commonest = ({ high, medium, low }: typeof ints): Precision =>
    low > high + medium ? 'low' : medium > high ? 'medium' : 'high';
  return { float: commonest(floats), int: commonest(ints) };
}
