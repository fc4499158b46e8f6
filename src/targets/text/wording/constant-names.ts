/**
 * Writes a constant operand as the author spelled it, and declares the names in that spelling.
 *
 *   x * 6.2831855   =>   const PI: f32 = 3.1415927;  …  x * (2.0 * PI)
 *
 * A constant takes the spelling of the nearest mention of its value in the statement that uses it. One that the
 * optimizer has carried to another statement keeps its name only if its value is too peculiar to be there by chance.
 */
import { getOrInsert } from '../../../ir/collections.js';
import type { Inst } from '../../../ir/nodes.js';
import { hasScalar } from '../../../ir/type-queries.js';
import { F32, I32, type ScalarType, U32 } from '../../../ir/types.js';
import { componentsOf } from '../../../ir/values.js';
import type { Mention, Spelling } from '../../../ir/wording.js';
import { lastAtOrBefore, type Span } from '../../../source/files.js';
import { type Expression, infix, leaf, member, prefix } from '../expression.js';
import { isRepeated } from '../module-scope.js';
import type { Name } from '../names.js';
import type { Declaration } from '../statements.js';
import type { ConstantScope, ConstantSpeller } from '../style.js';
import { areEqual, componentsPicked, isFaithful, scalarsOf, typeAs, valueAs } from './formulas.js';

interface Declared {
  readonly name: Expression;
  readonly scalar: ScalarType;
}

/** Returns undefined if the source named no constant. */
export function constantNames(scope: ConstantScope): ConstantSpeller | undefined {
  return scope.module.wording.mentions.some(({ spelling }) => spelling) ? new ConstantNames(scope) : undefined;
}

/** A macro has a spelling for each of its uses, so names are told apart by their definitions. */
const keyOf = ({ text, span, value }: Spelling): string => `${text} ${span} ${value}`;

const itself = (span: Span): Span => span;
const spanOf = ({ span }: Mention): Span => span;

class ConstantNames implements ConstantSpeller {
  /** The mentions of each constant that is spelled somewhere, in the order of their spans. */
  private readonly mentions = new Map<Inst, Mention[]>();
  private readonly statements: Span[];
  private readonly globals = new Map<string, Declared>();
  private readonly locals = new Map<string, Declared>();
  private localNames: Name[] = [];
  private localDeclarations: Declaration[] = [];
  /** The spellings that stand for an unsigned number somewhere. */
  private readonly unsigned = new Set<Spelling>();
  private readonly peculiar = new Map<Inst, Spelling | undefined>();

  constructor(private readonly scope: ConstantScope) {
    const { mentions, statements } = scope.module.wording;
    for (const { constant, spelling } of mentions) {
      if (!spelling) continue;
      this.mentions.set(constant, []);
      if (constant.type === U32 && areEqual(valueAs(spelling, U32), constant.value)) this.unsigned.add(spelling);
    }
    for (const mention of mentions) this.mentions.get(mention.constant)?.push(mention);
    for (const list of this.mentions.values()) list.sort((a, b) => a.span - b.span);
    this.statements = statements.toSorted((a, b) => a - b);
  }

  spell(constant: Inst, user: Span): Expression | undefined {
    const spelled = this.spellWhole(constant, user);
    if (spelled || constant.type.kind !== 'vector') return spelled;
    const component = this.spellComponent(constant, user);
    return component && this.scope.construct(constant.type, [component]);
  }

  spellWhole(constant: Inst, user: Span): Expression | undefined {
    const { type, value } = constant;
    if (!hasScalar(type)) return undefined;
    const spelling = this.find(constant, user);
    if (!spelling) return undefined;
    const fits = typeAs(spelling, type.scalar) === type && areEqual(valueAs(spelling, type.scalar), value);
    return fits ? this.write(spelling, type.scalar) : undefined;
  }

  spellComponent({ type, value }: Inst, user: Span): Expression | undefined {
    if (type.kind !== 'vector') return undefined;
    const components = componentsOf(value);
    return isRepeated(components)
      ? this.spellWhole(this.scope.module.constant(type.scalar, components[0]), user)
      : undefined;
  }

  endFunction(): Declaration[] {
    const { localDeclarations } = this;
    for (const name of this.localNames) this.scope.names.release(name);
    this.locals.clear();
    this.localNames = [];
    this.localDeclarations = [];
    return localDeclarations;
  }

  private find(constant: Inst, user: Span): Spelling | undefined {
    const mentions = this.mentions.get(constant);
    if (!mentions) return undefined;
    const { statements } = this;
    const statement = lastAtOrBefore(statements, user, itself);
    const start = statement > 0 ? statements[statement] : 0;
    const end = statements[statement + 1] ?? Infinity;
    const before = lastAtOrBefore(mentions, user, spanOf);
    let nearest: Mention | undefined;
    for (let i = before; i <= before + 1 && i < mentions.length; i++) {
      const { span } = mentions[i];
      if (span >= start && span < end && (!nearest || span - user < Math.abs(user - nearest.span)))
        nearest = mentions[i];
    }
    // All that a macro expands to has one span, so there a literal and a name of one value cannot be told apart.
    if (nearest) return isAmbiguous(mentions, before) ? undefined : nearest.spelling;
    if (!this.peculiar.has(constant)) this.peculiar.set(constant, onlyName(mentions));
    return this.peculiar.get(constant);
  }

  private write(spelling: Spelling, scalar: ScalarType): Expression {
    const { scope } = this;
    const { form, text, operands } = spelling;
    const type = typeAs(spelling, scalar);
    if (form === 'name') {
      const declared = this.declare(spelling, scalar);
      return declared.scalar === scalar ? declared.name : scope.construct(type, [declared.name]);
    }
    if (form === 'literal' || !isFaithful(spelling)) return scope.value(type, valueAs(spelling, scalar));
    if (spelling.scalar !== scalar) return scope.construct(type, [this.write(spelling, spelling.scalar)]);
    const parts = operands.map((operand) => this.write(operand, scalar));
    if (form === 'swizzle')
      return member(
        parts[0],
        componentsPicked(spelling).reduce((all, i) => all + 'xyzw'[i], ''),
      );
    if (form === 'operator') return parts.length === 1 ? prefix(text, parts[0]) : infix(parts[0], text, parts[1]);
    return parts.length === 1 && typeAs(operands[0], scalar) === type ? parts[0] : scope.construct(type, parts);
  }

  /** A library declares every constant in the functions that use it, where it clashes with no name of the caller's. */
  private declare(spelling: Spelling, wanted: ScalarType): Declared {
    const { scope } = this;
    const isLocal = spelling.isLocal || scope.module.privatePrefix !== '';
    return getOrInsert(isLocal ? this.locals : this.globals, keyOf(spelling), () => {
      // WGSL's `const SIZE = 64;` has no type of its own, and mostly stands among unsigned numbers.
      const isUnsigned =
        (wanted === U32 || this.unsigned.has(spelling)) && spelling.scalar === I32 && scope.module.rules.followsWebGpu;
      const scalar = isUnsigned ? U32 : spelling.scalar;
      const type = typeAs(spelling, scalar);
      const value = isFaithful(spelling)
        ? this.write(spelling.operands[0], scalar)
        : scope.value(type, valueAs(spelling, scalar));
      const name = isLocal ? this.claimLocal(spelling.text) : scope.nameOf(spelling, spelling.text);
      const declaration = scope.declareConstant(type, name, value);
      declaration.span = spelling.span;
      (isLocal ? this.localDeclarations : scope.constants).push(declaration);
      return { name, scalar };
    });
  }

  private claimLocal(hint: string): Expression {
    const name = this.scope.names.claim(hint);
    this.localNames.push(name);
    return leaf('symbol', name.text);
  }
}

function isAmbiguous(mentions: readonly Mention[], index: number): boolean {
  const [previous, current] = [mentions[index - 1], mentions[index]];
  return previous?.span === current.span && previous.spelling?.text !== current.spelling?.text;
}

/** The name that all the mentions of a constant use, if the constant has a float of more than two digits. */
function onlyName(mentions: readonly Mention[]): Spelling | undefined {
  const [{ constant, spelling }] = mentions;
  const isPeculiar = scalarsOf(constant.value).some((x) => Math.fround(Number(x.toPrecision(2))) !== x);
  if (spelling?.form !== 'name' || spelling.scalar !== F32 || !isPeculiar) return undefined;
  return mentions.every((one) => one.spelling && keyOf(one.spelling) === keyOf(spelling)) ? spelling : undefined;
}
