/** Reports GLSL's link errors among uniforms and blocks, which the stages of a program share by name. */

import { interfaceName } from '../interface/resources.js';
import { elementLayout, type Layout, matrixOrder, partLayout } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import type { SourceRules } from '../ir/source-rules.js';
import { innermostElement, type Member, type Type } from '../ir/types.js';
import type { Diagnostics } from '../source/diagnostics.js';
import { qualifierDifference, typeDifference } from './differences.js';
import type { LinkOptions } from './options.js';

/** The most samplers that any OpenGL driver offers one stage. */
const MAX_SAMPLERS = 192;

export function checkUniforms(modules: readonly Module[], { dialect }: LinkOptions, diagnostics: Diagnostics): void {
  const declared = new Map<string, { variable: Variable; module: Module }>();
  for (const module of modules) {
    const { rules } = module;
    if (rules.uniformsSharedByName === 'none' || dialect === 'vulkan') continue;
    const onlyOpenGl = rules.uniformsSharedByName === 'all' || dialect === 'opengl';
    let samplers = 0;
    for (const variable of module.variables) {
      const { space, decorations, span } = variable;
      if (space !== 'uniform' && space !== 'storage' && space !== 'counter') continue;
      // Vulkan identifies a resource by its binding alone, so names need not agree.
      if (!onlyOpenGl && space !== 'counter' && decorations.binding !== undefined) continue;
      if (decorations.referenced) samplers += samplerCount(variable.type);
      if (samplers > MAX_SAMPLERS) diagnostics.fatal(span, `a shader may use at most ${MAX_SAMPLERS} samplers`);
      const key = `${decorations.block ? space : 'loose'} ${interfaceName(variable)}`;
      const earlier = declared.get(key);
      if (!earlier) declared.set(key, { variable, module });
      const difference = earlier && uniformDifference(earlier.variable, variable, rules);
      if (difference) {
        diagnostics.error(span, `the ${earlier.module.stage} and ${module.stage} shaders disagree: ${difference}`);
      }
    }
  }
}

function samplerCount(type: Type): number {
  if (type.kind === 'array') return type.length * samplerCount(type.element);
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + samplerCount(member.type), 0);
  return type.kind === 'image' && type.usage === 'combined' ? 1 : 0;
}

function uniformDifference(a: Variable, b: Variable, rules: SourceRules): string | undefined {
  const name = interfaceName(a);
  const [first, second] = [a.decorations, b.decorations];
  const isExcused = rules.ignoresUnusedPrecision && !(first.referenced && second.referenced);
  const samePrecision = rules.uniformsSharingPrecision !== 'none' && !first.block && !isExcused;
  const precision = (path: string, x: Pick<Member, 'precision'>, y: Pick<Member, 'precision'>): string | undefined =>
    samePrecision ? qualifierDifference(path, `${x.precision ?? 'high'}p`, `${y.precision ?? 'high'}p`, '') : undefined;
  const numbered = (qualifier: 'binding' | 'offset' | 'location'): string | undefined =>
    first[qualifier] === undefined || second[qualifier] === undefined
      ? undefined
      : qualifierDifference(name, `at ${qualifier} ${first[qualifier]}`, `at ${qualifier} ${second[qualifier]}`, '');
  const initializersDiffer = a.initializer && b.initializer && `${a.initializer.value}` !== `${b.initializer.value}`;
  return (
    qualifierDifference(name, a.space, b.space, '') ??
    typeDifference(name, a.type, b.type, precision) ??
    precision(name, first, second) ??
    numbered('binding') ??
    numbered('offset') ??
    numbered('location') ??
    (first.layout && second.layout && layoutDifference(name, innermostElement(a.type), first.layout, second.layout)) ??
    (initializersDiffer ? `'${name}' has different initializers` : undefined)
  );
}

function layoutDifference(name: string, type: Type, a: Layout, b: Layout): string | undefined {
  if (type.kind === 'struct') {
    for (const [i, member] of type.members.entries()) {
      const path = `${name}.${member.name}`;
      const [x, y] = [partLayout(a, i), partLayout(b, i)];
      const difference =
        qualifierDifference(path, `at offset ${x.offset}`, `at offset ${y.offset}`, '') ??
        layoutDifference(path, member.type, x.layout, y.layout);
      if (difference) return difference;
    }
  } else if (type.kind === 'matrix' && matrixOrder(a).rowMajor !== matrixOrder(b).rowMajor) {
    return `'${name}' is row_major in only one`;
  } else if (type.kind === 'array') {
    const difference = layoutDifference(`${name}[]`, type.element, elementLayout(a), elementLayout(b));
    if (difference) return difference;
  }
  return a.stride === b.stride ? undefined : `'${name}' has different strides`;
}
