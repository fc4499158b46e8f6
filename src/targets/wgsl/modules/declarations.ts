/** The module scope of a module that keeps its author's interface: the names, the attributes and the overrides. */

import { isOpen } from '../../../interface/sizes.js';
import { templateOf } from '../../../interface/wgsl-type-names.js';
import type { Module } from '../../../ir/module.js';
import { Flag, type Func, type Inst, type Variable } from '../../../ir/nodes.js';
import { isPortList, type Port, type Ports } from '../../../ir/signature.js';
import { asStruct, isBytes } from '../../../ir/type-queries.js';
import { atomicOf, innermostElement, type Override, type StructType, type Type, U32, U64 } from '../../../ir/types.js';
import { asNumber, partsOf, type Value } from '../../../ir/values.js';
import { call, type Expression, leaf, template, word } from '../../text/expression.js';
import type { LimitCheck } from '../../text/limits.js';
import { literal } from '../../text/literals.js';
import { Precedence } from '../../text/precedence.js';
import { Declaration } from '../../text/statements.js';
import type { Style } from '../../text/style.js';
import { attribute, Declarations, spelledTemplate } from '../emit/declarations.js';
import { builtinName } from '../emit/entry-point.js';
import { spellOperation } from '../emit/operations.js';
import { isReserved } from '../emit/reserved.js';
import { isMask, isPackedTable } from './hexadecimal.js';
import { findScalarLookups } from './lookups.js';

export interface ModuleStyle extends Style {
  /** Resources, structs and parameters that have the name of a built-in are renamed, so that they hide none. */
  readonly unhidesBuiltins?: boolean;
}

const INTERPOLATIONS = { smooth: 'perspective', noperspective: 'linear', flat: 'flat' };

/** Minified code leaves out an interpolation that is the default. */
export function portAttributes(port: Port, { minify }: Style): Expression[] {
  const { builtin, location = 0, index, interpolation, sampling, invariant, depth } = port;
  const list = [
    builtin ? attribute('builtin', builtinName(builtin), ...(depth ? [depth] : [])) : attribute('location', location),
  ];
  if (invariant) list.unshift(attribute('invariant'));
  if (index !== undefined) list.push(attribute('blend_src', index));
  const isDefault = interpolation === 'smooth' && (sampling ?? 'center') === 'center';
  if (interpolation && interpolation !== 'pervertex' && !(minify && isDefault))
    list.push(attribute('interpolate', INTERPOLATIONS[interpolation], ...(sampling ? [sampling] : [])));
  return list;
}

export function hasLocation(ports: Ports | undefined): boolean {
  return ports !== undefined && !isPortList(ports) && !ports.builtin;
}

export function isResource({ space }: Variable): boolean {
  return space !== 'private' && space !== 'workgroup';
}

export class ModuleDeclarations extends Declarations {
  /** Whether a name that was kept is also that of a built-in, which the code may need. */
  hidesBuiltins = false;
  /** A built-in that the code needs and a function hides. The code may be valid, and would then call that function. */
  misdirected: string | undefined = undefined;
  readonly scalarLookups = findScalarLookups(this.module);
  /** The structs that are in a buffer or in an export's signature, whose names other code may use. */
  private readonly shared = new Set<StructType>();
  private readonly ports = new Map<StructType, readonly Port[]>();

  constructor(
    module: Module,
    limits: LimitCheck,
    override readonly style: ModuleStyle,
  ) {
    super(module, limits, style);
  }

  /** The names of the interface are claimed first, since no other name may push one aside. */
  override nameGlobals(): void {
    const { module } = this;
    for (const fn of module.roots) this.keepName(fn, fn.name, true);
    for (const override of module.overrides.keys()) this.keepName(override, override.name, true);
    for (const variable of module.variables.filter(isResource)) {
      this.keepName(variable, variable.name);
      this.share(variable.type);
    }
    for (const { params, returnType } of module.exports)
      for (const type of [...params.map((param) => param.type), returnType]) this.share(type);
    for (const { fn, signature } of module.entryPoints) {
      // No later name at module scope is one that has been claimed before.
      for (const [i, { name }] of fn.params.entries())
        if (hasLocation(signature?.parameters[i])) this.names.release(this.names.claim(name, false, true));
    }
    for (const { fn, signature } of module.entryPoints) {
      for (const [i, { type }] of fn.params.entries()) this.notePorts(type, signature?.parameters[i]);
      this.notePorts(fn.returnType, signature?.result);
    }
    for (const variable of module.variables) this.nameOf(variable, variable.name);
    for (const fn of module.functions) this.nameOf(fn, fn.name);
  }

  /** Says whether a name of the interface can stay as it is. `isNeeded` is for those that a pipeline refers to. */
  mayKeep(name: string, isNeeded = false): boolean {
    if (name === 'main' || !isReserved(name)) return true;
    if (this.style.unhidesBuiltins && !isNeeded) return false;
    this.hidesBuiltins = true;
    return true;
  }

  /** Looks in an expression for the call of a built-in that has the name of an export. */
  noteBuiltins({ kind, operands }: Expression): void {
    const [callee] = operands;
    const hides = (fn: Func): boolean => fn.name === callee.text && this.nameOf(fn) !== callee;
    if (kind === 'call' && this.module.exports.some(hides)) this.misdirected = callee.text;
    for (const operand of operands) this.noteBuiltins(operand);
  }

  private keepName(entity: object, name: string, isNeeded = false): void {
    const text = this.mayKeep(name, isNeeded) ? this.names.claimAsIs(name) : this.names.claimForGood(name);
    this.given.set(entity, word(text));
  }

  private share(whole: Type): void {
    const type = innermostElement(whole.kind === 'pointer' ? whole.pointee : whole);
    if (type.kind !== 'struct' || this.shared.has(type)) return;
    this.shared.add(type);
    this.keepName(type, type.name);
    for (const member of type.members) this.share(member.type);
  }

  private notePorts(type: Type, ports: Ports | undefined): void {
    if (!ports || !isPortList(ports)) return;
    const struct = asStruct(type);
    this.ports.set(struct, ports);
    this.nameOf(struct, struct.name);
  }

  protected override memberNames(type: StructType): Expression[] {
    const ports = this.ports.get(type);
    const isPublic = (i: number): boolean => this.shared.has(type) || (ports !== undefined && !ports[i].builtin);
    return type.members.map(({ name }, i) => leaf(isPublic(i) ? 'word' : 'field', name));
  }

  protected override memberAttributes(type: StructType, index: number): Expression[] {
    const port = this.ports.get(type)?.[index];
    const { size, align } = type.members[index];
    const list = port ? portAttributes(port, this.style) : [];
    if (align) list.push(attribute('align', align));
    if (size) list.push(attribute('size', size));
    return list;
  }

  /** A pointer into a buffer and a storage texture have their access in their type. */
  parameterType({ type, flags }: Inst): Expression {
    const access = { readonly: (flags & Flag.readonly) !== 0, writeonly: (flags & Flag.writeonly) !== 0 };
    if (type.kind === 'image') return spelledTemplate(templateOf(type, access));
    if (type.kind !== 'pointer') return this.type(type);
    const mode = type.space === 'storage' && !access.readonly ? ['read_write'] : [];
    return template('ptr', type.space === 'push' ? 'immediate' : type.space, this.type(type.pointee), ...mode);
  }

  protected override spellType(type: Type): Expression {
    if (type === atomicOf(U64)) return template('atomic', 'vec2u');
    if (type.kind !== 'array') return super.spellType(type);
    const { override } = type;
    const isFormula = override?.formula !== undefined && isOpen(this.module, override);
    if (!isFormula && !isBytes(type)) return super.spellType(type);
    if (type.length === 0) return word('buffer');
    const size = override ? this.size(override) : word(`${type.length}`);
    // A `>` in the length would close the template.
    const length = override && size.precedence >= Precedence.shift ? call(override.type.name, [size]) : size;
    const spelled = isBytes(type) ? template('buffer', length) : template('array', this.type(type.element), length);
    const isPassed = this.module.functions.some(({ params }) =>
      params.some((param) => param.type.kind === 'pointer' && param.pointee === type),
    );
    if (!isFormula || !isPassed) return spelled;
    // Each mention of an array whose length is an expression is a type of its own.
    const name = this.nameOf(type, 'Sized');
    this.constants.push(new Declaration([word('alias')], name, undefined, spelled));
    return name;
  }

  override value(type: Type, value: Value): Expression {
    const hexadecimal = (n: number, digits: number): Expression => word(`0x${n.toString(16).padStart(digits, '0')}u`);
    if (type === U32 && isMask(asNumber(value))) return hexadecimal(asNumber(value), 0);
    const words = type.kind === 'array' && type.element === U32 ? partsOf(value).map(asNumber) : [];
    if (words.length === 0 || !isPackedTable(words)) return super.value(type, value);
    return this.construct(
      type,
      words.map((n) => hexadecimal(n, 8)),
    );
  }

  /** Spells an override-expression in place, so that the module gains no override. */
  override size(override: Override): Expression {
    const { formula, type, value } = override;
    if (this.module.overrides.has(override)) return this.nameOf(override);
    if (!formula || !isOpen(this.module, override)) return literal(type, value);
    const operands = formula.operands.map((operand) => this.size(operand));
    return spellOperation({ op: formula.op, type, args: formula.operands, imm: 0 }, operands, this);
  }

  override(override: Override, { span }: Inst): Declaration {
    const { specId = 0, implicitId, required, initializer, type, value } = override;
    const initial = required ? undefined : initializer ? this.size(initializer) : literal(type, value);
    const qualifiers = implicitId ? [word('override')] : [attribute('id', specId), word('override')];
    const spelled = initial && this.style.minify ? undefined : this.type(type);
    return new Declaration(qualifiers, this.nameOf(override), spelled, initial, span);
  }

  override global(variable: Variable): Declaration {
    const { space, type, span } = variable;
    if (space !== 'push') return super.global(variable);
    return new Declaration([template('var', 'immediate')], this.nameOf(variable), this.type(type), undefined, span);
  }
}
