/** `GL_EXT_mesh_shader`: the task and mesh stages. */
import type { Builtin } from '../../../ir/interface.js';
import { MESH_INTRINSICS } from '../../../ir/opcodes/vulkan/rays.js';
import { arrayOf, structOf, U32 } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { intrinsic, type Recipe } from '../../shared/recipes.js';
import { type BuiltinVariable, MAX, namesIn, type Row, variableOf } from '../builtins/declarations.js';
import { family } from '../builtins/overload.js';
import type { Checker, Name } from '../check/checker.js';
import { sizePerVertex } from '../check/interface.js';
import { createBuiltin } from '../check/names.js';
import type { Qualifiers } from '../check/qualifiers.js';
import { redeclareMembers } from '../check/redeclarations.js';
import type { Declarator } from '../check/structs.js';
import { ALWAYS } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import type { VariableSymbol } from '../tree/tree.js';
import type { Feature, NamedSymbol } from './feature.js';
import { handedOverBy } from './payloads.js';

const EXTENSION = 'EXT_mesh_shader';
const MESH = `mesh&${EXTENSION}`;
const TASK = `task&${EXTENSION}`;

const perPrimitive = (builtin: Builtin): Row[2] => ({ builtin, perPrimitive: true });

/** The arrays of built-in blocks, by the name of the block. Each member becomes an array of its own. */
const BLOCKS: Readonly<Record<string, { instance: string; rows: Row[] }>> = {
  gl_MeshPerVertexEXT: {
    instance: 'gl_MeshVerticesEXT',
    rows: [
      ['vec4 Position', ALWAYS, 'position'],
      ['float PointSize', ALWAYS, 'pointSize'],
      [`float[<=${MAX.clipDistances}] ClipDistance`, ALWAYS, 'clipDistance'],
      [`float[<=${MAX.clipDistances}] CullDistance`, ALWAYS, 'cullDistance'],
    ],
  },
  gl_MeshPerPrimitiveEXT: {
    instance: 'gl_MeshPrimitivesEXT',
    rows: [
      ['int PrimitiveID', ALWAYS, perPrimitive('primitiveId')],
      ['int Layer', ALWAYS, perPrimitive('layer')],
      ['int ViewportIndex', ALWAYS, perPrimitive('viewportIndex')],
      ['bool CullPrimitiveEXT', ALWAYS, perPrimitive('cullPrimitive')],
      ['int PrimitiveShadingRateEXT', ALWAYS, perPrimitive('primitiveShadingRate')],
    ],
  },
};

/** Declares an array of outputs, whose length is the most vertices or primitives. */
function declareOutputs(
  c: Checker,
  name: string,
  element: Omit<BuiltinVariable, 'kind' | 'gate' | 'space'>,
  span: Span,
): VariableSymbol {
  const variable = createBuiltin(c, name, { ...element, type: arrayOf(element.type, 0), space: 'output' }, span);
  sizePerVertex(c, variable);
  c.builtins.set(name, variable);
  return variable;
}

function membersOf(rows: readonly Row[]): Map<string, BuiltinVariable> {
  return new Map(rows.map((row) => [namesIn(row)[0], variableOf(row, 'output')]));
}

function declareBlocks(
  c: Checker,
  block: string,
  members: ReadonlyMap<string, BuiltinVariable>,
  span: Span,
): VariableSymbol {
  const type = structOf(
    block,
    [...members].map(([name, { type }]) => ({ name, type })),
  );
  const decorations = block === 'gl_MeshPerPrimitiveEXT' ? { perPrimitive: true } : {};
  const variable = declareOutputs(c, BLOCKS[block].instance, { type, decorations, maxLength: undefined }, span);
  variable.asGlobal.split = members;
  return variable;
}

function redeclareBlocks(
  c: Checker,
  q: Qualifiers,
  { word, span }: Name,
  members: readonly Declarator[],
  instance: Declarator | undefined,
): boolean {
  if (!Object.hasOwn(BLOCKS, word.text) || q.storage !== 'out' || !c.has(MESH)) return false;
  const { instance: name, rows } = BLOCKS[word.text];
  const type = instance?.type;
  if (instance?.word.text !== name || type?.kind !== 'array' || type.element.kind === 'array')
    c.fail(span, `'${word.text}' is named '${name}[]'`);
  if (c.builtins.has(name)) c.fail(span, `'${word.text}' can be redeclared only once, and before it is used`);
  const kept = [...membersOf(rows)].filter(([member]) => members.some(({ word }) => word.text === member));
  const blocks = declareBlocks(c, word.text, new Map(kept), span);
  if (type.length > 0 && blocks.type.kind === 'array') blocks.type = arrayOf(blocks.type.element, type.length);
  sizePerVertex(c, blocks);
  redeclareMembers(c, q, word.text, members, blocks);
  return true;
}

function indices(primitive: 'Point' | 'Line' | 'Triangle', typeName: string, builtin: Builtin): NamedSymbol {
  const name = `gl_Primitive${primitive}IndicesEXT`;
  const decorations = { builtin, perPrimitive: true };
  return [
    name,
    MESH,
    (c, span) => declareOutputs(c, name, { type: builtinType(typeName), decorations, maxLength: undefined }, span),
  ];
}

/** The payload is not an argument in GLSL, where a shader has at most one. */
const emitMeshTasks: Recipe = (b, counts) => {
  const payloads = b.module.variables.filter(({ space }) => space === 'taskPayload').map(({ pointer }) => pointer);
  return b.intrinsic(MESH_INTRINSICS.emitMeshTasks, [...counts, ...payloads.slice(0, 1)]);
};

export const MESH_SHADING: Feature = {
  extensions: EXTENSION,
  gate: '450 es320',
  capability: 'meshShading',
  qualifiers: [['perprimitiveEXT taskPayloadSharedEXT', EXTENSION]],
  layouts: [
    ['max_vertices= max_primitives=', MESH],
    ['points lines triangles', MESH, 'primitive'],
  ],
  spaceOf: handedOverBy({ taskPayloadSharedEXT: 'taskPayload' }),
  declareBlock: redeclareBlocks,
  checkStage({ outputPrimitive }, variables, diagnostics) {
    for (const { name, span, global } of variables) {
      const primitives = global?.decorations.builtin?.replace(/Indices$/, 's');
      if (name.endsWith('IndicesEXT') && primitives && outputPrimitive && primitives !== outputPrimitive)
        diagnostics.error(span, `only a shader that makes '${primitives}' has '${name}'`);
    }
  },
  inputs: [
    ['int DrawID', 'task&460 mesh&460', 'drawIndex'],
    ['int DrawIDARB', 'task&ARB_shader_draw_parameters mesh&ARB_shader_draw_parameters', 'drawIndex'],
  ],
  symbols: [
    ...Object.entries(BLOCKS).map(
      ([block, { instance, rows }]): NamedSymbol => [
        instance,
        MESH,
        (c, span) => declareBlocks(c, block, membersOf(rows), span),
      ],
    ),
    indices('Point', 'uint', 'pointIndices'),
    indices('Line', 'uvec2', 'lineIndices'),
    indices('Triangle', 'uvec3', 'triangleIndices'),
  ],
  functions: () => [
    family('void(uint, uint, uint)', [U32], TASK, { EmitMeshTasksEXT: emitMeshTasks }),
    family('void(uint, uint)', [U32], MESH, { SetMeshOutputsEXT: intrinsic(MESH_INTRINSICS.setMeshOutputs) }),
  ],
};
