/** The global scope of GLSL: types, constants and names. */

import { glslTypeName } from '../../../interface/type-names.js';
import { getOrInsert, mustGet } from '../../../ir/collections.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { precisionOf } from '../../../ir/precision.js';
import { hasScalar, isAggregate, isHandle, scalarOf } from '../../../ir/type-queries.js';
import { type ArrayType, BOOL, F32, imageWith, type Precision, type StructType, type Type } from '../../../ir/types.js';
import { isZeroValue } from '../../../ir/values.js';
import { walkModule } from '../../../ir/walk.js';
import { NO_SPAN } from '../../../source/files.js';
import type { Context } from '../../target.js';
import { call, type Expression, element, leaf, member, word } from '../../text/expression.js';
import { ModuleScope } from '../../text/module-scope.js';
import { Names } from '../../text/names.js';
import { Declaration, simple } from '../../text/statements.js';
import type { Style } from '../../text/style.js';
import { type Directive, directive, type FunctionDefinition, type QualifiedType, struct } from '../../text/tree.js';
import { ELEMENTS, InterfaceNames } from './interface-names.js';
import { isKeyword, legalName, legalStem } from './reserved.js';

/** An argument of a built-in function. `constant` is its IR, if GLSL would not take it from a variable. */
export type Argument = readonly [type: Type, value: Expression, constant?: Inst];

type Defaults = Readonly<Record<'float' | 'int', Precision>>;

export class Declarations extends ModuleScope {
  readonly interface: InterfaceNames;
  /** The default precisions, which apply to declarations that have no qualifier. */
  readonly defaults: Defaults;
  /** Wrappers for the built-in functions that a uniform or varying hides, by signature. They are declared before it. */
  readonly forwarders = new Map<string, FunctionDefinition>();
  private readonly members = new Map<StructType, Expression[]>();
  /** The structs whose members keep their names, besides those in `interface`: blocks, and `gl_DepthRange`. */
  private readonly blocks = new Set<Type>();

  constructor(module: Module, context: Context, style: Style) {
    const names = new InterfaceNames(module, context, style);
    super(module, names.scope, style);
    this.interface = names;
    this.defaults = commonestPrecisions(module, style);
    this.claimExports();
    for (const variable of module.variables) {
      const whole = module.splitFrom.get(variable);
      if (variable.space === 'private') this.nameOf(variable, variable.name);
      else if (variable.decorations.block || variable.decorations.predeclared === 'depthRange')
        this.blocks.add(variable.type);
      else if (whole) this.nameAlike(variable.type, whole.type);
    }
    for (const fn of module.functions) if (!module.isEntry(fn)) this.nameOf(fn, fn.name);
  }

  /** Minified code does not repeat the language's own defaults, and a library leaves them to the shader around it. */
  precisionStatements(): Directive[] {
    if (this.module.isLibrary) return [];
    const given: Partial<Defaults> =
      this.module.stage === 'vertex' ? { float: 'high', int: 'high' } : { int: 'medium' };
    return (['float', 'int'] as const)
      .filter((kind) => !this.style.minify || given[kind] !== this.defaults[kind])
      .map((kind) => directive(['precision', `${this.defaults[kind]}p`, kind]));
  }

  protected spellType(type: Type): Expression {
    if (type.kind === 'array') return element(this.elementType(type), type.length);
    if (type.kind === 'struct') return this.struct(type);
    // A uniform that holds several images is declared with its first type, though each of them has become 2D.
    const isFlat = type.kind === 'image' && type.dim !== '3d' && type.dim !== 'cube';
    return word(glslTypeName(isFlat ? imageWith(type, { dim: '2d' }) : type));
  }

  /** The type with its precision, if that is not the default. */
  qualified(type: Type, precision: Precision = 'high'): QualifiedType {
    return { qualifiers: this.needsPrecision(type, precision) ? [word(`${precision}p`)] : [], type: this.type(type) };
  }

  /** A declaration such as `uniform mediump vec2 offsets[4]`, where `uniform` is among `leading`. */
  declare(type: Type, name: Expression, precision: Precision = 'high', leading: Expression[] = []): Declaration {
    const qualifiers = this.needsPrecision(type, precision) ? [...leading, word(`${precision}p`)] : leading;
    const spelled = type.kind === 'array' ? this.elementType(type) : this.type(type);
    const declaration = new Declaration(qualifiers, name, spelled);
    if (type.kind === 'array') declaration.length = type.length;
    return declaration;
  }

  private needsPrecision(type: Type, precision: Precision): boolean {
    if (type.kind === 'array') return type.element.kind !== 'array' && this.needsPrecision(type.element, precision);
    if (isHandle(type))
      return !(this.style.minify && precision === 'low' && /^sampler(2D|Cube)$/.test(this.type(type).text));
    if (type.kind === 'struct' || type.kind === 'void' || scalarOf(type).class === 'bool') return false;
    return this.module.isLibrary || precision !== this.defaults[type.scalar === F32 ? 'float' : 'int'];
  }

  /** An inner array is wrapped in a struct, which std140 lays out just as it would the array. */
  private elementType({ element: inner }: ArrayType): Expression {
    if (inner.kind !== 'array') return this.type(inner);
    const key = `${this.elementType(inner).text}[${inner.length}]`;
    if (!this.given.has(key))
      this.structs.push(struct(this.nameOf(key, `array_${key}`, true), [this.declare(inner, word(ELEMENTS))]));
    return this.nameOf(key);
  }

  memberNames(type: StructType): Expression[] {
    return getOrInsert(this.members, type, () => {
      const scope = new Names(isKeyword, legalStem);
      const isPublic = this.interface.of(type) || this.blocks.has(type) || this.exportedStructs.has(type);
      return type.members.map(({ name }) => leaf(isPublic ? 'word' : 'field', scope.claimAsIs(legalName(name))));
    });
  }

  /** Gives the struct that is left of a uniform without its samplers the member names of the `whole` uniform. */
  private nameAlike(rest: Type, whole: Type): void {
    if (rest.kind === 'array' && whole.kind === 'array') this.nameAlike(rest.element, whole.element);
    if (rest.kind !== 'struct' || whole.kind !== 'struct' || rest === whole || this.members.has(rest)) return;
    const indices = new Map(whole.members.map(({ name }, i) => [name, i]));
    const names = rest.members.map(({ name, type }) => {
      const index = mustGet(indices, name);
      this.nameAlike(type, whole.members[index].type);
      return this.memberNames(whole)[index];
    });
    this.members.set(rest, names);
  }

  private struct(type: StructType): Expression {
    const names = this.memberNames(type);
    const members = type.members.map((each, i) => this.declare(each.type, names[i], each.precision));
    const name = this.interface.of(type) ?? this.nameOf(type, type.name || 'Struct');
    this.structs.push(struct(name, members));
    return name;
  }

  /** A member, component, column or element. An index that is not a constant is an expression. */
  part(whole: Expression, type: Type, index: Expression | number): Expression {
    if (typeof index === 'number' && type.kind === 'struct') return member(whole, this.memberNames(type)[index]);
    if (typeof index === 'number' && type.kind === 'vector') return member(whole, 'xyzw'[index]);
    const part = element(whole, index);
    return type.kind === 'array' && type.element.kind === 'array' ? member(part, ELEMENTS) : part;
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    const wraps = type.kind === 'array' && type.element.kind === 'array';
    return call(this.type(type), wraps ? parts.map((part) => call(this.elementType(type), [part])) : parts);
  }

  declareConstant(type: Type, name: Expression, value: Expression): Declaration {
    return Object.assign(this.declare(type, name, 'high', [word('const')]), { value });
  }

  /** Calls a built-in function, even one whose name the interface has taken, as `uniform sampler2D texture` does. */
  builtin(name: string, result: Type, args: readonly Argument[]): Expression {
    const values = (list: readonly Argument[]): Expression[] => list.map(([, value]) => value);
    if (!this.interface.has(name)) return call(name, values(args));
    const passed = args.filter(([, , constant]) => !constant);
    const constants = args.flatMap(([, , constant]) => constant?.value ?? []);
    const forwarder = this.nameOf(`${name}(${constants})`, `builtin_${name}`);
    const parameters = passed.map(([type], i) => this.declare(type, word(`p${i}`)));
    const operands = args.map((arg) => (arg[2] ? arg[1] : parameters[passed.indexOf(arg)].name));
    this.forwarders.set(`${forwarder.text}(${parameters.map(({ type }) => type?.text)})`, {
      kind: 'function',
      span: NO_SPAN,
      name: forwarder,
      parameters,
      result: this.qualified(result),
      body: [simple('return', call(name, operands))],
      isOneLine: true,
    });
    return call(forwarder, values(passed));
  }
}

/** Whether a variable needs no initializer to start with this value: WebGL clears what has none. */
export function isClear(value: Inst): boolean {
  return value.op === Op.undef || (value.op === Op.constant && isAggregate(value.type) && isZeroValue(value.value));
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
