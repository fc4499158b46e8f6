/**
 * Vulkan tells resources apart by binding, and GLSL ES by name. Where the two stages of a program give one name to
 * uniforms or blocks that differ, the fragment shader's gets another.
 *
 *   layout(binding = 0) uniform UBO { mat4 view; };  layout(binding = 1) uniform UBO { vec4 tint; };
 *   =>   UBO, UBO_fragment
 *
 * A block also gets an instance name if it has one in the other stage, or if a member's name is another's there.
 */

import { bindingKey, interfaceName, pathText } from '../../../interface/resources.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { variablePrecision } from '../../../ir/precision.js';
import { typeName } from '../../../ir/type-name.js';
import type { Type } from '../../../ir/types.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { ProgramPass } from '../../../pass/pass.js';

function shapeOf(type: Type): unknown {
  if (type.kind === 'array') return [type.length, shapeOf(type.element)];
  if (type.kind !== 'struct') return typeName(type);
  return [type.name, type.members.map(({ name, type, precision }) => [name, precision, shapeOf(type)])];
}

function signature(variable: Variable, { splitFrom }: Module): string {
  const { layout, offset } = variable.decorations;
  return JSON.stringify([
    layout,
    offset,
    variablePrecision(variable),
    shapeOf((splitFrom.get(variable) ?? variable).type),
  ]);
}

/** The names that a uniform or a block adds to the global scope, which all stages share. */
function bareNames({ name, type, decorations: { block, anonymous } }: Variable): string[] {
  if (!block) return [name];
  return anonymous && type.kind === 'struct' ? type.members.map((member) => member.name) : [];
}

function areBoundApart({ decorations: a }: Variable, { decorations: b }: Variable): boolean {
  return a.binding !== undefined && b.binding !== undefined && bindingKey(a) !== bindingKey(b);
}

/** The parts of an array or struct of resources are renamed together. */
function rename(module: Module, variable: Variable, suffix: string): void {
  const whole = module.splitFrom.get(variable);
  const { name, type, block } = whole ?? {
    name: variable.name,
    type: variable.type,
    block: variable.decorations.block,
  };
  const renamed = block ? { name, type, block: block + suffix } : { name: name + suffix, type };
  for (const part of whole ? module.variables.filter((other) => module.splitFrom.get(other) === whole) : [variable]) {
    const path = whole ? pathText(part.decorations.path) : '';
    if (renamed.block) part.decorations.block = renamed.block + path;
    else part.pointer.name = renamed.name + path;
    if (whole) module.splitFrom.set(part, renamed);
  }
}

export interface RenameOptions {
  /** The API whose rules the program was linked by, if the caller named one. */
  readonly dialect?: 'vulkan' | 'opengl' | 'es';
}

export function renameConflicts([vertex, fragment]: readonly Module[], { dialect }: RenameOptions): boolean {
  // Under OpenGL's rules, the linker has already checked that uniforms of one name are the same uniform.
  if (!fragment || (dialect ? dialect !== 'vulkan' : fragment.rules.uniformsSharedByName === 'all')) return false;
  const uniformsOf = ({ variables }: Module): Variable[] => variables.filter(({ space }) => space === 'uniform');
  const names = [vertex, fragment].flatMap(uniformsOf).map(interfaceName);
  let suffix = '_fragment';
  for (let i = 2; names.some((name) => name.includes(suffix)); i++) suffix = `_fragment${i}`;
  let changed = false;
  const earlier = new Map(uniformsOf(vertex).map((variable) => [interfaceName(variable), variable]));
  for (const variable of uniformsOf(fragment)) {
    const inVertex = earlier.get(interfaceName(variable));
    if (!inVertex) continue;
    if (areBoundApart(inVertex, variable) || signature(inVertex, vertex) !== signature(variable, fragment)) {
      rename(fragment, variable, suffix);
      changed = true;
    } else if (!variable.decorations.anonymous !== !inVertex.decorations.anonymous)
      changed = nameInstances(variable, inVertex) || changed;
  }
  const owners = new Map(uniformsOf(vertex).flatMap((owner) => bareNames(owner).map((name) => [name, owner])));
  for (const variable of uniformsOf(fragment)) {
    for (const name of bareNames(variable)) {
      const owner = owners.get(name);
      if (owner && interfaceName(owner) !== interfaceName(variable))
        changed = nameInstances(variable, owner) || changed;
    }
  }
  return changed;
}

function nameInstances(...blocks: Variable[]): boolean {
  return blocks.filter((block) => redecorate(block, { anonymous: undefined })).length > 0;
}

export const RENAME_CONFLICTS: ProgramPass<RenameOptions> = { name: 'rename-conflicts', runOnProgram: renameConflicts };
