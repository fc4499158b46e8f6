/** Checks `var`, `let`, `const`, `override` and `const_assert`, at module scope and in functions. */
import { LIMITS } from '../../../source/limits.js';
import type { Assertion, Variable } from '../parse/syntax.js';
import {
  type ConstantSymbol,
  type Expr,
  Kind,
  node,
  type OverrideSymbol,
  Phase,
  rootIdentifier,
  type ValueSymbol,
  type VariableSymbol,
} from '../tree/expressions.js';
import { isConstructible } from '../types/queries.js';
import { type AddressSpace, BOOL, Trait, type Type } from '../types/types.js';
import { accessMode, checkStoreType } from './address-spaces.js';
import { numberOf, readAttributes } from './attributes.js';
import type { Checker } from './checker.js';
import { concrete, convert, quoted, requirePhase, value } from './conversions.js';
import { enumerant } from './names.js';
import { ADDRESS_SPACES } from './predeclared.js';
import { SPELLER } from './spellings.js';
import { checkType } from './types.js';

interface Typed {
  readonly type: Type;
  readonly initializer: Expr | undefined;
}

/** The type of a declaration, as written or inferred, and its initializer, which must be known by `phase`. */
function typed(c: Checker, syntax: Variable, phase: Phase): Typed {
  const declared = syntax.type && checkType(c, syntax.type);
  if (!syntax.initializer) {
    if (declared) return { type: declared, initializer: undefined };
    return c.fail(syntax.span, `'${syntax.word.text}' needs a type or an initializer`);
  }
  let initializer = value(c, syntax.initializer);
  if (initializer.phase > phase) requirePhase(c, initializer, phase, `the value of '${syntax.word.text}'`);
  if (!declared) initializer = syntax.kind === 'const' ? initializer : concrete(c, initializer);
  else if (declared !== initializer.type)
    initializer = convert(c, initializer, declared, `the value of '${syntax.word.text}'`);
  return { type: initializer.type, initializer };
}

export function checkConst(c: Checker, syntax: Variable, isLocal = false): ConstantSymbol {
  const { initializer } = typed(c, syntax, Phase.const);
  if (initializer?.kind !== Kind.constant) throw new TypeError('a const-expression has not been folded');
  const { word, span } = syntax;
  const { type, args, detail } = initializer;
  const named = node(Kind.constant, type, initializer.span, args, detail, Phase.const);
  named.name = word.text;
  named.spelling = SPELLER.named(word.text, initializer, span, isLocal);
  return { kind: 'constant', name: word.text, span, value: named };
}

/** `index` is the position that the value takes among the function's locals. */
export function checkLet(c: Checker, syntax: Variable, index: number): ValueSymbol {
  const { type, initializer } = typed(c, syntax, Phase.runtime);
  const root = initializer && type.kind === 'pointer' ? rootIdentifier(initializer) : undefined;
  return { kind: 'let', name: syntax.word.text, span: syntax.span, type, index, initializer, root, io: undefined };
}

const HIGHEST_ID = 65535;

export function checkOverride(c: Checker, syntax: Variable): OverrideSymbol {
  const { word, span } = syntax;
  const { type, initializer } = typed(c, syntax, Phase.override);
  if (type.kind !== 'scalar')
    return c.fail(span, `an override must be a scalar, and not ${quoted(type)}`, 'declare one for each component');
  const id = numberOf(c, readAttributes(c, syntax.attributes, 'an override').get('id'));
  if (id !== undefined) {
    const [attribute] = syntax.attributes;
    if (id > HIGHEST_ID) c.error(attribute.span, `an id must be at most ${HIGHEST_ID}, but it is ${id}`);
    if (c.overrideIds.has(id)) c.error(attribute.span, `'${c.overrideIds.get(id)}' already has '@id(${id})'`);
    c.overrideIds.set(id, word.text);
  }
  return { kind: 'override', name: word.text, span, type, index: c.program.overrides.length, id, initializer };
}

function addressSpace(c: Checker, { template, span }: Variable, type: Type): AddressSpace {
  if (template.length > 2) c.fail(template[2].span, "'var' takes only an address space and an access mode");
  const written = template.length > 0 ? enumerant(c, template[0], 'address space', ADDRESS_SPACES) : undefined;
  const isHandle = (type.traits & Trait.handle) !== 0;
  if (c.function) {
    if (written && written !== 'function') c.fail(span, `a 'var<${written}>' can only be declared at module scope`);
    if (!isConstructible(type))
      c.fail(
        span,
        `a variable in a function cannot hold ${quoted(type)}`,
        isHandle || type.kind === 'pointer' ? "use 'let'" : undefined,
      );
    return 'function';
  }
  if (written === 'function') c.fail(span, "a 'var<function>' can only be declared in a function");
  if (written && isHandle) c.fail(template[0].span, `${quoted(type)} takes no address space`, "write just 'var'");
  if (written || isHandle) return written ?? 'handle';
  return c.fail(span, 'a variable at module scope needs an address space', "write 'var<private>' or 'var<uniform>'");
}

/** `index` is the position that the variable takes among the function's locals, or the program's variables. */
export function checkVar(c: Checker, syntax: Variable, index: number): VariableSymbol {
  const { word, span } = syntax;
  const { type, initializer } = typed(c, syntax, c.function ? Phase.runtime : Phase.override);
  const space = addressSpace(c, syntax, type);
  const access = accessMode(c, space, syntax.template.at(1));
  if (space !== 'handle') checkStoreType(c, type, space, access, syntax.type?.span ?? span, false);
  if (space === 'function' || space === 'private') c.checkValueSize(type, span);
  else if (initializer)
    c.error(initializer.span, `a variable in the address space '${space}' cannot have an initializer`);
  if (space !== 'storage' && type.scalars > LIMITS.typeSize)
    c.fail(span, `this variable holds more than the limit of ${LIMITS.typeSize} scalars`);
  let group: number | undefined;
  let binding: number | undefined;
  if (space !== 'function') {
    c.budget.spend('members', type.nestedMembers, span);
    const attributes = readAttributes(c, syntax.attributes, 'a variable');
    group = numberOf(c, attributes.get('group'));
    binding = numberOf(c, attributes.get('binding'));
    if (space === 'uniform' || space === 'storage' || space === 'handle') {
      if (attributes.size < 2) c.error(span, `'${word.text}' is a resource, and so needs '@group' and '@binding'`);
    } else if (attributes.size > 0)
      c.error(span, `a 'var<${space}>' is no resource, and so has no '@group' or '@binding'`);
  }
  return { kind: 'variable', name: word.text, span, type, space, access, index, initializer, group, binding };
}

export function checkAssertion(c: Checker, { condition, span }: Assertion): void {
  const what = "the condition of 'const_assert'";
  const holds = convert(c, value(c, condition), BOOL, what);
  requirePhase(c, holds, Phase.const, what);
  if (holds.detail === false) c.error(span, 'this assertion does not hold');
}
