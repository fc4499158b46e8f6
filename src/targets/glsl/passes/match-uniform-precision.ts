/**
 * Makes a uniform `highp` wherever its stages could disagree on its precision. GLSL ES 3.10 lets them for the members
 * of a block, and desktop GLSL and Vulkan for any uniform, but WebGL does not link them then.
 *
 *   uniform Scene { highp vec4 tint; };  uniform Scene { mediump vec4 tint; };   =>   highp in both
 *
 * A stage that is compiled alone cannot see the other, so it raises all that may differ. A source that WebGL takes as
 * it is keeps its precisions, so that it still links with a stage that was not translated.
 */

import { interfaceName } from '../../../interface/resources.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { variablePrecision, withPrecision } from '../../../ir/precision.js';
import type { Member, Type } from '../../../ir/types.js';
import type { ProgramPass } from '../../../pass/pass.js';

export function matchUniformPrecision(modules: readonly Module[]): boolean {
  const uniforms = modules.map(({ variables }) => variables.filter(({ space }) => space === 'uniform'));
  if (modules.length === 1) {
    const sharing = modules[0].rules.uniformsSharingPrecision;
    if (sharing === 'all') return false;
    return (
      uniforms[0].filter((variable) => (variable.decorations.block || sharing === 'none') && raise(variable)).length > 0
    );
  }
  const earlier = new Map(uniforms[0].map((variable) => [interfaceName(variable), variable]));
  const disagreeing = uniforms[1].flatMap((variable) => {
    const inVertex = earlier.get(interfaceName(variable));
    const isShared = inVertex?.decorations.referenced || inVertex?.decorations.block;
    return inVertex && isShared && precisionsOf(inVertex) !== precisionsOf(variable) ? [inVertex, variable] : [];
  });
  return disagreeing.filter(raise).length > 0;
}

/** The members of all the structs in a type, at any depth. */
function membersOf(type: Type): Member[] {
  if (type.kind === 'array') return membersOf(type.element);
  return type.kind === 'struct' ? type.members.flatMap((member) => [member, ...membersOf(member.type)]) : [];
}

function precisionsOf(variable: Variable): string {
  return [variablePrecision(variable), ...membersOf(variable.type).map(({ precision = 'high' }) => precision)].join();
}

/**
 * Makes a uniform `highp` throughout, and returns whether any part was lower. A struct belongs to one module, so its
 * members can change in place.
 */
function raise(variable: Variable): boolean {
  const { decorations, pointer, type } = variable;
  const isLower = /medium|low/.test(precisionsOf(variable));
  decorations.precision &&= undefined;
  pointer.flags = withPrecision(pointer.flags, 'high');
  for (const member of membersOf(type)) if (member.precision) Object.assign(member, { precision: undefined });
  return isLower;
}

export const MATCH_UNIFORM_PRECISION: ProgramPass = {
  name: 'match-uniform-precision',
  runOnProgram: matchUniformPrecision,
};
