/** Chooses the names that the application and the other stage look up. They are claimed before all other names. */

import { resourceKind } from '../../../interface/resources.js';
import { isVarying, varyingName } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { asStruct } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import type { Context } from '../../target.js';
import { type Expression, word } from '../../text/expression.js';
import { Names } from '../../text/names.js';
import type { Style } from '../../text/style.js';
import { isSuppliedUniform } from '../builtins.js';
import { isBuiltinFunction, isKeyword, legalName, legalStem } from './reserved.js';

/** The member of the struct that stands for an inner array, since there are no arrays of arrays. */
export const ELEMENTS = 'e';

/**
 * Something that has a name: a variable or the aggregate that it was split from, a block, a member of a block that has
 * no instance name, or a struct in any of those.
 */
type Entity = object | string;

interface Claim {
  readonly entity: Entity;
  readonly variable: Variable;
  readonly name: string;
  /** The text to make a name from, if `name` cannot be kept. Claims of different stages match by their hints. */
  readonly hint?: string;
}

function hasName(variable: Variable): boolean {
  return variable.space !== 'private' && !variable.decorations.builtin && !isSuppliedUniform(variable);
}

function blockName(variable: Variable, { splitFrom }: Module): string | undefined {
  return (splitFrom.get(variable) ?? variable.decorations).block;
}

const FRAGMENT_SUFFIX = '_fs';

/**
 * WebGPU pairs stages from any modules, where equal names mean nothing, and WebGL would link by them. So in such a source,
 * each name that the stages of a program share ends with a suffix for its stage.
 */
function stageSuffix(variable: Variable, { rules, stage }: Module): string {
  if (!rules.followsWebGpu) return '';
  const isAuthors = resourceKind(variable) !== undefined || variable.decorations.measures !== undefined;
  if (stage === 'fragment') return isAuthors ? FRAGMENT_SUFFIX : '';
  // An attribute may not have the name of a uniform of either stage.
  return isAuthors || variable.name.endsWith(FRAGMENT_SUFFIX) ? '_vs' : '';
}

function claimsOf(variable: Variable, module: Module, { minify }: Style): Claim[] {
  const { type, space, decorations } = variable;
  const { location, component } = decorations;
  const whole = module.splitFrom.get(variable) ?? variable;
  const claim = (entity: Entity, name: string, hint = legalName(name) === name ? undefined : name): Claim => ({
    entity,
    variable,
    name,
    hint,
  });
  if (isVarying(variable, module.stage)) {
    const place = location === undefined ? undefined : `v_location${location}${component ? `_${component}` : ''}`;
    return [claim(variable, variable.name, place ?? (decorations.predeclared ? varyingName(variable) : undefined))];
  }
  // `gl_FragColor` cannot keep its name in any case.
  if (minify && space === 'output' && decorations.predeclared) return [claim(whole, whole.name, 'o')];
  const block = blockName(variable, module);
  const suffix = stageSuffix(variable, module);
  const linked = (entity: Entity, name: string, stem = name): Claim =>
    suffix ? claim(entity, name, stem + suffix) : claim(entity, name);
  if (block === undefined) return [linked(whole, whole.name)];
  if (decorations.anonymous) {
    const members = asStruct(type).members.map((member) => linked(member, member.name, `${member.name}_value`));
    return [linked(block, block), ...members];
  }
  // HLSL gives a block and its instance one name, and only the block's matters to the application.
  return [linked(block, block), claim(whole, whole.name === block && !suffix ? `${block}_block` : whole.name)];
}

/** Makes a name for each hint. The names avoid the author's in all stages, so each stage gets the same ones. */
function makeUpNames(claims: readonly Claim[]): Map<string | undefined, string> {
  const scope = new Names(isKeyword);
  const names = new Map<string | undefined, string>();
  for (const name of new Set(claims.filter(({ hint }) => !hint).map(({ name }) => name))) scope.claimAsIs(name);
  for (const { hint } of claims) if (hint && !names.has(hint)) names.set(hint, scope.claimAsIs(legalName(hint)));
  return names;
}

export class InterfaceNames {
  /** The allocator for the shader's other names, which may not hide a built-in function. */
  readonly scope = new Names((word) => isKeyword(word) || isBuiltinFunction(word), legalStem);
  /** The names that could not stay, with what they have become. */
  readonly renamed: { name: string; to: string }[] = [];
  private readonly given = new Map<Entity, Expression>();
  private readonly taken = new Set<string>();

  constructor(
    private readonly module: Module,
    { linked, diagnostics }: Context,
    style: Style,
  ) {
    const claimsIn = (stage: Module): Claim[] =>
      stage.variables.filter(hasName).flatMap((variable) => claimsOf(variable, stage, style));
    const claims = claimsIn(module);
    const madeUp = claims.some(({ hint }) => hint) ? makeUpNames(linked?.flatMap(claimsIn) ?? claims) : undefined;
    for (const exact of [true, false]) {
      for (const { entity, variable, name, hint } of claims) {
        if (this.given.has(entity) || !hint !== exact) continue;
        const to = this.scope.claimAsIs(madeUp?.get(hint) ?? legalName(name));
        if (hint && !linked && to !== legalName(hint) && isVarying(variable, module.stage)) {
          const message = `the other stage would look for '${name}' as '${legalName(hint)}', but that name is taken`;
          diagnostics.fatal(variable.span, message, 'rename what has it, or compile the stages together, as a program');
        }
        this.given.set(entity, word(to));
        this.taken.add(to);
        if (to !== name) this.renamed.push({ name, to });
      }
    }
    for (const variable of module.variables.filter(hasName)) {
      if (!variable.decorations.block) this.nameStructs(module.splitFrom.get(variable)?.type ?? variable.type);
      else for (const member of asStruct(variable.type).members) this.nameStructs(member.type);
    }
  }

  of(entity: Entity): Expression | undefined {
    return this.given.get(entity);
  }

  /** A variable's name. A part of an array or struct of resources has the name of the whole. */
  ofVariable(variable: Variable): Expression {
    return this.given.get(this.module.splitFrom.get(variable) ?? variable) as Expression;
  }

  /** A block's name. An element of an array of blocks has the name of the array. */
  ofBlock(variable: Variable): Expression {
    return this.given.get(blockName(variable, this.module) as string) as Expression;
  }

  has(name: string): boolean {
    return this.taken.has(name);
  }

  private nameStructs(type: Type): void {
    if (type.kind === 'array') this.nameStructs(type.element);
    if (type.kind !== 'struct' || this.given.has(type)) return;
    // Both stages must come to one name for a struct that the source gave none, whatever else they declare.
    const members = type.anonymous ? type.members.map(({ name }) => name) : [];
    this.given.set(type, word(this.scope.claimForGood([type.name || 'Struct', ...members].join('_'))));
    for (const member of type.members) this.nameStructs(member.type);
  }
}
