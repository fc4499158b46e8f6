/** Describes a legalized module's interface by the names that WebGL's functions take. */
import { variableUses } from '../../analysis/variable-uses.js';
import { isVarying } from '../../interface/slots.js';
import { alignUp } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { asStruct, partType } from '../../ir/type-queries.js';
import { F32, type ImageType, U32 } from '../../ir/types.js';
import { defined } from '../../reflect/json.js';
import type { ResourcePlace, WebGlInterface, WebGlParameter, WebGlTexture } from '../../reflect/webgl.js';
import { ELEMENTS, type InterfaceNames } from './emit/interface-names.js';
import { legalName } from './emit/reserved.js';

/** The uniforms that shared lowerings add, by the names that the manual gives them. */
const PARAMETERS = new Map<string, WebGlParameter['value']>([
  ['gl_BaseVertex', 'base-vertex'],
  ['gl_BaseInstance', 'base-instance'],
  ['gl_DrawID', 'draw-index'],
  ['gl_FramebufferHeight', 'framebuffer-height'],
]);

function placeOf({ set = 0, binding = 0 }: { set?: number; binding?: number }): ResourcePlace {
  return { group: set, binding };
}

function targetOf({ dim, arrayed }: ImageType): WebGlTexture['target'] {
  if (dim === 'cube') return 'TEXTURE_CUBE_MAP';
  return dim === '3d' ? 'TEXTURE_3D' : arrayed ? 'TEXTURE_2D_ARRAY' : 'TEXTURE_2D';
}

/** The steps to a part of an array or struct of resources, such as `[1].map`. */
function pathIn(module: Module, variable: Variable): string {
  let type = module.splitFrom.get(variable)?.type;
  if (!type) return '';
  let text = '';
  for (const step of variable.decorations.path ?? []) {
    const isMember = typeof step === 'string';
    const index: number = isMember ? asStruct(type).members.findIndex(({ name }) => name === step) : step;
    type = partType(type, index);
    text += isMember ? `.${legalName(step)}` : `[${step}]${type.kind === 'array' ? `.${ELEMENTS}` : ''}`;
  }
  return text;
}

function needsFirstVertex(variable: Variable, { stage, conventions }: Module): boolean {
  const { interpolation, fromEitherVertex } = variable.decorations;
  if (conventions.provokingVertex !== 'first' || !isVarying(variable, stage)) return false;
  return interpolation === 'flat' && !fromEitherVertex;
}

function describeParameter({ name: source, type, decorations }: Variable, name: string): WebGlParameter[] {
  const { measures } = decorations;
  const value = measures?.what ?? PARAMETERS.get(source);
  const setter = type === F32 ? 'uniform1f' : type === U32 ? 'uniform1ui' : 'uniform1i';
  return value ? [{ name, value, setter, ...(measures && placeOf(measures)) }] : [];
}

export function describeForWebGl(module: Module, names: InterfaceNames): WebGlInterface {
  const described: WebGlInterface = { blocks: [], textures: [], parameters: [], attributes: [] };
  const uses = variableUses(module);
  for (const variable of module.variables) {
    const { type, space, decorations } = variable;
    const { layout, location, samplerAt, holdsBuffer } = decorations;
    // WebGL refuses to draw unless every block that is declared has a buffer.
    if (layout && (uses.has(variable) || module.rules.keepsUnusedBlocks)) {
      const name = names.ofBlock(variable).text + pathIn(module, variable);
      described.blocks.push({ name, ...placeOf(decorations), size: alignUp(layout.size, 16) });
    }
    const declared = !layout && uses.has(variable) && names.of(module.splitFrom.get(variable) ?? variable);
    if (!declared) continue;
    if (type.kind === 'image') {
      const name = declared.text + pathIn(module, variable);
      const sampler = samplerAt && placeOf(samplerAt);
      described.textures.push(defined({ name, ...placeOf(decorations), target: targetOf(type), sampler, holdsBuffer }));
    } else if (space === 'uniform') described.parameters.push(...describeParameter(variable, declared.text));
    else if (needsFirstVertex(variable, module)) described.provokingVertex = 'first';
    else if (space === 'input' && module.stage === 'vertex')
      described.attributes.push(defined({ name: declared.text, location }));
  }
  return described;
}
