/** What the application and the other stage call the parts of a shader's interface. They are named before all else. */
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { StructType, Type } from '../../ir/types.js';
import { isVarying, varyingName } from '../../target/slots.js';
import { Names } from '../text/names.js';
import type { Style } from '../text/style.js';
import { isBuiltinFunction, isKeyword, legalName, legalStem } from './reserved.js';

/** The member of the struct that stands for an inner array, since there are no arrays of arrays. */
export const ELEMENTS = 'e';

/** The one uniform that WebGL itself supplies. */
export const DEPTH_RANGE = 'gl_DepthRange';

/** A variable or bundle, a block's name, a member of a block that has no instance name, or a struct in any of those. */
type Entity = object | string;

type Claim = readonly [entity: Entity, name: string, hint?: string];

export class InterfaceNames {
  /** For the rest of the shader, which may not hide a built-in function. */
  readonly scope = new Names((word) => isKeyword(word) || isBuiltinFunction(word), legalStem);
  /** The names that could not stay, with what they have become. */
  readonly renamed: { name: string; to: string }[] = [];
  private readonly given = new Map<Entity, string>();
  private readonly taken = new Set<string>();

  constructor(
    private readonly module: Module,
    private readonly style: Style,
  ) {
    const variables = module.variables.filter(
      ({ name, space, decorations }) => space !== 'private' && !decorations.builtin && name !== DEPTH_RANGE,
    );
    const claims = variables.flatMap((variable) => this.claimsOf(variable));
    // A name that is legal as it stands never gives way to one that was made up.
    for (const exact of [true, false]) {
      for (const [entity, name, hint = name] of claims) {
        if (this.given.has(entity) || (legalName(hint) === name) !== exact) continue;
        const to = this.scope.claimAsIs(legalName(hint));
        this.given.set(entity, to);
        this.taken.add(to);
        if (to !== name) this.renamed.push({ name, to });
      }
    }
    for (const variable of variables) {
      if (!variable.decorations.block) this.nameStructs(module.bundles.get(variable)?.type ?? variable.type);
      else for (const member of (variable.type as StructType).members) this.nameStructs(member.type);
    }
  }

  of(entity: Entity): string | undefined {
    return this.given.get(entity);
  }

  /** Of a part of an array or struct of resources, that of the whole. */
  ofVariable(variable: Variable): string {
    return this.given.get(this.module.bundles.get(variable) ?? variable) as string;
  }

  /** Of an element of an array of blocks, that of the array. */
  ofBlock(variable: Variable): string {
    return this.given.get(this.blockName(variable) as string) as string;
  }

  has(name: string): boolean {
    return this.taken.has(name);
  }

  private blockName(variable: Variable): string | undefined {
    const { block } = variable.decorations;
    return this.module.bundles.has(variable) ? block?.replace(/\[\d+\]$/, '') : block;
  }

  private claimsOf(variable: Variable): Claim[] {
    const { type, decorations } = variable;
    const whole = this.module.bundles.get(variable) ?? variable;
    if (isVarying(variable, this.module.stage)) {
      const { location, component } = decorations;
      const place = `v_location${location}${component ? `_${component}` : ''}`;
      return [[variable, variable.name, location === undefined ? varyingName(variable) : place]];
    }
    // `gl_FragColor` cannot keep its name in any case.
    if (this.style.minify && variable.space === 'output' && whole.name.startsWith('gl_'))
      return [[whole, whole.name, 'o']];
    const block = this.blockName(variable);
    if (block === undefined) return [[whole, whole.name]];
    if (decorations.anonymous)
      return [[block, block], ...(type as StructType).members.map((member): Claim => [member, member.name])];
    // HLSL gives a block and its instance one name, and only the block's matters to the application.
    const instance = whole.name === block ? `${block}_block` : whole.name;
    return [
      [block, block],
      [whole, instance],
    ];
  }

  private nameStructs(type: Type): void {
    if (type.kind === 'array') this.nameStructs(type.element);
    if (type.kind !== 'struct' || this.given.has(type)) return;
    // Both stages must come to one name for a struct that the source gave none, whatever else they declare.
    const members = type.name === 'Anonymous' ? type.members.map(({ name }) => name) : [];
    this.given.set(type, this.scope.claimForGood([type.name || 'Struct', ...members].join('_')));
    for (const member of type.members) this.nameStructs(member.type);
  }
}
