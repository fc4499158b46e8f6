/** Checks the types and decorations of inputs and outputs against Vulkan's rules. */

import { hasVaryings, isArrayed } from '../../interface/slots.js';
import { aShader, type Stage } from '../../ir/interface.js';
import { containsType, isScalarOrVector } from '../../ir/type-queries.js';
import { BOOL, innermostElement, type Type } from '../../ir/types.js';
import { LIMITS } from '../../source/limits.js';
import { Decoration } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import type { Annotations } from './annotations.js';
import { Unsupported, unsupported } from './binary.js';
import type { Reader, SpirvType } from './reader.js';
import type { Declaration } from './variable-rules.js';

/** The most scalars in one input or output: far more than any device allows, but few enough to enumerate. */
const MOST_SCALARS = 1 << 16;

const FROM_EXTENSIONS: readonly Decoration[] = [
  Decoration.PerPrimitiveEXT,
  Decoration.NonUniform,
  Decoration.PerVertexKHR,
];

/** Whether a decoration is allowed on an input or output of the stage. */
function belongs(kind: Decoration, stage: Stage, isInput: boolean): boolean {
  if (kind === Decoration.Index) return stage === 'fragment' && !isInput;
  if (kind === Decoration.PerVertexKHR) return stage === 'fragment' && isInput;
  if (kind === Decoration.Patch) return stage === (isInput ? 'tess_evaluation' : 'tess_control');
  if (kind === Decoration.PerPrimitiveEXT) return stage === (isInput ? 'fragment' : 'mesh');
  if (kind === Decoration.Stream) return stage === 'geometry' && !isInput;
  return kind !== Decoration.XfbBuffer || stage !== 'fragment';
}

/** Checks an input's or output's decorations. One from an unknown extension may change its meaning. */
export function checkDecorations({ binary, module }: Reader, { first }: Annotations, space: string): void {
  for (let each = first; each; each = each.next) {
    const { kind } = each;
    if (kind > Decoration.MaxByteOffsetId && !FROM_EXTENSIONS.includes(kind))
      throw unsupported('Decoration', kind, 'decoration');
    if (!belongs(kind, module.stage, space === 'input'))
      binary.invalid(
        `an ${space} of ${aShader(module.stage)} cannot have the decoration ${spirvName('Decoration', kind)}`,
      );
  }
}

function checkLocation({ binary }: Reader, annotations: Annotations, type: Type): void {
  if ((annotations.get(Decoration.Location) ?? 0) > LIMITS.location)
    binary.fail(`a location may be at most ${LIMITS.location}`);
  if ((annotations.get(Decoration.Index) ?? 0) > 1) binary.invalid('a colour has the index 0 or 1');
  const component = annotations.get(Decoration.Component);
  if (!component) return;
  const inner = innermostElement(type);
  const width = isScalarOrVector(inner) && inner.scalar.bits === 64 ? 2 : 1;
  if (!isScalarOrVector(inner) || component % width !== 0 || component + width * inner.length > 4)
    binary.invalid(`this input or output cannot start at component ${component} of a location`);
}

function checkMembers(r: Reader, type: SpirvType, space: string): void {
  for (let i = 0; i < type.parts.length; i++) {
    const part = type.parts[i];
    if (type.ir.kind === 'struct') {
      const annotations = r.survey.annotationsOf(type.id).member(i);
      checkDecorations(r, annotations, space);
      checkLocation(r, annotations, part.ir);
    }
    checkMembers(r, part, space);
  }
}

function typeError(
  { space, type, inner, annotations }: Declaration,
  stage: Stage,
  isPerPatch: boolean,
): string | undefined {
  const members = inner.ir.kind === 'struct' && !annotations.has(Decoration.Location) ? inner.ir.members : [];
  if (new Set(members.map(({ location }) => location === undefined)).size > 1) return 'lacks the location of a member';
  if (containsType(type.ir, (part) => part === BOOL)) return 'cannot hold a bool';
  const hasVertices = isArrayed(stage, space) ? !isPerPatch : annotations.has(Decoration.PerVertexKHR);
  if (hasVertices && type.ir.kind !== 'array') return 'must be an array';
  if (stage === 'vertex' && space === 'input' && inner.ir.kind === 'struct') return 'cannot be a struct';
  const isColor = stage === 'fragment' && space === 'output';
  return isColor && (!isScalarOrVector(inner.ir) || inner.ir.scalar.bits === 64) ? 'cannot be of this type' : undefined;
}

/** Checks a user-defined input or output. */
export function checkVarying(r: Reader, declared: Declaration, isPerPatch: boolean): void {
  const { binary, module } = r;
  const { space, type, annotations } = declared;
  if (!hasVaryings(module.stage, space))
    throw new Unsupported(`an ${space} of ${aShader(module.stage)} that is not built in`);
  if (type.size > MOST_SCALARS) binary.fail(`an input or output may hold at most ${MOST_SCALARS} scalars`);
  const error = typeError(declared, module.stage, isPerPatch);
  if (error) binary.invalid(`an ${space} of ${aShader(module.stage)} ${error}`);
  checkLocation(r, annotations, type.ir);
  checkMembers(r, type, space);
}
