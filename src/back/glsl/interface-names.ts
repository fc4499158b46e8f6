/** What the application and the other stage call the parts of a shader's interface. They are named before all else. */
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { StructType, Type } from '../../ir/types.js';
import { isVarying, varyingName } from '../../target/slots.js';
import { Names } from '../text/names.js';
import { isBuiltinFunction, isKeyword, legalName } from './reserved.js';

/** The member of the struct that stands for an inner array, since there are no arrays of arrays. */
export const ELEMENTS = 'e';

/** The one uniform that WebGL itself supplies. */
export const DEPTH_RANGE = 'gl_DepthRange';

export class InterfaceNames {
  /** For the rest of the shader, which may not hide a built-in function. */
  readonly scope = new Names((word) => isKeyword(word) || isBuiltinFunction(word));
  /** The names that could not stay, with what they have become. */
  readonly renamed = new Map<string, string>();
  private readonly given = new Map<string | StructType, string>();

  constructor(private readonly module: Module) {
    const wanted = module.variables.flatMap((variable) => this.namesIn(variable));
    // A name that is legal as it stands never gives way to one that was made up.
    for (const exact of [true, false]) {
      for (const [key, hint] of wanted) {
        if (this.given.has(key) || (legalName(hint) === key) !== exact) continue;
        const name = this.scope.claimAsIs(legalName(hint));
        this.given.set(key, name);
        if (name !== key) this.renamed.set(key, name);
      }
    }
    for (const variable of module.variables) {
      if (!isInInterface(variable) || variable.name === DEPTH_RANGE) continue;
      const type = module.bundles.get(variable)?.type ?? variable.type;
      if (!variable.decorations.block) this.nameStructs(type);
      else for (const member of blockType(type).members) this.nameStructs(member.type);
    }
  }

  /** Of a variable, a block, a member of a block that has no instance name, or a struct that any of those holds. */
  of(entity: string | StructType): string | undefined {
    return this.given.get(entity);
  }

  /** What is declared for a variable, which may be but a part of it. */
  rootName(variable: Variable): string {
    const name = this.module.bundles.get(variable)?.name ?? variable.name;
    return name === blockName(variable) ? `${name}_block` : name;
  }

  private namesIn(variable: Variable): [name: string, hint: string][] {
    const { name, type, decorations } = variable;
    if (!isInInterface(variable) || name === DEPTH_RANGE) return [];
    if (isVarying(variable, this.module.stage)) {
      const { location, component } = decorations;
      const place = `v_location${location}${component ? `_${component}` : ''}`;
      return [[name, location === undefined ? varyingName(variable) : place]];
    }
    const block = blockName(variable);
    const own = decorations.anonymous
      ? blockType(type).members.map((member) => member.name)
      : [this.rootName(variable)];
    return [...(block === undefined ? [] : [block]), ...own].map((word) => [word, word]);
  }

  private nameStructs(type: Type): void {
    if (type.kind === 'array') this.nameStructs(type.element);
    if (type.kind !== 'struct' || this.given.has(type)) return;
    this.given.set(type, this.scope.claimForGood(legalName(type.name || 'Struct')));
    for (const member of type.members) this.nameStructs(member.type);
  }
}

function isInInterface({ space, decorations }: Variable): boolean {
  return space !== 'private' && !decorations.builtin;
}

export function blockName({ decorations }: Variable): string | undefined {
  return decorations.block?.replace(/(\[\d+\])+$/, '');
}

export function blockType(type: Type): StructType {
  return type.kind === 'array' ? blockType(type.element) : (type as StructType);
}

/** The steps from a uniform to a part of it, such as `[1].map`, as the output spells them. */
export function spellPath(path: string): string {
  return path.replace(/(?<=\.)[^.[]+/g, legalName).replaceAll('][', `].${ELEMENTS}[`);
}
